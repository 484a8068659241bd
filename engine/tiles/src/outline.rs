//! The outline of a map's solid tiles. Sides that two tiles share cancel out, and sides in line become one, so
//! nothing is left to catch on where tiles meet.

use std::collections::BTreeMap;

use diorama_scene::bulk::{CHUNK, Layer};
use glam::{I64Vec2, IVec2, Vec2};

use crate::{Atlas, Grid, Rect, Solidity, Tile};

/// Corners are rounded to this many parts of a pixel, so that lines can be compared exactly.
const PARTS: f32 = 16.0;

/// In pixels. With Y down, what is solid is on its right.
pub type Edge = [Vec2; 2];

type Exact = [I64Vec2; 2];

#[derive(Default)]
pub struct Outline {
    seen: Layer,
    /// The solid edges of each chunk, and its one-way tops.
    chunks: BTreeMap<[i32; 2], [Vec<Exact>; 2]>,
}

impl Outline {
    /// Reads the chunks that have changed since the last call, and says whether the outline has.
    pub fn follow(&mut self, layer: &Layer, grid: &Grid, tilesets: &[Option<&Atlas>]) -> bool {
        let mut has_changed = false;
        for at in layer.changed_chunks(&self.seen) {
            let mut edges = [Vec::new(), Vec::new()];
            for (place, cell) in layer.chunk(at).into_iter().flat_map(|chunk| chunk.cells()) {
                add_cell(at * CHUNK + place, cell, grid, tilesets, &mut edges);
            }
            let edges = edges.map(|edges| merge(edges.iter()));
            has_changed |= self.chunks.insert(at.to_array(), edges.clone()).unwrap_or_default() != edges;
        }
        self.seen = layer.clone();
        has_changed
    }

    pub fn solid_edges(&self) -> Vec<Edge> {
        self.edges(0)
    }

    /// The tops of the one-way platforms, each from left to right.
    pub fn platforms(&self) -> Vec<Edge> {
        self.edges(1)
    }

    fn edges(&self, kind: usize) -> Vec<Edge> {
        let merged = merge(self.chunks.values().flat_map(|edges| &edges[kind]));
        merged.into_iter().map(|ends| ends.map(|end| end.as_vec2() / PARTS)).collect()
    }
}

fn add_cell(
    at: IVec2,
    cell: i32,
    grid: &Grid,
    tilesets: &[Option<&Atlas>],
    [solid, tops]: &mut [Vec<Exact>; 2],
) -> Option<()> {
    let tile = Tile::of_cell(cell)?;
    let atlas = (*tilesets.get(tile.tileset)?)?;
    let info = atlas.sheet.tiles.get(&tile.id).filter(|info| info.collision != Solidity::None)?;
    let size = atlas.frame(tile.id).map_or(grid.size, |frame| frame.size);
    let map_from_frame = grid.map_from_frame(at, tile, size, atlas.sheet.offset);
    let own =
        info.shapes.iter().map(|shape| shape.iter().map(|&it| map_from_frame.transform_point2(it)).collect());
    let exact =
        |point: Vec2| (point * PARTS).clamp(Vec2::splat(-1e15), Vec2::splat(1e15)).round().as_i64vec2();
    for corners in
        own.chain(info.shapes.is_empty().then(|| grid.cell_outline(at))).filter(|it: &Vec<Vec2>| it.len() > 1)
    {
        if info.collision == Solidity::OneWay {
            let Rect { min, max } = Rect::around(corners);
            tops.push([min, min.with_x(max.x)].map(exact));
            continue;
        }
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
        let is_backwards =
            sides().map(|(a, b)| (*a - corners[0]).perp_dot(*b - corners[0])).sum::<f32>() < 0.0;
        solid.extend(sides().map(|(&a, &b)| if is_backwards { [b, a] } else { [a, b] }.map(exact)));
    }
    Some(())
}

fn merge<'a>(edges: impl Iterator<Item = &'a Exact>) -> Vec<Exact> {
    // Each end of an edge: its line, its place, and how many more edges run forward from there on.
    let mut ends = Vec::new();
    for &[from, to] in edges.filter(|[from, to]| from != to) {
        let (mut a, mut b) = ((to.x - from.x).abs(), (to.y - from.y).abs());
        while b != 0 {
            (a, b) = (b, a % b);
        }
        let way = (to - from) / if from.to_array() < to.to_array() { a } else { -a };
        let line =
            (way.to_array(), i128::from(way.x) * i128::from(from.y) - i128::from(way.y) * i128::from(from.x));
        ends.extend([(line, from.to_array(), 1), (line, to.to_array(), -1)]);
    }
    ends.sort_unstable();
    let (mut merged, mut start, mut count) = (Vec::new(), I64Vec2::ZERO, 0_i32);
    for here in ends.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (at, before) = (I64Vec2::from(here[0].1), count.signum());
        count += here.iter().map(|end| end.2).sum::<i32>();
        if count.signum() != before {
            merged.extend((before != 0).then_some(if before > 0 { [start, at] } else { [at, start] }));
            start = at;
        }
    }
    merged
}
