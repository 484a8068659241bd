//! Widgets that the player works.

use diorama_scene::{AssetRef, Color};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::widget_looks::{ACCENT, FONT_SIZE};

/// A widget to click. An Image on the same object is its skin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Button {
    /// What it says.
    pub text: String,
    /// A TTF or OTF file. When not set, the built-in font.
    #[schemars(extend("suffixes" = [".ttf", ".otf"]))]
    pub font: Option<AssetRef>,
    /// How large the letters are.
    #[schemars(range(min = 1, max = 400), extend("unit" = "px"))]
    pub font_size: f32,
    /// The colour of the letters.
    pub text_color: Color,
    /// What it is filled with. It lightens under the mouse, and darkens while pressed.
    pub color: Color,
    /// How round its corners are.
    #[schemars(range(min = 0), extend("unit" = "px"))]
    pub radius: f32,
}

impl Default for Button {
    fn default() -> Self {
        let (text, font_size) = ("Button".into(), FONT_SIZE);
        Button { text, font: None, font_size, text_color: Color::WHITE, color: ACCENT, radius: 10.0 }
    }
}

/// A number that the player drags from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Slider {
    /// Where it stands.
    pub value: f32,
    /// The value at its left end.
    pub min: f32,
    /// The value at its right end.
    pub max: f32,
    /// It stops only this far apart, counted from the left end. With 0 it stops anywhere.
    #[schemars(range(min = 0))]
    pub step: f32,
    /// The colour of the track up to the knob.
    pub color: Color,
}

impl Default for Slider {
    fn default() -> Self {
        Slider { value: 0.5, min: 0.0, max: 1.0, step: 0.0, color: ACCENT }
    }
}

/// A box that the player ticks, with words beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckBox {
    /// Whether it is ticked.
    pub checked: bool,
    /// What it says.
    pub text: String,
    /// A TTF or OTF file. When not set, the built-in font.
    #[schemars(extend("suffixes" = [".ttf", ".otf"]))]
    pub font: Option<AssetRef>,
    /// How large the letters and the box are.
    #[schemars(range(min = 1, max = 400), extend("unit" = "px"))]
    pub font_size: f32,
    /// The colour of the letters.
    pub text_color: Color,
    /// The colour of the ticked box.
    pub color: Color,
}

impl Default for CheckBox {
    fn default() -> Self {
        let (text, font_size) = ("Check box".into(), FONT_SIZE);
        CheckBox { checked: false, text, font: None, font_size, text_color: Color::WHITE, color: ACCENT }
    }
}

/// One line that the player types.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TextField {
    /// What has been typed.
    pub text: String,
    /// What it shows faintly while it is empty.
    pub placeholder: String,
    /// How many characters can be typed.
    #[schemars(range(min = 1, max = 10_000))]
    pub max_length: u32,
    /// A TTF or OTF file. When not set, the built-in font.
    #[schemars(extend("suffixes" = [".ttf", ".otf"]))]
    pub font: Option<AssetRef>,
    /// How large the letters are.
    #[schemars(range(min = 1, max = 400), extend("unit" = "px"))]
    pub font_size: f32,
    /// The colour of the letters.
    pub text_color: Color,
    /// What it is filled with.
    pub color: Color,
    /// How round its corners are.
    #[schemars(range(min = 0), extend("unit" = "px"))]
    pub radius: f32,
}

impl Default for TextField {
    fn default() -> Self {
        TextField {
            text: String::new(),
            placeholder: "Type here".into(),
            max_length: 100,
            font: None,
            font_size: FONT_SIZE,
            text_color: Color::WHITE,
            color: Color([0.0, 0.0, 0.0, 0.45]),
            radius: 8.0,
        }
    }
}
