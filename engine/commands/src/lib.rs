//! The command table, transactions, history and the journal. Features register into it; it knows none.

mod error;
mod history;
mod journal;
mod moves;
mod slow;
mod table;
mod transaction;

pub use error::{CommandError, ErrorKind, refuse};
pub use history::{Direction, HISTORY_BYTES, History, Step};
pub use journal::{Entry, Journal, Replay};
pub use moves::StepPart;
pub use slow::{Ending, Started, Work};
pub use table::{Access, Call, Command, CommandSpec, CommandTable, Done};
pub use transaction::{Changes, FileChange, Transaction};

pub type Result<T> = std::result::Result<T, CommandError>;
