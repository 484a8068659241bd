//! A scene as lines that a line-by-line diff makes sense of.

use std::sync::Arc;

use diorama_scene::{
    Registry, Scene,
    json::{self, TextError},
    text,
};
use serde_json::Value;

use crate::{fields, show};

/// A line for each object, in tree order, and for each of its fields that is not a default. Every line
/// starts with the object's path, so that it can be read without its neighbours.
pub fn listing(registry: &Arc<Registry>, file: &str) -> Result<String, TextError> {
    let scene = text::read_scene(registry, file)?;
    let mut out = String::new();
    list_fields(&mut out, &scene, "Scene settings", scene.settings(), false);
    for object in scene.walk() {
        let name = scene.name_path(object).replace('\n', "\\n");
        out += &format!("{name} ({})\n", scene.id(object));
        let mut written = fields::written(&scene, object);
        // The path shows the parent, unless that is inside an instance.
        let hangs_on_part = fields::parent(&written).is_some_and(|parent| parent.is_chain());
        written.retain(|key, _| !matches!(&**key, "name" | "order") && (key != "parent" || hangs_on_part));
        list_fields(&mut out, &scene, &name, &written, fields::is_instance(&written));
    }
    Ok(out)
}

fn list_fields(out: &mut String, scene: &Scene, name: &str, members: &json::Object, is_instance: bool) {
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
                *out += &format!(
                    "{name}: {} = {}\n",
                    path.join("."),
                    show::value(scene, &path, Some(value), is_instance)
                )
            }
        }
    }
}
