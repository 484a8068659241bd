use diorama_scene::AssetRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Draws a model file or a built-in shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    /// A model file of the project, one node of it as `path#node`, or `builtin:` and one of cube, sphere, plane, cylinder, cone and capsule.
    pub source: AssetRef,
}

impl Default for Model {
    fn default() -> Self {
        Model { source: "builtin:cube".into() }
    }
}
