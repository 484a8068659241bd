//! A sheet's clips: their list, and the chosen one playing above its fields.

use std::{sync::LazyLock, time::Duration};

use diorama_scene::{Field, json};
use diorama_tiles::{Atlas, Clip};
use egui::{Sense, Ui};
use serde_json::{Value, json};

use super::editor::rows;
use crate::{design::*, language::tr, pictures::frames::paint_fitted, session::Context};

static CLIP: LazyLock<Field> = LazyLock::new(|| Field::of::<Clip>("clip"));
const PREVIEW: f32 = 96.0;
/// How long a clip that ends rests before its preview starts again, in seconds.
const REST: f32 = 0.6;

#[derive(Default)]
pub struct Clips {
    chosen: String,
}

/// Numbers and ranges such as `0, 0, 1-3`. `None` if it holds anything else.
fn parse_frames(text: &str) -> Option<Vec<u32>> {
    let mut frames = Vec::new();
    for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok()?);
        frames.extend((first..=last).chain((last..=first).rev().filter(|_| last < first)).map(u32::from));
    }
    Some(frames)
}

impl Clips {
    /// Gives a merge patch on the clips.
    pub fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, atlas: &Atlas, selected: &[u32]) -> Option<Value> {
        let (clips, mut change) = (&atlas.sheet.clips, None);
        for (name, clip) in clips {
            let (detail, remove) =
                (tr!("{count} frames", count = clip.frames.len()), tr!("Remove {name}", name = name));
            let buttons = [RowButton { icon: icons::TRASH, name: &remove, lit: None }];
            let row = ListRow {
                text: name,
                icon: icons::PLAY,
                detail: &detail,
                is_selected: *name == self.chosen,
                buttons: &buttons,
                ..Default::default()
            };
            let row = row.show(ui, ("clip", name));
            if row.pressed.is_some() {
                change = Some(json!({ name: null }));
            } else if row.response.clicked() {
                self.chosen.clone_from(name);
            }
        }
        let (_, typed) = padded(ui, |ui| {
            text_value(ui, &tr!("New clip"), "", &tr!("Name a new clip of the selected tiles"))
        });
        if let Some(name) = typed.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()) {
            change = (!clips.contains_key(&name)).then(|| json!({ &name: { "frames": selected } }));
            self.chosen = name;
        }
        let fields = clips
            .get(&self.chosen)
            .and_then(|clip| ui.push_id(&self.chosen, |ui| show_clip(ui, cx, atlas, clip)).inner);
        fields.map(|fields| json!({ &self.chosen: fields })).or(change)
    }
}

fn show_clip(ui: &mut Ui, cx: &Context<'_>, atlas: &Atlas, clip: &Clip) -> Option<Value> {
    let period = if clip.loops == 0 { clip.duration() } else { clip.duration() * clip.loops as f32 + REST };
    let shown = clip.frame_at((ui.input(|input| input.time) % f64::from(period.max(1e-3))) as f32);
    PropertyRow::new(&tr!("Preview"))
        .show(ui, |ui| shown.map(|id| caption(ui, &tr!("Tile {number}", number = id))));
    padded(ui, |ui| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), PREVIEW), Sense::hover());
        ui.painter().rect_filled(rect, RADIUS, tokens(ui).field);
        shown
            .and_then(|id| atlas.frame(id))
            .iter()
            .for_each(|frame| _ = paint_fitted(ui.painter(), frame, rect.shrink(PAD)));
    });
    if clip.frames.len() > 1 {
        ui.ctx().request_repaint_after(Duration::from_millis(33));
    }
    let (name, listed) = (tr!("Frames"), Vec::from_iter(clip.frames.iter().map(u32::to_string)).join(", "));
    let typed = PropertyRow::new(&name).show(ui, |ui| text_value(ui, &name, &listed, "0, 0, 1-3").1).inner;
    let frames = typed.as_deref().and_then(parse_frames).map(|frames| json!({ "frames": frames }));
    rows(ui, cx, &CLIP, &["rate", "loops", "durations"], [clip, &Clip::default()].map(json::to_value))
        .or(frames)
}

#[cfg(test)]
mod tests {
    #[test]
    fn frames_are_typed_as_numbers_and_ranges_either_way() {
        assert_eq!(super::parse_frames("0,0, 1-3 2-1"), Some(vec![0, 0, 1, 2, 3, 2, 1]));
        assert_eq!(super::parse_frames("0, two"), None);
    }
}
