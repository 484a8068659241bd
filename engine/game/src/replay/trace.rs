//! Which fields a step changed, and a checksum of each new value.

use std::collections::{BTreeMap, BTreeSet};

use diorama_scene::{ChangeCursor, ChangeKind, Handle, ObjectId, Scene, SceneError, json};
use serde_json::Value;

use crate::Game;

/// An object and one of its fields; with no object, a field of the game. In a scene under the top one, the
/// field's name ends in `@` and the scene's place from the bottom.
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

pub(super) fn without_depth(field: &str) -> (&str, Option<usize>) {
    field.split_once('@').map_or((field, None), |(field, depth)| (field, depth.parse().ok()))
}

impl Game {
    /// Takes the next step as it was recorded, and gives the fields that it changed. Null is a default.
    pub(super) fn trace_step(&mut self) -> Result<BTreeMap<Place, Value>, SceneError> {
        let before: Vec<_> = self.scenes().map(|scene| (scene.snapshot(), scene.cursor())).collect();
        let path = self.scene_path().to_owned();
        self.repeat_step()?;
        if path != self.scene_path() || before.len() != self.scenes().count() {
            return Ok([((None, "scene".into()), self.scene_path().into())].into());
        }
        let mut changed = BTreeMap::new();
        for (depth, ((old, cursor), new)) in before.iter().zip(self.scenes()).enumerate() {
            let suffix = if depth + 1 < before.len() { format!("@{depth}") } else { String::new() };
            let each = differences(old, *cursor, new).into_iter();
            changed.extend(each.map(|(id, field, value)| ((Some(id), field + &suffix), value)));
        }
        Ok(changed)
    }
}

fn differences(before: &Scene, cursor: ChangeCursor, after: &Scene) -> Vec<(ObjectId, String, Value)> {
    let ids: BTreeSet<ObjectId> = match after.changes_since(cursor) {
        Some(changes) => (changes.iter().filter(|change| change.kind != ChangeKind::Placed))
            .filter_map(|it| {
                Some([after, before].into_iter().find(|scene| scene.is_alive(it.handle))?.id(it.handle))
            })
            .collect(),
        None => {
            [after, before].into_iter().flat_map(|scene| scene.handles().map(|it| scene.id(it))).collect()
        }
    };
    let mut changed = Vec::new();
    for id in ids {
        let [old, mut new] = [before, after].map(|scene| fields(scene, scene.find(id)));
        if after.find(id).is_some() {
            old.keys().for_each(|name| _ = new.entry(name.clone()).or_default());
        }
        let differing = new.into_iter().filter(|(name, value)| old.get(name) != Some(value));
        changed.extend(differing.map(|(name, value)| (id, name, value)));
    }
    changed
}
