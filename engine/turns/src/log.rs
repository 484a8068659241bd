use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const MAX_ENTRIES: usize = 500;
const MAX_TEXT_BYTES: usize = 400;

/// The latest of what has happened in a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    entries: VecDeque<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub round: u32,
    pub kind: EntryKind,
    /// How many actions led to it.
    pub depth: u32,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// The game or a round began or ended.
    Stage,
    Turn,
    Action,
    /// Of an attribute.
    Change,
    /// Written by the game's own rules.
    Note,
    /// A chain of actions was cut short.
    Limit,
}

impl Log {
    pub(crate) fn push(&mut self, mut entry: Entry) {
        entry.text.truncate(entry.text.floor_char_boundary(MAX_TEXT_BYTES));
        if self.entries.len() >= MAX_ENTRIES {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
    }

    /// Oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator {
        self.entries.iter()
    }
}
