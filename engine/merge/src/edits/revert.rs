//! Brings one object or field back to an older version.

use diorama_scene::{
    Edit, Handle, ObjectId, ObjectPath, Override, Record, Scene, json,
    text::{self, Outline},
};

use super::{Wanted, graft};
use crate::fields;

/// The edits that undo one entry of the [`diff`](crate::diff) from `old` to the scene: a whole object, or with
/// `field` one of its fields.
///
/// A removed object comes back with the ancestors that it needs. An added one goes, with what was added
/// inside it. Reverting `parent` brings back the order and the transform too. A part of an instance gets its old
/// overrides back.
pub fn revert(scene: &Scene, old: &str, object: ObjectId, field: Option<&str>) -> Result<Vec<Edit>, String> {
    let registry = scene.registry();
    let outline = Outline::parse(old).map_err(|error| format!("the old version, {error}"))?;
    let old_record = |id| {
        let record = outline.get(id).map(|text| text::read_object(registry, id, text));
        record.transpose().map_err(|error| format!("the old version: {}", error.message))
    };

    if let Some((part, origin)) = scene.find(object).and_then(|part| Some((part, scene.origin(part)?))) {
        return revert_part(scene, part, old_record(scene.id(origin.instance))?, origin.source, field);
    }

    let mut wanted = Wanted::new();
    let record = match (old_record(object)?, fields::find_written(scene, object), field) {
        (Some(record), _, None) => record,
        (Some(record), Some(current), Some(field)) => {
            let old = fields::of_text(registry, &text::object_text(registry, &record));
            let reverted = with_old_field(fields::of_object(scene, current), old, field);
            let reverted =
                reverted.ok_or_else(|| format!("{field} of {} has not changed", scene.name_path(current)))?;
            fields::to_record(registry, object, &reverted)?
        }
        (None, Some(added), None) => {
            let is_new =
                |&inside: &_| scene.origin(inside).is_none() && outline.get(scene.id(inside)).is_none();
            let mut pending = vec![added];
            while let Some(next) = pending.pop() {
                wanted.extend(is_new(&next).then(|| (scene.id(next), None)));
                pending.extend(
                    scene.children(Some(next)).filter(|it| is_new(it) || scene.origin(*it).is_some()),
                );
            }
            return graft(scene, wanted);
        }
        (None, None, _) => return Err(format!("neither version has an object with the id {object}")),
        _ => {
            return Err(
                "only one of the versions has the object: revert all of it rather than one field".into()
            );
        }
    };

    let current = fields::find_written(scene, object)
        .filter(|&it| scene.link(it).is_none() && record.body.link.is_none());
    let bulk_edits = current.map(|it| scene.bulk(it).edits_to(object, &record.body.bulk)).unwrap_or_default();
    let mut next: Option<Record> = Some(record);
    while let Some(record) = next.take() {
        let is_missing =
            |parent: &ObjectPath| scene.find(parent.id()).or(scene.find(parent.first())).is_none();
        let missing = record.parent.clone().filter(is_missing);
        if wanted.insert(record.id, Some(record)).is_none()
            && let Some(parent) = missing
        {
            next = old_record(parent.id())?.or(old_record(parent.first())?);
        }
    }
    graft(scene, wanted).map(|edits| [edits, bulk_edits].concat())
}

fn with_old_field(mut current: json::Object, mut old: json::Object, field: &str) -> Option<json::Object> {
    let found =
        fields::object_differences(&old, &current).into_iter().find(|it| it.path.join(".") == field)?;
    let is_instance = fields::is_instance(&current);
    match field {
        "parent" => fields::set_place(&mut current, &old),
        "prefab" if is_instance != fields::is_instance(&old) => {
            if old["parent"] != current["parent"] {
                fields::set_place(&mut old, &current);
            }
            old.extend(["name", "order"].map(|key| (key.to_owned(), current[key].clone())));
            return Some(old);
        }
        _ => fields::set(&mut current, &found.path, found.old, is_instance),
    }
    Some(current)
}

fn revert_part(
    scene: &Scene,
    part: Handle,
    old_instance: Option<Record>,
    source: ObjectId,
    field: Option<&str>,
) -> Result<Vec<Edit>, String> {
    let name = scene.name_path(part);
    let link = old_instance.and_then(|record| record.body.link).ok_or_else(|| {
        format!("{name} is in a prefab instance that the old version lacks: revert the whole instance")
    })?;
    let old = link.parts.iter().find(|(path, _)| path.id() == source).map(|(_, changes)| changes);
    let [old, mut members] =
        [old, scene.override_of(part)].map(|it| it.map(Override::members).cloned().unwrap_or_default());
    let mut found = fields::differences(&old, &members, true);
    found.retain(|it| field.is_none_or(|field| it.path.join(".") == field));
    if found.is_empty() {
        return Err(format!(
            "{}{name} has not changed",
            field.map(|it| format!("{it} of ")).unwrap_or_default()
        ));
    }
    found.into_iter().for_each(|it| fields::set(&mut members, &it.path, it.old, true));
    let mut changes = Override::default();
    members.into_iter().for_each(|(key, value)| changes.insert(&key, value));
    Ok(scene.override_edit(part, changes).into_iter().collect())
}
