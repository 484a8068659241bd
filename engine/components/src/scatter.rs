use diorama_scene::AssetRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Many copies of one model, painted onto surfaces. The settings from density on are for the next stroke.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scatter {
    /// What is copied. When not set, a simple tree.
    pub model: Option<AssetRef>,
    /// What other bodies meet at each copy.
    pub collider: CopyCollider,
    /// Copies farther from the camera than this are not drawn.
    #[schemars(range(min = 1), extend("unit" = "m"))]
    pub draw_distance: f32,
    /// How many copies a stroke brings each 100 m² up to.
    #[schemars(range(min = 0, max = 10_000))]
    pub density: f32,
    /// No two copies are painted closer than this.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m"))]
    pub spacing: f32,
    /// The least and the greatest scale of a copy.
    #[schemars(inner(range(min = 0.001, max = 1000)))]
    pub scales: [f32; 2],
    /// Each copy is turned about its upright by up to this much.
    #[schemars(range(min = 0, max = 360), extend("unit" = "°"))]
    pub turn_degrees: f32,
    /// Copies are painted only on surfaces between these two slopes.
    #[schemars(inner(range(min = 0, max = 180)), extend("unit" = "°"))]
    pub slopes: [f32; 2],
    /// At 0 copies stand upright, and at 1 they stand square on the surface.
    #[schemars(range(min = 0, max = 1))]
    pub alignment: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CopyCollider {
    /// Nothing: it is walked through.
    None,
    /// A box around the model.
    Box,
    /// An upright cylinder as high as the model and a fifth as wide.
    Trunk,
}

impl Default for Scatter {
    fn default() -> Self {
        Scatter {
            model: None,
            collider: CopyCollider::None,
            draw_distance: 250.0,
            density: 5.0,
            spacing: 2.0,
            scales: [0.8, 1.25],
            turn_degrees: 360.0,
            slopes: [0.0, 40.0],
            alignment: 0.0,
        }
    }
}
