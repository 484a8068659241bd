use std::collections::BTreeMap;

use diorama_scene::{AssetRef, Color};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ground that is sculpted and painted. It reaches along +X and +Z from the object, and is solid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    /// How many cells it has along X.
    #[schemars(range(min = 1, max = 8192))]
    pub columns: u32,
    /// How many cells it has along Z.
    #[schemars(range(min = 1, max = 8192))]
    pub rows: u32,
    /// The side of one cell.
    #[schemars(range(min = 0.01, max = 100), extend("unit" = "m"))]
    pub cell_size: f32,
    /// Its surfaces, by name. The lowest covers everything, and each other shows by its rules and where it is painted.
    pub layers: BTreeMap<String, TerrainLayer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainLayer {
    /// A layer with a higher number lies over those with lower ones.
    pub order: i32,
    /// An image or a material. When not set, a fine grain.
    pub material: Option<AssetRef>,
    /// Multiplies the material's colours.
    pub color: Color,
    /// The size of one repeat of the material.
    #[schemars(range(min = 0.01), extend("unit" = "m"))]
    pub tile_size: f32,
    /// It shows by itself where the ground is between these two slopes.
    #[schemars(inner(range(min = 0, max = 90)), example = [35, 90], extend("unit" = "°"))]
    pub slopes: Option<[f32; 2]>,
    /// It shows by itself where the ground is between these two heights. With slopes too, both must hold.
    #[schemars(example = [20, 1000], extend("unit" = "m"))]
    pub heights: Option<[f32; 2]>,
}

impl Default for Terrain {
    fn default() -> Self {
        Terrain { columns: 128, rows: 128, cell_size: 1.0, layers: BTreeMap::new() }
    }
}

impl Default for TerrainLayer {
    fn default() -> Self {
        TerrainLayer {
            order: 0,
            material: None,
            color: Color::WHITE,
            tile_size: 4.0,
            slopes: None,
            heights: None,
        }
    }
}
