//! The ready players and the cameras that follow them.

use diorama_components::{Camera, CharacterController, FollowCamera, Player, PlayerView};
use diorama_physics::{Filter, Physics, Probe};
use diorama_scene::{Body, Handle, OrderKey, Record, Scene, SceneError, Transform};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};

use crate::{STEP_SECONDS, world::World};

const STEEPEST_LOOK: f32 = 89.0;
const EYE_HEIGHT: f32 = 1.65;
/// How quickly a third-person player turns to face the way it walks, in radians a second.
const TURN_SPEED: f32 = 12.0;
/// How far a follow camera keeps from walls, in metres.
const CAMERA_ROOM: f32 = 0.2;

/// The enabled objects with this component, in order of id, so that a run does not depend on the scene's past.
pub(crate) fn enabled<T: diorama_scene::Component>(scene: &Scene) -> Vec<(Handle, T)> {
    let found = scene.iter::<T>().filter(|(object, _)| scene.is_enabled(*object));
    let mut found: Vec<_> = found.map(|(object, it)| (object, it.clone())).collect();
    found.sort_by_key(|(object, _)| scene.id(*object));
    found
}

pub(crate) fn first(scene: &Scene) -> Option<(Handle, Player)> {
    enabled(scene).into_iter().next()
}

fn eyes(scene: &Scene, player: Handle) -> Vec<Handle> {
    let is_eye =
        |&child: &Handle| scene.get::<Camera>(child).is_some() && scene.get::<FollowCamera>(child).is_none();
    scene.children(Some(player)).filter(is_eye).collect()
}

fn look_along(forward: Vec3) -> Vec2 {
    let radians = Vec2::new((-forward.x).atan2(-forward.z), forward.y.atan2(forward.with_y(0.0).length()));
    turned(Vec2::ZERO, radians.map(f32::to_degrees))
}

/// Where the scene's follow camera, or else its player, is looking.
pub(crate) fn first_look(scene: &Scene) -> Vec2 {
    let player = first(scene).map(|(player, _)| eyes(scene, player).first().copied().unwrap_or(player));
    let looker = enabled::<FollowCamera>(scene).first().map(|(camera, _)| *camera).or(player);
    looker.map_or(Vec2::ZERO, |object| look_along((-scene.world(object).matrix3.z_axis).into()))
}

pub(crate) fn turned(look: Vec2, turn: Vec2) -> Vec2 {
    let look = Some(look + turn).filter(|it| it.is_finite()).unwrap_or_default();
    Vec2::new(look.x % 360.0, look.y.clamp(-STEEPEST_LOOK, STEEPEST_LOOK))
}

fn rotation(look: Vec2) -> Quat {
    Quat::from_euler(EulerRot::YXZ, look.x.to_radians(), look.y.to_radians(), 0.0)
}

/// The object's transform with this rotation in the world, and this position if one is given.
pub(crate) fn posed(scene: &Scene, object: Handle, rotation: Quat, position: Option<Vec3>) -> Transform {
    let (own, parent) = (*scene.transform(object), scene.world_of_parent(scene.parent(object)));
    if parent.matrix3.determinant() == 0.0 {
        return own;
    }
    let position = position.map_or(own.position, |it| parent.inverse().transform_point3(it));
    Transform { position, rotation: world_rotation(parent).inverse() * rotation, ..own }
}

pub(crate) fn world_rotation(world: Affine3A) -> Quat {
    if world.matrix3.determinant() == 0.0 {
        Quat::IDENTITY
    } else {
        world.to_scale_rotation_translation().1.normalize()
    }
}

/// Walks each player as the actions say.
pub(crate) fn steer(world: &mut World) {
    for (object, player) in enabled::<Player>(&world.level.scene) {
        let axis = |negative, positive| world.action(positive) - world.action(negative);
        let stick = Vec3::new(axis("move_left", "move_right"), 0.0, axis("move_forward", "move_back"));
        let speed = if world.action_edge("run")[1] { player.run_speed } else { player.speed };
        let jumps = world.action_edge("jump") == [false, true];
        let level = &mut world.level;
        let heading = rotation(level.look.unwrap_or_default().with_y(0.0)) * stick.clamp_length_max(1.0);
        level.physics.catch_up(&level.scene);
        level.physics.walk(object, heading * speed);
        if jumps && level.physics.is_grounded(object) {
            let speed = (2.0 * -level.physics.gravity().y * player.jump_height).max(0.0).sqrt();
            level.physics.jump(object, speed);
        }
        if player.view == PlayerView::ThirdPerson && heading != Vec3::ZERO {
            let wanted = rotation(look_along(heading));
            let facing =
                world_rotation(level.scene.world(object)).rotate_towards(wanted, TURN_SPEED * STEP_SECONDS);
            level.scene.set_transform(object, posed(&level.scene, object, facing, None)).ok();
        }
    }
}

/// Turns first-person players and swings follow cameras to `look`. `before` is told what each had.
pub(crate) fn aim_cameras(
    scene: &mut Scene,
    physics: &Physics,
    look: Vec2,
    before: &mut dyn FnMut(Handle, Transform),
) {
    let mut set = |scene: &mut Scene, object: Handle, transform: Transform| {
        before(object, *scene.transform(object));
        scene.set_transform(object, transform).ok();
    };
    for (object, _) in
        enabled::<Player>(scene).into_iter().filter(|(_, it)| it.view == PlayerView::FirstPerson)
    {
        set(scene, object, posed(scene, object, rotation(look.with_y(0.0)), None));
        for eye in eyes(scene, object) {
            set(scene, eye, Transform { rotation: rotation(look.with_x(0.0)), ..*scene.transform(eye) });
        }
    }
    for (object, camera) in enabled::<FollowCamera>(scene) {
        let target =
            camera.target.map_or_else(|| first(scene).map(|(player, _)| player), |it| scene.find(it.0));
        let Some(target) = target.filter(|&target| target != object) else { continue };
        let (aim, back) =
            (Vec3::from(scene.world(target).translation) + Vec3::Y * camera.height, rotation(look) * Vec3::Z);
        let filter = Filter { ignored: Some(target), ..Filter::default() };
        let wall =
            physics.cast(Some(Probe::Sphere { radius: CAMERA_ROOM }), aim, back, camera.distance, &filter);
        let position = aim + back * wall.map_or(camera.distance, |hit| hit.distance);
        set(scene, object, posed(scene, object, rotation(look), Some(position)));
    }
}

/// Before the first step, puts the player's eyes at `eye`, facing along `forward`. A scene with no player gets one.
pub fn place_player(scene: &mut Scene, eye: Vec3, forward: Vec3) -> Result<(), SceneError> {
    let player = match first(scene) {
        Some((player, _)) => player,
        None => add_player(scene)?,
    };
    let (look, cameras) = (look_along(forward), eyes(scene, player));
    let height = cameras.first().map_or(EYE_HEIGHT, |&camera| scene.transform(camera).position.y);
    let feet = eye - Vec3::Y * height;
    scene.set_transform(player, posed(scene, player, rotation(look.with_y(0.0)), Some(feet)))?;
    for camera in
        cameras.into_iter().chain(enabled::<FollowCamera>(scene).into_iter().map(|(camera, _)| camera))
    {
        scene.set_transform(camera, posed(scene, camera, rotation(look), None))?;
    }
    Ok(())
}

fn add_player(scene: &mut Scene) -> Result<Handle, SceneError> {
    let (registry, id) = (scene.registry().clone(), scene.new_id());
    let last = scene.children(None).next_back().map(|last| scene.order(last));
    let order = OrderKey::between(last, None).unwrap_or_default();
    let body = Body::named("Player")
        .with(registry.value(CharacterController::default()))
        .with(registry.value(Player::default()));
    let camera = registry.value(Camera { priority: 1_000_000, ..Camera::default() });
    let eyes = Body::named("Eyes").with_transform(Transform::at(Vec3::Y * EYE_HEIGHT)).with(camera);
    let eyes = Record { id: scene.new_id(), parent: Some(id.into()), order: OrderKey::default(), body: eyes };
    Ok(scene.spawn(vec![Record { id, parent: None, order, body }, eyes])?[0])
}
