//! A scene as lines that a line-by-line diff makes sense of.

use diorama_scene::{Handle, Scene, json};
use serde_json::Value;

use crate::{fields, show};

/// A line for each object of the file, in tree order, and for each of its fields that is not a default. Every
/// line starts with the object's path, so that it can be read without its neighbours.
pub fn listing(scene: &Scene) -> String {
    let mut out = String::new();
    list_fields(&mut out, scene, None, scene.settings());
    for object in scene.walk().filter(|&object| scene.origin(object).is_none()) {
        out += &show::line(&format!("{} ({})", scene.name_path(object), scene.id(object)));
        let mut written = fields::written(scene, object);
        // The path shows the parent, unless that is a part which is not at hand.
        let awaits_part = fields::parent(&written).is_some_and(|parent| scene.find(parent.id()).is_none());
        written.retain(|key, _| !matches!(&**key, "name" | "order") && (key != "parent" || awaits_part));
        list_fields(&mut out, scene, Some(object), &written);
    }
    out
}

fn list_fields(out: &mut String, scene: &Scene, owner: Option<Handle>, members: &json::Object) {
    let name = owner.map_or("Scene settings".into(), |owner| scene.name_path(owner));
    let is_instance = owner.is_some_and(|owner| scene.link(owner).is_some());
    let mut pending: Vec<_> = members.iter().rev().map(|(key, value)| (vec![key.clone()], value)).collect();
    while let Some((path, value)) = pending.pop() {
        match value {
            Value::Object(members) if !members.is_empty() => pending.extend(
                members
                    .iter()
                    .rev()
                    .map(|(key, value)| ([&path[..], std::slice::from_ref(key)].concat(), value)),
            ),
            _ => {
                let field = show::field(scene, owner.map(|owner| scene.id(owner)), &path);
                let value = show::value(scene, &path, Some(value), is_instance);
                *out += &show::line(&format!("{name}: {field} = {value}"));
            }
        }
    }
}
