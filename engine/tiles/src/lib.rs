//! Sheets of frames and tiles, grids of cells, and the rules of painting and collision on them.
//!
//! Pictures and maps are measured in pixels, with Y down. [`local_from_pixels`] leads to their object's space.

mod atlas;
mod cell;
mod grid;
mod outline;
mod painting;
mod rect;
mod sheet;
mod terrain;

pub use atlas::{Atlas, Atlases, Frame, Picture};
pub use cell::{CELLS, MAX_TILE_ID, MAX_TILESETS, Stamp, Tile};
use glam::{Affine3A, Vec3};
pub use grid::Grid;
pub use outline::{Edge, Outline};
pub use painting::{Area, Ink, MAX_PAINTED_CELLS, paint};
pub use rect::Rect;
pub use sheet::{Clip, SHEET_SUFFIX, Sheet, Solidity, TileInfo};

pub fn local_from_pixels(pixels_per_unit: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::new(pixels_per_unit.recip(), -pixels_per_unit.recip(), 1.0))
}
