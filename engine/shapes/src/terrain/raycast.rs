//! Where a ray meets a terrain, by walking the cells under it.

use diorama_geometry::{Ray, RayHit};
use glam::{IVec2, Vec3Swizzles};

use super::{Ground, HOLES};
use crate::Shape;

impl Ground {
    /// Unless it `passes_holes`, the ray meets the ground that a hole has taken away.
    pub fn cast(&self, ray: &Ray, passes_holes: bool) -> Option<RayHit> {
        let (cells, size, holes) = (self.cells(), self.cell_size(), self.data.layer(HOLES));
        let (origin, direction) = (ray.origin.xz() / size, ray.direction.xz() / size);
        let mut cell =
            (ray.at(ray.hit_box(&self.reach())?).xz() / size).as_ivec2().clamp(IVec2::ZERO, cells - 1);
        while cell.cmpge(IVec2::ZERO).all() && cell.cmplt(cells).all() {
            let hits = self.triangles(cell).into_iter().filter_map(|triangle| ray.hit_triangle(triangle));
            let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance));
            if hit.is_some() && !(passes_holes && holes.cell(cell) != 0) {
                return hit;
            }
            let exit = |axis: usize| {
                let wall = cell[axis] + i32::from(direction[axis] > 0.0);
                (direction[axis].abs() > 1e-12)
                    .then(|| ((wall as f32 - origin[axis]) / direction[axis], axis))
            };
            let (_, axis) = [0, 1].into_iter().filter_map(exit).min_by(|a, b| a.0.total_cmp(&b.0))?;
            cell[axis] += direction[axis].signum() as i32;
        }
        None
    }
}
