//! Stretching one texture over another.

use wgpu::{BindGroupLayout, CommandEncoder, Device, ShaderStages, TextureFormat, TextureView};

use crate::Target;
use crate::passes::{FILTERING, bind_group, draw_over, texture_binding};
use crate::shader_manager::{Recipe, Shaders};

#[derive(Clone)]
pub(crate) struct Blit {
    shaders: Shaders,
    pub layout: BindGroupLayout,
    pub sampler: wgpu::Sampler,
}

impl Blit {
    pub fn new(shaders: &Shaders) -> Self {
        let entries = [texture_binding(wgpu::TextureViewDimension::D2), FILTERING];
        let layout = shaders.layout(entries.map(|binding| (ShaderStages::FRAGMENT, binding)));
        let sampler = shaders.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self { shaders: shaders.clone(), layout, sampler }
    }

    pub fn recipe(&self, color: impl Into<wgpu::ColorTargetState>, decode_srgb: bool) -> Recipe {
        Recipe::fullscreen("blit", &[&self.layout], color).with(&[("DECODE_SRGB", decode_srgb)])
    }

    pub fn bind(&self, from: &TextureView) -> wgpu::BindGroup {
        let resources =
            [wgpu::BindingResource::TextureView(from), wgpu::BindingResource::Sampler(&self.sampler)];
        bind_group(&self.shaders.device, &self.layout, resources)
    }

    pub fn draw(&self, encoder: &mut CommandEncoder, from: &TextureView, to: &TextureView) {
        self.draw_with(&self.recipe(to.texture().format(), false), encoder, from, to);
    }

    /// Draws each smaller level of every layer from the one above, so sRGB images are averaged in linear light.
    pub fn fill_levels(&self, encoder: &mut CommandEncoder, texture: &wgpu::Texture) {
        for layer in 0..texture.depth_or_array_layers() {
            for level in 1..texture.mip_level_count() {
                self.draw(encoder, &slice(texture, layer, level - 1), &slice(texture, layer, level));
            }
        }
    }

    fn draw_with(&self, recipe: &Recipe, encoder: &mut CommandEncoder, from: &TextureView, to: &TextureView) {
        let mut pass = draw_over(encoder, to, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.shaders.pipeline(recipe));
        pass.set_bind_group(0, &self.bind(from), &[]);
        pass.draw(0..3, 0..1);
    }
}

/// One level of one layer.
pub(crate) fn slice(texture: &wgpu::Texture, layer: u32, level: u32) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

/// Shows a [`Target`] on a window's surface, with the same colours whatever the surface's format.
pub struct Presenter {
    blit: Blit,
    recipe: Recipe,
}

impl Presenter {
    pub fn new(device: &Device, surface_format: TextureFormat) -> Self {
        let is_float = matches!(surface_format, TextureFormat::Rgba16Float | TextureFormat::Rg11b10Ufloat);
        let blit = Blit::new(&Shaders::new(device));
        Self { recipe: blit.recipe(surface_format, surface_format.is_srgb() || is_float), blit }
    }

    pub fn present(&self, device: &Device, queue: &wgpu::Queue, target: &Target, surface: &TextureView) {
        let mut encoder = device.create_command_encoder(&Default::default());
        self.blit.draw_with(&self.recipe, &mut encoder, target.color_view(), surface);
        queue.submit([encoder.finish()]);
    }
}
