//! A scene's open conflicts, worded for people.

use std::fmt;

use diorama_scene::{ObjectId, ObjectPath, Scene, json};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ConflictRecord, Kind, entries, recorded_in};
use crate::{fields, show};

const LONGEST_SUMMARY: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conflict {
    /// What [`resolve`](crate::resolve) takes.
    pub key: String,
    /// `None` for a setting. The scene may not hold the object.
    pub object: Option<ObjectId>,
    /// Such as `/Level/Crate: Transform.position`.
    pub title: String,
    /// Each side in a few words. Ours is what the scene holds now.
    pub base: String,
    pub ours: String,
    pub theirs: String,
    /// Each side in full, as the record has it. Null where there is no value.
    pub base_value: Value,
    pub ours_value: Value,
    pub theirs_value: Value,
    /// The objects that stay or go whole with it.
    #[serde(skip)]
    pub whole: Vec<ObjectId>,
}

impl fmt::Display for Conflict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&show::line(&self.title))?;
        let sides =
            [("base:", &self.base), ("ours:", &self.ours), ("theirs:", &self.theirs), ("key:", &self.key)];
        sides.iter().try_for_each(|(side, text)| out.write_str(&show::line(&format!("    {side:8}{text}"))))
    }
}

/// The conflicts that the scene records, in an order in which any side of each can be taken.
pub fn conflicts(scene: &Scene) -> Vec<Conflict> {
    let mut listed: Vec<(Option<Kind>, Conflict)> = (recorded_in(scene.settings()).into_iter())
        .map(|(key, stored)| match ConflictRecord::deserialize(&stored) {
            Ok(record) => (Some(record.kind), describe(scene, key, record)),
            Err(_) => (None, unreadable(key, stored)),
        })
        .collect();
    listed.sort_by(|(a_kind, a), (b_kind, b)| (a_kind, &a.title).cmp(&(b_kind, &b.title)));
    listed.into_iter().map(|(_, conflict)| conflict).collect()
}

fn unreadable(key: String, stored: Value) -> Conflict {
    Conflict {
        title: format!("{key}: a conflict that this version of Diorama cannot read"),
        key,
        object: None,
        base: "unknown".into(),
        ours: "the scene as it is".into(),
        theirs: "unknown".into(),
        base_value: Value::Null,
        ours_value: Value::Null,
        theirs_value: stored,
        whole: Vec::new(),
    }
}

fn describe(scene: &Scene, key: String, record: ConflictRecord) -> Conflict {
    let object = record.object.and_then(|id| fields::find_written(scene, id));
    let ours = our_value(scene, &record);
    let sides = [record.base.as_ref(), ours.as_ref(), record.theirs.as_ref()];
    let is_instance = object.is_some_and(|object| scene.link(object).is_some());
    let [base_text, ours_text, theirs_text] = sides.map(|side| {
        shorten(match record.kind {
            Kind::Field => show::value(scene, &record.field, side, is_instance),
            Kind::Place => summarise_place(scene, record.object, side),
            Kind::Objects => summarise_objects(scene, record.base.as_ref(), side),
        })
    });

    let whole =
        entries(record.theirs.as_ref().filter(|_| record.kind == Kind::Objects)).map(|it| it.0).collect();
    let name = match (record.object, object) {
        (None, _) => "Scene settings".into(),
        (_, Some(object)) => scene.name_path(object),
        (_, None) => record.name,
    };
    let title = match record.kind {
        Kind::Objects => format!("{name}: the whole object"),
        Kind::Place => format!("{name}: parent and pose"),
        Kind::Field => title_of_part(scene, record.object, &record.field)
            .unwrap_or_else(|| format!("{name}: {}", show::field(scene, record.object, &record.field))),
    };
    Conflict {
        key,
        object: record.object,
        title,
        base: base_text,
        ours: ours_text,
        theirs: theirs_text,
        base_value: record.base.unwrap_or_default(),
        ours_value: ours.unwrap_or_default(),
        whole,
        theirs_value: record.theirs.unwrap_or_default(),
    }
}

fn our_value(scene: &Scene, record: &ConflictRecord) -> Option<Value> {
    let current = |id| Some(fields::of_object(scene, fields::find_written(scene, id)?));
    let by_id = |value: &dyn Fn(ObjectId) -> Option<json::Object>| {
        Some(entries(record.theirs.as_ref()).map(|(id, _)| (id.to_string(), value(id))).collect())
    };
    match (record.kind, record.object) {
        (Kind::Field, None) => fields::get(scene.settings(), &record.field).cloned(),
        (Kind::Field, Some(id)) => fields::get(&current(id)?, &record.field).cloned(),
        (Kind::Place, _) => by_id(&|id| Some(fields::place(&current(id)?))),
        (Kind::Objects, _) => by_id(&|id| Some(fields::written(scene, fields::find_written(scene, id)?))),
    }
}

/// An override is known by the part that it changes.
fn title_of_part(scene: &Scene, instance: Option<ObjectId>, path: &[String]) -> Option<String> {
    let [first, source, field @ ..] = path else { return None };
    let part = source.parse::<ObjectPath>().ok().filter(|_| first == "overrides")?.inside(instance?);
    let name = scene.name_path(scene.find(part.id())?);
    Some(format!("{name}: {}", if field.is_empty() { "overrides".into() } else { field.join(".") }))
}

fn summarise_place(scene: &Scene, object: Option<ObjectId>, side: Option<&Value>) -> String {
    let Some((_, Some(place))) = entries(side).find(|(id, _)| Some(*id) == object) else {
        return "none".into();
    };
    let parent = place.get("parent").and_then(Value::as_str);
    let parent =
        parent.map_or("at the top level".into(), |parent| format!("under {}", show::object(scene, parent)));
    match place.get("Transform").and_then(|transform| transform.get("position")) {
        Some(position) => format!("{parent}, at {}", json::to_line(position)),
        None => parent,
    }
}

/// What one side did to the objects since the base.
fn summarise_objects(scene: &Scene, base: Option<&Value>, side: Option<&Value>) -> String {
    let name =
        |object: &json::Object| object.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
    let complete = |object: &json::Object| fields::with_defaults(scene.registry(), object.clone());
    let (mut conversions, mut changes, mut added, mut deleted) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (id, new) in entries(side) {
        match (base.and_then(|base| base.get(id.to_string())?.as_object()), new) {
            (None, None) => {}
            (None, Some(new)) => added.push(name(new)),
            (Some(old), None) => deleted.push(name(old)),
            (Some(old), Some(new)) if fields::is_instance(old) != fields::is_instance(new) => {
                conversions.push(match new.get("prefab").and_then(Value::as_str) {
                    Some(prefab) => format!("made {} an instance of {prefab}", name(new)),
                    None => format!("unpacked {}", name(new)),
                });
            }
            (Some(old), Some(new)) => {
                let found = fields::object_differences(&complete(old), &complete(new));
                let fields = found.iter().map(|found| show::field(scene, Some(id), &found.path));
                changes.extend(fields.map(|field| format!("{field} of {}", name(new))));
            }
        }
    }
    // The contents that come and go with a conversion are no news.
    if conversions.is_empty() {
        let lists = [("changed", changes), ("added", added), ("deleted", deleted)];
        let told = lists.iter().filter(|(_, items)| !items.is_empty());
        conversions.extend(told.map(|(verb, items)| format!("{verb} {}", items.join(", "))));
    }
    match conversions.join("; ") {
        summary if !summary.is_empty() => summary,
        _ if entries(side).all(|(_, object)| object.is_none()) => "none".into(),
        _ => "unchanged".into(),
    }
}

fn shorten(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_SUMMARY) {
        text.replace_range(end.., "…");
    }
    text
}
