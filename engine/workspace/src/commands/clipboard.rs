//! Objects as scene text, which is what the system's clipboard carries between scenes and editors.

use diorama_scene::{AssetRef, Edit, Handle, Scene, text};

use super::{MadeMany, prelude::*};
use crate::{
    names::{NameSource, find_optional, find_outermost},
    tree_edits::{self, wide_world},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Copy>().add::<Paste>();
}

/// Give objects and their descendants as the text of a scene, at their poses in the world.
#[derive(Deserialize, JsonSchema)]
pub struct Copy {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
}

#[derive(Serialize)]
pub struct Copied {
    text: String,
}

impl Command<Workspace> for Copy {
    const NAME: &'static str = "object.copy";
    const ACCESS: Access = Access::Read;
    type Output = Copied;

    fn run(self, workspace: &mut Workspace) -> Result<Copied> {
        let scene = workspace.scene()?;
        let mut roots = find_outermost(scene, &self.objects)?;
        roots.sort_by(|&a, &b| scene.cmp_tree_order(a, b));
        let mut records = scene.extract(&roots, false, |id| id).records;
        let orders = diorama_scene::OrderKey::spread(None, None, roots.len()).unwrap_or_default();
        records.iter_mut().zip(orders).for_each(|(record, order)| record.order = order);

        let mut copy = Scene::new(scene.registry().clone());
        copy.apply(&Edit::insert(scene.registry(), &records))?;
        for root in roots.into_iter().filter(|&root| scene.parent(root).is_some()) {
            let (in_world, _) = scene.transform(root).rebased(wide_world(scene, scene.parent(root)));
            let patch = diorama_scene::json::Object::from_iter([(
                "Transform".into(),
                diorama_scene::json::to_value(&in_world),
            )]);
            copy.apply(&copy.patch_edit(tree_edits::handle_of(&copy, scene.id(root))?, &patch)?)?;
        }
        Ok(Copied { text: text::write_whole(&copy) })
    }
}

/// Add the objects of a scene's text under new ids, at the same poses in the world.
#[derive(Deserialize, JsonSchema)]
pub struct Paste {
    /// What object.copy gave, or any scene file's text.
    pub text: String,
    /// Their parent. Without one they go to the top level.
    pub parent: Option<ObjectName>,
}

impl Command<Workspace> for Paste {
    const NAME: &'static str = "object.paste";
    const ACCESS: Access = Access::Edit;
    type Output = MadeMany;

    fn run(self, workspace: &mut Workspace) -> Result<MadeMany> {
        let source = text::read_scene(&diorama_components::registry(), &self.text);
        let mut source =
            source.map_err(|error| refuse(format!("the text to paste is not Diorama objects: {error}")))?;
        let mut prefabs = Vec::new();
        for path in source.prefab_paths().cloned().collect::<Vec<AssetRef>>() {
            let prefab = workspace.prefab_to_place(path.as_str())?;
            source.set_prefab(&path, prefab.clone());
            prefabs.push((path, prefab));
        }
        let made = workspace.edit(|transaction| {
            prefabs.into_iter().for_each(|(path, prefab)| transaction.supply_prefab(&path, prefab));
            let parent = find_optional(transaction.scene(), &self.parent)?;
            let roots: Vec<Handle> = source.children(None).collect();
            transaction.label(format!("Paste {}", crate::names::subject(&source, &roots)));
            let records = source.extract(&roots, false, |_| transaction.new_id()).records;
            let ids = tree_edits::insert(transaction, records, |_| parent, Some(&mut NameSource::default()))?;
            let parent_from_world = tree_edits::parent_from_world(transaction.scene(), parent)?;
            for &id in ids.iter().filter(|_| parent.is_some()) {
                tree_edits::move_in_world(
                    transaction,
                    tree_edits::handle_of(transaction.scene(), id)?,
                    parent_from_world,
                )?;
            }
            Ok(MadeMany { ids })
        })?;
        workspace.note_copies(&made.ids, source.children(None).map(|root| source.id(root)));
        Ok(made)
    }
}
