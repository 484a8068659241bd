use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An upright capsule that walks, climbs steps, rides platforms and falls. Its feet are at the object's origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CharacterController {
    /// From its feet to the top of its head, whatever the object's scale.
    #[schemars(range(min = 0.05, max = 100), extend("unit" = "m"))]
    pub height: f32,
    /// Half its width.
    #[schemars(range(min = 0.02, max = 50), extend("unit" = "m"))]
    pub radius: f32,
    /// The highest step that it walks up.
    #[schemars(range(min = 0, max = 50), extend("unit" = "m"))]
    pub step_height: f32,
    /// The steepest slope that it walks up. It slides down steeper ones.
    #[schemars(range(min = 0, max = 89), extend("unit" = "°"))]
    pub max_slope_degrees: f32,
    /// How hard it pushes dynamic bodies.
    #[schemars(range(min = 0), extend("unit" = "kg"))]
    pub mass: f32,
    /// Keeps its Z as it is, for a 2D game.
    pub planar: bool,
    /// The collision layer that it is on.
    pub layer: String,
}

impl Default for CharacterController {
    fn default() -> Self {
        CharacterController {
            height: 1.8,
            radius: 0.35,
            step_height: 0.35,
            max_slope_degrees: 46.0,
            mass: 70.0,
            planar: false,
            layer: "default".into(),
        }
    }
}
