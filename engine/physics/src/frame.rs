//! Splits an object's world matrix into a rigid pose, which rapier moves, and a stretch, which shapes absorb.

use diorama_scene::{Handle, Scene, Transform};
use glam::{Mat3, Mat3A, Quat, Vec3};
use rapier3d::math::Pose;

/// The object's place and turn in the world. [`transform_for`] is its inverse.
pub(crate) fn pose_of(scene: &Scene, object: Handle) -> Pose {
    let parent_turn = rotation_of(scene.world_of_parent(scene.parent(object)).matrix3);
    // An edited scene can hold −0 where the saved one holds 0, and adding zero makes them the same.
    let rotation = (parent_turn * scene.transform(object).rotation).normalize() + Quat::from_array([0.0; 4]);
    Pose::from_parts(Vec3::from(scene.world(object).translation) + 0.0, rotation)
}

/// The transform that puts the object at `pose`, or `None` if its parent is squashed flat.
pub(crate) fn transform_for(scene: &Scene, object: Handle, pose: &Pose) -> Option<Transform> {
    let scale = scene.transform(object).scale;
    let Some(parent) = scene.parent(object).map(|parent| scene.world(parent)) else {
        return Some(Transform { position: pose.translation, rotation: pose.rotation, scale });
    };
    let wide = parent.as_daffine3();
    if wide.matrix3.determinant() == 0.0 {
        return None;
    }
    let position = wide.inverse().transform_point3(pose.translation.as_dvec3()).as_vec3();
    Some(Transform { position, rotation: rotation_of(parent.matrix3).inverse() * pose.rotation, scale })
}

/// The scale, mirroring and shear that remain of the object's world matrix beside `pose`.
///
/// It is rounded just enough that equal objects get equal bits however they are turned, and so share a shape.
pub(crate) fn stretch_of(scene: &Scene, object: Handle, pose: &Pose) -> Mat3 {
    let exact = Mat3::from_quat(pose.rotation.inverse()) * Mat3::from(scene.world(object).matrix3);
    let tidy = |axis: Vec3| {
        let noise = axis.abs().max_element() * 1e-4;
        axis.map(
            |value| if value.abs() <= noise { 0.0 } else { f32::from_bits((value.to_bits() + 32) & !63) },
        )
    };
    Mat3::from_cols(tidy(exact.x_axis), tidy(exact.y_axis), tidy(exact.z_axis))
}

/// A mirror counts as a negative scale on all three axes, because that commutes with any child's rotation.
fn rotation_of(matrix: Mat3A) -> Quat {
    let [x, y, z] =
        [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| Vec3::from(axis).normalize_or_zero());
    let [x, y, z] = if x.cross(y).dot(z) < 0.0 { [-x, -y, -z] } else { [x, y, z] };
    // An axis that a scale of zero has removed follows from the other two.
    let x = x.try_normalize().or(y.cross(z).try_normalize()).unwrap_or(Vec3::X);
    let y = y.reject_from_normalized(x).try_normalize().or(z.cross(x).try_normalize());
    let y = y.unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}
