use egui::Ui;

use super::Dialog;
use crate::{
    design::*,
    language::tr,
    session::{Context, Request},
    state_machine::Signal,
};

/// Asks what to do with the edits of scenes that are about to close.
pub struct Unsaved {
    pub paths: Vec<String>,
    pub then: Option<Signal>,
}

pub fn close_scene(cx: &mut Context<'_>, path: &str) {
    let paths = vec![path.to_owned()];
    match cx.workspace.tabs().any(|tab| tab.path() == path && !tab.is_saved()) {
        true => cx.open(Unsaved { paths, then: None }),
        false => cx.request(Request::Close { paths, saves: false, then: None }),
    }
}

impl Dialog for Unsaved {
    fn title(&self) -> String {
        tr!("Save your edits?")
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        for path in &self.paths {
            ui.label(with_icon(icons::FILE, path));
        }
        let Some(answer) = answers(ui, &tr!("Save"), true, Some(&tr!("Discard"))) else { return false };
        if answer != Answer::Cancel {
            cx.request(Request::Close {
                paths: self.paths.clone(),
                saves: answer == Answer::Yes,
                then: self.then,
            });
        }
        true
    }
}
