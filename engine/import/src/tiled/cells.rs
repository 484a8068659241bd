//! Decodes a layer's tiles, in each of Tiled's encodings.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_assets::AssetError;
use diorama_scene::bulk::{Layer as Cells, MAX_COORDINATE, Patch};
use diorama_tiles::Tile;
use glam::IVec2;

use super::{
    Converter, MAX_CELLS, damaged,
    model::{Data, Layer},
};

/// A global id without its flags, and a tile with those flags.
pub(super) fn split_flags(gid: u32) -> (u32, Tile) {
    let [flip_x, flip_y, is_transposed, is_turned] = [31, 30, 29, 28].map(|bit| gid >> bit & 1 == 1);
    (gid & 0x0fff_ffff, Tile { flip_x, flip_y, is_transposed, is_turned, ..Tile::default() })
}

impl Converter<'_> {
    pub(super) fn cells(&mut self, layer: &Layer) -> Result<Cells, AssetError> {
        let whole = layer.data.iter().map(|data| (IVec2::ZERO, [layer.width, layer.height], data));
        let chunks = layer
            .chunks
            .iter()
            .filter_map(|it| Some((IVec2::new(it.x, it.y), [it.width, it.height], it.data.as_ref()?)));
        let (mut patch, mut cells) = (Patch::default(), Cells::default());
        for (corner, [width, height], data) in whole.chain(chunks) {
            let count = width as usize * height as usize;
            self.cells_read = self.cells_read.saturating_add(count);
            AssetError::check_limit(self.cells_read, MAX_CELLS, "cells")?;
            let reach = corner.as_i64vec2().abs().max_element() + i64::from(width.max(height));
            AssetError::check_limit(reach as usize, MAX_COORDINATE as usize, "cells from the origin")?;
            let ids = decode(data, layer, count)
                .map_err(|cause| damaged(format!("the layer \"{}\" {cause}", layer.name)))?;
            // An infinite layer with no chunks has an empty list.
            if ids.len() != count && !(ids.is_empty() && self.map.infinite) {
                return Err(damaged(format!(
                    "the layer \"{}\" does not have the {count} cells of its size",
                    layer.name
                )));
            }
            for (index, gid) in (0..).zip(ids).filter(|(_, gid)| split_flags(*gid).0 != 0) {
                match self.tile(gid) {
                    Some(tile) => patch.set_cell(
                        corner + IVec2::new(index % width as i32, index / width as i32),
                        tile.to_cell(),
                    ),
                    None => self
                        .leave_out("a tile that is in no tileset", &format!("the layer \"{}\"", layer.name)),
                }
            }
        }
        patch.apply_to(&mut cells);
        Ok(cells)
    }

    pub(super) fn tile(&self, gid: u32) -> Option<Tile> {
        let (gid, flags) = split_flags(gid);
        let tileset = self.tilesets.partition_point(|(first, _)| *first <= gid).checked_sub(1)?;
        Some(Tile { tileset, id: gid - self.tilesets[tileset].0, ..flags })
            .filter(|it| it.id <= diorama_tiles::MAX_TILE_ID)
    }
}

/// It unpacks little more than `count` ids, whatever the data claims.
fn decode(data: &Data, layer: &Layer, count: usize) -> Result<Vec<u32>, String> {
    let text = match data {
        Data::Ids(ids) => return Ok(ids.clone()),
        Data::Encoded(text) => text,
    };
    match &*layer.encoding {
        "base64" => {}
        "csv" | "" => {
            let words = text.split(',').map(str::trim).filter(|word| !word.is_empty());
            return words
                .map(|word| word.parse().map_err(|_| format!("has {word:.20} for a tile")))
                .collect();
        }
        other => return Err(format!("has the unknown encoding {other}")),
    }
    let broken = |cause: &dyn std::fmt::Display| format!("cannot be decoded: {cause}");
    let packed = BASE64_STANDARD
        .decode(text.split_whitespace().collect::<String>())
        .map_err(|cause| broken(&cause))?;
    let reader: Box<dyn Read> = match &*layer.compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|cause| broken(&cause))?)
        }
        other => return Err(format!("has the unknown compression {other}")),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|cause| broken(&cause))?;
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}
