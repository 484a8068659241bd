//! Gathers a model's [`Rig`] while its nodes are read.

use std::sync::Arc;

use diorama_geometry::Aabb;
use diorama_scene::Transform;
use glam::{Affine3A, Quat};
use gltf::json::{Node, Root, Skin};
use rustc_hash::FxHashMap;

use super::accessors::Buffers;
use super::{deform, entry, nodes};
use crate::rig::{Bone, Deform, Joint, PartRig, Rig};
use crate::{AssetError, Part, limits};

pub(super) struct Rigging {
    pub rig: Rig,
    /// By the file's number for each node.
    pub bone_of_node: Vec<usize>,
    first_joint_of_skin: FxHashMap<usize, usize>,
}

impl Rigging {
    /// `None` for a file in which nothing can move. `order` lists its nodes, parents first.
    pub fn new(root: &Root, order: &[(usize, Option<usize>)]) -> Option<Self> {
        let has_targets = root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|it| it.targets.is_some());
        if root.animations.is_empty() && root.skins.is_empty() && !has_targets {
            return None;
        }
        let (mut rig, mut bone_of_node) = (Rig::default(), vec![0; root.nodes.len()]);
        for &(number, parent) in order {
            let (node, first) = (&root.nodes[number], rig.rest_weights.len());
            let mesh = node.mesh.and_then(|mesh| root.meshes.get(mesh.value()));
            let counts = mesh
                .iter()
                .flat_map(|mesh| &mesh.primitives)
                .map(|it| it.targets.as_ref().map_or(0, Vec::len));
            let given =
                node.weights.as_ref().or(mesh.and_then(|mesh| mesh.weights.as_ref())).into_iter().flatten();
            let count = counts.max().unwrap_or(0).min(limits::MORPH_TARGETS);
            rig.rest_weights.extend(given.copied().chain(std::iter::repeat(0.0)).take(count));
            bone_of_node[number] = rig.bones.len();
            rig.bones.push(Bone {
                name: nodes::plain_name(node.name.as_deref(), number),
                parent: parent.map(|parent| bone_of_node[parent]),
                rest: rest_of(node),
                weights: first..rig.rest_weights.len(),
            });
        }
        Some(Self { rig, bone_of_node, first_joint_of_skin: FxHashMap::default() })
    }

    /// For the next part, which belongs to the node `number`. A skinned part follows the node's skin.
    pub fn add_part(
        &mut self,
        (root, buffers): (&Root, &Buffers),
        number: usize,
        (part, deform): (&Part, Option<Arc<Deform>>),
        is_skinned: bool,
    ) -> Result<(), AssetError> {
        let bone = self.bone_of_node[number];
        let first_joint = match root.nodes[number].skin.filter(|_| is_skinned && deform.is_some()) {
            Some(skin) => self.joints_of(skin.value(), entry(root, skin, "skin")?, buffers)?,
            None => {
                // A skinned part that has nothing to deform stays where it was baked.
                let bone_from_model =
                    is_skinned.then(|| self.rig.rest_pose().model_from_bones[bone].inverse());
                let bone_from_mesh = bone_from_model.filter(|it| it.is_finite()).unwrap_or_default();
                self.rig.joints.push(Joint { bone, bone_from_mesh, bounds: Aabb::EMPTY });
                self.rig.joints.len() - 1
            }
        };
        let joints = &mut self.rig.joints[first_joint..];
        match &deform {
            Some(deform) => grow_bounds(joints, deform),
            None => joints[0].bounds = part.mesh_bounds.transformed(&joints[0].bone_from_mesh),
        }
        self.rig.parts.push(PartRig {
            first_joint,
            first_weight: self.rig.bones[bone].weights.start,
            deform,
        });
        Ok(())
    }

    fn joints_of(&mut self, index: usize, skin: &Skin, buffers: &Buffers) -> Result<usize, AssetError> {
        if let Some(&first) = self.first_joint_of_skin.get(&index) {
            return Ok(first);
        }
        let first = self.rig.joints.len();
        // Seen from each joint's own node, its matrix is the inverse bind matrix.
        let matrices =
            deform::joint_matrices(skin, &vec![Affine3A::IDENTITY; self.bone_of_node.len()], buffers)?;
        let joint = |(node, bone_from_mesh): (&gltf::json::Index<Node>, _)| Joint {
            bone: self.bone_of_node[node.value()],
            bone_from_mesh,
            bounds: Aabb::EMPTY,
        };
        self.rig.joints.extend(skin.joints.iter().zip(matrices).map(joint));
        AssetError::check_limit(self.rig.joints.len(), limits::PARTS, "joints")?;
        self.first_joint_of_skin.insert(index, first);
        Ok(first)
    }
}

/// A skinned vertex is a mean of where its joints would put it, and so stays in the box around theirs.
fn grow_bounds(joints: &mut [Joint], deform: &Deform) {
    for (vertex, influences) in deform.influences.iter().enumerate() {
        let offsets = || deform.targets.iter().map(|target| target[vertex][0]);
        let position = deform.vertices[vertex][0];
        let min = offsets().fold(position, |sum, offset| sum + offset.min(glam::Vec3::ZERO));
        let max = offsets().fold(position, |sum, offset| sum + offset.max(glam::Vec3::ZERO));
        for &(joint, _) in influences.iter().filter(|(_, weight)| *weight > 0.0) {
            let joint = &mut joints[usize::from(joint)];
            joint.bounds = match min == max {
                true => joint.bounds.including(joint.bone_from_mesh.transform_point3(min)),
                false => joint.bounds.union(Aabb { min, max }.transformed(&joint.bone_from_mesh)),
            };
        }
    }
}

fn rest_of(node: &Node) -> Transform {
    let matrix = nodes::parent_from_node(node);
    let (scale, rotation, position) = match node.matrix {
        Some(_) if matrix.matrix3.determinant() != 0.0 => matrix.to_scale_rotation_translation(),
        Some(_) => (glam::Vec3::ZERO, Quat::IDENTITY, matrix.translation.into()),
        None => nodes::scale_rotation_translation(node),
    };
    Transform { position, rotation: rotation.normalize(), scale }
}
