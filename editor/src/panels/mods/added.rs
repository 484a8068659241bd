//! A panel that a mod has added, drawn from the widgets that it last gave.

use diorama_diagnostics::Level;
use diorama_scene::json;
use diorama_workspace::{Addition, ModState, Mods, Widget, WidgetKind, commands::mods};
use egui::{Label, ScrollArea, Ui};
use serde_json::Value;

use crate::{
    design::*,
    language::tr,
    session::{Context, ModRequest, Moment, Request, Then},
};

const PREFIX: &str = "mod:";

#[derive(Clone)]
pub struct ModTab {
    pub id: String,
    pub panel: String,
}

impl ModTab {
    /// `None` for the name of one of the editor's own panels.
    pub fn named(name: &str) -> Option<ModTab> {
        let (id, panel) = name.strip_prefix(PREFIX)?.split_once('/')?;
        Some(ModTab { id: id.into(), panel: panel.into() })
    }

    /// What saved layouts call it.
    pub fn name(&self) -> String {
        format!("{PREFIX}{}/{}", self.id, self.panel)
    }

    fn addition<'a>(&self, mods: &'a Mods) -> Option<&'a Addition> {
        mods.get(&self.id)?.additions.panels.iter().find(|it| it.name == self.panel)
    }

    pub fn is_loaded(&self, mods: &Mods) -> bool {
        self.addition(mods).is_some()
    }

    /// While its mod is compiled, a tab keeps its place.
    pub fn is_coming(&self, mods: &Mods) -> bool {
        mods.get(&self.id).is_some_and(|entry| entry.state == ModState::Waiting)
    }

    pub fn title(&self, mods: &Mods) -> String {
        self.addition(mods).map_or(&self.id, |it| &it.title).clone()
    }

    pub fn show(self, ui: &mut Ui, cx: &mut Context<'_>) {
        if !self.is_loaded(cx.workspace.mods()) {
            return empty_state(ui, icons::HOURGLASS, &tr!("The mod is being compiled."));
        }
        let (known, now) = (cx.status.mod_panels.get(&self.name()), Moment::of(cx));
        if known.is_none_or(|(moment, _)| *moment != now) {
            cx.request(Request::Mod(ModRequest::Refresh(self.clone(), now)));
        }
        let widgets = match known {
            Some((_, Ok(widgets))) => widgets,
            Some((_, Err(problem))) => return padded(ui, |ui| message(ui, Level::Error, problem)),
            None => return,
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(GAP);
            for widget in widgets {
                if let Some(value) = ui.push_id(&widget.key, |ui| show(ui, widget)).inner {
                    let (ModTab { id, panel }, input) =
                        (self.clone(), json::Object::from_iter([(widget.key.clone(), value)]));
                    cx.run_then(mods::Panel { id, panel, input, selection: cx.selected() }, Then::Notify);
                }
            }
        });
    }
}

/// Gives the value that the user gave it.
fn show(ui: &mut Ui, Widget { label, kind, .. }: &Widget) -> Option<Value> {
    let row = PropertyRow::new(label);
    ui.spacing_mut().item_spacing.y = 0.0;
    match kind {
        WidgetKind::Heading => padded(ui, |ui| heading(ui, label)),
        WidgetKind::Label => drop(padded(ui, |ui| ui.add(Label::new(label).wrap()))),
        WidgetKind::Button => return padded(ui, |ui| button(ui, label).clicked().then_some(true.into())),
        WidgetKind::Checkbox { value } => {
            return row.show(ui, |ui| checkbox(ui, label, Some(*value))).inner.map(Value::from);
        }
        WidgetKind::Text { value } => {
            return row.show(ui, |ui| text_value(ui, label, value, "").1).inner.map(Value::from);
        }
        &WidgetKind::Number { value, min, max, ref unit, is_whole } => {
            let number = Number { name: label, unit, min, max, is_whole, stripe: None };
            return row.show(ui, |ui| dragged(ui, number, value)).inner.map(Value::from);
        }
        WidgetKind::Choice { value, choices } => {
            let mut chosen = None;
            row.show(ui, |ui| {
                dropdown(ui, label, ("", value), |ui| {
                    for title in choices {
                        if (MenuItem { title, is_checked: title == value, ..Default::default() }).show(ui) {
                            chosen = Some(title.as_str().into());
                        }
                    }
                })
            });
            return chosen;
        }
    }
    None
}

/// The mod hears of a drag when it ends, so that it makes one undo step at most.
fn dragged(ui: &mut Ui, number: Number<'_>, value: f64) -> Option<f64> {
    let id = ui.id().with("held");
    let held = ui.data_mut(|data| data.remove_temp::<f64>(id));
    let edit = number.show(ui, ui.available_width(), held.unwrap_or(value), false);
    let latest = edit.map(|edit| edit.value).or(held)?;
    if edit.is_none_or(|edit| edit.is_live) && ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| data.insert_temp(id, latest));
        return None;
    }
    Some(latest)
}
