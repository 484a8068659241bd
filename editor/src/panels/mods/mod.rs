//! The user's and the project's mods, each with its state and a switch.

mod added;

pub use added::ModTab;
use diorama_diagnostics::Level;
use diorama_workspace::{
    ModEntry, ModState,
    commands::{mod_files, toolchain},
};
use egui::{Label, RichText, ScrollArea, Ui};

use super::Panel;
use crate::{
    actions,
    design::*,
    language::tr,
    session::{Context, Request},
};

#[derive(Default)]
pub struct ModList;

impl Panel for ModList {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        toolbar(ui, |ui| ["install_mod", "reload_mods"].map(|id| actions::named(id).button(ui, cx)));
        let mut entries: Vec<&ModEntry> = cx.workspace.mods().entries().iter().collect();
        if entries.is_empty() {
            return empty_state(
                ui,
                icons::PUZZLE_PIECE,
                &tr!("No mods yet. Install a package, or run: diorama mod new Author.Name"),
            );
        }
        // By id, so that a row stays under the pointer when it is switched.
        entries.sort_by_key(|entry| &entry.found.id);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for entry in entries {
                ui.push_id(&entry.found.place, |ui| show(ui, cx, entry));
            }
        });
    }
}

fn show(ui: &mut Ui, cx: &mut Context<'_>, ModEntry { found, state, problem, .. }: &ModEntry) {
    let (id, tokens) = (&found.id, tokens(ui));
    let name = found.manifest().map_or(id, |it| &it.name);
    let (word, color) = match state {
        ModState::Loaded => (tr!("Loaded"), tokens.success),
        ModState::Waiting => (tr!("Compiling"), tokens.text_soft),
        ModState::Disabled => (tr!("Disabled"), tokens.text_faint),
        ModState::Untrusted => (tr!("Not trusted"), tokens.warning),
        ModState::Crashed => (tr!("Held back"), tokens.error),
        ModState::Failed => (tr!("Failed"), tokens.error),
    };
    toolbar(ui, |ui| {
        match checkbox(ui, &tr!("Enable {name}", name = name), Some(*state != ModState::Disabled)) {
            Some(true) => cx.run(mod_files::Enable { id: id.clone() }),
            Some(false) => cx.run(mod_files::Disable { id: id.clone() }),
            None => {}
        }
        from_right(ui, |ui| {
            if icon_button(ui, icons::FOLDER_OPEN, &tr!("Show the files of {name}", name = name), false)
                .clicked()
            {
                cx.request(Request::OpenOutside(found.place.clone()));
            }
            ui.label(RichText::new(word).font(small_font()).color(color));
            if *state == ModState::Untrusted && button(ui, &tr!("Trust {name}", name = name)).clicked() {
                cx.run(mod_files::Trust { id: id.clone(), revoke: false });
            }
            if *state == ModState::Crashed && button(ui, &tr!("Run it anyway")).clicked() {
                cx.run(toolchain::Retry { path: Some(id.clone()) });
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(RichText::new(name).font(strong_font())).truncate());
                let Some(manifest) = found.manifest() else { return };
                let about = format!("{id} {}   {}", manifest.version, manifest.description);
                ui.add(
                    Label::new(RichText::new(about).font(small_font()).color(tokens.text_faint)).truncate(),
                );
            });
        });
    });
    let problem = match state {
        ModState::Untrusted => {
            Some((Level::Warning, tr!("It is native code, which can do all that you can.")))
        }
        _ => problem.clone().map(|problem| (Level::Error, problem)),
    };
    if let Some((level, text)) = problem {
        let margin = egui::Margin { left: (ROW + GAP) as i8, right: PAD as i8, top: 0, bottom: GAP as i8 };
        egui::Frame::new().inner_margin(margin).show(ui, |ui| message(ui, level, &text));
    }
}
