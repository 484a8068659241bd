use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    One,
    Two,
    Boss,
}

impl Side {
    pub const ALL: [Side; 3] = [Side::One, Side::Two, Side::Boss];

    pub fn name(self) -> &'static str {
        match self {
            Side::One => "one",
            Side::Two => "two",
            Side::Boss => "boss",
        }
    }
}

/// A card, a piece or a boss.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entity<Id> {
    pub id: Id,
    /// What the log calls it.
    pub name: String,
    /// How many turns it gets in a round, if not as the rules say.
    pub turns_per_round: Option<u32>,
    /// How many it has had in this round.
    pub turns_taken: u32,
    pub attributes: BTreeMap<String, f64>,
}

impl<Id> Entity<Id> {
    pub(crate) fn new(id: Id, name: String) -> Self {
        Entity { id, name, turns_per_round: None, turns_taken: 0, attributes: BTreeMap::new() }
    }
}

/// One side's entities in the order that they act, and whose turn is next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lineup<Id> {
    pub entities: Vec<Entity<Id>>,
    /// The one that acted last in this round. If that leaves, the one before it stands in.
    pub last: Option<Id>,
}

impl<Id> Default for Lineup<Id> {
    fn default() -> Self {
        Lineup { entities: Vec::new(), last: None }
    }
}

impl<Id: Copy + PartialEq> Lineup<Id> {
    pub fn position(&self, id: Id) -> Option<usize> {
        self.entities.iter().position(|entity| entity.id == id)
    }

    /// The first after the last to act, going round, that `can_act`.
    pub fn next(&self, can_act: impl Fn(&Entity<Id>) -> bool) -> Option<Id> {
        let start = self.last.and_then(|last| self.position(last)).map_or(0, |index| index + 1);
        let (before, after) = self.entities.split_at(start);
        after.iter().chain(before).find(|entity| can_act(entity)).map(|entity| entity.id)
    }

    pub fn remove(&mut self, id: Id) -> Option<Entity<Id>> {
        let index = self.position(id)?;
        if self.last == Some(id) {
            self.last = index.checked_sub(1).map(|before| self.entities[before].id);
        }
        Some(self.entities.remove(index))
    }

    pub fn start_round(&mut self) {
        self.last = None;
        self.entities.iter_mut().for_each(|entity| entity.turns_taken = 0);
    }
}
