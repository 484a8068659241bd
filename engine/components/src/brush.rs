use std::collections::BTreeMap;

use diorama_scene::AssetRef;
use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A convex block, bounded by flat faces. It is drawn and is solid with no other component.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Brush {
    /// What it does in the level.
    pub role: BrushRole,
    /// An image or a material for the faces that have none of their own. When not set, a grid of metres.
    pub material: Option<AssetRef>,
    /// Whether textures move with it. Otherwise they stay lined up with the world.
    pub texture_lock: bool,
    /// Whether cutters make holes in it. Turn it off for a door that stands in a doorway.
    pub can_be_cut: bool,
    /// Its faces, each under a name of its own. With none, it is a cube of 1 m.
    pub faces: BTreeMap<String, BrushFace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BrushRole {
    /// Seen, and solid.
    Solid,
    /// Takes its shape out of the brushes that it overlaps, as for a door or a window.
    Cutter,
    /// Seen, and walked through.
    Decoration,
    /// Solid, and not seen.
    Barrier,
    /// Not seen. It tells scripts what enters and leaves it.
    Trigger,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BrushFace {
    /// `[x, y, z, d]`: the brush is where a point's dot product with the first three is at most `d`.
    pub plane: [f64; 4],
    /// An image or a material.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<AssetRef>,
    /// Whether it is left undrawn. It is still solid.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The directions in which the texture runs across and down. When not set, the nearest two axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<[f64; 3]>>", length(min = 2, max = 2))]
    pub axes: Option<[DVec3; 2]>,
    /// The size of one repeat of the texture.
    #[serde(skip_serializing_if = "is_one")]
    #[schemars(with = "[f64; 2]", extend("unit" = "m"))]
    pub scale: DVec2,
    /// How far the texture is slid, in repeats.
    #[serde(skip_serializing_if = "is_zero")]
    #[schemars(with = "[f64; 2]")]
    pub offset: DVec2,
    /// How far the texture is turned.
    #[serde(skip_serializing_if = "is_zero")]
    #[schemars(extend("unit" = "°"))]
    pub rotation_degrees: f64,
}

fn is_one(value: &DVec2) -> bool {
    *value == DVec2::ONE
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Brush {
    fn default() -> Self {
        Brush {
            role: BrushRole::Solid,
            material: None,
            texture_lock: false,
            can_be_cut: true,
            faces: BTreeMap::new(),
        }
    }
}

impl Default for BrushFace {
    fn default() -> Self {
        BrushFace {
            plane: [0.0, 1.0, 0.0, 0.0],
            material: None,
            hidden: false,
            axes: None,
            scale: DVec2::ONE,
            offset: DVec2::ZERO,
            rotation_degrees: 0.0,
        }
    }
}
