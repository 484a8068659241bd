//! What moves with no script: agents on the navigation mesh, and followers of splines.

use diorama_components::{CharacterController, Spline, SplineEnd, SplineFollower};
use diorama_navigation::Stride;
use diorama_scene::{Handle, Scene, Transform};
use diorama_shapes::spline::Curve;
use glam::{Quat, Vec3};

use crate::{
    STEP_SECONDS,
    motion::make_kinematic,
    players::{enabled, posed},
    world::Level,
};

/// How quickly an agent turns to face the way it walks, in radians a second.
const TURN_SPEED: f32 = 8.0;

pub(crate) fn step(level: &mut Level) {
    let Level { scene, physics, navigation, .. } = level;
    for (object, follower) in enabled::<SplineFollower>(scene) {
        if follow(scene, object, follower).is_some() {
            make_kinematic(scene, object);
        }
    }
    for Stride { object, position, heading } in navigation.step(scene, STEP_SECONDS) {
        let here = Vec3::from(scene.world(object).translation);
        // A character is stopped by what the mesh does not know of, and pushes what is loose.
        let is_character = scene.get::<CharacterController>(object).is_some();
        if is_character {
            physics.catch_up(scene);
            physics.walk(object, (position - here).with_y(0.0) / STEP_SECONDS);
        }
        let mut transform = *scene.transform(object);
        let facing = heading.try_normalize().map(|it| Quat::from_rotation_y((-it.x).atan2(-it.z)));
        let wanted = posed(scene, object, facing.unwrap_or_default(), Some(position));
        if facing.is_some() {
            transform.rotation =
                transform.rotation.rotate_towards(wanted.rotation, TURN_SPEED * STEP_SECONDS);
        }
        if !is_character && position.distance(here) > 1e-5 {
            transform.position = wanted.position;
        }
        scene.set_transform(object, transform).ok();
    }
}

/// Its progress is kept in its component, where scripts can read and set it.
fn follow(scene: &mut Scene, object: Handle, mut follower: SplineFollower) -> Option<()> {
    let owner = match follower.spline {
        Some(named) => scene.find(named.0).filter(|&it| it != object)?,
        None => scene.ancestors(object).find(|&it| scene.get::<Spline>(it).is_some())?,
    };
    let curve = Curve::of(scene.get::<Spline>(owner)?, &scene.world(owner))?;
    let (length, distance) = (curve.length(), follower.distance + follower.speed * STEP_SECONDS);
    follower.distance = match follower.at_end {
        SplineEnd::Restart => distance.rem_euclid(length),
        SplineEnd::Reverse if !(0.0..=length).contains(&distance) => {
            follower.speed = follower.speed.abs().copysign(-distance);
            (2.0 * distance.clamp(0.0, length) - distance).clamp(0.0, length)
        }
        _ => distance.clamp(0.0, length),
    };
    let turn = if follower.speed < 0.0 { Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) } else { Quat::IDENTITY };
    let rotation = Quat::from_mat3(&curve.axes(follower.distance)) * turn;
    let wanted = posed(scene, object, rotation, Some(curve.position(follower.distance)));
    let rotation = if follower.faces_forward { wanted.rotation } else { scene.transform(object).rotation };
    scene.set_transform(object, Transform { rotation, ..wanted }).ok()?;
    scene.set_component(object, scene.registry().value(follower)).ok()
}
