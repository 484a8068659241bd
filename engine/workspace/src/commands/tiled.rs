//! Maps made in Tiled, in a scene: their layers and objects are made once, and brought up to date later.

use std::collections::{BTreeMap, BTreeSet};

use diorama_assets::tiled::Kind;
use diorama_commands::{FileChange, Transaction};
use diorama_components::{Tiled, Tilemap};
use diorama_import::tiled::{Converted, Part, convert, keep_own_work};
use diorama_scene::{Body, Edit, Handle, ObjectId, OrderKey, Record, Scene, bulk::Patch, json};
use diorama_tiles::{CELLS, Sheet};
use serde_json::Value;

use super::prelude::*;
use crate::tree_edits;

pub(super) fn register(table: &mut Table) {
    table.add::<Update>();
}

/// A map that has been read, with the sheets that have to be written for it.
pub(super) struct Map {
    parts: Vec<Part>,
    sheets: Vec<FileChange>,
}

impl Workspace {
    /// A map may also be called `.json`, as Tiled once named them.
    pub(super) fn is_tiled_map(&self, path: &str) -> bool {
        let by_content = || self.assets.source().read(path).ok().and_then(|bytes| Kind::of_bytes(&bytes));
        Kind::of_name(path).or_else(|| path.ends_with(".json").then(by_content)?) == Some(Kind::Map)
    }

    pub(super) fn read_tiled_map(&mut self, path: &str, is_update: bool) -> Result<Map> {
        self.refuse_during_play("place or update a Tiled map")?;
        let converted = convert(self.assets.source(), path, self.assets.pixels_per_unit());
        let Converted { mut parts, sheets, warnings } =
            converted.map_err(|cause| refuse(format!("cannot load the map {path}: {cause}")))?;
        warnings.into_iter().for_each(|warning| self.warn("assets.incomplete", warning));
        let mut kept = BTreeMap::new();
        for (own, sheet) in sheets {
            let moved = if is_update { self.moved_sheet(&own, &sheet)? } else { None };
            for value in parts.iter_mut().flat_map(|part| part.components.values_mut()) {
                moved.iter().for_each(|moved| replace_text(value, &own, moved));
            }
            kept.insert(moved.unwrap_or(own), sheet);
        }
        Ok(Map { parts, sheets: self.sheet_changes(kept)? })
    }

    /// A sheet is named after its tileset. Once either has been moved, it is known by its images and its grid.
    fn moved_sheet(&mut self, own: &str, sheet: &Sheet) -> Result<Option<String>> {
        if self.pending_text(own)?.is_some() {
            return Ok(None);
        }
        let scene = self.scene()?;
        let maps = scene.iter::<Tilemap>().filter(|(it, _)| scene.get::<Tiled>(*it).is_some());
        let used: BTreeSet<String> =
            maps.flat_map(|(_, it)| &it.tilesets).map(|it| it.as_str().into()).collect();
        let marks = |it: &Sheet| {
            let images: Vec<_> =
                it.image.iter().chain(it.tiles.values().flat_map(|it| &it.image)).cloned().collect();
            (images, it.tile_size)
        };
        Ok(used.into_iter().find(|path| {
            let old = self.pending_text(path).ok().flatten().and_then(|it| Sheet::parse(it.as_bytes()).ok());
            old.is_some_and(|old| marks(&old) == marks(sheet))
        }))
    }

    pub(super) fn sheet_changes(&self, sheets: BTreeMap<String, Sheet>) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        for (path, mut sheet) in sheets {
            let before = self.pending_text(&path)?;
            before
                .iter()
                .flat_map(|text| Sheet::parse(text.as_bytes()))
                .for_each(|old| keep_own_work(&mut sheet, old));
            let after = Some(sheet.to_text());
            changes.extend((after != before).then_some(FileChange { path, before, after }));
        }
        Ok(changes)
    }

    /// Updates the current scene's copies of the maps among files that have just been imported.
    pub fn update_imported_maps<'a>(&mut self, paths: impl Iterator<Item = &'a String>) -> Result<()> {
        let mut maps = paths.filter(|path| Kind::of_name(path) == Some(Kind::Map));
        maps.try_for_each(|path| Update { path: Some(path.clone()) }.run(self).map(drop))
    }
}

fn replace_text(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| replace_text(it, old, new)),
        Value::Object(members) => members.values_mut().for_each(|it| replace_text(it, old, new)),
        _ if value == old => *value = new.into(),
        _ => {}
    }
}

impl Map {
    /// Makes what is below `root` match the map. What was not made from the map stays.
    pub(super) fn fill(&self, transaction: &mut Transaction<'_>, root: ObjectId) -> Result<()> {
        let scene = transaction.scene();
        let mut known = made_parts(scene, tree_edits::handle_of(scene, root)?);
        let mut ids = vec![root];
        ids.extend(
            self.parts[1..]
                .iter()
                .map(|part| known.get(&part.key).copied().unwrap_or_else(|| transaction.new_id())),
        );
        let (mut new, orders) = (Vec::new(), self.orders());
        for (index, part) in
            self.parts.iter().enumerate().skip(1).filter(|(_, part)| !known.contains_key(&part.key))
        {
            let mut body = dressed(transaction.scene(), Body::named(&part.name), part)?;
            body.bulk.change(CELLS, |cells| cells.clone_from(&part.cells));
            new.push(Record {
                id: ids[index],
                parent: Some(ids[part.parent].into()),
                order: orders[index].clone(),
                body,
            });
        }
        if !new.is_empty() {
            transaction.apply(Edit::insert(transaction.scene().registry(), &new))?;
        }
        for (index, part) in self
            .parts
            .iter()
            .enumerate()
            .filter(|(index, part)| *index == 0 || known.remove(&part.key).is_some())
        {
            let place = (index > 0).then(|| (ids[part.parent], orders[index].clone()));
            update(transaction, ids[index], part, place)?;
        }
        remove(transaction, known.into_values().collect())
    }

    /// Each part's key among its siblings, in the map's order.
    fn orders(&self) -> Vec<OrderKey> {
        let mut last = vec![None; self.parts.len()];
        let next = |part: &Part| {
            let key = OrderKey::between(last[part.parent].as_ref(), None).unwrap_or_default();
            last[part.parent].insert(key).clone()
        };
        self.parts.iter().map(next).collect()
    }

    /// Once for all of its copies.
    pub(super) fn write_sheets(self, transaction: &mut Transaction<'_>) {
        self.sheets.into_iter().for_each(|sheet| transaction.change_file(sheet));
    }
}

/// The objects below `root` that were made from its map, by key. Of an object and its duplicates, the first counts.
fn made_parts(scene: &Scene, root: Handle) -> BTreeMap<String, ObjectId> {
    let (mut known, mut pending) = (BTreeMap::new(), Vec::from_iter(scene.children(Some(root)).rev()));
    while let Some(object) = pending.pop() {
        let tie = scene.get::<Tiled>(object);
        if tie.is_none_or(|tie| tie.source.is_none()) {
            tie.into_iter().for_each(|tie| _ = known.entry(tie.part.clone()).or_insert(scene.id(object)));
            pending.extend(scene.children(Some(object)).rev());
        }
    }
    known
}

/// `body` with what the map decides.
fn dressed(scene: &Scene, mut body: Body, part: &Part) -> Result<Body> {
    let registry = scene.registry();
    let old = registry
        .id_of::<Tiled>()
        .and_then(|id| serde_json::from_value::<Tiled>(body.component_json(id)?).ok())
        .unwrap_or_default();
    let mut patch: json::Object = old.components.iter().map(|name| (name.clone(), Value::Null)).collect();
    patch.extend(part.components.clone());
    body.patch(registry, &patch).map_err(|cause| refuse(format!("\"{}\" of the map: {cause}", part.name)))?;
    let components = part.components.keys().filter(|name| *name != "Transform").cloned().collect();
    body.set(registry.value(Tiled {
        part: part.key.clone(),
        components,
        properties: part.properties.clone(),
        ..old
    }));
    if !part.key.is_empty() {
        body.name = part.name.as_str().into();
    }
    if !part.tag.is_empty() {
        body.tag = part.tag.as_str().into();
    }
    Ok(body)
}

/// One that has been made a prefab is left to its prefab.
fn update(
    transaction: &mut Transaction<'_>,
    id: ObjectId,
    part: &Part,
    place: Option<(ObjectId, OrderKey)>,
) -> Result<()> {
    let scene = transaction.scene();
    let object = tree_edits::handle_of(scene, id)?;
    if scene.link(object).is_some() || scene.origin(object).is_some() {
        return Ok(());
    }
    let (old, patch) = (scene.body(object), Patch::between(scene.bulk(object).layer(CELLS), &part.cells));
    let [before, after] =
        [old.clone(), dressed(scene, old, part)?].map(|body| Edit::rewrite(scene.registry(), id, &body));
    let has_moved = |(parent, order): &(ObjectId, OrderKey)| {
        scene.parent(object).map(|it| scene.id(it)) != Some(*parent) || scene.order(object) != order
    };
    let edits = [
        place.filter(has_moved).map(|(parent, order)| Edit::Move {
            object: id,
            parent: Some(parent.into()),
            order,
        }),
        (before != after).then_some(after),
        (!patch.is_empty() && part.components.contains_key("Tilemap")).then(|| Edit::Bulk {
            object: id,
            layer: CELLS.into(),
            patch,
        }),
    ];
    transaction.apply_all(edits.into_iter().flatten())
}

/// What was put under them goes to the nearest object that stays.
fn remove(transaction: &mut Transaction<'_>, gone: Vec<ObjectId>) -> Result<()> {
    let scene = transaction.scene();
    let gone: BTreeSet<Handle> = gone.into_iter().filter_map(|id| scene.find(id)).collect();
    let orphans = gone
        .iter()
        .flat_map(|&object| scene.children(Some(object)))
        .filter(|child| !gone.contains(child) && scene.origin(*child).is_none());
    let moves: Vec<_> =
        orphans.map(|child| (child, scene.ancestors(child).find(|it| !gone.contains(it)))).collect();
    for (child, parent) in moves {
        tree_edits::reparent(transaction, &[child], parent, None)?;
    }
    let roots = transaction.scene().outermost(&Vec::from_iter(gone));
    if roots.is_empty() { Ok(()) } else { tree_edits::delete(transaction, &roots) }
}

/// Bring the scene's Tiled maps up to date with their files. Objects, components and children that were added here stay.
#[derive(Deserialize, JsonSchema)]
pub struct Update {
    /// Only the copies of the map at this path in the project.
    pub path: Option<String>,
}

#[derive(Serialize)]
pub struct Updated {
    pub maps: usize,
}

impl Command<Workspace> for Update {
    const NAME: &'static str = "tiled.update";
    const ACCESS: Access = Access::Edit;
    type Output = Updated;

    fn run(self, workspace: &mut Workspace) -> Result<Updated> {
        let wanted = self.path.map(|path| workspace.project.relative(&path)).transpose()?;
        let (scene, mut copies) = (workspace.scene()?, BTreeMap::<String, Vec<ObjectId>>::new());
        for (object, tie) in
            scene.iter::<Tiled>().filter(|(it, _)| scene.origin(*it).is_none() && scene.link(*it).is_none())
        {
            let path = tie
                .source
                .iter()
                .map(|path| path.as_str().to_owned())
                .find(|path| wanted.as_ref().is_none_or(|it| it == path));
            path.into_iter().for_each(|path| copies.entry(path).or_default().push(scene.id(object)));
        }
        let maps = copies.values().map(Vec::len).sum();
        let (mut loaded, mut written) = (Vec::new(), BTreeSet::new());
        for (path, roots) in copies {
            let mut map = workspace.read_tiled_map(&path, true)?;
            map.sheets.retain(|sheet| written.insert(sheet.path.clone()));
            loaded.push((map, roots));
        }
        workspace.edit(|transaction| {
            transaction.label("Update from Tiled");
            for (map, roots) in loaded {
                roots.into_iter().try_for_each(|root| map.fill(transaction, root))?;
                map.write_sheets(transaction);
            }
            Ok(Updated { maps })
        })
    }
}
