//! What the tools that make a level work out from the pointer.

mod drawing;
mod pulling;
mod trail;

use diorama_components::BrushRole;
use diorama_workspace::commands::{brush::Form, spline::Use, terrain::Mode};
pub use drawing::{BoxDraw, Footing, cutting_plane};
pub use pulling::{FacePull, PointDrag};
use serde::{Deserialize, Serialize};
pub use trail::Trail;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuildTool {
    Brush,
    Reshape,
    Clip,
    Faces,
    Terrain,
    Scatter,
    Spline,
    Path,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TerrainMode {
    Sculpt(Mode),
    Paint,
    Holes,
}

/// What the bar of each tool has been set to.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct BuildOptions {
    pub form: Form,
    pub role: BrushRole,
    /// Of a brush that is drawn on the ground.
    pub height: f64,
    pub sides: u32,
    pub step_height: f64,
    pub stones: u32,
    /// Of the walls that hollowing leaves, and of an arch.
    pub thickness: f64,
    pub material: Option<String>,
    pub keeps_both_sides: bool,
    pub terrain_mode: TerrainMode,
    pub terrain_layer: String,
    pub radius: f64,
    pub strength: f64,
    pub spline: Use,
}

impl Default for BuildOptions {
    fn default() -> Self {
        BuildOptions {
            form: Form::Box,
            role: BrushRole::Solid,
            height: 3.0,
            sides: 16,
            step_height: 0.25,
            stones: 8,
            thickness: 0.25,
            material: None,
            keeps_both_sides: false,
            terrain_mode: TerrainMode::Sculpt(Mode::Raise),
            terrain_layer: "earth".into(),
            radius: 8.0,
            strength: 0.5,
            spline: Use::Road,
        }
    }
}
