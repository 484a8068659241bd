use std::sync::OnceLock;

use glam::UVec2;
use wgpu::{Device, TextureFormat, TextureUsages as Usage, TextureView};

use crate::effects::Scratch;
use crate::passes::plain_texture;

/// Blending and multisampling happen in linear light on this format.
pub(crate) const SCENE_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// Takes its place when effects follow, which need light that has not been tone mapped.
pub(crate) const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Red where the selection is, and green where it can be seen.
pub(crate) const MASK_FORMAT: TextureFormat = TextureFormat::Rg8Unorm;

/// The textures that one picture is drawn into. Those that only some pictures need are made on first use.
pub struct Target {
    pub(crate) size: UVec2,
    samples: u32,
    pub(crate) scene: Attachment,
    pub(crate) depth: TextureView,
    color: TextureView,
    light: OnceLock<Attachment>,
    mask: OnceLock<Attachment>,
    pub(crate) scratch: Scratch,
}

/// A colour texture, with the multisampled one that resolves into it.
pub(crate) struct Attachment {
    pub resolved: TextureView,
    multisampled: Option<TextureView>,
}

impl Target {
    /// Each side is clamped to what the device allows, and to at least 1. More than one sample means four.
    pub fn new(device: &Device, width: u32, height: u32, samples: u32) -> Self {
        let size = UVec2::new(width, height)
            .clamp(UVec2::ONE, UVec2::splat(device.limits().max_texture_dimension_2d));
        let samples = if samples > 1 { 4 } else { 1 };
        Self {
            size,
            samples,
            scene: Attachment::new(device, size, samples, SCENE_FORMAT),
            depth: sampled_texture(device, size, samples, DEPTH_FORMAT, Usage::TEXTURE_BINDING),
            color: texture(device, size, COLOR_FORMAT),
            light: OnceLock::new(),
            mask: OnceLock::new(),
            scratch: Scratch::default(),
        }
    }

    pub fn width(&self) -> u32 {
        self.size.x
    }

    pub fn height(&self) -> u32 {
        self.size.y
    }

    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }

    /// The finished picture: `Rgba8Unorm` that holds sRGB-encoded bytes.
    pub fn color_view(&self) -> &TextureView {
        &self.color
    }

    pub(crate) fn light(&self, device: &Device) -> &Attachment {
        self.light.get_or_init(|| Attachment::new(device, self.size, self.samples, LIGHT_FORMAT))
    }

    pub(crate) fn mask(&self, device: &Device) -> &Attachment {
        self.mask.get_or_init(|| Attachment::new(device, self.size, self.samples, MASK_FORMAT))
    }
}

impl Attachment {
    fn new(device: &Device, size: UVec2, samples: u32, format: TextureFormat) -> Self {
        let multisampled =
            (samples > 1).then(|| sampled_texture(device, size, samples, format, Usage::empty()));
        Self { resolved: texture(device, size, format), multisampled }
    }

    pub fn format(&self) -> TextureFormat {
        self.resolved.texture().format()
    }

    pub fn cleared(&self) -> wgpu::RenderPassColorAttachment<'_> {
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let black = if self.format() == LIGHT_FORMAT { wgpu::Color::TRANSPARENT } else { wgpu::Color::BLACK };
        wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.resolved),
            depth_slice: None,
            resolve_target: self.multisampled.is_some().then_some(&self.resolved),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(black), store },
        }
    }
}

pub(crate) fn texture(device: &Device, size: UVec2, format: TextureFormat) -> TextureView {
    device.create_texture(&plain_texture(size, format)).create_view(&Default::default())
}

fn sampled_texture(
    device: &Device,
    size: UVec2,
    samples: u32,
    format: TextureFormat,
    usage: Usage,
) -> TextureView {
    let usage = usage | Usage::RENDER_ATTACHMENT;
    let descriptor = wgpu::TextureDescriptor { sample_count: samples, usage, ..plain_texture(size, format) };
    device.create_texture(&descriptor).create_view(&Default::default())
}
