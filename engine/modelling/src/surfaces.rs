//! What things can be put on: models, brushes, terrain and swept splines.

use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset};
use diorama_components::Model;
use diorama_geometry::{Aabb, Ray, RayHit};
use diorama_scene::{Handle, Scene};
use diorama_shapes::{Shape, Shapes};
use glam::{Affine3A, Vec3};

#[derive(Clone)]
enum Form {
    Model(Arc<ModelAsset>),
    Shape(Arc<dyn Shape>),
}

#[derive(Clone)]
struct Surface {
    object: Handle,
    world: Affine3A,
    bounds: Aabb,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub object: Handle,
    pub point: Vec3,
    /// On the side that the ray came from.
    pub normal: Vec3,
    pub distance: f32,
}

/// The surfaces of a scene in one part of the world.
#[derive(Clone)]
pub struct Surfaces(Vec<Surface>);

fn surfaces_of<'a>(
    scene: &Scene,
    shapes: &'a Shapes,
    assets: &Assets,
    object: Handle,
) -> impl Iterator<Item = Surface> + use<'a> {
    let model = scene.get::<Model>(object).map(|model| assets.model(model.source.as_str()));
    let shapes = shapes.of_object(object).map(|(_, shape)| (shape.reach(), Form::Shape(shape.clone())));
    let (forms, world) =
        (model.map(|it| (it.bounds, Form::Model(it))).into_iter().chain(shapes), scene.world(object));
    forms.map(move |(bounds, form)| Surface { object, world, bounds: bounds.transformed(&world), form })
}

impl Surfaces {
    /// Those of enabled objects that reach over or under `area`. `shapes` has followed the scene.
    pub fn around(scene: &Scene, shapes: &Shapes, assets: &Assets, area: Aabb) -> Surfaces {
        let mut objects: Vec<Handle> = shapes.iter().map(|(id, _)| id.object).collect();
        objects.sort_unstable();
        objects.dedup();
        objects.retain(|&object| scene.get::<Model>(object).is_none());
        objects.extend(scene.iter::<Model>().map(|(object, _)| object).filter(|&it| scene.is_enabled(it)));
        let overlaps = |surface: &Surface| {
            [0, 2].into_iter().all(|axis| {
                surface.bounds.min[axis] <= area.max[axis] && surface.bounds.max[axis] >= area.min[axis]
            })
        };
        let all = objects.into_iter().flat_map(|object| surfaces_of(scene, shapes, assets, object));
        let mut surfaces: Vec<Surface> = all.filter(overlaps).collect();
        surfaces.sort_by_key(|surface| scene.id(surface.object));
        Surfaces(surfaces)
    }

    pub fn add(
        &mut self,
        scene: &Scene,
        shapes: &Shapes,
        assets: &Assets,
        objects: impl Iterator<Item = Handle>,
    ) {
        self.0.extend(objects.flat_map(|object| surfaces_of(scene, shapes, assets, object)));
    }

    pub fn retain(&mut self, is_kept: impl Fn(Handle) -> bool) {
        self.0.retain(|surface| is_kept(surface.object));
    }

    pub fn cast(&self, ray: &Ray) -> Option<Landing> {
        self.cast_with(ray, ModelAsset::raycast_placed)
    }

    /// Passes through the backs of models' triangles, so that a ray from inside a rock does not find its underside.
    pub fn cast_at_fronts(&self, ray: &Ray) -> Option<Landing> {
        self.cast_with(ray, nearest_front)
    }

    fn cast_with(
        &self,
        ray: &Ray,
        hit_model: fn(&ModelAsset, &Ray, &Affine3A) -> Option<RayHit>,
    ) -> Option<Landing> {
        let land = |surface: &Surface| {
            ray.hit_box(&surface.bounds)?;
            let RayHit { distance, normal } = match &surface.form {
                Form::Model(model) => hit_model(model, ray, &surface.world)?,
                Form::Shape(shape) => {
                    let own_from_world = Some(surface.world.inverse()).filter(Affine3A::is_finite)?;
                    let hit = shape.raycast(&ray.transformed(&own_from_world))?;
                    RayHit {
                        normal: (own_from_world.matrix3.transpose() * hit.normal).try_normalize()?,
                        ..hit
                    }
                }
            };
            Some(Landing { object: surface.object, point: ray.at(distance), normal, distance })
        };
        self.0.iter().filter_map(land).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

fn nearest_front(model: &ModelAsset, ray: &Ray, world: &Affine3A) -> Option<RayHit> {
    let parts = model.parts.iter().map(|part| (part, *world * part.model_from_part));
    let hits = parts
        .filter(|(part, pose)| ray.hit_box(&part.mesh_bounds.transformed(pose)).is_some())
        .flat_map(|(part, pose)| {
            let mirroring = pose.matrix3.determinant().signum();
            let triangles =
                part.mesh.triangles().map(move |corners| corners.map(|it| pose.transform_point3(it)));
            let fronts =
                triangles.filter(move |&[a, b, c]| (b - a).cross(c - a).dot(ray.direction) * mirroring < 0.0);
            fronts.filter_map(|corners| ray.hit_triangle(corners))
        });
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
