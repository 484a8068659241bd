//! Drawing brushes, and pushing and pulling their faces.

use diorama_components::BrushRole;
use diorama_geometry::Aabb;
use diorama_modelling::brush::Block;
use diorama_scene::ObjectId;
use diorama_workspace::commands::brush::{self, Form};
use glam::{DVec3, Vec3};

use super::{faces, *};
use crate::{
    design::{show_number, tokens},
    language::tr,
    tools::building::{BoxDraw, FacePull, Footing},
    viewport::aiming,
};

const LABEL_SIZE: Vec2 = Vec2::new(48.0, 21.0);

#[derive(Default)]
pub struct Brushes {
    held: Option<Held>,
    /// The handle under the pointer.
    hovered: Option<Vec3>,
}

enum Held {
    Drawing { draw: BoxDraw, shown: Option<[DVec3; 2]> },
    Pulling { pull: FacePull, object: ObjectId, before: Box<Block>, face: String, extrudes: bool, shown: f64 },
}

/// The plane that a drag from this point would draw on.
pub(super) fn footing(cx: &Context<'_>, pane: &Pane, hand: &Hand) -> Option<Footing> {
    let is_surface = |object| cx.scene.get::<diorama_components::Scatter>(object).is_none();
    let host =
        aiming::hit(cx, &pane.lens, hand.origin(), is_surface).and_then(|hit| block_of(cx, hit.handle));
    let surface = aiming::surface(cx, &pane.lens, hand.origin(), is_surface)?;
    Some(Footing::new(surface, host.map(|block| block.solid.bounds(&block.world)), &hand.snapping))
}

/// The middle of each face of the one selected brush, with the brush and the face's name.
fn handles(cx: &Context<'_>) -> Vec<(Vec3, (Handle, String))> {
    let [(object, block)] = &selected_blocks(cx)[..] else { return Vec::new() };
    let middle = |polygon| block.world.transform_point3(block.solid.middle(polygon)).as_vec3();
    block.faces().map(|(name, _, polygon)| (middle(polygon), (*object, name.to_owned()))).collect()
}

impl Brushes {
    pub(super) fn update(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        hand: Option<Hand>,
        extras: &mut Extras,
    ) {
        extras.hint = tr!(
            "Drag to draw a brush. Drag a dot, or any face with Shift, to push and pull. Ctrl+Shift extrudes."
        );
        (self.held, self.hovered) =
            (self.held.take().filter(|_| hand.is_some_and(|it| it.is_dragging())), None);
        let Some(hand) = hand else { return };
        if self.held.is_none() {
            self.held = self.aim(cx, pane, &hand, extras).filter(|_| matches!(hand.button, Button::Took(_)));
        }
        match &mut self.held {
            Some(Held::Drawing { draw, shown }) => {
                extras.hint = tr!("Hold Shift to set its height. Escape cancels.");
                draw.follow(&pane.lens, hand.at, &hand.snapping, hand.shift);
                let corners = draw.corners(cx.view.tools.building.thickness);
                if let Some(create) = corners.filter(|_| corners != *shown).map(|it| create(cx, draw, it)) {
                    match create.brushes() {
                        Ok(_) => {
                            *shown = corners;
                            preview(cx, create, Then::Select);
                        }
                        Err(error) => extras.hint = tr!("Refused: {reason}.", reason = error.message),
                    }
                }
            }
            Some(Held::Pulling { pull, object, before, face, extrudes, shown }) => {
                let distance = pull.distance(
                    &pane.lens,
                    hand.at,
                    &cx.view.tools.snapping.inverted(hand.ctrl && !*extrudes),
                );
                let tried =
                    if *extrudes { before.extruded(face, distance) } else { before.pushed(face, distance) };
                extras.hint = tr!("Moved {distance} m. Escape cancels.", distance = show_number(*shown, 3));
                let push = brush::Push { object: (*object).into(), face: face.clone(), distance };
                match tried {
                    _ if distance == *shown => return,
                    _ if distance == 0.0 => cx.edit(Vec::new(), true),
                    Err(reason) => return extras.hint = tr!("Refused: {reason}.", reason = reason),
                    Ok(_) if *extrudes => preview(cx, brush::Extrude { of: push }, Then::Select),
                    Ok(_) => preview(cx, push, Then::Nothing),
                }
                *shown = distance;
            }
            None => {}
        }
    }

    /// Shows what a drag from here would do, and gives that drag.
    fn aim(&mut self, cx: &mut Context<'_>, pane: &Pane, hand: &Hand, extras: &mut Extras) -> Option<Held> {
        let handle = nearest(pane, hand.origin(), handles(cx).into_iter());
        self.hovered = handle.as_ref().map(|(place, _)| *place);
        let on_face =
            || faces::under(cx, pane, hand.origin()).map(|(point, object, face)| (point, (object, face)));
        if let Some((grip, (object, face))) = handle.or_else(|| hand.shift.then(on_face).flatten()) {
            let before = Box::new(block_of(cx, object)?);
            faces::outline(cx, &before, &face, extras);
            let pull = FacePull::new(
                grip,
                before.world_plane(before.face(&face).ok()?.1).normal.as_vec3(),
                hand.origin(),
            );
            if hand.is_dragging() {
                cx.select([object]);
            }
            let extrudes = hand.shift && hand.ctrl;
            return Some(Held::Pulling {
                pull,
                object: cx.scene.id(object),
                before,
                face,
                extrudes,
                shown: 0.0,
            });
        }
        let (footing, options) = (footing(cx, pane, hand)?, &cx.view.tools.building);
        paint_handle(pane, footing.start.as_vec3(), tokens(cx.egui).accent, 3.0);
        let brushes_along = |ray: &_| {
            let hits = cx.pictures.renderer.pick(ray).into_iter().filter(|hit| cx.scene.is_alive(hit.handle));
            hits.filter_map(|hit| block_of(cx, hit.handle)).map(|it| it.solid.bounds(&it.world)).collect()
        };
        let point = pane.lens.on_plane(hand.origin(), footing.start.as_vec3(), footing.normal().as_vec3());
        let cut = point
            .filter(|_| options.role == BrushRole::Cutter)
            .and_then(|it| footing.wall_depth(it, brushes_along));
        let draw = BoxDraw::new(footing, options.height, cut, &hand.snapping);
        Some(Held::Drawing { draw, shown: None })
    }

    pub(super) fn show(&self, cx: &Context<'_>, pane: &Pane) {
        let bounds = selected_blocks(cx)
            .iter()
            .map(|(_, it)| it.solid.bounds(&it.world))
            .fold(Aabb::EMPTY, Aabb::union);
        show_dimensions(pane, bounds);
        let [(_, block)] = &selected_blocks(cx)[..] else { return };
        for (.., polygon) in block.faces().filter(|_| !matches!(self.held, Some(Held::Drawing { .. }))) {
            let place = block.world.transform_point3(block.solid.middle(polygon)).as_vec3();
            let is_behind = block.world_plane(polygon).normal.as_vec3().dot(pane.lens.sight_to(place)) > 0.01;
            let (radius, opacity) = match self.hovered == Some(place) {
                true => (6.0, 1.0),
                false if is_behind => (3.0, 0.3),
                false => (4.5, 1.0),
            };
            paint_handle(pane, place, tokens(cx.egui).accent.gamma_multiply(opacity), radius);
        }
    }
}

fn create(cx: &Context<'_>, draw: &BoxDraw, [from, to]: [DVec3; 2]) -> brush::Create {
    let options = &cx.view.tools.building;
    let count = match options.form {
        Form::Cylinder => options.sides,
        Form::Arch => options.stones,
        _ => ((to.y - from.y).abs() / options.step_height - 1e-6).ceil() as u32,
    };
    brush::Create {
        from,
        to,
        form: options.form,
        heading: draw.heading(options.form == Form::Arch),
        count: Some(count.clamp(1, 128)),
        thickness: Some(options.thickness),
        role: Some(options.role),
        material: None,
        name: None,
        parent: cx.default_parent(),
    }
}

/// The length of each side of a box, on an edge that faces the eye.
pub(super) fn show_dimensions(pane: &Pane, bounds: Aabb) {
    let sight = pane.lens.sight_to(bounds.center());
    let near = Vec3::select(sight.cmplt(Vec3::ZERO), bounds.max, bounds.min);
    let far = bounds.min + bounds.max - near;
    let places = [
        Vec3::new(bounds.center().x, bounds.min.y, near.z),
        Vec3::new(far.x, bounds.center().y, near.z),
        Vec3::new(near.x, bounds.min.y, bounds.center().z),
    ];
    let mut taken: Vec<Vec2> = Vec::new();
    for axis in (0..3).filter(|&axis| bounds.is_finite() && sight[axis].abs() < 0.995) {
        let Some(mut at) = pane.lens.project(places[axis]).filter(|at| at.length() < 1e5) else { continue };
        // Those of a small brush would cover each other.
        while let Some(other) = taken.iter().find(|&&other| (other - at).abs().cmplt(LABEL_SIZE).all()) {
            at.y = other.y + LABEL_SIZE.y + 1.0;
        }
        taken.push(at);
        paint_label_at(pane, at, &format!("{} m", show_number(bounds.size()[axis].into(), 3)));
    }
}
