//! Bulk data: what an object holds too much of for a component, such as heights, tiles and scattered instances.
//!
//! An object has named layers. A layer is an unbounded grid of whole numbers, in chunks that may also hold
//! items with ids. Copies share whatever neither has changed.

mod layer;
mod patch;
mod text;

use std::{collections::BTreeMap, sync::Arc};

use compact_str::CompactString;
use glam::IVec2;
pub use layer::{CHUNK, Chunk, Item, Layer, REGION};
pub use patch::Patch;
use serde_json::Value;
pub use text::{FILE_HEADER, RegionName, folder_of, is_region_file, owner_of, read_region, write_region};

use crate::{Edit, ObjectId, Scene, json};

/// Cells lie within this distance of the origin along each axis.
pub const MAX_COORDINATE: i32 = 1 << 28;
const MAX_NAME_LENGTH: usize = 64;

/// The layers of one object. None of them is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bulk(Option<Arc<BTreeMap<CompactString, Layer>>>);

impl Bulk {
    pub(crate) const EMPTY: Bulk = Bulk(None);

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Empty if nothing has been written to it.
    pub fn layer(&self, name: &str) -> &Layer {
        static EMPTY: Layer = Layer::EMPTY;
        self.0.as_ref().and_then(|layers| layers.get(name)).unwrap_or(&EMPTY)
    }

    /// In order of name.
    pub fn layers(&self) -> impl Iterator<Item = (&str, &Layer)> {
        self.0.iter().flat_map(|layers| layers.iter()).map(|(name, layer)| (name.as_str(), layer))
    }

    /// The names that any of `versions` has, in order.
    pub fn layer_names<'a>(versions: &[&'a Bulk]) -> std::collections::BTreeSet<&'a str> {
        versions.iter().flat_map(|bulk| bulk.layers()).map(|(name, _)| name).collect()
    }

    /// Changes one layer. The name is one that [`check_layer_name`] accepts.
    pub fn change<T>(&mut self, name: &str, change: impl FnOnce(&mut Layer) -> T) -> T {
        let layers = Arc::make_mut(self.0.get_or_insert_default());
        let layer = layers.entry(name.into()).or_default();
        let result = change(layer);
        if layer.is_empty() {
            layers.remove(name);
        }
        self.0.take_if(|layers| layers.is_empty());
        result
    }

    /// The edits that turn this data of `object` into `target`.
    pub fn edits_to(&self, object: ObjectId, target: &Bulk) -> Vec<Edit> {
        let edit = |name: &str| {
            let patch = Patch::between(self.layer(name), target.layer(name));
            (!patch.is_empty()).then(|| Edit::Bulk { object, layer: name.to_owned(), patch })
        };
        Bulk::layer_names(&[self, target]).into_iter().filter_map(edit).collect()
    }

    /// Combines what two sides changed, by cell and item. Ours stays where both changed one; those are counted.
    pub fn merge([base, ours, theirs]: [&Bulk; 3]) -> (Bulk, usize) {
        let (mut merged, mut clashes) = (ours.clone(), 0);
        for name in Bulk::layer_names(&[base, theirs]) {
            clashes += merged.change(name, |layer| layer.take_in(base.layer(name), theirs.layer(name)));
        }
        (merged, clashes)
    }

    /// How many cells and items each layer has.
    pub fn summary(&self) -> Value {
        let counts =
            |layer: &Layer| serde_json::json!({ "cells": layer.cell_count(), "items": layer.item_count() });
        self.layers().map(|(name, layer)| (name.to_owned(), counts(layer))).collect::<json::Object>().into()
    }
}

/// Layer names are parts of file names, on disks that may ignore case.
pub fn check_layer_name(name: &str) -> Result<(), String> {
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
    if (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.bytes().all(is_plain) {
        return Ok(());
    }
    Err(format!(
        "\"{name}\" cannot name a layer: use up to {MAX_NAME_LENGTH} lower-case letters, digits, - and _"
    ))
}

impl Scene {
    /// The scene's own objects that have bulk data, in order of id.
    pub fn own_bulk(&self) -> BTreeMap<ObjectId, Bulk> {
        let own = self.handles().filter(|&it| !self.bulk(it).is_empty() && self.instance_of(it).is_none());
        own.map(|object| (self.id(object), self.bulk(object).clone())).collect()
    }

    /// Every region of the scene's own objects, as a layer that holds that one alone.
    pub fn regions(&self) -> BTreeMap<RegionName, Layer> {
        let mut regions = BTreeMap::new();
        for (object, bulk) in self.own_bulk() {
            for (name, layer) in bulk.layers() {
                let named = |(at, region): (IVec2, Layer)| {
                    (RegionName { object, layer: name.into(), at: at.into() }, region)
                };
                regions.extend(layer.regions().map(named));
            }
        }
        regions
    }

    /// Puts in a region that was saved beside the scene, unless the scene has no such object of its own.
    pub fn supply_region(&mut self, name: &RegionName, region: &Layer) {
        if let Some(object) = self.find(name.object).filter(|&it| self.instance_of(it).is_none()) {
            self.change_bulk(object, &name.layer, |layer| layer.replace_region(name.at.into(), region));
        }
    }

    /// Reads and supplies each region that `files` gives, by its file's name. The error names the file.
    pub fn supply_region_files(
        &mut self,
        files: impl IntoIterator<Item = (String, String)>,
    ) -> Result<(), String> {
        for (file, text) in files {
            let Ok(name) = file.parse::<RegionName>() else { continue };
            let region = read_region(&text, Some(&name)).map_err(|error| format!("{file}: {error}"))?;
            self.supply_region(&name, &region);
        }
        Ok(())
    }
}
