//! Draws a scene into a texture with wgpu. Knows no windows and no editor state.
//!
//! [`Renderer::sync`] follows the scene's change list into a `mirror` of what can be seen, whose models
//! live in `gpu_assets`. [`Renderer::render`] culls the mirror into a `draw_list`, brings the `shadows` up to date
//! and runs the `passes`.

mod blit;
mod buffer;
mod capture;
mod clusters;
mod draw_list;
mod error;
mod gpu;
mod gpu_assets;
mod mirror;
mod overlays;
mod passes;
mod renderer;
mod scene_view;
mod shadows;
mod stats;
mod target;
mod tints;
mod view;

pub use blit::Presenter;
pub use capture::{render_image, render_png};
pub use error::RenderError;
pub use gpu::{Gpu, GpuError, NO_ADAPTER_ADVICE, device_descriptor};
pub use mirror::Hit;
pub use overlays::{Ghost, Grid, GridPlane, Line, Overlays, Shading};
pub use renderer::Renderer;
pub use scene_view::active_camera;
pub use stats::Stats;
pub use target::Target;
pub use view::{Projection, View};
