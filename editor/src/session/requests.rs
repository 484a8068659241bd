//! What panels ask for, and how it is carried out.

use std::path::PathBuf;

use diorama_commands::{Command, Result, refuse};
use diorama_diagnostics::{Event, Level};
use diorama_scene::ObjectId;
use diorama_workspace::commands::export::Export;
use diorama_workspace::{
    Call, ObjectName, SettingsChange,
    commands::{
        compare::Version,
        git, play,
        project::{self, Finding},
        scene,
    },
};
use glam::Vec3;
use serde_json::Value;

use super::{Comparison, Errand, FileQuestion, Session};
use crate::{
    desktop,
    dialogs::{self, Dialog},
    language::tr,
    panels::LayoutChange,
    preferences::Preferences,
    state_machine::Signal,
};

pub enum Request {
    /// Several are one undo step.
    Run(Vec<Call>, Then),
    /// Replaces the last preview. It becomes an undo step once nothing holds it.
    Preview(Vec<Call>, Then),
    /// Adds to the last preview, as each dab of a stroke does.
    PreviewMore(Vec<Call>),
    CancelPreview,
    /// The current scene; a large one in the background.
    Save,
    Level(super::LevelJob),
    /// After the requests before it, which may bring these objects back.
    Select(Vec<ObjectId>),
    Open(Box<dyn Dialog>),
    /// Asks about unsaved edits before it closes or quits.
    Signal(Signal),
    /// Saves or discards the edits of these scenes, closes them, and then signals.
    Close {
        paths: Vec<String>,
        saves: bool,
        then: Option<Signal>,
    },
    ChooseImports,
    Import(Vec<PathBuf>),
    /// Exports the game, and with `true` then runs it.
    Export(Export, bool),
    /// Puts what would stop that into the status.
    CheckExport(Export),
    /// Asks where, and writes these objects as a GLB; the whole scene for none.
    ExportModel(Vec<ObjectName>),
    Ask(FileQuestion),
    /// Checks the whole project, and lists what is wrong among the diagnostics.
    Check,
    ChooseComparison,
    Compare(Option<Version>),
    AnswerGitOffer(bool),
    ChangeUserSettings(SettingsChange),
    Layout(LayoutChange),
    Mod(super::ModRequest),
    /// With the system's program for it.
    OpenOutside(PathBuf),
    /// This file of it, in the browser.
    OpenManual(&'static str),
    /// Starts an exported game.
    RunGame(PathBuf),
    /// Plays a sound file of the project; `None` stops it.
    Hear(Option<String>),
}

/// What to do with a command's result.
pub enum Then {
    Nothing,
    Select,
    /// They are copies of objects whose middle was here.
    SelectCopiesFrom(Vec3),
    /// Select the file that it made in the assets panel.
    ShowAsset,
    /// Show its text, if it has any.
    Notify,
    /// Put its text on the clipboard.
    Copy,
}

impl Session {
    pub(super) fn carry_out_requests(&mut self, preferences: &mut Preferences) {
        for request in std::mem::take(&mut self.requests) {
            let request = self.record(request);
            let outcome = request.and_then(|left| left.map_or(Ok(()), |it| self.carry_out(it, preferences)));
            self.report(outcome);
            self.egui.request_repaint();
        }
        if !self.view.holds_step && !self.egui.input(|input| input.pointer.any_down()) {
            self.view.is_drag_cancelled = false;
            self.finish_recording();
            if self.workspace.has_open_step() {
                let outcome = self.workspace.commit_step();
                self.report(outcome);
                self.status.last_action = self.latest_step();
                self.egui.request_repaint();
            }
        }
    }

    pub(super) fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            let mut letters = error.message.chars();
            let message: String =
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
            // A path at the start keeps its case.
            let is_path = error.message.split(' ').next().is_some_and(|word| word.contains(['/', '.']));
            let event =
                Event::new(Level::Error, "editor.refused", if is_path { error.message } else { message });
            self.workspace.log_mut().push(event);
        }
    }

    fn carry_out(&mut self, request: Request, preferences: &mut Preferences) -> Result<()> {
        match request {
            Request::Run(calls, then) => self.run(calls, then)?,
            Request::Preview(..) | Request::PreviewMore(_) if self.view.is_drag_cancelled => {}
            Request::Preview(calls, then) => {
                let result = self.workspace.preview(calls)?;
                self.follow_up(then, &result);
            }
            Request::PreviewMore(calls) => {
                // One refusal ends the stroke, rather than one for each dab.
                self.workspace.preview_more(calls).inspect_err(|_| self.view.is_drag_cancelled = true)?;
            }
            Request::Level(job) => self.start_level_job(job)?,
            Request::CancelPreview => {
                self.workspace.cancel_step();
                self.view.is_drag_cancelled = true;
            }
            Request::Save => self.save()?,
            Request::Select(ids) => self.select(ids),
            Request::Open(dialog) => self.dialog = Some(dialog),
            Request::Signal(signal) => self.signal(signal)?,
            Request::Close { paths, saves, then } => {
                self.signal(Signal::Stop)?;
                for path in paths {
                    let path = Some(path);
                    match saves {
                        true => self
                            .workspace
                            .run(Call::new(scene::Save { path: path.clone(), ..Default::default() }))?,
                        false if then.is_some() => self.revert_on_leaving(path.clone())?,
                        false => Value::Null,
                    };
                    if then.is_none() {
                        self.workspace.run(Call::new(scene::Close { path, discard: true }))?;
                    }
                }
                self.signals.extend(then);
            }
            Request::ChooseImports => self.choose_imports(),
            Request::Import(sources) => self.import(sources)?,
            Request::ExportModel(objects) => self.choose_model_export(objects),
            Request::Ask(question) => self.answer(question)?,
            Request::Export(export, runs) => self.export(export, runs)?,
            Request::CheckExport(export) => self.check_export(export),
            Request::Check => self.check()?,
            Request::ChooseComparison => {
                let commits = git::recent_commits(self.workspace.project(), self.workspace.current_path());
                self.dialog = Some(Box::new(dialogs::CompareWith::new(commits)));
            }
            Request::Compare(version) => {
                self.comparison = version.map(|it| Comparison::start(&mut self.workspace, it)).transpose()?;
                if self.comparison.is_some() {
                    self.dock.change(LayoutChange::Show("changes"));
                }
            }
            Request::AnswerGitOffer(is_wanted) => {
                (self.status.offers_git, self.memory.was_git_offered) = (false, true);
                if is_wanted {
                    self.workspace.run(Call::new(git::Setup {}))?;
                    self.notices.add(Level::Info, tr!("Git now merges and compares scenes by object."));
                }
            }
            Request::ChangeUserSettings(change) => preferences.change(&self.egui, change)?,
            Request::Layout(change) => self.dock.change(change),
            Request::Mod(request) => self.carry_out_for_mods(request),
            Request::OpenManual(page) => {
                desktop::open(&crate::manual::write_to_cache()?.join(page)).map_err(refuse)?
            }
            Request::RunGame(program) => desktop::start(&program).map_err(refuse)?,
            Request::Hear(path) => self.preview_sound(path.as_deref()),
            Request::OpenOutside(path) => desktop::open(&path).map_err(refuse)?,
        }
        Ok(())
    }

    fn check(&mut self) -> Result<()> {
        let report = project::Check {}.run(&mut self.workspace)?;
        for Finding { problem, file, object, .. } in &report.problems {
            let event = Event::new(problem.level, problem.code, &problem.message).in_file(file);
            self.workspace.log_mut().push(Event { object: object.map(|id| id.to_string()), ..event });
        }
        self.workspace.log_mut().take_unseen();
        if !report.problems.is_empty() {
            self.dock.change(LayoutChange::Show("diagnostics"));
        }
        let summary = tr!(
            "Errors: {errors}. Warnings: {warnings}.",
            errors = report.errors,
            warnings = report.warnings
        );
        self.notices.add(Level::Info, summary);
        Ok(())
    }

    /// Drops a scene's edits but keeps its tab, for the next time that the project opens.
    fn revert_on_leaving(&mut self, path: Option<String>) -> Result<Value> {
        let current = self.workspace.current_path().to_owned();
        self.workspace.run(Call::new(scene::Close { path: path.clone(), discard: true }))?;
        for path in path.into_iter().chain([current]) {
            self.workspace.run(Call::new(scene::Open { path })).ok();
        }
        Ok(Value::Null)
    }

    pub(super) fn run(&mut self, mut calls: Vec<Call>, then: Then) -> Result<()> {
        let Some(name) = calls.first().map(|call| call.name) else { return Ok(()) };
        let (was_dragging, undone) = (self.workspace.has_open_step(), self.latest_step());
        let result = match calls.len() {
            1 => self.workspace.run(calls.remove(0)),
            _ => self.workspace.run_together(calls),
        };
        self.view.is_drag_cancelled |= was_dragging && !self.workspace.has_open_step();
        if name.starts_with("config.") {
            self.read_project_settings();
        }
        // Undo may have changed its settings too.
        self.status.asset = None;
        self.follow_up(then, &result?);
        self.status.last_action = match name {
            "history.undo" if was_dragging => tr!("Cancelled the drag"),
            "history.undo" => tr!("Undid: {step}", step = undone),
            "scene.save" | "scene.save_as" => tr!("Saved {path}", path = self.workspace.current_path()),
            _ => self.latest_step(),
        };
        Ok(())
    }

    pub(super) fn latest_step(&self) -> String {
        let history = self.workspace.shown_history();
        history
            .and_then(|it| it.next(diorama_commands::Direction::Undo))
            .map(|step| step.label())
            .unwrap_or_default()
    }

    fn follow_up(&mut self, then: Then, result: &Value) {
        let ids = || -> Vec<ObjectId> {
            let listed = result["ids"].as_array().into_iter().flatten().chain([&result["id"]]);
            listed.filter_map(|id| id.as_str()?.parse().ok()).collect()
        };
        match then {
            Then::Nothing => return,
            Then::Notify => {
                let text = result["text"].as_str().map(str::trim).filter(|text| !text.is_empty());
                return text.into_iter().for_each(|text| self.notices.add(Level::Info, text.to_owned()));
            }
            Then::ShowAsset => {
                let path = result["path"].as_str().or(result["paths"][0].as_str());
                self.view.errand = path.map(|path| Errand::ShowAsset(path.to_owned()));
                return;
            }
            Then::Copy => return self.egui.copy_text(result["text"].as_str().unwrap_or_default().to_owned()),
            Then::SelectCopiesFrom(middle) => self.view.last_duplicate = Some((ids(), middle)),
            Then::Select => {}
        }
        self.select(ids());
    }

    fn select(&mut self, ids: Vec<ObjectId>) {
        if let Some(scene) = self.workspace.shown_scene() {
            self.view.selection.set_ids(scene, ids);
        }
    }

    fn signal(&mut self, signal: Signal) -> Result<()> {
        let is_running = self.workspace.game().is_some();
        match signal {
            Signal::Play | Signal::Debug if !is_running => {
                self.workspace.run(Call::new(play::Start::default()))?;
                (self.view.is_paused, self.last_frame) = (false, std::time::Instant::now());
                self.dock.change(LayoutChange::Show("viewport"));
            }
            Signal::Stop if is_running => drop(self.workspace.run(Call::new(play::Stop {}))?),
            Signal::CloseProject | Signal::Quit => {
                self.workspace.commit_step()?;
                self.workspace.wait_for_save()?;
                let unsaved = self.workspace.tabs().filter(|tab| !tab.is_saved());
                let paths: Vec<String> = unsaved.map(|tab| tab.path().to_owned()).collect();
                if !paths.is_empty() {
                    self.dialog = Some(Box::new(dialogs::Unsaved { paths, then: Some(signal) }));
                    return Ok(());
                }
            }
            _ => {}
        }
        self.signals.push(signal);
        Ok(())
    }
}
