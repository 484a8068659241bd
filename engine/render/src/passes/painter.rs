//! What is drawn in the scene's space, and in which order.

use std::ops::Range;

use wgpu::{CompareFunction, Device, RenderPass, TextureView};

use super::inputs::Inputs;
use super::pipelines::{Canvas, LinePart, Look, Pipeline};
use super::{Frame, Purpose};
use crate::blit::Blit;
use crate::buffer::ListBuffer;
use crate::draw_list::Draw;
use crate::gpu_assets::{Features, GpuMaterial, PLAIN_SURFACE};
use crate::shader_manager::{Recipe, Shaders};
use crate::{Shading, Stats};

/// Records draws into one pass, and counts them.
pub(super) struct Painter<'a> {
    pub device: &'a Device,
    pub shaders: &'a Shaders,
    pub blit: &'a Blit,
    pub pass: RenderPass<'a>,
    pub canvas: Canvas<'a>,
    pub frame: &'a Frame<'a>,
    pub inputs: &'a Inputs,
    /// With whether it poses.
    pub current: Option<(Pipeline, bool)>,
    pub stats: &'a mut Stats,
}

impl Painter<'_> {
    pub fn world_and_overlays(mut self) {
        self.opaque();
        self.grid();
        self.blended();
        self.tints();
        self.lines();
    }

    pub fn world(mut self) {
        self.opaque();
        self.blended();
    }

    pub fn overlays_on(mut self, world: &TextureView) {
        self.picture(world, false, CompareFunction::Always);
        self.grid();
        self.tints();
        self.lines();
    }

    pub fn selection_mask(mut self) {
        let selected = self.frame.selected;
        self.bind_objects();
        for only_visible in [false, true] {
            for draws in [&selected.opaque, &selected.blended] {
                self.meshes(&selected.slots, draws, |_, _| Pipeline::Mask { only_visible });
            }
        }
    }

    fn opaque(&mut self) {
        self.bind_objects();
        if self.frame.overlays.shading != Shading::Wireframe {
            self.surfaces(&self.frame.visible.opaque, Look::Opaque);
        }
        // After the opaque surfaces, so that it is only shaded where it shows.
        match self.frame.purpose {
            Purpose::PictureOnTop => {
                self.picture(self.frame.target.color_view(), true, CompareFunction::GreaterEqual)
            }
            _ => self.generated(Pipeline::Sky, 3, 0..1),
        }
    }

    fn blended(&mut self) {
        let visible = self.frame.visible;
        if self.frame.overlays.shading == Shading::Wireframe {
            for draws in [&visible.opaque, &visible.blended] {
                self.meshes(&visible.slots, draws, |_, _| Pipeline::Wire { tinted: false });
            }
        } else {
            self.surfaces(&visible.blended, Look::Blended);
        }
        self.quads();
    }

    fn surfaces(&mut self, draws: &[Draw], look: Look) {
        let is_unlit = self.frame.overlays.shading == Shading::Unlit;
        self.meshes(&self.frame.visible.slots, draws, |material, mirrored| {
            let features = Features { unlit: material.features.unlit || is_unlit, ..material.features };
            Pipeline::Surface { program: material.program.clone(), features, look, mirrored }
        });
    }

    fn grid(&mut self) {
        if self.frame.overlays.grid.is_some() {
            if self.frame.overlays.shading != Shading::Wireframe {
                self.generated(Pipeline::Grid { on_surfaces: true }, 3, 0..1);
            }
            self.generated(Pipeline::Grid { on_surfaces: false }, 3, 0..1);
        }
    }

    fn picture(&mut self, picture: &TextureView, is_encoded: bool, test: CompareFunction) {
        let color =
            wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::COLOR, ..self.canvas.format.into() };
        let recipe = self.blit.recipe(color, is_encoded);
        self.follow(&Recipe { depth: Some((test, false)), samples: self.canvas.samples, ..recipe });
        self.pass.set_bind_group(0, &self.blit.bind(picture), &[]);
        self.pass.draw(0..3, 0..1);
        self.stats.draw_calls += 1;
        self.bind_objects();
    }

    fn tints(&mut self) {
        let tints = self.frame.tints;
        if tints.is_empty() {
            return;
        }
        self.bind(&tints.instances.buffer);
        let surface = |look| {
            move |material: &GpuMaterial, mirrored| {
                let features = Features { detail_maps: false, unlit: false, ..material.features };
                Pipeline::Surface { program: PLAIN_SURFACE, features, look, mirrored }
            }
        };
        if self.frame.overlays.shading == Shading::Wireframe {
            self.meshes(&tints.slots, &tints.marks, |_, _| Pipeline::Wire { tinted: true });
        } else {
            self.meshes(&tints.slots, &tints.marks, surface(Look::Tinted));
        }
        // Depth first, so that a ghost shows its outside alone.
        for look in [Look::DepthOnly, Look::Tinted] {
            self.meshes(&tints.slots, &tints.ghosts, surface(look));
        }
        self.bind_objects();
    }

    /// Halos go under all the lines of their layer, so that they do not cut the joints.
    fn lines(&mut self) {
        let lines = self.frame.overlays.lines;
        let (all, tested) = (lines.len() as u32, lines.iter().filter(|line| !line.on_top).count() as u32);
        self.pass.set_vertex_buffer(0, self.inputs.lines.buffer.slice(..));
        self.generated(Pipeline::Lines(LinePart::Hidden), 4, 0..tested);
        for layer in [0..tested, tested..all] {
            if lines.iter().any(|line| line.halo) {
                self.generated(Pipeline::Lines(LinePart::Halo), 4, layer.clone());
            }
            self.generated(Pipeline::Lines(LinePart::Core), 4, layer);
        }
    }

    fn bind_objects(&mut self) {
        self.bind(self.frame.mirror.instance_buffer());
    }

    fn bind(&mut self, instances: &wgpu::Buffer) {
        self.pass.set_bind_group(0, &self.inputs.bind_group(self.device, instances, self.frame), &[]);
    }

    /// `pipeline` is given a part's material, and whether it is mirrored.
    fn meshes(
        &mut self,
        slots: &ListBuffer,
        draws: &[Draw],
        pipeline: impl Fn(&GpuMaterial, bool) -> Pipeline,
    ) {
        self.pass.set_vertex_buffer(1, slots.buffer.slice(..));
        for draw in draws {
            let part = &self.frame.mirror.models.get(draw.model).parts[draw.part];
            let pipeline = pipeline(&part.material, draw.mirrored);
            let is_wire = matches!(pipeline, Pipeline::Wire { .. });
            let indices =
                if is_wire { part.mesh.edges(self.device) } else { Some(part.mesh.indices(draw.level)) };
            let Some(indices) = indices else { continue };
            let index_count = (indices.size() / size_of::<u32>() as u64) as u32;
            self.switch_to(pipeline, part.can_be_posed);
            self.pass.set_bind_group(1, &part.material.bind_group, &[part.placement_offset]);
            self.pass.set_vertex_buffer(0, part.mesh.vertices.slice(..));
            self.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            self.pass.draw_indexed(0..index_count, 0, draw.instances.clone());
            self.stats.triangles_drawn +=
                if is_wire { 0 } else { index_count as usize / 3 * draw.instances.len() };
            self.stats.draw_calls += 1;
        }
    }

    /// Draws vertices that the shader makes up from their numbers.
    fn generated(&mut self, pipeline: Pipeline, vertices: u32, instances: Range<u32>) {
        if !instances.is_empty() {
            self.switch_to(pipeline, false);
            self.pass.draw(0..vertices, instances);
            self.stats.draw_calls += 1;
        }
    }

    fn switch_to(&mut self, pipeline: Pipeline, poses: bool) {
        let wanted = (pipeline, poses);
        if self.current.as_ref() != Some(&wanted) {
            self.follow(&self.canvas.recipe(&wanted.0).with(&[("POSED", poses)]));
            self.current = Some(wanted);
        }
    }

    pub fn follow(&mut self, recipe: &Recipe) {
        self.pass.set_pipeline(&self.shaders.pipeline(recipe));
        self.current = None;
    }
}
