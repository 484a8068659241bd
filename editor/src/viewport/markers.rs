//! Icons for what has no model to be seen and clicked by.

use diorama_components::{Camera, Light};
use diorama_scene::Handle;
use egui::Align2;
use glam::Vec2;

use super::Pane;
use crate::{design::*, kinds::object_icon, session::Context};

const RADIUS: f32 = 12.0;
/// More would hide the scene, and cost a frame its time.
const MOST: usize = 500;

pub struct Marker {
    pub object: Handle,
    pub at: Vec2,
}

impl Marker {
    pub fn covers(&self, point: Vec2) -> bool {
        self.at.distance(point) <= RADIUS
    }
}

pub fn show(cx: &Context<'_>, pane: &Pane) -> Vec<Marker> {
    if !cx.view.tools.shows_markers {
        return Vec::new();
    }
    let (scene, tokens) = (cx.scene, tokens(cx.egui));
    let is_wanted = |&object: &Handle| {
        let is_group = scene.child_count(Some(object)) > 0;
        let is_seen =
            !is_group || scene.get::<Light>(object).is_some() || scene.get::<Camera>(object).is_some();
        is_seen && cx.view.shows_overlays_of(scene, object) && cx.view.through != Some(scene.id(object))
    };
    let placed = cx.view.marked.iter().copied().take(4 * MOST).filter(is_wanted).filter_map(|object| {
        let at = pane.lens.project(super::building::marker_place(cx, pane, object)?)?;
        pane.rect.expand(RADIUS).contains(pane.on_screen(at)).then_some(Marker { object, at })
    });
    let markers: Vec<Marker> = placed.take(MOST).collect();
    for marker in &markers {
        let (at, is_selected) = (pane.on_screen(marker.at), cx.view.selection.contains(marker.object));
        let (fill, color) =
            if is_selected { (tokens.accent, tokens.on_accent) } else { (tokens.panel, tokens.text) };
        let is_hovered = pane.hover().is_some_and(|pointer| marker.covers(pointer));
        pane.painter.circle_filled(at, RADIUS, fill.gamma_multiply(if is_hovered { 1.0 } else { 0.75 }));
        let color = if scene.is_enabled(marker.object) { color } else { tokens.text_faint };
        pane.painter.text(
            at,
            Align2::CENTER_CENTER,
            object_icon(scene, marker.object),
            icon_font(15.0),
            color,
        );
    }
    markers
}
