use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a Quake map said of this object, for scripts and tools to act on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Entity {
    /// Its class name, such as `func_door`.
    pub class: String,
    /// Its other keys, with their values as the map has them.
    pub properties: BTreeMap<String, String>,
}
