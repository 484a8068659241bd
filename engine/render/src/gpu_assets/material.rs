use std::num::NonZeroU64;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use diorama_assets::{AlphaMode, Sampler, SurfaceMaterial, Texture};
use glam::{Affine2, Vec3};
use wgpu::{BindingResource, BindingType, Buffer, Device, ShaderStages};

use super::model::PLACEMENT_BYTES;
use super::textures::{GpuImage, Textures};
use crate::buffer::filled_buffer;
use crate::effects::Parameters;
use crate::passes::{FILTERING, bind_group, buffer_binding, texture_binding};
use crate::shader_manager::{CheckedShader, Program, Shaders};

const MAP_COUNT: usize = 5;
pub(crate) const PLAIN_SURFACE: Program = Program::Builtin("plain_surface");

/// What a material needs of its pipeline. Shaders leave out the work for what it lacks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    pub base_color_map: bool,
    /// Any of the other four maps.
    pub detail_maps: bool,
    pub masked: bool,
    pub unlit: bool,
    pub double_sided: bool,
}

#[derive(Clone)]
pub(crate) struct GpuMaterial {
    pub bind_group: wgpu::BindGroup,
    pub program: Program,
    pub features: Features,
    pub blended: bool,
    /// Marks the images as in use.
    _images: Vec<Arc<GpuImage>>,
}

/// `Material` in `material.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    base_color: [f32; 4],
    emissive: Vec3,
    metallic: f32,
    roughness: f32,
    /// Zero without a normal map.
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    /// Whether alpha from the model counts as opacity, then padding.
    blended: [u32; 4],
    /// For each map, two rows of its transform; the first ends with its UV set.
    image_from_uv_rows: [[[f32; 4]; 2]; MAP_COUNT],
}

pub(super) struct Materials {
    device: Device,
    pub layout: wgpu::BindGroupLayout,
    pub textures: Textures,
    no_parameters: Buffer,
    pub no_deforming: Buffer,
}

impl Materials {
    pub fn new(shaders: &Shaders, queue: &wgpu::Queue) -> Self {
        let uniform = wgpu::BufferBindingType::Uniform;
        let placement = BindingType::Buffer { ty: uniform, has_dynamic_offset: true, min_binding_size: None };
        let map = [texture_binding(wgpu::TextureViewDimension::D2), FILTERING];
        let values = [buffer_binding(uniform)];
        let for_fragments = values.into_iter().chain(map.repeat(MAP_COUNT)).chain(values);
        let entries = [(ShaderStages::VERTEX, placement)]
            .into_iter()
            .chain(for_fragments.map(|ty| (ShaderStages::FRAGMENT, ty)))
            .chain([(
                ShaderStages::VERTEX,
                buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }),
            )]);
        Self {
            device: shaders.device.clone(),
            layout: shaders.layout(entries),
            textures: Textures::new(shaders, queue),
            no_deforming: filled_buffer(&shaders.device, &[0.0_f32; 4], wgpu::BufferUsages::STORAGE),
            no_parameters: filled_buffer(
                &shaders.device,
                &Parameters::default(),
                wgpu::BufferUsages::UNIFORM,
            ),
        }
    }

    /// `placements` holds the matrices of the model's parts, which share the bind group, and `deforming` the rows of `posing.wgsl`.
    pub fn upload(
        &mut self,
        material: &SurfaceMaterial,
        shader: Option<&(Arc<CheckedShader>, Parameters)>,
        [placements, deforming]: [&Buffer; 2],
    ) -> GpuMaterial {
        let maps: [(Option<&Texture>, bool); MAP_COUNT] = [
            (material.base_color_map.as_ref(), true),
            (material.metallic_roughness_map.as_ref(), false),
            (material.normal_map.as_ref(), false),
            (material.occlusion_map.as_ref(), false),
            (material.emissive_map.as_ref(), true),
        ];
        let blended = material.alpha_mode == AlphaMode::Blend;
        let cutoff = if let AlphaMode::Mask { cutoff } = material.alpha_mode { Some(cutoff) } else { None };
        let uniform = Uniform {
            base_color: material.base_color.to_array(),
            emissive: material.emissive,
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: if material.normal_map.is_some() { material.normal_scale } else { 0.0 },
            occlusion_strength: material.occlusion_strength,
            alpha_cutoff: cutoff.unwrap_or(0.0),
            blended: [blended.into(), 0, 0, 0],
            image_from_uv_rows: maps.map(|(map, _)| image_from_uv_rows(map)),
        };
        let uniform = filled_buffer(&self.device, &[uniform], wgpu::BufferUsages::UNIFORM);

        let images = maps.map(|(map, is_srgb)| self.textures.image(map.map(|map| &map.image), is_srgb));
        let samplers =
            maps.map(|(map, _)| self.textures.sampler(map.map_or(Sampler::default(), |map| map.sampler)));
        let placement =
            wgpu::BufferBinding { buffer: placements, offset: 0, size: NonZeroU64::new(PLACEMENT_BYTES) };
        let mut resources = vec![BindingResource::Buffer(placement), uniform.as_entire_binding()];
        for (image, sampler) in images.iter().zip(&samplers) {
            resources.extend([BindingResource::TextureView(&image.view), BindingResource::Sampler(sampler)]);
        }
        let parameters =
            shader.map(|(_, values)| filled_buffer(&self.device, values, wgpu::BufferUsages::UNIFORM));
        resources.push(parameters.as_ref().unwrap_or(&self.no_parameters).as_entire_binding());
        resources.push(deforming.as_entire_binding());
        GpuMaterial {
            program: shader.map_or(PLAIN_SURFACE, |(shader, _)| Program::Custom(shader.clone())),
            bind_group: bind_group(&self.device, &self.layout, resources),
            features: Features {
                base_color_map: material.base_color_map.is_some(),
                detail_maps: maps[1..].iter().any(|(map, _)| map.is_some()),
                masked: cutoff.is_some(),
                unlit: material.unlit,
                double_sided: material.double_sided,
            },
            blended,
            _images: images.into(),
        }
    }
}

fn image_from_uv_rows(map: Option<&Texture>) -> [[f32; 4]; 2] {
    let [x, y, offset] = map.map_or(Affine2::IDENTITY, |map| map.image_from_uv).to_cols_array_2d();
    let uv_set = f32::from(map.is_some_and(|map| map.uses_second_uvs));
    [[x[0], y[0], offset[0], uv_set], [x[1], y[1], offset[1], 0.0]]
}
