//! What happens to objects and assets that are let go over the outliner.

use diorama_scene::Handle;
use diorama_workspace::{
    Call,
    commands::{asset, object},
};
use egui::{DragAndDrop, Rect, StrokeKind, Ui};

use crate::{
    design::*,
    kinds::{DraggedFiles, DraggedObjects, becomes_an_object},
    session::{Context, Request, Then},
};

/// How fast the list scrolls while something is held at its edge, in points a second.
const EDGE_SCROLL: f32 = 400.0;

#[derive(Clone, Copy)]
pub struct Target {
    pub parent: Option<Handle>,
    /// The child that they go in front of; last if none.
    pub before: Option<Handle>,
    /// Where to show it: a row to go into, or a line between rows.
    pub mark: Rect,
}

impl Target {
    /// The edges of a row are the gaps beside it, and its middle is the object itself.
    pub fn of_row(cx: &Context<'_>, object: Handle, is_open: bool, row: Rect, pointer_y: f32) -> Target {
        let (scene, line) = (cx.scene, |y: f32| Rect::from_x_y_ranges(row.x_range(), y..=y));
        let parent = scene.parent(object);
        match (pointer_y - row.top()) / row.height() {
            ..0.25 => Target { parent, before: Some(object), mark: line(row.top()) },
            0.75.. if is_open => Target {
                parent: Some(object),
                before: scene.child_at(Some(object), 0),
                mark: line(row.bottom()),
            },
            0.75.. => Target {
                parent,
                before: scene.child_at(parent, scene.sibling_index(object) + 1),
                mark: line(row.bottom()),
            },
            _ => Target { parent: Some(object), before: None, mark: row },
        }
    }
}

pub fn is_dragging(ui: &Ui) -> bool {
    DragAndDrop::has_payload_of_type::<DraggedObjects>(ui)
        || DragAndDrop::has_payload_of_type::<DraggedFiles>(ui)
}

pub fn scroll_at_edges(ui: &Ui) {
    let (list, pointer) = (ui.clip_rect(), ui.pointer_hover_pos());
    let Some(pointer) = pointer.filter(|&pointer| is_dragging(ui) && list.contains(pointer)) else { return };
    let direction = f32::from(pointer.y < list.top() + PAD) - f32::from(pointer.y > list.bottom() - PAD);
    if direction != 0.0 {
        let delta = egui::vec2(0.0, direction * EDGE_SCROLL * ui.input(|input| input.stable_dt));
        ui.scroll_with_delta_animation(delta, egui::style::ScrollAnimation::none());
        ui.request_repaint();
    }
}

pub fn offer(ui: &Ui, cx: &mut Context<'_>, target: Target) {
    let (scene, is_let_go) = (cx.scene, ui.input(|input| input.pointer.any_released()));
    let parent = target.parent.map(|parent| cx.name_of(parent)).or_else(|| cx.default_parent());
    let mut request = None;
    if let Some(dragged) = DragAndDrop::payload::<DraggedObjects>(ui) {
        let is_dragged = |object: Handle| dragged.0.contains(&scene.id(object));
        if target.parent.is_some_and(|parent| scene.ancestors(parent).chain([parent]).any(is_dragged)) {
            return;
        }
        let index = target.before.filter(|_| is_let_go).map(|before| {
            let moved = dragged
                .0
                .iter()
                .filter_map(|&id| scene.find(id))
                .filter(|&it| scene.parent(it) == target.parent);
            scene.sibling_index(before)
                - moved.filter(|&it| scene.sibling_index(it) < scene.sibling_index(before)).count()
        });
        let objects = dragged.0.iter().map(|&id| id.into()).collect();
        request =
            Some(Request::Run(vec![Call::new(object::Reparent { objects, parent, index })], Then::Nothing));
    } else if let Some(files) = DragAndDrop::payload::<DraggedFiles>(ui) {
        let placeable = files.0.iter().filter(|path| becomes_an_object(path));
        let place = |path: &String| {
            Call::new(asset::Place {
                path: path.clone(),
                parent: parent.clone(),
                position: None,
                rotation: None,
            })
        };
        request = Some(placeable.map(place).collect::<Vec<_>>())
            .filter(|calls| !calls.is_empty())
            .map(|calls| Request::Run(calls, Then::Select));
    }
    let Some(request) = request else { return };
    ui.painter().rect_stroke(
        target.mark.shrink2(egui::vec2(2.0, 0.0)),
        2.0,
        (1.5, tokens(ui).accent),
        StrokeKind::Middle,
    );
    if is_let_go {
        DragAndDrop::clear_payload(ui);
        cx.request(request);
    }
}
