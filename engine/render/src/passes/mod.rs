//! The passes of one frame: the scene, then the selection's mask, then its outline.

mod inputs;
mod outline;
mod painter;
mod pipelines;
mod plumbing;

use diorama_geometry::Aabb;
use wgpu::{CommandEncoder, Device, LoadOp, Queue, StoreOp};

use inputs::Inputs;
use outline::Outline;
use painter::Painter;
pub(crate) use pipelines::MESH_BUFFERS;
use pipelines::Pipelines;
pub(crate) use plumbing::{Recipe, bind_group, bind_group_layout, buffer_binding, draw_over, shader};

use crate::draw_list::DrawList;
use crate::mirror::{GpuLight, Mirror};
use crate::shadows::Shadows;
use crate::target::Attachment;
use crate::tints::Tints;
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
    pub tints: &'a Tints,
    pub lights: &'a [GpuLight],
    pub shadows: &'a Shadows,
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
        let has_outline = frame.selected.object_count > 0;
        let store = if has_outline { StoreOp::Store } else { StoreOp::Discard };
        let depth = wgpu::Operations { load: LoadOp::Clear(0.0), store };
        self.begin(&mut encoder, frame, &frame.target.scene, depth, stats).scene();
        // A copy keeps the sRGB-encoded bytes as they are, and unlike a second view works on every backend.
        let (scene, color) = (frame.target.scene.resolved.texture(), frame.target.color_view().texture());
        encoder.copy_texture_to_texture(scene.as_image_copy(), color.as_image_copy(), color.size());
        if has_outline {
            let depth = wgpu::Operations { load: LoadOp::Load, store: StoreOp::Discard };
            let mask = frame.target.mask(&self.device);
            self.begin(&mut encoder, frame, mask, depth, stats).selection_mask();
            let outline = self.outline.get_or_insert_with(|| Outline::new(&self.device));
            stats.frame_bytes_uploaded += outline.draw(&self.device, &self.queue, &mut encoder, frame);
            stats.draw_calls += 1;
        }
        self.queue.submit([encoder.finish()]);
    }

    fn begin<'a>(
        &'a mut self,
        encoder: &'a mut CommandEncoder,
        frame: &'a Frame,
        color: &Attachment,
        depth: wgpu::Operations<f32>,
        stats: &'a mut Stats,
    ) -> Painter<'a> {
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color.cleared())],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &frame.target.depth,
                depth_ops: Some(depth),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let Self { device, inputs, pipelines, .. } = self;
        Painter { device, pass, frame, inputs, pipelines, current: None, stats }
    }
}
