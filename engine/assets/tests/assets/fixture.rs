use std::io::Cursor;
use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A project with a textured unit square in `art/`, inside a folder that tests may also write to.
pub struct Project {
    pub outside: TempDir,
    pub assets: Assets,
}

impl Project {
    pub fn new() -> Self {
        let outside = TempDir::new().unwrap();
        let project = Self { assets: Assets::new(outside.path().join("project")), outside };
        project.write("art/square.bin", square_buffer());
        project.write("art/skin.png", png(10));
        project.write("art/square.gltf", square().to_string());
        project
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.outside.path().join("project").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Loads the square after `change` has edited its JSON.
    pub fn load_changed(&self, change: impl FnOnce(&mut Value)) -> Arc<ModelAsset> {
        let mut model = square();
        change(&mut model);
        self.write("art/changed.gltf", model.to_string());
        self.assets.forget("art/changed.gltf");
        self.assets.model("art/changed.gltf")
    }
}

/// From (0, 0, 0) to (1, 1, 0), facing +Z, with no normals.
pub fn square() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0, "mode": 4}]}],
        "materials": [{"name": "skin", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin.png"}],
        "accessors": [
            {"bufferView": 0, "byteOffset": 0, "count": 4, "type": "VEC3", "componentType": 5126},
            {"bufferView": 1, "count": 6, "type": "SCALAR", "componentType": 5121},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 6},
        ],
        "buffers": [{"uri": "square.bin", "byteLength": 56}],
    })
}

pub fn square_buffer() -> Vec<u8> {
    let corners = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    corners
        .as_flattened()
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .chain([0, 1, 2, 0, 2, 3, 0, 0])
        .collect()
}

pub fn png(red: u8) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 2, Rgba([red, 0, 0, 255])).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The square as a GLB that holds its buffer and its image.
pub fn square_glb() -> Vec<u8> {
    let (mut model, image) = (square(), png(10));
    model["buffers"] = json!([{"byteLength": 56 + image.len()}]);
    model["images"] = json!([{"bufferView": 2, "mimeType": "image/png"}]);
    let view = json!({"buffer": 0, "byteOffset": 56, "byteLength": image.len()});
    model["bufferViews"].as_array_mut().unwrap().push(view);
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let bin = Some([square_buffer(), image].concat().into());
    gltf::Glb { header, json: model.to_string().into_bytes().into(), bin }.to_vec().unwrap()
}

pub fn base_image(model: &ModelAsset) -> &Arc<RgbaImage> {
    &model.regions[0].material.base_color_map.as_ref().unwrap().image
}
