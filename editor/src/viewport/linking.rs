//! Links between objects: made by dragging from one to another, and drawn as arrows.

use diorama_components::Links;
use diorama_scene::Handle;
use diorama_workspace::commands::motion::CreateLink;
use egui::{Align2, Color32, PointerButton, Shape};
use glam::Vec2;

use super::{Extras, Pane, markers::Marker, selecting::hits};
use crate::{
    design::*,
    language::{tr, translate_as},
    session::{Context, Scope, Then, Tool},
    tools::picking::whole,
};

/// So that showing them all stays quick in a large scene.
const MOST_ARROWS: usize = 400;
const HEAD: f32 = 11.0;

#[derive(Default)]
pub struct Linking {
    from: Option<Handle>,
}

impl Linking {
    /// Says whether the pointer is free to select.
    pub fn update(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        markers: &[Marker],
        extras: &mut Extras,
    ) -> bool {
        extras.hint = tr!("Drag from the object that something happens to, onto the one that should act.");
        let meant = |hit| if cx.view.selection.contains(hit) { hit } else { whole(cx.scene, hit) };
        let under = |point: Vec2| hits(cx, pane, point, markers).first().copied().map(meant);
        if pane.response.drag_started_by(PointerButton::Primary) {
            self.from = pane.press.and_then(under);
        }
        let (Some(from), Some(pointer)) = (self.from.filter(|&it| cx.scene.is_alive(it)), pane.pointer)
        else {
            return pane.response.clicked();
        };
        let to = under(pointer).filter(|&to| to != from);
        if let Some(start) = place_of(cx, pane, from) {
            arrow(
                pane,
                start,
                to.and_then(|to| place_of(cx, pane, to)).unwrap_or(pointer),
                tokens(cx.egui).accent,
            );
        }
        if !pane.response.dragged_by(PointerButton::Primary) {
            self.from = None;
            if let Some(to) = to.filter(|_| cx.egui.input(|input| input.pointer.primary_released())) {
                let link =
                    CreateLink { from: cx.name_of(from), to: cx.name_of(to), values: Default::default() };
                cx.run_then(link, Then::Select);
            }
        }
        false
    }
}

/// The selection's links are named, and the others fainter.
pub fn show(cx: &Context<'_>, pane: &Pane) {
    let (scene, scope) =
        (cx.scene, if cx.view.tool == Tool::Link { Scope::All } else { cx.view.tools.links });
    let owners = scene
        .iter::<Links>()
        .filter(|&(object, _)| scope != Scope::Off && cx.view.shows_overlays_of(scene, object));
    let links = owners.flat_map(|(from, links)| {
        links.list.values().filter_map(move |link| Some((from, scene.find(link.target?.0)?, link)))
    });
    let is_selected = |from, to| cx.view.selection.contains(from) || cx.view.selection.contains(to);
    for (from, to, link) in
        links.filter(|&(from, to, _)| scope == Scope::All || is_selected(from, to)).take(MOST_ARROWS)
    {
        let (Some(start), Some(end)) = (place_of(cx, pane, from), place_of(cx, pane, to)) else { continue };
        let is_named = is_selected(from, to);
        arrow(pane, start, end, tokens(cx.egui).warning.gamma_multiply(if is_named { 1.0 } else { 0.6 }));
        if is_named && start.distance(end) > 10.0 * HEAD {
            let [on, action] =
                [("on", serde_json::json!(link.on)), ("action", serde_json::json!(link.action))].map(
                    |(field, choice)| {
                        let choice = choice.as_str().unwrap_or_default();
                        translate_as(field, choice).unwrap_or_else(|| sentence(choice))
                    },
                );
            paint_chip(
                &pane.painter,
                pane.on_screen(start.midpoint(end)),
                Align2::CENTER_CENTER,
                &format!("{on}: {action}"),
            );
        }
    }
}

fn place_of(cx: &Context<'_>, pane: &Pane, object: Handle) -> Option<Vec2> {
    pane.lens.project(cx.scene.world(object).translation.into())
}

fn arrow(pane: &Pane, start: Vec2, end: Vec2, color: Color32) {
    let Some(along) =
        (end - start).try_normalize().map(|it| it * HEAD).filter(|_| start.distance(end) > 2.0 * HEAD)
    else {
        return;
    };
    let (tip, neck) = (end - along, end - 2.0 * along);
    pane.painter.line_segment([pane.on_screen(start), pane.on_screen(neck)], (2.0, color));
    let head = [tip, neck + along.perp() / 2.0, neck - along.perp() / 2.0];
    pane.painter.add(Shape::convex_polygon(
        head.map(|it| pane.on_screen(it)).into(),
        color,
        egui::Stroke::NONE,
    ));
}
