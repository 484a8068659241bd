//! An HTML page that runs beside its sample state, with what it writes and says.

mod stage;

use std::{collections::VecDeque, sync::Arc};

use diorama_diagnostics::Level;
use diorama_scene::json;
use diorama_workspace::{commands::page, problems::ProjectFiles, sample_state};
use egui::{ScrollArea, TextEdit, Ui, UiBuilder};
use serde_json::Value;
use stage::Stage;

use super::Panel;
use crate::{
    design::*,
    language::tr,
    session::{Context, Request},
};

const SIDE_WIDTH: f32 = 280.0;
const MOST_LINES: usize = 50;

#[derive(Default)]
pub struct PagePanel(Option<Shown>);

struct Shown {
    path: String,
    /// The project's files as they were when its own were last looked at.
    files: Arc<ProjectFiles>,
    /// What its sample file holds.
    saved: Result<Value, String>,
    /// The state as it is being typed, and what is wrong with that.
    draft: String,
    fault: Option<String>,
    /// The last that was valid.
    state: Value,
    stage: Option<Stage>,
    /// What it has written and said, latest first. Output has no level.
    lines: VecDeque<(Option<Level>, String)>,
}

impl Panel for PagePanel {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(path) = cx.view.previewed_page.clone() else {
            let advice = tr!("Double-click an HTML file, or press Preview the page under a Web page.");
            return empty_state(ui, icons::FILE_HTML, &advice);
        };
        self.0.take_if(|shown| shown.path != path);
        let shown = self.0.get_or_insert_with(|| Shown::new(cx, path));
        shown.follow_files(cx);
        shown.tools(ui, cx);
        let whole = ui.available_rect_before_wrap();
        let (picture, side) =
            whole.split_left_right_at_x(whole.right() - SIDE_WIDTH.min(whole.width() * 0.45));
        shown.run(ui, cx, picture);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(side));
        ScrollArea::vertical().auto_shrink(false).show(&mut ui, |ui| shown.side(ui, cx));
    }
}

impl Shown {
    fn new(cx: &Context<'_>, path: String) -> Shown {
        let (draft, fault, state, stage, lines) = Default::default();
        let saved = sample_state(cx.workspace.assets(), &path);
        let mut shown = Shown { path, files: cx.files.clone(), saved, draft, fault, state, stage, lines };
        shown.take_sample();
        shown
    }

    fn take_sample(&mut self) {
        self.fault = self.saved.clone().err();
        self.state = self.saved.clone().unwrap_or_else(|_| json::Object::new().into());
        self.draft = json::to_text(&self.state).trim_end().to_owned();
        self.stage.iter().for_each(|stage| _ = stage.set_state(&self.state));
    }

    fn reload(&mut self) {
        (self.stage, self.lines) = Default::default();
    }

    fn follow_files(&mut self, cx: &Context<'_>) {
        if Arc::ptr_eq(&std::mem::replace(&mut self.files, cx.files.clone()), cx.files) {
            return;
        }
        let saved = sample_state(cx.workspace.assets(), &self.path);
        if std::mem::replace(&mut self.saved, saved) != self.saved {
            self.take_sample();
        }
        if self.stage.as_ref().is_some_and(|stage| stage.preview.page.is_stale()) {
            self.reload();
        }
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        toolbar(ui, |ui| {
            if icon_button(ui, icons::ARROW_CLOCKWISE, &tr!("Reload the page"), false).clicked() {
                self.reload();
            }
            if icon_button(ui, icons::PENCIL_SIMPLE, &tr!("Edit the page's text"), false).clicked() {
                cx.request(Request::OpenOutside(cx.workspace.project().root().join(&self.path)));
            }
            heading(ui, &self.path);
        });
    }

    fn run(&mut self, ui: &Ui, cx: &Context<'_>, room: egui::Rect) {
        let stage =
            self.stage.get_or_insert_with(|| Stage::new(ui, cx, room, &self.path, self.state.clone()));
        stage.show(ui, cx, room);
        let writes = stage.preview.trees.borrow_mut().take_writes();
        let writes = writes
            .into_iter()
            .map(|(pointer, value)| (None, format!("{pointer} = {}", json::to_line(&value))));
        let said =
            stage.preview.page.take_messages().into_iter().map(|event| (Some(event.level), event.message));
        writes.chain(said).for_each(|line| self.lines.push_front(line));
        self.lines.truncate(MOST_LINES);
    }

    fn side(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        if section(ui, icons::EXPORT, &tr!("Output and console"), "", |_| {}) {
            if self.lines.is_empty() {
                padded(ui, |ui| caption(ui, &tr!("Use the page. What it sends to the game shows here.")));
            }
            ScrollArea::vertical().id_salt("lines").max_height(6.0 * ROW).show(ui, |ui| {
                for (index, (level, text)) in self.lines.iter().enumerate() {
                    match *level {
                        Some(level) => padded(ui, |ui| message(ui, level, text)),
                        None => {
                            _ = ListRow { text, icon: icons::ARROW_RIGHT, ..Default::default() }
                                .show(ui, index)
                        }
                    }
                }
            });
        }
        let is_unsaved = self.fault.is_none() && self.saved.as_ref() != Ok(&self.state);
        let is_open = section(ui, icons::BRACKETS_CURLY, &tr!("Sample state"), "", |ui| {
            let save = |ui: &mut Ui| icon_button(ui, icons::FLOPPY_DISK, &tr!("Save the sample"), is_unsaved);
            if let (true, Value::Object(state)) =
                (ui.add_enabled_ui(is_unsaved, save).inner.clicked(), &self.state)
            {
                cx.run(page::SetSample { path: self.path.clone(), state: state.clone() });
            }
        });
        if is_open {
            padded(ui, |ui| self.edit_state(ui));
        }
    }

    fn edit_state(&mut self, ui: &mut Ui) {
        self.fault.iter().for_each(|fault| message(ui, Level::Error, fault));
        let edit = TextEdit::multiline(&mut self.draft).id_salt("sample").code_editor().margin(GAP);
        let field = ui.add(edit.desired_width(f32::INFINITY).desired_rows(8));
        name_control(&field, &tr!("The state as JSON"));
        if field.changed() {
            let parsed = json::parse::<json::Object>(&self.draft).map_err(|error| error.to_string());
            let taken = parsed.map(Value::Object).and_then(|state| {
                self.stage.iter().try_for_each(|stage| stage.set_state(&state)).map(|()| self.state = state)
            });
            self.fault = taken.err();
            ui.request_repaint();
        }
    }
}
