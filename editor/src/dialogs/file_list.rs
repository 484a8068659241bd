use diorama_assets::paths::{folder_of, name_of};
use diorama_scene::ObjectId;
use diorama_workspace::commands::references;
use egui::{Ui, vec2};

use super::Dialog;
use crate::{
    design::*,
    kinds::file_icon,
    language::tr,
    panels,
    session::{Context, FileQuestion, Request},
};

const ROWS_IN_VIEW: usize = 10;

/// Files, or objects in files. A click goes to one.
pub struct FileList {
    pub title: String,
    pub summary: String,
    pub rows: Vec<Listed>,
    /// The main button's title, and what it asks for.
    pub yes: Option<(String, Request)>,
}

pub struct Listed {
    pub text: String,
    pub detail: String,
    pub file: String,
    pub object: Option<ObjectId>,
    /// The missing file that a click points at this one instead.
    pub repairs: Option<String>,
}

impl Listed {
    pub fn file(file: String) -> Listed {
        Listed {
            text: name_of(&file).to_owned(),
            detail: folder_of(&file).to_owned(),
            file,
            object: None,
            repairs: None,
        }
    }

    fn take(&self, cx: &mut Context<'_>) {
        if self.repairs.is_none() {
            return panels::go_to(cx, Some(&self.file), self.object);
        }
        cx.run(references::Repair { path: self.repairs.clone(), with: Some(self.file.clone()) });
        cx.request(Request::Ask(FileQuestion::Repair));
    }
}

impl Dialog for FileList {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        ui.label(&self.summary);
        let (height, mut taken) = (self.rows.len().min(ROWS_IN_VIEW) as f32 * ROW, None);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_height(height);
            virtual_rows(ui, self.rows.len(), None, |ui, range| {
                for index in range {
                    let Listed { text, detail, file, .. } = &self.rows[index];
                    let row = ListRow { text, detail, icon: file_icon(file), ..Default::default() };
                    taken = row.show(ui, index).response.clicked().then_some(index).or(taken);
                }
            });
        });
        if let Some(index) = taken {
            self.rows[index].take(cx);
            return true;
        }
        let Some((title, _)) = &self.yes else {
            ui.add_space(WIDE);
            return ui.horizontal(|ui| from_right(ui, |ui| primary_button(ui, &tr!("Done")).clicked())).inner;
        };
        let answer = answers(ui, title, true, None);
        if let Some((_, request)) = self.yes.take_if(|_| answer == Some(Answer::Yes)) {
            cx.request(request);
        }
        answer.is_some()
    }
}
