//! Turns a map made in Tiled into objects, tiles and sheets.
//!
//! XML is first brought into the shape of Tiled's JSON, so one `model` serves both.

mod cells;
mod layers;
mod model;
mod objects;
mod tilesets;
mod xml;

use std::collections::{BTreeMap, BTreeSet};

use diorama_assets::{AssetError, Source, links, tiled};
use diorama_scene::{bulk::Layer, json};
use diorama_tiles::Sheet;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use tilesets::keep_own_work;

/// The most cells in all the layers of a map, empty ones included.
pub const MAX_CELLS: usize = 1 << 26;

/// The map itself, or one of its layers or objects.
#[derive(Default)]
pub struct Part {
    /// Stays the same as the map is edited. The map's own is empty.
    pub key: String,
    /// An index among the parts.
    pub parent: usize,
    pub name: String,
    pub tag: String,
    /// By component, the fields that the map decides.
    pub components: json::Object,
    pub properties: json::Object,
    pub cells: Layer,
}

#[derive(Default)]
pub struct Converted {
    /// In tree order, the map first.
    pub parts: Vec<Part>,
    /// One for each tileset, by its path in the project.
    pub sheets: BTreeMap<String, Sheet>,
    /// What could not be represented.
    pub warnings: BTreeSet<String>,
}

struct Converter<'a> {
    source: &'a dyn Source,
    path: &'a str,
    map: &'a model::Map,
    pixels_per_unit: f64,
    /// The map's, each with its first global id, in order.
    tilesets: Vec<(u32, tilesets::Loaded)>,
    templates: BTreeMap<String, objects::Template>,
    keys: BTreeSet<String>,
    cells_read: usize,
    result: Converted,
}

/// `path` is the map's in the project.
pub fn convert(source: &dyn Source, path: &str, pixels_per_unit: f32) -> Result<Converted, AssetError> {
    let map: model::Map = read(source, path)?;
    let mut converter = Converter::new(source, path, &map, pixels_per_unit.into());
    converter.load_tilesets()?;
    converter.add_map()?;
    Ok(converter.result)
}

/// The sheet of the tileset at `path`, and what could not be represented.
pub fn convert_tileset(source: &dyn Source, path: &str) -> Result<(Sheet, BTreeSet<String>), AssetError> {
    let map = model::Map::default();
    let mut converter = Converter::new(source, path, &map, 1.0);
    Ok((converter.sheet(path, &read(source, path)?)?, converter.result.warnings))
}

fn read<T: DeserializeOwned>(source: &dyn Source, path: &str) -> Result<T, AssetError> {
    let bytes = source.read(path)?;
    match tiled::text_of(&bytes)? {
        text if tiled::is_xml(text) => {
            serde_json::from_value(xml::to_json(tiled::parse_xml(text)?.root_element()))
        }
        text => serde_json::from_str(text),
    }
    .map_err(damaged)
}

fn damaged(cause: impl ToString) -> AssetError {
    AssetError::Damaged(cause.to_string())
}

impl<'a> Converter<'a> {
    fn new(source: &'a dyn Source, path: &'a str, map: &'a model::Map, pixels_per_unit: f64) -> Self {
        let (tilesets, templates, keys, result) = Default::default();
        Converter { source, path, map, pixels_per_unit, tilesets, templates, keys, cells_read: 0, result }
    }

    /// The project path of a file that another names, whether or not it is there.
    fn find(&self, referrer: &str, name: &str) -> Result<String, AssetError> {
        let link = links::resolve(referrer, &Default::default(), name, |path| self.source.exists(path));
        link.target.ok_or_else(|| AssetError::Needs { path: name.into(), cause: AssetError::Outside.into() })
    }

    fn read_named<T: DeserializeOwned>(&self, referrer: &str, name: &str) -> Result<(String, T), AssetError> {
        let path = self.find(referrer, name)?;
        let value = read(self.source, &path)
            .map_err(|cause| AssetError::Needs { path: path.clone(), cause: cause.into() })?;
        Ok((path, value))
    }

    fn image(&mut self, referrer: &str, name: &str) -> Result<String, AssetError> {
        let path = self.find(referrer, name)?;
        if !self.source.exists(&path) {
            self.result.warnings.insert(format!("{}: the image {path} is missing.", self.path));
        }
        Ok(path)
    }

    fn leave_out(&mut self, what: &str, owner: &str) {
        self.result.warnings.insert(format!("{}: {what} of {owner} is left out.", self.path));
    }

    /// Gives its index. A key that is taken, as in maps from before ids, gets a number.
    fn add(&mut self, mut part: Part) -> usize {
        if !self.keys.insert(part.key.clone()) {
            part.key = format!("{} ({})", part.key, self.result.parts.len());
        }
        self.result.parts.push(part);
        self.result.parts.len() - 1
    }

    /// A point of the map's picture, as a position with Y up.
    fn metres(&self, [x, y]: [f64; 2]) -> Value {
        serde_json::json!([x / self.pixels_per_unit, -y / self.pixels_per_unit + 0.0])
    }

    fn size(&self, pixels: [f64; 2]) -> Value {
        serde_json::json!(pixels.map(|side| side.abs() / self.pixels_per_unit))
    }

    fn transform(&self, [x, y]: [f64; 2], clockwise_degrees: f64) -> Value {
        let position = [x / self.pixels_per_unit, -y / self.pixels_per_unit + 0.0, 0.0];
        serde_json::json!({"position": position, "rotation": [0, 0, -clockwise_degrees]})
    }
}
