//! Drives a scene's machine of turns: it waits as the `Turns` component says, and tells scripts of each state.

use diorama_components::{TurnMode, Turns};
use diorama_scene::{ObjectId, Scene};
use diorama_script::Data;
use diorama_turns::{Action, Event, Machine, Mode, Rules, Side, State};
use serde::{Deserialize, Serialize};

use crate::{Game, STEP_SECONDS, world::Level};

/// Rules that never wait, or chains without number, go on in the next step.
const STATES_PER_STEP: usize = 16;
const REACTIONS_PER_STEP: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table {
    pub machine: Machine<ObjectId>,
    /// What a script has asked for. It is sent once that script has returned.
    wish: Option<Event>,
    /// Whether scripts have been told of the state.
    is_announced: bool,
    steps_in_state: u32,
}

/// Of the first active object in the tree that has them.
fn settings(scene: &Scene) -> Option<Turns> {
    let active = scene.iter::<Turns>().filter(|(object, _)| scene.is_enabled(*object));
    active.min_by(|a, b| scene.cmp_tree_order(a.0, b.0)).map(|(_, turns)| *turns)
}

fn is_final(event: Event) -> bool {
    matches!(event, Event::EndGame(_) | Event::Restart)
}

pub(crate) fn side_data(side: Option<Side>) -> Data {
    side.map_or(Data::Nil, |side| Data::Text(side.name().into()))
}

fn object_data(id: Option<ObjectId>) -> Data {
    id.map_or(Data::Nil, Data::Object)
}

impl Table {
    /// Says whether the event means anything now. Of two that end the game, the first counts.
    pub fn wish_for(&mut self, event: Event) -> bool {
        let fits = event.fits(self.machine.state()) && !self.wish.is_some_and(is_final);
        self.wish = if fits { Some(event) } else { self.wish };
        fits
    }

    /// What scripts are given with each state.
    pub fn status(&self) -> Data {
        let (machine, mover) = (&self.machine, self.machine.mover());
        Data::table([
            ("state", Data::Text(machine.state().name().into())),
            ("round", Data::Number(machine.round().into())),
            ("turn", Data::Number(machine.turn().into())),
            ("side", side_data(mover.map(|(side, _)| side))),
            ("entity", object_data(mover.map(|(_, id)| id))),
            ("winner", side_data(machine.winner())),
        ])
    }

    /// `None` while it waits. A state that can wait does so for a step at least.
    fn next_event(&mut self, settings: &Turns) -> Option<Event> {
        let has_lasted =
            |seconds: f32| self.steps_in_state >= ((seconds / STEP_SECONDS).round() as u32).max(1);
        let by_itself = match self.machine.state() {
            State::WaitingForRound => {
                (!settings.waits_for_round && has_lasted(0.0)).then_some(Event::StartRound)
            }
            State::TurnInProcess => {
                (!settings.waits_for_turn && has_lasted(settings.turn_seconds)).then_some(Event::EndTurn)
            }
            State::BetweenTurns => has_lasted(settings.pause_seconds).then_some(Event::Proceed),
            State::GameOver => None,
            _ => Some(Event::Proceed),
        };
        self.wish.take().or(by_itself)
    }
}

impl Level {
    /// With the rules that the component has now. It is made when it is first needed.
    pub(crate) fn table(&mut self) -> Option<(&mut Table, Turns)> {
        let turns = settings(&self.scene)?;
        let mode = if turns.mode == TurnMode::Boss { Mode::Boss } else { Mode::Versus };
        let rules = Rules { mode, turns_per_round: turns.turns_per_round, chain_limit: turns.chain_limit };
        let table = self.turns.get_or_insert_with(|| Table {
            machine: Machine::new(rules),
            wish: None,
            is_announced: false,
            steps_in_state: 0,
        });
        table.machine.rules = rules;
        Some((table, turns))
    }

    /// Says whether the machine has entered another state.
    fn move_turns_on(&mut self) -> bool {
        let Some(event) = self.table().and_then(|(table, turns)| table.next_event(&turns)) else {
            return false;
        };
        let (scene, Some(table)) = (&self.scene, &mut self.turns) else { return false };
        let is_sent =
            table.machine.send(event, |id| scene.find(id).is_some_and(|it| scene.is_enabled(it))).is_ok();
        if is_sent {
            (table.is_announced, table.steps_in_state) = (false, 0);
        }
        is_sent
    }
}

impl Game {
    /// After the scripts' `update`.
    pub(crate) fn step_turns(&mut self) {
        let level = &mut self.world_mut().level;
        let Some((table, _)) = level.table() else { return };
        table.steps_in_state = table.steps_in_state.saturating_add(u32::from(table.is_announced));
        if let Some(Table { machine, .. }) = &mut level.turns {
            let entities = Side::ALL.into_iter().flat_map(|side| machine.entities(side)).map(|it| it.id);
            let gone: Vec<ObjectId> = entities.filter(|&id| level.scene.find(id).is_none()).collect();
            gone.into_iter().for_each(|id| machine.leave(id));
        }
        let mut room = REACTIONS_PER_STEP;
        for _ in 0..STATES_PER_STEP {
            let Some(table) = &mut self.world_mut().level.turns else { return };
            if !std::mem::replace(&mut table.is_announced, true) {
                let (state, status) = (table.machine.state(), table.status());
                self.run_scripts(|runner| runner.notify_all(state.name(), &status));
            }
            if !self.run_reactions(&mut room) || !self.world_mut().level.move_turns_on() {
                return;
            }
        }
    }

    /// Says whether none is left to run.
    fn run_reactions(&mut self, room: &mut usize) -> bool {
        while *room > 0 {
            let table = self.world_mut().level.turns.as_mut().filter(|it| !it.wish.is_some_and(is_final));
            let Some((reaction, action)) = table.and_then(|it| it.machine.next_reaction()) else {
                return true;
            };
            let Action { name, source, target, amount } = action;
            let action = Data::table([
                ("name", Data::Text(name)),
                ("source", object_data(source)),
                ("target", object_data(target)),
                ("amount", Data::Number(amount)),
            ]);
            self.run_scripts(|runner| runner.notify(reaction.owner, &reaction.handler, &action));
            *room -= 1;
        }
        false
    }

    /// The machine of the highest scene that has one, so that it shows under a pause menu too.
    pub fn turns(&self) -> Option<&Machine<ObjectId>> {
        self.levels().rev().find_map(|level| level.turns.as_ref()).map(|table| &table.machine)
    }
}
