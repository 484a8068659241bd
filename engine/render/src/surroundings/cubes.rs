//! Cube maps: making them from images, and blurring them for rough surfaces.

use diorama_assets::sky::{Sky, SkyImage};
use glam::UVec2;
use wgpu::{
    BindingResource, CommandEncoder, Queue, ShaderStages, Texture, TextureFormat, TextureView,
    TextureViewDimension,
};

use crate::blit::{Blit, slice};
use crate::passes::{FILTERING, bind_group, draw_over, plain_texture, texture_binding, write_layer};
use crate::shader_manager::{Recipe, Shaders};
use crate::target::{LIGHT_FORMAT, SCENE_FORMAT};

const BLURRED_SIDE: u32 = 256;
/// Up to `AMBIENT_LEVEL` in `cube.wgsl`.
const BLURRED_LEVELS: u32 = 6;
/// Of a cube that is made from a panorama.
const LARGEST_SIDE: u32 = 2048;

pub(super) struct Cubes {
    shaders: Shaders,
    queue: Queue,
    pub blit: Blit,
}

impl Cubes {
    pub fn new(shaders: &Shaders, queue: &Queue) -> Self {
        Self { shaders: shaders.clone(), queue: queue.clone(), blit: Blit::new(shaders) }
    }

    /// One cube with every level.
    pub fn sharp(&self, side: u32, format: TextureFormat) -> Texture {
        self.create(side, format, 1, side.ilog2() + 1)
    }

    /// With no cubes, a single texel to bind.
    pub fn blurred(&self, count: u32) -> Texture {
        match count {
            0 => self.sharp(1, LIGHT_FORMAT),
            _ => self.create(BLURRED_SIDE, LIGHT_FORMAT, count, BLURRED_LEVELS),
        }
    }

    /// The error is the largest side that the adapter allows.
    pub fn of_sky(&self, encoder: &mut CommandEncoder, sky: &Sky) -> Result<Texture, u32> {
        let (first, max_side) = (&sky.images[0], self.shaders.device.limits().max_texture_dimension_2d);
        if first.width.max(first.height) > max_side {
            return Err(max_side);
        }
        let format = if first.is_light { LIGHT_FORMAT } else { SCENE_FORMAT };
        let is_panorama = sky.images.len() == 1;
        let cube = self
            .sharp(if is_panorama { (first.width / 3).clamp(16, LARGEST_SIDE) } else { first.width }, format);
        if is_panorama {
            self.unwrap(encoder, first, &cube);
        } else {
            (0..)
                .zip(&sky.images)
                .for_each(|(face, image)| write_layer(&self.queue, &cube, face, &image.bytes));
        }
        self.blit.fill_levels(encoder, &cube);
        Ok(cube)
    }

    /// Fills the cube at `index` of `blurred`.
    pub fn blur(&self, encoder: &mut CommandEncoder, sharp: &Texture, blurred: &Texture, index: u32) {
        let entries = [texture_binding(TextureViewDimension::Cube), FILTERING];
        let layout = self.shaders.layout(entries.map(|binding| (ShaderStages::FRAGMENT, binding)));
        let source = view_as(sharp, TextureViewDimension::Cube);
        let resources = [BindingResource::TextureView(&source), BindingResource::Sampler(&self.blit.sampler)];
        let group = bind_group(&self.shaders.device, &layout, resources);
        let recipe = Recipe::fullscreen("cube_blur", &[&layout], LIGHT_FORMAT);
        for instance in 0..BLURRED_LEVELS * 6 {
            self.draw(
                encoder,
                &recipe,
                &group,
                &slice(blurred, index * 6 + instance % 6, instance / 6),
                instance,
            );
        }
    }

    fn unwrap(&self, encoder: &mut CommandEncoder, panorama: &SkyImage, cube: &Texture) {
        let device = &self.shaders.device;
        let flat =
            device.create_texture(&plain_texture(UVec2::new(panorama.width, panorama.height), cube.format()));
        write_layer(&self.queue, &flat, 0, &panorama.bytes);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let source = slice(&flat, 0, 0);
        let group = bind_group(
            device,
            &self.blit.layout,
            [BindingResource::TextureView(&source), BindingResource::Sampler(&sampler)],
        );
        let recipe = Recipe::fullscreen("cube_from_panorama", &[&self.blit.layout], cube.format());
        (0..6).for_each(|face| self.draw(encoder, &recipe, &group, &slice(cube, face, 0), face));
    }

    fn draw(
        &self,
        encoder: &mut CommandEncoder,
        recipe: &Recipe,
        group: &wgpu::BindGroup,
        to: &TextureView,
        instance: u32,
    ) {
        let mut pass = draw_over(encoder, to, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.shaders.pipeline(recipe));
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, instance..instance + 1);
    }

    fn create(&self, side: u32, format: TextureFormat, count: u32, mip_level_count: u32) -> Texture {
        let mut descriptor =
            wgpu::TextureDescriptor { mip_level_count, ..plain_texture(UVec2::splat(side), format) };
        descriptor.size.depth_or_array_layers = count * 6;
        self.shaders.device.create_texture(&descriptor)
    }
}

pub(super) fn view_as(texture: &Texture, dimension: TextureViewDimension) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() })
}
