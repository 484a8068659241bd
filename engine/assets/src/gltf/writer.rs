//! Builds a GLB file.

use diorama_geometry::Mesh;
use serde_json::{Value, json};

use crate::AssetError;

pub(super) const GENERATOR: &str = "Diorama";
const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;

pub struct Writer {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Default for Writer {
    fn default() -> Self {
        Self { json: json!({"asset": {"version": "2.0", "generator": GENERATOR}}), binary: Vec::new() }
    }
}

impl Writer {
    /// Adds to one of the file's lists, such as `nodes`, and gives the index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        append(&mut self.json[list], entry)
    }

    /// Makes `node` the last child of `parent`, or else a root of the only scene.
    pub fn push_node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.push("nodes", node);
        if self.json["scenes"].is_null() {
            self.json["scene"] = self.push("scenes", json!({})).into();
        }
        let siblings = match parent {
            Some(parent) => &mut self.json["nodes"][parent]["children"],
            None => &mut self.json["scenes"][0]["nodes"],
        };
        append(siblings, index.into());
        index
    }

    pub fn uses_extension(&mut self, name: &str) {
        if !self.json["extensionsUsed"].as_array().is_some_and(|used| used.iter().any(|it| it == name)) {
            self.push("extensionsUsed", name.into());
        }
    }

    /// Adds bytes to the buffer, and gives their offset.
    pub fn bytes(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend_from_slice(bytes);
        offset
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.bytes(bytes);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    /// An accessor of elements that are `width` numbers each.
    pub fn floats(&mut self, values: &[f32], width: usize) -> usize {
        self.accessor(bytemuck::cast_slice(values), FLOAT, width)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        self.accessor(bytemuck::cast_slice(indices), UNSIGNED_INT, 1)
    }

    /// Gives each vertex of a primitive four joints with their weights.
    pub fn skin(&mut self, primitive: &mut Value, influences: &[[(u16, f32); 4]]) {
        let (joints, weights): (Vec<u16>, Vec<f32>) = influences.as_flattened().iter().copied().unzip();
        primitive["attributes"]["JOINTS_0"] =
            self.accessor(bytemuck::cast_slice(&joints), UNSIGNED_SHORT, 4).into();
        primitive["attributes"]["WEIGHTS_0"] = self.floats(&weights, 4).into();
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let (view, count) =
            (self.view(bytes), bytes.len() / if component == UNSIGNED_SHORT { 2 } else { 4 } / width);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape}),
        )
    }

    /// Stores a mesh, and gives a primitive for it. One with no triangles is stored as points.
    pub fn primitive(&mut self, mesh: &Mesh) -> Value {
        use bytemuck::cast_slice;
        let attributes: [(&str, &[f32], usize); 5] = [
            ("POSITION", cast_slice(&mesh.positions), 3),
            ("NORMAL", cast_slice(&mesh.normals), 3),
            ("TEXCOORD_0", cast_slice(&mesh.uvs), 2),
            ("TEXCOORD_1", cast_slice(&mesh.second_uvs), 2),
            ("COLOR_0", cast_slice(&mesh.colors), 4),
        ];
        let mut primitive = json!({"attributes": {}});
        for (name, values, width) in attributes.into_iter().filter(|(_, values, _)| !values.is_empty()) {
            let accessor = self.floats(values, width);
            primitive["attributes"][name] = accessor.into();
            if name == "POSITION" {
                let (bounds, accessor) = (mesh.bounds(), &mut self.json["accessors"][accessor]);
                (accessor["min"], accessor["max"]) = (json!(bounds.min), json!(bounds.max));
            }
        }
        if mesh.indices.is_empty() {
            primitive["mode"] = 0.into();
        } else {
            primitive["indices"] = self.indices(&mesh.indices).into();
        }
        primitive
    }

    pub fn finish(mut self) -> Result<Vec<u8>, AssetError> {
        AssetError::check_limit(self.binary.len() >> 20, 4000, "MiB in a GLB file")?;
        if !self.binary.is_empty() {
            self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        let binary = Some(&*self.binary).filter(|binary| !binary.is_empty());
        super::container::join_glb(self.json.to_string().as_bytes(), binary)
    }
}

fn append(list: &mut Value, entry: Value) -> usize {
    let mut entries = if let Value::Array(entries) = list.take() { entries } else { Vec::new() };
    entries.push(entry);
    let index = entries.len() - 1;
    // `into` would convert every entry again, which makes a large file quadratic.
    *list = Value::Array(entries);
    index
}
