use std::sync::Arc;

use diorama_commands::{Step, Transaction};
use diorama_scene::{Edit, Registry, Scene};

pub fn empty_scene() -> Scene {
    Scene::new(Arc::new(Registry::default()))
}

pub fn insert(id: &str, parent: Option<&str>) -> Edit {
    Edit::Insert { objects: serde_json::json!({id: {"name": "a\tb\né", "parent": parent}}).to_string() }
}

/// Adds an object, in a step whose label is its id.
pub fn add(scene: &mut Scene, id: &str) -> Step {
    let mut transaction = Transaction::new(scene);
    transaction.label(id);
    transaction.apply(insert(id, None)).unwrap();
    Step::new(&transaction.finish())
}

pub fn apply_all<'a>(scene: &mut Scene, edits: impl IntoIterator<Item = &'a Edit>) {
    for edit in edits {
        scene.apply(edit).unwrap();
    }
}

pub fn ids(scene: &Scene) -> Vec<String> {
    scene.walk().map(|handle| scene.id(handle).to_string()).collect()
}
