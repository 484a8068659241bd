//! Where widgets go on the screen. Lengths are pixels of the reference size, to the right and down.

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets how the widgets on and under this object scale with the window.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hud {
    /// The window in which one pixel of a widget is one pixel of the screen.
    #[schemars(with = "[f32; 2]", inner(range(min = 16, max = 16_384)), extend("unit" = "px"))]
    pub reference_size: Vec2,
    /// Which side of the window the scale follows.
    pub scaling: HudScaling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HudScaling {
    /// Whichever keeps the whole reference size in the window.
    Fit,
    /// The width.
    Width,
    /// The height.
    Height,
}

impl Default for Hud {
    fn default() -> Self {
        Hud { reference_size: Vec2::new(1280.0, 720.0), scaling: HudScaling::Fit }
    }
}

impl Hud {
    /// Pixels of the window for each pixel of a widget.
    pub fn scale(&self, window: Vec2) -> f32 {
        let ratio = window / self.reference_size.max(Vec2::ONE);
        match self.scaling {
            HudScaling::Fit => ratio.min_element(),
            HudScaling::Width => ratio.x,
            HudScaling::Height => ratio.y,
        }
    }
}

/// A rectangle of the interface, inside its parent widget or else on the screen. The object's transform is not used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Widget {
    /// The point of its parent that it keeps to. A parent's Layout overrules it.
    pub anchor: Anchor,
    /// How far it is moved from there, to the right and down.
    #[schemars(with = "[f32; 2]", extend("unit" = "px"))]
    pub offset: Vec2,
    /// Its width and height. A side of 0 is as long as its contents need.
    #[schemars(with = "[f32; 2]", inner(range(min = 0)), extend("unit" = "px"))]
    pub size: Vec2,
    /// The sides that fill its parent instead, or the spare room of its row or column.
    pub stretch: Stretch,
    /// The room kept around it: left, top, right and bottom.
    #[schemars(extend("unit" = "px"))]
    pub margins: [f32; 4],
    /// Fades it and its children.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: f32,
    /// Whether it and its children are shown. Hidden ones take no room.
    pub visible: bool,
    /// Turn it off to dim it and its children, and to make them ignore input.
    pub enabled: bool,
    /// Lets the mouse reach what is behind it and its children.
    pub click_through: bool,
    /// Gives it the focus of keyboard and gamepad whenever it appears.
    pub takes_focus: bool,
}

impl Default for Widget {
    fn default() -> Self {
        Widget {
            anchor: Anchor::Center,
            offset: Vec2::ZERO,
            size: Vec2::ZERO,
            stretch: Stretch::None,
            margins: [0.0; 4],
            opacity: 1.0,
            visible: true,
            enabled: true,
            click_through: false,
            takes_focus: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    /// The top left corner.
    TopLeft,
    /// The middle of the top edge.
    Top,
    /// The top right corner.
    TopRight,
    /// The middle of the left edge.
    Left,
    /// The middle.
    Center,
    /// The middle of the right edge.
    Right,
    /// The bottom left corner.
    BottomLeft,
    /// The middle of the bottom edge.
    Bottom,
    /// The bottom right corner.
    BottomRight,
}

impl Anchor {
    /// Row by row from the top left.
    pub const ALL: [Anchor; 9] = {
        use Anchor::*;
        [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight]
    };

    /// From 0, 0 at the top left to 1, 1.
    pub fn point(self) -> Vec2 {
        Vec2::new((self as u8 % 3).into(), (self as u8 / 3).into()) / 2.0
    }

    /// The top left of a rectangle whose own anchor point lies `offset` from that of `parent`.
    pub fn place(self, offset: Vec2, size: Vec2, parent: Vec2) -> Vec2 {
        (parent - size) * self.point() + offset
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stretch {
    /// Neither side.
    None,
    /// The width.
    Width,
    /// The height.
    Height,
    /// Both sides.
    Both,
}

impl Stretch {
    /// Whether the width does, and whether the height does.
    pub fn sides(self) -> [bool; 2] {
        [Stretch::Width, Stretch::Height].map(|side| self == side || self == Stretch::Both)
    }
}

/// Arranges a widget's children in their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// How they follow each other.
    pub kind: LayoutKind,
    /// How many go in each row.
    #[schemars(range(min = 1, max = 100), extend("when" = {"kind": ["grid"]}))]
    pub columns: u16,
    /// The room between two of them.
    #[schemars(range(min = 0), extend("unit" = "px"))]
    pub gap: f32,
    /// The room inside its edges: left, top, right and bottom.
    #[schemars(inner(range(min = 0)), extend("unit" = "px"))]
    pub padding: [f32; 4],
    /// Where they sit when there is room to spare.
    pub align: Anchor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LayoutKind {
    /// From the top down.
    Column,
    /// From left to right.
    Row,
    /// In rows of equal cells.
    Grid,
}

impl Default for Layout {
    fn default() -> Self {
        Layout { kind: LayoutKind::Column, columns: 3, gap: 12.0, padding: [0.0; 4], align: Anchor::Center }
    }
}
