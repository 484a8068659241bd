//! Listing, reverting and applying the ways in which an instance differs from its prefab.

use std::sync::Arc;

use diorama_commands::{FileChange, Transaction};
use diorama_project::read_text;
use diorama_scene::{
    Body, Edit, Handle, Link, ObjectId, ObjectPath, Override, Scene, json, text::write_scene,
};
use rustc_hash::FxHashMap;

use super::{prefab::take_outward_references, prelude::*};
use crate::tree_edits::{self, handle_of};

pub(super) fn register(table: &mut Table) {
    table.add::<List>().add::<Revert>().add::<Apply>();
}

/// Which overrides a command is about.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Which {
    /// An instance for all its overrides but its position and rotation; an object in it for that object's;
    /// or an object that was added to it.
    pub object: ObjectName,
    /// Only this component, or name, tag, active, order or removed.
    pub component: Option<String>,
    /// Only this field of the component.
    pub field: Option<String>,
    /// Rather than the object, its instance's part at this path in the prefab, as prefab.overrides gives it.
    /// This is how to name one that has been removed.
    pub part: Option<String>,
}

/// An instance's link, split into what was chosen and what stays.
struct Split {
    instance: Handle,
    chosen: Link,
    rest: Link,
    /// Chosen objects of the scene's own that hang under the instance.
    added: Vec<Handle>,
}

impl Which {
    fn split(&self, scene: &Scene) -> Result<Split> {
        if let (None, Some(field)) = (&self.component, &self.field) {
            return Err(refuse(format!("also give the component that {field} is a field of")));
        }
        let object = self.object.find(scene)?;
        let is_whole = self.component.is_none() && self.part.is_none();
        let host = scene.parent(object).and_then(|parent| scene.instance_of(parent));
        let (instance, is_added) = match (scene.instance_of(object), host) {
            (None, Some(host)) if is_whole => (host, true),
            _ => (super::prefab::instance_of(scene, object)?, false),
        };
        let mut rest = Link::clone(scene.link(instance).ok_or_else(|| refuse("the instance has no link"))?);
        let mut chosen = Link::to(rest.prefab.clone());
        let mut added = Vec::from_iter(is_added.then_some(object));

        let take = |from: &mut Override| match &self.component {
            Some(component) => from.take(component, self.field.as_deref()),
            None => std::mem::take(from),
        };
        let part =
            self.part.as_ref().map(|path| path.parse::<ObjectPath>().map(|path| path.id()).map_err(refuse));
        match part.transpose()?.or(scene.origin(object).map(|origin| origin.source)) {
            _ if is_added => {}
            Some(source) => {
                for (path, changes) in rest.parts.iter_mut().filter(|(path, _)| path.id() == source) {
                    chosen.parts.insert(path.clone(), take(changes));
                }
            }
            None if is_whole => {
                std::mem::swap(&mut chosen, &mut rest);
                for own in ["position", "rotation"] {
                    rest.root.absorb(&chosen.root.take("Transform", Some(own)));
                }
                added = added_objects(scene, instance);
            }
            None => chosen.root = take(&mut rest.root),
        }
        [&mut chosen, &mut rest]
            .into_iter()
            .for_each(|link| link.parts.retain(|_, changes| !changes.is_empty()));
        if chosen.root.is_empty() && chosen.parts.is_empty() && added.is_empty() {
            return Err(refuse(format!("{} has no such override", scene.name_path(object))));
        }
        Ok(Split { instance, chosen, rest, added })
    }
}

impl Split {
    /// A part that was taken out of the instance lives on under its id. It gets a new one, so that the part can
    /// come back.
    fn make_room_for_returning_parts(&mut self, transaction: &mut Transaction<'_>) -> Result<()> {
        let scene = transaction.scene();
        let Some(prefab) = scene.template(self.instance) else { return Ok(()) };
        let removed = self.chosen.parts.iter().filter(|(_, changes)| changes.is_removed());
        let sources =
            removed.filter_map(|(path, _)| prefab.find(path.id())).flat_map(|it| prefab.subtree(it));
        let instance = scene.id(self.instance);
        let in_the_way: Vec<Handle> = (sources.filter_map(|it| scene.find(instance.part(prefab.id(it)))))
            .filter(|&object| scene.origin(object).is_none())
            .collect();
        if in_the_way.is_empty() {
            return Ok(());
        }

        let added: Vec<ObjectId> = self.added.iter().map(|&object| scene.id(object)).collect();
        let new_ids = tree_edits::renew_ids(transaction, &in_the_way)?;
        let scene = transaction.scene();
        let find = |id: ObjectId| handle_of(scene, new_ids.get(&id).copied().unwrap_or(id));
        self.added = added.into_iter().map(find).collect::<Result<_>>()?;
        self.instance = find(instance)?;
        let mut rest = Body::named("").with_link(self.rest.clone());
        rest.redirect(scene.registry(), |target| new_ids.get(&target).copied());
        self.rest = rest.link.map_or_else(|| self.rest.clone(), Arc::unwrap_or_clone);
        Ok(())
    }

    /// Leaves the instance with only the overrides that were not chosen.
    fn drop_chosen(self, transaction: &mut Transaction<'_>) -> Result<()> {
        tree_edits::delete(transaction, &self.added)?;
        let scene = transaction.scene();
        let body = scene.body(self.instance).with_link(self.rest);
        transaction.apply(Edit::rewrite(scene.registry(), scene.id(self.instance), &body))
    }
}

/// The scene's own objects that hang directly under an instance or one of its parts.
fn added_objects(scene: &Scene, instance: Handle) -> Vec<Handle> {
    let is_added = |&object: &Handle| {
        scene.origin(object).is_none()
            && scene.parent(object).and_then(|parent| scene.instance_of(parent)) == Some(instance)
    };
    scene.subtree(instance).skip(1).filter(is_added).collect()
}

/// One way in which an instance differs from its prefab.
#[derive(Clone, Serialize)]
pub struct Difference {
    /// The object to name when reverting or applying it.
    pub object: ObjectId,
    pub part: Option<ObjectPath>,
    pub component: Option<String>,
    pub field: Option<String>,
    pub description: String,
}

pub fn differences(scene: &Scene, instance: Handle) -> Vec<Difference> {
    let Some(link) = scene.link(instance) else { return Vec::new() };
    let mut found = Vec::new();
    let parts = link.parts.iter().map(|(path, changes)| (Some(path), changes));
    for (part, changes) in std::iter::once((None, &link.root)).chain(parts) {
        let source_name = |path: &ObjectPath| {
            scene.template(instance).and_then(|prefab| Some(prefab.name(prefab.find(path.id())?)))
        };
        let name = part.map_or(scene.name(instance), |path| source_name(path).unwrap_or("A missing object"));
        for (key, value) in changes.members() {
            let component = key.trim_start_matches(Override::ADDED);
            let mut push = |field: Option<&String>, description: String| {
                let (part, component, field) = (part.cloned(), Some(component.to_owned()), field.cloned());
                found.push(Difference { object: scene.id(instance), part, component, field, description });
            };
            match value.as_object() {
                _ if key == Override::REMOVED => push(None, format!("{name} is removed")),
                _ if component != key => push(None, format!("{name} gains {component}")),
                _ if value.is_null() => push(None, format!("{name} loses {component}")),
                Some(fields) => {
                    fields.keys().for_each(|field| push(Some(field), format!("{name}: {key}.{field}")))
                }
                None => push(None, format!("{name}: {key}")),
            }
        }
    }
    found.extend(added_objects(scene, instance).into_iter().map(|added| Difference {
        object: scene.id(added),
        part: None,
        component: None,
        field: None,
        description: format!("{} is added", scene.name(added)),
    }));
    found
}

/// List how an instance differs from its prefab.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    /// The instance, or any object in it.
    pub object: ObjectName,
}

#[derive(Serialize)]
pub struct Differences {
    overrides: Vec<Difference>,
}

impl Command<Workspace> for List {
    const NAME: &'static str = "prefab.overrides";
    const ACCESS: Access = Access::Read;
    type Output = Differences;

    fn run(self, workspace: &mut Workspace) -> Result<Differences> {
        let scene = workspace.scene()?;
        Ok(Differences {
            overrides: differences(scene, super::prefab::instance_of(scene, self.object.find(scene)?)?),
        })
    }
}

/// Drop overrides, so that the instance follows its prefab again.
#[derive(Deserialize, JsonSchema)]
pub struct Revert {
    #[serde(flatten)]
    pub which: Which,
}

impl Command<Workspace> for Revert {
    const NAME: &'static str = "prefab.revert";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let mut split = self.which.split(transaction.scene())?;
            transaction.label(format!("Revert overrides of {}", transaction.scene().name(split.instance)));
            split.make_room_for_returning_parts(transaction)?;
            split.drop_chosen(transaction).map(|()| Done {})
        })
    }
}

/// Move overrides into the prefab and save it, so that every instance gets them. One undo takes both back.
#[derive(Deserialize, JsonSchema)]
pub struct Apply {
    #[serde(flatten)]
    pub which: Which,
}

impl Command<Workspace> for Apply {
    const NAME: &'static str = "prefab.apply";
    const ACCESS: Access = Access::Write;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("change a prefab")?;
        let path = self.which.split(workspace.scene()?)?.rest.prefab;
        workspace.sync_document(path.as_str());
        let split = self.which.split(workspace.scene()?)?;
        let scene = workspace.scene()?;
        let template =
            scene.template(split.instance).ok_or_else(|| refuse("the instance's prefab is missing"))?;
        let mut prefab = template.snapshot();
        let new_ids = apply_to_prefab(scene, &split, &mut prefab)?;
        for inner in prefab.prefab_paths() {
            workspace.refuse_cycle(path.as_str(), inner.as_str())?;
        }

        workspace.refuse_over_dead_editor(&workspace.current)?;
        workspace.refuse_over_dead_editor(path.as_str())?;
        if !workspace.load(path.as_str())?.is_saved() {
            workspace.save_document(path.as_str(), false)?;
        }
        let before = read_text(&workspace.project.absolute(path.as_str())?)?;
        let regions = crate::document::region_changes(&workspace.project, path.as_str(), &prefab)?;
        workspace.edit(|transaction| {
            regions.into_iter().for_each(|region| transaction.change_file(region));
            transaction.label(format!("Apply overrides to {}", diorama_project::display_name(path.as_str())));
            let after = write_scene(&prefab);
            transaction.change_file(FileChange {
                path: path.as_str().into(),
                before: Some(before),
                after: Some(after),
            });
            split.drop_chosen(transaction)?;
            transaction.supply_prefab(&path, Ok(Arc::new(prefab)));
            tree_edits::redirect_references(transaction, &new_ids).map(|()| Done {})
        })
    }
}

/// Makes the chosen changes in a copy of the prefab. Returns the ids that added objects will have as parts.
fn apply_to_prefab(
    scene: &Scene,
    split: &Split,
    prefab: &mut Scene,
) -> Result<FxHashMap<ObjectId, ObjectId>> {
    let (instance, registry) = (split.instance, scene.registry());
    let had_outward_references = !take_outward_references(&mut prefab.snapshot())?.is_empty();
    let source_id = |object: Handle| scene.source_of(object).map(|(prefab, source)| prefab.id(source));
    let inward = |id: ObjectId| {
        scene.find(id).filter(|&object| scene.instance_of(object) == Some(instance)).and_then(source_id)
    };
    let mut chosen = Body::named("").with_link(split.chosen.clone());
    chosen.redirect(registry, inward);
    let chosen = chosen.link.map_or_else(|| split.chosen.clone(), Arc::unwrap_or_clone);

    prefab.share_prefabs_of(scene);
    let mut transaction = Transaction::new(prefab);
    let mut extract = scene.extract(&split.added, false, |id| id);
    extract.records.iter_mut().for_each(|record| record.body.redirect(registry, inward));
    let parent_in_prefab = |&added: &Handle| transaction.scene().find(source_id(scene.parent(added)?)?);
    let parents: Vec<Option<Handle>> = split.added.iter().map(parent_in_prefab).collect();
    tree_edits::insert(&mut transaction, extract.records, |index| parents[index], None)?;

    if !chosen.root.is_empty() {
        let root = transaction
            .scene()
            .prefab_root()
            .ok_or_else(|| refuse("the prefab has no root object to apply that to"))?;
        apply_override(&mut transaction, root, &chosen.root)?;
    }
    for (path, changes) in &chosen.parts {
        if let Ok(source) = handle_of(transaction.scene(), path.id()) {
            apply_override(&mut transaction, source, changes)?;
        }
    }
    transaction.finish();
    if !had_outward_references && !take_outward_references(&mut prefab.snapshot())?.is_empty() {
        return Err(refuse(
            "an override refers to an object outside the instance, which the prefab cannot hold",
        ));
    }
    Ok(extract.new_ids.into_keys().map(|id| (id, scene.id(instance).part(id))).collect())
}

fn apply_override(transaction: &mut Transaction<'_>, source: Handle, changes: &Override) -> Result<()> {
    if changes.is_removed() {
        return tree_edits::delete(transaction, &[source]);
    }
    for (key, value) in changes.members() {
        let name = key.trim_start_matches(Override::ADDED);
        let patch = |value: &serde_json::Value| json::Object::from_iter([(name.to_owned(), value.clone())]);
        match name {
            "order" => tree_edits::reorder(
                transaction,
                source,
                value.as_str().unwrap_or_default().parse().map_err(refuse)?,
            )?,
            Override::REMOVED => {}
            _ => {
                if name != key {
                    tree_edits::patch(transaction, source, &patch(&serde_json::Value::Null))?;
                }
                tree_edits::patch(transaction, source, &patch(value))?;
            }
        }
    }
    Ok(())
}
