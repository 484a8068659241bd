use diorama_scene::ObjectRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A point of view for the game. It looks along the object's −Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// The vertical field of view.
    #[schemars(range(min = 1, max = 179), extend("unit" = "°"))]
    pub fov_degrees: f32,
    /// Anything closer is not drawn.
    #[schemars(range(min = 0.0001), extend("unit" = "m"))]
    pub near: f32,
    /// Anything farther is not drawn.
    #[schemars(range(min = 0.001), extend("unit" = "m"))]
    pub far: f32,
    /// The game uses the active camera with the highest priority, and among equals the first in the tree.
    pub priority: i32,
    /// An object to keep in the middle of the view, whatever the camera's own rotation.
    pub look_at: Option<ObjectRef>,
}

impl Default for Camera {
    fn default() -> Self {
        Camera { fov_degrees: 60.0, near: 0.1, far: 1000.0, priority: 0, look_at: None }
    }
}
