//! The views that a scene itself gives.

use diorama_assets::Assets;
use diorama_components::{Camera, Model, ProjectionKind};
use diorama_geometry::Aabb;
use diorama_scene::{Handle, Scene};
use glam::{Quat, Vec3};

use crate::view::facing;
use crate::{Projection, View};

/// Of the enabled cameras, the one with the highest priority, and among equals the first in the tree.
pub fn active_camera(scene: &Scene) -> Option<Handle> {
    let enabled = scene.iter::<Camera>().filter(|&(handle, _)| scene.is_enabled(handle));
    let best =
        enabled.min_by(|a, b| b.1.priority.cmp(&a.1.priority).then_with(|| scene.cmp_tree_order(a.0, b.0)));
    best.map(|(handle, _)| handle)
}

impl View {
    /// The active camera's view, else everything framed. Framing visits every model, so keep its result.
    pub fn of_scene(scene: &Scene, assets: &Assets, aspect: f32) -> Self {
        active_camera(scene).and_then(|camera| Self::of_camera(scene, camera)).unwrap_or_else(|| {
            let drawn = || scene.iter::<Model>().filter(|&(handle, _)| scene.is_enabled(handle));
            assets.preload(drawn().map(|(_, model)| model.source.as_str()));
            let bounds = drawn().map(|(handle, model)| {
                assets.model(model.source.as_str()).bounds.transformed(&scene.world(handle))
            });
            let shapes = diorama_shapes::Shapes::of(scene);
            let generated = shapes.iter().map(|(id, shape)| shape.measure(&scene.world(id.object), assets).1);
            let solid = bounds.chain(generated).filter(Aabb::is_finite).fold(Aabb::EMPTY, Aabb::union);
            let flat = diorama_canvas::Canvas::of(scene, assets).whole_bounds();
            match solid.is_empty() && flat.is_finite() {
                true => Self::framing_flat(flat, aspect),
                false => Self::framing(solid.union(flat), aspect),
            }
        })
    }

    /// What the object's camera sees, whatever its scale; `None` if it has no camera.
    pub fn of_camera(scene: &Scene, handle: Handle) -> Option<Self> {
        let camera = scene.get::<Camera>(handle)?;
        let world = scene.world(handle);
        let eye = Vec3::from(world.translation);
        let target = camera.look_at.and_then(|target| scene.find(target.0));
        let towards_target =
            target.and_then(|target| (Vec3::from(scene.world(target).translation) - eye).try_normalize());
        let world_from_view = match towards_target {
            Some(forward) => facing(eye, forward, Vec3::Y),
            None => {
                let rotation = world_rotation(scene, handle);
                facing(eye, rotation * Vec3::NEG_Z, rotation * Vec3::Y)
            }
        };
        let projection = match camera.projection {
            ProjectionKind::Perspective => Projection::Perspective { fov_degrees: camera.fov_degrees },
            ProjectionKind::Orthographic => Projection::Orthographic { height: camera.height },
        };
        Some(
            Self { world_from_view, projection, near: camera.near, far: camera.far }
                .zoomed(scene.get(handle)),
        )
    }
}

/// From the rotations alone, which survive a scale of zero where the world matrix does not.
fn world_rotation(scene: &Scene, handle: Handle) -> Quat {
    let own = scene.transform(handle).rotation;
    scene.ancestors(handle).fold(own, |below, ancestor| scene.transform(ancestor).rotation * below)
}
