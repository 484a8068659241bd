//! An object as JSON, and the paths that address its fields.

use diorama_scene::{Handle, ObjectId, ObjectPath, Override, Record, Registry, Scene, json, text};
use serde_json::Value;

/// Keys that lead through structs and maps. Arrays are single values.
pub(crate) type Path = Vec<String>;

/// The keys that only mean something together, since a transform is relative to its parent.
pub(crate) const PLACE: [&str; 3] = ["parent", "order", "Transform"];

/// Reads the text of a JSON object that has already been checked.
pub(crate) fn parse(text: &str) -> json::Object {
    serde_json::from_str(text).unwrap_or_default()
}

/// An object's fields with the defaults that files leave out. An instance has none: what it lacks, it inherits.
pub(crate) fn with_defaults(registry: &Registry, mut object: json::Object) -> json::Object {
    object.entry("parent").or_insert(Value::Null);
    if is_instance(&object) {
        return object;
    }
    object.entry("tag").or_insert("".into());
    object.entry("active").or_insert(true.into());
    object.entry("Transform").or_insert(json::Object::new().into());
    for (key, value) in &mut object {
        if let (Some(Value::Object(defaults)), Value::Object(given)) =
            (registry.named(key).map(|it| &it.defaults), value)
        {
            *given = defaults.clone().into_iter().chain(std::mem::take(given)).collect();
        }
    }
    object
}

pub(crate) fn of_text(registry: &Registry, text: &str) -> json::Object {
    with_defaults(registry, parse(text))
}

/// An object of the scene, as its file would hold it.
pub(crate) fn written(scene: &Scene, object: Handle) -> json::Object {
    parse(&text::object_text(scene.registry(), &scene.record(object)))
}

pub(crate) fn of_object(scene: &Scene, object: Handle) -> json::Object {
    with_defaults(scene.registry(), written(scene, object))
}

/// The object with that id, unless it is part of an instance and so not in the file.
pub(crate) fn find_written(scene: &Scene, id: ObjectId) -> Option<Handle> {
    scene.find(id).filter(|&object| scene.origin(object).is_none())
}

pub(crate) fn to_record(registry: &Registry, id: ObjectId, fields: &json::Object) -> Result<Record, String> {
    text::read_object(registry, id, &json::to_line(fields)).map_err(|error| error.message)
}

pub(crate) fn is_instance(object: &json::Object) -> bool {
    object.contains_key("prefab")
}

pub(crate) fn parent(object: &json::Object) -> Option<ObjectPath> {
    object.get("parent")?.as_str()?.parse().ok()
}

pub(crate) fn place(object: &json::Object) -> json::Object {
    PLACE.into_iter().filter_map(|key| Some((key.to_owned(), object.get(key)?.clone()))).collect()
}

pub(crate) fn set_place(object: &mut json::Object, from: &json::Object) {
    object.retain(|key, _| !PLACE.contains(&key.as_str()));
    object.extend(place(from));
}

/// Whether the value under `key` is a set of overrides, for which an empty map and none are the same.
/// `in_overrides` says that of the map that holds the key.
pub(crate) fn holds_overrides(in_overrides: bool, key: &str) -> bool {
    in_overrides && !key.starts_with(Override::ADDED)
}

pub(crate) fn get<'a>(object: &'a json::Object, path: &[String]) -> Option<&'a Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(object.get(first)?, |value, key| value.get(key))
}

/// Replaces or removes a value, making the maps that lead to it.
pub(crate) fn set(object: &mut json::Object, path: &[String], value: Option<Value>, in_overrides: bool) {
    match (path, value) {
        ([], _) => {}
        ([key], Some(value)) => drop(object.insert(key.clone(), value)),
        ([key], None) => drop(object.shift_remove(key)),
        ([key, ..], None) if !object.get(key).is_some_and(Value::is_object) => {}
        ([key, rest @ ..], value) => {
            let in_overrides = holds_overrides(in_overrides, key);
            let mut inner = object.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
            set(&mut inner, rest, value, in_overrides);
            let is_kept = !(in_overrides && inner.is_empty());
            set(object, &path[..1], is_kept.then(|| inner.into()), false);
        }
    }
}

/// One field that two versions disagree on. `None` is a key that is not there.
pub(crate) struct Difference {
    pub path: Path,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

pub(crate) fn differences(old: &json::Object, new: &json::Object, in_overrides: bool) -> Vec<Difference> {
    let (mut found, empty) = (Vec::new(), json::Object::new());
    for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
        let in_overrides = holds_overrides(in_overrides, key);
        let values = [old.get(key), new.get(key)];
        match values.map(|value| value.map_or(in_overrides.then_some(&empty), Value::as_object)) {
            _ if values[0] == values[1] => {}
            [Some(old), Some(new)] => {
                found.extend(differences(old, new, in_overrides).into_iter().map(|mut inner| {
                    inner.path.insert(0, key.clone());
                    inner
                }))
            }
            _ => found.push(Difference {
                path: vec![key.clone()],
                old: values[0].cloned(),
                new: values[1].cloned(),
            }),
        }
    }
    found
}

/// What a person would say changed in an object. Both versions have their defaults.
pub(crate) fn object_differences(old: &json::Object, new: &json::Object) -> Vec<Difference> {
    let (was_instance, is_instance) = (is_instance(old), is_instance(new));
    let mut found = differences(old, new, was_instance || is_instance);
    found.retain(|Difference { path, old: before, new: after }| match &*path[0] {
        "order" => old.get("parent") == new.get("parent"),
        "prefab" => true,
        // What an instance does not say is in its prefab, and cannot be compared.
        _ if was_instance != is_instance => after.is_some() && (is_instance || before.is_some()),
        _ => true,
    });
    found
}
