//! The start menu's dialogs, and what their answers do.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use diorama_commands::{Result, refuse};
use diorama_diagnostics::Level;
use diorama_workspace::{Call, Role, TEMPLATES, Workspace, commands::config, create_project};
use egui::{Id, Modal, Ui};

use crate::{
    design::*,
    desktop::{self, Picking},
    language::{tr, translate},
};

pub enum Question {
    NewProject(NewProject),
    Rename { root: PathBuf, name: String },
    Trash { root: PathBuf, name: String },
}

pub struct NewProject {
    name: String,
    place: String,
    template: usize,
    picking: Option<Picking>,
    problem: Option<String>,
}

pub enum Outcome {
    Created(PathBuf),
    Renamed,
    Trashed(PathBuf),
    Cancelled,
}

/// Takes the project's lock, so that one that is open elsewhere is left alone.
fn hold(root: &Path) -> Result<Workspace> {
    Workspace::open(root, Role::Headless, Duration::ZERO)
}

fn rename(root: &Path, name: &str) -> Result<Outcome> {
    hold(root)?.run(Call::new(config::Set { key: "name".into(), value: name.trim().into(), user: false }))?;
    Ok(Outcome::Renamed)
}

fn move_to_trash(root: &Path) -> Result<Outcome> {
    drop(Workspace::open(root, Role::Editor, Duration::ZERO)?);
    trash::delete(root)
        .map_err(|error| refuse(format!("cannot move {} to the trash: {error}", root.display())))?;
    Ok(Outcome::Trashed(root.to_owned()))
}

impl Question {
    /// `beside` is where the user's last project is.
    pub fn new_project(beside: Option<&Path>) -> Question {
        let place = beside.map_or_else(desktop::documents_folder, Path::to_owned).to_string_lossy().into();
        Question::NewProject(NewProject {
            name: tr!("My game"),
            place,
            template: 0,
            picking: None,
            problem: None,
        })
    }

    /// `None` while it is open.
    pub fn show(&mut self, ui: &Ui) -> Option<Result<Outcome>> {
        let title = match self {
            Question::NewProject(_) => tr!("New project"),
            Question::Rename { .. } => tr!("Rename project"),
            Question::Trash { name, .. } => tr!("Move {name} to the trash?", name = name.as_str()),
        };
        let response = dialog_frame(ui, Modal::new(Id::new(&title)), &title, DIALOG_WIDTH, |ui| match self {
            Question::NewProject(new) => new.show(ui),
            Question::Rename { name, .. } => {
                keep_focus(&labelled_field(ui, &tr!("Name"), name));
                answers(ui, &tr!("Rename"), !name.trim().is_empty(), None)
            }
            Question::Trash { root, .. } => {
                ui.label(tr!("This moves the whole folder {path}.", path = root.display().to_string()));
                answers(ui, &tr!("Move to the trash"), true, None)
            }
        });
        match (response.inner.or(response.should_close().then_some(Answer::Cancel))?, self) {
            (Answer::Yes, Question::NewProject(new)) => {
                new.create().map_err(|error| new.problem = Some(error.to_string())).ok().map(Ok)
            }
            (Answer::Yes, Question::Rename { root, name }) => Some(rename(root, name)),
            (Answer::Yes, Question::Trash { root, .. }) => Some(move_to_trash(root)),
            _ => Some(Ok(Outcome::Cancelled)),
        }
    }
}

impl NewProject {
    fn folder(&self) -> PathBuf {
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_".contains(letter);
        Path::new(self.place.trim()).join(self.name.trim().replace(|letter| !is_plain(letter), "-"))
    }

    fn create(&self) -> Result<Outcome> {
        let project = create_project(&self.folder(), TEMPLATES[self.template].name)?;
        if project.settings.name != self.name.trim() {
            rename(project.root(), &self.name)?;
        }
        Ok(Outcome::Created(project.root().to_owned()))
    }

    fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        desktop::fill_from(&mut self.picking, &mut self.place, &mut self.problem);
        keep_focus(&labelled_field(ui, &tr!("Name"), &mut self.name));
        if path_field(ui, &tr!("Inside the folder"), &mut self.place) {
            self.picking = Some(desktop::pick_folder(ui, &tr!("New project")));
        }
        caption(ui, &tr!("Template"));
        let titles: Vec<String> = TEMPLATES.iter().map(|template| sentence(template.name)).collect();
        self.template = segments(ui, &titles, self.template).unwrap_or(self.template);
        ui.label(
            egui::RichText::new(translate(TEMPLATES[self.template].description)).color(tokens(ui).text_soft),
        );
        self.problem.iter().for_each(|problem| message(ui, Level::Error, problem));
        answers(
            ui,
            &tr!("Create"),
            !self.name.trim().is_empty() && Path::new(self.place.trim()).is_absolute(),
            None,
        )
    }
}
