use std::{collections::BTreeSet, sync::Arc};

use diorama_commands::{FileChange, Transaction};
use diorama_project::{PREFAB_SUFFIX, Project, display_name};
use diorama_scene::{
    AssetRef, Body, Edit, Field, FieldKind, Handle, Link, ObjectId, ROOT_SETTING, Reference, Scene,
    Transform, json, text::write_scene,
};
use glam::Vec3;
use serde_json::Value;

use super::{Made, prelude::*};
use crate::{
    document::region_changes,
    names::{find_outermost, subject},
    tree_edits::{self, handle_of},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Create>().add::<Unpack>();
}

/// Save an object and its descendants as a prefab. The object becomes an instance of it and keeps its id.
/// Made from an instance, the prefab is a variant.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    /// An id, or a path of names such as /Level/Door.
    pub object: ObjectName,
    /// Where in the project, ending in .prefab.json. It must not exist.
    pub path: String,
    /// Further objects. They are grouped with the first under a new parent, named after the file, and that
    /// becomes the instance.
    #[serde(default)]
    pub with: Vec<ObjectName>,
}

impl Command<Workspace> for Create {
    const NAME: &'static str = "prefab.create";
    const ACCESS: Access = Access::Write;
    type Output = Made;

    fn run(mut self, workspace: &mut Workspace) -> Result<Made> {
        workspace.refuse_during_play("create a prefab")?;
        if !self.path.ends_with(PREFAB_SUFFIX) {
            return Err(refuse(format!(
                "a prefab's path ends in {PREFAB_SUFFIX}, as in prefabs/door{PREFAB_SUFFIX}"
            )));
        }
        let path = workspace.free_document_path(&self.path)?;
        let (assets, project) = (workspace.assets.clone(), workspace.project.clone());
        self.with.push(self.object);
        let scene = workspace.scene()?;
        let records = scene.extract(&find_outermost(scene, &self.with)?, false, |id| id).records;
        let links = records.into_iter().filter_map(|record| record.body.link);
        for inner in links.map(|link| link.prefab.clone()).collect::<BTreeSet<AssetRef>>() {
            workspace.refuse_cycle(&path, inner.as_str())?;
        }
        let objects = find_outermost(workspace.scene()?, &self.with)?;
        let (id, warnings) = workspace.edit_with_clips(objects.clone(), |transaction| {
            let scene = transaction.scene();
            transaction.label(format!("Create prefab from {}", subject(scene, &objects)));
            let (id, warnings) = match objects[..] {
                [only] => (transaction.scene().id(only), Vec::new()),
                _ => tree_edits::group(transaction, &assets, objects, Some(display_name(&path)))?,
            };
            let mut object = handle_of(transaction.scene(), id)?;
            if transaction.scene().origin(object).is_some() {
                object = tree_edits::make_own(transaction, object)?;
            }
            replace_by_instance(transaction, &project, object, path.as_str().into()).map(|()| (id, warnings))
        })?;
        warnings.iter().for_each(|warning| workspace.warn("object.reparent", warning));
        Ok(Made { id })
    }
}

fn replace_by_instance(
    transaction: &mut Transaction<'_>,
    project: &Project,
    object: Handle,
    path: AssetRef,
) -> Result<()> {
    let scene = transaction.scene();
    let (id, registry, transform) = (scene.id(object), scene.registry().clone(), *scene.transform(object));
    let mut prefab = prefab_of(scene, object)?;
    let outward = take_outward_references(&mut prefab)?;
    let new_ids =
        scene.subtree(object).skip(1).map(|member| (scene.id(member), id.part(scene.id(member)))).collect();
    let mut record = scene.record(object);
    record.body = Body::named(scene.name(object)).with_link(Link::to(path.clone()));

    region_changes(project, path.as_str(), &prefab)?.into_iter().for_each(|it| transaction.change_file(it));
    transaction.change_file(FileChange {
        path: path.as_str().into(),
        before: None,
        after: Some(write_scene(&prefab)),
    });
    transaction.supply_prefab(&path, Ok(Arc::new(prefab)));
    transaction.apply_all([Edit::Remove { objects: vec![id] }, Edit::insert(&registry, &[record])])?;
    tree_edits::set_transform(transaction, handle_of(transaction.scene(), id)?, transform)?;
    for (source, patch) in outward {
        let member = handle_of(transaction.scene(), if source == id { id } else { id.part(source) })?;
        tree_edits::patch(transaction, member, &patch)?;
    }
    tree_edits::redirect_references(transaction, &new_ids)
}

/// The subtree as a scene of its own, under the same ids, with its root at the origin.
fn prefab_of(scene: &Scene, object: Handle) -> Result<Scene> {
    let mut prefab = Scene::new(scene.registry().clone());
    prefab.share_prefabs_of(scene);
    let mut records = scene.extract(&[object], false, |id| id).records;
    records[0].order = Default::default();
    prefab.apply(&Edit::insert(scene.registry(), &records))?;
    prefab.apply(&Edit::Setting {
        key: ROOT_SETTING.into(),
        value: Some(scene.id(object).to_string().into()),
    })?;
    let root = handle_of(&prefab, scene.id(object))?;
    prefab.apply(
        &prefab.transform_edit(root, Transform { position: Vec3::ZERO, ..*prefab.transform(root) })?,
    )?;
    Ok(prefab)
}

/// Clears what refers to objects outside the prefab, and returns the patches that would restore it.
pub(super) fn take_outward_references(prefab: &mut Scene) -> Result<Vec<(ObjectId, json::Object)>> {
    let registry = prefab.registry().clone();
    let mut patches = Vec::new();
    for kind in registry.types().iter().filter(|kind| kind.shape.holds(Reference::Object)) {
        for object in prefab.owners(kind.id).collect::<Vec<_>>() {
            let mut values = prefab.component_json(object, kind.id).unwrap_or_default();
            if let Some(both) = outward_part(prefab, &kind.shape, &mut values, false) {
                let [clearing, restoring] =
                    both.map(|it| json::Object::from_iter([(kind.info.name.into(), it)]));
                prefab.apply(&prefab.patch_edit(object, &clearing)?)?;
                patches.push((prefab.id(object), restoring));
            }
        }
    }
    Ok(patches)
}

/// The patches that clear and restore the least of `value` that leads out of the prefab. A map's entry goes whole
/// if one of its own fields does: a link with no target would act on its owner.
fn outward_part(prefab: &Scene, field: &Field, value: &mut Value, is_entry: bool) -> Option<[Value; 2]> {
    let mut leads_out = false;
    field.visit_references(value, Reference::Object, &mut |target| {
        leads_out |= target.parse().ok().and_then(|id| prefab.find(id)).is_none();
    });
    let is_nested = |field: &Field| matches!(field.kind, FieldKind::Map(_) | FieldKind::Struct(_));
    let whole = leads_out.then(|| [Value::Null, value.clone()])?;
    let Some(members) = value.as_object_mut().filter(|_| is_nested(field)) else { return Some(whole) };
    let mut both = [json::Object::new(), json::Object::new()];
    for (key, value) in members {
        let (Some(member), is_map) = (field.member(key), matches!(field.kind, FieldKind::Map(_))) else {
            continue;
        };
        let Some(parts) = outward_part(prefab, member, value, is_map) else { continue };
        if is_entry && !is_map && !is_nested(member) {
            return Some(whole);
        }
        both.iter_mut().zip(parts).for_each(|(patch, part)| _ = patch.insert(key.clone(), part));
    }
    Some(both.map(Value::Object))
}

/// Turn an instance into plain objects with the same ids. Instances inside it stay linked.
#[derive(Deserialize, JsonSchema)]
pub struct Unpack {
    /// The instance, or any object in it.
    pub object: ObjectName,
}

impl Command<Workspace> for Unpack {
    const NAME: &'static str = "prefab.unpack";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let scene = transaction.scene();
            let instance = instance_of(scene, self.object.find(scene)?)?;
            if scene.template(instance).is_none() {
                return Err(refuse(
                    "its prefab is missing, so unpacking would lose its contents and overrides",
                ));
            }
            transaction.label(format!("Unpack {}", scene.name(instance)));
            tree_edits::make_own(transaction, instance).map(|_| Done {})
        })
    }
}

pub(super) fn instance_of(scene: &Scene, object: Handle) -> Result<Handle> {
    scene
        .instance_of(object)
        .ok_or_else(|| refuse(format!("{} is not in a prefab instance", scene.name_path(object))))
}
