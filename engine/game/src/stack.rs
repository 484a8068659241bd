//! The stack of scenes. They run from the top down to the first that blocks, and are drawn from the bottom up.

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
                    let particles =
                        diorama_particles::Particles::new(self.origin.seed_at(self.steps(), 0).into());
                    let level = Level {
                        is_blocking,
                        particles,
                        ..Level::new(&path, scene.snapshot(), self.assets())
                    };
                    let below = (std::mem::replace(&mut self.world_mut().level, level), self.runner.take());
                    self.suspended.extend(is_push.then_some(below));
                }
                Err(error) => self.events.push(Event::new(Severity::Error, "script.error", error)),
            }
        }
        self.world_mut().depth = self.suspended.len() + 1;
    }

    /// Also the scenes that are blocked, since they are still drawn.
    pub(crate) fn tell_all_of_resize(&mut self) {
        let size = diorama_script::Data::Vector(self.world().screen().extend(0.0));
        self.run_scripts(|runner| runner.notify_all("resize", &size));
        self.remove_the_doomed();
        for depth in (0..self.suspended.len()).rev() {
            self.swap_with_top(depth);
            self.run_scripts(|runner| runner.notify_all("resize", &size));
            self.remove_the_doomed();
            self.swap_with_top(depth);
        }
    }

    /// Every scene of the stack, bottom first.
    pub fn scenes(&self) -> impl Iterator<Item = &diorama_scene::Scene> {
        self.suspended.iter().map(|(level, _)| &level.scene).chain([self.scene()])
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
