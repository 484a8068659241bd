//! Points of view, their places in a window, and the mapping between screen and world. Knows no GPU.

mod flat;
mod scene_view;
mod shot;
mod view;

pub use diorama_canvas::parallax_shift;
pub use scene_view::active_camera;
pub use shot::{LayerMask, PixelRect, Shot};
pub use view::{Projection, View, facing};
