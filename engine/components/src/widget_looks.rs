//! Widgets that only show something.

use diorama_scene::{AssetRef, Color};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Anchor;

pub(crate) const ACCENT: Color = Color([0.25, 0.5, 0.95, 1.0]);
pub(crate) const FONT_SIZE: f32 = 24.0;

/// Fills a widget with a colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Panel {
    /// What it is filled with.
    pub color: Color,
    /// How round its corners are.
    #[schemars(range(min = 0), extend("unit" = "px"))]
    pub radius: f32,
    /// The colour of a frame just inside its edge.
    #[schemars(example = [1, 1, 1, 1])]
    pub border: Option<Color>,
    /// How thick that frame is.
    #[schemars(range(min = 0), extend("unit" = "px"))]
    pub border_width: f32,
    /// Cuts off what its children show outside it.
    pub clips: bool,
}

impl Default for Panel {
    fn default() -> Self {
        Panel {
            color: Color([0.08, 0.09, 0.12, 0.85]),
            radius: 12.0,
            border: None,
            border_width: 2.0,
            clips: false,
        }
    }
}

/// Words in a widget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Label {
    /// What it says. Lines break to fit the widget's width.
    pub text: String,
    /// A TTF or OTF file. When not set, the built-in font.
    #[schemars(extend("suffixes" = [".ttf", ".otf"]))]
    pub font: Option<AssetRef>,
    /// How large the letters are.
    #[schemars(range(min = 1, max = 400), extend("unit" = "px"))]
    pub font_size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// Thickens them.
    pub bold: bool,
    /// Slants them.
    pub italic: bool,
    /// The colour of a shadow under them, which keeps them readable over the game.
    #[schemars(example = [0.0, 0.0, 0.0, 0.5])]
    pub shadow: Option<Color>,
    /// Where they sit in the widget.
    pub align: Anchor,
}

impl Default for Label {
    fn default() -> Self {
        Label {
            text: "Label".into(),
            font: None,
            font_size: FONT_SIZE,
            color: Color::WHITE,
            bold: false,
            italic: false,
            shadow: None,
            align: Anchor::Center,
        }
    }
}

/// A picture in a widget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Image {
    /// An image, or a sheet of frames.
    #[schemars(extend("suffixes" = [".sheet.json", ".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp"]))]
    pub source: Option<AssetRef>,
    /// Which of the sheet's frames, counted from 0 in row order.
    pub frame: u32,
    /// How the picture covers the widget.
    pub fit: ImageFit,
    /// The edges that keep their thickness: left, top, right and bottom.
    #[schemars(inner(range(min = 0)), extend("unit" = "px", "when" = {"fit": ["nine_slice"]}))]
    pub slices: [f32; 4],
    /// Multiplies its colours.
    pub tint: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ImageFit {
    /// As large as fits, in its own proportions.
    Contain,
    /// Over all of it, in its own proportions, with the rest cut off.
    Cover,
    /// Stretched to fit.
    Stretch,
    /// Repeated over it from the top left.
    Repeat,
    /// Stretched in the middle only, as for a frame.
    NineSlice,
}

impl Default for Image {
    fn default() -> Self {
        Image { source: None, frame: 0, fit: ImageFit::Contain, slices: [4.0; 4], tint: Color::WHITE }
    }
}

/// Shows a quantity, such as health, as a share of the widget.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bar {
    /// How much there is.
    pub value: f32,
    /// The value that fills it.
    #[schemars(range(min = 0))]
    pub max: f32,
    /// The edge that it fills from.
    pub from: BarEdge,
    /// The colour of the filled part.
    pub color: Color,
    /// The colour of the rest.
    pub background: Color,
    /// How round its corners are.
    #[schemars(range(min = 0), extend("unit" = "px"))]
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BarEdge {
    /// It grows to the right.
    Left,
    /// It grows to the left.
    Right,
    /// It grows upward.
    Bottom,
    /// It grows downward.
    Top,
}

impl Default for Bar {
    fn default() -> Self {
        let background = Color([0.0, 0.0, 0.0, 0.45]);
        Bar { value: 0.5, max: 1.0, from: BarEdge::Left, color: ACCENT, background, radius: 8.0 }
    }
}
