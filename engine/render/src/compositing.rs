//! A game's window: every camera of every scene, each in its place.

use diorama_assets::Assets;
use diorama_camera::{PixelRect, Shot};
use diorama_scene::Scene;
use glam::UVec2;

use crate::passes::{Purpose, draw_over};
use crate::renderer::Take;
use crate::shader_manager::Recipe;
use crate::target::COLOR_FORMAT;
use crate::{Overlays, Renderer, Target, View};

/// What a renderer keeps for drawing games.
#[derive(Default)]
pub(crate) struct Compositing {
    /// For the scenes above the first.
    above: Vec<Renderer>,
    /// The shots of the scene as of the last [`Renderer::sync_game`].
    shots: Vec<Shot>,
    /// One for each size of picture that does not fill the window.
    parts: Vec<Target>,
    /// The view of a scene that has no camera, with the window that it is for. It stays put as objects move.
    framing: Option<(UVec2, View)>,
}

impl Renderer {
    /// Catches up with the scene at `level` of a game's stack, counted from the bottom, and drops those above
    /// `top`. The renderer itself mirrors the bottom one. Returns the one that mirrors this scene.
    pub fn sync_game(
        &mut self,
        level: usize,
        top: usize,
        scene: &Scene,
        assets: &Assets,
        window: UVec2,
    ) -> &mut Self {
        self.compositing.above.truncate(top);
        while self.compositing.above.len() < level {
            self.compositing.above.push(self.sibling());
        }
        let (quality, seconds, holds_probes) = (self.quality, self.seconds, self.surroundings.holds_probes);
        let renderer = self.of_level(level);
        (renderer.quality, renderer.seconds, renderer.surroundings.holds_probes) =
            (quality, seconds, holds_probes);
        renderer.sync(scene, assets);
        let Compositing { shots, framing, .. } = &mut renderer.compositing;
        *shots = Shot::all(scene, window);
        framing.take_if(|(framed_for, _)| *framed_for != window || !shots.is_empty());
        if shots.is_empty() {
            let aspect = PixelRect::of_size(window).aspect();
            let view = framing.get_or_insert_with(|| (window, View::of_scene(scene, assets, aspect))).1;
            shots.push(Shot::whole(view, window));
        }
        renderer
    }

    /// The one that mirrors a scene of the stack, which [`Renderer::sync_game`] has been given.
    pub fn of_level(&mut self, level: usize) -> &mut Self {
        if level == 0 { self } else { &mut self.compositing.above[level - 1] }
    }

    /// Gives a game that has no camera this view, until the window changes its size.
    pub fn frame_game_with(&mut self, view: View, window: UVec2) {
        self.compositing.framing = Some((window, view));
    }

    /// Draws the stack as of the last [`Renderer::sync_game`], into a target of the window's size. A scene above the
    /// first lets those below show through, unless it has an `Environment`.
    pub fn render_game(&mut self, target: &Target) {
        self.render_shots(target, false);
        for renderer in &mut self.compositing.above {
            renderer.render_shots(target, true);
            self.stats.add_picture(&renderer.stats);
        }
    }

    /// Whether the next picture may differ though nothing in the scenes does, since a shader reads the time.
    pub fn is_animated(&self) -> bool {
        self.effects.reads_time()
            || self.mirror.models.reads_time()
            || self.compositing.above.iter().any(Self::is_animated)
    }

    fn render_shots(&mut self, target: &Target, is_on_top: bool) {
        self.begin_picture();
        let (shots, window) = (std::mem::take(&mut self.compositing.shots), PixelRect::of_size(target.size));
        let purpose =
            if is_on_top && !self.mirror.has_environment { Purpose::PictureOnTop } else { Purpose::Picture };
        let mut parts = std::mem::take(&mut self.compositing.parts);
        parts.retain(|part| {
            part.samples() == target.samples() && shots.iter().any(|shot| shot.picture.size() == part.size)
        });
        if !is_on_top && shots.first().is_none_or(|shot| shot.area != window) {
            self.blacken(target, window);
        }
        for shot in &shots {
            let overlays = Overlays::default();
            let take = Take { purpose, ..Take::of_shot(shot, &overlays) };
            if shot.picture == window && shot.area == window {
                self.draw(target, &take);
                continue;
            }
            let (area, size) = (shot.area.intersection(&window), shot.picture.size());
            let shown = area.intersection(&shot.picture);
            if purpose == Purpose::Picture && shown != area {
                self.blacken(target, area);
            }
            if shown.is_empty() {
                continue;
            }
            let index = parts.iter().position(|part| part.size == size).unwrap_or_else(|| {
                parts.push(Target::new(&self.device, size.x, size.y, target.samples()));
                parts.len() - 1
            });
            let (in_part, in_window) = ((&parts[index], shown.min - shot.picture.min), (target, shown.min));
            if purpose == Purpose::PictureOnTop {
                self.copy(in_window, in_part, shown.size());
            }
            self.draw(&parts[index], &take);
            self.copy(in_part, in_window, shown.size());
        }
        (self.compositing.shots, self.compositing.parts) = (shots, parts);
        self.draw_patches(target);
    }

    fn blacken(&self, target: &Target, rect: PixelRect) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = draw_over(&mut encoder, target.color_view(), wgpu::LoadOp::Load);
        pass.set_scissor_rect(rect.min.x, rect.min.y, rect.size().x, rect.size().y);
        pass.set_pipeline(&self.shaders.pipeline(&Recipe::fullscreen("black", &[], COLOR_FORMAT)));
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn copy(&self, from: (&Target, UVec2), to: (&Target, UVec2), size: UVec2) {
        let [from, to] = [from, to].map(|(target, corner)| wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 },
            ..target.color_view().texture().as_image_copy()
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(
            from,
            to,
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
        self.queue.submit([encoder.finish()]);
    }
}
