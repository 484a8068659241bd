//! Short ways to say what wgpu asks for at length.

use glam::UVec2;
use wgpu::{BindGroupLayout, BindingResource, BindingType, Device, TextureFormat, TextureUsages};

pub(crate) const FILTERING: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

/// Lays colour over what is there by its alpha, and leaves the picture's own alpha.
pub(crate) fn blending(format: TextureFormat) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState {
        format,
        blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::COLOR,
    }
}

pub(crate) fn buffer_binding(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) fn texture_binding(view_dimension: wgpu::TextureViewDimension) -> BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable: true };
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// Bindings are numbered in order.
pub(crate) fn bind_group<'a>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// One layer with one level and one sample, which can be drawn into, read and copied.
pub(crate) fn plain_texture(size: UVec2, format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    let copied = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copied,
        view_formats: &[],
    }
}

/// Fills the largest level of one layer with tightly packed rows.
pub(crate) fn write_layer(queue: &wgpu::Queue, texture: &wgpu::Texture, layer: u32, bytes: &[u8]) {
    let origin = wgpu::Origin3d { z: layer, ..wgpu::Origin3d::ZERO };
    let bytes_per_row = Some((bytes.len() / texture.height() as usize) as u32);
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
        wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() },
    );
}

/// A pass with no depth and no multisampling.
pub(crate) fn draw_over<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}
