//! The three-way merge: each `object` by its `values`, then the `tree` that they make.

mod draft;
mod object;
mod tree;
mod values;

use std::sync::Arc;

use diorama_scene::{ObjectId, Registry, Scene, json, json::TextError, text};
use serde_json::Value;

use self::{
    draft::Draft,
    values::{Clash, merge_maps, pick},
};
use crate::{
    CONFLICTS_SETTING, Conflict, MergeError, Side,
    conflict::{ConflictRecord, Kind, conflicts, recorded_in},
    table::Table,
};

/// How many objects are checked to see whether a file is laid out as saving would lay it out.
const LAYOUT_SAMPLES: usize = 500;

#[derive(Clone, Debug)]
pub struct Merged {
    /// A scene that loads.
    pub text: String,
    /// All that it records, those that the inputs brought along included.
    pub conflicts: Vec<Conflict>,
}

/// Combines what two sides changed since `base`, which is empty if both added the file.
pub fn merge(registry: &Arc<Registry>, base: &str, ours: &str, theirs: &str) -> Result<Merged, MergeError> {
    let empty_scene = text::write_scene(&Scene::new(registry.clone()));
    let base = if base.trim().is_empty() { &empty_scene } else { base };
    let files = [base, ours, theirs];
    // Loading the result checks what the quick split has not.
    if let Some(merged) = Table::unchecked(registry, files).and_then(|table| combine(registry, &table)) {
        return Ok(merged);
    }
    let table = Table::new(registry, files)?;
    if let Some(merged) = combine(registry, &table) {
        return Ok(merged);
    }

    for (side, file) in [(Side::Ours, ours), (Side::Theirs, theirs)] {
        text::read_scene(registry, file).map_err(|error| MergeError { side, error })?;
    }
    // Valid scenes can still combine into one that is not, as when two scales multiply out of range.
    let mut draft = Draft::new(registry, &table);
    if let Some(&first) = draft.open.first() {
        draft.keep_whole(first, &draft.open.clone());
    }
    finish(registry, &draft).map_err(|error| MergeError { side: Side::Theirs, error })
}

fn combine(registry: &Arc<Registry>, table: &Table<'_, 3>) -> Option<Merged> {
    let mut draft = Draft::new(registry, table);
    draft.merge_each_object();
    tree::repair(&mut draft).then(|| finish(registry, &draft).ok())?
}

fn finish(registry: &Arc<Registry>, draft: &Draft<'_>) -> Result<Merged, TextError> {
    let objects = draft.objects();
    let file =
        text::write_outline(&merge_settings(registry, &draft.table.settings, draft.conflicts()), &objects);
    let scene = text::read_scene(registry, &file)?;
    let text = if looks_saved(&scene, &objects) { file } else { text::write_whole(&scene) };
    Ok(Merged { text, conflicts: conflicts(&scene) })
}

/// Objects that no side changed were copied as they stood. Whatever lays a file out differently does so all
/// through it, so a sample finds that out without the cost of writing every object.
fn looks_saved(scene: &Scene, objects: &[(ObjectId, &str)]) -> bool {
    objects.iter().step_by(objects.len() / LAYOUT_SAMPLES + 1).all(|&(id, written)| {
        scene
            .find(id)
            .is_some_and(|object| text::object_text(scene.registry(), &scene.record(object)) == written)
    })
}

fn merge_settings(
    registry: &Registry,
    versions: &[json::Object; 3],
    of_objects: Vec<ConflictRecord>,
) -> json::Object {
    let mut plain = versions.clone();
    plain.iter_mut().for_each(|settings| drop(settings.shift_remove(CONFLICTS_SETTING)));
    let (mut settings, clashes) = merge_maps(registry, plain.each_ref(), false);
    let of_settings = clashes.into_iter().map(|Clash { path, base, theirs }| ConflictRecord {
        kind: Kind::Field,
        object: None,
        name: String::new(),
        field: path,
        base,
        theirs,
    });

    // A record goes only if one side resolved it. Two under one key both stay.
    let [base, ours, theirs] = versions.each_ref().map(recorded_in);
    let mut records = json::Object::new();
    let mut displaced = Vec::new();
    for key in ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))) {
        let kept = pick([base.get(key), ours.get(key), theirs.get(key)]).unwrap_or_else(|| {
            displaced.extend(theirs.get(key).map(|record| (key.clone(), record.clone())));
            ours.get(key)
        });
        records.extend(kept.map(|record| (key.clone(), record.clone())));
    }
    let fresh =
        of_objects.into_iter().chain(of_settings).map(|record| (record.key(), json::to_value(&record)));
    for (key, record) in displaced.into_iter().chain(fresh) {
        let mut keys = std::iter::once(key.clone()).chain((2u32..).map(|number| format!("{key}~{number}")));
        let free = keys.find(|key| records.get(key).is_none_or(|existing| *existing == record));
        records.extend(free.map(|key| (key, record)));
    }

    records.sort_keys();
    settings.extend((!records.is_empty()).then(|| (CONFLICTS_SETTING.to_owned(), Value::Object(records))));
    settings.sort_keys();
    settings
}
