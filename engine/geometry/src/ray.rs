use glam::{Affine3A, Vec3};

use crate::Aabb;

/// A half-line. Distances along it are in multiples of `direction`: metres, when that is a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    pub distance: f32,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
}

impl Ray {
    /// Normalises `direction`.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or(Vec3::NEG_Z) }
    }

    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Keeps the direction's new length, so that a distance names the same point in both spaces.
    #[must_use]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            direction: transform.transform_vector3(self.direction),
        }
    }

    /// The distance at which the ray enters the box; zero from inside.
    pub fn hit_box(&self, bounds: &Aabb) -> Option<f32> {
        if bounds.is_empty() {
            return None;
        }
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (to_min, to_max) =
                (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
            if self.direction[axis] != 0.0 {
                let (a, b) = (to_min / self.direction[axis], to_max / self.direction[axis]);
                enter = enter.max(a.min(b));
                leave = leave.min(a.max(b));
            } else if to_min > 0.0 || to_max < 0.0 {
                return None;
            }
        }
        // The slack keeps rounding from losing a flat box or an edge.
        (enter <= leave * (1.0 + 1e-5)).then_some(enter)
    }

    /// Hits either side of the triangle (Möller and Trumbore).
    pub fn hit_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<RayHit> {
        // Triangles overlap by this much, so that no ray slips through a shared edge.
        const SLACK: f32 = 1e-5;
        let (ab, ac) = (b - a, c - a);
        let across = self.direction.cross(ac);
        let determinant = ab.dot(across);
        let from_a = self.origin - a;
        let u = from_a.dot(across) / determinant;
        // A zero determinant gives NaN or infinity, which is outside the range.
        if !(-SLACK..=1.0 + SLACK).contains(&u) {
            return None;
        }
        let up = from_a.cross(ab);
        let v = self.direction.dot(up) / determinant;
        let distance = ac.dot(up) / determinant;
        if !(v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0) {
            return None;
        }
        Some(RayHit { distance, normal: ab.cross(ac).try_normalize()? * determinant.signum() })
    }

    /// The distance to the plane through `point`, unless that is parallel to the ray or behind it.
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then_some(distance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_hit_from_outside_and_inside_but_not_behind_or_beside() {
        let unit = Aabb::from_center_size(Vec3::ZERO, Vec3::ONE);
        assert_eq!(Ray::new(Vec3::Z * 2.0, Vec3::NEG_Z).hit_box(&unit), Some(1.5));
        assert_eq!(Ray::new(Vec3::ZERO, Vec3::ONE).hit_box(&unit), Some(0.0));
        assert_eq!(Ray::new(Vec3::new(0.5, 0.0, 2.0), Vec3::NEG_Z).hit_box(&unit), Some(1.5));
        assert_eq!(Ray::new(Vec3::Z * 2.0, Vec3::Z).hit_box(&unit), None);
        assert_eq!(Ray::new(Vec3::new(0.6, 0.0, 2.0), Vec3::NEG_Z).hit_box(&unit), None);
        assert_eq!(Ray::new(Vec3::ZERO, Vec3::ONE).hit_box(&Aabb::EMPTY), None);
    }

    #[test]
    fn a_triangle_is_hit_on_both_sides_with_the_normal_towards_the_ray() {
        let triangle = [Vec3::ZERO, Vec3::X, Vec3::Y];
        for side in [Vec3::Z, Vec3::NEG_Z] {
            let ray = Ray::new(Vec3::new(0.25, 0.25, 0.0) + side * 3.0, -side);
            assert_eq!(ray.hit_triangle(triangle), Some(RayHit { distance: 3.0, normal: side }));
            assert_eq!(ray.hit_triangle([Vec3::ZERO; 3]), None);
        }
        assert_eq!(Ray::new(Vec3::new(0.6, 0.6, 1.0), Vec3::NEG_Z).hit_triangle(triangle), None);
    }

    #[test]
    fn a_parallel_plane_is_missed() {
        assert_eq!(Ray::new(Vec3::Y, Vec3::NEG_Y).hit_plane(Vec3::ZERO, Vec3::Y), Some(1.0));
        assert_eq!(Ray::new(Vec3::Y, Vec3::X).hit_plane(Vec3::ZERO, Vec3::Y), None);
    }
}
