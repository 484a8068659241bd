//! The stack of scenes. Only the top one runs; those below wait as they were.

use diorama_scene::Scene;

use crate::{Game, world::Level};

pub(crate) const MAX_DEPTH: usize = 32;

/// A scene is loaded when a script asks for it, so that a bad path is an error at that line.
pub(crate) enum StackChange {
    Push(String, Scene),
    Replace(String, Scene),
    Pop,
}

impl Game {
    /// At the end of a step, when no script is running.
    pub(crate) fn change_stack(&mut self) {
        for change in std::mem::take(&mut self.world_mut().stack_changes) {
            let is_push = matches!(change, StackChange::Push(..));
            if !is_push {
                self.run_scripts(|runner| runner.stop_all());
            }
            self.events = self.take_events();
            self.world_mut().doomed.clear();
            match change {
                StackChange::Push(path, scene) | StackChange::Replace(path, scene) => {
                    let level = Level::new(&path, scene, self.assets());
                    let below = (std::mem::replace(&mut self.world_mut().level, level), self.runner.take());
                    self.suspended.extend(is_push.then_some(below));
                }
                StackChange::Pop if self.pop_level() => {}
                StackChange::Pop => self.world_mut().has_quit = true,
            }
        }
        self.world_mut().depth = self.suspended.len() + 1;
    }

    /// Says whether there was a scene below.
    pub(crate) fn pop_level(&mut self) -> bool {
        let Some((level, runner)) = self.suspended.pop() else { return false };
        self.events = self.take_events();
        (self.world_mut().level, self.runner) = (level, runner);
        true
    }
}
