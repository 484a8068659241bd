//! How a flat scene is looked at, and what is in front in it.

use diorama_scene::ObjectRef;
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Moves an orthographic camera over the XY plane, and keeps pixel art crisp in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera2D {
    /// What it follows during play.
    pub target: Option<ObjectRef>,
    /// Where it aims, from the target.
    #[schemars(with = "[f32; 2]", extend("unit" = "m"))]
    pub offset: Vec2,
    /// About how long it takes to catch up. At 0 it is always on target.
    #[schemars(range(min = 0, max = 100), extend("unit" = "s"))]
    pub lag: f32,
    /// It shows nothing outside these during play: left, bottom, right and top.
    #[schemars(example = [-20, -10, 20, 10], extend("unit" = "m"))]
    pub bounds: Option<[f32; 4]>,
    /// Magnifies the picture.
    #[schemars(range(min = 0.01, max = 100))]
    pub zoom: f32,
    /// Lets the player move and zoom it, by the actions for walking and by `zoom_in` and `zoom_out`.
    pub by_hand: bool,
    /// How many pixels of the art the picture is high. When set, each is a whole number of the window's, with
    /// bars around.
    #[schemars(range(min = 1, max = 8192), example = 180, extend("unit" = "px"))]
    pub pixel_rows: Option<u32>,
}

impl Default for Camera2D {
    fn default() -> Self {
        Camera2D {
            target: None,
            offset: Vec2::ZERO,
            lag: 0.15,
            bounds: None,
            zoom: 1.0,
            by_hand: false,
            pixel_rows: None,
        }
    }
}

/// Puts the sprites, text and tiles of the object and its descendants in front of or behind others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DrawOrder {
    /// Higher layers cover lower ones.
    pub layer: i32,
    /// Within the layer, what is lower on the screen covers what is higher. Otherwise what is later in the tree does.
    pub by_y: bool,
}

/// Makes the sprites, text and tiles of the object and its descendants seem distant to an orthographic camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Parallax {
    /// How fast they pass by: at 1 with the level, and at 0 not at all.
    #[schemars(with = "[f32; 2]")]
    pub factor: Vec2,
    /// They show where they were put when the camera is here, relative to the object.
    #[schemars(with = "[f32; 2]", extend("unit" = "m"))]
    pub origin: Vec2,
    /// They repeat for ever at this distance, along each axis where it is not 0.
    #[schemars(with = "[f32; 2]", inner(range(min = 0)), extend("unit" = "m"))]
    pub period: Vec2,
}

impl Default for Parallax {
    fn default() -> Self {
        Parallax { factor: Vec2::splat(0.5), origin: Vec2::ZERO, period: Vec2::ZERO }
    }
}
