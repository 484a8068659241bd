//! The stack of scenes. They run from the top down to the first that blocks, and the top one is drawn.

use diorama_diagnostics::{Event, Level as Severity};

use crate::{Game, world::Level};

pub(crate) const MAX_DEPTH: usize = 32;

pub(crate) enum StackChange {
    Push {
        path: String,
        is_blocking: bool,
    },
    /// With no path, by the top scene as it was authored.
    Replace(Option<String>),
    Pop,
}

impl Game {
    /// At the end of a step, when no script is running.
    pub(crate) fn change_stack(&mut self) {
        for change in std::mem::take(&mut self.world_mut().stack_changes) {
            let is_push = matches!(change, StackChange::Push { .. });
            if !is_push {
                self.run_scripts(|runner| runner.stop_all());
                self.world_mut().doomed.clear();
            }
            self.events = self.take_events();
            let top = &self.world().level;
            let (path, is_blocking) = match change {
                StackChange::Push { path, is_blocking } => (path, is_blocking),
                StackChange::Replace(path) => (path.unwrap_or_else(|| top.path.clone()), top.is_blocking),
                StackChange::Pop => {
                    let was_last = !self.pop_level();
                    self.world_mut().has_quit |= was_last;
                    continue;
                }
            };
            match self.library.scene(&path) {
                Ok(scene) => {
                    let level = Level { is_blocking, ..Level::new(&path, scene.snapshot(), self.assets()) };
                    let below = (std::mem::replace(&mut self.world_mut().level, level), self.runner.take());
                    self.suspended.extend(is_push.then_some(below));
                }
                Err(error) => self.events.push(Event::new(Severity::Error, "script.error", error)),
            }
        }
        self.world_mut().depth = self.suspended.len() + 1;
    }

    /// Says whether there was a scene below.
    pub(crate) fn pop_level(&mut self) -> bool {
        self.events = self.take_events();
        let Some((level, runner)) = self.suspended.pop() else { return false };
        (self.world_mut().level, self.runner) = (level, runner);
        true
    }

    /// Scripts and players act on the scene that the world holds, so a lower one goes there for its step.
    pub(crate) fn swap_with_top(&mut self, depth: usize) {
        if let (Some(world), (level, runner)) = (&mut self.world, &mut self.suspended[depth]) {
            std::mem::swap(&mut world.level, level);
            std::mem::swap(&mut self.runner, runner);
        }
    }
}
