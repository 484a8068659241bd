//! Moving, turning and scaling the selection: by the gizmo, by dragging the objects, or from the keyboard.

use diorama_geometry::Aabb;
use diorama_render::Line;
use diorama_scene::ObjectId;
use diorama_workspace::{
    Call,
    commands::{arrange, object},
};
use egui::{Color32, Event, Key, PointerButton};
use glam::{DVec3, Quat, Vec2, Vec3};

use super::{Extras, Pane, aiming, gizmo_paint};
use crate::{
    design::{show_number, srgba, tokens},
    language::tr,
    session::{Context, Errand, Request, Then, Tool},
    tools::{Aim, Change, Constraint, Drag, Mode, Pivot, gizmo},
};

#[derive(Default)]
pub struct Transforming(Option<Held>);

struct Held {
    drag: Drag,
    objects: Vec<ObjectId>,
    is_by_keyboard: bool,
    /// For an Alt-drag, the middle of the originals.
    copies_from: Option<Vec3>,
    shown: Option<Change>,
}

impl Transforming {
    pub fn is_under_way(&self) -> bool {
        self.0.is_some()
    }

    pub fn update(&mut self, cx: &mut Context<'_>, pane: &Pane, extras: &mut Extras) {
        if self.0.is_none() {
            self.0 = Held::start(cx, pane);
            // An open step lets undo cancel the drag even before it has moved anything.
            if self.0.is_some() {
                cx.edit(Vec::new(), true);
                cx.egui.memory_mut(|memory| memory.stop_text_input());
            }
        }
        let Some(held) = &mut self.0 else { return };
        cx.view.holds_keyboard = true;
        let (is_cancelled, is_confirmed) = held.read_input(cx);
        if is_cancelled || cx.view.is_drag_cancelled {
            cx.request(Request::CancelPreview);
            cx.request(Request::Select(std::mem::take(&mut held.objects)));
            self.0 = None;
            return;
        }
        held.follow(cx, pane);
        extras.hint = held.describe();
        cx.view.holds_step = !is_confirmed;
        self.0.take_if(|_| is_confirmed);
    }

    /// The gizmo, and the guides through it.
    pub fn show(&self, cx: &Context<'_>, pane: &Pane, extras: &mut Extras) {
        let held = self.0.as_ref().map(|held| &held.drag);
        let mode = held.map(|drag| drag.mode).or(cx.view.tools.gizmo);
        let Some(now) = aiming::pivot(cx, mode.unwrap_or(Mode::Move)) else { return };
        if cx.view.tool != Tool::Select
            || held.is_none() && cx.view.has_rectangle_tool()
            || cx.view.through.is_some_and(|_| pane.index == 0)
        {
            return;
        }
        let pivot = match held {
            Some(drag) if drag.mode == Mode::Move => Pivot { origin: now.origin, ..drag.pivot },
            Some(drag) => drag.pivot,
            None => now,
        };
        add_guides(cx, &pivot, held.map(|drag| drag.constraint), extras);
        let Some(mode) = mode.filter(|_| held.is_some() || can_move(cx)) else { return };
        let grips = gizmo::grips(mode, &pivot, &pane.lens);
        let is_idle = cx.egui.input(|input| !input.pointer.is_decidedly_dragging());
        let hovered = pane.hover().filter(|_| is_idle).and_then(|pointer| gizmo::grip_at(&grips, pointer));
        gizmo_paint::paint(pane, mode, &grips, held.map(|drag| drag.constraint).or(hovered), held.is_some());

        let is_aiming = held.is_none() && mode == Mode::Move && cx.view.tools.snaps_to_vertices;
        let vertex = pane.hover().filter(|_| is_aiming).and_then(|pointer| own_vertex(cx, pane, pointer));
        if let Some(at) = vertex.and_then(|vertex| pane.lens.project(vertex)) {
            paint_point(pane, at, tokens(cx.egui).accent);
        }
    }
}

pub fn paint_point(pane: &Pane, at: Vec2, color: Color32) {
    pane.painter.circle(pane.on_screen(at), 4.0, color, (1.5, Color32::WHITE));
}

fn can_move(cx: &Context<'_>) -> bool {
    cx.view.selection.active().is_some_and(|object| !cx.view.is_locked(cx.scene, object))
}

fn own_vertex(cx: &Context<'_>, pane: &Pane, point: Vec2) -> Option<Vec3> {
    aiming::vertex(cx, &pane.lens, point, |object| cx.view.selection.carries(cx.scene, object))
}

fn add_guides(cx: &Context<'_>, pivot: &Pivot, held: Option<Constraint>, extras: &mut Extras) {
    let (settings, colors) = (&cx.preferences.settings.viewport, tokens(cx.egui).axes);
    for (axis, color) in colors.into_iter().enumerate() {
        let is_followed = match held {
            Some(Constraint::Axis(along)) => along == axis,
            Some(Constraint::Plane(across)) => across != axis,
            _ => false,
        };
        if is_followed || cx.view.tools.shows_guides {
            let (reach, color) = (
                pivot.axis(axis) * settings.grid_fade_radius,
                srgba(color, if is_followed { 1.0 } else { 0.3 }),
            );
            let width_px = settings.line_width * if is_followed { 1.0 } else { 0.7 };
            let (from, to) = (pivot.origin - reach, pivot.origin + reach);
            extras.lines.push(Line { from, to, color, width_px, on_top: is_followed, halo: true });
        }
    }
}

impl Held {
    fn start(cx: &mut Context<'_>, pane: &Pane) -> Option<Held> {
        let (tools, floor) = (&cx.view.tools, Constraint::Plane(pane.lens.floor_axis()));
        let over_ground = if tools.snapping.to_surfaces { Constraint::Free } else { floor };
        let errand = cx.view.errand.take_if(|errand| matches!(errand, Errand::Transform(_)));
        let mut drag = if let Some(Errand::Transform(mode)) = errand {
            let constraint = match mode {
                Mode::Move => over_ground,
                Mode::Rotate => Constraint::Axis(pane.lens.floor_axis()),
                Mode::Scale => Constraint::Free,
            };
            let start = pane.pointer.unwrap_or(pane.lens.size / 2.0);
            Drag::new(mode, constraint, aiming::pivot(cx, mode)?, start)
        } else {
            let start = pane
                .press
                .filter(|_| pane.response.drag_started_by(PointerButton::Primary) && can_move(cx))?;
            Held::grip(cx, pane, start, over_ground)?
        };
        let bounds = aiming::selection_bounds(cx);
        drag.bounds = Aabb { min: bounds.min - drag.pivot.origin, max: bounds.max - drag.pivot.origin };
        drag.up = aiming::world_rotation(cx.scene, cx.view.selection.active()?) * Vec3::Y;
        if drag.mode == Mode::Move && cx.view.tools.snaps_to_vertices {
            let pointer = pane.press.or(pane.pointer);
            drag.held = pointer.and_then(|point| own_vertex(cx, pane, point)).unwrap_or(drag.pivot.origin);
        }
        let is_by_keyboard = errand.is_some();
        drag.slides |= is_by_keyboard;
        let is_copying = pane.modifiers.alt && drag.mode == Mode::Move && !is_by_keyboard;
        let objects = cx.view.selection.handles().iter().map(|&object| cx.scene.id(object)).collect();
        let copies_from = is_copying.then(|| cx.view.selection.middle(cx.scene));
        Some(Held { drag, objects, is_by_keyboard, copies_from, shown: None })
    }

    /// A grip of the gizmo, or else the selection itself, which slides over the ground.
    fn grip(cx: &Context<'_>, pane: &Pane, start: Vec2, over_ground: Constraint) -> Option<Drag> {
        let mode = cx.view.tools.gizmo?;
        let pivot = aiming::pivot(cx, mode)?;
        let vertex = (mode == Mode::Move && cx.view.tools.snaps_to_vertices)
            .then(|| own_vertex(cx, pane, start))
            .flatten();
        let grip =
            gizmo::grip_at(&gizmo::grips(mode, &pivot, &pane.lens), start).filter(|_| vertex.is_none());
        let held = match grip {
            Some(Constraint::Free) if mode == Mode::Move && !pane.lens.view.is_orthographic() => pivot.origin,
            Some(constraint) => return Some(Drag::new(mode, constraint, pivot, start)),
            None if mode != Mode::Move || pane.modifiers.shift => return None,
            None => vertex.or_else(|| {
                let hit = aiming::hit(cx, &pane.lens, start, |object| cx.view.can_pick(cx.scene, object))?;
                cx.view.selection.carries(cx.scene, hit.handle).then_some(hit.point)
            })?,
        };
        let mut drag = Drag::new(mode, over_ground, Pivot { rotation: Quat::IDENTITY, ..pivot }, start);
        (drag.held, drag.slides) = (held, true);
        Some(drag)
    }

    /// Whether the user cancelled, and whether they confirmed.
    fn read_input(&mut self, cx: &Context<'_>) -> (bool, bool) {
        cx.egui.input(|input| {
            for event in &input.events {
                match event {
                    Event::Text(text) => text.chars().for_each(|letter| self.drag.type_letter(letter)),
                    Event::Key { key: Key::Backspace, pressed: true, .. } => drop(self.drag.typed.pop()),
                    _ => {}
                }
            }
            let is_let_go = if self.is_by_keyboard {
                input.pointer.primary_released()
            } else {
                !input.pointer.primary_down()
            };
            // The click that chose the action in a menu does not end it.
            let is_confirmed = self.shown.is_some() && input.key_pressed(Key::Enter)
                || is_let_go && (self.shown.is_some() || !self.is_by_keyboard);
            (input.key_pressed(Key::Escape) || input.pointer.secondary_released(), is_confirmed)
        })
    }

    fn follow(&mut self, cx: &mut Context<'_>, pane: &Pane) {
        let tools = &cx.view.tools;
        let (pointer, is_move) = (pane.pointer.unwrap_or(pane.lens.size / 2.0), self.drag.mode == Mode::Move);
        let stays = |object| !cx.view.selection.carries(cx.scene, object);
        let aim = Aim {
            pointer,
            surface: (is_move && tools.snapping.to_surfaces)
                .then(|| aiming::surface(cx, &pane.lens, pointer, stays))
                .flatten(),
            vertex: (is_move && tools.snaps_to_vertices)
                .then(|| aiming::vertex(cx, &pane.lens, pointer, stays))
                .flatten(),
        };
        if let Some(at) = aim.vertex.and_then(|vertex| pane.lens.project(vertex)) {
            paint_point(pane, at, tokens(cx.egui).accent);
        }
        let change = self.drag.change(&pane.lens, aim, &tools.snapping.inverted(pane.modifiers.command));
        let Some(change) = change.filter(|change| self.shown.replace(*change) != Some(*change)) else {
            return;
        };

        let objects = self.objects.iter().map(|&id| id.into()).collect();
        let quaternion = |rotation: glam::DQuat| rotation.to_array().to_vec();
        let (pivot, axes) = (Some(self.drag.pivot.origin.as_dvec3()), self.drag.pivot.rotation.as_dquat());
        let turn =
            arrange::Move { objects, rotate: change.rotation().map(quaternion), pivot, ..Default::default() };
        let request = match (change, self.copies_from) {
            (Change::Move { by, .. }, Some(middle)) => {
                let copy = object::Duplicate { objects: turn.objects, offset: by.into() };
                Request::Preview(vec![Call::new(copy)], Then::SelectCopiesFrom(middle))
            }
            (Change::Move { by, .. }, None) => preview(arrange::Move { translate: Some(by), ..turn }),
            (Change::Turn { .. }, _) => preview(turn),
            (Change::Scale(factors), _) => {
                preview(arrange::Move { scale: Some(factors), axes: Some(quaternion(axes)), ..turn })
            }
        };
        cx.request(request);
    }

    fn describe(&self) -> String {
        let lanes = |vector: DVec3| vector.to_array().map(|value| show_number(value, 3)).join(", ");
        let amount = match self.shown {
            Some(Change::Move { by, .. }) => tr!("Move by {amount} m", amount = lanes(by)),
            Some(Change::Turn { degrees, .. }) => tr!("Turn by {amount}°", amount = show_number(degrees, 2)),
            Some(Change::Scale(factors)) => tr!("Scale by {amount}", amount = lanes(factors)),
            None => String::new(),
        };
        format!("{amount}   ·   {}", tr!("X, Y or Z constrains, digits give an amount, Escape cancels"))
    }
}

fn preview(command: arrange::Move) -> Request {
    Request::Preview(vec![Call::new(command)], Then::Nothing)
}
