//! Moving and resizing a widget. Everything is in the widget's own pixels, with Y down.

use diorama_components::{Anchor, Widget};
use diorama_hud::Rect;
use glam::Vec2;

pub struct WidgetDrag {
    pub widget: Widget,
    pub rect: Rect,
    /// Which edges are held: −1, 0 or 1 along each axis. With neither, the whole moves.
    pub side: Vec2,
    /// A row, column or grid decides where it is.
    pub is_arranged: bool,
    /// The rectangles whose edges and middles it snaps to.
    pub neighbours: Vec<Rect>,
}

fn marks(rect: &Rect, axis: usize) -> [f32; 3] {
    [rect.min[axis], rect.center()[axis], rect.max[axis]]
}

impl WidgetDrag {
    /// The widget after the pointer has gone `way`, and where along each axis it has snapped to within `reach`.
    pub fn follow(&self, mut way: Vec2, reach: f32) -> (Widget, [Option<f32>; 2]) {
        let (mut widget, mut guides) = (self.widget, [None; 2]);
        let is_move = self.side == Vec2::ZERO;
        for axis in (0..2).filter(|&axis| is_move || self.side[axis] != 0.0) {
            let (side, own) = (self.side[axis], marks(&self.rect, axis));
            let held = if is_move { &own[..] } else { &own[(side + 1.0) as usize..][..1] };
            let targets = self.neighbours.iter().flat_map(|it| marks(it, axis));
            let nearest = (targets.flat_map(|target| held.iter().map(move |mark| (target, target - mark))))
                .filter(|(_, exact)| (exact - way[axis]).abs() < reach)
                .min_by(|a, b| (a.1 - way[axis]).abs().total_cmp(&(b.1 - way[axis]).abs()));
            (guides[axis], way[axis]) =
                (nearest.map(|it| it.0), nearest.map_or(way[axis], |it| it.1).round());

            let length = self.rect.size()[axis].round();
            let growth = (way[axis] * side).max(1.0 - length);
            if is_move {
                widget.offset[axis] += way[axis];
            } else if widget.stretch.sides()[axis] {
                widget.margins[axis + if side > 0.0 { 2 } else { 0 }] -= growth;
            } else {
                widget.size[axis] = length + growth;
                let fixed = if side > 0.0 { 0.0 } else { 1.0 };
                widget.offset[axis] +=
                    if self.is_arranged { 0.0 } else { growth * (widget.anchor.point()[axis] - fixed) };
            }
        }
        (widget, guides)
    }
}

/// The widget with another anchor, in the same place.
pub fn anchored(widget: Widget, anchor: Anchor, size: Vec2, parent: Vec2) -> Widget {
    let [left, top, right, bottom] = widget.margins;
    let room = parent - Vec2::new(left + right, top + bottom);
    let shift = widget.anchor.place(Vec2::ZERO, size, room) - anchor.place(Vec2::ZERO, size, room);
    Widget { anchor, offset: (widget.offset + shift).round(), ..widget }
}
