//! The game loop, its input and its recordings, and the exported game's data. Play mode and the runtime share it.

mod api;
mod drawing;
mod flat_cameras;
mod frames;
mod game;
mod gamepads;
mod input;
mod interface;
mod library;
mod links;
mod live_edits;
mod modded;
mod motion;
pub mod pack;
mod packed;
mod pages;
mod players;
mod replay;
pub mod saved;
mod sprites;
mod stack;
mod turns;
mod walkers;
mod world;

pub use api::{compiled_functions, declared_fields, type_definitions};
pub use diorama_script::Declared;
pub use frames::{FrameRate, MAX_CATCH_UP_STEPS};
pub use game::{Game, STEP_SECONDS, Setup};
pub use gamepads::Gamepads;
pub use input::Input;
pub use pages::{page_inset, page_view};
pub use players::place_player;
pub use replay::{Difference, Recording};
