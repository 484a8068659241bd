//! The renderer's pictures as textures of the interface. Each is drawn again only when it would differ.

pub mod frames;
mod previews;

use std::{path::PathBuf, time::Duration};

use diorama_assets::Assets;
use diorama_diagnostics::profile::scope;
use diorama_draw::Cards;
use diorama_game::Game;
use diorama_hud::{Look, Widgets};
use diorama_project::Project;
use diorama_render::{
    Grid, Line, Overlays, Quality, RenderError, Renderer, Shading, Shot, Stats, Target, View, samples_for,
};
use diorama_scene::{ChangeCursor, Handle, Scene};
use diorama_workspace::Workspace;
use egui::{Id, TextureId};
use egui_wgpu::RenderState;
use glam::Affine3A;
use image::RgbaImage;
pub use previews::Previews;
use rustc_hash::FxHashMap;

use crate::session::ViewState;

const COVER_SIZE: [u32; 2] = [448, 252];

pub struct Pictures {
    pub renderer: Renderer,
    pub previews: Previews,
    /// The scene's, as [`Pictures::draw_screen`] last laid them out.
    pub widgets: Widgets,
    screen_shows: Option<ScreenShows>,
    graphics: RenderState,
    quality: Quality,
    is_holding_probes: bool,
    /// While statistics are shown, those of the active pane's latest picture, with the GPU's time for each pass.
    pub costs: Option<(Stats, Vec<(&'static str, Duration)>)>,
    /// What syncing has uploaded since that picture.
    uploaded: usize,
    /// The window that the running game was last synced for.
    game_size: [u32; 2],
    pictures: FxHashMap<Id, Picture>,
    /// The scene's, the assets' and the hidden objects' revisions.
    synced: (ChangeCursor, [u64; 3]),
    /// Changes with poses, particles and the time.
    motion_revision: u64,
    /// For pictures that are not of the scene.
    apart: Option<Renderer>,
    selection_revision: u64,
    cover_view: View,
    /// How the active pane last looked, without what tools add.
    pub viewport_look: Overlays<'static>,
}

struct Picture {
    target: Target,
    texture: TextureId,
    shows: Option<Shows>,
    is_used: bool,
}

/// All that a picture depends on.
#[derive(PartialEq)]
struct Shows {
    synced: (ChangeCursor, [u64; 3]),
    motion: u64,
    shot: Shot,
    settings: (Quality, bool, bool),
    selection: Option<(u64, [f32; 4])>,
    look: (Shading, Option<[[f32; 4]; 2]>, Option<Grid>),
    marks: Vec<(Handle, [f32; 4])>,
    ghosts: Vec<(usize, Affine3A)>,
    lines: Vec<Line>,
}

/// The same for the game's screen: its texture and size, the scene's revisions, its motion and its widgets.
type ScreenShows = (TextureId, [u32; 2], (ChangeCursor, [u64; 3]), u64, Look);

/// The picture that the start menu shows for a project.
pub fn cover_file(project: &Project) -> PathBuf {
    project.local_folder().join("cover.png")
}

impl Pictures {
    pub fn new(graphics: &RenderState) -> Pictures {
        let mut renderer = Renderer::new(&graphics.device, &graphics.queue);
        renderer.load_in_background();
        Pictures {
            previews: Previews::new(graphics, renderer.sibling()),
            renderer,
            widgets: Widgets::default(),
            screen_shows: None,
            graphics: graphics.clone(),
            quality: Quality::High,
            is_holding_probes: false,
            costs: None,
            uploaded: 0,
            game_size: [1, 1],
            pictures: FxHashMap::default(),
            synced: Default::default(),
            motion_revision: 0,
            apart: None,
            selection_revision: 0,
            viewport_look: Overlays::default(),
            cover_view: crate::tools::OrbitCamera::default().view(),
        }
    }

    /// Before a frame's sync.
    pub fn configure(&mut self, quality: Quality, holds_probes: bool, shows_statistics: bool) {
        (self.quality, self.is_holding_probes) = (quality, holds_probes);
        self.renderer.set_quality(quality);
        self.renderer.hold_probes(holds_probes);
        self.renderer.measure_passes(shows_statistics);
        self.costs = shows_statistics.then(|| self.costs.take().unwrap_or_default());
    }

    /// For [`Pictures::draw_game`]. A game with no camera is seen as the editor last saw it.
    pub fn sync_game(&mut self, game: &mut Game, view: &ViewState, pixels_per_point: f32) {
        let size = view.pane_rect.size() * pixels_per_point;
        self.game_size = [size.x, size.y].map(|side| (side.round() as u32).clamp(1, self.max_side()));
        self.renderer.frame_game_with(view.editor_view(), self.game_size.into());
        match view.is_paused {
            true => game.show_still_to(&mut self.renderer, self.game_size),
            false => game.show_to(&mut self.renderer, self.game_size),
        }
        self.note_sync(game.scene(), game.assets(), view);
    }

    pub fn sync(&mut self, scene: &Scene, assets: &Assets, view: &ViewState) {
        self.renderer.sync(scene, assets);
        self.note_sync(scene, assets, view);
    }

    /// Comes after a sync. `show` gives the renderer poses and particles.
    pub fn show_motion(&mut self, has_changed: bool, show: impl FnOnce(&mut Renderer)) {
        show(&mut self.renderer);
        self.motion_revision += u64::from(has_changed);
    }

    /// Particles alone, in a scene of their own.
    pub fn draw_cards(
        &mut self,
        id: Id,
        size: [u32; 2],
        (scene, assets): (&Scene, &Assets),
        cards: Vec<Cards>,
        view: &View,
    ) -> TextureId {
        self.prepare(id, size);
        let renderer = self.apart.get_or_insert_with(|| self.renderer.sibling());
        renderer.sync(scene, assets);
        renderer.set_cards(cards);
        let overlays = Overlays {
            background: Some(previews::BACKGROUND),
            grid: self.viewport_look.grid,
            ..Overlays::default()
        };
        renderer.render(&self.pictures[&id].target, view, &overlays);
        self.pictures[&id].texture
    }

    fn note_sync(&mut self, scene: &Scene, assets: &Assets, view: &ViewState) {
        let stats = self.renderer.stats();
        self.uploaded += stats.instance_bytes_uploaded + stats.asset_bytes_uploaded;
        if view.visibility_revision != self.synced.1[2] {
            self.renderer.set_hidden(view.concealed.iter().copied());
        }
        self.synced = (scene.cursor(), [assets.generation(), assets.arrivals(), view.visibility_revision]);
        (self.selection_revision, self.cover_view) =
            (view.selection.revision(), view.scene.cameras[0].view());
    }

    fn max_side(&self) -> u32 {
        self.graphics.device.limits().max_texture_dimension_2d
    }

    /// Makes sure of a target of `size` pixels. `id` names the picture from frame to frame.
    fn prepare(&mut self, id: Id, size: [u32; 2]) {
        let size = size.map(|side| side.clamp(1, self.max_side()));
        let RenderState { device, adapter, renderer: textures, .. } = &self.graphics;
        // Without a GPU, four samples would cost most of the frame rate.
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let samples = if is_software { 1 } else { samples_for(self.quality) };
        let new_target = || Target::new(device, size[0], size[1], samples);
        let filter = wgpu::FilterMode::Linear;
        let picture = self.pictures.entry(id).or_insert_with(|| {
            let target = new_target();
            let texture = textures.write().register_native_texture(device, target.color_view(), filter);
            Picture { target, texture, shows: None, is_used: true }
        });
        if ([picture.target.width(), picture.target.height()], picture.target.samples()) != (size, samples) {
            (picture.target, picture.shows) = (new_target(), None);
            let color = picture.target.color_view();
            textures.write().update_egui_texture_from_wgpu_texture(device, color, filter, picture.texture);
        }
        picture.is_used = true;
    }

    fn note_costs(&mut self) {
        let instance_bytes_uploaded = std::mem::take(&mut self.uploaded);
        if let Some(costs) = &mut self.costs {
            let stats = Stats { instance_bytes_uploaded, asset_bytes_uploaded: 0, ..self.renderer.stats() };
            *costs = (stats, self.renderer.pass_times());
        }
    }

    /// The running game as it is shown alone. While its pane is being resized, it is a frame behind.
    pub fn draw_game(&mut self, id: Id) -> TextureId {
        self.prepare(id, self.game_size);
        scope("Drawing", || self.renderer.render_game(&self.pictures[&id].target));
        self.note_costs();
        self.pictures[&id].texture
    }

    /// The scene as the game would show it in a window of `size` pixels, with its widgets.
    pub fn draw_screen(&mut self, id: Id, size: [u32; 2], scene: &Scene, assets: &Assets) -> TextureId {
        self.prepare(id, size);
        let Picture { target, texture, .. } = &self.pictures[&id];
        let window = glam::UVec2::new(target.width(), target.height());
        self.widgets.sync(scene, assets, window.as_vec2());
        let shows = Some((*texture, size, self.synced, self.motion_revision, self.widgets.look()));
        if std::mem::replace(&mut self.screen_shows, shows) != shows {
            self.renderer.frame_game_with(self.cover_view, window);
            self.renderer
                .sync_game(0, 0, scene, assets, window)
                .set_interface(self.widgets.patches(scene, assets));
            self.renderer.render_game(target);
        }
        *texture
    }

    /// The scene as a texture of `size` pixels.
    pub fn draw(
        &mut self,
        id: Id,
        size: [u32; 2],
        shot: &Shot,
        overlays: &Overlays<'_>,
        is_counted: bool,
    ) -> TextureId {
        self.prepare(id, size);
        let ghosts =
            overlays.ghosts.iter().map(|it| (std::sync::Arc::as_ptr(&it.model).addr(), it.world_from_model));
        let selection =
            (self.selection_revision + overlays.selection.len() as u64 * (1 << 32), overlays.selection_color);
        let shows = Some(Shows {
            synced: self.synced,
            motion: self.motion_revision,
            shot: shot.clone(),
            settings: (self.quality, self.is_holding_probes, self.costs.is_some()),
            selection: (!overlays.selection.is_empty()).then_some(selection),
            look: (overlays.shading, overlays.background, overlays.grid),
            marks: overlays.marks.to_vec(),
            ghosts: ghosts.collect(),
            lines: overlays.lines.to_vec(),
        });
        if let Some(picture) = self.pictures.get_mut(&id).filter(|picture| picture.shows != shows) {
            scope("Drawing", || self.renderer.render_shot(&picture.target, shot, overlays));
            picture.shows = shows;
            if is_counted {
                self.note_costs();
            }
        }
        self.pictures[&id].texture
    }

    /// Frees the pictures that this frame did not show, and starts on the previews that it asked for.
    pub fn finish_frame(&mut self, egui: &egui::Context, workspace: &mut Workspace) {
        self.pictures.retain(|_, picture| {
            if !picture.is_used {
                self.graphics.renderer.write().free_texture(&picture.texture);
            }
            std::mem::take(&mut picture.is_used)
        });
        self.previews.work(egui, workspace);
    }

    fn capture(
        &mut self,
        [width, height]: [u32; 2],
        view: &View,
        overlays: &Overlays<'_>,
    ) -> Result<RgbaImage, RenderError> {
        let RenderState { device, queue, .. } = &self.graphics;
        let target = Target::new(device, width, height, 4);
        self.renderer.render(&target, view, overlays);
        target.read_pixels(device, queue)
    }

    /// The active pane, drawn now: the window may be hidden.
    pub fn screenshot(&mut self, view: &ViewState) -> Result<RgbaImage, RenderError> {
        let size =
            [view.pane_rect.width(), view.pane_rect.height()].map(|side| side.clamp(1.0, 4096.0) as u32);
        let overlays = Overlays { selection: view.selection.with_descendants(), ..self.viewport_look };
        self.capture(size, &view.editor_view(), &overlays)
    }

    pub fn save_cover(&mut self, project: &Project) {
        if let Ok(image) = self.capture(COVER_SIZE, &self.cover_view.clone(), &Overlays::default()) {
            image.save(cover_file(project)).ok();
        }
    }
}
