//! Chooses the tiles whose edges and corners suit their neighbours.
//!
//! Where a terrain's tiles name their middles, a cell belongs to the terrain or does not, and only those that
//! belong change. Where they do not, as in Tiled's sets, the terrain is on corners and edges, so the cells around
//! take the transitions.

use diorama_components::TileLayout;
use diorama_scene::{bulk::Layer, suggest};
use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Grid, Sheet, Tile, cell::block, painting::choose};

const MIDDLE: usize = 4;

type Pattern<'a> = [&'a str; 9];

pub(crate) struct Terrain<'a> {
    name: &'a str,
    tileset: usize,
    grid: &'a Grid,
    /// Each tile that has a terrain, with its weight.
    tiles: Vec<(u32, Pattern<'a>, f32)>,
    /// The places that this terrain's tiles use.
    is_used: [bool; 9],
}

/// Each place of a pattern, with the way to it from the middle.
fn places() -> impl Iterator<Item = (usize, IVec2)> {
    block(IVec2::NEG_ONE, IVec2::ONE).enumerate()
}

/// The steps to the cells that share a place.
fn sharers(place: IVec2) -> [IVec2; 3] {
    [place, place.with_x(0), place.with_y(0)]
}

impl Sheet {
    pub fn terrain_names(&self) -> std::collections::BTreeSet<&str> {
        self.tiles
            .values()
            .flat_map(|tile| &tile.terrain)
            .map(String::as_str)
            .filter(|it| !it.is_empty())
            .collect()
    }
}

impl<'a> Terrain<'a> {
    pub fn new(sheet: &'a Sheet, tileset: usize, name: &'a str, grid: &'a Grid) -> Result<Self, String> {
        if grid.layout == TileLayout::Hexagonal {
            return Err("terrains need cells with four sides".into());
        }
        if !sheet.terrain_names().contains(name) {
            return Err(format!(
                "the tileset has no terrain \"{name}\"{}",
                suggest(name, sheet.terrain_names().into_iter())
            ));
        }
        let pattern =
            |names: &'a [String]| std::array::from_fn(|place| names.get(place).map_or("", String::as_str));
        let tiles = sheet.tiles.iter().map(|(&id, tile)| (id, pattern(&tile.terrain), tile.weight));
        let tiles: Vec<(u32, Pattern, f32)> = tiles.filter(|(_, pattern, _)| *pattern != [""; 9]).collect();
        let is_used = std::array::from_fn(|place| tiles.iter().any(|(_, pattern, _)| pattern[place] == name));
        Ok(Terrain { name, tileset, grid, tiles, is_used })
    }

    pub fn paint(&self, layer: &Layer, cells: &[IVec2], is_erasing: bool) -> Vec<(IVec2, i32)> {
        let painted: FxHashSet<IVec2> = cells.iter().copied().collect();
        let around =
            painted.iter().flat_map(|&at| places().map(move |(_, step)| self.grid.neighbour(at, step)));
        let (ink, mut best) = (if is_erasing { "" } else { self.name }, FxHashMap::default());
        let change = |at: IVec2| {
            let old = self.pattern_of(layer.cell(at));
            let (wanted, is_fixed) = match self.is_used[MIDDLE] {
                true => self.by_cells(at, |it| {
                    if painted.contains(&it) {
                        !is_erasing
                    } else {
                        self.pattern_of(layer.cell(it))[MIDDLE] == self.name
                    }
                }),
                false => self.by_places(at, old, ink, &painted),
            };
            if wanted == [""; 9] {
                let was_ours = painted.contains(&at) || !self.is_used[MIDDLE] && old != wanted;
                return was_ours.then_some((at, 0));
            }
            let variants = best.entry((wanted, is_fixed)).or_insert_with(|| self.best(wanted, is_fixed));
            let is_kept = Tile::of_cell(layer.cell(at)).is_some_and(|it| {
                it == Tile::new(self.tileset, it.id) && variants.iter().any(|(id, _)| *id == it.id)
            });
            choose(variants, at, 0).filter(|_| !is_kept).map(|id| (at, Tile::new(self.tileset, id).to_cell()))
        };
        around.collect::<FxHashSet<_>>().into_iter().filter_map(change).collect()
    }

    fn pattern_of(&self, cell: i32) -> Pattern<'a> {
        let Some(tile) = Tile::of_cell(cell).filter(|tile| tile.tileset == self.tileset) else {
            return [""; 9];
        };
        let Ok(index) = self.tiles.binary_search_by_key(&tile.id, |(id, ..)| *id) else { return [""; 9] };
        std::array::from_fn(|place| {
            let (x, y) = (place % 3, place / 3);
            let (x, y) = (if tile.flip_x { 2 - x } else { x }, if tile.flip_y { 2 - y } else { y });
            self.tiles[index].1[if tile.is_transposed { x * 3 + y } else { y * 3 + x }]
        })
    }

    /// The pattern that a cell should have, and which of its places matter most.
    fn by_cells(&self, at: IVec2, belongs: impl Fn(IVec2) -> bool) -> (Pattern<'a>, [bool; 9]) {
        let mut wanted = [""; 9];
        for (place, way) in places().filter(|(place, _)| self.is_used[*place] && belongs(at)) {
            if sharers(way).into_iter().all(|step| belongs(self.grid.neighbour(at, step))) {
                wanted[place] = self.name;
            }
        }
        (wanted, std::array::from_fn(|place| place % 2 == 1))
    }

    fn by_places(
        &self,
        at: IVec2,
        mut wanted: Pattern<'a>,
        ink: &'a str,
        painted: &FxHashSet<IVec2>,
    ) -> (Pattern<'a>, [bool; 9]) {
        let mut is_fixed = [false; 9];
        for (place, way) in places().filter(|(place, _)| self.is_used[*place]) {
            let mut cells = sharers(way).into_iter().map(|step| self.grid.neighbour(at, step)).chain([at]);
            if cells.any(|cell| painted.contains(&cell)) {
                (wanted[place], is_fixed[place]) = (ink, true);
            }
        }
        (wanted, is_fixed)
    }

    /// The tiles that come nearest to a pattern, with their weights.
    fn best(&self, wanted: Pattern<'_>, is_fixed: [bool; 9]) -> Vec<(u32, f32)> {
        let cost = |pattern: &Pattern<'_>| -> u32 {
            let price = |place: usize| match () {
                _ if place == MIDDLE => 10_000,
                _ if is_fixed[place] => 100,
                // An unpainted side is better met by another terrain than by more of this one.
                _ if pattern[place] == self.name => 3,
                _ => 2,
            };
            (0..9).filter(|&place| pattern[place] != wanted[place]).map(price).sum()
        };
        let least = self.tiles.iter().map(|(_, pattern, _)| cost(pattern)).min();
        let nearest = self.tiles.iter().filter(|(_, pattern, _)| Some(cost(pattern)) == least);
        nearest.map(|&(id, _, weight)| (id, weight)).collect()
    }
}
