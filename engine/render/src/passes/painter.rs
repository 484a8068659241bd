//! What is drawn in the scene's space, and in which order.

use std::ops::Range;

use wgpu::{BindGroup, Device, RenderPass};

use super::Frame;
use super::inputs::Inputs;
use super::pipelines::{LinePart, Look, Pipeline, Pipelines};
use crate::buffer::ListBuffer;
use crate::draw_list::Draw;
use crate::gpu_assets::Features;
use crate::{Shading, Stats};

/// Records draws into one pass, and counts them.
pub(super) struct Painter<'a> {
    pub device: &'a Device,
    pub pass: RenderPass<'a>,
    pub frame: &'a Frame<'a>,
    pub inputs: &'a Inputs,
    pub pipelines: &'a mut Pipelines,
    pub current: Option<Pipeline>,
    pub stats: &'a mut Stats,
}

impl Painter<'_> {
    pub fn scene(mut self) {
        let Frame { visible, overlays, .. } = self.frame;
        let objects = self.bind(self.frame.mirror.instance_buffer());
        let is_unlit = overlays.shading == Shading::Unlit;
        let surface = |look| {
            move |own: Features, mirrored| Pipeline::Surface {
                features: Features { unlit: own.unlit || is_unlit, ..own },
                look,
                mirrored,
            }
        };
        if overlays.shading == Shading::Wireframe {
            self.backdrop();
            for draws in [&visible.opaque, &visible.blended] {
                self.meshes(&visible.slots, draws, |_, _| Pipeline::Wire { tinted: false });
            }
        } else {
            self.meshes(&visible.slots, &visible.opaque, surface(Look::Opaque));
            // After the opaque surfaces, so that it is only shaded where it shows.
            self.backdrop();
            self.meshes(&visible.slots, &visible.blended, surface(Look::Blended));
        }
        self.tints();
        self.pass.set_bind_group(0, &objects, &[]);
        self.lines();
    }

    pub fn selection_mask(mut self) {
        let selected = self.frame.selected;
        self.bind(self.frame.mirror.instance_buffer());
        for only_visible in [false, true] {
            for draws in [&selected.opaque, &selected.blended] {
                self.meshes(&selected.slots, draws, |_, _| Pipeline::Mask { only_visible });
            }
        }
    }

    fn backdrop(&mut self) {
        self.generated(Pipeline::Sky, 3, 0..1);
        if self.frame.overlays.grid.is_some() {
            if self.frame.overlays.shading != Shading::Wireframe {
                self.generated(Pipeline::Grid { on_surfaces: true }, 3, 0..1);
            }
            self.generated(Pipeline::Grid { on_surfaces: false }, 3, 0..1);
        }
    }

    fn tints(&mut self) {
        let tints = self.frame.tints;
        if tints.marks.is_empty() && tints.ghosts.is_empty() {
            return;
        }
        self.bind(&tints.instances.buffer);
        let surface = |look| {
            move |own, mirrored| {
                let features = Features { detail_maps: false, unlit: false, ..own };
                Pipeline::Surface { features, look, mirrored }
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

    fn bind(&mut self, instances: &wgpu::Buffer) -> BindGroup {
        let group = self.inputs.bind_group(self.device, instances, self.frame.shadows);
        self.pass.set_bind_group(0, &group, &[]);
        group
    }

    /// `pipeline` is given a part's features, and whether it is mirrored.
    fn meshes(&mut self, slots: &ListBuffer, draws: &[Draw], pipeline: impl Fn(Features, bool) -> Pipeline) {
        self.pass.set_vertex_buffer(1, slots.buffer.slice(..));
        for draw in draws {
            let part = &self.frame.mirror.models.get(draw.model).parts[draw.part];
            let pipeline = pipeline(part.material.features, draw.mirrored);
            let indices = if let Pipeline::Wire { .. } = pipeline {
                let Some(edges) = part.mesh.edges(self.device) else { continue };
                edges
            } else {
                self.stats.triangles_drawn += part.mesh.triangle_count() * draw.instances.len();
                &part.mesh.indices
            };
            self.switch_to(pipeline);
            self.pass.set_bind_group(1, &part.material.bind_group, &[part.placement_offset]);
            self.pass.set_vertex_buffer(0, part.mesh.vertices.slice(..));
            self.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            let index_count = indices.size() / size_of::<u32>() as u64;
            self.pass.draw_indexed(0..index_count as u32, 0, draw.instances.clone());
            self.stats.draw_calls += 1;
        }
    }

    /// Draws vertices that the shader makes up from their numbers.
    fn generated(&mut self, pipeline: Pipeline, vertices: u32, instances: Range<u32>) {
        if !instances.is_empty() {
            self.switch_to(pipeline);
            self.pass.draw(0..vertices, instances);
            self.stats.draw_calls += 1;
        }
    }

    fn switch_to(&mut self, pipeline: Pipeline) {
        if self.current.replace(pipeline) != Some(pipeline) {
            self.pass.set_pipeline(self.pipelines.get(pipeline, self.frame.target.samples()));
        }
    }
}
