//! A binary glTF file of rounded boxes on joints.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

/// Where a face is cut across each of its rounded edges, as shares of the radius.
const CUTS: [f32; 5] = [1.0, 0.7, 0.42, 0.2, 0.0];

#[derive(Default)]
pub struct Glb {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    nodes: Vec<Value>,
    animations: Vec<Value>,
}

/// Evenly spaced keys for a node.
pub enum Keys<'a> {
    /// Degrees about an axis.
    Turn(usize, Vec3, &'a [f32]),
    /// Heights over a place.
    Bob(usize, Vec3, &'a [f32]),
}

impl Glb {
    /// Node 0 is the root.
    pub fn new(name: &str) -> Glb {
        Glb { nodes: vec![json!({"name": name})], ..Glb::default() }
    }

    pub fn joint(&mut self, parent: usize, name: &str, at: [f32; 3]) -> usize {
        let index = self.nodes.len();
        self.nodes.push(json!({"name": name, "translation": at}));
        let mut children = self.nodes[parent]["children"].as_array().cloned().unwrap_or_default();
        children.push(index.into());
        self.nodes[parent]["children"] = children.into();
        index
    }

    /// `roundness` is 1 for an ellipsoid. `color` is sRGB, as in `0xff8800`.
    pub fn shape(&mut self, parent: usize, color: u32, at: [f32; 3], size: [f32; 3], roundness: f32) {
        let half = Vec3::from(size) / 2.0;
        let radii = if roundness == 1.0 { half } else { Vec3::splat(half.min_element() * roundness) };
        let (mut points, mut normals, mut indices) = (Vec::new(), Vec::new(), Vec::<u32>::new());
        let steps: Vec<(f32, f32)> =
            CUTS.iter().map(|&it| (-1.0, it)).chain(CUTS.iter().rev().map(|&it| (1.0, it))).collect();
        let side = steps.len() as u32;
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, across, up] =
                [Vec3::AXES[axis] * sign, Vec3::AXES[(axis + 1) % 3] * sign, Vec3::AXES[(axis + 2) % 3]];
            let first = points.len() as u32;
            for (&(v, cut_v), &(u, cut_u)) in
                steps.iter().flat_map(|row| steps.iter().map(move |column| (row, column)))
            {
                let direction = (out + across * u * cut_u + up * v * cut_v).normalize();
                points
                    .push((out + across * u + up * v) * (half - radii) + direction * radii + Vec3::from(at));
                normals.push((direction / radii).normalize());
            }
            let corners = (0..side * (side - 1)).filter(|it| it % side < side - 1).map(|it| first + it);
            indices.extend(corners.flat_map(|it| [it, it + 1, it + side + 1, it, it + side + 1, it + side]));
        }
        let [position, normal] =
            [points, normals].map(|all| self.floats(3, all.iter().flat_map(Vec3::to_array).collect()));
        let shorts = indices.iter().flat_map(|&it| (it as u16).to_le_bytes()).collect();
        let indices =
            self.accessor(shorts, json!({"componentType": 5123, "type": "SCALAR", "count": indices.len()}));
        let linear = [16, 8, 0].map(|shift| (f32::from((color >> shift) as u8) / 255.0).powf(2.2));
        let look = json!({"baseColorFactor": [linear[0], linear[1], linear[2], 1], "metallicFactor": 0, "roughnessFactor": 0.7});
        let material = json!({"name": format!("{color:06x}"), "pbrMetallicRoughness": look});
        let material = self.materials.iter().position(|it| *it == material).unwrap_or_else(|| {
            self.materials.push(material);
            self.materials.len() - 1
        });
        let mesh = self.nodes[parent]["mesh"].as_u64().map_or(self.meshes.len(), |it| it as usize);
        self.meshes.resize(self.meshes.len().max(mesh + 1), json!({"primitives": []}));
        self.nodes[parent]["mesh"] = mesh.into();
        let primitive = json!({"attributes": {"POSITION": position, "NORMAL": normal}, "indices": indices, "material": material});
        self.meshes[mesh]["primitives"].as_array_mut().expect("a mesh has primitives").push(primitive);
    }

    pub fn clip(&mut self, name: &str, seconds: f32, tracks: &[Keys<'_>]) {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for track in tracks {
            let (node, path, width, values): (_, _, _, Vec<f32>) = match *track {
                Keys::Turn(node, axis, degrees) => (
                    node,
                    "rotation",
                    4,
                    degrees
                        .iter()
                        .flat_map(|it| Quat::from_axis_angle(axis, it.to_radians()).to_array())
                        .collect(),
                ),
                Keys::Bob(node, at, heights) => (
                    node,
                    "translation",
                    3,
                    heights.iter().flat_map(|&it| (at + Vec3::Y * it).to_array()).collect(),
                ),
            };
            let count = values.len() / width;
            let times = (0..count).map(|key| key as f32 / (count - 1) as f32 * seconds).collect();
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": self.floats(1, times), "output": self.floats(width, values)}));
        }
        self.animations.push(json!({"name": name, "samplers": samplers, "channels": channels}));
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut document = json!({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": self.nodes, "meshes": self.meshes,
            "materials": self.materials, "accessors": self.accessors, "bufferViews": self.views, "buffers": [{"byteLength": self.bytes.len()}],
        });
        if !self.animations.is_empty() {
            document["animations"] = self.animations.into();
        }
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (total, data) = (28 + text.len() + self.bytes.len(), &self.bytes[..]);
        [
            &b"glTF"[..],
            &word(2),
            &word(total),
            &word(text.len()),
            b"JSON",
            &text,
            &word(data.len()),
            b"BIN\0",
            data,
        ]
        .concat()
    }

    fn floats(&mut self, width: usize, values: Vec<f32>) -> usize {
        let extreme = |pick: fn(f32, f32) -> f32| {
            (0..width)
                .map(|lane| values.iter().copied().skip(lane).step_by(width).reduce(pick))
                .collect::<Vec<_>>()
        };
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        let about = json!({"componentType": 5126, "type": kind, "count": values.len() / width, "min": extreme(f32::min), "max": extreme(f32::max)});
        self.accessor(values.iter().flat_map(|it| it.to_le_bytes()).collect(), about)
    }

    fn accessor(&mut self, bytes: Vec<u8>, mut about: Value) -> usize {
        about["bufferView"] = self.views.len().into();
        self.views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.bytes.extend(bytes);
        self.accessors.push(about);
        self.accessors.len() - 1
    }
}
