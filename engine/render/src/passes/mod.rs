//! The passes of one frame: the scene, its effects, the editor's overlays, the selection's mask and its outline.

mod inputs;
mod outline;
mod painter;
mod pipelines;
mod plumbing;
mod quads;

use diorama_geometry::Aabb;
use wgpu::{BindGroupLayout, CommandEncoder, Device, LoadOp, Queue, StoreOp};

use inputs::Inputs;
use outline::Outline;
use painter::Painter;
pub(crate) use pipelines::MESH_BUFFERS;
use pipelines::{Canvas, Layouts};
pub(crate) use plumbing::*;

use crate::blit::Blit;
use crate::draw_list::DrawList;
use crate::effects::{Chain, Step};
use crate::mirror::{GpuLight, Mirror};
use crate::shader_manager::Shaders;
use crate::shadows::Shadows;
use crate::surroundings::Surroundings;
use crate::target::Attachment;
use crate::timers::Timers;
use crate::tints::Tints;
use crate::{Overlays, Stats, Target, View};

/// All that one picture is made from.
pub(crate) struct Frame<'a> {
    pub target: &'a Target,
    pub view: &'a View,
    pub overlays: &'a Overlays<'a>,
    pub purpose: Purpose,
    pub seconds: f32,
    pub mirror: &'a Mirror,
    pub visible: &'a DrawList,
    pub selected: &'a DrawList,
    pub selection_bounds: Aabb,
    pub tints: &'a Tints,
    pub quads: &'a crate::quads::Quads,
    pub lights: &'a [GpuLight],
    pub shadows: &'a Shadows,
    pub surroundings: &'a Surroundings,
    pub effects: &'a [Step],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Picture,
    /// What the target already shows takes the sky's place.
    PictureOnTop,
    /// Only the target's light is written, with no fog or exposure, and no probe shows in it.
    Probe,
}

pub(crate) struct Passes {
    queue: Queue,
    shaders: Shaders,
    layouts: Layouts,
    blit: Blit,
    inputs: Inputs,
    chain: Chain,
    outline: Outline,
}

impl Frame<'_> {
    fn keeps_light(&self) -> bool {
        !self.effects.is_empty() || self.purpose == Purpose::Probe
    }
}

impl Passes {
    pub fn new(shaders: &Shaders, queue: &Queue, part_layout: &BindGroupLayout) -> Self {
        let (inputs, blit) = (Inputs::new(shaders), Blit::new(shaders));
        Self {
            queue: queue.clone(),
            shaders: shaders.clone(),
            layouts: Layouts { frame: inputs.layout.clone(), part: part_layout.clone() },
            chain: Chain::new(shaders, queue, &inputs.layout),
            outline: Outline::new(shaders),
            inputs,
            blit,
        }
    }

    pub fn run(
        &mut self,
        encoder: &mut CommandEncoder,
        frame: &Frame,
        timers: &mut Timers,
        stats: &mut Stats,
    ) {
        let (device, target) = (&self.shaders.device.clone(), frame.target);
        stats.frame_bytes_uploaded += self.inputs.upload(device, &self.queue, frame);
        stats.lights_drawn += frame.lights.len();
        let has_outline = frame.selected.object_count > 0;
        let store = if has_outline || frame.keeps_light() { StoreOp::Store } else { StoreOp::Discard };
        let new_depth = wgpu::Operations { load: LoadOp::Clear(0.0), store };
        let old_depth = wgpu::Operations { load: LoadOp::Load, store };

        if frame.keeps_light() {
            self.begin(encoder, frame, target.light(device), new_depth, stats).world();
            timers.end("Scene", encoder);
            if frame.purpose == Purpose::Probe {
                return;
            }
            let inputs = self.inputs.bind_group(device, frame.mirror.instance_buffer(), frame);
            let finished = self.chain.run(encoder, frame, &inputs, stats);
            timers.end("Effects", encoder);
            if frame.overlays.grid.is_some() || !frame.overlays.lines.is_empty() || !frame.tints.is_empty() {
                self.begin(encoder, frame, &target.scene, old_depth, stats).overlays_on(&finished);
            } else {
                self.blit.draw(encoder, &finished, &target.scene.resolved);
            }
        } else {
            self.begin(encoder, frame, &target.scene, new_depth, stats).world_and_overlays();
            timers.end("Scene", encoder);
        }
        // A copy keeps the sRGB-encoded bytes as they are, and unlike a second view works on every backend.
        let (scene, color) = (target.scene.resolved.texture(), target.color_view().texture());
        encoder.copy_texture_to_texture(scene.as_image_copy(), color.as_image_copy(), color.size());
        if has_outline {
            self.begin(encoder, frame, target.mask(device), old_depth, stats).selection_mask();
            stats.frame_bytes_uploaded += self.outline.draw(&self.queue, encoder, frame, &self.blit.sampler);
            stats.draw_calls += 1;
        }
        timers.end("Finish", encoder);
    }

    fn begin<'a>(
        &'a self,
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
        let Self { shaders, layouts, blit, inputs, .. } = self;
        let canvas = Canvas {
            layouts,
            format: color.format(),
            samples: frame.target.samples(),
            has_cube_maps: frame.surroundings.has_cube_maps(),
            lacks: [
                ("NO_FOG", !frame.mirror.atmosphere.has_fog()),
                ("NO_INTERIORS", frame.mirror.interiors.is_empty()),
                ("NO_LAMPS", !frame.mirror.lights.any(|lamp| !lamp.light.is_directional())),
                ("NO_SHADOWS", !frame.mirror.lights.any(|lamp| lamp.shadow.strength > 0.0)),
            ],
        };
        let device: &Device = &shaders.device;
        Painter { device, shaders, blit, pass, canvas, frame, inputs, current: None, stats }
    }
}
