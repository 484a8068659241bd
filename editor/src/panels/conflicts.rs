//! What a merge could not decide. Each conflict takes our side or theirs, as one undo step.

use diorama_merge::{Conflict, conflicts};
use diorama_scene::ChangeCursor;
use diorama_workspace::commands::conflict::{Resolve, Take};
use egui::{Button, Label, RichText, ScrollArea, Ui, vec2};

use super::Panel;
use crate::{design::*, language::tr, session::Context};

const ENTRY_HEIGHT: f32 = 2.0 * ROW + PAD;

#[derive(Default)]
pub struct Conflicts {
    listed: Option<(ChangeCursor, Option<serde_json::Value>)>,
    conflicts: Vec<Conflict>,
}

impl Panel for Conflicts {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let (cursor, recorded) =
            (cx.scene.cursor(), cx.scene.settings().get(diorama_merge::CONFLICTS_SETTING));
        if self.listed.as_ref().is_none_or(|(at, known)| *at != cursor || known.as_ref() != recorded) {
            (self.listed, self.conflicts) = (Some((cursor, recorded.cloned())), conflicts(cx.scene));
        }
        if self.conflicts.is_empty() {
            return empty_state(
                ui,
                icons::GIT_MERGE,
                &tr!("No conflicts. Where a merge finds two edits of one value, you choose here."),
            );
        }
        toolbar(ui, |ui| {
            for (title, take) in
                [(tr!("Keep all of ours"), Take::Ours), (tr!("Take all of theirs"), Take::Theirs)]
            {
                if button(ui, &title).clicked() {
                    cx.run(Resolve { take, key: None });
                }
            }
        });
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ENTRY_HEIGHT,
            self.conflicts.len(),
            |ui, rows| {
                for conflict in &self.conflicts[rows] {
                    ui.push_id(&conflict.key, |ui| entry(ui, cx, conflict));
                }
            },
        );
    }
}

fn entry(ui: &mut Ui, cx: &mut Context<'_>, conflict: &Conflict) {
    let (icon, color) = tokens(ui).of_level(diorama_diagnostics::Level::Warning);
    let row = ListRow { text: &conflict.title, icon, icon_color: Some(color), ..Default::default() };
    if row.show(ui, "title").response.clicked() {
        cx.select(conflict.object.and_then(|id| cx.scene.find(id)));
    }
    toolbar(ui, |ui| {
        ui.add_space(ROW);
        let size = vec2((ui.available_width() / 3.0 - GAP).min(320.0), ROW);
        let sides = [
            (tr!("Keep ours: {value}", value = &conflict.ours), Take::Ours),
            (tr!("Take theirs: {value}", value = &conflict.theirs), Take::Theirs),
        ];
        for (title, take) in sides {
            if ui.add_sized(size, Button::new(&title).truncate()).on_hover_text(&title).clicked() {
                cx.run(Resolve { take, key: Some(conflict.key.clone()) });
            }
        }
        let before =
            RichText::new(tr!("Before: {value}", value = &conflict.base)).color(tokens(ui).text_faint);
        ui.add(Label::new(before).truncate());
    });
}
