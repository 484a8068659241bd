use std::sync::OnceLock;

use wgpu::{TextureFormat, TextureUsages as Usage, TextureView};

/// Blending and multisampling happen in linear light on this format.
pub(crate) const SCENE_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Red where the selection is, and green where it can be seen.
pub(crate) const MASK_FORMAT: TextureFormat = TextureFormat::Rg8Unorm;

/// The textures that one picture is drawn into.
pub struct Target {
    size: Size,
    pub(crate) scene: Attachment,
    pub(crate) depth: TextureView,
    color: TextureView,
    mask: OnceLock<Attachment>,
}

#[derive(Clone, Copy)]
struct Size {
    width: u32,
    height: u32,
    samples: u32,
}

/// A colour texture, with the multisampled one that resolves into it.
pub(crate) struct Attachment {
    pub resolved: TextureView,
    multisampled: Option<TextureView>,
}

impl Target {
    /// Each side is clamped to what the device allows, and to at least 1. More than one sample means four.
    pub fn new(device: &wgpu::Device, width: u32, height: u32, samples: u32) -> Self {
        let [width, height] =
            [width, height].map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        let size = Size { width, height, samples: if samples > 1 { 4 } else { 1 } };
        let readable = Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        Self {
            size,
            scene: Attachment::new(device, size, SCENE_FORMAT, Usage::COPY_SRC),
            depth: texture(device, size, DEPTH_FORMAT, Usage::empty()),
            color: texture(device, Size { samples: 1, ..size }, COLOR_FORMAT, readable),
            mask: OnceLock::new(),
        }
    }

    pub fn width(&self) -> u32 {
        self.size.width
    }

    pub fn height(&self) -> u32 {
        self.size.height
    }

    pub fn samples(&self) -> u32 {
        self.size.samples
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.size.width as f32 / self.size.height as f32
    }

    /// The finished picture: `Rgba8Unorm` that holds sRGB-encoded bytes.
    pub fn color_view(&self) -> &TextureView {
        &self.color
    }

    /// Made on first use, as a game never needs it.
    pub(crate) fn mask(&self, device: &wgpu::Device) -> &Attachment {
        self.mask.get_or_init(|| Attachment::new(device, self.size, MASK_FORMAT, Usage::TEXTURE_BINDING))
    }
}

impl Attachment {
    fn new(device: &wgpu::Device, size: Size, format: TextureFormat, usage: Usage) -> Self {
        Self {
            resolved: texture(device, Size { samples: 1, ..size }, format, usage),
            multisampled: (size.samples > 1).then(|| texture(device, size, format, Usage::empty())),
        }
    }

    pub fn cleared(&self) -> wgpu::RenderPassColorAttachment<'_> {
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.resolved),
            depth_slice: None,
            resolve_target: self.multisampled.is_some().then_some(&self.resolved),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
        }
    }
}

fn texture(device: &wgpu::Device, size: Size, format: TextureFormat, usage: Usage) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("target"),
        size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: size.samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | Usage::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}
