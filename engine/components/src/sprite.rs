use diorama_scene::{AssetRef, Color};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A flat picture in the object's XY plane. With no source it is a coloured rectangle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sprite {
    /// An image, or a sheet of frames.
    #[schemars(extend("suffixes" = [".sheet.json", ".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp"]))]
    pub source: Option<AssetRef>,
    /// Which of the sheet's frames, counted from 0 in row order.
    pub frame: u32,
    /// Only this part of the frame: left, top, width and height.
    #[schemars(inner(range(min = 0)), example = [0, 0, 16, 16], extend("unit" = "px"))]
    pub region: Option<[f32; 4]>,
    /// Its rectangle. When not set, the frame's natural size.
    #[schemars(with = "Option<[f32; 2]>", inner(range(min = 0)), example = [1, 1], extend("unit" = "m"))]
    pub size: Option<Vec2>,
    /// How the picture covers the rectangle.
    pub mode: SpriteMode,
    /// The frames to lay out from the top left, row by row.
    #[schemars(extend("when" = {"mode": ["tiled"]}))]
    pub tiles: Vec<u32>,
    /// The edges that keep their thickness: left, top, right and bottom.
    #[schemars(inner(range(min = 0)), extend("unit" = "px", "when" = {"mode": ["nine_slice"]}))]
    pub slices: [f32; 4],
    /// The point of the rectangle that is at the object's origin, from 0, 0 at the bottom left to 1, 1.
    #[schemars(with = "[f32; 2]")]
    pub pivot: Vec2,
    /// Mirrors it from left to right.
    pub flip_x: bool,
    /// Mirrors it from top to bottom.
    pub flip_y: bool,
    /// Multiplies its colours.
    pub tint: Color,
    /// How it mixes with what is behind it.
    pub blend: Blend,
    /// Fills the rectangle behind the picture.
    #[schemars(example = [0, 0, 0, 1])]
    pub background: Option<Color>,
    /// The colour of a frame just inside the rectangle.
    #[schemars(example = [1, 1, 1, 1])]
    pub border: Option<Color>,
    /// How thick that frame is.
    #[schemars(range(min = 0), extend("unit" = "px"))]
    pub border_width: f32,
    /// Whether it turns to the camera.
    pub facing: Facing,
    /// Turns the picture alone about its pivot, anticlockwise.
    #[schemars(extend("unit" = "°"))]
    pub angle: f32,
    /// How fast the angle grows during play.
    #[schemars(extend("unit" = "°/s"))]
    pub spin: f32,
    /// How much longer it shows in the flash colour. It counts down during play.
    #[schemars(range(min = 0), extend("unit" = "s"))]
    pub flash: f32,
    /// What it flashes in. Alpha is how strongly.
    pub flash_color: Color,
    /// Whether it is drawn.
    pub visible: bool,
    /// Stops its spin, flash and animation. It is still drawn.
    pub frozen: bool,
    /// Outlines its rectangle in the game too, for debugging.
    pub outline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpriteMode {
    /// Stretched to fit.
    Fitted,
    /// At its natural size about the pivot, whatever the rectangle.
    Natural,
    /// Repeated over it from the top left.
    Filled,
    /// A sequence of frames, which ends when it runs out.
    Tiled,
    /// Stretched in the middle only, as for a panel.
    NineSlice,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    /// Covers it, as far as alpha says.
    #[default]
    Alpha,
    /// Adds light to it.
    Additive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    /// It turns with its object.
    #[default]
    Fixed,
    /// It always faces the camera.
    Camera,
    /// It turns to the camera and stays upright, as a tree would.
    Upright,
}

impl Default for Sprite {
    fn default() -> Self {
        Sprite {
            source: None,
            frame: 0,
            region: None,
            size: None,
            mode: SpriteMode::Fitted,
            tiles: Vec::new(),
            slices: [4.0; 4],
            pivot: Vec2::splat(0.5),
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
            blend: Blend::Alpha,
            background: None,
            border: None,
            border_width: 1.0,
            facing: Facing::Fixed,
            angle: 0.0,
            spin: 0.0,
            flash: 0.0,
            flash_color: Color::WHITE,
            visible: true,
            frozen: false,
            outline: false,
        }
    }
}

/// Plays one of the clips in the sprite's sheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpriteAnimation {
    /// The clip's name. When empty, the sprite shows its own frame.
    pub clip: String,
    /// Turn it off to pause.
    pub playing: bool,
    /// Multiplies the clip's rate.
    #[schemars(range(min = 0, max = 100))]
    pub speed: f32,
    /// How far it has got. Set it to seek, or to 0 to start again.
    #[schemars(range(min = 0), extend("unit" = "s"))]
    pub time: f32,
    /// Set by the game while the clip rests on its last frame, after its last loop.
    pub ended: bool,
}

impl Default for SpriteAnimation {
    fn default() -> Self {
        SpriteAnimation { clip: String::new(), playing: true, speed: 1.0, time: 0.0, ended: false }
    }
}
