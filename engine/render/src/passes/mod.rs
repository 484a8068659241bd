//! The passes of one frame: the scene, then the selection's mask, then its outline.

mod inputs;
mod outline;
mod pipelines;
mod plumbing;

use diorama_geometry::Aabb;
use wgpu::{CommandEncoder, Device, LoadOp, Queue, RenderPass, StoreOp};

use inputs::Inputs;
use outline::Outline;
use pipelines::{Pipeline, Pipelines};
pub(crate) use plumbing::{Recipe, bind_group, bind_group_layout, buffer_binding, draw_over, shader};

use crate::draw_list::{Draw, DrawList};
use crate::gpu_assets::Features;
use crate::mirror::{GpuLight, Mirror};
use crate::target::Attachment;
use crate::{Overlays, Stats, Target, View};

/// All that one picture is made from.
pub(crate) struct Frame<'a> {
    pub target: &'a Target,
    pub view: &'a View,
    pub overlays: &'a Overlays<'a>,
    pub mirror: &'a Mirror,
    pub visible: &'a DrawList,
    pub selected: &'a DrawList,
    pub selection_bounds: Aabb,
    pub lights: &'a [GpuLight],
}

pub(crate) struct Passes {
    device: Device,
    queue: Queue,
    inputs: Inputs,
    pipelines: Pipelines,
    outline: Option<Outline>,
}

impl Passes {
    pub fn new(device: &Device, queue: &Queue, part_layout: &wgpu::BindGroupLayout) -> Self {
        let inputs = Inputs::new(device);
        let pipelines = Pipelines::new(device, &inputs.layout, part_layout);
        Self { device: device.clone(), queue: queue.clone(), inputs, pipelines, outline: None }
    }

    pub fn run(&mut self, frame: &Frame, stats: &mut Stats) {
        stats.frame_bytes_uploaded += self.inputs.upload(&self.device, &self.queue, frame);
        (stats.draw_calls, stats.triangles_drawn, stats.lights_drawn) = (0, 0, frame.lights.len());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.draw_scene(&mut encoder, frame, stats);
        // A copy keeps the sRGB-encoded bytes as they are, and unlike a second view works on every backend.
        let (scene, color) = (frame.target.scene.resolved.texture(), frame.target.color_view().texture());
        encoder.copy_texture_to_texture(scene.as_image_copy(), color.as_image_copy(), color.size());
        if frame.selected.object_count > 0 {
            self.draw_mask(&mut encoder, frame, stats);
            let outline = self.outline.get_or_insert_with(|| Outline::new(&self.device));
            stats.frame_bytes_uploaded += outline.draw(&self.device, &self.queue, &mut encoder, frame);
            stats.draw_calls += 1;
        }
        self.queue.submit([encoder.finish()]);
    }

    fn draw_scene(&mut self, encoder: &mut CommandEncoder, frame: &Frame, stats: &mut Stats) {
        let store = if frame.selected.object_count > 0 { StoreOp::Store } else { StoreOp::Discard };
        let pass = self.begin(
            encoder,
            frame,
            &frame.target.scene,
            wgpu::Operations { load: LoadOp::Clear(0.0), store },
        );
        let mut painter = Painter { pass, frame, pipelines: &mut self.pipelines, current: None, stats };
        let surface = |blended| move |features, mirrored| Pipeline::Surface { features, blended, mirrored };
        painter.meshes(frame.visible, &frame.visible.opaque, surface(false));
        // After the opaque surfaces, so that it is only shaded where it shows.
        painter.generated(Pipeline::Sky, 3, 1);
        if frame.overlays.grid {
            painter.generated(Pipeline::Grid, 3, 1);
        }
        painter.meshes(frame.visible, &frame.visible.blended, surface(true));
        if !frame.overlays.lines.is_empty() {
            painter.pass.set_vertex_buffer(0, self.inputs.lines.buffer.slice(..));
            for hidden in [true, false] {
                painter.generated(Pipeline::Lines { hidden }, 4, frame.overlays.lines.len() as u32);
            }
        }
    }

    fn draw_mask(&mut self, encoder: &mut CommandEncoder, frame: &Frame, stats: &mut Stats) {
        let depth = wgpu::Operations { load: LoadOp::Load, store: StoreOp::Discard };
        let pass = self.begin(encoder, frame, frame.target.mask(&self.device), depth);
        let mut painter = Painter { pass, frame, pipelines: &mut self.pipelines, current: None, stats };
        for only_visible in [false, true] {
            for draws in [&frame.selected.opaque, &frame.selected.blended] {
                painter.meshes(frame.selected, draws, |_, _| Pipeline::Mask { only_visible });
            }
        }
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        frame: &Frame,
        color: &Attachment,
        depth: wgpu::Operations<f32>,
    ) -> RenderPass<'a> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color.cleared())],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &frame.target.depth,
                depth_ops: Some(depth),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.inputs.bind_group(&self.device, frame.mirror.instance_buffer()), &[]);
        pass
    }
}

/// Records draws into one pass, and counts them.
struct Painter<'a> {
    pass: RenderPass<'a>,
    frame: &'a Frame<'a>,
    pipelines: &'a mut Pipelines,
    current: Option<Pipeline>,
    stats: &'a mut Stats,
}

impl Painter<'_> {
    /// `pipeline` is given a part's features, and whether it is mirrored.
    fn meshes(&mut self, list: &DrawList, draws: &[Draw], pipeline: impl Fn(Features, bool) -> Pipeline) {
        self.pass.set_vertex_buffer(1, list.slots.buffer.slice(..));
        for draw in draws {
            let part = &self.frame.mirror.models.get(draw.model).parts[draw.part];
            self.switch_to(pipeline(part.material.features, draw.mirrored));
            self.pass.set_bind_group(1, &part.material.bind_group, &[part.placement_offset]);
            self.pass.set_vertex_buffer(0, part.mesh.vertices.slice(..));
            self.pass.set_index_buffer(part.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            self.pass.draw_indexed(0..part.mesh.index_count, 0, draw.instances.clone());
            self.stats.draw_calls += 1;
            self.stats.triangles_drawn += part.mesh.index_count as usize / 3 * draw.instances.len();
        }
    }

    /// Draws vertices that the shader makes up from their numbers.
    fn generated(&mut self, pipeline: Pipeline, vertices: u32, instances: u32) {
        self.switch_to(pipeline);
        self.pass.draw(0..vertices, 0..instances);
        self.stats.draw_calls += 1;
    }

    fn switch_to(&mut self, pipeline: Pipeline) {
        if self.current.replace(pipeline) != Some(pipeline) {
            self.pass.set_pipeline(self.pipelines.get(pipeline, self.frame.target.samples()));
        }
    }
}
