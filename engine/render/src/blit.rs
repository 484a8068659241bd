//! Stretching one texture over another.

use wgpu::{Device, TextureFormat, TextureView};

use crate::Target;
use crate::passes::{Recipe, bind_group, draw_over, shader};

pub(crate) struct Blit {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl Blit {
    pub fn new(device: &Device, format: TextureFormat, decode_srgb: bool) -> Self {
        let module = shader!(device, "common", "fullscreen", "blit");
        let recipe = Recipe { switches: &[("DECODE_SRGB", decode_srgb)], ..Recipe::new(&module, format) };
        Self { pipeline: recipe.build(device), sampler: smooth_sampler(device) }
    }

    pub fn draw(
        &self,
        device: &Device,
        encoder: &mut wgpu::CommandEncoder,
        from: &TextureView,
        to: &TextureView,
    ) {
        let resources =
            [wgpu::BindingResource::TextureView(from), wgpu::BindingResource::Sampler(&self.sampler)];
        let mut pass = draw_over(encoder, to, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind_group(device, &self.pipeline.get_bind_group_layout(0), resources), &[]);
        pass.draw(0..3, 0..1);
    }
}

pub(crate) fn smooth_sampler(device: &Device) -> wgpu::Sampler {
    let smooth = wgpu::FilterMode::Linear;
    device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: smooth,
        min_filter: smooth,
        ..Default::default()
    })
}

/// Shows a [`Target`] on a window's surface, with the same colours whatever the surface's format.
pub struct Presenter(Blit);

impl Presenter {
    pub fn new(device: &Device, surface_format: TextureFormat) -> Self {
        let is_float = matches!(surface_format, TextureFormat::Rgba16Float | TextureFormat::Rg11b10Ufloat);
        Self(Blit::new(device, surface_format, surface_format.is_srgb() || is_float))
    }

    pub fn present(&self, device: &Device, queue: &wgpu::Queue, target: &Target, surface: &TextureView) {
        let mut encoder = device.create_command_encoder(&Default::default());
        self.0.draw(device, &mut encoder, target.color_view(), surface);
        queue.submit([encoder.finish()]);
    }
}
