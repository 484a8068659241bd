//! Gives actions other keys.

use diorama_diagnostics::Level;
use diorama_workspace::SettingsChange;
use egui::{Key, ScrollArea, Ui};

use super::FORM_WIDTH;
use crate::{
    actions::{Action, MENUS},
    design::*,
    keymap,
    language::{tr, translate},
    session::Context,
};

#[derive(Default)]
pub struct Keys {
    search: String,
    /// The action that the next key goes to.
    listening: Option<&'static Action>,
}

impl Keys {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> Option<SettingsChange> {
        let mut change = self.listen(ui, cx);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(FORM_WIDTH));
            toolbar(ui, |ui| search_field(ui, &tr!("Search actions and keys"), &mut self.search));
            let words = self.search.trim().to_lowercase();
            for menu in MENUS.iter() {
                let mut actions = menu.actions();
                let texts =
                    |action: &Action| [translate(action.title), cx.preferences.keymap.label(&action.id)];
                actions
                    .retain(|action| texts(action).iter().any(|text| text.to_lowercase().contains(&words)));
                if !actions.is_empty() && section(ui, icons::KEYBOARD, &translate(menu.title), "", |_| {}) {
                    actions
                        .into_iter()
                        .for_each(|action| change = self.row(ui, cx, action).or(change.take()));
                }
            }
        });
        change
    }

    fn listen(&mut self, ui: &Ui, cx: &mut Context<'_>) -> Option<SettingsChange> {
        self.listening.take_if(|_| ui.input(|input| input.pointer.any_pressed()));
        let action = self.listening?;
        cx.view.holds_keyboard = true;
        let (keys, _) = ui.input(|input| input.events.iter().find_map(keymap::pressed))?;
        self.listening = None;
        ui.input_mut(|input| input.events.clear());
        (keys.logical_key != Key::Escape).then(|| set(action, keymap::write(keys)))
    }

    fn row(&mut self, ui: &mut Ui, cx: &Context<'_>, action: &'static Action) -> Option<SettingsChange> {
        let (keymap, label) = (&cx.preferences.keymap, translate(action.title));
        let is_changed = cx.preferences.settings.keys.contains_key(&action.id);
        let row = PropertyRow { label: &label, is_changed, ..Default::default() }.show(ui, |ui| {
            from_right(ui, |ui| {
                let keys = keymap.labels(&action.id).join(", ");
                let is_cleared = !keys.is_empty()
                    && icon_button(ui, icons::X, &tr!("No key for {name}", name = &label), false).clicked();
                let text = if self.listening.is_some_and(|it| it.id == action.id) {
                    tr!("Press a key, or Escape")
                } else {
                    keys
                };
                if quiet_field(ui, &tr!("Key for {name}", name = &label), &text).clicked() {
                    self.listening = Some(action);
                }
                is_cleared
            })
        });
        if let Some(other) = keymap.clash(&action.id) {
            padded(ui, |ui| {
                message(ui, Level::Warning, &tr!("{name} has the same key.", name = translate(other.title)))
            });
        }
        let reset = row.is_reset.then(|| SettingsChange::Reset(Some(format!("keys.{}", action.id))));
        reset.or(row.inner.then(|| set(action, String::new())))
    }
}

fn set(action: &Action, keys: String) -> SettingsChange {
    SettingsChange::Set(format!("keys.{}", action.id), keys.into())
}
