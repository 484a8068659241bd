//! The entities that mean something here: lights, the sun and the player's start.

use diorama_components::{Camera, CharacterController, Light, LightKind, Player};
use diorama_scene::{Body, Color, Transform, rotation_from_degrees};
use glam::{Quat, Vec3};

use super::read::Entity;

/// The light that an entity has when it does not say, and the player's measures, all in Quake's units.
const USUAL_LIGHT: f64 = 300.0;
const ORIGIN_ABOVE_FEET: f32 = 24.0;
const EYES_ABOVE_FEET: f32 = 46.0;

/// Points −Z the way that these degrees about the upright and then upward do in Quake, where 0 is along +X.
fn facing(yaw: f64, pitch: f64) -> Quat {
    rotation_from_degrees(Vec3::new(pitch as f32, yaw as f32 - 90.0, 0.0))
}

pub(super) fn rotation(entity: &Entity) -> Quat {
    let of_angles = || entity.numbers("angles").map(|[pitch, yaw]| facing(yaw, -pitch));
    // Angles below zero stand for up and down.
    let of_angle =
        || entity.numbers("angle").filter(|[yaw]| ![-1.0, -2.0].contains(yaw)).map(|[yaw]| facing(yaw, 0.0));
    let of_spot =
        entity.numbers("mangle").filter(|_| is_light(entity)).map(|[yaw, pitch]| facing(yaw, pitch));
    of_spot.or_else(of_angles).or_else(of_angle).unwrap_or(facing(0.0, 0.0))
}

fn is_light(entity: &Entity) -> bool {
    entity.class().split('_').next() == Some("light")
}

/// Channels are from 0 to 1, or to 255.
fn color(entity: &Entity, key: &str) -> Color {
    let channels =
        entity.numbers::<3>(key).map_or(Vec3::ONE, |it| Vec3::from(it.map(|channel| channel as f32)));
    let full = if channels.max_element() > 1.0 { 255.0 } else { 1.0 };
    Color(
        ((channels / full).clamp(Vec3::ZERO, Vec3::ONE) * 1000.0)
            .round()
            .extend(1000.0)
            .to_array()
            .map(|it| it / 1000.0),
    )
}

/// A map has hundreds, which Quake bakes, so they cast no shadows until asked to.
pub(super) fn light(entity: &Entity, units_per_metre: f64) -> Option<Light> {
    let level = entity.numbers("light").map_or(USUAL_LIGHT, |[level]| level).max(0.0);
    let fade = entity.numbers("wait").map_or(1.0, |[fade]| fade).clamp(0.25, 4.0);
    let is_spot = entity.get("mangle").is_some();
    let round = |value: f64| ((value * 100.0).round() / 100.0) as f32;
    is_light(entity).then(|| Light {
        kind: if is_spot { LightKind::Spot } else { LightKind::Point },
        color: color(entity, "_color"),
        intensity: round((level / USUAL_LIGHT).min(4.0) / fade.sqrt()),
        range: round((1.5 * level / fade / units_per_metre).min(60.0)),
        cone_degrees: entity
            .numbers("angle")
            .filter(|_| is_spot)
            .map_or(60.0, |[it]| it.clamp(10.0, 170.0) as f32),
        shadows: false,
        ..Light::default()
    })
}

pub(super) fn sun(world: &Entity) -> Option<Body> {
    let [level] = world.numbers("_sunlight").filter(|[level]| *level > 0.0)?;
    let [yaw, pitch] =
        world.numbers("_sun_mangle").or(world.numbers("_sunlight_mangle")).unwrap_or([0.0, -90.0]);
    let (color, intensity) = (color(world, "_sunlight_color"), (level / 128.0).min(4.0) as f32);
    let light = Light { kind: LightKind::Directional, color, intensity, ..Light::default() };
    let transform = Transform { rotation: facing(yaw, pitch), ..Transform::default() };
    Some(Body::named("Sun").with_transform(transform).with(diorama_components::registry().value(light)))
}

/// A first-person player that fits where Quake's does, relative to its start, and its eyes.
pub(super) fn player(units_per_metre: f64) -> [Body; 2] {
    let (registry, metres) = (diorama_components::registry(), |units: f32| units / units_per_metre as f32);
    let controller = CharacterController {
        height: metres(52.0),
        radius: metres(12.0),
        step_height: metres(20.0),
        ..CharacterController::default()
    };
    let player = Player {
        speed: metres(192.0),
        run_speed: metres(320.0),
        jump_height: metres(46.0),
        ..Player::default()
    };
    let at = |name, height| Body::named(name).with_transform(Transform::at(Vec3::Y * metres(height)));
    let camera = Camera { priority: 1, fov_degrees: 74.0, ..Camera::default() };
    [
        at("Player", 1.0 - ORIGIN_ABOVE_FEET).with(registry.value(controller)).with(registry.value(player)),
        at("Eyes", EYES_ABOVE_FEET).with(registry.value(camera)),
    ]
}
