//! Takes one side of a recorded conflict, in a scene that may have been edited since.

use diorama_scene::{Edit, ObjectId, Override, Scene, json};
use serde::Deserialize;
use serde_json::Value;

use super::{CONFLICTS_SETTING, ConflictRecord, Kind, entries, recorded_in};
use crate::{
    Side,
    edits::{self, Wanted},
    fields,
};

/// The edits that take one side of a conflict and drop its record.
///
/// Ours is whatever the scene holds now, and can always be taken. Another side is refused, with the reason,
/// where the scene no longer has room for it.
pub fn resolve(scene: &Scene, key: &str, side: Side) -> Result<Vec<Edit>, String> {
    let mut records = recorded_in(scene.settings());
    let stored = records.shift_remove(key).ok_or_else(|| format!("the scene has no conflict \"{key}\""))?;
    let mut edits = if side == Side::Ours { Vec::new() } else { take(scene, &stored, side)? };
    edits.push(Edit::Setting {
        key: CONFLICTS_SETTING.into(),
        value: (!records.is_empty()).then(|| records.into()),
    });
    Ok(edits)
}

fn take(scene: &Scene, stored: &Value, side: Side) -> Result<Vec<Edit>, String> {
    let record = ConflictRecord::deserialize(stored).map_err(|error| {
        format!("this version of Diorama cannot read the conflict ({error}): update it, or take ours")
    })?;
    let value = if side == Side::Base { &record.base } else { &record.theirs };
    let current = |id| fields::find_written(scene, id).map(|object| fields::of_object(scene, object));
    let gone = || format!("{} is no longer in the scene: bring it back, or take ours", record.name);

    let mut versions: Vec<(ObjectId, Option<json::Object>)> = Vec::new();
    match (record.kind, record.object) {
        (Kind::Field, None) => return take_setting(scene, &record.field, value.clone()),
        (Kind::Field, Some(id)) => {
            let mut object = current(id).ok_or_else(gone)?;
            let is_instance = fields::is_instance(&object);
            let needs_instance =
                |key: &String| matches!(&**key, "prefab" | "overrides") || key.starts_with(Override::ADDED);
            if !is_instance && record.field.first().is_some_and(needs_instance) {
                return Err(format!(
                    "{} is no longer a prefab instance: undo that, or take ours",
                    record.name
                ));
            }
            fields::set(&mut object, &record.field, value.clone(), is_instance);
            versions.push((id, Some(object)));
        }
        (Kind::Place, main) => {
            main.and_then(current).ok_or_else(gone)?;
            for (id, place) in entries(value.as_ref()) {
                let (Some(mut object), Some(place)) = (current(id), place) else { continue };
                if fields::parent(place)
                    .is_some_and(|parent| scene.find(parent.id()).or(scene.find(parent.first())).is_none())
                {
                    return Err(format!(
                        "that side's parent of {} is not in the scene: bring it back first, or take ours",
                        record.name
                    ));
                }
                fields::set_place(&mut object, place);
                versions.push((id, Some(object)));
            }
        }
        (Kind::Objects, _) => {
            versions.extend(entries(value.as_ref()).map(|(id, object)| (id, object.cloned())))
        }
    }

    let mut wanted = Wanted::new();
    for (id, object) in versions {
        wanted.insert(id, object.map(|object| fields::to_record(scene.registry(), id, &object)).transpose()?);
    }
    edits::graft(scene, wanted)
}

fn take_setting(scene: &Scene, path: &[String], value: Option<Value>) -> Result<Vec<Edit>, String> {
    let key = path.first().filter(|key| !matches!(key.as_str(), "format" | "version" | "objects"));
    let key = key.ok_or("the conflict names no setting: take ours")?;
    let mut settings = scene.settings().clone();
    fields::set(&mut settings, path, value, false);
    Ok(vec![Edit::Setting { key: key.clone(), value: settings.shift_remove(key) }])
}
