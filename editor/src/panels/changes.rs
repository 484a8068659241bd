//! How the scene differs from the version that it is compared with, by object and field.

use diorama_merge::{FieldDiff, ObjectDiff};
use diorama_workspace::commands::compare::Restore;
use egui::Ui;

use super::Panel;
use crate::{actions, design::*, language::tr, session::Context};

#[derive(Default)]
pub struct Changes;

impl Panel for Changes {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(comparison) = cx.comparison else {
            empty_state(
                ui,
                icons::GIT_DIFF,
                &tr!("See what has changed since a commit, or against another file."),
            );
            if ui.vertical_centered(|ui| button(ui, &tr!("Compare with…"))).inner.clicked() {
                actions::named("compare").run(cx);
            }
            return;
        };
        let Some(diff) = &comparison.diff else {
            return empty_state(ui, icons::HOURGLASS, &tr!("Working out the changes"));
        };
        if diff.objects.is_empty() {
            return empty_state(
                ui,
                icons::CHECK_CIRCLE,
                &tr!("No object differs from {version}.", version = comparison.version.name()),
            );
        }
        let revert = tr!("Revert");
        let buttons = [RowButton {
            icon: icons::ARROW_COUNTER_CLOCKWISE,
            name: &revert,
            lit: Some(tokens(ui).text_faint),
        }];
        ui.add_space(GAP);
        virtual_rows(ui, comparison.rows.len(), None, |ui, rows| {
            for &(object, field) in &comparison.rows[rows] {
                let ObjectDiff { id, path, change, fields } = &diff.objects[object];
                let ((icon, color), key) = (tokens(ui).of_change(*change), (object, field));
                let field = field.map(|index| &fields[index]);
                let text =
                    field.map_or(path.clone(), |FieldDiff { field_text, old_text, new_text, .. }| {
                        format!("{field_text}:  {old_text}  →  {new_text}")
                    });
                let row = match field {
                    Some(_) => ListRow {
                        branch: Some((1, None)),
                        text_color: Some(tokens(ui).text_soft),
                        ..Default::default()
                    },
                    None => ListRow { icon, icon_color: Some(color), ..Default::default() },
                };
                let row = ListRow { text: &text, buttons: &buttons, ..row }.show(ui, key);
                if row.pressed.is_some() {
                    let (field, from) = (field.map(|diff| diff.field.clone()), comparison.version.clone());
                    cx.run(Restore { object: (*id).into(), field, from });
                } else if row.response.clicked() {
                    cx.select(cx.scene.find(*id));
                }
            }
        });
    }
}
