//! The renderer's pictures as textures of the interface. Each is drawn again only when it would differ.

mod previews;

use std::path::PathBuf;

use diorama_assets::Assets;
use diorama_project::Project;
use diorama_render::{Grid, Line, Overlays, RenderError, Renderer, Shading, Target, View};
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
    graphics: RenderState,
    samples: u32,
    pictures: FxHashMap<Id, Picture>,
    /// The scene's, the assets' and the hidden objects' revisions.
    synced: (ChangeCursor, [u64; 3]),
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
    view: View,
    selection: Option<(u64, [f32; 4])>,
    look: (Shading, Option<[[f32; 4]; 2]>, Option<Grid>),
    marks: Vec<(Handle, [f32; 4])>,
    ghosts: Vec<(usize, Affine3A)>,
    lines: Vec<Line>,
}

/// The picture that the start menu shows for a project.
pub fn cover_file(project: &Project) -> PathBuf {
    project.local_folder().join("cover.png")
}

impl Pictures {
    pub fn new(graphics: &RenderState) -> Pictures {
        let mut renderer = Renderer::new(&graphics.device, &graphics.queue);
        renderer.load_in_background();
        Pictures {
            renderer,
            previews: Previews::new(graphics),
            graphics: graphics.clone(),
            // Without a GPU, four samples would cost most of the frame rate.
            samples: if graphics.adapter.get_info().device_type == wgpu::DeviceType::Cpu { 1 } else { 4 },
            pictures: FxHashMap::default(),
            synced: Default::default(),
            selection_revision: 0,
            viewport_look: Overlays::default(),
            cover_view: crate::tools::OrbitCamera::default().view(),
        }
    }

    pub fn sync(&mut self, scene: &Scene, assets: &Assets, view: &ViewState) {
        self.renderer.sync(scene, assets);
        if view.visibility_revision != self.synced.1[2] {
            self.renderer.set_hidden(view.concealed.iter().copied());
        }
        self.synced = (scene.cursor(), [assets.generation(), assets.arrivals(), view.visibility_revision]);
        (self.selection_revision, self.cover_view) =
            (view.selection.revision(), view.scene.cameras[0].view());
    }

    /// The scene as a texture of `size` pixels. `id` names the picture from frame to frame.
    pub fn draw(&mut self, id: Id, size: [u32; 2], view: &View, overlays: &Overlays<'_>) -> TextureId {
        let RenderState { device, renderer: textures, .. } = &self.graphics;
        let size = size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        let new_target = || Target::new(device, size[0], size[1], self.samples);
        let filter = wgpu::FilterMode::Linear;
        let picture = self.pictures.entry(id).or_insert_with(|| {
            let target = new_target();
            let texture = textures.write().register_native_texture(device, target.color_view(), filter);
            Picture { target, texture, shows: None, is_used: true }
        });
        if [picture.target.width(), picture.target.height()] != size {
            (picture.target, picture.shows) = (new_target(), None);
            let color = picture.target.color_view();
            textures.write().update_egui_texture_from_wgpu_texture(device, color, filter, picture.texture);
        }
        let ghosts =
            overlays.ghosts.iter().map(|it| (std::sync::Arc::as_ptr(&it.model).addr(), it.world_from_model));
        let selection =
            (self.selection_revision + overlays.selection.len() as u64 * (1 << 32), overlays.selection_color);
        let shows = Some(Shows {
            synced: self.synced,
            view: *view,
            selection: (!overlays.selection.is_empty()).then_some(selection),
            look: (overlays.shading, overlays.background, overlays.grid),
            marks: overlays.marks.to_vec(),
            ghosts: ghosts.collect(),
            lines: overlays.lines.to_vec(),
        });
        if shows != picture.shows {
            self.renderer.render(&picture.target, view, overlays);
            picture.shows = shows;
        }
        picture.is_used = true;
        picture.texture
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
