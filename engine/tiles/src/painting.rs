//! What a stroke does to a layer of cells.

use diorama_scene::bulk::{CHUNK, Layer, MAX_COORDINATE, Patch};
use glam::IVec2;
use rustc_hash::FxHashSet;

use crate::{Atlas, Grid, Stamp, Tile, cell::block, terrain};

pub const MAX_PAINTED_CELLS: usize = 1 << 22;

#[derive(Clone, Debug, PartialEq)]
pub enum Area {
    /// Through each of these cells in turn.
    Path(Vec<IVec2>),
    Rectangle(IVec2, IVec2),
    /// All that is joined to this cell and holds what it does. Empty space ends where the layer's tiles do.
    Fill(IVec2),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ink {
    Erase,
    /// A path puts it down whole, and an area repeats it.
    Stamp(Stamp),
    /// One of these for each cell, as often as their weights say. The same seed and cell give the same one.
    Random {
        cells: Vec<i32>,
        seed: u32,
    },
    /// The tiles of a terrain in one tileset, with edges and corners to suit. With `is_erasing`, takes it away.
    Terrain {
        tileset: usize,
        name: String,
        is_erasing: bool,
    },
}

/// `tilesets` are the map's, in its order.
pub fn paint(
    layer: &Layer,
    grid: &Grid,
    tilesets: &[Option<&Atlas>],
    area: &Area,
    ink: &Ink,
) -> Result<Patch, String> {
    let cells = area.cells(layer, grid)?;
    let mut changes: Vec<(IVec2, i32)> = match ink {
        Ink::Erase => cells.iter().map(|&at| (at, 0)).collect(),
        Ink::Stamp(stamp) => stamped(&cells, stamp, matches!(area, Area::Path(_)))?,
        Ink::Random { cells: variants, seed } => {
            let weight = |tile: Tile| Some((*tilesets.get(tile.tileset)?)?.sheet.tiles.get(&tile.id)?.weight);
            let weighed =
                variants.iter().filter_map(|&cell| Some((cell, weight(Tile::of_cell(cell)?).unwrap_or(1.0))));
            let weighed: Vec<_> = weighed.collect();
            cells.iter().filter_map(|&at| Some((at, choose(&weighed, at, *seed)?))).collect()
        }
        Ink::Terrain { tileset, name, is_erasing } => {
            let atlas = tilesets.get(*tileset).copied().flatten().ok_or("the tileset cannot be loaded")?;
            terrain::Terrain::new(&atlas.sheet, *tileset, name, grid)?.paint(layer, &cells, *is_erasing)
        }
    };
    changes.sort_by_key(|(at, _)| (at.y, at.x));
    let mut patch = Patch::default();
    for last in changes.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last) {
        if layer.cell(last.0) != last.1 {
            patch.set_cell(last.0, last.1);
        }
    }
    Ok(patch)
}

fn stamped(cells: &[IVec2], stamp: &Stamp, is_whole: bool) -> Result<Vec<(IVec2, i32)>, String> {
    let (size, first) = (stamp.size(), cells.first().copied().unwrap_or_default());
    let mut covered = cells.to_vec();
    if is_whole {
        // Copies sit side by side from the first, so that dragging does not smear them.
        let mut seen = FxHashSet::default();
        covered = cells
            .iter()
            .map(|&at| first + (at - first).div_euclid(size) * size)
            .filter(|&it| seen.insert(it))
            .collect();
        check_count(covered.len() as u64 * stamp.cells.len() as u64)?;
        covered = covered.into_iter().flat_map(|corner| block(corner, corner + size - 1)).collect();
    }
    Ok(covered.into_iter().map(|at| (at, stamp.cell(at - first))).filter(|(_, cell)| *cell != 0).collect())
}

/// If all weigh nothing, any may come.
pub(crate) fn choose<T: Copy>(weighed: &[(T, f32)], at: IVec2, seed: u32) -> Option<T> {
    let hash =
        xxhash_rust::xxh3::xxh3_64_with_seed(at.to_array().map(i32::to_le_bytes).as_flattened(), seed.into());
    let total: f32 = weighed.iter().map(|(_, weight)| weight.max(0.0)).sum();
    let mut left = total * (hash >> 40) as f32 / (1 << 24) as f32;
    let is_reached = |(_, weight): &&(T, f32)| {
        left -= weight.max(0.0);
        left < 0.0
    };
    weighed
        .iter()
        .find(is_reached)
        .or(weighed.get(hash as usize % weighed.len().max(1)))
        .map(|(value, _)| *value)
}

fn check_count(count: u64) -> Result<(), String> {
    match count > MAX_PAINTED_CELLS as u64 {
        true => Err(format!("one stroke changes at most {MAX_PAINTED_CELLS} cells: paint it in parts")),
        false => Ok(()),
    }
}

impl Area {
    pub fn cells(&self, layer: &Layer, grid: &Grid) -> Result<Vec<IVec2>, String> {
        let given = match self {
            Area::Path(points) => points.clone(),
            Area::Rectangle(a, b) => vec![*a, *b],
            Area::Fill(at) => vec![*at],
        };
        if given.iter().any(|at| at.as_i64vec2().abs().max_element() >= MAX_COORDINATE.into()) {
            return Err(format!("cells lie within {MAX_COORDINATE} of the origin"));
        }
        match *self {
            Area::Path(_) => {
                check_count(
                    given.windows(2).map(|ends| u64::from(ends[0].chebyshev_distance(ends[1]))).sum(),
                )?;
                let lines = given.windows(2).flat_map(|ends| line(ends[0], ends[1]));
                Ok(given.first().copied().into_iter().chain(lines).collect())
            }
            Area::Rectangle(a, b) => {
                check_count(((a - b).abs() + 1).as_u64vec2().element_product())?;
                Ok(block(a, b).collect())
            }
            Area::Fill(at) => flood(layer, grid, at),
        }
    }
}

/// Without its start.
fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = from.chebyshev_distance(to);
    (1..=steps).map(move |step| {
        from + ((to - from).as_dvec2() * f64::from(step) / f64::from(steps)).round().as_ivec2()
    })
}

fn flood(layer: &Layer, grid: &Grid, start: IVec2) -> Result<Vec<IVec2>, String> {
    let used = layer.chunks().flat_map(|(at, chunk)| chunk.cells().map(move |(cell, _)| at * CHUNK + cell));
    let old = layer.cell(start);
    let (min, max) = match old {
        0 => used.fold((IVec2::MAX, IVec2::MIN), |(min, max), at| (min.min(at), max.max(at))),
        _ => (IVec2::MIN, IVec2::MAX),
    };
    let is_inside = |at: IVec2| at.cmpge(min).all() && at.cmple(max).all();
    if !is_inside(start) {
        return Err("the empty space outside the map has no end: draw a rectangle instead".into());
    }
    let (mut found, mut seen, mut next) = (vec![start], FxHashSet::from_iter([start]), 0);
    while let Some(&at) = found.get(next) {
        let around = grid.adjacent(at).into_iter();
        found.extend(around.filter(|&it| is_inside(it) && layer.cell(it) == old && seen.insert(it)));
        next += 1;
        check_count(found.len() as u64)?;
    }
    Ok(found)
}

impl Grid {
    /// The cells that share a side with one.
    fn adjacent(&self, cell: IVec2) -> Vec<IVec2> {
        if self.layout != diorama_components::TileLayout::Hexagonal {
            return [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                .map(|step| self.neighbour(cell, step))
                .into();
        }
        let (corners, center) = (self.cell_outline(cell), self.cell_box(cell).center());
        let across =
            |index: usize| self.cell_at(corners[index] + corners[(index + 1) % corners.len()] - center);
        (0..corners.len()).map(across).collect()
    }
}
