//! Choosing one face of a brush, and painting it.

use diorama_components::BrushRole;
use diorama_modelling::brush::Block;
use diorama_workspace::commands::brush_faces::Paint;
use glam::Vec3;

use super::*;
use crate::{design::tokens, language::tr, viewport::aiming};

/// The point under the pointer, and the brush and face that it is on. The side of a hole is its cutter's face.
pub fn under(cx: &Context<'_>, pane: &Pane, pointer: Vec2) -> Option<(Vec3, Handle, String)> {
    let hit = aiming::hit(cx, &pane.lens, pointer, |object| cx.view.can_pick(cx.scene, object))?;
    let slack = f64::from(1e-3 + hit.distance * 1e-5);
    let face_of = |object: Handle| {
        let block = block_of(cx, object)?;
        let heights =
            block.faces().map(|(name, _, it)| (name, block.world_plane(it).height_of(hit.point.as_dvec3())));
        let (name, height) = heights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (height.abs() < slack).then(|| (hit.point, object, name.to_owned()))
    };
    cx.scene.get::<Brush>(hit.handle)?;
    let is_cutter =
        |&object: &Handle| cx.scene.get::<Brush>(object).is_some_and(|it| it.role == BrushRole::Cutter);
    face_of(hit.handle).or_else(|| cx.view.marked.iter().copied().filter(is_cutter).find_map(face_of))
}

pub(super) fn outline(cx: &Context<'_>, block: &Block, face: &str, extras: &mut Extras) {
    let Ok((_, polygon)) = block.face(face) else { return };
    let corners = block.solid.points(polygon).map(|corner| block.world.transform_point3(corner).as_vec3());
    let mut corners: Vec<Vec3> = corners.collect();
    corners.push(corners[0]);
    add_polyline(extras, &corners, tokens(cx.egui).axes[2], 2.0, true);
}

pub(super) fn update(cx: &mut Context<'_>, pane: &Pane, hand: Option<Hand>, extras: &mut Extras) {
    extras.hint = match cx.view.tools.building.material {
        Some(_) => {
            tr!("Click a face to paint it, or with Shift its whole brush. Ctrl+click picks a material up.")
        }
        None => tr!("Click a face to align its texture in the inspector. Ctrl+click picks its material up."),
    };
    let Some((hand, (_, object, face))) = hand.and_then(|hand| Some((hand, under(cx, pane, hand.at)?)))
    else {
        return;
    };
    let Some(block) = block_of(cx, object) else { return };
    outline(cx, &block, &face, extras);
    if hand.button != Button::Clicked {
        return;
    }
    if hand.ctrl {
        let material = block.brush.faces[&face].material.as_ref().or(block.brush.material.as_ref());
        cx.view.tools.building.material = material.map(|path| path.as_str().to_owned());
    } else if let material @ Some(_) = cx.view.tools.building.material.clone() {
        let faces = if hand.shift { Vec::new() } else { vec![face.clone()] };
        cx.run(Paint { objects: vec![cx.name_of(object)], material, faces });
    }
    cx.select([object]);
    cx.view.face = Some((cx.scene.id(object), face));
}

pub(super) fn show(cx: &Context<'_>, extras: &mut Extras) {
    let chosen = cx.view.face.as_ref().and_then(|(id, face)| Some((cx.scene.find(*id)?, face)));
    if let Some((object, face)) = chosen.filter(|(object, _)| cx.view.selection.contains(*object)) {
        block_of(cx, object).into_iter().for_each(|block| outline(cx, &block, face, extras));
    }
}
