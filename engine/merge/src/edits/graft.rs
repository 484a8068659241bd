//! Fits objects from another version into a tree that has moved on, losing nothing else.

use diorama_scene::{Edit, Handle, ObjectId, Record, Scene, SceneError, json};

use super::{Wanted, sequence::sequence};
use crate::fields;

/// The edits that bring about `wanted`. An object whose parent is gone goes to the top level, and what else
/// is inside a deleted object moves out of it and stays where it is in the world.
pub(crate) fn graft(scene: &Scene, mut wanted: Wanted) -> Result<Vec<Edit>, String> {
    let survives = |id: ObjectId| match (wanted.get(&id), scene.find(id)) {
        (Some(record), _) => record.is_some(),
        (None, Some(object)) => scene
            .origin(object)
            .is_none_or(|part| !matches!(wanted.get(&scene.id(part.instance)), Some(None))),
        (None, None) => false,
    };
    // An object that names a part as its parent finds that part again when its instance comes back.
    let is_stranded = |&object: &Handle| {
        let holder = scene.written_parent(object).and_then(|parent| wanted.get(&parent.first())?.as_ref());
        !wanted.contains_key(&scene.id(object)) && holder.is_none_or(|holder| holder.body.link.is_none())
    };
    let mut adjusted = Vec::new();
    for (&id, record) in &wanted {
        match record {
            Some(record)
                if record.parent.as_ref().is_some_and(|it| !survives(it.id()) && !survives(it.first())) =>
            {
                adjusted.push(Record { parent: None, ..record.clone() });
            }
            Some(_) => {}
            None => {
                let Some(deleted) = fields::find_written(scene, id) else { continue };
                for child in written_children(scene, deleted).into_iter().filter(is_stranded) {
                    let refuge = scene.ancestors(deleted).find(|&ancestor| survives(scene.id(ancestor)));
                    adjusted.push(moved_under(scene, child, refuge)?);
                }
            }
        }
    }
    wanted.extend(adjusted.into_iter().map(|record| (record.id, Some(record))));

    sequence(scene, &wanted).map_err(|error| match (&error, error.object().and_then(|id| scene.find(id))) {
        (SceneError::Cycle(_), Some(object)) => {
            format!(
                "{} would end up inside itself: move its new parent out of it first",
                scene.name_path(object)
            )
        }
        _ => error.to_string(),
    })
}

/// The scene's own objects directly under `parent`, or under one of its parts.
fn written_children(scene: &Scene, parent: Handle) -> Vec<Handle> {
    let (mut found, mut pending) = (Vec::new(), vec![parent]);
    while let Some(parent) = pending.pop() {
        for child in scene.children(Some(parent)) {
            if scene.origin(child).is_some() { &mut pending } else { &mut found }.push(child);
        }
    }
    found
}

fn moved_under(scene: &Scene, object: Handle, parent: Option<Handle>) -> Result<Record, String> {
    let [new, old] = [parent, scene.parent(object)].map(|parent| scene.world_of_parent(parent).as_daffine3());
    let mut moved = fields::of_object(scene, object);
    moved.insert("parent".into(), json::to_value(&parent.map(|parent| scene.path(parent))));
    if new.matrix3.determinant() != 0.0 {
        let (transform, _) = scene.transform(object).rebased(new.inverse() * old);
        json::overlay(moved.entry("Transform").or_insert_with(Default::default), &json::to_value(&transform));
    }
    fields::to_record(scene.registry(), scene.id(object), &moved)
}
