//! What lies in one part of a picture: the objects in a marquee, and the vertex under a cursor.

use diorama_geometry::Mesh;
use diorama_scene::Handle;
use glam::{Affine3A, Vec2, Vec3};

use super::{Frustum, Mirror, Object};
use crate::View;

/// How many of the nearest vertices get a ray to find whether they are in sight.
const MAX_SIGHT_TESTS: usize = 64;
/// The share of the search radius within which two vertices look like one.
const OVERLAP: f32 = 0.1;

struct Vertex {
    position: Vec3,
    /// From the cursor, in search radii.
    offset: Vec2,
    depth: f32,
}

impl Mirror {
    pub fn objects_in(&self, frustum: &Frustum) -> Vec<Handle> {
        let touches = |(mesh, world): (&Mesh, Affine3A)| {
            mesh.triangles()
                .any(|corners| frustum.touches_triangle(corners.map(|it| world.transform_point3(it))))
        };
        let mut found: Vec<&Object> = Vec::new();
        self.octree.search(
            |bounds| frustum.touches(bounds),
            |slot, bounds| {
                let is_inside = |object: &&Object| {
                    frustum.contains(bounds) || self.meshes_near(object, frustum).any(touches)
                };
                found.extend(self.object(slot).filter(is_inside));
            },
        );
        found.sort_unstable_by_key(|object| object.id);
        found.dedup_by_key(|object| object.id);
        found.into_iter().map(|object| object.handle).collect()
    }

    pub fn nearest_vertex(
        &self,
        view: &View,
        aspect: f32,
        ndc: Vec2,
        radius: Vec2,
        accept: impl Fn(Handle) -> bool,
    ) -> Option<Vec3> {
        let clip_from_world = view.clip_from_world(aspect);
        let frustum = Frustum::of_rect(clip_from_world, ndc - radius, ndc + radius);
        let (mut slots, mut near) = (Vec::new(), Vec::new());
        self.cull(&frustum, &mut slots);
        let objects = slots.into_iter().filter_map(|slot| self.object(slot)).filter(|it| accept(it.handle));
        for (mesh, world) in objects.flat_map(|object| self.meshes_near(object, &frustum)) {
            near.extend(mesh.positions.iter().filter_map(|&position| {
                let position = world.transform_point3(position);
                let clip = clip_from_world * position.extend(1.0);
                let offset = (Vec2::new(clip.x, clip.y) / clip.w - ndc) / radius;
                let is_near = (0.0..=clip.w).contains(&clip.z) && offset.length_squared() <= 1.0;
                is_near.then(|| Vertex { position, offset, depth: view.forward().dot(position - view.eye()) })
            }));
        }
        near.sort_by(|a, b| {
            a.offset.length().total_cmp(&b.offset.length()).then(a.depth.total_cmp(&b.depth))
        });
        near.dedup_by_key(|vertex| vertex.position);

        let is_in_sight = |vertex: &&Vertex| {
            let ray = view.ray(ndc + vertex.offset * radius, aspect);
            let distance = ray.origin.distance(vertex.position);
            self.pick_nearest(&ray, &accept).is_none_or(|hit| hit.distance >= distance * (1.0 - 1e-4) - 1e-3)
        };
        let nearest = near.iter().take(MAX_SIGHT_TESTS).find(is_in_sight).or(near.first())?;
        // A ray along a box's edge passes its front corner, so sight alone does not rule out the back one.
        let overlapping = near.iter().filter(|other| other.offset.distance(nearest.offset) < OVERLAP);
        overlapping.min_by(|a, b| a.depth.total_cmp(&b.depth)).map(|vertex| vertex.position)
    }

    /// The meshes whose boxes touch the frustum, each with its place in the world.
    fn meshes_near(&self, object: &Object, frustum: &Frustum) -> impl Iterator<Item = (&Mesh, Affine3A)> {
        let parts = &self.models.get(object.model).asset().parts;
        let placed = self.poses(object).flat_map(move |pose| parts.iter().map(move |part| (pose, part)));
        placed.filter_map(move |(world_from_model, part)| {
            let world_from_part = world_from_model * part.model_from_part;
            frustum
                .touches(&part.mesh_bounds.transformed(&world_from_part))
                .then_some((&*part.mesh, world_from_part))
        })
    }
}
