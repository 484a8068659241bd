//! How a texture lies on a face.

use diorama_components::BrushFace;
use glam::{DVec2, DVec3};

/// Across and down, for a face with no axes of its own: upright on walls, and reading correctly from outside.
pub fn natural_axes(normal: DVec3) -> [DVec3; 2] {
    // The margins keep a face at exactly 45° from changing its mind with rounding.
    match (normal.abs() + DVec3::new(0.0, 2e-4, 1e-4)).max_position() {
        0 => [DVec3::NEG_Z * normal.x.signum(), DVec3::NEG_Y],
        1 => [DVec3::X, DVec3::Z * normal.y.signum()],
        _ => [DVec3::X * normal.z.signum(), DVec3::NEG_Y],
    }
}

/// The axes whose dot products with a point are its texture coordinates, before the offset.
pub fn texture_axes(face: &BrushFace, normal: DVec3) -> [DVec3; 2] {
    let [across, down] = face.axes.unwrap_or_else(|| natural_axes(normal));
    let (sin, cos) = face.rotation_degrees.to_radians().sin_cos();
    let scale = face.scale.map(|size| if size.abs() < 1e-6 { 1.0 } else { size });
    [(across * cos + down * sin) / scale.x, (down * cos - across * sin) / scale.y]
}

/// The point and the normal are in the brush's own space with texture lock, and in the world's without.
pub fn uv(face: &BrushFace, normal: DVec3, point: DVec3) -> DVec2 {
    DVec2::from_array(texture_axes(face, normal).map(|axis| axis.dot(point))) + face.offset
}
