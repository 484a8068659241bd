//! The undo steps of the scene. A click goes to one.

use diorama_workspace::commands::history::Goto;
use egui::Ui;

use super::Panel;
use crate::{design::*, language::tr, session::Context};

#[derive(Default)]
pub struct History {
    revealed: Option<usize>,
}

impl Panel for History {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(history) = cx.workspace.shown_history().filter(|history| !history.steps().is_empty()) else {
            return empty_state(
                ui,
                icons::CLOCK_COUNTER_CLOCKWISE,
                &tr!("Your edits will be listed here. Click one to go back to it."),
            );
        };
        let (current, count, saved) = (history.position(), history.steps().len() + 1, tr!("saved"));
        ui.add_space(GAP);
        let mut wanted = list_keys(ui, &tr!("Undo steps")).and_then(|key| key.step(Some(current), count));
        let reveal = (self.revealed.replace(current) != Some(current)).then_some(current);
        virtual_rows(ui, count, reveal, |ui, rows| {
            for position in rows {
                let text = position
                    .checked_sub(1)
                    .map_or_else(|| tr!("Start"), |index| history.steps()[index].label());
                let row = ListRow {
                    text: &text,
                    icon: if position == current { icons::CARET_RIGHT } else { icons::DOT },
                    text_color: (position > current).then(|| tokens(ui).text_faint),
                    detail: if history.saved_position() == Some(position) { &saved } else { "" },
                    is_selected: position == current,
                    ..Default::default()
                };
                wanted = row.show(ui, position).response.clicked().then_some(position).or(wanted);
            }
        });
        if let Some(position) = wanted.filter(|&position| position != current) {
            cx.run(Goto { position });
        }
    }
}
