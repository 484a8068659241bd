use std::collections::BTreeMap;

use diorama_scene::{AssetRef, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Runs scripts on the object during play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scripts {
    /// Each script under a name of its own. They run in the order of these names.
    pub attached: BTreeMap<String, AttachedScript>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AttachedScript {
    /// The script's file.
    pub source: AssetRef,
    /// Whether it runs.
    pub enabled: bool,
    /// Values for the fields that the script declares. A reference is `{"$object": id}` or `{"$asset": path}`.
    pub fields: json::Object,
}

impl Default for AttachedScript {
    fn default() -> Self {
        AttachedScript { source: AssetRef::default(), enabled: true, fields: json::Object::new() }
    }
}
