//! Works out edits to brushes, terrain and scatter, and bakes navigation meshes. It changes no scene: it gives new
//! values and patches, which commands apply.

pub mod bake;
pub mod brush;
pub mod heightmap;
pub mod scatter;
pub mod sculpt;
pub mod surfaces;

/// The error says why the step is refused.
pub type Result<T> = std::result::Result<T, String>;
