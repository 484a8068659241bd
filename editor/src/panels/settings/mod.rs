//! The user's and the project's settings, each as a form or as the text of its file.

mod keys;
mod text;

use std::sync::LazyLock;

use diorama_config::{Config, shape};
use diorama_diagnostics::Level;
use diorama_scene::{Field, FieldKind, json};
use diorama_workspace::{SettingsChange, UserSettings, commands::config};
use egui::{ScrollArea, Ui};
use serde_json::Value;

use super::Panel;
use crate::{
    design::*,
    forms::{FieldEdit, Form, Shown},
    language::tr,
    session::{Context, Errand, Request},
};

const FORM_WIDTH: f32 = 620.0;
/// Fields that the form leaves to the file, or to another page.
const NOT_IN_FORM: [&str; 2] = ["version", "keys"];

static USER_SHAPE: LazyLock<Field> = LazyLock::new(shape::<UserSettings>);
static PROJECT_SHAPE: LazyLock<Field> = LazyLock::new(shape::<diorama_project::Settings>);

#[derive(Default)]
pub struct Settings {
    /// User, project or keys.
    page: usize,
    shows_text: bool,
    /// A drag is written to the file once, when it is let go.
    held: Option<FieldEdit>,
    texts: [text::TextView; 2],
    keys: keys::Keys,
}

impl Panel for Settings {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        if let Some(Errand::ShowSettings(page)) =
            cx.view.errand.take_if(|it| matches!(it, Errand::ShowSettings(_)))
        {
            self.page = page;
        }
        self.toolbar(ui, cx);
        let (preferences, status) = (cx.preferences, cx.status);
        let change = match self.page {
            0 => self.file(ui, cx, &USER_SHAPE, &preferences.settings, &preferences.text),
            1 => self.file(ui, cx, &PROJECT_SHAPE, &cx.workspace.project().settings, &status.project_text),
            _ => self.keys.show(ui, cx),
        };
        change.into_iter().for_each(|change| self.apply(cx, change));
    }
}

impl Settings {
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        toolbar(ui, |ui| {
            self.page =
                segments(ui, &[tr!("User"), tr!("Project"), tr!("Keys")], self.page).unwrap_or(self.page);
            from_right(ui, |ui| {
                icon_menu(ui, icons::DOTS_THREE, &tr!("Settings menu"), |ui| {
                    if MenuItem::new(icons::ARROW_SQUARE_OUT, &tr!("Open in a text editor")).show(ui) {
                        let project = cx.workspace.project().root().join(diorama_project::SETTINGS_FILE);
                        cx.request(Request::OpenOutside(if self.page == 1 {
                            project
                        } else {
                            cx.preferences.path().into()
                        }));
                    }
                    if MenuItem::new(icons::ARROW_COUNTER_CLOCKWISE, &tr!("Reset all of these")).show(ui) {
                        self.apply(cx, SettingsChange::Reset((self.page == 2).then(|| "keys".into())));
                    }
                });
                if self.page < 2 {
                    self.shows_text ^=
                        icon_button(ui, icons::BRACKETS_CURLY, &tr!("Edit as JSON"), self.shows_text)
                            .clicked();
                }
            });
        });
    }

    fn apply(&self, cx: &mut Context<'_>, change: SettingsChange) {
        match change {
            change if self.page != 1 => cx.request(Request::ChangeUserSettings(change)),
            SettingsChange::Set(key, value) => cx.run(config::Set { key, value, user: false }),
            SettingsChange::Reset(key) => cx.run(config::Reset { key, user: false }),
            SettingsChange::Replace { was, text } => cx.run(config::Write { was, text }),
        }
    }

    fn file<T: Config>(
        &mut self,
        ui: &mut Ui,
        cx: &Context<'_>,
        shape: &Field,
        current: &T,
        text: &str,
    ) -> Option<SettingsChange> {
        if self.shows_text {
            return self.texts[self.page].show::<T>(ui, text);
        }
        let mut values = json::to_value(current);
        self.held.iter().for_each(|edit| {
            let patch = edit.patch(&values).into();
            json::apply_patch(&mut values, &patch);
        });
        let shown = Shown::one(values);
        let edit = ScrollArea::vertical().id_salt(self.page).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(FORM_WIDTH));
            if !text.is_empty() {
                text::faults::<T>(text)
                    .iter()
                    .for_each(|fault| padded(ui, |ui| message(ui, Level::Warning, &fault.to_string())));
            }
            form(ui, cx, shape, &shown, &json::to_value(&T::default()))
        });
        self.held = edit.inner.or(self.held.take());
        let edit = self.held.take_if(|_| ui.input(|input| !input.pointer.any_down()))?;
        Some(match edit.resolve(&shown.first) {
            (keys, Value::Null) => SettingsChange::Reset(Some(keys.join("."))),
            (keys, value) => SettingsChange::Set(keys.join("."), value),
        })
    }
}

/// Single values first, then a section for each group.
fn form(ui: &mut Ui, cx: &Context<'_>, shape: &Field, shown: &Shown, defaults: &Value) -> Option<FieldEdit> {
    let fields = shape.fields().iter().filter(|field| !NOT_IN_FORM.contains(&field.name.as_str()));
    let (groups, singles): (Vec<&Field>, _) =
        fields.partition(|field| matches!(field.kind, FieldKind::Struct(_)));
    let mut form = Form::new(cx);
    form.show(ui, singles, shown, defaults);
    let mut edit = form.edit;
    for group in groups {
        if section(ui, icons::SLIDERS_HORIZONTAL, &sentence(&group.name), &group.doc, |_| {}) {
            let mut form = Form::new(cx);
            let inner = Shown::one(shown.first[&group.name].clone());
            ui.push_id(&group.name, |ui| form.show(ui, group.fields(), &inner, &defaults[&group.name]));
            form.edit.iter_mut().for_each(|edit| edit.path.insert(0, group.name.clone()));
            edit = form.edit.or(edit);
        }
    }
    edit
}
