use diorama_scene::ObjectRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Keeps a camera behind its target, along the direction that the player looks, and in front of walls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FollowCamera {
    /// What it follows. When not set, the player.
    pub target: Option<ObjectRef>,
    /// How far behind it stays.
    #[schemars(range(min = 0, max = 10_000), extend("unit" = "m"))]
    pub distance: f32,
    /// How far above the target's origin it aims.
    #[schemars(extend("unit" = "m"))]
    pub height: f32,
}

impl Default for FollowCamera {
    fn default() -> Self {
        FollowCamera { target: None, distance: 5.0, height: 1.5 }
    }
}
