use diorama_scene::{AssetRef, json};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Marks an area or a path in the object's XY plane, for scripts to read. Only the editor draws it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Zone {
    /// What it marks.
    pub shape: ZoneShape,
    /// How far it reaches to the right and down from the object's origin.
    #[schemars(with = "[f32; 2]", inner(range(min = 0)))]
    #[schemars(extend("unit" = "m", "when" = {"shape": ["rectangle", "ellipse"]}))]
    pub size: Vec2,
    /// Its corners.
    #[schemars(with = "Vec<[f32; 2]>", extend("unit" = "m", "when" = {"shape": ["polygon", "path"]}))]
    pub points: Vec<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ZoneShape {
    /// A rectangle.
    Rectangle,
    /// The ellipse that fills that rectangle.
    Ellipse,
    /// The area inside its points.
    Polygon,
    /// The line through its points.
    Path,
}

impl Default for Zone {
    fn default() -> Self {
        Zone { shape: ZoneShape::Rectangle, size: Vec2::ONE, points: Vec::new() }
    }
}

/// Ties the object to a map made in Tiled, or to one of its layers or objects, so that it can be updated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tiled {
    /// The map's file, on the object that stands for the whole of it.
    #[schemars(extend("suffixes" = [".tmx", ".tmj"]))]
    pub source: Option<AssetRef>,
    /// Which layer or object of the map it is.
    pub part: String,
    /// Those of its components that came from the map.
    pub components: Vec<String>,
    /// Its custom properties.
    pub properties: json::Object,
}
