//! What moves a model: its bones, how its meshes follow them, and its clips.

use std::ops::Range;
use std::sync::Arc;

use diorama_geometry::{Aabb, Mesh};
use diorama_scene::Transform;
use glam::{Affine3A, Vec3};

use crate::{ModelAsset, Part};

#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Every node of the file. Parents come first.
    pub bones: Vec<Bone>,
    /// What the import settings do.
    pub model_from_file: Affine3A,
    pub joints: Vec<Joint>,
    /// Of every morph target.
    pub rest_weights: Vec<f32>,
    /// One for each part of the model.
    pub parts: Vec<PartRig>,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Which of the weights are those of its mesh.
    pub weights: Range<usize>,
}

/// What carries vertices: a joint of a skin, or the node of a rigid mesh.
#[derive(Clone, Debug)]
pub struct Joint {
    pub bone: usize,
    pub bone_from_mesh: Affine3A,
    /// In the bone's space, around all that it carries with morph weights from 0 to 1.
    pub bounds: Aabb,
}

#[derive(Clone, Debug)]
pub struct PartRig {
    /// Its vertices number their joints from here.
    pub first_joint: usize,
    pub first_weight: usize,
    /// `None` for a part that only moves as a whole.
    pub deform: Option<Arc<Deform>>,
}

/// A mesh's vertices before any pose.
#[derive(Debug, Default)]
pub struct Deform {
    /// The position and normal of each.
    pub vertices: Vec<[Vec3; 2]>,
    /// Four joints for each, with weights that add up to 1.
    pub influences: Vec<[(u16, f32); 4]>,
    /// For each morph target, what it adds to each.
    pub targets: Vec<Vec<[Vec3; 2]>>,
}

#[derive(Clone, Debug)]
pub struct Clip {
    /// Unique within the model.
    pub name: String,
    pub duration: f32,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub bone: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, and none less than the one before.
    pub times: Arc<[f32]>,
    /// The same count of numbers for each key. A cubic key has its in-tangent, value and out-tangent.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Position,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// A rig at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub model_from_bones: Vec<Affine3A>,
    pub weights: Vec<f32>,
    /// In model space. It holds every vertex, and is not tight.
    pub bounds: Aabb,
}

impl Rig {
    pub fn bone_named(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    /// `locals` has a transform for each bone.
    pub fn pose(&self, locals: &[Transform], weights: Vec<f32>) -> Pose {
        let mut model_from_bones: Vec<Affine3A> = Vec::with_capacity(self.bones.len());
        for (bone, local) in self.bones.iter().zip(locals) {
            let above = bone.parent.map_or(self.model_from_file, |parent| model_from_bones[parent]);
            model_from_bones.push(above * local.parent_from_local());
        }
        let carried = self.joints.iter().filter(|joint| !joint.bounds.is_empty());
        let bounds = carried.map(|joint| joint.bounds.transformed(&model_from_bones[joint.bone]));
        Pose { bounds: bounds.fold(Aabb::EMPTY, Aabb::union), model_from_bones, weights }
    }

    pub fn rest_pose(&self) -> Pose {
        self.pose(&self.bones.iter().map(|bone| bone.rest).collect::<Vec<_>>(), self.rest_weights.clone())
    }

    /// False for the pose of another rig, as after a reload.
    pub fn fits(&self, pose: &Pose) -> bool {
        (self.bones.len(), self.rest_weights.len()) == (pose.model_from_bones.len(), pose.weights.len())
    }

    /// For each joint, what takes a vertex into model space.
    pub fn palette<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = Affine3A> + 'a {
        self.joints.iter().map(|joint| pose.model_from_bones[joint.bone] * joint.bone_from_mesh)
    }
}

impl ModelAsset {
    /// Its parts in a pose, with positions and triangles alone. The CPU does here what the GPU does to draw it.
    pub fn posed(&self, pose: &Pose) -> Option<ModelAsset> {
        let rig = self.rig.as_ref().filter(|rig| rig.fits(pose))?;
        let palette: Vec<Affine3A> = rig.palette(pose).collect();
        let part = |(part, own): (&Part, &PartRig)| {
            let (joints, weights) = (&palette[own.first_joint..], &pose.weights[own.first_weight..]);
            let Some(deform) = &own.deform else {
                return Part { model_from_part: joints[0], ..part.clone() };
            };
            let position = |(vertex, influences): (usize, &[(u16, f32); 4])| {
                let offsets =
                    deform.targets.iter().zip(weights).map(|(target, weight)| target[vertex][0] * weight);
                let morphed = deform.vertices[vertex][0] + offsets.sum::<Vec3>();
                influences
                    .iter()
                    .map(|&(joint, share)| joints[usize::from(joint)].transform_point3(morphed) * share)
                    .sum()
            };
            let positions = deform.influences.iter().enumerate().map(position).collect();
            Part::new(Mesh { positions, indices: part.mesh.indices.clone(), ..Mesh::default() }, part.region)
        };
        Some(ModelAsset::new(self.parts.iter().zip(&rig.parts).map(part).collect(), self.regions.clone()))
    }
}
