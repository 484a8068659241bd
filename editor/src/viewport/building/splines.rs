//! Laying a spline point by point, and dragging its points and handles.

use diorama_components::{Scatter, Spline};
use diorama_shapes::spline::{Curve, STEPS, handles};
use diorama_workspace::commands::spline;
use glam::Vec3;

use super::*;
use crate::{design::tokens, language::tr, tools::building::PointDrag, viewport::aiming};

#[derive(Default)]
pub struct Splines {
    held: Option<(Grip, PointDrag)>,
    hovered: Option<Vec3>,
}

/// A point of the spline, or one of its two handles.
#[derive(Clone)]
struct Grip {
    name: String,
    /// Where the point is in the world.
    point: Vec3,
    /// 0 for the point itself, 1 for its forward handle and −1 for the other.
    side: f32,
}

fn selected<'a>(cx: &Context<'a>) -> Option<(Handle, &'a Spline)> {
    let object = cx.view.selection.active().filter(|&object| cx.view.can_pick(cx.scene, object))?;
    Some((object, cx.scene.get::<Spline>(object)?))
}

/// Points come first, so that one wins over a handle of no length.
fn grips(cx: &Context<'_>) -> Vec<(Vec3, Grip)> {
    let Some((object, spline)) = selected(cx) else { return Vec::new() };
    let (world, mut grips) = (cx.scene.world(object), Vec::new());
    for side in [0.0, 1.0, -1.0] {
        for ((name, own), handle) in spline.points.iter().zip(handles(spline)) {
            let grip = Grip { name: name.clone(), point: world.transform_point3(own.position), side };
            grips.push((world.transform_point3(own.position + handle * side), grip));
        }
    }
    grips
}

/// The surface under the pointer, other than what the spline itself has made.
fn ground(cx: &Context<'_>, pane: &Pane, at: Vec2) -> Option<Vec3> {
    let own = selected(cx).map(|(object, _)| object);
    let surface =
        aiming::surface(cx, &pane.lens, at, |it| Some(it) != own && cx.scene.get::<Scatter>(it).is_none());
    surface.map(|surface| surface.point)
}

impl Splines {
    pub(super) fn update(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        hand: Option<Hand>,
        extras: &mut Extras,
    ) {
        extras.hint = match selected(cx) {
            Some(_) => tr!(
                "Click to add a point. Drag points and handles, with Shift up and down. Ctrl+click removes."
            ),
            None => tr!("Click where the spline starts."),
        };
        (self.held, self.hovered) =
            (self.held.take().filter(|_| hand.is_some_and(|it| it.is_dragging())), None);
        let Some(hand) = hand else { return };
        let Some((object, _)) = selected(cx) else {
            if let Some(point) = ground(cx, pane, hand.at).filter(|_| hand.button == Button::Clicked) {
                let (kind, parent) = (cx.view.tools.building.spline, cx.default_parent());
                cx.run_then(spline::Create { points: vec![point], kind, parent }, Then::Select);
            }
            return;
        };
        if self.held.is_none() {
            let under = nearest(pane, hand.origin(), grips(cx).into_iter());
            self.hovered = under.as_ref().map(|(place, _)| *place);
            match (hand.button, under) {
                (Button::Took(press), Some((place, grip))) => {
                    self.held = Some((grip, PointDrag::new(place, press)))
                }
                (Button::Clicked, Some((_, grip))) if hand.ctrl => remove(cx, object, grip),
                (Button::Clicked, None) => add(cx, pane, hand.at),
                _ => {}
            }
        }
        let Some((Grip { name, point, side }, drag)) = &mut self.held else { return };
        let on_ground = ground(cx, pane, hand.at).filter(|_| *side == 0.0 && !hand.shift);
        on_ground.into_iter().for_each(|place| drag.jump_to(place, hand.at));
        let free = Snapping { is_on: false, ..hand.snapping };
        let place = drag.from + drag.follow(&pane.lens, hand.at, &free, hand.shift).as_vec3();
        let (position, handle) =
            if *side == 0.0 { (Some(place), None) } else { (None, Some((place - *point) * *side)) };
        if cx.egui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) || !cx.workspace.has_open_step() {
            let command = spline::MovePoint {
                object: cx.name_of(object),
                point: name.clone(),
                position,
                handle,
                smooth: false,
            };
            preview(cx, command, Then::Nothing);
        }
    }

    pub(super) fn show(&self, cx: &Context<'_>, pane: &Pane, extras: &mut Extras) {
        let tokens = tokens(cx.egui);
        for (place, grip) in grips(cx).into_iter().rev() {
            let (color, radius) = if grip.side == 0.0 { (tokens.accent, 5.0) } else { (tokens.axes[2], 3.0) };
            add_polyline(extras, &[grip.point, place], color, 1.0, true);
            paint_handle(pane, place, color, if self.hovered == Some(place) { 6.5 } else { radius });
        }
    }
}

/// A handle that is removed follows the neighbours again.
fn remove(cx: &mut Context<'_>, object: Handle, Grip { name: point, side, .. }: Grip) {
    let object = cx.name_of(object);
    if side == 0.0 {
        cx.run(spline::RemovePoint { object, point });
    } else {
        cx.run(spline::MovePoint { object, point, position: None, handle: None, smooth: true });
    }
}

/// On the curve it goes between two points, and elsewhere at the end.
fn add(cx: &mut Context<'_>, pane: &Pane, at: Vec2) {
    let Some((object, spline)) = selected(cx) else { return };
    let curve = Curve::of(spline, &cx.scene.world(object));
    let places = curve
        .iter()
        .flat_map(|curve| curve.points().enumerate().map(|(index, (place, _))| (place, index / STEPS)));
    let on_curve =
        nearest(pane, at, places).map(|(place, span)| (place, spline.points.keys().nth(span).cloned()));
    if let Some((position, after)) = on_curve.or_else(|| Some((ground(cx, pane, at)?, None))) {
        cx.run(spline::AddPoint { object: cx.name_of(object), position, after });
    }
}
