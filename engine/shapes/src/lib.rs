//! The geometry that components generate: brushes, terrain, scatter and splines.
//!
//! Each is a [`Shape`], made of pieces that are built only when asked for. [`Shapes`] follows a scene and says which
//! have changed. The renderer, physics, picking, statistics and export all work from those two, so a new kind of
//! generated geometry is one implementation of the trait and one line in `follow.rs`.

pub mod brush;
mod copies;
mod follow;
mod grid;
mod materials;
pub mod scatter;
mod shape;
pub mod spline;
mod stock;
mod sweep;
pub mod terrain;

pub use follow::{ShapeId, Shapes, assets_in_use, bounds_of, has_shape};
pub use shape::{Detail, Look, PieceKey, Pieces, Shape, Solid};
