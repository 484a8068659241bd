//! Assimp's materials as glTF's.

use std::io::Cursor;

use diorama_assets::{gltf::Writer, paths};
use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use russimp::sys::{
    aiTextureType_aiTextureType_AMBIENT_OCCLUSION as OCCLUSION,
    aiTextureType_aiTextureType_BASE_COLOR as BASE_COLOR, aiTextureType_aiTextureType_DIFFUSE as DIFFUSE,
    aiTextureType_aiTextureType_EMISSION_COLOR as EMISSION, aiTextureType_aiTextureType_EMISSIVE as EMISSIVE,
    aiTextureType_aiTextureType_HEIGHT as HEIGHT, aiTextureType_aiTextureType_NORMAL_CAMERA as NORMAL_CAMERA,
    aiTextureType_aiTextureType_NORMALS as NORMALS, aiTextureType_aiTextureType_OPACITY as OPACITY,
};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::raw::{Image, Material, Scene};

/// What Assimp calls the material that it makes up for meshes that have none.
const MADE_UP: &str = "DefaultMaterial";

pub(super) struct Materials<'a> {
    sources: Vec<Material<'a>>,
    embedded: Vec<Image<'a>>,
    written: FxHashMap<usize, Option<usize>>,
    textures: FxHashMap<String, usize>,
}

impl<'a> Materials<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (written, textures) = Default::default();
        Self { sources: scene.materials().collect(), embedded: scene.images().collect(), written, textures }
    }

    /// The glTF index of one of the scene's materials, which is written when it is first asked for.
    pub fn get(&mut self, number: usize, writer: &mut Writer) -> Option<usize> {
        if !self.written.contains_key(&number) {
            let material = self.describe(*self.sources.get(number)?, writer);
            self.written.insert(number, material.map(|material| writer.push("materials", material)));
        }
        self.written[&number]
    }

    fn describe(&mut self, source: Material, writer: &mut Writer) -> Option<Value> {
        let number = |key| source.numbers(key, 0).map(|[number]| number);
        let color = |key| source.numbers(key, 0).map(|color| Vec3::from(color).clamp(Vec3::ZERO, Vec3::ONE));
        let name = source.text("?mat.name", 0).filter(|name| name != MADE_UP);
        let base_map = self.map(source, &[BASE_COLOR, DIFFUSE], writer);
        if name.is_none() && base_map.is_none() {
            return None;
        }
        let emissive_map = self.map(source, &[EMISSION, EMISSIVE], writer);
        // In the programs that write these formats, a map replaces its colour rather than tinting it.
        let unless_mapped = |key, map: &Option<Value>, default| {
            map.as_ref().map_or(color(key).unwrap_or(default), |_| Vec3::ONE)
        };
        // No one means a surface to be invisible: exporters that write zero have the scale backwards.
        let opacity = number("$mat.opacity").filter(|&opacity| opacity > 0.0).unwrap_or(1.0).min(1.0);
        let is_cut_out = source.text("$tex.file", OPACITY).is_some();
        let by_shininess =
            number("$mat.shininess").map(|power| 1.0 - (power / 1000.0).clamp(0.0, 1.0).sqrt());
        let roughness = number("$mat.roughnessFactor").filter(|&roughness| roughness > 0.0).or(by_shininess);
        Some(json!({
            "name": name.unwrap_or_else(|| "default".into()),
            "pbrMetallicRoughness": {
                "baseColorFactor": unless_mapped("$clr.diffuse", &base_map, Vec3::ONE).extend(opacity),
                "baseColorTexture": base_map,
                "metallicFactor": number("$mat.metallicFactor").unwrap_or(0.0),
                "roughnessFactor": roughness.unwrap_or(0.6),
            },
            "emissiveFactor": unless_mapped("$clr.emissive", &emissive_map, Vec3::ZERO),
            "emissiveTexture": emissive_map,
            "normalTexture": self.map(source, &[NORMALS, NORMAL_CAMERA, HEIGHT], writer),
            "occlusionTexture": self.map(source, &[OCCLUSION], writer),
            "alphaMode": if opacity < 1.0 { "BLEND" } else if is_cut_out { "MASK" } else { "OPAQUE" },
            "doubleSided": number("$mat.twosided").is_some_and(|flag| flag != 0.0),
        }))
    }

    /// A reference to the texture in the first of `slots` that has one.
    fn map(&mut self, source: Material, slots: &[u32], writer: &mut Writer) -> Option<Value> {
        let (slot, name) = slots.iter().find_map(|&slot| Some((slot, source.text("$tex.file", slot)?)))?;
        let index = *self.textures.entry(name).or_insert_with_key(|name| {
            let image = match find_embedded(&self.embedded, name).and_then(file_of) {
                Some(bytes) => json!({"bufferView": writer.view(&bytes)}),
                None => json!({"uri": paths::to_uri(name)}),
            };
            let image = writer.push("images", image);
            writer.push("textures", json!({"source": image}))
        });
        let is_second = source.numbers("$tex.uvwsrc", slot) == Some([1.0]);
        let [u, v, width, height] = source.numbers("$tex.uvtrafo", slot).unwrap_or([0.0, 0.0, 1.0, 1.0]);
        // V points up in Assimp, and down in glTF.
        let transform = json!({"offset": [u, 1.0 - height - v], "scale": [width, height]});
        writer.uses_extension("KHR_texture_transform");
        Some(
            json!({"index": index, "texCoord": u8::from(is_second), "extensions": {"KHR_texture_transform": transform}}),
        )
    }
}

fn find_embedded<'a>(images: &'a [Image<'a>], name: &str) -> Option<&'a Image<'a>> {
    if let Some(number) = name.strip_prefix('*') {
        return images.get(number.parse::<usize>().ok()?);
    }
    let has_file_name =
        |image: &&Image| image.name.rsplit(['/', '\\']).next() == name.rsplit(['/', '\\']).next();
    images.iter().find(|image| image.name == name).or_else(|| images.iter().find(has_file_name))
}

fn file_of(image: &Image) -> Option<Vec<u8>> {
    let Some((width, height)) = image.size else { return Some(image.bytes.to_vec()) };
    let pixels =
        image.bytes.as_chunks().0.iter().flat_map(|&[blue, green, red, alpha]| [red, green, blue, alpha]);
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_raw(width, height, pixels.collect())?.write_to(&mut file, ImageFormat::Png).ok()?;
    Some(file.into_inner())
}
