//! The rectangle tool.

use diorama_components::{Sprite, Text, Tilemap, Zone, ZoneShape};
use diorama_scene::{Handle, ObjectId, Transform, json};
use diorama_tiles::Rect;
use diorama_workspace::{Call, commands::component};
use egui::{Color32, CursorIcon, PointerButton, StrokeKind, vec2};
use glam::{Quat, Vec2};
use serde_json::json;

use super::{Extras, Pane, aiming, flat, transforming::paint_point};
use crate::{
    design::{show_number, tokens},
    language::tr,
    session::Context,
    tools::{
        picking,
        rectangle::{Hold, Rectangle, RectangleDrag},
    },
};

/// The drag, and how each object that it carries stood when it began.
#[derive(Default)]
pub struct Reshaping(Option<(RectangleDrag, Vec<(ObjectId, Transform)>)>);

/// The component whose `size` is the object's rectangle.
fn sized_by(cx: &Context<'_>, object: Handle) -> Option<&'static str> {
    let is_box = |zone: &Zone| matches!(zone.shape, ZoneShape::Rectangle | ZoneShape::Ellipse);
    let kinds = [
        (cx.scene.get::<Sprite>(object).is_some(), "Sprite"),
        (cx.scene.get::<Text>(object).is_some(), "Text"),
        (cx.scene.get::<Zone>(object).is_some_and(is_box), "Zone"),
    ];
    kinds.into_iter().find(|(has_it, _)| *has_it).map(|(_, name)| name)
}

/// What has no rectangle of its own is held by one around all that it draws.
fn rectangle(cx: &Context<'_>, pane: &Pane, object: Handle) -> Option<Rectangle> {
    let (world, sized_by) = (cx.scene.world(object), sized_by(cx, object));
    let (world, rect) = match cx.scene.get::<Zone>(object).filter(|_| sized_by == Some("Zone")) {
        Some(zone) => (world, Rect::about(Vec2::Y, zone.size)),
        None => flat::rect_of(cx, pane, object).unwrap_or_else(|| {
            let (inverse, parts) = (world.inverse(), cx.scene.subtree(object).take(1000));
            let corners = parts
                .filter_map(|part| cx.pictures.renderer.bounds(part))
                .flat_map(|bounds| bounds.corners());
            let around = Rect::around(corners.map(|corner| inverse.transform_point3(corner).truncate()));
            let small = Vec2::splat(28.0 * pane.lens.metres_per_point(world.translation.into()));
            (world, if around.has_area() { around } else { Rect::about(Vec2::splat(0.5), small) })
        }),
    };
    let is_free = world.matrix3.determinant() != 0.0 && !cx.view.is_locked(cx.scene, object);
    is_free.then_some(Rectangle { world, rect, is_resizable: sized_by.is_some() })
}

fn selected(cx: &Context<'_>, pane: &Pane) -> Option<(Handle, Rectangle)> {
    let object = cx.view.selection.active().filter(|_| cx.view.has_rectangle_tool())?;
    Some((object, rectangle(cx, pane, object)?))
}

impl Reshaping {
    /// A press on a sprite that is not selected takes that one.
    fn start(&mut self, cx: &mut Context<'_>, pane: &Pane, press: Vec2) -> Option<()> {
        let held =
            selected(cx, pane).and_then(|(object, it)| Some((object, it, it.hold_at(&pane.lens, press)?)));
        let is_firm = held.is_some_and(|(_, it, hold)| it.is_resizable || hold != Hold::Move);
        let can_take = |object| cx.view.can_pick(cx.scene, object);
        let under = aiming::hit(cx, &pane.lens, press, can_take).map(|hit| hit.handle);
        let (object, rectangle, hold) =
            match under.filter(|&it| !is_firm && cx.scene.get::<Tilemap>(it).is_none()) {
                Some(under) => {
                    let object = picking::whole(cx.scene, under);
                    if !cx.view.selection.carries(cx.scene, under) {
                        cx.select([object]);
                    }
                    (object, rectangle(cx, pane, object)?, Hold::Move)
                }
                None => held?,
            };
        let carried =
            if hold == Hold::Move { cx.scene.outermost(cx.view.selection.handles()) } else { vec![object] };
        let carried = carried.into_iter().filter(|&it| !cx.view.is_locked(cx.scene, it));
        let carried = carried.map(|it| (cx.scene.id(it), *cx.scene.transform(it))).collect();
        self.0 = Some((RectangleDrag::start(rectangle, hold, &pane.lens.ray(press))?, carried));
        Some(())
    }

    /// Says whether it has taken the pointer.
    pub fn update(&mut self, cx: &mut Context<'_>, pane: &Pane, extras: &mut Extras) -> bool {
        if let Some(press) = pane
            .press
            .filter(|_| cx.view.has_rectangle_tool() && pane.response.drag_started_by(PointerButton::Primary))
        {
            self.start(cx, pane, press);
        }
        if self.0.is_some() {
            flat::cancel_on_escape(cx);
        }
        self.0.take_if(|_| !pane.response.dragged_by(PointerButton::Primary) || cx.view.is_drag_cancelled);
        let (Some((drag, carried)), Some(pointer)) = (&self.0, pane.pointer) else { return false };
        let snapping = cx.view.tools.snapping.inverted(pane.modifiers.command);
        let Some(change) = drag.follow(&pane.lens.ray(pointer), &snapping, pane.modifiers.shift) else {
            return true;
        };

        let tidy = |value: f32| (value * 1e4).round() / 1e4 + 0.0;
        let mut calls = Vec::new();
        for (object, old) in carried.iter().filter_map(|(id, old)| Some((cx.scene.find(*id)?, old))) {
            let mut set = |component: &str, field: &str, value| {
                let values = json::Object::from_iter([(field.to_owned(), value)]);
                calls.push(Call::new(component::Set {
                    object: cx.name_of(object),
                    component: component.into(),
                    values,
                }));
            };
            let shift =
                cx.scene.world_of_parent(cx.scene.parent(object)).inverse().transform_vector3(change.shift);
            match drag.hold {
                Hold::Turn => set(
                    "Transform",
                    "rotation",
                    json!(old.rotation * Quat::from_rotation_z(change.degrees.to_radians())),
                ),
                _ => set("Transform", "position", json::to_value(&(old.position + shift).map(tidy))),
            }
            if let Some((size, component)) = change.size.zip(sized_by(cx, object)) {
                set(component, "size", json::to_value(&size.map(tidy)));
            }
        }
        cx.edit(calls, true);
        let pixels = |metres: Vec2| {
            (metres * cx.workspace.assets().pixels_per_unit()).to_array().map(|it| show_number(it.into(), 1))
        };
        extras.hint = match change.size {
            Some(size) => tr!("{size} px. Shift keeps the proportions.", size = pixels(size).join(" × ")),
            None if drag.hold == Hold::Turn => format!("{}°", show_number(change.degrees.into(), 1)),
            None => {
                tr!("{way} px. Shift keeps to one axis.", way = pixels(change.shift.truncate()).join(", "))
            }
        };
        true
    }

    pub fn show(&self, cx: &Context<'_>, pane: &Pane) {
        let Some((_, rectangle)) = selected(cx, pane) else { return };
        let accent = tokens(cx.egui).accent;
        pane.paint_outline(&rectangle.world, &rectangle.rect.corners(), (1.5, accent));
        let top = pane.locate(&rectangle.world, rectangle.rect.center().with_y(rectangle.rect.max.y));
        for (hold, at) in rectangle.handles(&pane.lens).into_iter().rev() {
            if hold == Hold::Turn {
                top.into_iter()
                    .for_each(|top| _ = pane.painter.line_segment([top, pane.on_screen(at)], (1.5, accent)));
                paint_point(pane, at, accent);
            } else {
                let square = egui::Rect::from_center_size(pane.on_screen(at), vec2(6.0, 6.0));
                pane.painter.rect(square, 1.0, Color32::WHITE, (1.0, accent), StrokeKind::Outside);
            }
        }
        let hovered = pane.hover().and_then(|pointer| rectangle.hold_at(&pane.lens, pointer));
        match self.0.as_ref().map(|(drag, _)| drag.hold).or(hovered) {
            Some(Hold::Side(side)) => {
                let way = rectangle.world.transform_vector3(side.extend(0.0)).truncate();
                let cursors = [
                    CursorIcon::ResizeHorizontal,
                    CursorIcon::ResizeNeSw,
                    CursorIcon::ResizeVertical,
                    CursorIcon::ResizeNwSe,
                ];
                cx.egui.set_cursor_icon(
                    cursors[(way.to_angle().to_degrees() / 45.0).round().rem_euclid(4.0) as usize % 4],
                );
            }
            Some(Hold::Turn) => cx.egui.set_cursor_icon(CursorIcon::Grab),
            _ => {}
        }
    }
}
