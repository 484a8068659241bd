//! Materials, and the images and samplers that they use.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index, Root};
use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::accessors::Buffers;
use super::files::{Failure, decode_data_uri};
use super::nodes::MaterialChoice;
use super::{Files, entry};
use crate::settings::Filtering;
use crate::{AlphaMode, AssetError, Filter, Region, Sampler, SurfaceMaterial, Texture, Wrap, builtin};

pub(super) fn regions(
    root: &Root,
    used: &[MaterialChoice],
    buffers: &Buffers,
    files: &mut Files,
) -> Result<Vec<Region>, AssetError> {
    let mut reader = Reader { root, buffers, files, images: FxHashMap::default() };
    let mut names = FxHashSet::default();
    let mut regions = Vec::new();
    for &choice in used {
        let (mut name, material) = match choice {
            Some(index) => {
                let material = entry(root, index, "material")?;
                let name = material.name.clone().filter(|name| !name.is_empty());
                (name.unwrap_or_else(|| format!("material {}", index.value())), reader.material(material)?)
            }
            // The format asks for rough metal here, which only looks like a mistake.
            None => {
                ("default".into(), SurfaceMaterial { base_color: Vec4::ONE, ..SurfaceMaterial::default() })
            }
        };
        while !names.insert(name.clone()) {
            name = format!("{name} {}", regions.len());
        }
        regions.push(Region { name, material });
    }
    Ok(regions)
}

struct Reader<'a, 'files> {
    root: &'a Root,
    buffers: &'a Buffers<'a>,
    files: &'a mut Files<'files>,
    /// By index, and whether it is used as colour.
    images: FxHashMap<(usize, bool), Option<Image>>,
}

type Image = (Arc<RgbaImage>, Filtering);

impl Reader<'_, '_> {
    fn material(&mut self, material: &json::Material) -> Result<SurfaceMaterial, AssetError> {
        let pbr = &material.pbr_metallic_roughness;
        let extensions = material.extensions.as_ref();
        let strength = extensions.and_then(|all| all.emissive_strength.as_ref());
        let strength = strength.map_or(1.0, |strength| strength.emissive_strength.0.clamp(0.0, 1e6));
        // The crate has three types of texture reference, whose JSON is alike.
        let mut map = |reference: serde_json::Result<Value>, is_color| {
            self.texture(&reference.unwrap_or_default(), is_color)
        };
        let base_color_map = map(serde_json::to_value(&pbr.base_color_texture), true)?;
        let emissive_map = map(serde_json::to_value(&material.emissive_texture), true)?;
        let lost_emissive_map = material.emissive_texture.is_some() && emissive_map.is_none();
        let emissive = Vec3::from(material.emissive_factor.0).clamp(Vec3::ZERO, Vec3::ONE) * strength;
        Ok(SurfaceMaterial {
            base_color: Vec4::from(pbr.base_color_factor.0).clamp(Vec4::ZERO, Vec4::ONE),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            emissive: if lost_emissive_map { Vec3::ZERO } else { emissive },
            normal_scale: material.normal_texture.as_ref().map_or(1.0, |map| map.scale.clamp(-100.0, 100.0)),
            occlusion_strength: material
                .occlusion_texture
                .as_ref()
                .map_or(1.0, |map| map.strength.0.clamp(0.0, 1.0)),
            alpha_mode: match material.alpha_mode {
                Valid(json::material::AlphaMode::Blend) => AlphaMode::Blend,
                Valid(json::material::AlphaMode::Mask) => {
                    AlphaMode::Mask { cutoff: material.alpha_cutoff.unwrap_or_default().0 }
                }
                _ => AlphaMode::Opaque,
            },
            double_sided: material.double_sided,
            unlit: extensions.is_some_and(|all| all.unlit.is_some()),
            base_color_map: base_color_map
                .or_else(|| pbr.base_color_texture.is_some().then(builtin::chequer)),
            metallic_roughness_map: map(serde_json::to_value(&pbr.metallic_roughness_texture), false)?,
            normal_map: map(serde_json::to_value(&material.normal_texture), false)?,
            occlusion_map: map(serde_json::to_value(&material.occlusion_texture), false)?,
            emissive_map,
            shader: None,
        })
    }

    /// `None` for a null reference, and for one whose image cannot be used.
    fn texture(&mut self, reference: &Value, is_color: bool) -> Result<Option<Texture>, AssetError> {
        let Some(index) = reference["index"].as_u64() else { return Ok(None) };
        let texture = entry(self.root, Index::<json::Texture>::new(index as u32), "texture")?;
        let Some((image, filtering)) = self.image(texture.source, is_color) else { return Ok(None) };
        let sampler = match texture.sampler {
            Some(index) => sampler(entry(self.root, index, "sampler")?),
            None => Sampler::default(),
        };
        let transform = reference["extensions"]["KHR_texture_transform"].clone();
        let transform: TextureTransform = serde_json::from_value(transform).unwrap_or_default();
        let uv_set = transform.tex_coord.map(u64::from).or(reference["texCoord"].as_u64());
        // glTF turns counter-clockwise with V pointing down.
        let image_from_uv = Affine2::from_scale_angle_translation(
            transform.scale.0.into(),
            -transform.rotation.0,
            transform.offset.0.into(),
        );
        Ok(Some(Texture {
            image,
            sampler: filtering.apply(sampler),
            uses_second_uvs: uv_set == Some(1),
            image_from_uv,
        }))
    }

    fn image(&mut self, index: Index<json::Image>, is_color: bool) -> Option<Image> {
        if let Some(image) = self.images.get(&(index.value(), is_color)) {
            return image.clone();
        }
        let image = self.load_image(index, is_color).map_err(|Failure { path, cause }| {
            let what = if path == self.files.model_path { "an image inside" } else { "the texture" };
            self.files.warn(&path, format!("Cannot load {what} {path}: {cause}. {}", cause.advice()));
        });
        self.images.entry((index.value(), is_color)).or_insert(image.ok()).clone()
    }

    fn load_image(&mut self, index: Index<json::Image>, is_color: bool) -> Result<Image, Failure> {
        let images = self.files.images;
        let embedded = match self.root.get(index) {
            Some(json::Image { uri: Some(uri), .. }) => match decode_data_uri(uri) {
                Some(bytes) => bytes.and_then(|bytes| images.embedded(&bytes, is_color)),
                None => return self.files.image_file(uri, is_color),
            },
            Some(json::Image { buffer_view: Some(view), .. }) => {
                self.buffers.view(*view).and_then(|bytes| images.embedded(bytes, is_color))
            }
            _ => Err(AssetError::Unsupported("a texture has no image in a supported format".into())),
        };
        embedded
            .map(|image| (image, Filtering::Auto))
            .map_err(|cause| Failure { path: self.files.model_path.clone(), cause })
    }
}

fn sampler(sampler: &json::texture::Sampler) -> Sampler {
    use Filter::{Linear, Nearest};
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let (minify, mipmaps) = match sampler.min_filter {
        Some(Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Valid(MinFilter::Linear)) => (Linear, None),
        Some(Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        Some(Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let magnify = if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Nearest } else { Linear };
    Sampler { wrap: [wrap(sampler.wrap_s), wrap(sampler.wrap_t)], magnify, minify, mipmaps }
}
