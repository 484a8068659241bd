//! A tilemap's quads are made from its cells for each picture, so a change to a cell costs nothing ahead of that.

use diorama_components::{TileLayout, TileOrder, Tilemap};
use diorama_draw::{Quad, QuadList};
use diorama_scene::bulk::{CHUNK, Layer};
use diorama_tiles::{Atlas, Atlases, Grid, Rect, Tile, local_from_pixels};
use glam::{Affine3A, IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::{drawing::image_of, sight::Sight};

/// With more cells than this in view, each tile that is drawn stands for a square of them.
const MOST_CELLS: f64 = 200_000.0;

/// The first and last cell of a block.
type Block = [IVec2; 2];

pub(crate) struct Tiles {
    pub map: Tilemap,
    pub grid: Grid,
    pub layer: Layer,
    /// Around the tiles of each chunk, and of all.
    blocks: FxHashMap<IVec2, Block>,
    block: Option<Block>,
    /// How far a tile may reach out of its cell.
    overhang: Rect,
}

/// The cells in view, in the order that they are drawn.
pub(crate) struct Seen {
    pub cells: Vec<(IVec2, i32)>,
    stride: i32,
}

fn union(a: Block, b: Block) -> Block {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Tiles {
    pub fn new() -> Tiles {
        let (map, (layer, blocks, block, overhang)) = (Tilemap::default(), Default::default());
        Tiles { grid: Grid::of(&map), map, layer, blocks, block, overhang }
    }

    pub fn configure(&mut self, map: &Tilemap, tilesets: &[Option<&Atlas>]) {
        (self.map, self.grid, self.overhang) = (map.clone(), Grid::of(map), Rect::default());
        for atlas in tilesets.iter().flatten() {
            // A tile may be transposed or turned.
            let past = (Vec2::splat(atlas.largest_frame().max_element()) - self.grid.size).max(Vec2::ZERO);
            let reach = Rect { min: Vec2::new(0.0, -past.y), max: Vec2::new(past.x, 0.0) };
            self.overhang = self.overhang.union(reach.moved(atlas.sheet.offset));
        }
    }

    /// Gives how many chunks it read.
    pub fn follow(&mut self, layer: &Layer) -> usize {
        let (mut has_shrunk, mut count) = (false, 0);
        for at in layer.changed_chunks(&self.layer) {
            let cells = layer.chunk(at).into_iter().flat_map(|chunk| chunk.cells());
            let new = cells.map(|(cell, _)| [at * CHUNK + cell; 2]).reduce(union);
            let old = match new {
                Some(new) => self.blocks.insert(at, new),
                None => self.blocks.remove(&at),
            };
            has_shrunk |= old.is_some_and(|old| new.is_none_or(|new| union(old, new) != new));
            (self.block, count) = (self.block.into_iter().chain(new).reduce(union), count + 1);
        }
        if has_shrunk {
            self.block = self.blocks.values().copied().reduce(union);
        }
        self.layer = layer.clone();
        count
    }

    /// Around all that it draws, in pixels.
    pub fn area(&self) -> Rect {
        let Some(cells) = self.block.map(|block| self.grid.area_of(block)) else { return Rect::EMPTY };
        Rect { min: cells.min + self.overhang.min, max: cells.max + self.overhang.max }
    }

    /// The same in its object's space.
    pub fn local_area(&self, pixels_per_unit: f32) -> Rect {
        let (area, local) = (self.area(), local_from_pixels(pixels_per_unit));
        match area.has_area() {
            true => Rect::around(
                [area.min, area.max].map(|corner| local.transform_point3(corner.extend(0.0)).truncate()),
            ),
            false => Rect::EMPTY,
        }
    }

    pub fn seen(&self, sight: &Sight, world_from_pixels: &Affine3A) -> Seen {
        let mut seen = Seen { cells: Vec::new(), stride: 1 };
        let Some(all) = self.block.filter(|_| self.map.visible) else { return seen };
        let part = sight.part_of(self.area(), world_from_pixels);
        if !part.has_area() {
            return seen;
        }
        let [first, last] = self
            .grid
            .cells_over(Rect { min: part.min - self.overhang.max, max: part.max - self.overhang.min });
        let blocks = self.blocks_within([first.max(all[0]), last.min(all[1])]);
        let count: f64 =
            blocks.iter().map(|(_, [first, last])| (*last - *first + 1).as_dvec2().element_product()).sum();
        seen.stride =
            ((count / MOST_CELLS).sqrt().ceil() as u32).clamp(1, CHUNK as u32).next_power_of_two() as i32;
        for (at, [first, last]) in blocks {
            let Some(chunk) = self.layer.chunk(at) else { continue };
            let first = (first + seen.stride - 1).div_euclid(IVec2::splat(seen.stride)) * seen.stride;
            for y in (first.y..=last.y).step_by(seen.stride as usize) {
                let row = chunk.row(y - at.y * CHUNK);
                let cell = |x: i32| {
                    Some((IVec2::new(x, y), *row.get((x - at.x * CHUNK) as usize).filter(|it| **it != 0)?))
                };
                seen.cells.extend((first.x..=last.x).step_by(seen.stride as usize).filter_map(cell));
            }
        }
        let way = match self.map.order {
            TileOrder::RightDown => IVec2::ONE,
            TileOrder::RightUp => IVec2::new(1, -1),
            TileOrder::LeftDown => IVec2::new(-1, 1),
            TileOrder::LeftUp => IVec2::NEG_ONE,
        };
        match self.grid.layout {
            TileLayout::Orthogonal => seen.cells.sort_by_key(|(at, _)| (at.y * way.y, at.x * way.x)),
            _ => seen.cells.sort_by_cached_key(|(at, _)| (self.grid.cell_box(*at).min.y as i64, at.x)),
        }
        seen
    }

    /// The chunks that have tiles in a block, each with its part of it.
    fn blocks_within(&self, [first, last]: Block) -> Vec<(IVec2, Block)> {
        let (from, to) = (Layer::chunk_of(first), Layer::chunk_of(last));
        let chunks: Vec<IVec2> = match (to - from + 1).as_dvec2().element_product() > self.blocks.len() as f64
        {
            true => self.blocks.keys().copied().collect(),
            false => (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| IVec2::new(x, y))).collect(),
        };
        let part = |at: IVec2| self.blocks.get(&at).map(|own| (at, [own[0].max(first), own[1].min(last)]));
        chunks.into_iter().filter_map(part).filter(|(_, [first, last])| first.cmple(*last).all()).collect()
    }

    pub fn add_to(
        &self,
        list: &mut QuadList,
        seen: &Seen,
        range: std::ops::Range<usize>,
        world_from_pixels: &Affine3A,
        atlases: &Atlases,
    ) {
        let tilesets: Vec<_> = self.map.tilesets.iter().map(|path| atlases.get(path)).collect();
        let [red, green, blue, alpha] = self.map.tint.to_linear();
        let (color, mut last) =
            ([red, green, blue, alpha * self.map.opacity.clamp(0.0, 1.0)], None::<(i32, _, Vec2, _)>);
        for &(at, cell) in &seen.cells[range] {
            let Some(tile) = Tile::of_cell(cell) else { continue };
            last.take_if(|(known, ..)| *known != cell);
            let (_, frame, offset, image) = last.get_or_insert_with(|| {
                let atlas = tilesets.get(tile.tileset).copied().flatten();
                let frame = atlas.and_then(|atlas| atlas.frame(atlas.animated(tile.id, self.map.time)));
                let frame = frame.unwrap_or(Atlas::placeholder());
                (cell, frame, atlas.map_or(Vec2::ZERO, |atlas| atlas.sheet.offset), image_of(frame.picture))
            });
            let map_from_frame = self.grid.map_from_frame(at, tile, frame.size, *offset);
            let [top_left, top_right, bottom_right, bottom_left] =
                Rect::at(frame.inset, frame.source.size()).corners();
            // Whole pixels are exact, so neighbours get the very same corners and leave no crack.
            let corners = [top_left, top_right, bottom_left, bottom_right].map(|corner| -> Vec3 {
                let mut point = map_from_frame.transform_point2(corner);
                if seen.stride > 1 {
                    point = self.grid.cell_box(at).min.lerp(point, seen.stride as f32);
                }
                world_from_pixels.transform_point3(point.extend(0.0))
            });
            list.push(Some(image), Quad::new(corners, frame.source.to_array(), color));
        }
    }
}
