use diorama_geometry::Aabb;
use glam::{Mat4, Vec2, Vec3, Vec4};

/// The six planes around what a view can see, facing inwards.
pub(crate) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn new(clip_from_world: Mat4) -> Self {
        Self::of_rect(clip_from_world, Vec2::NEG_ONE, Vec2::ONE)
    }

    /// Around what shows in one part of the picture.
    pub fn of_rect(clip_from_world: Mat4, min: Vec2, max: Vec2) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self([x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y, z, w - z])
    }

    /// Never false for a box that is partly inside; sometimes true for one just past an edge.
    pub fn touches(&self, bounds: &Aabb) -> bool {
        self.0.iter().all(|&plane| height(plane, farthest_along(plane, bounds)) >= 0.0)
    }

    pub fn contains(&self, bounds: &Aabb) -> bool {
        self.0.iter().all(|&plane| height(plane, farthest_along(-plane, bounds)) >= 0.0)
    }

    /// Whether anything of the triangle is left once each plane has cut it.
    pub fn touches_triangle(&self, corners: [Vec3; 3]) -> bool {
        if self.0.iter().any(|&plane| corners.iter().all(|&corner| height(plane, corner) < 0.0)) {
            return false;
        }
        !self.0.iter().fold(corners.to_vec(), |polygon, &plane| cut(&polygon, plane)).is_empty()
    }
}

fn height(plane: Vec4, point: Vec3) -> f32 {
    plane.truncate().dot(point) + plane.w
}

fn farthest_along(plane: Vec4, bounds: &Aabb) -> Vec3 {
    Vec3::select(plane.truncate().cmpge(Vec3::ZERO), bounds.max, bounds.min)
}

/// The part of a convex polygon on the plane's inner side.
fn cut(polygon: &[Vec3], plane: Vec4) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from_height, to_height) = (height(plane, from), height(plane, to));
        if from_height >= 0.0 {
            kept.push(from);
        }
        if (from_height >= 0.0) != (to_height >= 0.0) {
            kept.push(from.lerp(to, from_height / (from_height - to_height)));
        }
    }
    kept
}
