//! Lines that show what has no surface: the reach of lights, the frames of cameras, the shapes of colliders.

use std::f32::consts::{PI, TAU};

use diorama_components::{
    Camera, CharacterController, Collider, ColliderShape, Interior, Light, LightKind, Model, Zone, ZoneShape,
};
use diorama_geometry::Aabb;
use diorama_render::{Line, View};
use diorama_scene::{Component, Handle};
use glam::{Affine3A, Vec3};

use super::aiming;
use crate::{
    design::{srgba, tokens},
    session::{Context, Scope},
};

/// Of each kind, so that showing them all stays quick in a large scene.
const MOST_OBJECTS: usize = 400;
/// A model with more is shown by its bounds.
const MOST_TRIANGLES: usize = 1500;
const FRAME_DEPTH: f32 = 1.5;

struct Pen<'a> {
    lines: &'a mut Vec<Line>,
    look: Line,
    world_from_local: Affine3A,
}

impl Pen<'_> {
    fn line(&mut self, from: Vec3, to: Vec3) {
        let [from, to] = [from, to].map(|point| self.world_from_local.transform_point3(point));
        self.lines.push(Line { from, to, ..self.look });
    }

    /// From `first` towards `second`, which are its two radii.
    fn arc(&mut self, centre: Vec3, first: Vec3, second: Vec3, radians: f32) {
        let steps = (radians / TAU * 48.0) as u16;
        let at = |step: u16| {
            let (sin, cos) = (f32::from(step) / f32::from(steps) * radians).sin_cos();
            centre + first * cos + second * sin
        };
        (0..steps).for_each(|step| self.line(at(step), at(step + 1)));
    }

    fn sphere(&mut self, centre: Vec3, radius: f32) {
        (0..3).for_each(|axis| {
            self.arc(centre, Vec3::AXES[axis] * radius, Vec3::AXES[(axis + 1) % 3] * radius, TAU)
        });
    }

    fn cuboid(&mut self, bounds: Aabb) {
        for axis in 0..3 {
            let starts = bounds.corners().into_iter().filter(|corner| corner[axis] == bounds.min[axis]);
            starts.for_each(|start| self.line(start, start + Vec3::AXES[axis] * bounds.size()[axis]));
        }
    }

    fn capsule(&mut self, centre: Vec3, size: Vec3) {
        let radius = size.x.max(size.z) / 2.0;
        let half = Vec3::Y * (size.y / 2.0 - radius).max(0.0);
        for sign in [1.0, -1.0] {
            self.arc(centre + half * sign, Vec3::X * radius, Vec3::Z * radius, TAU);
            for side in [Vec3::X * radius, Vec3::Z * radius] {
                self.arc(centre + half * sign, side, Vec3::Y * radius * sign, PI);
                self.line(centre + side * sign + half, centre + side * sign - half);
            }
        }
    }
}

pub fn add_all(cx: &Context<'_>, lines: &mut Vec<Line>) {
    let (tools, tokens) = (&cx.view.tools, tokens(cx.egui));
    add::<Light>(cx, tools.light_ranges, srgba(tokens.warning, 0.6), lines, light);
    add::<Interior>(cx, tools.light_ranges, srgba(tokens.warning, 0.6), lines, interior);
    add::<Camera>(cx, tools.camera_frames, [0.9, 0.9, 0.95, 0.9], lines, camera);
    let zones = if tools.shows_markers { Scope::All } else { Scope::Selected };
    add::<Zone>(cx, zones, srgba(tokens.warning, 0.9), lines, zone);
    add::<Collider>(cx, tools.colliders, srgba(tokens.success, 0.9), lines, collider);
    add::<CharacterController>(cx, tools.colliders, srgba(tokens.success, 0.9), lines, character);
}

fn add<T: Component>(
    cx: &Context<'_>,
    scope: Scope,
    color: [f32; 4],
    lines: &mut Vec<Line>,
    draw: fn(&Context<'_>, Handle, &T, &mut Pen<'_>),
) {
    let scene = cx.scene;
    let selected = cx
        .view
        .selection
        .with_descendants()
        .iter()
        .filter_map(|&object| Some((object, scene.get::<T>(object)?)));
    let owners: Vec<(Handle, &T)> = match scope {
        Scope::Off => return,
        Scope::Selected => selected.take(MOST_OBJECTS).collect(),
        Scope::All => scene.iter::<T>().take(MOST_OBJECTS).collect(),
    };
    let look = Line { color, width_px: cx.preferences.settings.viewport.line_width, ..Line::default() };
    for (object, component) in
        owners.into_iter().filter(|(object, _)| cx.view.shows_overlays_of(scene, *object))
    {
        let (rotation, origin) = (aiming::world_rotation(scene, object), scene.world(object).translation);
        let world_from_local = Affine3A::from_rotation_translation(rotation, origin.into());
        draw(cx, object, component, &mut Pen { lines, look, world_from_local });
    }
}

fn light(_: &Context<'_>, _: Handle, light: &Light, pen: &mut Pen<'_>) {
    let spokes = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];
    match light.kind {
        LightKind::Point => pen.sphere(Vec3::ZERO, light.range),
        LightKind::Directional => {
            pen.arc(Vec3::ZERO, Vec3::X * 0.4, Vec3::Y * 0.4, TAU);
            spokes.into_iter().for_each(|spoke| pen.line(spoke * 0.4, spoke * 0.4 + Vec3::NEG_Z * 2.5));
        }
        LightKind::Spot => {
            let (sin, cos) = (light.cone_degrees.to_radians() / 2.0).sin_cos();
            let (centre, radius) = (Vec3::NEG_Z * light.range * cos, light.range * sin);
            pen.arc(centre, Vec3::X * radius, Vec3::Y * radius, TAU);
            spokes.into_iter().for_each(|spoke| pen.line(Vec3::ZERO, centre + spoke * radius));
        }
    }
}

fn interior(cx: &Context<'_>, object: Handle, interior: &Interior, pen: &mut Pen<'_>) {
    pen.world_from_local = cx.scene.world(object);
    pen.cuboid(Aabb::from_center_size(Vec3::ZERO, interior.size));
}

fn zone(cx: &Context<'_>, object: Handle, zone: &Zone, pen: &mut Pen<'_>) {
    (pen.world_from_local, pen.look.on_top) = (cx.scene.world(object), true);
    let (rect, half) = (diorama_tiles::Rect::about(glam::Vec2::Y, zone.size), zone.size / 2.0);
    let corners = match zone.shape {
        ZoneShape::Ellipse => {
            return pen.arc(rect.center().extend(0.0), Vec3::X * half.x, Vec3::Y * half.y, TAU);
        }
        ZoneShape::Rectangle => &rect.corners()[..],
        ZoneShape::Polygon | ZoneShape::Path => &zone.points,
    };
    let ends = corners.iter().skip(1).chain(corners.first().filter(|_| zone.shape != ZoneShape::Path));
    corners.iter().zip(ends).for_each(|(from, to)| pen.line(from.extend(0.0), to.extend(0.0)));
}

fn camera(cx: &Context<'_>, object: Handle, camera: &Camera, pen: &mut Pen<'_>) {
    let Some(view) =
        View::of_camera(cx.scene, object).filter(|_| cx.view.through != Some(cx.scene.id(object)))
    else {
        return;
    };
    pen.world_from_local = view.world_from_view;
    let window = camera.viewport[2] / camera.viewport[3].max(1e-3) * cx.game_aspect();
    let half = view.half_size(camera.aspect.unwrap_or(window))
        * if view.is_orthographic() { 1.0 } else { FRAME_DEPTH };
    let corner = |(x, y): (f32, f32)| Vec3::new(x * half.x, y * half.y, -FRAME_DEPTH);
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner);
    for index in 0..4 {
        pen.line(
            if view.is_orthographic() { corners[index].with_z(0.0) } else { Vec3::ZERO },
            corners[index],
        );
        pen.line(corners[index], corners[(index + 1) % 4]);
    }
    // A roof shows which way is up.
    [-0.3, 0.3].into_iter().for_each(|x| pen.line(corner((x, 1.0)), corner((0.0, 1.4))));
}

fn collider(cx: &Context<'_>, object: Handle, collider: &Collider, pen: &mut Pen<'_>) {
    if diorama_shapes::has_shape(cx.scene, object) {
        return;
    }
    let model = cx
        .scene
        .get::<Model>(object)
        .and_then(|model| cx.workspace.assets().try_model(model.source.as_str()));
    let fitted = model
        .as_ref()
        .map(|model| model.bounds)
        .or_else(|| aiming::sprite_box(cx, object))
        .filter(|bounds| collider.size.is_none() && bounds.is_finite());
    let bounds =
        fitted.unwrap_or_else(|| Aabb::from_center_size(Vec3::ZERO, collider.size.unwrap_or(Vec3::ONE)));
    let local_from_model =
        pen.world_from_local.inverse() * cx.scene.world(object) * Affine3A::from_translation(collider.offset);
    let bounds = bounds.transformed(&local_from_model);
    let mesh = model.filter(|model| fitted.is_some() && model.triangle_count <= MOST_TRIANGLES);
    match (collider.shape, mesh) {
        (ColliderShape::Sphere, _) => pen.sphere(bounds.center(), bounds.size().max_element() / 2.0),
        (ColliderShape::Capsule, _) => pen.capsule(bounds.center(), bounds.size()),
        (ColliderShape::Convex | ColliderShape::Mesh, Some(model)) => {
            for part in &model.parts {
                let place = local_from_model * part.model_from_part;
                for corners in
                    part.mesh.triangles().map(|corners| corners.map(|corner| place.transform_point3(corner)))
                {
                    (0..3).for_each(|index| pen.line(corners[index], corners[(index + 1) % 3]));
                }
            }
        }
        _ => pen.cuboid(bounds),
    }
}

fn character(_: &Context<'_>, _: Handle, character: &CharacterController, pen: &mut Pen<'_>) {
    let width = (2.0 * character.radius).min(character.height);
    pen.capsule(Vec3::Y * character.height / 2.0, Vec3::new(width, character.height, width));
}
