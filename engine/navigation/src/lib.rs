//! Paths over a baked mesh, and agents that follow them around each other.
//!
//! Nothing here is random or depends on the order of slots, so a run repeats exactly.

mod avoidance;
mod crowd;
mod mesh;
mod path;
pub mod stored;

pub use crowd::{Navigation, Stride};
pub use mesh::{Mesh, Spot};
pub use path::Path;
