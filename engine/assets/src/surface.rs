//! What can be laid on a model in place of its own material: a material file, or a plain image.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use diorama_scene::{AssetRef, Color, json};
use glam::{Affine2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::DataFile;
use crate::gltf::Files;
use crate::{
    AlphaMode, AssetError, ModelAsset, Region, Sampler, SurfaceMaterial, SurfaceShader, Texture, builtin,
    paths,
};

pub const MATERIAL_SUFFIX: &str = ".material.json";
/// Tells a surface from a model among the loaded assets.
pub(crate) const PREFIX: &str = "surface:";

/// A material that objects share. Each number and colour multiplies its map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MaterialFile {
    /// The colour of the surface.
    pub base_color: Color,
    /// An image of its colours.
    pub base_color_map: Option<AssetRef>,
    /// 0 for plastic, wood or stone; 1 for bare metal.
    #[schemars(range(min = 0, max = 1))]
    pub metallic: f32,
    /// 0 for a mirror finish; 1 for a matte one.
    #[schemars(range(min = 0, max = 1))]
    pub roughness: f32,
    /// An image with roughness in green and metalness in blue.
    pub metallic_roughness_map: Option<AssetRef>,
    /// An image of its bumps, whose green points up.
    pub normal_map: Option<AssetRef>,
    /// How deep the bumps look.
    #[schemars(range(min = -4, max = 4))]
    pub normal_strength: f32,
    /// An image whose red says how much of the surrounding light reaches each point.
    pub occlusion_map: Option<AssetRef>,
    /// The colour that it glows with, whatever the light.
    pub emissive: Color,
    /// Multiplies the glow. Above 1, it feeds the bloom effect.
    #[schemars(range(min = 0, max = 10_000))]
    pub emissive_strength: f32,
    /// An image of where it glows.
    pub emissive_map: Option<AssetRef>,
    /// What alpha does.
    pub alpha_mode: Transparency,
    /// The alpha below which a mask cuts a hole.
    #[schemars(range(min = 0, max = 1), extend("when" = {"alpha_mode": ["mask"]}))]
    pub alpha_cutoff: f32,
    /// Whether it shows from behind too.
    pub double_sided: bool,
    /// Whether it shows its colours as they are, with no light or shade.
    pub unlit: bool,
    /// How many times the maps repeat, across and down.
    #[schemars(with = "[f32; 2]")]
    pub tiling: Vec2,
    /// Slides the maps, in whole images.
    #[schemars(with = "[f32; 2]")]
    pub offset: Vec2,
    /// A surface shader that changes what the fields above give.
    #[schemars(extend("suffixes" = [".wgsl"]))]
    pub shader: Option<AssetRef>,
    /// Values for the parameters that the shader declares.
    pub parameters: json::Object,
    /// What a later version wrote, kept as it is.
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: json::Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Transparency {
    /// Nothing.
    Opaque,
    /// Cuts holes where it is low, as for leaves.
    Mask,
    /// Lets what is behind show through, as for glass.
    Blend,
}

impl Default for MaterialFile {
    fn default() -> Self {
        Self {
            base_color: Color::WHITE,
            base_color_map: None,
            metallic: 0.0,
            roughness: 0.6,
            metallic_roughness_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive: Color([0.0, 0.0, 0.0, 1.0]),
            emissive_map: None,
            alpha_mode: Transparency::Opaque,
            double_sided: false,
            unlit: false,
            normal_strength: 1.0,
            emissive_strength: 1.0,
            alpha_cutoff: 0.5,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            shader: None,
            parameters: json::Object::new(),
            unknown: json::Object::new(),
        }
    }
}

impl DataFile for MaterialFile {
    const SUFFIX: &'static str = MATERIAL_SUFFIX;
    const FORMAT: &'static str = "diorama-material";
    const NOUN: &'static str = "material";

    fn unknown(&mut self) -> &mut json::Object {
        &mut self.unknown
    }
}

impl MaterialFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, AssetError> {
        Self::from_bytes(bytes)
    }

    /// The file's text, without defaults.
    pub fn to_text(&self) -> String {
        self.text()
    }
}

/// The materials that need no file, by their `builtin:` names.
pub fn material_presets() -> &'static BTreeMap<String, MaterialFile> {
    static PRESETS: LazyLock<BTreeMap<String, MaterialFile>> =
        LazyLock::new(|| json::parse(include_str!("presets.json")).expect("the presets are valid"));
    &PRESETS
}

/// A model with one region and no parts. One that cannot be loaded is chequered, and has a warning.
pub(crate) fn load(path: &str, files: &mut Files) -> ModelAsset {
    let material = match material_presets().get(path) {
        Some(preset) => Ok(of_fields(preset, files)),
        None if path.ends_with(MATERIAL_SUFFIX) => of_file(path, files),
        None => of_image(path, files),
    };
    let material = material.unwrap_or_else(|cause| {
        files.warn(path, format!("Cannot load the material {path}: {cause}. {}", cause.advice()));
        SurfaceMaterial { base_color_map: Some(builtin::chequer()), ..plain() }
    });
    ModelAsset {
        files: files.read.clone(),
        warnings: files.notices.iter().map(|notice| notice.message.clone()).collect(),
        ..ModelAsset::new(Vec::new(), vec![Region { name: "default".into(), material }])
    }
}

fn plain() -> SurfaceMaterial {
    SurfaceMaterial { base_color: glam::Vec4::ONE, ..SurfaceMaterial::default() }
}

fn of_image(path: &str, files: &mut Files) -> Result<SurfaceMaterial, AssetError> {
    let map = texture(path, true, Affine2::IDENTITY, files)?;
    let has_holes = map.image.pixels().any(|pixel| pixel[3] < 128);
    let alpha_mode = if has_holes { AlphaMode::Mask { cutoff: 0.5 } } else { AlphaMode::Opaque };
    Ok(SurfaceMaterial { base_color_map: Some(map), alpha_mode, ..plain() })
}

fn of_file(path: &str, files: &mut Files) -> Result<SurfaceMaterial, AssetError> {
    let file = MaterialFile::parse(&files.read(&paths::normalize(path).ok_or(AssetError::Outside)?)?)?;
    Ok(of_fields(&file, files))
}

fn of_fields(file: &MaterialFile, files: &mut Files) -> SurfaceMaterial {
    let image_from_uv = Affine2::from_translation(file.offset) * Affine2::from_scale(file.tiling);
    let mut map = |path: &Option<AssetRef>, is_color| {
        let path = path.as_ref()?.as_str();
        let warn = |cause: AssetError| format!("Cannot load the texture {path}: {cause}. {}", cause.advice());
        texture(path, is_color, image_from_uv, files).map_err(|cause| files.warn(path, warn(cause))).ok()
    };
    let emissive_map = map(&file.emissive_map, true);
    let has_lost_glow = file.emissive_map.is_some() && emissive_map.is_none();
    let glow = if has_lost_glow { 0.0 } else { file.emissive_strength.clamp(0.0, 1e4) };
    SurfaceMaterial {
        base_color: file.base_color.to_linear().into(),
        metallic: file.metallic.clamp(0.0, 1.0),
        roughness: file.roughness.clamp(0.0, 1.0),
        emissive: Vec3::from_slice(&file.emissive.to_linear()) * glow,
        normal_scale: file.normal_strength,
        alpha_mode: match file.alpha_mode {
            Transparency::Opaque => AlphaMode::Opaque,
            Transparency::Mask => AlphaMode::Mask { cutoff: file.alpha_cutoff },
            Transparency::Blend => AlphaMode::Blend,
        },
        double_sided: file.double_sided,
        unlit: file.unlit,
        base_color_map: map(&file.base_color_map, true)
            .or_else(|| file.base_color_map.is_some().then(builtin::chequer)),
        metallic_roughness_map: map(&file.metallic_roughness_map, false),
        normal_map: map(&file.normal_map, false),
        occlusion_map: map(&file.occlusion_map, false),
        emissive_map,
        shader: file
            .shader
            .clone()
            .map(|source| SurfaceShader { source, parameters: file.parameters.clone() }),
        ..plain()
    }
}

fn texture(
    path: &str,
    is_color: bool,
    image_from_uv: Affine2,
    files: &mut Files,
) -> Result<Texture, AssetError> {
    let path = paths::normalize(path).ok_or(AssetError::Outside)?;
    let image = files.image(&path, is_color)?;
    let sampler = files.settings(&path).filtering.apply(Sampler::default());
    Ok(Texture { image, sampler, uses_second_uvs: false, image_from_uv })
}
