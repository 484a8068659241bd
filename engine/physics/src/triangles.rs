//! The surfaces of the solid colliders as triangles in the world, which is what a navigation mesh is baked from.

use diorama_geometry::Aabb;
use diorama_scene::ObjectId;
use glam::Vec3;
use rapier3d::{
    parry::shape::{Shape, TypedShape},
    prelude::{Collider, Pose},
};

use crate::{Physics, colliders::owner_id};

/// How many sides a round shape gets.
const SIDES: u32 = 12;

impl Physics {
    fn solid_colliders(&self, accept: impl Fn(ObjectId) -> bool) -> impl Iterator<Item = (&Collider, Aabb)> {
        let all = self.world.colliders.iter().map(|(_, collider)| collider);
        all.filter(move |it| !it.is_sensor() && accept(owner_id(it))).map(|collider| {
            let bounds = collider.compute_aabb();
            (collider, Aabb { min: bounds.mins, max: bounds.maxs })
        })
    }

    /// Around the accepted objects' colliders, triggers aside.
    pub fn solid_bounds(&self, accept: impl Fn(ObjectId) -> bool) -> Aabb {
        self.solid_colliders(accept).map(|(_, bounds)| bounds).fold(Aabb::EMPTY, Aabb::union)
    }

    /// Of those that reach into `area`. They are counter-clockwise from outside.
    pub fn solid_triangles(&self, accept: impl Fn(ObjectId) -> bool, area: Aabb) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        for (collider, bounds) in self.solid_colliders(accept) {
            if bounds.min.cmple(area.max).all() && bounds.max.cmpge(area.min).all() {
                add(collider.shape(), collider.position(), &mut triangles);
            }
        }
        triangles
    }
}

fn add(shape: &dyn Shape, pose: &Pose, triangles: &mut Vec<[Vec3; 3]>) {
    let (points, corners) = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SIDES),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::HeightField(field) => field.to_trimesh(),
        TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
        TypedShape::Compound(parts) => {
            return parts
                .shapes()
                .iter()
                .for_each(|(offset, part)| add(&**part, &(*pose * *offset), triangles));
        }
        _ => return,
    };
    triangles
        .extend(corners.iter().map(|corners| corners.map(|it| pose.transform_point(points[it as usize]))));
}
