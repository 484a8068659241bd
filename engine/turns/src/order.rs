//! Which side moves next.

use serde::{Deserialize, Serialize};

use crate::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// One, two, one, two.
    Versus,
    /// One, two, boss.
    Boss,
}

impl Mode {
    /// The sides that may follow `last` in a round, in the order that they are asked. The first with an entity that
    /// can act moves, and if none has, the round is over.
    ///
    /// The boss is only asked after a player's move. So it moves once in each pass in which a player did.
    pub(crate) fn candidates(self, last: Option<Side>) -> &'static [Side] {
        use Side::{Boss, One, Two};
        match (self, last) {
            (_, None | Some(Boss)) | (Mode::Versus, Some(Two)) => &[One, Two],
            (Mode::Versus, Some(One)) => &[Two, One],
            (Mode::Boss, Some(One)) => &[Two, Boss, One],
            (Mode::Boss, Some(Two)) => &[Boss, One, Two],
        }
    }
}
