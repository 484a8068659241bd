//! Mods of the editor, and players' mods of an exported game.

mod editor;
mod players;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Writes a manifest, with `more` laid over a sound one, into a folder of the project's or an absolute one.
fn write_manifest(project: &Sandbox, folder: &str, id: &str, more: Value) {
    let mut all = json!({"schema": 1, "id": id, "version": "1.0.0", "engine": "*"});
    all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    project.write(&format!("{folder}/mod.json"), all.to_string());
}
