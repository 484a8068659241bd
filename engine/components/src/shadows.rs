use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the object's model takes part in shadows. Without this, it both casts and receives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Shadows {
    /// Whether it blocks light. See-through surfaces never do.
    pub cast: bool,
    /// Whether shadows darken it.
    pub receive: bool,
}

impl Default for Shadows {
    fn default() -> Self {
        Shadows { cast: true, receive: true }
    }
}
