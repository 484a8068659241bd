//! The file that cuts an image into frames, for sprites and tilemaps alike.

use std::collections::BTreeMap;

use diorama_assets::{AssetError, versioned};
use diorama_scene::{AssetRef, Color, json};
use glam::{UVec2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const SHEET_SUFFIX: &str = diorama_assets::formats::SHEET_SUFFIX;
const FORMAT: &str = "diorama-sheet";
/// In seconds. Steps add up to a hair less than the frames that they make.
const TIME_TOLERANCE: f32 = 1e-4;

/// An image cut into frames or tiles, which are numbered from 0 in row order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sheet {
    /// The image to cut up.
    pub image: Option<AssetRef>,
    /// The width and height of a tile. At 0 there is no grid, and only the tiles that are listed exist.
    #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 16_384)), extend("unit" = "px"))]
    pub tile_size: Vec2,
    /// The room above and to the left of the first tile.
    #[schemars(range(max = 16_384), extend("unit" = "px"))]
    pub margin: u32,
    /// The room between tiles.
    #[schemars(range(max = 16_384), extend("unit" = "px"))]
    pub spacing: u32,
    /// Moves each tile of a tilemap to the right and down.
    #[schemars(with = "[f32; 2]", extend("unit" = "px"))]
    pub offset: Vec2,
    /// A colour of the image that stands for nothing.
    #[schemars(example = [1, 0, 1, 1])]
    pub transparent: Option<Color>,
    /// What is particular to single tiles, by their numbers.
    #[schemars(with = "BTreeMap<String, TileInfo>")]
    pub tiles: BTreeMap<u32, TileInfo>,
    /// Its animations, by name.
    pub clips: BTreeMap<String, Clip>,
    /// What a later version wrote, kept as it is.
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: json::Object,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TileInfo {
    /// Whether it stops things.
    pub collision: Solidity,
    /// The polygons that do, from the tile's top left. With none, its whole cell does.
    #[schemars(with = "Vec<Vec<[f32; 2]>>", extend("unit" = "px", "when" = {"collision": ["solid", "one_way"]}))]
    pub shapes: Vec<Vec<Vec2>>,
    /// The clip that a tilemap plays in its place.
    pub clip: String,
    /// How often it is chosen among variants.
    #[schemars(range(min = 0))]
    pub weight: f32,
    /// The terrain at each corner, at each edge and in the middle: nine names in row order, empty for none.
    pub terrain: Vec<String>,
    /// Values for scripts to read.
    pub properties: json::Object,
    /// An image of its own.
    pub image: Option<AssetRef>,
    /// Its part of the image: left, top, width and height.
    #[schemars(example = [0, 0, 16, 16], extend("unit" = "px"))]
    pub region: Option<[f32; 4]>,
    /// The empty room that was cut from around that part: left, top, right and bottom.
    #[schemars(extend("unit" = "px"))]
    pub trim: [f32; 4],
    /// What a later version wrote, kept as it is.
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: json::Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Solidity {
    /// Everything passes through.
    #[default]
    None,
    /// From every side.
    Solid,
    /// Only what lands on its top.
    OneWay,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Clip {
    /// The frames in the order that they show, such as 0, 0, 1, 2, 2.
    pub frames: Vec<u32>,
    /// Frames a second.
    #[schemars(range(min = 0.01, max = 1000))]
    pub rate: f32,
    /// How long each frame shows, where they differ. Those past the end of this list go by the rate.
    #[schemars(extend("unit" = "s"))]
    pub durations: Vec<f32>,
    /// How many times it plays; 0 for ever.
    pub loops: u32,
    /// What a later version wrote, kept as it is.
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: json::Object,
}

impl Default for Sheet {
    fn default() -> Self {
        let (image, tiles, clips, unknown) = Default::default();
        Sheet {
            image,
            tile_size: Vec2::splat(16.0),
            margin: 0,
            spacing: 0,
            offset: Vec2::ZERO,
            transparent: None,
            tiles,
            clips,
            unknown,
        }
    }
}

impl Default for TileInfo {
    fn default() -> Self {
        let (collision, shapes, clip, terrain, properties, image, region, trim, unknown) = Default::default();
        TileInfo { collision, shapes, clip, weight: 1.0, terrain, properties, image, region, trim, unknown }
    }
}

impl Default for Clip {
    fn default() -> Self {
        Clip { frames: Vec::new(), rate: 10.0, durations: Vec::new(), loops: 0, unknown: json::Object::new() }
    }
}

impl Sheet {
    pub fn parse(bytes: &[u8]) -> Result<Sheet, AssetError> {
        versioned::parse(bytes, FORMAT, |sheet: &mut Sheet| &mut sheet.unknown)
    }

    /// The file's text, without defaults.
    pub fn to_text(&self) -> String {
        fn brief<T: Serialize + Default>(full: &T) -> serde_json::Value {
            let [usual, full] = [&T::default(), full].map(json::to_value);
            let members = full.as_object().into_iter().flatten();
            members
                .filter(|(key, value)| usual.get(key) != Some(value))
                .map(|(key, value)| (key, value.clone()))
                .collect()
        }
        let tiles = self.tiles.iter().filter(|(_, tile)| **tile != TileInfo::default());
        let lists: [(_, json::Object); 2] = [
            ("tiles", tiles.map(|(id, tile)| (id.to_string(), brief(tile))).collect()),
            ("clips", self.clips.iter().map(|(name, clip)| (name.clone(), brief(clip))).collect()),
        ];
        let mut members = brief(self).as_object().cloned().unwrap_or_default();
        for (name, list) in lists {
            members.shift_remove(name);
            members.extend((!list.is_empty()).then(|| (name.into(), list.into())));
        }
        versioned::to_text(&members, FORMAT)
    }

    /// How many columns and rows of whole tiles an image of this size holds.
    pub fn grid_size(&self, image: UVec2) -> UVec2 {
        let (tile, spacing) = (self.tile_size.as_uvec2(), UVec2::splat(self.spacing));
        let room = image.saturating_sub(UVec2::splat(self.margin)).saturating_add(spacing);
        if tile.min_element() == 0 { UVec2::ZERO } else { room / tile.saturating_add(spacing) }
    }
}

impl Clip {
    fn duration_of(&self, index: usize) -> f32 {
        self.durations.get(index).copied().unwrap_or(self.rate.recip()).clamp(1e-3, 1e6)
    }

    /// Of one loop, in seconds.
    pub fn duration(&self) -> f32 {
        (0..self.frames.len()).map(|index| self.duration_of(index)).sum()
    }

    pub fn has_ended(&self, time: f32) -> bool {
        self.loops > 0 && time + TIME_TOLERANCE >= self.duration() * self.loops as f32
    }

    /// `None` for a clip with no frames.
    pub fn frame_at(&self, time: f32) -> Option<u32> {
        let mut left = (time + TIME_TOLERANCE).rem_euclid(self.duration());
        let has_reached = |&index: &usize| {
            left -= self.duration_of(index);
            left < 0.0
        };
        let index = (0..self.frames.len()).find(has_reached).filter(|_| !self.has_ended(time));
        index.map_or(self.frames.last(), |index| self.frames.get(index)).copied()
    }
}
