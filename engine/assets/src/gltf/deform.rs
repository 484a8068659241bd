//! Bakes morph targets and skins into a mesh.

use diorama_geometry::Mesh;
use glam::{Affine3A, Mat4, Vec3};
use gltf::json::Skin;
use gltf::json::mesh::{Primitive, Semantic};

use super::accessors::Buffers;
use super::primitive::{attribute, one_each};
use crate::AssetError;

pub(super) fn morph(
    mesh: &mut Mesh,
    primitive: &Primitive,
    buffers: &Buffers,
    weights: &[f32],
) -> Result<(), AssetError> {
    for (target, &weight) in
        primitive.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0)
    {
        for (values, offsets) in
            [(&mut mesh.positions, target.positions), (&mut mesh.normals, target.normals)]
        {
            let Some(offsets) = offsets.filter(|_| !values.is_empty()) else { continue };
            let offsets = one_each(buffers.floats(offsets, 3, 0.0)?, values.len())?;
            for (value, offset) in values.iter_mut().zip(offsets) {
                *value += Vec3::from(offset) * weight;
            }
        }
    }
    Ok(())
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

pub(super) fn skin(
    mesh: &mut Mesh,
    primitive: &Primitive,
    buffers: &Buffers,
    model_from_bind: &[Affine3A],
) -> Result<(), AssetError> {
    let count = mesh.positions.len();
    // The last element of each sum is the total weight.
    let mut sums = vec![Mat4::ZERO; count];
    let sets = (0..).map_while(|set| {
        attribute(primitive, Semantic::Joints(set)).zip(attribute(primitive, Semantic::Weights(set)))
    });
    for (joints, weights) in sets {
        let joints = one_each(buffers.integers::<4>(joints)?, count)?;
        let weights = one_each(buffers.floats::<4>(weights, 4, 0.0)?, count)?;
        for ((sum, joints), weights) in sums.iter_mut().zip(joints).zip(weights) {
            for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                let matrix = model_from_bind.get(joint as usize);
                let matrix =
                    matrix.ok_or_else(|| AssetError::Damaged(format!("joint {joint} does not exist")))?;
                *sum += Mat4::from(*matrix) * weight;
            }
        }
    }
    for (vertex, sum) in sums.into_iter().enumerate().filter(|(_, sum)| sum.w_axis.w > 0.0) {
        let pose = Affine3A::from_mat4(sum * sum.w_axis.w.recip());
        mesh.positions[vertex] = pose.transform_point3(mesh.positions[vertex]);
        if let Some(normal) = mesh.normals.get_mut(vertex) {
            *normal = pose.transform_vector3(*normal).normalize_or(*normal);
        }
    }
    Ok(())
}
