//! The distance between two points, each on a vertex or a surface.

use diorama_render::Line;
use egui::{Align2, PointerButton};
use glam::{Vec2, Vec3};

use super::{Extras, Pane, aiming, transforming::paint_point};
use crate::{
    design::*,
    language::tr,
    session::{Context, Tool},
};

#[derive(Default)]
pub struct Measuring {
    ends: Option<[Vec3; 2]>,
    /// The second end follows the pointer.
    is_open: bool,
}

fn point_at(cx: &Context<'_>, pane: &Pane, pointer: Vec2) -> Vec3 {
    let vertex = aiming::vertex(cx, &pane.lens, pointer, |_| !pane.modifiers.command);
    vertex.unwrap_or_else(|| aiming::ground(cx, &pane.lens, pointer).point)
}

impl Measuring {
    pub fn update(&mut self, cx: &Context<'_>, pane: &Pane, extras: &mut Extras) {
        extras.hint = tr!("Click two points, or drag between them. Ctrl ignores vertices.");
        let Some(pointer) = pane.hover() else { return };
        let (point, response) = (point_at(cx, pane, pointer), &pane.response);
        pane.lens.project(point).into_iter().for_each(|at| paint_point(pane, at, tokens(cx.egui).accent));
        if let Some(ends) = self.ends.as_mut().filter(|_| self.is_open) {
            ends[1] = point;
            self.is_open = !response.clicked() && !response.drag_stopped_by(PointerButton::Primary);
        } else if response.clicked() || response.drag_started_by(PointerButton::Primary) {
            *self = Measuring {
                ends: Some([point_at(cx, pane, pane.press.unwrap_or(pointer)), point]),
                is_open: true,
            };
        }
    }

    pub fn show(&mut self, cx: &Context<'_>, pane: &Pane, extras: &mut Extras) {
        if cx.view.tool != Tool::Measure {
            *self = Measuring::default();
        }
        let Some([from, to]) = self.ends else { return };
        let accent = tokens(cx.egui).accent;
        extras.lines.push(Line {
            from,
            to,
            color: srgba(accent, 1.0),
            width_px: 2.0,
            on_top: true,
            halo: true,
        });
        [from, to]
            .into_iter()
            .filter_map(|end| pane.lens.project(end))
            .for_each(|at| paint_point(pane, at, accent));
        if let Some(middle) = pane.lens.project(from.midpoint(to)) {
            let [x, y, z] = (to - from).abs().to_array().map(|metres| show_number(metres.into(), 3));
            let text = format!("{} m   ·   X {x}  Y {y}  Z {z}", show_number(from.distance(to).into(), 3));
            paint_chip(&pane.painter, pane.on_screen(middle - Vec2::Y * PAD), Align2::CENTER_BOTTOM, &text);
        }
    }
}
