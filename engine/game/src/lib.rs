//! The game loop and the exported game's data, shared by play mode and the runtime.

mod game;
pub mod pack;

pub use game::{Game, MAX_CATCH_UP_STEPS, STEP_SECONDS};
