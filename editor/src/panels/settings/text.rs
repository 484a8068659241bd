//! A settings file as text, with its faults marked as it is typed.

use diorama_config::{Config, ConfigFile};
use diorama_diagnostics::Level;
use diorama_scene::json::TextError;
use diorama_workspace::SettingsChange;
use egui::{Key, Modifiers, ScrollArea, TextBuffer, TextEdit, TextFormat, TextStyle, Ui, text::LayoutJob};

use crate::{design::*, language::tr};

#[derive(Default)]
pub struct TextView {
    /// The file that the draft was started from.
    was: String,
    draft: String,
}

pub fn faults<T: Config>(text: &str) -> Vec<TextError> {
    let file = match ConfigFile::<T>::parse(text) {
        Ok(file) => file,
        Err(error) => return vec![error],
    };
    let problems = file.problems().iter().chain(file.unknown_keys());
    problems.map(|it| TextError { line: it.line, column: it.column, message: it.message.clone() }).collect()
}

fn marked(ui: &Ui, text: &str, faults: &[TextError]) -> LayoutJob {
    let (tokens, mut job) = (tokens(ui), LayoutJob::default());
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let color = if line.trim_start().starts_with("//") { tokens.text_faint } else { tokens.text };
        let mut format = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), color);
        if faults.iter().any(|fault| fault.line == index + 1) {
            (format.background, format.underline) =
                (tokens.error.gamma_multiply(0.18), (1.0, tokens.error).into());
        }
        job.append(line, 0.0, format);
    }
    job
}

impl TextView {
    pub fn show<T: Config>(&mut self, ui: &mut Ui, on_disk: &str) -> Option<SettingsChange> {
        if self.draft == self.was || self.draft == on_disk {
            (self.was, self.draft) = (on_disk.to_owned(), on_disk.to_owned());
        }
        let is_edited = self.draft != self.was;
        let faults = if self.draft.is_empty() { Vec::new() } else { faults::<T>(&self.draft) };
        let can_apply = is_edited && ConfigFile::<T>::parse(&self.draft).is_ok();
        let id = ui.id().with("settings text");
        let mut applies = ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
        let footer =
            egui::Panel::bottom("settings text footer").frame(egui::Frame::new()).show_separator_line(false);
        footer.show_inside(ui, |ui| {
            faults
                .iter()
                .take(3)
                .for_each(|fault| padded(ui, |ui| message(ui, Level::Error, &fault.to_string())));
            toolbar(ui, |ui| {
                applies |=
                    ui.add_enabled_ui(can_apply, |ui| primary_button(ui, &tr!("Apply"))).inner.clicked();
                if ui.add_enabled_ui(is_edited, |ui| button(ui, &tr!("Discard"))).inner.clicked() {
                    self.draft = self.was.clone();
                }
            });
        });
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
                ui.painter().layout_job(marked(ui, text.as_str(), &faults))
            };
            let editor = TextEdit::multiline(&mut self.draft)
                .id(id)
                .code_editor()
                .margin(PAD)
                .hint_text("{}")
                .layouter(&mut layouter);
            let response = ui.add_sized(ui.available_size(), editor);
            name_control(&response, &tr!("Settings as JSON"));
            if response.changed() {
                ui.request_repaint();
            }
        });
        (applies && can_apply)
            .then(|| SettingsChange::Replace { was: self.was.clone(), text: self.draft.clone() })
    }
}
