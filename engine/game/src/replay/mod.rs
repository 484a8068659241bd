//! Going back through a run. Only its start and its inputs are kept, and every later state is played again.

mod origin;
mod recording;
mod trace;

use std::ops::RangeInclusive;

use diorama_scene::SceneError;
use diorama_script::Runner;
pub(crate) use origin::Origin;
pub use recording::{Difference, Recording};

use crate::Game;

impl Game {
    /// The steps that [`Game::seek`] can reach.
    pub fn timeline(&self) -> RangeInclusive<u64> {
        self.origin.progress.steps..=self.last_step
    }

    /// Puts the game as it was after `step`, or the nearest on the timeline. The steps after it are kept until
    /// the game plays on. Edits that wait for the next step are dropped.
    pub fn seek(&mut self, step: u64) {
        let step = step.clamp(*self.timeline().start(), self.last_step);
        let events = self.take_events();
        if step < self.steps() || self.edits.are_waiting() {
            let (inputs, last_step) = (std::mem::take(&mut self.inputs), self.last_step);
            self.restart_from(self.origin.snapshot());
            (self.inputs, self.last_step) = (inputs, last_step);
        }
        while self.steps() < step && !self.has_quit() && self.repeat_step().is_ok() {}
        // All of that has been heard and read once.
        self.audio.iter_mut().for_each(|audio| audio.silence());
        self.world_mut().cues.clear();
        self.take_events();
        self.events = events;
    }

    /// Takes the next step as it was recorded.
    pub(crate) fn repeat_step(&mut self) -> Result<(), SceneError> {
        let input = self.inputs.get(&(self.steps() + 1)).cloned().unwrap_or_default();
        input.edits.iter().try_for_each(|edit| self.world_mut().level.scene.apply(edit).map(drop))?;
        self.simulate(&input);
        Ok(())
    }

    /// Loads every script and page afresh if a file of one has changed, and says whether it did. The game goes on from
    /// its present state, and so does a new recording.
    pub fn reload_scripts(&mut self) -> bool {
        let mut runners =
            self.runner.iter().chain(self.suspended.iter().filter_map(|(_, runner)| runner.as_ref()));
        let is_stale = runners.any(Runner::is_stale) || self.has_stale_page();
        let is_stale = is_stale && !self.has_quit();
        if is_stale {
            let events = self.take_events();
            self.restart_from(Origin::of(self));
            self.events.splice(..0, events);
        }
        is_stale
    }

    /// Keeps what belongs to the person playing rather than to the run.
    fn restart_from(&mut self, origin: Origin) {
        let old = std::mem::replace(self, Game::at(origin, self.library.clone()));
        self.is_watching = old.is_watching;
        (self.input, self.audio, self.clock.scale) = (old.input, old.audio, old.clock.scale);
    }
}
