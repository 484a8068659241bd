//! Turns other versions of objects into primitive edits on a live scene.

mod graft;
mod revert;
mod sequence;

use std::collections::BTreeMap;

use diorama_scene::{Edit, ObjectId, Record, Scene, json::TextError, text};

use crate::table::Table;
pub(crate) use graft::graft;
pub use revert::revert;

/// What some objects should become. `None` is deleted, and an id that is not listed stays as it is.
pub(crate) type Wanted = BTreeMap<ObjectId, Option<Record>>;

/// The edits that, applied in order, make the scene hold what `target` does. They touch only what differs.
pub fn edits_to(scene: &Scene, target: &str) -> Result<Vec<Edit>, TextError> {
    let (registry, current) = (scene.registry(), text::write_scene(scene));
    let table = Table::new(registry, [&current, target]).map_err(|failure| failure.error)?;
    let mut wanted = Wanted::new();
    for row in table.rows.iter().filter(|row| row.differs()) {
        wanted.insert(
            row.id,
            row.texts()[1].map(|object| text::read_object(registry, row.id, object)).transpose()?,
        );
    }
    let mut edits = sequence::sequence(scene, &wanted).map_err(|error| {
        // Loading says where in the file the fault is.
        text::read_scene(registry, target)
            .err()
            .unwrap_or_else(|| TextError::at(target, target, error.to_string()))
    })?;

    let [old, new] = &table.settings;
    let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
    // Compared as text, because the order of a setting's keys is saved too.
    let changed =
        keys.filter(|&key| old.get(key).map(ToString::to_string) != new.get(key).map(ToString::to_string));
    edits.extend(changed.map(|key| Edit::Setting { key: key.clone(), value: new.get(key).cloned() }));
    Ok(edits)
}
