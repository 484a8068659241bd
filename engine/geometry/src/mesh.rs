use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::{Aabb, Ray, RayHit};

/// Indexed triangles, counter-clockwise from the front.
///
/// Each attribute is empty or has one entry for each position, and every index is in range.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub second_uvs: Vec<Vec2>,
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|i| self.positions[i as usize]))
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.positions.iter().copied())
    }

    /// The nearest hit on the mesh as `transform` places it.
    pub fn raycast(&self, ray: &Ray, transform: &Affine3A) -> Option<RayHit> {
        // Moving the triangles, not the ray, also works where a scale of zero leaves no inverse.
        self.triangles()
            .filter_map(|corners| ray.hit_triangle(corners.map(|corner| transform.transform_point3(corner))))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Gives each triangle its own vertices, with the triangle's normal. Returns the old number of each vertex.
    pub fn shade_flat(&mut self) -> Vec<u32> {
        let corners = std::mem::take(&mut self.indices);
        self.keep_vertices(&corners);
        self.indices = (0..corners.len() as u32).collect();
        let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or(Vec3::Y);
        self.normals = self.triangles().flat_map(|triangle| [normal(triangle); 3]).collect();
        corners
    }

    /// Drops the vertices that no index names. Returns the old number of each that is left.
    pub fn drop_unused_vertices(&mut self) -> Vec<u32> {
        let mut renumbered = vec![u32::MAX; self.positions.len()];
        let mut kept = Vec::new();
        for index in &mut self.indices {
            let number = &mut renumbered[*index as usize];
            if *number == u32::MAX {
                *number = kept.len() as u32;
                kept.push(*index);
            }
            *index = *number;
        }
        self.keep_vertices(&kept);
        kept
    }

    fn keep_vertices(&mut self, kept: &[u32]) {
        fn keep<T: Copy>(values: &mut Vec<T>, kept: &[u32]) {
            if !values.is_empty() {
                *values = kept.iter().map(|&index| values[index as usize]).collect();
            }
        }
        keep(&mut self.positions, kept);
        keep(&mut self.normals, kept);
        keep(&mut self.uvs, kept);
        keep(&mut self.second_uvs, kept);
        keep(&mut self.colors, kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primitives;

    #[test]
    fn dropping_vertices_and_shading_flat_keep_the_triangles() {
        let mut mesh = primitives::cube();
        mesh.indices.drain(..30);
        let before: Vec<_> = mesh.triangles().collect();
        mesh.drop_unused_vertices();
        assert_eq!((mesh.positions.len(), mesh.uvs.len()), (4, 4));
        let normal = mesh.normals[0];
        mesh.shade_flat();
        assert_eq!(mesh.normals, [normal; 6]);
        assert_eq!(mesh.triangles().collect::<Vec<_>>(), before);
    }

    #[test]
    fn a_mesh_squashed_flat_is_still_hit() {
        let squash = Affine3A::from_scale(Vec3::new(1.0, 0.0, 1.0));
        let hit = primitives::cube().raycast(&Ray::new(Vec3::Y, Vec3::NEG_Y), &squash);
        assert_eq!(hit, Some(RayHit { distance: 1.0, normal: Vec3::Y }));
    }
}
