//! Objects of a scene as one GLB file, for other programs.

use std::io::Cursor;
use std::sync::Arc;

use diorama_assets::gltf::Writer;
use diorama_assets::{
    AlphaMode, AssetError, Assets, Filter, ModelAsset, NodeLightKind, Progress, SurfaceMaterial, Texture,
    Wrap,
};
use diorama_components::{Camera, Light, LightKind, Material, Model, ProjectionKind};
use diorama_project::display_name;
use diorama_scene::{Handle, Scene};
use glam::{Affine2, Affine3A, Mat4, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

const LIGHTS: &str = "KHR_lights_punctual";

pub struct Glb {
    pub bytes: Vec<u8>,
    pub objects: usize,
    pub warnings: Vec<String>,
}

/// The active objects at and below `roots`, where they are in the world, with their textures inside.
pub fn export_glb(scene: &Scene, roots: &[Handle], assets: &Assets) -> Result<Glb, AssetError> {
    export_glb_until(scene, roots, assets, &Progress::default())
}

/// [`export_glb`], which counts its objects in `progress` and gives up if that is cancelled.
pub fn export_glb_until(
    scene: &Scene,
    roots: &[Handle],
    assets: &Assets,
    progress: &Progress,
) -> Result<Glb, AssetError> {
    let members =
        || roots.iter().flat_map(|&root| scene.subtree(root)).filter(|&object| scene.is_enabled(object));
    assets.preload(members().filter_map(|object| Some(scene.get::<Model>(object)?.source.as_str())));
    let (mut file, mut nodes, mut warnings) = (File::default(), FxHashMap::default(), Vec::new());
    let shapes = diorama_shapes::Shapes::of(scene);
    progress.expect(members().count());
    for object in members().take_while(|_| !progress.is_cancelled()) {
        let parent = scene.parent(object).and_then(|parent| nodes.get(&parent).copied());
        let own = scene.transform(object);
        let mut node = match scene.parent(object) {
            Some(_) if parent.is_none() => placed(scene.name(object), scene.world(object)),
            _ => {
                json!({"name": scene.name(object), "translation": own.position, "rotation": own.rotation, "scale": own.scale})
            }
        };
        if let Some(light) = scene.get::<Light>(object) {
            node["extensions"] = json!({LIGHTS: {"light": file.light(light)}});
        }
        if let Some(camera) = scene.get::<Camera>(object) {
            let half = camera.height / 2.0;
            let (kind, mut lens) = match camera.projection {
                ProjectionKind::Perspective => {
                    ("perspective", json!({"yfov": camera.fov_degrees.to_radians()}))
                }
                ProjectionKind::Orthographic => {
                    ("orthographic", json!({"xmag": half * camera.aspect.unwrap_or(1.0), "ymag": half}))
                }
            };
            (lens["znear"], lens["zfar"]) = (camera.near.into(), camera.far.into());
            node["camera"] = file.writer.push("cameras", json!({"type": kind, kind: lens})).into();
        }
        let node = file.writer.push_node(parent, node);
        nodes.insert(object, node);
        file.shapes(node, object, &shapes, assets);
        let kinds = scene.component_ids(object).map(|id| scene.registry().get(id).info.name);
        let flat = kinds.filter(|name| matches!(*name, "Sprite" | "Tilemap" | "Text"));
        warnings.extend(flat.map(|name| format!("Each {name} is left out: its node is empty.")));
        if let Some(model) = scene.get::<Model>(object).map(|model| assets.model(model.source.as_str())) {
            match &model.problem {
                Some(problem) => warnings.push(format!("{problem} It is left out.")),
                None => file.model(node, model, scene.get::<Material>(object), assets),
            }
        }
        progress.advance();
    }
    if progress.is_cancelled() {
        return Err(AssetError::Cancelled);
    }
    warnings.sort();
    warnings.dedup();
    if !file.lights.is_empty() {
        file.writer.uses_extension(LIGHTS);
        file.writer.json["extensions"] = json!({LIGHTS: {"lights": file.lights}});
    }
    Ok(Glb { bytes: file.writer.finish()?, objects: nodes.len(), warnings })
}

pub(crate) fn placed(name: &str, parent_from_node: Affine3A) -> Value {
    json!({"name": name, "matrix": Mat4::from(parent_from_node).to_cols_array()})
}

/// Whatever is used twice is written once.
#[derive(Default)]
pub(crate) struct File {
    pub writer: Writer,
    lights: Vec<Value>,
    /// By the address of a mesh, and of an image. `models` keeps those from being reused.
    primitives: FxHashMap<usize, Value>,
    images: FxHashMap<usize, usize>,
    models: Vec<Arc<ModelAsset>>,
    /// By list and text.
    entries: FxHashMap<(&'static str, String), usize>,
}

impl File {
    fn once(&mut self, list: &'static str, entry: Value) -> usize {
        *self.entries.entry((list, entry.to_string())).or_insert_with(|| self.writer.push(list, entry))
    }

    /// Parts that sit at the model's origin are the node's own mesh, and each other place gets a child.
    pub fn model(&mut self, node: usize, model: Arc<ModelAsset>, tint: Option<&Material>, assets: &Assets) {
        let materials: Vec<_> = model
            .regions
            .iter()
            .map(|region| {
                let Some(path) =
                    tint.and_then(|tint| tint.regions.get(&region.name).or(tint.source.as_ref()))
                else {
                    return self.material(&region.name, &region.material, tint);
                };
                let surface = assets.surface(path.as_str());
                self.models.push(surface.clone());
                self.material(display_name(path.as_str()), &surface.regions[0].material, tint)
            })
            .collect();
        let mut node_names = vec!["Mesh"; model.parts.len()];
        model.nodes.iter().for_each(|source| node_names[source.parts.clone()].fill(&source.name));
        let mut first = 0;
        for parts in model.parts.chunk_by(|a, b| a.model_from_part == b.model_from_part) {
            let primitives = parts.iter().filter(|part| !part.is_stand_in).map(|part| {
                let known = self.primitives.entry(Arc::as_ptr(&part.mesh).addr());
                let mut primitive = known.or_insert_with(|| self.writer.primitive(&part.mesh)).clone();
                primitive["material"] = materials[part.region].into();
                primitive
            });
            let mesh = json!({"primitives": primitives.collect::<Vec<_>>()});
            let owner = if parts[0].model_from_part == Affine3A::IDENTITY
                && self.writer.json["nodes"][node]["mesh"].is_null()
            {
                node
            } else {
                self.writer.push_node(Some(node), placed(node_names[first], parts[0].model_from_part))
            };
            self.writer.json["nodes"][owner]["mesh"] = self.once("meshes", mesh).into();
            first += parts.len();
        }
        self.models.push(model);
    }

    fn material(&mut self, name: &str, own: &SurfaceMaterial, tint: Option<&Material>) -> usize {
        let tint = tint.cloned().unwrap_or_default();
        let color = tint.base_color.map_or(own.base_color, |color| Vec4::from(color.to_linear()));
        let emissive = tint.emissive.map_or(own.emissive, |color| Vec3::from_slice(&color.to_linear()));
        let strength = emissive.max_element().max(1.0);
        let mut material = json!({
            "name": name,
            "pbrMetallicRoughness": {
                "baseColorFactor": color,
                "metallicFactor": tint.metallic.unwrap_or(own.metallic),
                "roughnessFactor": tint.roughness.unwrap_or(own.roughness),
            },
            "emissiveFactor": emissive / strength,
            "doubleSided": own.double_sided,
        });
        match own.alpha_mode {
            _ if tint.base_color.is_some() && color.w < 1.0 => material["alphaMode"] = "BLEND".into(),
            AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask { cutoff } => {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into())
            }
            AlphaMode::Opaque => {}
        }
        for (map, key) in [
            (&own.base_color_map, "baseColorTexture"),
            (&own.metallic_roughness_map, "metallicRoughnessTexture"),
        ] {
            if let Some(map) = map {
                material["pbrMetallicRoughness"][key] = self.texture(map);
            }
        }
        for (map, key, factor) in [
            (&own.normal_map, "normalTexture", Some(("scale", own.normal_scale))),
            (&own.occlusion_map, "occlusionTexture", Some(("strength", own.occlusion_strength))),
            (&own.emissive_map, "emissiveTexture", None),
        ] {
            let Some(map) = map else { continue };
            material[key] = self.texture(map);
            if let Some((name, value)) = factor {
                material[key][name] = value.into();
            }
        }
        if own.unlit {
            self.extend(&mut material, "KHR_materials_unlit", json!({}));
        }
        if strength > 1.0 {
            self.extend(
                &mut material,
                "KHR_materials_emissive_strength",
                json!({"emissiveStrength": strength}),
            );
        }
        self.once("materials", material)
    }

    fn extend(&mut self, entry: &mut Value, extension: &str, value: Value) {
        self.writer.uses_extension(extension);
        entry["extensions"][extension] = value;
    }

    fn texture(&mut self, map: &Texture) -> Value {
        let image = *self.images.entry(Arc::as_ptr(&map.image).addr()).or_insert_with(|| {
            let mut png = Cursor::new(Vec::new());
            map.image.write_to(&mut png, image::ImageFormat::Png).expect("a loaded image fits in a PNG");
            let view = self.writer.view(png.get_ref());
            self.writer.push("images", json!({"bufferView": view, "mimeType": "image/png"}))
        });
        // These are OpenGL's numbers, in which smooth is one more than nearest.
        let smooth = |filter| u32::from(filter == Filter::Linear);
        let minify = map.sampler.mipmaps.map_or(9728, |between| 9984 + 2 * smooth(between))
            + smooth(map.sampler.minify);
        let [wrap_s, wrap_t] = map.sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        let sampler = json!({"magFilter": 9728 + smooth(map.sampler.magnify), "minFilter": minify, "wrapS": wrap_s, "wrapT": wrap_t});
        let sampler = self.once("samplers", sampler);
        let texture = self.once("textures", json!({"source": image, "sampler": sampler}));
        let mut reference = json!({"index": texture, "texCoord": u8::from(map.uses_second_uvs)});
        if map.image_from_uv != Affine2::IDENTITY && map.image_from_uv.matrix2.determinant() != 0.0 {
            let (scale, angle, offset) = map.image_from_uv.to_scale_angle_translation();
            // A mirrored transform comes apart with its X negated, which is half a turn from this angle.
            let angle = if scale.x < 0.0 {
                map.image_from_uv.matrix2.y_axis.to_angle() - std::f32::consts::FRAC_PI_2
            } else {
                angle
            };
            self.extend(
                &mut reference,
                "KHR_texture_transform",
                json!({"offset": offset, "rotation": -angle, "scale": scale}),
            );
        }
        reference
    }

    fn light(&mut self, light: &Light) -> usize {
        let (outer, range) = (light.cone_degrees.to_radians() / 2.0, light.range.max(1e-4));
        let cone =
            json!({"innerConeAngle": outer * (1.0 - light.cone_fade.max(1e-3)), "outerConeAngle": outer});
        let (mut entry, kind) = match light.kind {
            LightKind::Directional => (json!({"type": "directional"}), NodeLightKind::Directional),
            LightKind::Point => (json!({"type": "point", "range": range}), NodeLightKind::Point),
            LightKind::Spot => (json!({"type": "spot", "range": range, "spot": cone}), NodeLightKind::Point),
        };
        entry["color"] = json!(light.color.to_linear()[..3]);
        entry["intensity"] = (light.intensity * kind.physical_unit()).into();
        self.lights.push(entry);
        self.lights.len() - 1
    }
}
