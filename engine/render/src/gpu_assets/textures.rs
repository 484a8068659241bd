use std::sync::Arc;

use diorama_assets::{Filter, Sampler, Wrap};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use wgpu::{Device, Queue, TextureFormat};

use crate::blit::Blit;
use crate::passes::{plain_texture, write_layer};
use crate::shader_manager::Shaders;

pub(super) struct GpuImage {
    pub view: wgpu::TextureView,
    /// Keeps the address that it is filed under from being reused.
    _source: Arc<RgbaImage>,
}

/// One texture for each image and encoding, and one of each sampler.
pub(super) struct Textures {
    device: Device,
    queue: Queue,
    images: FxHashMap<(usize, TextureFormat), Arc<GpuImage>>,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    blit: Blit,
    white: Arc<RgbaImage>,
    pub bytes_uploaded: usize,
}

impl Textures {
    pub fn new(shaders: &Shaders, queue: &Queue) -> Self {
        let (images, samplers) = Default::default();
        let white = Arc::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4])));
        Self {
            device: shaders.device.clone(),
            queue: queue.clone(),
            images,
            samplers,
            blit: Blit::new(shaders),
            white,
            bytes_uploaded: 0,
        }
    }

    /// With no image, white, which leaves the factor that it multiplies as it is.
    pub fn image(&mut self, image: Option<&Arc<RgbaImage>>, is_srgb: bool) -> Arc<GpuImage> {
        let source = image.unwrap_or(&self.white).clone();
        let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let key = (Arc::as_ptr(&source).addr(), format);
        if !self.images.contains_key(&key) {
            let view = self.upload(&source, format).create_view(&Default::default());
            self.images.insert(key, Arc::new(GpuImage { view, _source: source }));
        }
        self.images[&key].clone()
    }

    pub fn sampler(&mut self, sampler: Sampler) -> wgpu::Sampler {
        let create = || self.device.create_sampler(&describe_sampler(&self.device, sampler));
        self.samplers.entry(sampler).or_insert_with(create).clone()
    }

    pub fn free_unused(&mut self) {
        self.images.retain(|_, image| Arc::strong_count(image) > 1);
    }

    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    fn upload(&mut self, image: &RgbaImage, format: TextureFormat) -> wgpu::Texture {
        let max_side = self.max_side();
        let shrunk = (image.width().max(image.height()) > max_side).then(|| {
            image::imageops::thumbnail(image, image.width().min(max_side), image.height().min(max_side))
        });
        let image = shrunk.as_ref().unwrap_or(image);
        let size = glam::UVec2::from(image.dimensions());
        let mip_level_count = size.max_element().ilog2() + 1;
        let texture = self
            .device
            .create_texture(&wgpu::TextureDescriptor { mip_level_count, ..plain_texture(size, format) });
        write_layer(&self.queue, &texture, 0, image);
        self.bytes_uploaded += image.len();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.blit.fill_levels(&mut encoder, &texture);
        self.queue.submit([encoder.finish()]);
        texture
    }
}

fn describe_sampler(device: &Device, sampler: Sampler) -> wgpu::SamplerDescriptor<'static> {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let [mag_filter, min_filter] = [sampler.magnify, sampler.minify].map(|filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    });
    let is_smooth = Sampler { wrap: sampler.wrap, ..Sampler::default() } == sampler;
    // Anisotropic filtering is nearly free on a GPU, and ruinous in software.
    let is_hardware = device.adapter_info().device_type != wgpu::DeviceType::Cpu;
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter: match sampler.mipmaps {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        // Above zero, so that minification is still told from magnification.
        lod_max_clamp: if sampler.mipmaps.is_some() { 32.0 } else { 0.25 },
        anisotropy_clamp: if is_smooth && is_hardware { 8 } else { 1 },
        ..Default::default()
    }
}
