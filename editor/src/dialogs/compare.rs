use diorama_diagnostics::Level;
use diorama_workspace::commands::compare::Version;
use egui::{ScrollArea, Ui};

use super::Dialog;
use crate::{
    design::*,
    desktop::{self, Picking},
    language::tr,
    session::{Context, Request},
};

/// Asks which version of the scene to compare it with.
pub struct CompareWith {
    /// Each hash and subject.
    commits: Vec<(String, String)>,
    is_file: bool,
    revision: String,
    file: String,
    picking: Option<Picking>,
    problem: Option<String>,
}

impl CompareWith {
    pub fn new(commits: Vec<(String, String)>) -> CompareWith {
        let (is_file, revision) = (commits.is_empty(), "HEAD".into());
        CompareWith { commits, is_file, revision, file: String::new(), picking: None, problem: None }
    }

    fn choose_revision(&mut self, ui: &mut Ui) {
        labelled_field(ui, &tr!("Branch, tag or commit"), &mut self.revision);
        ScrollArea::vertical().max_height(8.0 * ROW).show(ui, |ui| {
            for (hash, subject) in &self.commits {
                let is_selected = *hash == self.revision;
                let row = ListRow {
                    text: subject,
                    icon: icons::GIT_COMMIT,
                    detail: hash,
                    is_selected,
                    ..Default::default()
                };
                if row.show(ui, hash).response.clicked() {
                    self.revision = hash.clone();
                }
            }
        });
    }

    fn choose_file(&mut self, ui: &mut Ui) {
        desktop::fill_from(&mut self.picking, &mut self.file, &mut self.problem);
        if path_field(ui, &tr!("Scene file"), &mut self.file) {
            self.picking = Some(desktop::pick_file(ui, &self.title()));
        }
        self.problem.iter().for_each(|problem| message(ui, Level::Warning, problem));
    }
}

impl Dialog for CompareWith {
    fn title(&self) -> String {
        tr!("Compare with")
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        if let Some(page) = segments(ui, &[tr!("A git revision"), tr!("A file")], self.is_file.into()) {
            self.is_file = page == 1;
        }
        ui.add_space(GAP);
        if self.is_file {
            self.choose_file(ui)
        } else {
            self.choose_revision(ui)
        }
        let text = if self.is_file { self.file.trim() } else { self.revision.trim() };
        let answer = answers(ui, &tr!("Compare"), !text.is_empty(), None);
        if answer == Some(Answer::Yes) {
            let file = self.is_file.then(|| cx.workspace.project().root().join(text));
            cx.request(Request::Compare(Some(Version {
                revision: (!self.is_file).then(|| text.into()),
                file,
            })));
        }
        answer.is_some()
    }
}
