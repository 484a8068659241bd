//! The one component that every object has.

use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3, EulerRot, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::values::three_or_four_numbers;

/// Where an object is, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Transform {
    /// Offset from the parent's origin. Y is up.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub position: Vec3,
    /// A quaternion. On input, three numbers are degrees about fixed X, then Y, then Z.
    #[serde(deserialize_with = "read_rotation")]
    #[schemars(with = "Vec<f32>", length(min = 3, max = 4), extend("format" = "rotation"))]
    pub rotation: Quat,
    /// Size along the object's own axes. A negative value mirrors it.
    #[schemars(with = "[f32; 3]")]
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Transform { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    pub fn at(position: Vec3) -> Self {
        Transform { position, ..Self::default() }
    }

    #[inline]
    pub fn parent_from_local(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// The value that saving and loading gives back, or `None` if it is not a finite transform.
    #[inline]
    pub(crate) fn canonical(self) -> Option<Self> {
        // Adding zero turns −0, which files do not keep, into 0.
        let rotation = unit_rotation(self.rotation)? + Quat::from_array([0.0; 4]);
        (self.position.is_finite() && self.scale.is_finite()).then(|| Transform {
            position: self.position + 0.0,
            rotation,
            scale: self.scale + 0.0,
        })
    }

    /// With the fields that `patch` sets, if it does nothing else. Nearly every instance has such an override.
    pub(crate) fn patched(self, patch: &serde_json::Value) -> Option<Self> {
        let (given, fields) = (Transform::deserialize(patch).ok()?.canonical()?, patch.as_object()?);
        Some(Transform {
            position: if fields.contains_key("position") { given.position } else { self.position },
            rotation: if fields.contains_key("rotation") { given.rotation } else { self.rotation },
            scale: if fields.contains_key("scale") { given.scale } else { self.scale },
        })
    }

    /// `new_from_old` applied to this transform, and whether shear was dropped to express that.
    ///
    /// The position is always exact. The signs and zeros of the scale are kept, and so is every part
    /// that `new_from_old` leaves alone.
    pub fn rebased(&self, new_from_old: DAffine3) -> (Transform, bool) {
        let old_position = self.position.as_dvec3();
        let magnitude = old_position.length() + new_from_old.translation.length();
        let position =
            new_from_old.transform_point3(old_position).map(|value| tidy(value, magnitude)).as_vec3();
        if new_from_old.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-6) {
            return (Transform { position, ..*self }, false);
        }

        let axes = new_from_old.matrix3 * DMat3::from_quat(self.rotation.as_dquat().normalize());
        let mut stretch = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        if axes.determinant() < 0.0 {
            stretch.x = -stretch.x;
        }
        let scale = (self.scale.as_dvec3() * stretch).map(|value| tidy(value, value.abs())).as_vec3();
        let x = (axes.x_axis * stretch.x).normalize_or_zero();
        let Some(z) = x.cross(axes.y_axis).try_normalize() else {
            return (Transform { position, scale, ..*self }, false);
        };
        let frame = DMat3::from_cols(x, z.cross(x), z);
        let sheared = !(frame * DMat3::from_diagonal(stretch)).abs_diff_eq(axes, 1e-4 * stretch.length());
        let rotation = tidy_rotation(DQuat::from_mat3(&frame));
        let unturned =
            rotation.abs_diff_eq(self.rotation, 1e-6) || rotation.abs_diff_eq(-self.rotation, 1e-6);
        (Transform { position, rotation: if unturned { self.rotation } else { rotation }, scale }, sheared)
    }
}

/// Rounds off the noise of single-precision matrices, so that files hold 2 rather than 1.9999999.
fn tidy(value: f64, magnitude: f64) -> f64 {
    let round = (value * 1000.0).round() / 1000.0;
    if (value - round).abs() <= 3e-7 * magnitude { round } else { value }
}

fn tidy_rotation(rotation: DQuat) -> Quat {
    let sign = if rotation.w < -1e-7 { -1.0 } else { 1.0 };
    Quat::from_array(rotation.normalize().to_array().map(|value| tidy(value * sign, 0.3) as f32))
}

/// Leaves a nearly normal quaternion alone, so that loading and saving never changes its digits.
#[inline]
fn unit_rotation(rotation: Quat) -> Option<Quat> {
    if (rotation.length_squared() - 1.0).abs() < 1e-5 {
        return Some(rotation);
    }
    let wide = rotation.as_dquat();
    match wide.length() {
        length if (length - 1.0).abs() < 1e-5 => Some(rotation),
        length if length.is_finite() && length > 0.0 => Some((wide / length).as_quat()),
        _ => None,
    }
}

/// The rotation by these degrees about fixed X, then Y, then Z.
pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let radians = degrees.as_dvec3().map(f64::to_radians);
    tidy_rotation(DQuat::from_euler(EulerRot::ZYX, radians.z, radians.y, radians.x))
}

/// The inverse of [`rotation_from_degrees`]. Of the two answers it gives the one with less X and Z, so that a
/// plain turn about Y reads as one number.
pub fn degrees_from_rotation(rotation: Quat) -> Vec3 {
    let matrix = DMat3::from_quat(rotation.as_dquat().normalize());
    let yaw_cosine = matrix.x_axis.x.hypot(matrix.x_axis.y);
    let yaw = (-matrix.x_axis.z).atan2(yaw_cosine);
    let radians = if yaw_cosine < 1e-5 {
        DVec3::new((-matrix.z_axis.y).atan2(matrix.y_axis.y), yaw, 0.0)
    } else {
        DVec3::new(matrix.y_axis.z.atan2(matrix.z_axis.z), yaw, matrix.x_axis.y.atan2(matrix.x_axis.x))
    };
    let first = radians.map(f64::to_degrees);
    let second = DVec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0)
        .map(|angle| if angle > 180.001 { angle - 360.0 } else { angle });
    let tilt = |angles: DVec3| angles.x.abs() + angles.z.abs();
    let best = if tilt(second) + 1e-3 < tilt(first) { second } else { first };
    best.map(|angle| tidy(angle, 300.0) + 0.0).as_vec3()
}

fn read_rotation<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Quat, D::Error> {
    let numbers = three_or_four_numbers(deserializer)?;
    if numbers.len() == 3 {
        return Ok(rotation_from_degrees(Vec3::from_slice(&numbers)));
    }
    unit_rotation(Quat::from_slice(&numbers)).ok_or_else(|| {
        serde::de::Error::custom("a rotation cannot be all zeros: no rotation is [0, 0, 0, 1]")
    })
}
