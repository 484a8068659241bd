//! Hands the running game to a renderer. The editor, `view.render` and the runtime all come through here.

use diorama_render::Renderer;

use crate::{Game, STEP_SECONDS, world::Level};

impl Game {
    /// Brings `renderer` up to date for [`Renderer::render_game`], as the game looks between two steps.
    pub fn show_to(&mut self, renderer: &mut Renderer, window: [u32; 2]) {
        let (assets, top, share) = (self.assets().clone(), self.suspended.len(), self.clock.share_of_step());
        renderer.hold_probes(true);
        renderer.set_time((self.steps() as f32 + share) * STEP_SECONDS);
        let first_running = top + 1 - self.running_levels().count();
        let lag = |depth: usize| if depth >= first_running { 1.0 - share } else { 0.0 };
        let mut motions: Vec<_> =
            self.levels().enumerate().map(|(depth, level)| Some(level.motion(lag(depth)))).collect();
        self.present_stack(|depth, scene| {
            let own = renderer.sync_game(depth, top, scene, &assets, window.into());
            motions[depth].take().into_iter().for_each(|show| show(own));
        });
        self.show_interfaces_to(renderer, window);
    }

    /// The same as of the last step exactly, for a picture that must not depend on the clock.
    pub fn show_still_to(&self, renderer: &mut Renderer, window: [u32; 2]) {
        renderer.set_time(self.steps() as f32 * STEP_SECONDS);
        for (depth, level) in self.levels().enumerate() {
            level.motion(0.0)(renderer.sync_game(
                depth,
                self.suspended.len(),
                &level.scene,
                self.assets(),
                window.into(),
            ));
        }
        self.show_interfaces_to(renderer, window);
    }

    fn show_interfaces_to(&self, renderer: &mut Renderer, window: [u32; 2]) {
        for (depth, level) in self.levels().enumerate() {
            let mut widgets = level.interface.widgets.borrow_mut();
            widgets.sync(&level.scene, self.assets(), glam::UVec2::from(window).as_vec2());
            widgets.set_insets(level.pages.insets(&level.scene));
            renderer.of_level(depth).set_interface(widgets.patches(&level.scene, self.assets()));
        }
    }

    /// Gives the poses and particles of the top scene to a renderer that has been synced with it.
    pub fn show_motion_to(&self, renderer: &mut Renderer) {
        renderer.set_time(self.steps() as f32 * STEP_SECONDS);
        self.world().level.motion(0.0)(renderer);
    }

    /// From the bottom up.
    pub(crate) fn levels(&self) -> impl DoubleEndedIterator<Item = &Level> {
        self.suspended.iter().map(|(level, _)| level).chain([&self.world().level])
    }

    /// From the top down to the first that blocks.
    pub(crate) fn running_levels(&self) -> impl Iterator<Item = &Level> {
        self.levels().rev().scan(false, |is_blocked, level| {
            (!std::mem::replace(is_blocked, level.is_blocking)).then_some(level)
        })
    }
}

impl Level {
    /// Its poses and particles as they were a share `lag` of a step ago.
    fn motion(&self, lag: f32) -> impl FnOnce(&mut Renderer) + use<> {
        let (poses, cards) =
            (self.animation.poses(&self.scene, lag), self.particles.cards(lag * STEP_SECONDS));
        |renderer| {
            renderer.set_poses(poses);
            renderer.set_cards(cards);
        }
    }
}
