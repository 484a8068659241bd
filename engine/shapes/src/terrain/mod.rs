//! Terrain: a height in millimetres at each corner of a grid of cells, kept as bulk data.

mod levels;
mod mesh;
mod raycast;

use std::any::Any;

use diorama_assets::Assets;
use diorama_components::{Terrain, TerrainLayer};
use diorama_geometry::{Aabb, Ray, RayHit};
use diorama_scene::{
    Handle, Scene,
    bulk::{self, Bulk, CHUNK, Layer},
};
use glam::{Affine3A, IVec2, Vec2, Vec3};

use crate::{Detail, Look, PieceKey, Shape, Solid, shape::measure_looks};

/// The layer of bulk data that holds the heights, and how many of its units make a metre.
pub const HEIGHTS: &str = "heights";
pub const UNITS_PER_METRE: f32 = 1000.0;
/// The layer whose cells are not 0 where the ground is left out.
pub const HOLES: &str = "holes";
/// Paint adds to what a layer's rules give, from minus this to plus this.
pub const FULL_PAINT: i32 = 255;
pub const MAX_CELLS: u32 = 8192;
/// Colliders are the pieces of this level, at full detail.
const SOLID_LEVEL: u8 = 2;

/// The layer of bulk data that holds the paint of a terrain's layer.
pub fn paint_layer(name: &str) -> String {
    let plain = format!("paint-{name}");
    let hash = || {
        name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    };
    if bulk::check_layer_name(&plain).is_ok() { plain } else { format!("paint_{:08x}", hash()) }
}

/// A terrain as it is at one moment, in its object's space.
#[derive(Clone)]
pub struct Ground {
    pub settings: Terrain,
    pub data: Bulk,
}

impl Ground {
    pub fn of(scene: &Scene, object: Handle) -> Option<Ground> {
        Some(Ground { settings: scene.get::<Terrain>(object)?.clone(), data: scene.bulk(object).clone() })
    }

    /// Files are not checked against the fields' ranges, so they are clamped here.
    pub fn cells(&self) -> IVec2 {
        IVec2::from_array([self.settings.columns, self.settings.rows].map(|it| it.clamp(1, MAX_CELLS) as i32))
    }

    pub fn cell_size(&self) -> f32 {
        self.settings.cell_size.clamp(0.01, 100.0)
    }

    /// From the bottom up.
    pub fn layers(&self) -> Vec<(&str, &TerrainLayer)> {
        let mut layers: Vec<_> =
            self.settings.layers.iter().map(|(name, layer)| (name.as_str(), layer)).collect();
        layers.sort_by_key(|(_, layer)| layer.order);
        layers
    }

    /// A corner of a cell.
    pub fn corner(&self, at: IVec2) -> Vec3 {
        self.placed(at, self.data.layer(HEIGHTS).cell(at))
    }

    fn placed(&self, at: IVec2, height: i32) -> Vec3 {
        Vec3::new(
            at.x as f32 * self.cell_size(),
            height as f32 / UNITS_PER_METRE,
            at.y as f32 * self.cell_size(),
        )
    }

    /// The two triangles of a cell.
    fn triangles(&self, cell: IVec2) -> [[Vec3; 3]; 2] {
        let [near, right, far, across] =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|it| self.corner(cell + it));
        [[near, far, right], [right, far, across]]
    }

    /// The height and the normal of the surface at X and Z, holes or not. `None` past its edges.
    pub fn surface_at(&self, place: Vec2) -> Option<(f32, Vec3)> {
        let in_cells = place / self.cell_size();
        if !(in_cells.cmpge(Vec2::ZERO).all() && in_cells.cmple(self.cells().as_vec2()).all()) {
            return None;
        }
        let cell = in_cells.as_ivec2().min(self.cells() - 1);
        let [a, b, c] = self.triangles(cell)[usize::from((in_cells - cell.as_vec2()).element_sum() > 1.0)];
        let normal = (b - a).cross(c - a).normalize();
        Some((a.y - (normal.x * (place.x - a.x) + normal.z * (place.y - a.z)) / normal.y, normal))
    }

    /// The lowest and the highest of its heights, in metres.
    pub fn height_range(&self) -> [f32; 2] {
        let (heights, last) = (self.data.layer(HEIGHTS), self.cells());
        let (mut low, mut high) = (i32::MAX, i32::MIN);
        for y in 0..=last.y / CHUNK {
            for chunk in (0..=last.x / CHUNK).map(|x| IVec2::new(x, y)) {
                let size = (last + 1 - chunk * CHUNK).min(IVec2::splat(CHUNK));
                let cells =
                    if heights.chunk(chunk).is_some() { heights.read(chunk * CHUNK, size) } else { vec![0] };
                (low, high) =
                    cells.into_iter().fold((low, high), |(low, high), it| (low.min(it), high.max(it)));
            }
        }
        [low, high].map(|height| height as f32 / UNITS_PER_METRE)
    }

    /// The holes among the cells of a rectangle, counted from its first.
    fn holes(&self, first: IVec2, size: IVec2) -> Vec<IVec2> {
        let is_inside = |cell: &IVec2| cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all();
        let (low, high) = (Layer::chunk_of(first), Layer::chunk_of(first + size));
        let near =
            self.data.layer(HOLES).chunks().filter(|(at, _)| at.cmpge(low).all() && at.cmple(high).all());
        near.flat_map(|(at, chunk)| chunk.cells().map(move |(cell, _)| at * CHUNK + cell - first))
            .filter(is_inside)
            .collect()
    }
}

impl Shape for Ground {
    fn pieces(&self, detail: Detail) -> Vec<PieceKey> {
        match detail {
            Detail::Full => levels::all(self.cells(), 0),
            Detail::SeenFrom(eye) => levels::seen_from(self, eye),
        }
    }

    fn has_levels(&self) -> bool {
        true
    }

    fn look(&self, piece: PieceKey, assets: &Assets) -> Option<Look> {
        Some(Look { is_coated: true, ..Look::of(mesh::model(self, piece, assets)?) })
    }

    fn solid_pieces(&self) -> Vec<PieceKey> {
        levels::all(self.cells(), SOLID_LEVEL)
    }

    fn solid(&self, piece: PieceKey, _: &Assets) -> Option<Solid> {
        let (first, cells) = levels::area(piece, self.cells());
        let heights = self.data.layer(HEIGHTS).read(first, cells + 1);
        Some(Solid::Heights {
            corner: self.placed(first, 0),
            cell_size: self.cell_size(),
            cells,
            heights: heights.into_iter().map(|height| height as f32 / UNITS_PER_METRE).collect(),
            holes: self.holes(first, cells),
        })
    }

    fn changed_since(&self, earlier: &dyn Shape) -> Option<Vec<PieceKey>> {
        let earlier =
            (earlier as &dyn Any).downcast_ref::<Ground>().filter(|it| it.settings == self.settings)?;
        let names = Bulk::layer_names(&[&self.data, &earlier.data]);
        let own =
            names.into_iter().filter(|name| [HEIGHTS, HOLES].contains(name) || name.starts_with("paint"));
        let chunks = own.flat_map(|name| self.data.layer(name).changed_chunks(earlier.data.layer(name)));
        Some(levels::touching(chunks, self.cells()))
    }

    fn measure(&self, world: &Affine3A, assets: &Assets) -> (usize, Aabb) {
        let triangles =
            2 * (self.cells().element_product() as usize - self.holes(IVec2::ZERO, self.cells()).len());
        let is_level =
            [world.matrix3.x_axis.y, world.matrix3.z_axis.y, world.matrix3.y_axis.x, world.matrix3.y_axis.z]
                == [0.0; 4];
        let bounds = || {
            let [low, high] = self.height_range();
            Aabb { min: Vec3::Y * low, max: self.placed(self.cells(), 0).with_y(high) }.transformed(world)
        };
        (triangles, if is_level { bounds() } else { measure_looks(self, world, assets).1 })
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        self.cast(ray, true)
    }

    fn reach(&self) -> Aabb {
        let highest = i32::MAX as f32 / UNITS_PER_METRE;
        Aabb { min: Vec3::NEG_Y * highest, max: self.placed(self.cells(), 0).with_y(highest) }
    }
}
