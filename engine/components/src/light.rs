use diorama_scene::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Lights the scene. Directional and spot lights shine along the object's −Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    /// How the light spreads.
    pub kind: LightKind,
    /// The colour of the light.
    pub color: Color,
    /// At 1, a white surface that faces the light is fully lit: anywhere by a directional light, and at 3 m
    /// by the others, which fade with the square of the distance.
    #[schemars(range(min = 0))]
    pub intensity: f32,
    /// The distance at which a point or spot light ends.
    #[schemars(range(min = 0), extend("unit" = "m"))]
    pub range: f32,
    /// The full width of a spot light's cone.
    #[schemars(range(min = 1, max = 179), extend("unit" = "°"))]
    pub cone_degrees: f32,
    /// How much of a spot light's cone, from the edge inward, is a fade.
    #[schemars(range(min = 0, max = 1))]
    pub cone_fade: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    /// Parallel rays, like the sun's. Its position does not matter.
    Directional,
    /// In every direction, like a bulb.
    Point,
    /// In a cone.
    Spot,
}

impl Default for Light {
    fn default() -> Self {
        Light {
            kind: LightKind::Point,
            color: Color::WHITE,
            intensity: 1.0,
            range: 15.0,
            cone_degrees: 60.0,
            cone_fade: 0.2,
        }
    }
}
