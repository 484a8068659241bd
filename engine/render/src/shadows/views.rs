//! Where a light looks from to draw each of its shadow maps.

use diorama_geometry::Aabb;
use glam::{Vec3, Vec4};

use crate::mirror::Lamp;
use crate::{Projection, View};
use diorama_camera::facing;

/// How far each cascade reaches, as a share of the last one's reach.
const CASCADE_REACHES: [f32; 4] = [0.064, 0.16, 0.4, 1.0];
/// A cascade's radius, as a share of its reach. Above a half, so that the eye is well inside it.
const CASCADE_RADIUS: f32 = 0.58;
/// A cascade moves in this many steps to its width. Each is a whole number of texels, so edges do not
/// crawl, and a long one, so that most moves of the camera redraw nothing.
const STEPS_ACROSS: f32 = 16.0;
/// How far towards the sun an object still casts into a cascade.
const CASTER_DISTANCE: f32 = 5000.0;
/// Kept spare around what a map must show, for the filter and the bias to reach into.
const MARGIN_TEXELS: f32 = 8.0;
/// A wider cone would stretch one map too thin, and gets a point light's six.
const WIDEST_SINGLE_CONE_DEGREES: f32 = 120.0;
/// In the order that `shadows.wgsl` picks them.
const CUBE_FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

pub(super) struct MapView {
    pub view: View,
    /// For a cascade, the centre and radius of the ball in which it is used.
    pub ball: Vec4,
}

pub(super) fn map_count(lamp: &Lamp) -> usize {
    match lamp.cone_degrees {
        _ if lamp.light.is_directional() => CASCADE_REACHES.len(),
        ..=WIDEST_SINGLE_CONE_DEGREES => 1,
        _ => CUBE_FACES.len(),
    }
}

/// Nested balls, each of which the sun covers with one map. Their sizes do not depend on where the camera
/// is or which way it faces.
pub(super) fn cascades(lamp: &Lamp, side: u32, camera: &View, aspect: f32, scene: Aabb) -> Vec<MapView> {
    let ball = |share: f32| {
        if camera.is_orthographic() {
            (focus(camera, scene), camera.half_size(aspect).length() * share / CASCADE_REACHES[0])
        } else {
            let reach = lamp.shadow.distance.min(camera.depth_range().1 * 2.0) * share;
            (camera.eye() + camera.forward() * reach * (1.0 - CASCADE_RADIUS), reach * CASCADE_RADIUS)
        }
    };
    let world_from_sun = facing(Vec3::ZERO, lamp.light.direction, Vec3::Y);
    let cascade = |(center, radius): (Vec3, f32)| {
        let width = radius * 2.0 / (1.0 - 1.0 / STEPS_ACROSS - 2.0 * MARGIN_TEXELS / side as f32);
        let step = width / STEPS_ACROSS;
        let snapped = (world_from_sun.matrix3.transpose() * center / step).round() * step;
        let view = View {
            world_from_view: facing(world_from_sun.transform_point3(snapped), lamp.light.direction, Vec3::Y),
            projection: Projection::Orthographic { height: width },
            near: -CASTER_DISTANCE - width,
            far: width * 0.5,
        };
        MapView { view, ball: center.extend(radius) }
    };
    CASCADE_REACHES.into_iter().map(ball).map(cascade).collect()
}

/// An orthographic eye may be anywhere along its axis, so this is where that axis crosses the scene.
fn focus(camera: &View, scene: Aabb) -> Vec3 {
    let (eye, forward) = (camera.eye(), camera.forward());
    if !scene.is_finite() {
        return eye;
    }
    let [low, high] = [scene.min - 1e-3, scene.max + 1e-3].map(|corner| (corner - eye) / forward);
    let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
    let depth = if enters <= leaves { (enters + leaves) * 0.5 } else { (scene.center() - eye).dot(forward) };
    eye + forward * depth
}

/// The one map of a spot light, or the six of a point light.
pub(super) fn around(lamp: &Lamp, side: u32) -> Vec<MapView> {
    let light = &lamp.light;
    let looking = |forward: Vec3, degrees: f32| {
        let spread = (degrees * 0.5).to_radians().tan() / (1.0 - 2.0 * MARGIN_TEXELS / side as f32);
        let view = View {
            world_from_view: facing(light.position, forward, Vec3::Y),
            projection: Projection::Perspective { fov_degrees: spread.atan().to_degrees() * 2.0 },
            near: (light.range * 0.01).min(0.05),
            far: light.range,
        };
        MapView { view, ball: Vec4::ZERO }
    };
    match map_count(lamp) {
        1 => vec![looking(light.direction, lamp.cone_degrees)],
        _ => CUBE_FACES.map(|face| looking(face, 90.0)).into(),
    }
}
