//! Letting objects come to rest on what is under them: straight down, or by physics.

use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset};
use diorama_components::{Collider, ColliderShape, Model, RigidBody};
use diorama_game::Game;
use diorama_geometry::{Aabb, Ray};
use diorama_modelling::surfaces::Surfaces;
use diorama_scene::{Body, Handle, Record, Scene, Transform};
use diorama_shapes::Shapes;
use glam::{Affine3A, DAffine3, DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::{
    names::{find_outermost, subject},
    subtree_bounds,
    tree_edits::{handle_of, move_in_world, wide_world},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Drop>().add::<Settle>();
}

/// The active models that are not in `moving` and whose bounds reach under `area`, seen from above.
fn scenery(scene: &Scene, assets: &Assets, moving: &[Handle], area: Aabb) -> Vec<(Handle, Arc<ModelAsset>)> {
    let moving: FxHashSet<Handle> = moving.iter().flat_map(|&root| scene.subtree(root)).collect();
    let others =
        scene.iter::<Model>().filter(|(object, _)| scene.is_enabled(*object) && !moving.contains(object));
    let reaches = |(object, model): &(Handle, Arc<ModelAsset>)| {
        let bounds = model.bounds.transformed(&scene.world(*object));
        bounds.min.cmple(area.max).all() && bounds.max.x >= area.min.x && bounds.max.z >= area.min.z
    };
    others.map(|(object, model)| (object, assets.model(model.source.as_str()))).filter(reaches).collect()
}

/// Move objects straight down until their lowest point meets a surface, or the ground at height 0.
#[derive(Deserialize, JsonSchema)]
pub struct Drop {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
}

impl Command<Workspace> for Drop {
    const NAME: &'static str = "object.drop";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let assets = workspace.assets.clone();
        workspace.edit(|transaction| {
            let scene = transaction.scene();
            let objects = find_outermost(scene, &self.objects)?;
            let mut falling: Vec<(Handle, Aabb)> =
                objects.iter().map(|&object| (object, subtree_bounds(scene, &assets, object))).collect();
            // Lowest first, so that a column of objects lands as a stack.
            falling.sort_by(|a, b| a.1.min.y.total_cmp(&b.1.min.y));
            let area = falling.iter().fold(Aabb::EMPTY, |area, it| area.union(it.1));
            let in_the_air: FxHashSet<Handle> =
                objects.iter().flat_map(|&root| scene.subtree(root)).collect();
            let mut shapes = Shapes::of(scene);
            let mut supports = Surfaces::around(scene, &shapes, &assets, area);
            supports.retain(|object| !in_the_air.contains(&object));
            transaction.label(format!("Drop {}", subject(scene, &objects)));

            for (object, bounds) in falling {
                let floor = highest_surface(&supports, bounds).unwrap_or(0.0);
                move_in_world(
                    transaction,
                    object,
                    DAffine3::from_translation(DVec3::Y * f64::from(floor - bounds.min.y)),
                )?;
                let scene = transaction.scene();
                shapes.follow(scene);
                supports.add(scene, &shapes, &assets, scene.subtree(object));
            }
            Ok(Done {})
        })
    }
}

/// Rays start at half height, so that an object sunk into the floor rises out of it.
fn highest_surface(supports: &Surfaces, bounds: Aabb) -> Option<f32> {
    let spots = [-0.45, 0.0, 0.45].into_iter().flat_map(|x| [-0.45, 0.0, 0.45].map(|z| Vec3::new(x, 0.0, z)));
    let rays =
        spots.map(|spot| Ray::new(bounds.center() + bounds.size() * spot + Vec3::Y * 1e-3, Vec3::NEG_Y));
    rays.filter_map(|ray| Some(supports.cast(&ray)?.point.y)).reduce(f32::max)
}

/// Let objects fall and tumble to rest while all else stays still, as one undo step. It uses the shapes of
/// their models, so nothing needs a collider.
#[derive(Deserialize, JsonSchema)]
pub struct Settle {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
}

const MAX_SETTLE_STEPS: u32 = 900;
/// They have settled once none has moved for this many steps.
const STILL_STEPS: u32 = 20;
/// How far objects may roll, in metres, and still meet the scenery.
const ROLLING_ROOM: f32 = 15.0;

impl Command<Workspace> for Settle {
    const NAME: &'static str = "object.settle";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let assets = workspace.assets.clone();
        workspace.edit(|transaction| {
            let scene = transaction.scene();
            let mut objects = find_outermost(scene, &self.objects)?;
            objects
                .retain(|&object| scene.subtree(object).any(|member| scene.get::<Model>(member).is_some()));
            if objects.is_empty() {
                return Err(refuse("only objects with a model can settle"));
            }
            let mut game = Game::new(test_bed(scene, &assets, &objects)?, assets.clone());
            let bodies = objects
                .iter()
                .map(|&object| handle_of(game.scene(), scene.id(object)))
                .collect::<Result<Vec<_>>>()?;
            let poses =
                |game: &Game| bodies.iter().map(|&body| game.scene().world(body)).collect::<Vec<Affine3A>>();
            let (start, mut still) = (poses(&game), 0);
            while still < STILL_STEPS && game.steps() < u64::from(MAX_SETTLE_STEPS) {
                let before = poses(&game);
                game.step();
                still = if before.iter().zip(poses(&game)).all(|(a, b)| a.abs_diff_eq(b, 1e-5)) {
                    still + 1
                } else {
                    0
                };
            }

            transaction.label(format!("Settle {}", subject(scene, &objects)));
            for ((object, start), end) in objects.into_iter().zip(start).zip(poses(&game)) {
                move_in_world(transaction, object, end.as_daffine3() * start.as_daffine3().inverse())?;
            }
            Ok(Done {})
        })
    }
}

/// A scene with a body for each falling object, under its id, and fixed shapes for what they may land on.
fn test_bed(scene: &Scene, assets: &Assets, falling: &[Handle]) -> Result<Scene> {
    let registry = scene.registry();
    let mut bed = Scene::new(registry.clone());
    let mut records = Vec::new();
    let mut add = |id, parent, body| records.push(Record { id, parent, order: Default::default(), body });
    let shaped = |object: Handle, origin: Vec3, shape| {
        let from_origin = DAffine3::from_translation(-origin.as_dvec3()) * wide_world(scene, Some(object));
        Body::named(scene.name(object))
            .with_transform(Transform::default().rebased(from_origin).0)
            .with(registry.value(scene.get::<Model>(object).cloned().unwrap_or_default()))
            .with(registry.value(Collider { shape, friction: 0.8, ..Collider::default() }))
    };

    let mut area = Aabb::EMPTY;
    for &object in falling {
        let bounds = subtree_bounds(scene, assets, object);
        area = area.union(bounds);
        let body = Body::named(scene.name(object)).with_transform(Transform::at(bounds.center()));
        add(
            scene.id(object),
            None,
            body.with(registry.value(RigidBody { angular_damping: 1.0, ..RigidBody::default() })),
        );
        for member in scene.subtree(object).filter(|&member| scene.get::<Model>(member).is_some()) {
            add(
                bed.new_id(),
                Some(scene.id(object).into()),
                shaped(member, bounds.center(), ColliderShape::Convex),
            );
        }
    }
    let area = Aabb::from_center_size(area.center(), area.size() + 2.0 * ROLLING_ROOM);
    let mut ground = area.min.y + ROLLING_ROOM;
    for (object, model) in scenery(scene, assets, falling, area) {
        ground = ground.min(model.bounds.transformed(&scene.world(object)).min.y);
        add(bed.new_id(), None, shaped(object, Vec3::ZERO, ColliderShape::Mesh));
    }
    let moving: FxHashSet<Handle> = falling.iter().flat_map(|&root| scene.subtree(root)).collect();
    let generated =
        scene.handles().filter(|&it| scene.is_enabled(it) && diorama_shapes::has_shape(scene, it));
    for object in generated.filter(|object| !moving.contains(object)) {
        ground = ground.min(diorama_shapes::bounds_of(scene, object, assets).min.y);
        let mut body = scene
            .body(object)
            .with_transform(Transform::default().rebased(wide_world(scene, Some(object))).0);
        body.link = None;
        let still =
            ["RigidBody", "Scripts", "SplineFollower"].map(|name| (name.to_owned(), serde_json::Value::Null));
        body.patch(registry, &still.into_iter().collect())?;
        add(bed.new_id(), None, body);
    }
    let slab = Collider { size: Some((area.size() * 4.0).with_y(2.0)), friction: 0.8, ..Collider::default() };
    let under_everything = Transform::at(area.center().with_y(ground.min(0.0) - 1.0));
    add(
        bed.new_id(),
        None,
        Body::named("Ground").with_transform(under_everything).with(registry.value(slab)),
    );
    bed.spawn(records)?;
    Ok(bed)
}
