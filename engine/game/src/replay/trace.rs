//! Which fields a step changed, and a checksum of each new value.

use std::collections::{BTreeMap, BTreeSet};

use diorama_scene::{ChangeKind, Handle, ObjectId, Scene, SceneError, json};
use serde_json::Value;

use crate::Game;

/// An object and one of its fields; with no object, a field of the game.
pub(super) type Place = (Option<ObjectId>, String);

pub(super) fn checksum(value: &Value) -> u32 {
    crc32fast::hash(json::to_line(value).as_bytes()) & 0xff_ffff
}

/// Each field by name, such as `Transform.position`. An object that is gone has only `exists`.
pub(super) fn fields(scene: &Scene, object: Option<Handle>) -> BTreeMap<String, Value> {
    let Some(object) = object else { return [("exists".into(), false.into())].into() };
    let own = [
        ("exists", true.into()),
        ("name", scene.name(object).into()),
        ("tag", scene.tag(object).into()),
        ("active", scene.is_active(object).into()),
        ("parent", scene.parent(object).map(|parent| scene.id(parent).to_string()).into()),
    ];
    let mut fields = BTreeMap::from(own.map(|(name, value)| (name.to_owned(), value)));
    for id in scene.component_ids(object) {
        let kind = scene.registry().get(id);
        fields.insert(kind.info.name.to_owned(), true.into());
        let Some(Value::Object(members)) = scene.component_json(object, id) else { continue };
        // A field that a later version adds is at its default, and so is no difference.
        let set = members.into_iter().filter(|(name, value)| kind.defaults[name] != *value);
        fields.extend(set.map(|(name, value)| (format!("{}.{name}", kind.info.name), value)));
    }
    fields
}

impl Game {
    /// Takes the next step as it was recorded, and gives the fields that it changed. Null is a default.
    pub(super) fn trace_step(&mut self) -> Result<BTreeMap<Place, Value>, SceneError> {
        let (before, cursor, path) =
            (self.scene().snapshot(), self.scene().cursor(), self.scene_path().to_owned());
        self.repeat_step()?;
        let (after, mut changed) = (self.scene(), BTreeMap::new());
        if path != self.scene_path() {
            return Ok([((None, "scene".into()), self.scene_path().into())].into());
        }
        let ids: BTreeSet<ObjectId> = match after.changes_since(cursor) {
            Some(changes) => (changes.iter().filter(|change| change.kind != ChangeKind::Placed))
                .filter_map(|it| {
                    [after, &before]
                        .into_iter()
                        .find(|scene| scene.is_alive(it.handle))
                        .map(|scene| scene.id(it.handle))
                })
                .collect(),
            None => [after, &before]
                .into_iter()
                .flat_map(|scene| scene.handles().map(|it| scene.id(it)))
                .collect(),
        };
        for id in ids {
            let [old, mut new] = [&before, after].map(|scene| fields(scene, scene.find(id)));
            if after.find(id).is_some() {
                old.keys().for_each(|name| _ = new.entry(name.clone()).or_default());
            }
            let differing = new.into_iter().filter(|(name, value)| old.get(name) != Some(value));
            changed.extend(differing.map(|(name, value)| ((Some(id), name), value)));
        }
        Ok(changed)
    }
}
