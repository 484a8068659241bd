//! Moving objects in space.

use diorama_assets::Assets;
use diorama_commands::{Result, Transaction, refuse};
use diorama_components::Model;
use diorama_geometry::Aabb;
use diorama_scene::{Handle, Scene, Transform};
use glam::DAffine3;

/// The world matrix of an object, or of the top level, in double precision.
pub(crate) fn wide_world(scene: &Scene, object: Option<Handle>) -> DAffine3 {
    scene.world_of_parent(object).as_daffine3()
}

pub(crate) fn parent_from_world(scene: &Scene, parent: Option<Handle>) -> Result<DAffine3> {
    let world = wide_world(scene, parent);
    match parent {
        Some(parent) if world.matrix3.determinant().abs() < 1e-30 => Err(refuse(format!(
            "{} has a scale of zero, so nothing inside it can be placed in the world: give it a size first",
            scene.name_path(parent)
        ))),
        _ => Ok(world.inverse()),
    }
}

pub(crate) fn set_transform(
    transaction: &mut Transaction<'_>,
    object: Handle,
    transform: Transform,
) -> Result<()> {
    transaction.apply(transaction.scene().transform_edit(object, transform)?)
}

/// Applies a change of the world's space to one object. Its descendants follow.
pub(crate) fn move_in_world(
    transaction: &mut Transaction<'_>,
    object: Handle,
    change: DAffine3,
) -> Result<()> {
    let scene = transaction.scene();
    let parent = scene.parent(object);
    let in_parent = parent_from_world(scene, parent)? * change * wide_world(scene, parent);
    let (transform, _) = scene.transform(object).rebased(in_parent);
    set_transform(transaction, object, transform)
}

/// The tight box around the active models at and below `root`; the object's own position if there are none.
pub fn subtree_bounds(scene: &Scene, assets: &Assets, root: Handle) -> Aabb {
    let models = scene.subtree(root).filter(|&object| object == root || scene.is_active(object)).filter_map(
        |object| {
            Some(assets.model(scene.get::<Model>(object)?.source.as_str()).tight_bounds(&scene.world(object)))
        },
    );
    let active = scene.subtree(root).filter(|&object| object == root || scene.is_active(object));
    let bounds = models
        .chain(active.map(|object| diorama_shapes::bounds_of(scene, object, assets)))
        .fold(Aabb::EMPTY, Aabb::union);
    if bounds.is_empty() { Aabb::from_points([scene.world(root).translation.into()]) } else { bounds }
}
