//! Draws a band around what the selection's mask covers.

use diorama_geometry::Aabb;
use glam::{UVec2, Vec2, Vec3Swizzles};
use wgpu::{BindingResource, Device, Queue};

use super::Frame;
use super::plumbing::{Recipe, bind_group, blending, draw_over, shader};
use crate::blit::smooth_sampler;
use crate::buffer::ListBuffer;
use crate::target::COLOR_FORMAT;

/// The shader's few samples would leave holes in a wider band.
const MAX_WIDTH_PX: f32 = 6.0;

pub(super) struct Outline {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    style: ListBuffer,
}

impl Outline {
    pub fn new(device: &Device) -> Self {
        Self {
            pipeline: Recipe::new(&shader!(device, "fullscreen", "outline"), blending(COLOR_FORMAT))
                .build(device),
            sampler: smooth_sampler(device),
            style: ListBuffer::new(device, wgpu::BufferUsages::UNIFORM),
        }
    }

    /// Returns the number of bytes uploaded.
    pub fn draw(
        &mut self,
        device: &Device,
        queue: &Queue,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> usize {
        let width_px = frame.overlays.outline_width_px.clamp(0.0, MAX_WIDTH_PX);
        let uploaded = self.style.set(device, queue, &[frame.overlays.selection_color, [width_px; 4]]);
        let resources = [
            BindingResource::TextureView(&frame.target.mask(device).resolved),
            BindingResource::Sampler(&self.sampler),
            self.style.buffer.as_entire_binding(),
        ];
        let (corner, size) = covered_pixels(frame, width_px + 2.0);
        let mut pass = draw_over(encoder, frame.target.color_view(), wgpu::LoadOp::Load);
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind_group(device, &self.pipeline.get_bind_group_layout(0), resources), &[]);
        pass.draw(0..3, 0..1);
        uploaded
    }
}

/// The corner and size of a rectangle around the selection, so that a small one costs little.
fn covered_pixels(frame: &Frame, margin_px: f32) -> (UVec2, UVec2) {
    let whole = UVec2::new(frame.target.width(), frame.target.height());
    let clip_from_world = frame.view.clip_from_world(frame.target.aspect());
    let corners = frame.selection_bounds.corners().map(|corner| clip_from_world * corner.extend(1.0));
    if !corners.iter().all(|corner| corner.is_finite() && corner.w > 0.0) {
        return (UVec2::ZERO, whole);
    }
    let ndc = Aabb::from_points(corners.map(|corner| corner.truncate() / corner.w));
    let [a, b] = [ndc.min, ndc.max].map(|ndc| (ndc.xy() * Vec2::new(0.5, -0.5) + 0.5) * whole.as_vec2());
    let [min, max] = [a.min(b) - margin_px, a.max(b) + margin_px].map(|px| px.as_uvec2().min(whole));
    (min, max.saturating_sub(min))
}
