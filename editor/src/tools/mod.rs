//! The viewport's tools, as plain state over points, rays and keys. Nothing here knows egui.

pub mod building;
mod drag;
pub mod gizmo;
mod lens;
mod orbit_camera;
pub mod picking;
pub mod rectangle;
mod snapping;
pub mod tile_brush;
pub mod widget_drag;

pub use drag::{Aim, Change, Constraint, Drag, Mode, Pivot};
pub use lens::Lens;
pub use orbit_camera::{OrbitCamera, Side};
pub use snapping::{Snapping, Surface};

#[cfg(test)]
mod tests;
