//! The project's log. A click goes to what an entry is about.

use diorama_diagnostics::{Event, Level};
use diorama_workspace::commands::project::ClearEvents;
use egui::Ui;

use super::{Panel, go_to};
use crate::{actions, design::*, language::tr, session::Context};

const LEVELS: [Level; 3] = [Level::Info, Level::Warning, Level::Error];

#[derive(Default)]
pub struct Diagnostics {
    query: String,
    is_hidden: [bool; 3],
}

impl Diagnostics {
    fn shows(&self, event: &Event, words: &str) -> bool {
        let is_hidden = LEVELS.into_iter().zip(self.is_hidden).any(|it| it == (event.level, true));
        let texts = [&event.message, &event.code].into_iter().chain(&event.file);
        !is_hidden && (words.is_empty() || texts.into_iter().any(|text| text.to_lowercase().contains(words)))
    }
}

impl Panel for Diagnostics {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        toolbar(ui, |ui| {
            let names = [tr!("Notes"), tr!("Warnings"), tr!("Errors")];
            for ((level, name), is_hidden) in LEVELS.into_iter().zip(names).zip(&mut self.is_hidden) {
                *is_hidden ^= icon_button(ui, tokens(ui).of_level(level).0, &name, !*is_hidden).clicked();
            }
            from_right(ui, |ui| {
                if icon_button(ui, icons::BROOM, &tr!("Clear the log"), false).clicked() {
                    cx.run(ClearEvents {});
                }
                actions::named("check").button(ui, cx);
                search_field(ui, &tr!("Search the log"), &mut self.query);
            });
        });
        let words = self.query.trim().to_lowercase();
        let events: Vec<&Event> =
            cx.workspace.log().events().rev().filter(|event| self.shows(event, &words)).collect();
        if events.is_empty() {
            return empty_state(
                ui,
                icons::CHECK_CIRCLE,
                &tr!("Nothing to report. Warnings and errors are kept here."),
            );
        }
        virtual_rows(ui, events.len(), None, |ui, rows| {
            for index in rows {
                let event = events[index];
                let (icon, color) = tokens(ui).of_level(event.level);
                let repeats = if event.count > 1 { format!("×{}   ", event.count) } else { String::new() };
                let time = event.time.to_zoned(jiff::tz::TimeZone::system()).strftime("%H:%M:%S");
                let detail = format!(
                    "{repeats}{}   {}   {time}",
                    event.file.as_deref().unwrap_or_default(),
                    event.code
                );
                let text = event.message.lines().next().unwrap_or_default();
                let row =
                    ListRow { text, icon, icon_color: Some(color), detail: &detail, ..Default::default() };
                let response = row.show(ui, index).response;
                if response.clicked() && event.code == "assets.ambiguous" {
                    actions::named("repair").run(cx);
                } else if response.clicked() {
                    go_to(cx, event.file.as_deref(), event.object.as_ref().and_then(|id| id.parse().ok()));
                }
                response.context_menu(|ui| {
                    if MenuItem::new(icons::COPY, &tr!("Copy")).show(ui) {
                        ui.copy_text(event.message.clone());
                    }
                });
            }
        });
    }
}
