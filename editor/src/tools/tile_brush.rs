//! What tiles are painted with, and one stroke of it.

use diorama_components::Tilemap;
use diorama_geometry::Ray;
use diorama_scene::{AssetRef, bulk::Layer};
use diorama_tiles::{Grid, Stamp, Tile};
use diorama_workspace::{
    Call, ObjectName,
    commands::tile::{self, Shape},
};
use glam::{Affine3A, IVec2, Vec3};

/// The longest side of a stamp that is picked from a map.
const LONGEST_PICK: i32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TileMode {
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
    Eraser,
    Picker,
}

#[derive(Default)]
pub struct TileBrush {
    pub mode: TileMode,
    /// The one that the palette shows.
    pub sheet: Option<AssetRef>,
    pub stamp: Option<Stamp>,
    /// What the stamp's cells mean by their tilesets.
    pub tilesets: Vec<AssetRef>,
    pub is_random: bool,
    /// Painted in place of the stamp.
    pub terrain: Option<String>,
}

impl TileBrush {
    pub fn take(&mut self, stamp: Stamp, tilesets: Vec<AssetRef>) {
        let Some(first) = stamp.cells.iter().find_map(|&cell| Tile::of_cell(cell)) else { return };
        self.sheet = tilesets.get(first.tileset).cloned();
        (self.stamp, self.tilesets, self.terrain) = (Some(stamp), tilesets, None);
        if matches!(self.mode, TileMode::Eraser | TileMode::Picker) {
            self.mode = TileMode::Brush;
        }
    }

    pub fn pick(&mut self, map: &Tilemap, layer: &Layer, [from, to]: [IVec2; 2]) {
        let (first, size) = (from.min(to), ((from - to).abs() + 1).min(IVec2::splat(LONGEST_PICK)));
        let cells = (0..size.element_product())
            .map(|index| layer.cell(first + IVec2::new(index % size.x, index / size.x)));
        self.take(Stamp { width: size.x as usize, cells: cells.collect() }, map.tilesets.clone());
    }

    pub fn pose(&mut self, change: fn(&Stamp) -> Stamp) {
        self.stamp = self.stamp.as_ref().map(change);
    }

    /// The stamp's cells as `map` will name them, once it has the palette's sheet.
    fn cells_for(&self, stamp: &Stamp, map: &Tilemap) -> Vec<i32> {
        let renamed = |cell: i32| {
            let tile = Tile::of_cell(cell)?;
            let path = self.tilesets.get(tile.tileset)?;
            let tileset = map.tilesets.iter().chain(&self.sheet).position(|known| known == path)?;
            Some(Tile { tileset, ..tile }.to_cell())
        };
        stamp.cells.iter().map(|&cell| renamed(cell).unwrap_or(0)).collect()
    }
}

pub fn cell_under(ray: &Ray, world_from_pixels: &Affine3A, grid: &Grid) -> Option<IVec2> {
    let pixels_from_world = world_from_pixels.inverse();
    let local = Ray::new(
        pixels_from_world.transform_point3(ray.origin),
        pixels_from_world.transform_vector3(ray.direction),
    );
    let point = local.at(local.hit_plane(Vec3::ZERO, Vec3::Z)?).truncate();
    // Towards the horizon, one twitch of the hand would be a line of millions.
    (point.abs() / grid.size).cmplt(glam::Vec2::splat(1e6)).all().then(|| grid.cell_at(point))
}

pub struct Stroke {
    pub mode: TileMode,
    is_erasing: bool,
    seed: u32,
    /// Never empty.
    cells: Vec<IVec2>,
}

impl Stroke {
    pub fn start(mode: TileMode, is_erasing: bool, cell: IVec2, seed: u32) -> Stroke {
        Stroke { mode, is_erasing: is_erasing || mode == TileMode::Eraser, seed, cells: vec![cell] }
    }

    pub fn ends(&self) -> [IVec2; 2] {
        [self.cells[0], self.cells[self.cells.len() - 1]]
    }

    /// Says whether that changes the stroke.
    pub fn reach(&mut self, cell: IVec2) -> bool {
        if self.mode == TileMode::Fill || cell == self.ends()[1] {
            return false;
        }
        if !matches!(self.mode, TileMode::Brush | TileMode::Eraser) {
            self.cells.truncate(1);
        }
        self.cells.push(cell);
        true
    }

    /// The command for all of it so far. `None` with nothing to paint.
    pub fn call(&self, brush: &TileBrush, object: ObjectName, map: &Tilemap) -> Option<Call> {
        let shape = match self.mode {
            TileMode::Brush | TileMode::Line | TileMode::Eraser => Shape::Line,
            TileMode::Rectangle => Shape::Rectangle,
            TileMode::Fill => Shape::Fill,
            TileMode::Picker => return None,
        };
        let ([from, to], terrain) = (self.ends().map(IVec2::into), brush.terrain.clone());
        let through = self.cells[1..].iter().map(IVec2::to_array).collect();
        if self.is_erasing {
            let terrain =
                terrain.filter(|_| brush.sheet.as_ref().is_some_and(|sheet| map.tilesets.contains(sheet)));
            return Some(Call::new(tile::Erase { object, from, to: Some(to), through, shape, terrain }));
        }
        let stamp = brush.stamp.as_ref().filter(|_| terrain.is_none());
        (stamp.is_some() || terrain.is_some()).then(|| {
            Call::new(tile::Paint {
                object,
                from,
                to: Some(to),
                through,
                shape,
                tiles: Vec::new(),
                cells: stamp.map_or(Vec::new(), |stamp| brush.cells_for(stamp, map)),
                terrain,
                tileset: brush.sheet.as_ref().map(|sheet| sheet.as_str().into()),
                width: stamp.map(|stamp| stamp.width),
                flip_x: false,
                flip_y: false,
                turns: 0,
                random: brush.is_random.then_some(self.seed),
            })
        })
    }
}
