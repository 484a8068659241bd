//! Placing assets, dragged in or stamped click by click, with a ghost where they would land.

use diorama_project::display_name;
use diorama_render::Ghost;
use diorama_workspace::{
    Call,
    commands::{asset, placing},
};
use egui::{DragAndDrop, Key, Modifiers};
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::{Extras, Pane, aiming};
use crate::{
    kinds::{DraggedFiles, becomes_an_object, can_be_a_sprite, can_be_placed, is_a_look},
    language::tr,
    session::{Context, Request, Then, Tool},
};

const GHOST_COLOR: [f32; 4] = [1.0, 1.0, 1.0, 0.7];

/// Whether something is being placed.
pub fn update(cx: &mut Context<'_>, pane: &Pane, extras: &mut Extras) -> bool {
    let dragged = DragAndDrop::payload::<DraggedFiles>(cx.egui);
    // In 3D an image covers what it is dropped on.
    let is_flat = cx.view.is_flat(pane.index);
    let can_be_placed = |path: &str| becomes_an_object(path) || is_flat && can_be_a_sprite(path);
    let paths = match (&dragged, &cx.view.tool) {
        (Some(files), _) => files.0.iter().filter(|path| can_be_placed(path)).cloned().collect(),
        (None, Tool::Stamp(path)) => vec![path.clone()],
        _ => return false,
    };
    if dragged.is_none() && pane.response.secondary_clicked() {
        cx.view.tool = Tool::Select;
    }
    if let Some((look, pointer)) = dragged
        .iter()
        .flat_map(|files| &files.0)
        .find(|path| is_a_look(path) && !can_be_placed(path))
        .zip(pane.hover())
    {
        apply_look(cx, pane, pointer, look, extras);
    }
    let (Some(first), Some(pointer)) = (paths.first(), pane.hover()) else { return true };
    for (modifiers, degrees) in [(Modifiers::SHIFT, -cx.view.tools.snapping.degrees), (Modifiers::NONE, 90.0)]
    {
        if cx.egui.input_mut(|input| input.consume_key(modifiers, Key::R)) {
            cx.view.placing_degrees = (cx.view.placing_degrees + degrees).rem_euclid(360.0);
        }
    }
    extras.hint = match dragged {
        Some(_) => {
            tr!("Let go to place {name}. R turns it, Shift keeps it on the grid.", name = display_name(first))
        }
        None => tr!(
            "Click to place {name}. R turns it, Shift keeps it on the grid, Escape ends.",
            name = display_name(first)
        ),
    };

    let calls = lay_out(cx, pane, pointer, &paths, extras);
    if pane.response.dnd_release_payload::<DraggedFiles>().is_some() || pane.response.clicked() {
        cx.request(Request::Run(calls, Then::Select));
    }
    true
}

/// An image or a material goes onto the region under the pointer, or with Shift onto the whole object.
fn apply_look(cx: &mut Context<'_>, pane: &Pane, pointer: Vec2, path: &str, extras: &mut Extras) {
    let Some(hit) = aiming::hit(cx, &pane.lens, pointer, |object| cx.view.can_pick(cx.scene, object)) else {
        return;
    };
    let model = cx.scene.get::<diorama_components::Model>(hit.handle);
    let model = model.and_then(|model| cx.workspace.assets().try_model(model.source.as_str()));
    let model = model.filter(|model| model.regions.len() > 1 && !pane.modifiers.shift);
    let region = model
        .as_ref()
        .and_then(|model| model.region_along(&pane.lens.ray(pointer), &cx.scene.world(hit.handle)));
    let face = super::building::faces::under(cx, pane, pointer).filter(|_| !pane.modifiers.shift);
    let (object, region) =
        face.as_ref().map_or((hit.handle, region), |(_, object, face)| (*object, Some(face)));
    let name = cx.scene.name(object);
    extras.hint = match region {
        Some(region) => {
            tr!("Let go to cover {region} of {name}. Shift covers all of it.", region = region, name = name)
        }
        None => tr!("Let go to cover {name}", name = name),
    };
    if pane.response.dnd_release_payload::<DraggedFiles>().is_some() {
        let (objects, region) = (vec![cx.name_of(object)], region.map(str::to_owned));
        cx.run(placing::Apply { objects, path: path.to_owned(), region });
    }
}

/// Several go side by side. Gives the commands that would place them as their ghosts show.
fn lay_out(
    cx: &mut Context<'_>,
    pane: &Pane,
    pointer: Vec2,
    paths: &[String],
    extras: &mut Extras,
) -> Vec<Call> {
    let on_grid = pane.modifiers.shift.then(|| aiming::surface(cx, &pane.lens, pointer, |_| false)).flatten();
    let (mut surface, mut calls) =
        (on_grid.unwrap_or_else(|| aiming::ground(cx, &pane.lens, pointer)), Vec::new());
    let snapping = cx.view.tools.snapping.inverted(pane.modifiers.command);
    let axis = if cx.view.is_flat(pane.index) { Vec3::Z } else { Vec3::Y };
    let turn = Quat::from_axis_angle(axis, cx.view.placing_degrees.to_radians() as f32);
    for path in paths {
        let pieces =
            can_be_placed(path).then(|| cx.pictures.previews.pieces(path, cx.workspace.assets())).flatten();
        let bounds = pieces
            .as_ref()
            .map_or(diorama_geometry::Aabb::EMPTY, |it| it.bounds.transformed(&Affine3A::from_quat(turn)));
        let width = if bounds.is_finite() { bounds.size().x } else { 1.0 };
        surface.point.x += if calls.is_empty() { 0.0 } else { width / 2.0 };
        let (position, tilt) = snapping.rest(bounds, Vec3::Y, surface);
        surface.point.x += width / 2.0 + snapping.metres as f32;

        let pose = Affine3A::from_rotation_translation(tilt * turn, position.as_vec3());
        let ghost = |(model, place): (_, Affine3A)| Ghost {
            model,
            world_from_model: pose * place,
            color: GHOST_COLOR,
        };
        if !bounds.is_finite() {
            super::flat::paint_ghost(cx, pane, path, &pose);
        }
        extras.ghosts.extend(pieces.into_iter().flat_map(|pieces| pieces.models).map(ghost));
        let local = cx.scene.world_of_parent(cx.home()).inverse() * pose;
        let rotation = match tilt == Quat::IDENTITY && cx.home().is_none() {
            true => (axis.as_dvec3() * cx.view.placing_degrees).to_array().to_vec(),
            false => local.to_scale_rotation_translation().1.as_dquat().to_array().to_vec(),
        };
        let (path, parent, position) = (path.clone(), cx.default_parent(), Some(local.translation.into()));
        calls.push(Call::new(asset::Place { path, parent, position, rotation: Some(rotation) }));
    }
    calls
}
