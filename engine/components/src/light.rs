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
    #[schemars(range(min = 0), extend("unit" = "m", "when" = {"kind": ["point", "spot"]}))]
    pub range: f32,
    /// The full width of a spot light's cone.
    #[schemars(range(min = 1, max = 179), extend("unit" = "°", "when" = {"kind": ["spot"]}))]
    pub cone_degrees: f32,
    /// How much of a spot light's cone, from the edge inward, is a fade.
    #[schemars(range(min = 0, max = 1), extend("when" = {"kind": ["spot"]}))]
    pub cone_fade: f32,
    /// Whether objects block this light.
    pub shadows: bool,
    /// The side of each shadow map in texels, rounded up to a power of two. A point light's six are half as wide.
    #[schemars(range(min = 256, max = 2048))]
    pub shadow_resolution: u32,
    /// Raise it if lit surfaces show stripes, and lower it if shadows part from what casts them.
    #[schemars(range(min = 0, max = 4))]
    pub shadow_bias: f32,
    /// How much of this light a shadow takes away.
    #[schemars(range(min = 0, max = 1))]
    pub shadow_strength: f32,
    /// How far a shadow's edge is blurred, in texels of its map.
    #[schemars(range(min = 0, max = 4))]
    pub shadow_softness: f32,
    /// How far from the camera the sun's shadows reach, or another light still casts any. Less makes the sun's sharper.
    #[schemars(range(min = 1, max = 10_000), extend("unit" = "m"))]
    pub shadow_distance: f32,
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
            shadows: true,
            shadow_resolution: 1024,
            shadow_bias: 1.0,
            shadow_strength: 1.0,
            shadow_softness: 1.0,
            shadow_distance: 100.0,
        }
    }
}
