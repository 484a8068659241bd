use diorama_scene::{AssetRef, Color};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Facing;

/// Words in the object's XY plane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Text {
    /// What it says.
    pub text: String,
    /// A TTF or OTF file. When not set, the built-in font.
    #[schemars(extend("suffixes" = [".ttf", ".otf"]))]
    pub font: Option<AssetRef>,
    /// How large the letters are.
    #[schemars(range(min = 1, max = 4096), extend("unit" = "px"))]
    pub font_size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// Thickens them.
    pub bold: bool,
    /// Slants them.
    pub italic: bool,
    /// Draws a line under them.
    pub underline: bool,
    /// Draws them in whole pixels of the art, as a pixel font needs.
    pub pixelated: bool,
    /// From one line to the next, in font sizes.
    #[schemars(range(min = 0.1, max = 10))]
    pub line_height: f32,
    /// Its rectangle, outside which nothing is drawn. A side of 0 is as long as the text needs.
    #[schemars(with = "[f32; 2]", inner(range(min = 0)), extend("unit" = "m"))]
    pub size: Vec2,
    /// The room inside the rectangle's edges: left, top, right and bottom.
    #[schemars(inner(range(min = 0)), extend("unit" = "px"))]
    pub margins: [f32; 4],
    /// Whether lines break to fit the rectangle's width.
    pub wrap: bool,
    /// Where lines sit across the rectangle.
    pub align: TextAlign,
    /// Where they sit between its top and bottom.
    pub vertical_align: VerticalAlign,
    /// The point of the rectangle that is at the object's origin, from 0, 0 at the bottom left to 1, 1.
    #[schemars(with = "[f32; 2]")]
    pub pivot: Vec2,
    /// Whether it turns to the camera.
    pub facing: Facing,
    /// Whether it is drawn.
    pub visible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TextAlign {
    /// Against the left edge.
    Left,
    /// In the middle.
    Center,
    /// Against the right edge.
    Right,
    /// Spread from edge to edge.
    Justify,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VerticalAlign {
    /// Against the top edge.
    Top,
    /// In the middle.
    Center,
    /// Against the bottom edge.
    Bottom,
}

impl Default for Text {
    fn default() -> Self {
        Text {
            text: "Text".into(),
            font: None,
            font_size: 16.0,
            color: Color::WHITE,
            bold: false,
            italic: false,
            underline: false,
            pixelated: false,
            line_height: 1.2,
            size: Vec2::ZERO,
            margins: [0.0; 4],
            wrap: true,
            align: TextAlign::Left,
            vertical_align: VerticalAlign::Top,
            pivot: Vec2::splat(0.5),
            facing: Facing::Fixed,
            visible: true,
        }
    }
}
