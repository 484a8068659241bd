//! The part of Assimp's C interface that is about movement.

// SAFETY: as in `raw`.
#![allow(unsafe_code)]

use glam::{Mat4, Vec3};
use russimp::sys;

use super::{Mesh, Scene, array, each, matrix, text};

pub struct Bone<'a> {
    pub name: String,
    pub bone_from_mesh: Mat4,
    pub weights: &'a [sys::aiVertexWeight],
}

/// The keys of one property of one node. `path` is glTF's name for it.
pub struct Track {
    pub node: String,
    pub path: &'static str,
    pub ticks: Vec<f64>,
    pub values: Vec<f32>,
}

pub struct Animation<'a>(&'a sys::aiAnimation);

impl Scene {
    pub fn animations(&self) -> impl Iterator<Item = Animation<'_>> {
        unsafe { each(self.raw().mAnimations, self.raw().mNumAnimations) }.map(Animation)
    }
}

impl<'a> Mesh<'a> {
    pub fn bones(self) -> impl Iterator<Item = Bone<'a>> {
        unsafe { each(self.0.mBones, self.0.mNumBones) }.map(|bone: &sys::aiBone| Bone {
            name: text(&bone.mName),
            bone_from_mesh: matrix(bone.mOffsetMatrix),
            weights: unsafe { array(bone.mWeights, bone.mNumWeights) },
        })
    }

    /// The positions and the normals of each, in full.
    pub fn morph_targets(self) -> impl Iterator<Item = [&'a [Vec3]; 2]> {
        unsafe { each(self.0.mAnimMeshes, self.0.mNumAnimMeshes) }.map(|it: &sys::aiAnimMesh| {
            [it.mVertices, it.mNormals].map(|first| unsafe { array(first, it.mNumVertices) })
        })
    }
}

impl Animation<'_> {
    pub fn name(&self) -> String {
        text(&self.0.mName)
    }

    pub fn ticks_per_second(&self) -> f64 {
        self.0.mTicksPerSecond
    }

    /// `target_count` says how many morph targets the node of that name has.
    pub fn tracks(&self, target_count: impl Fn(&str) -> Option<usize>) -> Vec<Track> {
        let mut tracks = Vec::new();
        for channel in unsafe { each::<sys::aiNodeAnim>(self.0.mChannels, self.0.mNumChannels) } {
            let mut add = |path, (ticks, values): (Vec<f64>, Vec<Vec<f32>>)| {
                tracks.push(Track { node: text(&channel.mNodeName), path, ticks, values: values.concat() });
            };
            let vectors = |first, count| {
                let keys: &[sys::aiVectorKey] = unsafe { array::<_, sys::aiVectorKey>(first, count) };
                keys.iter().map(|key| (key.mTime, vec![key.mValue.x, key.mValue.y, key.mValue.z])).unzip()
            };
            add("translation", vectors(channel.mPositionKeys, channel.mNumPositionKeys));
            add("scale", vectors(channel.mScalingKeys, channel.mNumScalingKeys));
            let turns: &[sys::aiQuatKey] = unsafe { array(channel.mRotationKeys, channel.mNumRotationKeys) };
            add(
                "rotation",
                turns
                    .iter()
                    .map(|key| (key.mTime, vec![key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w]))
                    .unzip(),
            );
        }
        for channel in
            unsafe { each::<sys::aiMeshMorphAnim>(self.0.mMorphMeshChannels, self.0.mNumMorphMeshChannels) }
        {
            // The FBX reader adds a star and the number of the geometry.
            let node = text(&channel.mName).split('*').next().unwrap_or_default().to_owned();
            let Some(count) = target_count(&node) else { continue };
            let keys: &[sys::aiMeshMorphKey] = unsafe { array(channel.mKeys, channel.mNumKeys) };
            let (mut weights, mut values) = (vec![0.0; count], Vec::new());
            for key in keys {
                let targets: &[u32] = unsafe { array(key.mValues, key.mNumValuesAndWeights) };
                for (&target, &weight) in
                    targets.iter().zip(unsafe { array::<f64, _>(key.mWeights, key.mNumValuesAndWeights) })
                {
                    weights.get_mut(target as usize).into_iter().for_each(|own| *own = weight as f32);
                }
                values.extend(&weights);
            }
            tracks.push(Track {
                node,
                path: "weights",
                ticks: keys.iter().map(|key| key.mTime).collect(),
                values,
            });
        }
        tracks
    }
}
