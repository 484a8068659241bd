use diorama_scene::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets the sky, fog and exposure of the whole scene. Of several, the first active one in the tree counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// Each step up doubles the brightness of the picture. Unlit materials keep their colour.
    #[schemars(range(min = -10, max = 10))]
    pub exposure: f32,
    /// What becomes of light that is too bright for the screen.
    pub tone_mapping: ToneMapping,
    /// What is behind everything, and lights the scene from all around.
    pub sky: SkyKind,
    /// The colour overhead, or of the whole of a plain sky.
    pub sky_color: Color,
    /// A gradient's colour at the horizon.
    pub horizon_color: Color,
    /// A gradient's colour below the horizon.
    pub ground_color: Color,
    /// How strongly the sky lights surfaces and is reflected in them.
    #[schemars(range(min = 0, max = 100))]
    pub sky_light: f32,
    /// Whether distant things fade into `fog_color`.
    pub fog: bool,
    /// The colour of the fog.
    pub fog_color: Color,
    /// The depth of fog that hides 95% of what is behind it.
    #[schemars(range(min = 0.1), extend("unit" = "m"))]
    pub fog_distance: f32,
    /// The fog is at its thickest up to this height, and thins above it.
    #[schemars(extend("unit" = "m"))]
    pub fog_height: f32,
    /// Above `fog_height`, each rise of this much halves the fog.
    #[schemars(range(min = 0.01), extend("unit" = "m"))]
    pub fog_falloff: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToneMapping {
    /// It is cut off at white.
    Off,
    /// Colours stay as painted, and highlights roll off towards white.
    Neutral,
    /// More contrast, like film.
    Filmic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SkyKind {
    /// One colour in every direction.
    Plain,
    /// From the ground's colour through the horizon's to the sky's.
    Gradient,
}

impl Default for Environment {
    fn default() -> Self {
        let horizon_color = Color([0.74, 0.8, 0.87, 1.0]);
        Environment {
            exposure: 0.0,
            tone_mapping: ToneMapping::Neutral,
            sky: SkyKind::Gradient,
            sky_color: Color([0.36, 0.52, 0.76, 1.0]),
            horizon_color,
            ground_color: Color([0.39, 0.42, 0.47, 1.0]),
            sky_light: 1.0,
            fog: false,
            fog_color: horizon_color,
            fog_distance: 150.0,
            fog_height: 0.0,
            fog_falloff: 10.0,
        }
    }
}
