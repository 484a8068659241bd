//! One track as a curve for each of its numbers. Dragging a key up or down changes that number.

use diorama_animation::keys::{Address, numbers, value_at};
use diorama_assets::data::TrackName;
use diorama_scene::{FieldKind, degrees_from_rotation};
use diorama_workspace::commands::timeline::KeyPlace;
use egui::{Align2, Rangef, Rect, Shape, Ui, pos2, remap};
use serde_json::{Value, json};

use super::{
    Open, TimelinePanel,
    sheet::{Ruler, key_handle, set_key},
};
use crate::{design::*, language::tr, session::Context};

const SAMPLES: u16 = 160;

impl TimelinePanel {
    pub(super) fn curves(
        &mut self,
        ui: &Ui,
        cx: &mut Context<'_>,
        open: &Open<'_>,
        area: Rect,
        ruler: Ruler,
    ) {
        let track = self.track.clone();
        let address = Address::find(cx.scene.registry(), TrackName::parse(&track).field);
        let (Some(keys), Ok(Address { field, .. })) = (open.clip.tracks.get(&track), address) else { return };
        let lanes_of = |value: &Value| match serde_json::from_value(value.clone()) {
            Ok(quaternion) if matches!(field.kind, FieldKind::Rotation) => {
                degrees_from_rotation(quaternion).to_array().into()
            }
            _ => numbers(value).unwrap_or_else(|| vec![f32::from(value == true)]),
        };
        let all = keys.iter().flat_map(|key| lanes_of(&key.value));
        let span = all.fold(Rangef::NOTHING, |span, it| Rangef::new(span.min.min(it), span.max.max(it)));
        let span = span.expand(if span.span() > 1e-6 { span.span() * 0.1 } else { 1.0 });
        let upwards = Rangef::new(area.bottom() - PAD, area.top() + PAD);
        let (painter, tokens) = (ui.painter_at(area), tokens(ui));
        let color = |lane: usize| tokens.axes.get(lane).copied().unwrap_or(tokens.text);
        for (value, anchor) in [(span.min, Align2::RIGHT_BOTTOM), (span.max, Align2::RIGHT_TOP)] {
            let at = pos2(area.right() - PAD, remap(value, span, upwards));
            painter.text(at, anchor, show_number(value.into(), 2), small_font(), tokens.text_soft);
        }

        let mut shown = keys.clone();
        for (index, key) in keys.iter().enumerate() {
            let mut lanes = lanes_of(&key.value);
            for lane in 0..lanes.len() {
                let id = ("point", index, lane);
                let is_held = ui.is_being_dragged(ui.id().with(id)) && !key.value.is_boolean();
                if let Some(pointer) = ui.pointer_latest_pos().filter(|_| is_held) {
                    let (least, most) = (field.min.unwrap_or(f64::MIN), field.max.unwrap_or(f64::MAX));
                    let steps = if matches!(field.kind, FieldKind::Integer) { 1.0 } else { 100.0 };
                    lanes[lane] = ((f64::from(remap(pointer.y, upwards, span)) * steps).round() / steps)
                        .clamp(least, most) as f32;
                    shown[index].value = match field.kind {
                        FieldKind::Integer => json!(lanes[0] as i64),
                        _ if key.value.is_array() => diorama_scene::json::to_value(&lanes),
                        _ => diorama_scene::json::to_value(&lanes[0]),
                    };
                    self.dragged_value = Some(shown[index].value.clone());
                }
                let name = tr!(
                    "{track} key {number}",
                    track = &track,
                    number = format!("{}.{}", index + 1, lane + 1)
                );
                let handle = key_handle(
                    ui,
                    id,
                    &name,
                    pos2(ruler.x(key.time), remap(lanes[lane], span, upwards)),
                    color(lane),
                );
                if let Some(value) = self.dragged_value.take_if(|_| handle.drag_stopped()) {
                    set_key(cx, open, &track, key.time, Some(value));
                }
                if handle.secondary_clicked() {
                    self.selected = vec![KeyPlace { track: track.clone(), time: Some(key.time) }];
                }
                handle
                    .on_hover_text(show_number(lanes[lane].into(), 3))
                    .context_menu(|ui| self.key_menu(ui, cx, open, key.easing));
            }
        }
        let times = (0..=SAMPLES).map(|sample| f32::from(sample) / f32::from(SAMPLES) * open.clip.duration);
        let samples: Vec<_> =
            times.filter_map(|time| Some((time, lanes_of(&value_at(&shown, field, time)?)))).collect();
        for lane in 0..samples.first().map_or(0, |(_, lanes)| lanes.len()) {
            let points = samples.iter().filter_map(|(time, lanes)| {
                Some(pos2(ruler.x(*time), remap(*lanes.get(lane)?, span, upwards)))
            });
            painter.add(Shape::line(points.collect(), (1.5, color(lane))));
        }
    }
}
