//! The rounds and turns of a card or board game.
//!
//! A [`Machine`] has no clock and calls nothing. Its owner sends it [`Event`]s, looks at the [`State`] that it has
//! entered, and runs the [`Reaction`]s that it hands out. Entities are ids of the owner's choosing.

mod log;
mod machine;
mod order;
mod reactions;
mod side;
mod state;

pub use log::{Entry, EntryKind, Log};
pub use machine::{MAX_ENTITIES, Machine, Rules};
pub use order::Mode;
pub use reactions::{Action, Reaction};
pub use side::{Entity, Side};
pub use state::{Event, State};
