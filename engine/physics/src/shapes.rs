//! Fits a collider's shape to its object, and shares the shapes that are made from models.

use std::sync::Arc;

use diorama_assets::Assets;
use diorama_components::{Collider, ColliderShape, Model};
use diorama_geometry::Aabb;
use diorama_scene::{AssetRef, Handle, Scene};
use glam::{Affine3A, Mat3, Vec3};
use rapier3d::prelude::{ConvexPolyhedron, Pose, SharedShape, TriMeshFlags};
use rustc_hash::FxHashMap;

use crate::{bodies::is_in_range, frame, hull::Hull, problems::Problem};

/// Flat shapes get this much depth, in metres: enough for a mass and two sides, and too little to see.
const THINNEST: f32 = 0.001;

/// All that a shape is made from. Shapes are centred on their bounds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    kind: ColliderShape,
    /// Only for the kinds that use a model's triangles.
    model: Option<AssetRef>,
    /// The bits of the three edges of the box that the shape fills.
    edges: [u32; 9],
}

type Built = (SharedShape, Option<Problem>);

pub(crate) struct Shapes {
    assets: Arc<Assets>,
    generation: u64,
    from_models: FxHashMap<Recipe, Built>,
    count_after_sweep: usize,
}

impl Shapes {
    pub fn new(assets: Arc<Assets>) -> Shapes {
        Shapes {
            generation: assets.generation(),
            assets,
            from_models: FxHashMap::default(),
            count_after_sweep: 0,
        }
    }

    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    pub fn model_shape_count(&self) -> usize {
        self.from_models.len()
    }

    pub fn preload(&self, scene: &Scene) {
        let models = scene.iter::<Collider>().filter_map(|(object, _)| scene.get::<Model>(object));
        self.assets.preload(models.map(|model| model.source.as_str()));
    }

    /// Forgets every shape if a model may have changed, and says whether it did.
    pub fn drop_if_stale(&mut self) -> bool {
        let generation = self.assets.generation();
        let is_stale = std::mem::replace(&mut self.generation, generation) != generation;
        if is_stale {
            self.from_models.clear();
        }
        is_stale
    }

    /// An object that grows on every step would otherwise leave a shape behind for each size.
    pub fn drop_unused(&mut self) {
        if self.from_models.len() > 2 * self.count_after_sweep + 16 {
            self.from_models.retain(|_, (shape, _)| Arc::strong_count(&shape.0) > 1);
            self.count_after_sweep = self.from_models.len();
        }
    }

    /// The object's shape, and the pose of its centre in the world.
    pub fn fit(
        &self,
        scene: &Scene,
        object: Handle,
        collider: &Collider,
        is_dynamic: bool,
    ) -> Result<(Recipe, Pose), Problem> {
        let model = (scene.get::<Model>(object))
            .map(|model| (&model.source, self.assets.model(model.source.as_str()).bounds))
            .filter(|(_, bounds)| bounds.is_finite());
        let (center, size) = match (collider.size, model) {
            (Some(size), _) => (Vec3::ZERO, size.max(Vec3::ZERO)),
            (None, Some((_, bounds))) => (bounds.center(), bounds.size()),
            (None, None) => {
                scene.get::<diorama_components::Sprite>(object).map_or((Vec3::ZERO, Vec3::ONE), |sprite| {
                    let rect =
                        diorama_tiles::Atlases::default().sprite_rect(sprite, sprite.frame, &self.assets);
                    (rect.center().extend(0.0), rect.size().extend(rect.size().min_element()))
                })
            }
        };
        let mut pose = frame::pose_of(scene, object);
        let edges = frame::stretch_of(scene, object, &pose) * Mat3::from_diagonal(size);
        pose.translation = scene.world(object).transform_point3(center + collider.offset) + 0.0;
        if !is_in_range(pose.translation) {
            return Err(Problem::OutOfRange);
        }
        if !is_in_range(edges.abs() * Vec3::splat(0.5)) {
            return Err(Problem::TooLarge);
        }

        let (kind, model) = match (collider.shape, model.map(|(source, _)| source)) {
            (ColliderShape::Convex | ColliderShape::Mesh, None) => (ColliderShape::Box, None),
            // Bare triangles have no inside, so they would sink into whatever they hit.
            (ColliderShape::Mesh, source) if is_dynamic => (ColliderShape::Convex, source),
            (kind @ (ColliderShape::Convex | ColliderShape::Mesh), source) => (kind, source),
            (kind, _) => (kind, None),
        };
        let edges = edges.to_cols_array().map(|value| (value + 0.0).to_bits());
        Ok((Recipe { kind, model: model.cloned(), edges }, pose))
    }

    /// With a problem, the shape is a box that stands in for what was asked for.
    pub fn build(&mut self, recipe: &Recipe) -> Built {
        let edges = Mat3::from_cols_array(&recipe.edges.map(f32::from_bits));
        let Some(source) = &recipe.model else { return (primitive(recipe.kind, edges), None) };
        let built = self.from_models.entry(recipe.clone()).or_insert_with(|| {
            let model = self.assets.model(source.as_str());
            let unit_from_model =
                model.bounds.size().map(|side| if side > 1e-12 { side.recip() } else { 0.0 });
            let shape_from_model = Affine3A::from_mat3(edges * Mat3::from_diagonal(unit_from_model))
                * Affine3A::from_translation(-model.bounds.center());
            let (mut vertices, triangles) = model.collision_mesh();
            vertices.iter_mut().for_each(|vertex| *vertex = shape_from_model.transform_point3(*vertex));
            let shape = match recipe.kind {
                ColliderShape::Mesh => triangle_mesh(vertices, triangles).ok_or(Problem::NoTriangles),
                _ => hull(vertices).ok_or(Problem::NoHull),
            };
            shape
                .map_or_else(|problem| (primitive(ColliderShape::Box, edges), Some(problem)), |it| (it, None))
        });
        built.clone()
    }
}

pub(crate) fn primitive(kind: ColliderShape, edges: Mat3) -> SharedShape {
    let lengths = Vec3::new(edges.x_axis.length(), edges.y_axis.length(), edges.z_axis.length());
    let half = lengths.max(Vec3::splat(THINNEST)) / 2.0;
    match kind {
        ColliderShape::Sphere => SharedShape::ball(half.max_element()),
        ColliderShape::Capsule => match half.x.max(half.z) {
            radius if half.y > radius => SharedShape::capsule_y(half.y - radius, radius),
            radius => SharedShape::ball(radius),
        },
        _ => {
            // A turned child of an unevenly scaled parent is drawn slanted, and should be solid where it is drawn.
            let is_sheared = edges != Mat3::from_diagonal(edges.diagonal());
            let corners =
                || Aabb::from_center_size(Vec3::ZERO, Vec3::ONE).corners().map(|corner| edges * corner);
            let slanted = is_sheared.then(|| hull(corners().to_vec())).flatten();
            slanted.unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z))
        }
    }
}

pub(crate) fn hull(mut points: Vec<Vec3>) -> Option<SharedShape> {
    let size = Aabb::from_points(points.iter().copied()).size();
    for axis in Vec3::AXES.into_iter().filter(|axis| axis.dot(size) < THINNEST) {
        let margin = axis * THINNEST / 2.0;
        points = points.iter().flat_map(|&point| [point - margin, point + margin]).collect();
    }
    let shape = SharedShape::new(Hull(ConvexPolyhedron::from_convex_hull(&points)?));
    Some(shape).filter(|shape| shape.mass_properties(1.0).mass() > 0.0)
}

pub(crate) fn triangle_mesh(vertices: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Option<SharedShape> {
    triangles.retain(|corners| {
        let [a, b, c] = corners.map(|index| vertices[index as usize]);
        (b - a).cross(c - a).length_squared() > 0.0
    });
    // Seams between triangles would otherwise deflect what rolls over them.
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DUPLICATE_TRIANGLES;
    SharedShape::trimesh_with_flags(vertices, triangles, flags).ok()
}
