//! Draws a scene into a texture with wgpu. Knows no windows and no editor state.
//!
//! [`Renderer::sync`] follows the scene's change list into a `mirror` of what can be seen, whose models
//! live in `gpu_assets`. [`Renderer::render`] culls the mirror into a `draw_list`, brings the `shadows` up to date
//! and runs the `passes`, which end with the `effects`. All of them get their pipelines from the `shader_manager`.

mod blit;
mod buffer;
mod capture;
mod clusters;
mod compositing;
mod draw_list;
mod effects;
mod error;
mod faults;
mod gpu;
mod gpu_assets;
mod mirror;
mod overlays;
mod passes;
mod patches;
mod piece_draws;
mod quads;
mod quality;
mod renderer;
mod shader_manager;
mod shadows;
mod stats;
mod surroundings;
mod target;
mod timers;
mod tints;

pub use blit::Presenter;
pub use capture::{Studio, encode_png, render_image, render_png};
pub use diorama_camera::{LayerMask, PixelRect, Projection, Shot, View, active_camera};
pub use diorama_draw as draw;
pub use diorama_project::Quality;
pub use effects::{Declaration, PixelFunction};
pub use error::RenderError;
pub use faults::Faults;
pub use gpu::{Gpu, GpuError, NO_ADAPTER_ADVICE, device_descriptor};
pub use mirror::Hit;
pub use overlays::{Ghost, Grid, GridPlane, Line, Overlays, Shading};
pub use quality::samples_for;
pub use renderer::Renderer;
pub use shader_manager::{BUILTIN_EFFECTS, CheckedShader, ShaderRole};
pub use stats::Stats;
pub use surroundings::sky_key;
pub use target::Target;
