use std::sync::Arc;

use diorama_scene::{AssetRef, json};
use glam::{Affine2, Vec3, Vec4};
use image::RgbaImage;

/// glTF's metal-rough material. Colours are linear, and each factor multiplies its map.
#[derive(Clone, Debug)]
pub struct SurfaceMaterial {
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    pub base_color_map: Option<Texture>,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_map: Option<Texture>,
    pub normal_map: Option<Texture>,
    pub occlusion_map: Option<Texture>,
    pub emissive_map: Option<Texture>,
    pub shader: Option<SurfaceShader>,
}

/// A project's `.wgsl` file, with values for its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct SurfaceShader {
    pub source: AssetRef,
    pub parameters: json::Object,
}

/// The matte light grey of the built-in shapes.
impl Default for SurfaceMaterial {
    fn default() -> Self {
        Self {
            base_color: Vec4::new(0.6, 0.6, 0.6, 1.0),
            metallic: 0.0,
            roughness: 0.6,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            base_color_map: None,
            metallic_roughness_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive_map: None,
            shader: None,
        }
    }
}

impl SurfaceMaterial {
    pub fn maps(&self) -> impl Iterator<Item = &Texture> {
        let Self { base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map, .. } =
            self;
        [base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map]
            .into_iter()
            .flatten()
    }

    pub(crate) fn maps_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        let Self { base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map, .. } =
            self;
        [base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map]
            .into_iter()
            .flatten()
    }
}

pub fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { (1.055 * value.powf(1.0 / 2.4) - 0.055).min(1.0) }
}

pub fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    Mask { cutoff: f32 },
    Blend,
}

/// An image, and how it is laid on a surface.
#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Arc<RgbaImage>,
    pub sampler: Sampler,
    pub uses_second_uvs: bool,
    pub image_from_uv: Affine2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// `None` samples the full-size image at any distance.
    pub mipmaps: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        let smooth = Filter::Linear;
        Self { wrap: [Wrap::Repeat; 2], magnify: smooth, minify: smooth, mipmaps: Some(smooth) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    Linear,
}
