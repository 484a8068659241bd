//! A bar that is clicked or dragged to choose a moment.

use std::ops::RangeInclusive;

use egui::{Sense, Ui, WidgetInfo, vec2};

use super::*;

const KNOB: f32 = 5.0;

/// Gives the value under the pointer while the bar is held.
pub fn scrubber(ui: &mut Ui, name: &str, width: f32, range: RangeInclusive<u64>, value: u64) -> Option<u64> {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, value as f64, name));
    let (track, tokens) = (rect.shrink2(vec2(KNOB + GAP, ROW / 2.0 - 2.0)), tokens(ui));
    let (first, length) = (*range.start(), range.end() - range.start());
    let share = if length == 0 { 1.0 } else { value.saturating_sub(first) as f32 / length as f32 };
    let knob = track.lerp_inside(vec2(share, 0.5));
    ui.painter().rect_filled(track, 2.0, tokens.field);
    ui.painter().rect_filled(track.with_max_x(knob.x), 2.0, tokens.accent);
    ui.painter().circle_filled(knob, KNOB, if response.hovered() { tokens.text } else { tokens.text_soft });
    let share = (response.interact_pointer_pos()?.x - track.left()) / track.width().max(1.0);
    Some(first + (f64::from(share.clamp(0.0, 1.0)) * length as f64).round() as u64)
}
