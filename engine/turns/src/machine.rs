use serde::{Deserialize, Serialize};

use crate::{Entity, Entry, EntryKind, Event, Log, Mode, Side, State, reactions::Reactions, side::Lineup};

/// On one side.
pub const MAX_ENTITIES: usize = 1000;
const MAX_ATTRIBUTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub mode: Mode,
    /// For each entity of a player. The boss moves as often as the order asks.
    pub turns_per_round: u32,
    /// How many actions one may lead to, itself included.
    pub chain_limit: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Rules { mode: Mode::Versus, turns_per_round: 1, chain_limit: 64 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine<Id> {
    pub rules: Rules,
    state: State,
    round: u32,
    turn: u32,
    sides: [Lineup<Id>; 3],
    /// Who had the latest turn of this round.
    mover: Option<(Side, Id)>,
    winner: Option<Side>,
    pub(crate) reactions: Reactions<Id>,
    log: Log,
}

impl<Id: Copy + PartialEq> Machine<Id> {
    /// In the state [`State::GameStarts`], with nobody on any side.
    pub fn new(rules: Rules) -> Self {
        let (sides, reactions, log) = Default::default();
        let state = State::GameStarts;
        Machine { rules, state, round: 0, turn: 0, sides, mover: None, winner: None, reactions, log }
    }

    pub fn state(&self) -> State {
        self.state
    }

    /// From 1. While the players arrange their cards, it is the round that they wait for.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// From 1 in each round, and 0 before its first.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Whose turn it is, from its start to its end.
    pub fn mover(&self) -> Option<(Side, Id)> {
        self.mover
            .filter(|_| matches!(self.state, State::TurnStarts | State::TurnInProcess | State::TurnEnds))
    }

    pub fn winner(&self) -> Option<Side> {
        self.winner
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Moves to the next state. An entity for which `is_able` is false is passed over.
    pub fn send(&mut self, event: Event, is_able: impl Fn(Id) -> bool) -> Result<State, String> {
        event.check(self.state)?;
        self.state = match (event, self.state) {
            (Event::EndGame(winner), _) => self.end_game(winner),
            (Event::Restart, _) => {
                self.reactions.drop_actions();
                State::GameRestarts
            }
            (_, State::GameStarts | State::RoundEnds) => {
                (self.round, self.turn, self.mover) = (self.round.saturating_add(1), 0, None);
                self.sides.iter_mut().for_each(Lineup::start_round);
                State::WaitingForRound
            }
            (_, State::WaitingForRound) => {
                self.write(EntryKind::Stage, format!("Round {}", self.round));
                State::RoundStarts
            }
            (_, State::RoundStarts | State::BetweenTurns) => self.start_turn(&is_able),
            (_, State::TurnStarts) => State::TurnInProcess,
            (_, State::TurnInProcess) => State::TurnEnds,
            (_, State::TurnEnds) if self.next_mover(&is_able).is_some() => State::BetweenTurns,
            (_, State::TurnEnds) => State::RoundEnds,
            (_, State::GameOver | State::GameRestarts) => {
                *self = Machine::new(self.rules);
                State::GameStarts
            }
        };
        Ok(self.state)
    }

    fn end_game(&mut self, winner: Option<Side>) -> State {
        self.reactions.drop_actions();
        self.winner = winner;
        let outcome = winner.map_or("a draw".into(), |side| format!("{} wins", side.name()));
        self.write(EntryKind::Stage, format!("Game over: {outcome}"));
        State::GameOver
    }

    /// Whether the entity has a turn left in this round.
    pub fn has_turn_left(&self, side: Side, entity: &Entity<Id>) -> bool {
        match (side, entity.turns_per_round) {
            (Side::Boss, None) => true,
            (_, own) => entity.turns_taken < own.unwrap_or(self.rules.turns_per_round),
        }
    }

    fn next_mover(&self, is_able: &impl Fn(Id) -> bool) -> Option<(Side, Id)> {
        self.rules.mode.candidates(self.mover.map(|(side, _)| side)).iter().find_map(|&side| {
            let can_act = |entity: &Entity<Id>| self.has_turn_left(side, entity) && is_able(entity.id);
            self.sides[side as usize].next(can_act).map(|id| (side, id))
        })
    }

    fn start_turn(&mut self, is_able: &impl Fn(Id) -> bool) -> State {
        let Some((side, id)) = self.next_mover(is_able) else { return State::RoundEnds };
        (self.mover, self.turn) = (Some((side, id)), self.turn.saturating_add(1));
        self.sides[side as usize].last = Some(id);
        if let Ok(entity) = self.entity_mut(id) {
            entity.turns_taken = entity.turns_taken.saturating_add(1);
            let name = entity.name.clone();
            self.write(EntryKind::Turn, format!("Turn {}: {name} ({})", self.turn, side.name()));
        }
        State::TurnStarts
    }

    /// In the order that they act.
    pub fn entities(&self, side: Side) -> &[Entity<Id>] {
        &self.sides[side as usize].entities
    }

    pub fn side_of(&self, id: Id) -> Option<Side> {
        Side::ALL.into_iter().find(|&side| self.sides[side as usize].position(id).is_some())
    }

    pub fn entity(&self, id: Id) -> Option<&Entity<Id>> {
        self.sides.iter().flat_map(|side| &side.entities).find(|entity| entity.id == id)
    }

    fn entity_mut(&mut self, id: Id) -> Result<&mut Entity<Id>, String> {
        let found = self.sides.iter_mut().flat_map(|side| &mut side.entities).find(|entity| entity.id == id);
        found.ok_or_else(|| "it has not joined a side".to_owned())
    }

    /// Puts an entity at `index` among the others of a side, or last. One that is in the game already moves there,
    /// with its attributes and the turns that it has had.
    pub fn join(&mut self, side: Side, id: Id, name: &str, index: Option<usize>) -> Result<(), String> {
        if self.entities(side).len() >= MAX_ENTITIES && self.side_of(id) != Some(side) {
            return Err(format!("a side cannot have more than {MAX_ENTITIES} entities"));
        }
        let known = self.sides.iter_mut().find_map(|side| side.remove(id));
        let entities = &mut self.sides[side as usize].entities;
        let index = index.unwrap_or(usize::MAX).min(entities.len());
        entities.insert(index, known.unwrap_or_else(|| Entity::new(id, name.to_owned())));
        Ok(())
    }

    /// Takes it out of the game, with its reactions.
    pub fn leave(&mut self, id: Id) {
        self.sides.iter_mut().for_each(|side| drop(side.remove(id)));
        self.reactions.forget(id);
    }

    /// `None` gives it what the rules say, and 0 makes it sit out.
    pub fn set_turns_per_round(&mut self, id: Id, turns: Option<u32>) -> Result<(), String> {
        self.entity_mut(id).map(|entity| entity.turns_per_round = turns)
    }

    /// 0 until it is set.
    pub fn attribute(&self, id: Id, name: &str) -> f64 {
        self.entity(id).and_then(|entity| entity.attributes.get(name)).copied().unwrap_or_default()
    }

    /// Leaves no trace in the log, as suits setting a game up.
    pub fn set_attribute(&mut self, id: Id, name: &str, value: f64) -> Result<(), String> {
        let attributes = &mut self.entity_mut(id)?.attributes;
        if !value.is_finite() {
            return Err(format!("{name} must stay a finite number"));
        }
        if attributes.len() >= MAX_ATTRIBUTES && !attributes.contains_key(name) {
            return Err(format!("an entity cannot have more than {MAX_ATTRIBUTES} attributes"));
        }
        attributes.insert(name.to_owned(), value);
        Ok(())
    }

    /// Adds to an attribute, logs that, and returns the sum.
    pub fn change_attribute(&mut self, id: Id, name: &str, by: f64) -> Result<f64, String> {
        let before = self.attribute(id, name);
        self.set_attribute(id, name, before + by)?;
        let text = format!("{}: {name} {before} → {}", self.entity_mut(id)?.name, before + by);
        self.write(EntryKind::Change, text);
        Ok(before + by)
    }

    pub fn note(&mut self, text: &str) {
        self.write(EntryKind::Note, text.to_owned());
    }

    pub(crate) fn write(&mut self, kind: EntryKind, text: String) {
        self.write_at(self.reactions.depth(), kind, text);
    }

    pub(crate) fn write_at(&mut self, depth: u32, kind: EntryKind, text: String) {
        self.log.push(Entry { round: self.round, kind, depth, text });
    }
}
