//! Selecting, moving, resizing, reordering and anchoring widgets with the mouse.

use diorama_components::{Anchor, Layout, Widget};
use diorama_hud::{Placed, Rect};
use diorama_scene::{Handle, ObjectId, json};
use diorama_workspace::{
    Call,
    commands::{component, object},
};
use egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Response, StrokeKind, vec2};
use glam::Vec2;

use crate::{
    design::{show_number, tokens},
    language::tr,
    session::Context,
    tools::widget_drag::{WidgetDrag, anchored},
    viewport::flat::cancel_on_escape,
};

/// How near the pointer must be to a handle, and an edge to another, in points.
const REACH: f32 = 6.0;

/// The game's window in the viewport.
pub struct Sheet<'a> {
    pub rect: egui::Rect,
    pub painter: &'a Painter,
    pub response: &'a Response,
}

impl Sheet<'_> {
    fn pixel(&self, point: Pos2) -> Vec2 {
        Vec2::from(<[f32; 2]>::from(point - self.rect.min)) * self.painter.pixels_per_point()
    }

    fn point(&self, pixel: Vec2) -> Pos2 {
        self.rect.min + vec2(pixel.x, pixel.y) / self.painter.pixels_per_point()
    }

    fn outline(&self, rect: Rect, stroke: (f32, Color32)) {
        let rect = egui::Rect::from_min_max(self.point(rect.min), self.point(rect.max));
        self.painter.rect_stroke(rect, 0.0, stroke, StrokeKind::Outside);
    }

    fn around(&self, cx: &Context<'_>, it: &Placed) -> Rect {
        let whole = Rect::at(Vec2::ZERO, self.pixel(self.rect.max));
        it.parent.map_or(whole, |parent| cx.pictures.widgets.all()[parent].rect)
    }

    /// The corners and the middles of the edges.
    fn handles(&self, it: &Placed) -> impl Iterator<Item = (Vec2, Pos2)> {
        let sides = Anchor::ALL.into_iter().filter(|&it| it != Anchor::Center).map(Anchor::point);
        sides.map(|share| (share * 2.0 - 1.0, self.point(it.rect.min + it.rect.size() * share)))
    }

    /// The nine points of its parent, but for those that it covers.
    fn anchors(&self, cx: &Context<'_>, it: &Placed) -> Vec<(Anchor, Pos2)> {
        let (around, is_free) = (self.around(cx, it), !cx.pictures.widgets.is_arranged(cx.scene, it));
        let places = Anchor::ALL.map(|anchor| (anchor, around.min + around.size() * anchor.point()));
        let clear = places.into_iter().filter(|(_, at)| is_free && !it.rect.contains(*at));
        clear.map(|(anchor, at)| (anchor, self.point(at))).collect()
    }
}

struct Held {
    id: ObjectId,
    scale: f32,
    press: Vec2,
    drag: WidgetDrag,
    /// In a row, column or grid, the middle of each child and its place among them.
    slots: Vec<(Vec2, usize)>,
}

#[derive(Default)]
pub struct Arranging(Option<Held>);

fn selected(cx: &Context<'_>) -> Option<Placed> {
    let object = cx.view.selection.active().filter(|&it| !cx.view.is_locked(cx.scene, it))?;
    cx.pictures.widgets.placed(object).cloned()
}

/// From the front, and those that show something before those that only hold others.
fn under(cx: &Context<'_>, pixel: Vec2) -> Vec<Placed> {
    let all = cx.pictures.widgets.all().iter().rev();
    let mut hit: Vec<Placed> =
        all.filter(|it| it.contains(pixel) && cx.view.can_pick(cx.scene, it.object)).cloned().collect();
    hit.sort_by_key(|it| !it.shows_something && cx.scene.get::<Layout>(it.object).is_none());
    hit
}

/// Only the fields that differ, so that an instance of a prefab gets no needless overrides.
fn set_widget(cx: &Context<'_>, object: Handle, old: &Widget, new: &Widget) -> Call {
    let (old, new) = (json::to_value(old), json::to_value(new));
    let values = new.as_object().into_iter().flatten().filter(|(name, value)| old[name] != **value);
    let values = values.map(|(name, value)| (name.clone(), value.clone())).collect();
    Call::new(component::Set { object: cx.name_of(object), component: "Widget".into(), values })
}

impl Arranging {
    /// Gives what to say of the drag, or of what is under the pointer.
    pub fn update(&mut self, cx: &mut Context<'_>, sheet: &Sheet<'_>) -> Option<String> {
        let (pointer, press) =
            cx.egui.input(|input| (input.pointer.latest_pos(), input.pointer.press_origin()));
        if let Some(press) = press.filter(|_| sheet.response.drag_started_by(PointerButton::Primary)) {
            self.0 = take_hold(cx, sheet, press);
        }
        if self.0.is_some() {
            cancel_on_escape(cx);
        }
        self.0.take_if(|_| !sheet.response.dragged_by(PointerButton::Primary) || cx.view.is_drag_cancelled);
        let hint = match (&self.0, pointer.filter(|_| self.0.is_some() || sheet.response.contains_pointer()))
        {
            (Some(held), Some(pointer)) => held.follow(cx, sheet, pointer),
            (None, Some(pointer)) => point(cx, sheet, pointer),
            (_, None) => None,
        };
        paint_selection(cx, sheet);
        hint
    }
}

fn handle_at(sheet: &Sheet<'_>, it: &Placed, pointer: Pos2) -> Option<Vec2> {
    sheet.handles(it).find(|(_, at)| at.distance(pointer) < REACH).map(|(side, _)| side)
}

/// With no button held.
fn point(cx: &mut Context<'_>, sheet: &Sheet<'_>, pointer: Pos2) -> Option<String> {
    if let Some(it) = selected(cx) {
        if let Some(side) = handle_at(sheet, &it, pointer) {
            cx.egui.set_cursor_icon(match (side.x * side.y) as i8 {
                1 => CursorIcon::ResizeNwSe,
                -1 => CursorIcon::ResizeNeSw,
                _ if side.x == 0.0 => CursorIcon::ResizeVertical,
                _ => CursorIcon::ResizeHorizontal,
            });
            return None;
        }
        if let Some((anchor, _)) =
            sheet.anchors(cx, &it).into_iter().find(|it| it.1.distance(pointer) < REACH)
        {
            cx.egui.set_cursor_icon(CursorIcon::PointingHand);
            if sheet.response.clicked() {
                let old = cx.scene.get::<Widget>(it.object)?;
                let new = anchored(
                    *old,
                    anchor,
                    it.rect.size() / it.scale,
                    sheet.around(cx, &it).size() / it.scale,
                );
                cx.edit(vec![set_widget(cx, it.object, old, &new)], false);
            }
            return Some(tr!("Click to anchor it here."));
        }
    }
    let hit = under(cx, sheet.pixel(pointer));
    hit.first().inspect(|it| sheet.outline(it.rect, (1.0, tokens(cx.egui).accent.gamma_multiply(0.6))));
    let is_selected = |it: &Placed| cx.view.selection.contains(it.object);
    let current = hit.iter().position(is_selected);
    if sheet.response.clicked() && cx.egui.input(|input| input.modifiers.shift || input.modifiers.command) {
        cx.view.selection.toggle(cx.scene, hit.first()?.object);
    } else if sheet.response.clicked() || sheet.response.secondary_clicked() && current.is_none() {
        // A click on what is selected goes on to what holds it.
        cx.select(current.and_then(|index| hit.get(index + 1)).or(hit.first()).map(|it| it.object));
        cx.egui.request_repaint();
    }
    None
}

fn take_hold(cx: &mut Context<'_>, sheet: &Sheet<'_>, press: Pos2) -> Option<Held> {
    let (pixel, selected) = (sheet.pixel(press), selected(cx));
    let side = selected.as_ref().and_then(|it| handle_at(sheet, it, press));
    let it = selected
        .filter(|it| side.is_some() || it.contains(pixel))
        .or_else(|| under(cx, pixel).into_iter().next())?;
    cx.select([it.object]);
    let siblings = cx.pictures.widgets.all().iter().filter(|other| other.parent == it.parent);
    let own = |rect: Rect| Rect { min: rect.min / it.scale, max: rect.max / it.scale };
    let others = siblings.clone().filter(|other| other.id != it.id).map(|other| other.rect);
    let is_arranged = cx.pictures.widgets.is_arranged(cx.scene, &it);
    let drag = WidgetDrag {
        widget: *cx.scene.get(it.object)?,
        rect: own(it.rect),
        side: side.unwrap_or_default(),
        is_arranged,
        neighbours: others.chain([sheet.around(cx, &it)]).map(own).collect(),
    };
    let slots = siblings.filter(|_| is_arranged && side.is_none());
    let slots = slots.map(|it| (it.rect.center(), cx.scene.sibling_index(it.object))).collect();
    Some(Held { id: it.id, scale: it.scale, press: pixel, drag, slots })
}

impl Held {
    fn follow(&self, cx: &mut Context<'_>, sheet: &Sheet<'_>, pointer: Pos2) -> Option<String> {
        let (object, pixel) = (cx.scene.find(self.id)?, sheet.pixel(pointer));
        if let Some(&(_, index)) =
            self.slots.iter().min_by(|a, b| a.0.distance(pixel).total_cmp(&b.0.distance(pixel)))
        {
            let (objects, parent) =
                (vec![cx.name_of(object)], cx.scene.parent(object).map(|it| cx.name_of(it)));
            cx.edit(vec![Call::new(object::Reparent { objects, parent, index: Some(index) })], true);
            return Some(tr!("Drag to change the order."));
        }
        let is_free = cx.egui.input(|input| input.modifiers.command);
        let reach = if is_free { 0.0 } else { REACH * sheet.painter.pixels_per_point() / self.scale };
        let (widget, [x, y]) = self.drag.follow((pixel - self.press) / self.scale, reach);
        cx.edit(vec![set_widget(cx, object, &self.drag.widget, &widget)], true);

        let (stroke, at) =
            ((1.0, tokens(cx.egui).warning), |mark: f32| sheet.point(Vec2::splat(mark * self.scale)));
        x.inspect(|&x| _ = sheet.painter.vline(at(x).x, sheet.rect.y_range(), stroke));
        y.inspect(|&y| _ = sheet.painter.hline(sheet.rect.x_range(), at(y).y, stroke));
        let size = cx.pictures.widgets.placed(object)?.rect.size() / self.scale;
        let (figures, between) =
            if self.drag.side == Vec2::ZERO { (widget.offset, ", ") } else { (size, " × ") };
        let figures = figures.to_array().map(|it| show_number(it.into(), 0)).join(between);
        Some(tr!("{figures} px. Ctrl stops snapping.", figures = figures))
    }
}

fn paint_selection(cx: &Context<'_>, sheet: &Sheet<'_>) {
    let accent = tokens(cx.egui).accent;
    for it in cx.pictures.widgets.all().iter().filter(|it| cx.view.selection.contains(it.object)) {
        sheet.outline(it.rect, (1.5, accent));
    }
    let Some(it) = selected(cx) else { return };
    let anchor = cx.scene.get::<Widget>(it.object).map(|it| it.anchor);
    for (each, at) in sheet.anchors(cx, &it) {
        let is_own = Some(each) == anchor;
        if is_own {
            let own = sheet.point(it.rect.min + it.rect.size() * each.point());
            sheet.painter.extend(egui::Shape::dashed_line(&[at, own], (1.0, accent), 4.0, 3.0));
        }
        let fill = if is_own { accent } else { tokens(cx.egui).panel };
        sheet.painter.circle(at, if is_own { 5.0 } else { 3.5 }, fill, (1.0, Color32::WHITE));
    }
    for (_, at) in sheet.handles(&it) {
        let square = egui::Rect::from_center_size(at, vec2(6.0, 6.0));
        sheet.painter.rect(square, 1.0, Color32::WHITE, (1.0, accent), StrokeKind::Outside);
    }
}
