//! Conflicts as a scene records them. This is a stored format, specified in `docs/merge-format.md`.

mod list;
mod resolve;

use diorama_scene::{ObjectId, json};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::fields::Path;
pub use list::{Conflict, conflicts};
pub use resolve::resolve;

/// The scene setting that maps each open conflict's key to its record.
pub const CONFLICTS_SETTING: &str = "conflicts";

/// Our side is not recorded: it is whatever the scene holds.
#[derive(Serialize, Deserialize)]
pub(crate) struct ConflictRecord {
    pub kind: Kind,
    /// `None` for a setting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<ObjectId>,
    /// The object's path of names at the time of the merge.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub field: Path,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_if_null")]
    pub base: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_if_null")]
    pub theirs: Option<Value>,
}

/// In the order in which they are best resolved: a place may need a parent that `Objects` brings back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// Each side maps ids to whole objects, or to null for those that it lacks.
    Objects,
    /// Each side maps ids to a parent, order and transform.
    Place,
    /// Each side is the value of one field, and is left out if it has none.
    Field,
}

impl ConflictRecord {
    pub fn key(&self) -> String {
        let subject = self.object.map_or("settings".into(), |id| id.to_string());
        match self.kind {
            Kind::Objects => format!("{subject}:objects"),
            Kind::Place => format!("{subject}:place"),
            Kind::Field => format!("{subject}:{}", self.field.join(".")),
        }
    }
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// The records by key. A setting of another shape counts as one record that cannot be read.
pub(crate) fn recorded_in(settings: &json::Object) -> json::Object {
    match settings.get(CONFLICTS_SETTING) {
        None => json::Object::new(),
        Some(Value::Object(records)) => records.clone(),
        Some(other) => json::Object::from_iter([("unreadable".to_owned(), other.clone())]),
    }
}

/// The entries of one side of a `Place` or `Objects` record.
fn entries(side: Option<&Value>) -> impl Iterator<Item = (ObjectId, Option<&json::Object>)> {
    let members = side.and_then(Value::as_object).into_iter().flatten();
    members.filter_map(|(id, value)| Some((id.parse().ok()?, value.as_object())))
}
