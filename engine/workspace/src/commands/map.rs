//! Placing Quake maps.

use std::collections::BTreeMap;

use diorama_assets::{Progress, paths};
use diorama_components::{Entity, Player};
use diorama_diagnostics::{Event, Level};
use diorama_import::{
    Importer,
    quake::{self, MapObject},
};
use diorama_project::{FileError, display_name, read_text_if_present};
use diorama_scene::{AssetRef, Body, Link, OrderKey, Record, Transform, json};

use super::prelude::*;
use crate::{
    names::{NameSource, find_optional},
    tree_edits,
};

/// Beside a map, it holds the table of classes that is used unless one is given.
const CLASSES_FILE: &str = "classes.json";

pub(super) fn register(table: &mut Table) {
    table.add::<Place>();
}

/// Turn a Quake map of the project into brushes and objects. asset.place does this with the usual settings.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Place {
    /// Its path in the project.
    pub path: String,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
    /// How many of the map's units make a metre; 32 if left out.
    #[schemars(range(min = 1, max = 1000))]
    pub units_per_metre: Option<f64>,
    /// The prefab for each class of entity, such as monster_army=prefabs/soldier.prefab.json. These add to what
    /// classes.json beside the map holds.
    #[serde(default)]
    pub classes: BTreeMap<String, String>,
    #[serde(skip)]
    pub transform: Transform,
}

#[derive(Serialize)]
pub struct Placed {
    pub id: diorama_scene::ObjectId,
    entities: usize,
    brushes: usize,
    warnings: Vec<String>,
}

impl Command<Workspace> for Place {
    const NAME: &'static str = "map.place";
    const ACCESS: Access = Access::Edit;
    type Output = Placed;

    fn run(self, workspace: &mut Workspace) -> Result<Placed> {
        let (path, root) = (workspace.project.relative(&self.path)?, workspace.project.root().to_owned());
        let bytes = workspace.assets.source().read(&path).map_err(|cause| FileError::new(&path, cause))?;
        let map = quake::read(&bytes).map_err(|cause| FileError::new(&path, cause))?;
        let mut textures = quake::textures_in_project(&root, &path, &map);
        if textures.len() < map.texture_names().len() && quake::is_map(&path) && workspace.is_writer {
            // A map that was saved straight into the project has not had its WAD files opened yet.
            let importer =
                Importer { project_root: root.clone(), converter: None, progress: Progress::default() };
            importer.file(&root.join(&path), "assets").map_err(refuse)?;
            (textures, workspace.files) = (quake::textures_in_project(&root, &path, &map), None);
        }
        let adds_player = workspace.scene()?.iter::<Player>().next().is_none();
        let units_per_metre = self.units_per_metre.unwrap_or(quake::UNITS_PER_METRE);
        let options = quake::Options { units_per_metre, textures, adds_player };
        let quake::Converted { mut objects, warnings } = quake::convert(&map, display_name(&path), &options);
        objects[0].body.transform = self.transform;

        let registry = diorama_components::registry();
        let count = |name| objects.iter().filter(|object| object.body.has(&registry, name)).count();
        let (entities, brushes) = (count("Entity"), count("Brush"));
        let mut prefabs = BTreeMap::new();
        for (class, prefab) in classes_beside(workspace, &path)?.into_iter().chain(self.classes) {
            let prefab = workspace.project.relative(&prefab)?;
            let source = workspace
                .prefab_to_place(&prefab)?
                .map_err(|cause| refuse(format!("the prefab for {class}: {cause}")))?;
            prefabs.insert(class, (AssetRef::from(prefab.as_str()), source));
        }

        let id = workspace.edit(|transaction| {
            transaction.label(format!("Place {}", display_name(&path)));
            let parent = find_optional(transaction.scene(), &self.parent)?;
            let ids: Vec<_> = objects.iter().map(|_| transaction.new_id()).collect();
            quake::link(&mut objects, &ids);
            let orders =
                OrderKey::spread(None, None, ids.len()).ok_or_else(|| refuse("it has too many objects"))?;
            let (mut records, entity) = (Vec::new(), registry.id_of::<Entity>());
            for ((MapObject { parent, body }, order), &id) in objects.into_iter().zip(orders).zip(&ids) {
                let entity = entity.and_then(|entity| body.component_json(entity)).unwrap_or_default();
                let body = match entity["class"].as_str().and_then(|class| prefabs.get(class)) {
                    Some((path, prefab)) => {
                        transaction.supply_prefab(path, Ok(prefab.clone()));
                        instance_of(path, &body, entity)
                    }
                    None => body,
                };
                records.push(Record { id, parent: parent.map(|parent| ids[parent].into()), order, body });
            }
            tree_edits::insert(transaction, records, |_| parent, Some(&mut NameSource::default()))
                .map(|_| ids[0])
        })?;
        for warning in &warnings {
            workspace.log.push(
                Event::new(Level::Warning, "assets.incomplete", format!("{path}: {warning}")).in_file(&path),
            );
        }
        Ok(Placed { id, entities, brushes, warnings })
    }
}

fn classes_beside(workspace: &Workspace, map: &str) -> Result<BTreeMap<String, String>> {
    let path = paths::join(paths::folder_of(map), CLASSES_FILE);
    let Some(text) = read_text_if_present(&workspace.project.absolute(&path)?)? else {
        return Ok(BTreeMap::new());
    };
    Ok(json::parse(&text).map_err(|error| FileError::new(path, error))?)
}

/// An instance that stands where the entity does, and keeps its properties.
fn instance_of(prefab: &AssetRef, plain: &Body, entity: serde_json::Value) -> Body {
    let (mut link, Transform { position, rotation, .. }) = (Link::to(prefab.clone()), plain.transform);
    let pose =
        serde_json::json!({ "position": json::to_value(&position), "rotation": json::to_value(&rotation) });
    link.root.insert("Transform", pose);
    link.root.insert("+Entity", entity);
    Body::named(&plain.name).with_link(link)
}
