//! Assimp's bones, morph targets and animations as glTF's.

use diorama_assets::gltf::Writer;
use glam::{Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::raw;

/// What Assimp means when a file does not say.
const USUAL_TICKS_PER_SECOND: f64 = 25.0;

/// The one skin that all of a file's meshes share.
#[derive(Default)]
pub(super) struct Skin {
    joints: Vec<(String, Mat4)>,
}

impl Skin {
    /// For each vertex of the mesh, its four strongest joints. Empty if it has no bones.
    pub fn influences(&mut self, mesh: raw::Mesh) -> Vec<[(u16, f32); 4]> {
        let mut all =
            vec![[(0, 0.0); 4]; if mesh.bones().next().is_some() { mesh.positions().len() } else { 0 }];
        for bone in mesh.bones().filter(|bone| bone.bone_from_mesh.is_finite()) {
            let joint = (bone.name, bone.bone_from_mesh);
            let index = self.joints.iter().position(|known| *known == joint).unwrap_or_else(|| {
                self.joints.push(joint);
                self.joints.len() - 1
            });
            for weight in bone.weights.iter().filter(|weight| weight.mWeight.is_finite()) {
                let weakest = all
                    .get_mut(weight.mVertexId as usize)
                    .and_then(|own| own.iter_mut().min_by(|a: &&mut (u16, f32), b| a.1.total_cmp(&b.1)));
                if let Some(weakest) = weakest.filter(|weakest| weakest.1 < weight.mWeight) {
                    *weakest = (index as u16, weight.mWeight);
                }
            }
        }
        all
    }

    /// `nodes` has the number of each node by its name.
    pub fn write(&self, nodes: &FxHashMap<String, usize>, writer: &mut Writer) -> Result<(), String> {
        if !self.joints.is_empty() {
            let node = |(name, _): &(String, Mat4)| {
                nodes.get(name).ok_or_else(|| format!("the bone {name} has no node"))
            };
            let joints = self.joints.iter().map(node).collect::<Result<Vec<_>, _>>()?;
            let matrices: Vec<f32> =
                self.joints.iter().flat_map(|(_, matrix)| matrix.to_cols_array()).collect();
            let matrices = writer.floats(&matrices, 16);
            writer.push("skins", json!({"joints": joints, "inverseBindMatrices": matrices}));
        }
        Ok(())
    }
}

/// Adds a mesh's skin and morph targets to its primitive. `kept` lists the vertices that the primitive has.
pub(super) fn add_to_primitive(
    primitive: &mut Value,
    source: raw::Mesh,
    kept: &[u32],
    influences: &[[(u16, f32); 4]],
    writer: &mut Writer,
) {
    if !influences.is_empty() {
        writer.skin(primitive, &kept.iter().map(|&vertex| influences[vertex as usize]).collect::<Vec<_>>());
    }
    for target in source.morph_targets() {
        let mut entry = json!({});
        for (name, moved, own) in
            [("POSITION", target[0], source.positions()), ("NORMAL", target[1], source.normals())]
        {
            let offset = |&vertex: &u32| {
                Some(*moved.get(vertex as usize)? - *own.get(vertex as usize)?)
                    .filter(|it: &Vec3| it.is_finite())
            };
            if let Some(offsets) = kept.iter().map(offset).collect::<Option<Vec<_>>>() {
                entry[name] = writer.floats(bytemuck::cast_slice(&offsets), 3).into();
            }
        }
        primitive["targets"] =
            primitive["targets"].as_array().into_iter().flatten().cloned().chain([entry]).collect();
    }
}

/// `target_counts` has the number of morph targets of each node that has any, by its name.
pub(super) fn write_animations(
    scene: &raw::Scene,
    nodes: &FxHashMap<String, usize>,
    target_counts: &FxHashMap<String, usize>,
    writer: &mut Writer,
) {
    for animation in scene.animations() {
        let rate =
            Some(animation.ticks_per_second()).filter(|rate| *rate > 0.0).unwrap_or(USUAL_TICKS_PER_SECOND);
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for raw::Track { node, path, ticks, values } in
            animation.tracks(|node| target_counts.get(node).copied())
        {
            let Some(node) = nodes.get(&node).filter(|_| !ticks.is_empty()) else { continue };
            let times: Vec<f32> = ticks.iter().map(|tick| (tick / rate) as f32).collect();
            let width = if path == "weights" { 1 } else { values.len() / times.len() };
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers
                .push(json!({"input": writer.floats(&times, 1), "output": writer.floats(&values, width)}));
        }
        if !channels.is_empty() {
            // Blender puts the armature's name before that of the action.
            let name = animation.name().rsplit('|').next().unwrap_or_default().to_owned();
            writer.push("animations", json!({"name": name, "samplers": samplers, "channels": channels}));
        }
    }
}
