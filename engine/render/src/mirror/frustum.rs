use diorama_geometry::Aabb;
use glam::{Mat4, Vec3, Vec4};

/// The six planes around what a view can see, facing inwards.
pub(crate) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn new(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    /// Never false for a box that is partly inside; sometimes true for one just past an edge.
    pub fn touches(&self, bounds: &Aabb) -> bool {
        self.0.iter().all(|plane| {
            let normal = plane.truncate();
            let innermost = Vec3::select(normal.cmpge(Vec3::ZERO), bounds.max, bounds.min);
            normal.dot(innermost) + plane.w >= 0.0
        })
    }
}
