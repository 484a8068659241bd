//! Reads morph targets and skins, and bakes their rest pose into a mesh.

use diorama_geometry::Mesh;
use glam::{Affine3A, Mat4, Vec3};
use gltf::json::Skin;
use gltf::json::mesh::{Primitive, Semantic};

use super::accessors::Buffers;
use super::primitive::{attribute, one_each};
use crate::rig::Deform;
use crate::{AssetError, limits};

const ALL_ON_FIRST: [(u16, f32); 4] = [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];

/// `None` for a mesh with neither. `joint_count` is that of its skin, if it has one.
pub(super) fn read(
    mesh: &Mesh,
    primitive: &Primitive,
    buffers: &Buffers,
    joint_count: Option<usize>,
) -> Result<Option<Deform>, AssetError> {
    let (count, targets) = (mesh.positions.len(), primitive.targets.as_deref().unwrap_or_default());
    let targets = &targets[..targets.len().min(limits::MORPH_TARGETS)];
    if targets.is_empty() && joint_count.is_none() {
        return Ok(None);
    }
    AssetError::check_limit(count * (1 + targets.len()), limits::VERTICES, "vertices")?;
    let offsets = |accessor: Option<_>| {
        accessor.map_or(Ok(vec![[0.0; 3]; count]), |it| one_each(buffers.floats::<3>(it, 3, 0.0)?, count))
    };
    let target = |target: &gltf::json::mesh::MorphTarget| -> Result<_, AssetError> {
        let both = offsets(target.positions)?.into_iter().zip(offsets(target.normals)?);
        Ok(both.map(|(position, normal)| [position.into(), normal.into()]).collect())
    };
    let vertex =
        |(index, &position): (usize, &Vec3)| [position, mesh.normals.get(index).copied().unwrap_or(Vec3::Y)];
    Ok(Some(Deform {
        vertices: mesh.positions.iter().enumerate().map(vertex).collect(),
        influences: joint_count
            .map_or(Ok(vec![ALL_ON_FIRST; count]), |joints| influences(primitive, buffers, count, joints))?,
        targets: targets.iter().map(target).collect::<Result<_, _>>()?,
    }))
}

/// With only the vertices `kept`. A flat mesh gets the normal of each triangle.
pub(super) fn keep(deform: &Deform, kept: &[u32], is_flat: bool) -> Deform {
    fn only<T: Copy>(all: &[T], kept: &[u32]) -> Vec<T> {
        kept.iter().map(|&vertex| all[vertex as usize]).collect()
    }
    let mut vertices = only(&deform.vertices, kept);
    for [a, b, c] in vertices.as_chunks_mut().0.iter_mut().filter(|_| is_flat) {
        let normal = (b[0] - a[0]).cross(c[0] - a[0]).normalize_or(Vec3::Y);
        (a[1], b[1], c[1]) = (normal, normal, normal);
    }
    Deform {
        vertices,
        influences: only(&deform.influences, kept),
        targets: deform.targets.iter().map(|it| only(it, kept)).collect(),
    }
}

/// For each joint, the matrix that takes a vertex from its bind pose into model space.
pub(super) fn joint_matrices(
    skin: &Skin,
    model_from_nodes: &[Affine3A],
    buffers: &Buffers,
) -> Result<Vec<Affine3A>, AssetError> {
    let joint_from_bind = match skin.inverse_bind_matrices {
        Some(accessor) => buffers.floats(accessor, 16, 0.0)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
    };
    let matrices = skin.joints.iter().enumerate().map(|(joint, node)| {
        let joint_from_bind = Affine3A::from_mat4(Mat4::from_cols_array(joint_from_bind.get(joint)?));
        Some(*model_from_nodes.get(node.value())? * joint_from_bind)
    });
    matrices.collect::<Option<_>>().ok_or_else(|| AssetError::damaged("a skin lacks a joint or its matrix"))
}

/// Of more than four joints, the strongest count.
fn influences(
    primitive: &Primitive,
    buffers: &Buffers,
    count: usize,
    joint_count: usize,
) -> Result<Vec<[(u16, f32); 4]>, AssetError> {
    let mut all = vec![[(0, 0.0_f32); 4]; count];
    let sets = (0..).map_while(|set| {
        attribute(primitive, Semantic::Joints(set)).zip(attribute(primitive, Semantic::Weights(set)))
    });
    for (joints, weights) in sets {
        let joints = one_each(buffers.integers::<4>(joints)?, count)?;
        let weights = one_each(buffers.floats::<4>(weights, 4, 0.0)?, count)?;
        for ((own, joints), weights) in all.iter_mut().zip(joints).zip(weights) {
            for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                let known = u16::try_from(joint).ok().filter(|&joint| usize::from(joint) < joint_count);
                let joint =
                    known.ok_or_else(|| AssetError::Damaged(format!("joint {joint} does not exist")))?;
                let weakest = own.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1));
                weakest
                    .into_iter()
                    .filter(|weakest| weakest.1 < weight)
                    .for_each(|weakest| *weakest = (joint, weight));
            }
        }
    }
    if joint_count == 0 {
        return Err(AssetError::damaged("a skin has no joints"));
    }
    let normalized = |own: [(u16, f32); 4]| match own.iter().map(|it| it.1).sum::<f32>() {
        total if total.is_normal() => own.map(|(joint, weight)| (joint, weight / total)),
        _ => ALL_ON_FIRST,
    };
    Ok(all.into_iter().map(normalized).collect())
}

/// `model_from_bind` is `None` for a mesh with no skin.
pub(super) fn bake(mesh: &mut Mesh, deform: &Deform, weights: &[f32], model_from_bind: Option<&[Affine3A]>) {
    for (vertex, influences) in deform.influences.iter().enumerate() {
        let [mut position, mut normal] = deform.vertices[vertex];
        for (target, &weight) in deform.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            (position, normal) = (position + target[vertex][0] * weight, normal + target[vertex][1] * weight);
        }
        if let Some(joints) = model_from_bind {
            let pose: Mat4 = influences
                .iter()
                .map(|&(joint, weight)| Mat4::from(joints[usize::from(joint)]) * weight)
                .sum();
            let pose = Affine3A::from_mat4(pose);
            (position, normal) =
                (pose.transform_point3(position), pose.transform_vector3(normal).normalize_or(normal));
        }
        mesh.positions[vertex] = position;
        mesh.normals.get_mut(vertex).into_iter().for_each(|own| *own = normal);
    }
}
