//! Tiled's JSON format, as far as it is used.

use diorama_scene::json;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    pub orientation: String,
    pub renderorder: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub infinite: bool,
    pub hexsidelength: f64,
    pub staggeraxis: String,
    pub staggerindex: String,
    pub backgroundcolor: String,
    pub parallaxoriginx: f64,
    pub parallaxoriginy: f64,
    pub class: String,
    pub layers: Vec<Layer>,
    pub tilesets: Vec<Tileset>,
    pub properties: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub id: u32,
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub opacity: Option<f64>,
    pub tintcolor: String,
    pub mode: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub properties: Value,
    pub layers: Vec<Layer>,

    pub width: u32,
    pub height: u32,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,

    pub draworder: String,
    /// As they are written, since a template fills in what they leave out.
    pub objects: Vec<json::Object>,

    pub image: String,
    pub imagewidth: f64,
    pub imageheight: f64,
    pub transparentcolor: String,
    pub repeatx: bool,
    pub repeaty: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Option<Data>,
}

pub(super) enum Data {
    Ids(Vec<u32>),
    Encoded(String),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: u32,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
    pub visible: Option<bool>,
    pub opacity: Option<f64>,
    pub gid: u32,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<Text>,
    pub properties: Value,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Text {
    pub text: String,
    pub fontfamily: String,
    pub pixelsize: Option<f64>,
    pub color: String,
    pub wrap: bool,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikeout: bool,
    pub halign: String,
    pub valign: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub source: String,
    pub name: String,
    pub image: String,
    pub transparentcolor: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    #[serde(deserialize_with = "tiles")]
    pub tiles: Vec<Tile>,
    pub wangsets: Vec<WangSet>,
    /// From before Wang sets took their place.
    pub terrains: Vec<Named>,
    pub properties: Value,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub image: String,
    pub imagewidth: f64,
    pub imageheight: f64,
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub probability: Option<f32>,
    pub animation: Vec<Frame>,
    pub objectgroup: Shapes,
    /// Its four corners in row order, each an index among the terrains or −1.
    pub terrain: Vec<i64>,
    pub properties: Value,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Shapes {
    pub objects: Vec<Object>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Frame {
    pub tileid: u32,
    pub duration: f32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct WangSet {
    pub name: String,
    pub colors: Vec<Named>,
    pub wangtiles: Vec<WangTile>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    pub name: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct WangTile {
    pub tileid: u32,
    /// Clockwise from the top edge, each a colour counted from 1.
    pub wangid: Vec<usize>,
}

/// Old files key their tiles by id.
fn tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tile>, D::Error> {
    let keyed = |(id, tile): (String, Value)| {
        Ok(Tile { id: id.parse().unwrap_or_default(), ..serde_json::from_value(tile)? })
    };
    match Value::deserialize(deserializer)? {
        Value::Object(tiles) => tiles.into_iter().map(keyed).collect(),
        listed => serde_json::from_value(listed),
    }
    .map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Data, D::Error> {
        struct Either;

        impl<'de> de::Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("tile ids, as a list or as text")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Encoded(text.into()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(ids)).map(Data::Ids)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

/// By name. Old files have them so already.
pub(super) fn properties(listed: &Value) -> json::Object {
    let named = |it: &Value| {
        Some((it["name"].as_str()?.to_owned(), Some(it["value"].clone()).filter(|it| !it.is_null())?))
    };
    listed
        .as_object()
        .cloned()
        .unwrap_or_else(|| listed.as_array().into_iter().flatten().filter_map(named).collect())
}

/// From `#RRGGBB` or `#AARRGGBB`.
pub(super) fn color(text: &str) -> Option<[f64; 4]> {
    let digits = Some(text.trim_start_matches('#')).filter(|digits| matches!(digits.len(), 6 | 8))?;
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    let share = |byte: u8| (f64::from(byte) / 255.0 * 1e4).round() / 1e4;
    Some([red, green, blue, if digits.len() == 6 { 255 } else { alpha }].map(share))
}
