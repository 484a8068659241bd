//! Moves 2D cameras: after their targets or by hand, and within their bounds.

use diorama_camera::Shot;
use diorama_components::Camera2D;
use diorama_scene::{Handle, Scene, Transform};
use glam::{UVec2, Vec2};

use crate::{STEP_SECONDS, players, sprites, world::World};

/// By hand, in heights of the picture a second.
const PAN_SPEED: f32 = 1.0;
/// What one press of a zoom action multiplies by.
const ZOOM_STEP: f32 = 1.25;

pub(crate) fn step(world: &mut World) {
    for (object, mut camera) in players::enabled::<Camera2D>(&world.level.scene) {
        let axis = |negative, positive| world.action(positive) - world.action(negative);
        let stick = Vec2::new(axis("move_left", "move_right"), axis("move_back", "move_forward"));
        let [closer, further] =
            ["zoom_in", "zoom_out"].map(|action| i32::from(world.action_edge(action) == [false, true]));
        let (window, scene) = (world.screen().as_uvec2(), &mut world.level.scene);
        if camera.by_hand && closer != further {
            camera.zoom = (camera.zoom * ZOOM_STEP.powi(closer - further)).clamp(0.01, 100.0);
            sprites::set(scene, object, camera.clone());
        }
        follow(scene, object, &camera, stick, window);
    }
}

fn follow(scene: &mut Scene, object: Handle, camera: &Camera2D, stick: Vec2, window: UVec2) -> Option<()> {
    let shot = Shot::of_camera(scene, object, window)?;
    let (half, now) = (shot.view.half_size(shot.picture.aspect()), scene.world(object).translation);
    let mut at = now.truncate();
    if let Some(target) = camera.target.and_then(|target| scene.find(target.0)) {
        let aim = scene.world(target).translation.truncate() + camera.offset;
        at = if at.distance(aim) < 1e-3 {
            aim
        } else {
            at.lerp(aim, STEP_SECONDS / (STEP_SECONDS + camera.lag.max(0.0)))
        };
    } else if camera.by_hand {
        at += stick * 2.0 * half.y * PAN_SPEED * STEP_SECONDS;
    }
    if let Some([left, bottom, right, top]) = camera.bounds {
        // Bounds smaller than the picture sit in its middle.
        let (min, max) = (Vec2::new(left, bottom), Vec2::new(right, top));
        at = at.max((min + half).min(min.midpoint(max))).min((max - half).max(min.midpoint(max)));
    }
    let parent = Some(scene.world_of_parent(scene.parent(object))).filter(|_| at != now.truncate())?;
    let position = parent.inverse().transform_point3(at.extend(now.z));
    scene.set_transform(object, Transform { position, ..*scene.transform(object) }).ok()
}
