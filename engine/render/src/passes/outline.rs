//! Draws a band around what the selection's mask covers.

use diorama_geometry::Aabb;
use glam::{UVec2, Vec2, Vec3Swizzles};
use wgpu::{BindingResource, Queue, ShaderStages};

use super::{FILTERING, Frame, bind_group, blending, buffer_binding, draw_over, texture_binding};
use crate::buffer::ListBuffer;
use crate::shader_manager::{Recipe, Shaders};
use crate::target::COLOR_FORMAT;

/// The shader's few samples would leave holes in a wider band.
const MAX_WIDTH_PX: f32 = 6.0;

pub(super) struct Outline {
    shaders: Shaders,
    layout: wgpu::BindGroupLayout,
    style: ListBuffer,
}

impl Outline {
    pub fn new(shaders: &Shaders) -> Self {
        let style = buffer_binding(wgpu::BufferBindingType::Uniform);
        let entries = [texture_binding(wgpu::TextureViewDimension::D2), FILTERING, style];
        Self {
            shaders: shaders.clone(),
            layout: shaders.layout(entries.map(|binding| (ShaderStages::FRAGMENT, binding))),
            style: ListBuffer::new(&shaders.device, wgpu::BufferUsages::UNIFORM),
        }
    }

    /// Returns the number of bytes uploaded.
    pub fn draw(
        &mut self,
        queue: &Queue,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        sampler: &wgpu::Sampler,
    ) -> usize {
        let device = &self.shaders.device;
        let width_px = frame.overlays.outline_width_px.clamp(0.0, MAX_WIDTH_PX);
        let uploaded = self.style.set(device, queue, &[frame.overlays.selection_color, [width_px; 4]]);
        let resources = [
            BindingResource::TextureView(&frame.target.mask(device).resolved),
            BindingResource::Sampler(sampler),
            self.style.buffer.as_entire_binding(),
        ];
        let (corner, size) = covered_pixels(frame, width_px + 2.0);
        let mut pass = draw_over(encoder, frame.target.color_view(), wgpu::LoadOp::Load);
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.set_pipeline(&self.shaders.pipeline(&Recipe::fullscreen(
            "outline",
            &[&self.layout],
            blending(COLOR_FORMAT),
        )));
        pass.set_bind_group(0, &bind_group(device, &self.layout, resources), &[]);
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
