//! Selecting by click and by marquee.

use diorama_scene::Handle;
use egui::{PointerButton, Rect, StrokeKind};
use glam::Vec2;

use super::{Pane, markers::Marker};
use crate::{design::tokens, session::Context, tools::picking};

/// A click this near to the last one, in points, goes on to what lies behind.
const SAME_PLACE: f32 = 4.0;

#[derive(Default)]
pub struct Selecting {
    last_click: Option<Vec2>,
    marquee_start: Option<Vec2>,
}

/// Nearest first.
pub fn hits(cx: &Context<'_>, pane: &Pane, pointer: Vec2, markers: &[Marker]) -> Vec<Handle> {
    let marked = markers.iter().filter(|marker| marker.covers(pointer)).map(|marker| marker.object);
    let models = cx.pictures.renderer.pick(&pane.lens.ray(pointer)).into_iter().map(|hit| hit.handle);
    marked
        .chain(models)
        .filter(|&object| cx.scene.is_alive(object) && cx.view.can_pick(cx.scene, object))
        .collect()
}

/// A menu is about what it was opened on, or about the whole selection if that is part of it.
pub fn select_for_menu(cx: &mut Context<'_>, pane: &Pane, pointer: Vec2) {
    let under = hits(cx, pane, pointer, &[]).first().copied();
    if let Some(object) = under.filter(|&object| !cx.view.selection.carries(cx.scene, object)) {
        cx.select([picking::whole(cx.scene, object)]);
    }
}

impl Selecting {
    pub fn update(&mut self, cx: &mut Context<'_>, pane: &Pane, markers: &[Marker]) {
        let Some(pointer) = pane.pointer else { return };
        if pane.response.clicked() {
            self.click(cx, pane, pointer, markers);
        }
        if pane.response.drag_started_by(PointerButton::Primary) {
            self.marquee_start = pane.press;
        }
        let Some(start) = self.marquee_start else { return };
        if pane.response.dragged_by(PointerButton::Primary) {
            let (rect, accent) =
                (Rect::from_two_pos(pane.on_screen(start), pane.on_screen(pointer)), tokens(cx.egui).accent);
            pane.painter.rect(rect, 0.0, accent.gamma_multiply(0.12), (1.0, accent), StrokeKind::Inside);
            cx.view.holds_keyboard = true;
            return;
        }
        self.marquee_start = None;
        if cx.egui.input(|input| input.pointer.primary_released()) {
            select_within(cx, pane, (start.min(pointer), start.max(pointer)), markers);
        } else {
            cx.view.holds_keyboard = true;
        }
    }

    fn click(&mut self, cx: &mut Context<'_>, pane: &Pane, pointer: Vec2, markers: &[Marker]) {
        let extends = pane.modifiers.shift || pane.modifiers.command;
        let is_same_place =
            self.last_click.replace(pointer).is_some_and(|last| last.distance(pointer) < SAME_PLACE);
        let hits = hits(cx, pane, pointer, markers);
        match picking::choose(cx.scene, &hits, cx.view.selection.handles(), is_same_place && !extends) {
            Some(object) if extends => cx.view.selection.toggle(cx.scene, object),
            None if extends => {}
            chosen => cx.select(chosen),
        }
        cx.egui.request_repaint();
    }
}

/// Shift adds to the selection, and Ctrl takes from it.
fn select_within(cx: &mut Context<'_>, pane: &Pane, (min, max): (Vec2, Vec2), markers: &[Marker]) {
    let (lens, scene) = (&pane.lens, cx.scene);
    let (first, second) = (lens.ndc(min), lens.ndc(max));
    let models =
        cx.pictures.renderer.objects_in_rect(&lens.view, lens.aspect(), first.min(second), first.max(second));
    let marked =
        markers.iter().filter(|marker| marker.at.clamp(min, max) == marker.at).map(|marker| marker.object);
    let pickable =
        models.into_iter().chain(marked).filter(|&it| scene.is_alive(it) && cx.view.can_pick(scene, it));
    let within: Vec<Handle> = pickable.map(|object| picking::whole(scene, object)).collect();
    if pane.modifiers.command {
        let within: rustc_hash::FxHashSet<Handle> = within.into_iter().collect();
        let kept = cx.view.selection.handles().iter().copied().filter(|object| !within.contains(object));
        cx.select(kept.collect::<Vec<_>>());
    } else if pane.modifiers.shift {
        cx.view.selection.add(scene, within);
    } else {
        cx.select(within);
    }
    cx.egui.request_repaint();
}
