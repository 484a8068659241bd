//! Keeps a simulated collider for each solid piece of generated geometry: brushes, terrain, scatter and splines.

use std::collections::BTreeMap;

use diorama_components::{BodyKind, Collider};
use diorama_scene::{Handle, ObjectId, Scene};
use diorama_shapes::{Pieces, Shapes, Solid};
use glam::{Affine3A, Mat3, Quat, Vec3};
use rapier3d::{
    parry::{
        shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags},
        utils::Array2,
    },
    prelude::{ColliderHandle, Pose, RigidBodyHandle, SharedShape},
};
use rustc_hash::FxHashMap;

use crate::{Physics, bodies::is_in_range, colliders::surface, frame, problems::Problem, shapes};

/// A collider, and where it is relative to its object's pose. `None` for a piece with nothing solid.
type Simulated = Option<(ColliderHandle, Pose)>;

#[derive(Default)]
pub(crate) struct Generated {
    pub shapes: Shapes,
    objects: FxHashMap<Handle, Solids>,
}

struct Solids {
    id: ObjectId,
    /// All that the colliders were made with, beside their shapes.
    made_with: (Mat3, Option<RigidBodyHandle>, Option<Collider>),
    /// By the kind of shape.
    pieces: BTreeMap<u8, Pieces<Simulated>>,
}

impl Generated {
    pub fn objects(&self) -> impl Iterator<Item = Handle> + '_ {
        self.objects.keys().copied()
    }

    /// For an object that has, or has just lost, generated colliders.
    pub fn id_of(&self, scene: &Scene, object: Handle) -> Option<ObjectId> {
        let known = self.objects.get(&object).map(|solids| solids.id);
        known.or_else(|| self.shapes.of_object(object).next().map(|_| scene.id(object)))
    }
}

impl Physics {
    /// The object's `Collider`, if it has one, gives the friction, the layers and so on.
    pub(crate) fn update_generated(&mut self, scene: &Scene, object: Handle, models_changed: bool) {
        let shapes: Vec<_> =
            self.generated.shapes.of_object(object).map(|(id, it)| (id.kind, it.clone())).collect();
        let old = self.generated.objects.remove(&object);
        let pose = (!shapes.is_empty()).then(|| frame::pose_of(scene, object));
        let Some(pose) = pose.filter(|pose| is_in_range(pose.translation)) else {
            return self.remove_pieces(old.into_iter().flat_map(|old| old.pieces.into_values()));
        };
        let owner = self.body_of(scene, object);
        let body = owner.map(|owner| &self.bodies[&owner]);
        let (parent, is_dynamic) =
            (body.map(|it| it.simulated), body.is_some_and(|it| it.settings.kind == BodyKind::Dynamic));
        let made_with =
            (frame::stretch_of(scene, object, &pose), parent, scene.get::<Collider>(object).cloned());
        let (mut old, is_same) =
            old.map_or((BTreeMap::new(), false), |it| (it.pieces, it.made_with == made_with));
        let tolerance = 1e-6 * (1.0 + pose.translation.abs().max_element());
        let pose = owner.map_or(pose, |owner| frame::pose_of(scene, owner).inverse() * pose);

        let mut kept = BTreeMap::new();
        for (kind, shape) in shapes {
            let reusable = if is_same && !models_changed { old.remove(&kind) } else { None };
            let mut pieces = reusable.unwrap_or_else(|| Pieces::new(shape.clone()));
            for (stale, _) in pieces.follow(shape.clone()).into_iter().flatten() {
                self.world.remove_collider(stale);
            }
            pieces
                .made
                .values()
                .flatten()
                .for_each(|(collider, offset)| self.move_collider(*collider, pose * *offset, tolerance));

            let mut settings = made_with.2.clone().unwrap_or_default();
            settings.trigger |= shape.is_trigger();
            let groups = self.groups(scene, object, &settings.layer, &settings.ignores);
            for piece in shape.solid_pieces() {
                pieces.made.entry(piece).or_insert_with(|| {
                    let (built, offset) =
                        build(shape.solid(piece, self.shapes.assets())?, made_with.0, is_dynamic)?;
                    let extent = built.compute_local_aabb();
                    if !is_in_range(extent.mins) || !is_in_range(extent.maxs) {
                        self.problems.report(scene, object, Problem::TooLarge);
                        return None;
                    }
                    let builder = surface(built, scene.id(object), &settings, groups).position(pose * offset);
                    let collider = self.world.insert_collider(builder, parent);
                    self.unindexed.push(collider);
                    Some((collider, offset))
                });
            }
            kept.insert(kind, pieces);
        }
        self.remove_pieces(old.into_values());
        self.generated.objects.insert(object, Solids { id: scene.id(object), made_with, pieces: kept });
    }

    fn remove_pieces(&mut self, pieces: impl Iterator<Item = Pieces<Simulated>>) {
        for (collider, _) in pieces.flat_map(|pieces| pieces.made.into_values()).flatten() {
            self.world.remove_collider(collider);
        }
    }
}

fn build(solid: Solid, stretch: Mat3, is_dynamic: bool) -> Option<(SharedShape, Pose)> {
    let stretched = |points: Vec<Vec3>| points.into_iter().map(|point| stretch * point).collect::<Vec<_>>();
    let compound = |poses: Vec<Affine3A>, part: &dyn Fn(Mat3) -> Option<(Quat, SharedShape)>| {
        let placed = |pose: &Affine3A| {
            let (rotation, shape) = part(stretch * Mat3::from(pose.matrix3))?;
            Some((Pose::from_parts(stretch * Vec3::from(pose.translation), rotation), shape))
        };
        let parts: Vec<_> = poses.iter().filter_map(placed).collect();
        (!parts.is_empty()).then(|| SharedShape::compound(parts))
    };
    let shape = match solid {
        Solid::Hull(points) => shapes::hull(stretched(points)),
        // Bare triangles have no inside, so they would sink into whatever they hit.
        Solid::Triangles(points, _) if is_dynamic => shapes::hull(stretched(points)),
        Solid::Triangles(points, triangles) => shapes::triangle_mesh(stretched(points), triangles),
        Solid::Boxes(poses) => compound(poses, &|edges| match square(edges) {
            Some((rotation, half)) => Some((rotation, SharedShape::cuboid(half.x, half.y, half.z))),
            None => Some((Quat::IDENTITY, shapes::primitive(diorama_components::ColliderShape::Box, edges))),
        }),
        Solid::Cylinders(poses) => compound(poses, &|edges| {
            let up = edges.y_axis.try_normalize()?;
            let shape =
                SharedShape::cylinder(edges.y_axis.length() / 2.0, edges.x_axis.length().max(1e-3) / 2.0);
            Some((Quat::from_rotation_arc(Vec3::Y, up), shape))
        }),
        Solid::Heights { corner, cell_size, cells, heights, holes } => {
            let (columns, size) =
                (cells.x as usize + 1, Vec3::new(cells.x as f32, 0.0, cells.y as f32) * cell_size);
            let grid =
                Array2::from_fn(cells.y as usize + 1, columns, |row, column| heights[row * columns + column]);
            let mut field =
                HeightField::with_flags(grid, size.with_y(1.0), HeightFieldFlags::FIX_INTERNAL_EDGES);
            for hole in holes {
                field.set_cell_status(hole.y as usize, hole.x as usize, HeightFieldCellStatus::CELL_REMOVED);
            }
            let (center, scale) = (corner + size / 2.0, stretch.diagonal());
            if stretch == Mat3::from_diagonal(scale) && scale.min_element() > 0.0 {
                return Some((SharedShape::new(field.scaled(scale)), Pose::from_translation(scale * center)));
            }
            let (points, triangles) = field.to_trimesh();
            shapes::triangle_mesh(
                stretched(points.into_iter().map(|point| point + center).collect()),
                triangles,
            )
        }
    };
    Some((shape?, Pose::IDENTITY))
}

/// The turn and the half sides of a box with these edges, unless it is sheared or flat.
fn square(edges: Mat3) -> Option<(Quat, Vec3)> {
    let [x, y, z] = [edges.x_axis, edges.y_axis, edges.z_axis];
    let [across, up, deep] = [x.try_normalize()?, y.try_normalize()?, z.try_normalize()?];
    let is_square = [across.dot(up), up.dot(deep), deep.dot(across)].iter().all(|cosine| cosine.abs() < 1e-4);
    let rotation = || Quat::from_mat3(&Mat3::from_cols(across, up, across.cross(up))).normalize();
    is_square.then(|| (rotation(), Vec3::new(x.length(), y.length(), z.length()) / 2.0))
}
