mod manifests;
mod order;
mod packages;

use serde_json::{Value, json};

/// The text of a sound manifest, with `more` laid over it.
fn manifest(id: &str, more: Value) -> String {
    let mut all = json!({"schema": 1, "id": id, "version": "1.2.0", "engine": "*"});
    all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    all.to_string()
}
