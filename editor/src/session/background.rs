//! Imports, exports and large saves, which run while the user goes on editing.

use std::{path::PathBuf, sync::Arc, task::Poll};

use diorama_assets::Progress;
use diorama_commands::{Result, refuse};
use diorama_diagnostics::Level;
use diorama_workspace::{
    ObjectName,
    commands::{asset, export::Export},
};

use super::{Errand, Request, Session};
use crate::{
    desktop::{self, Picking},
    dialogs,
    jobs::{Job, Pending},
    language::tr,
    panels::LayoutChange,
};

/// A scene of fewer objects is saved within a frame or two.
const LARGE_SCENE: usize = 10_000;

/// What to do on the interface's thread once the work has ended.
type Ending = Box<dyn FnOnce(&mut Session) -> Result<()> + Send>;
/// What to do with the paths that a file dialog gives.
type Chosen = Box<dyn FnOnce(&mut Session, Vec<PathBuf>) -> Result<()>>;

#[derive(Default)]
pub struct Background {
    running: Vec<(Arc<Job>, Pending<Ending>)>,
    choosing: Option<Picking>,
    chosen: Option<Chosen>,
    checking: Option<Pending<Vec<String>>>,
}

impl Session {
    pub(super) fn start_job<T: Send + 'static>(
        &mut self,
        job: Job,
        work: diorama_workspace::Job<T>,
        then: impl FnOnce(&mut Session, T) + Send + 'static,
    ) {
        let pending = Pending::spawn(&self.egui, move || -> Ending {
            let outcome = work();
            Box::new(|session| session.workspace.finish_job(outcome).map(|result| then(session, result)))
        });
        let job = Arc::new(job);
        self.status.jobs.push(job.clone());
        self.background.running.push((job, pending));
    }

    pub(super) fn save(&mut self) -> Result<()> {
        if self.workspace.document().is_none_or(|open| open.scene().len() < LARGE_SCENE) {
            return self.run(
                vec![diorama_workspace::Call::new(diorama_workspace::commands::scene::Save::default())],
                super::Then::Nothing,
            );
        }
        let egui = self.egui.clone();
        self.workspace.start_save(move || egui.request_repaint())
    }

    pub(super) fn finish_background_work(&mut self) {
        match self.workspace.poll_save() {
            Ok(true) => self.status.last_action = tr!("Saved {path}", path = self.workspace.current_path()),
            outcome => self.report(outcome.map(drop)),
        }
        if let Some(obstacles) = Pending::take(&mut self.background.checking) {
            self.status.export_obstacles = obstacles;
        }
        if let Some(picked) = Pending::take(&mut self.background.choosing) {
            let outcome = picked.map_err(refuse).and_then(|paths| match self.background.chosen.take() {
                Some(then) if !paths.is_empty() => then(self, paths),
                _ => Ok(()),
            });
            self.report(outcome);
        }
        // An ending may make a step, which would cut a drag in two.
        if self.workspace.has_open_step() {
            return;
        }
        for (job, pending) in std::mem::take(&mut self.background.running) {
            match pending.poll() {
                Poll::Pending => self.background.running.push((job, pending)),
                Poll::Ready(ending) => {
                    self.status.jobs.retain(|other| !Arc::ptr_eq(other, &job));
                    let outcome = ending.map_or(Ok(()), |ending| ending(self));
                    self.report(outcome);
                }
            }
        }
    }

    /// One file dialog is open at a time.
    pub(super) fn choose(&mut self, open: impl FnOnce(&egui::Context) -> Picking, then: Chosen) {
        if self.background.choosing.is_none() {
            (self.background.choosing, self.background.chosen) = (Some(open(&self.egui)), Some(then));
        }
    }

    pub(super) fn choose_imports(&mut self) {
        let extensions = diorama_import::extensions();
        let open =
            |egui: &egui::Context| desktop::pick_files(egui, &tr!("Import"), (&tr!("Assets"), &extensions));
        self.choose(open, Box::new(Session::import));
    }

    pub(super) fn import(&mut self, sources: Vec<PathBuf>) -> Result<()> {
        let (into, progress) =
            (Some(self.view.asset_folder.clone()).filter(|it| !it.is_empty()), Progress::default());
        let work = asset::ImportAll { sources, into, undoable: true }.job(&self.workspace, progress.clone());
        self.start_job(Job { title: tr!("Importing"), progress: Some(progress) }, work, |session, all| {
            if let Some(first) = all.imported.first() {
                session.view.errand = Some(Errand::ShowAsset(first.path.clone()));
                session.dock.change(LayoutChange::Show("assets"));
            }
            let updated = session.workspace.take_in(&all);
            session.report(updated);
            let count: usize = all.imported.iter().map(|imported| imported.copied.len()).sum();
            session.status.last_action = tr!("Imported {count} files", count = count);
        });
        Ok(())
    }

    pub(super) fn export(&mut self, mut export: Export, runs: bool) -> Result<()> {
        self.workspace.commit_step()?;
        export.runtime = export.runtime.or(self.runtime.clone());
        let progress = Progress::default();
        let (work, watched) = (export.job(&mut self.workspace, progress.clone())?, progress.clone());
        // A failure stays on the screen too.
        let work = Box::new(move || {
            Ok(work().map_or_else(|error| (Err(error), Vec::new()), |(game, events)| (Ok(game), events)))
        });
        self.start_job(
            Job { title: tr!("Exporting"), progress: Some(progress) },
            work,
            move |session, outcome| {
                session.requests.extend(
                    outcome.iter().filter(|_| runs).map(|game| Request::RunGame(game.executable.clone())),
                );
                if outcome.is_ok() || !watched.is_cancelled() {
                    session.dialog =
                        Some(Box::new(dialogs::Exported(outcome.map_err(|error| error.to_string()))));
                }
            },
        );
        Ok(())
    }

    pub(super) fn check_export(&mut self, mut export: Export) {
        export.runtime = export.runtime.or(self.runtime.clone());
        let work = export.obstacles(&mut self.workspace);
        self.background.checking =
            Some(Pending::spawn(&self.egui, move || work().map(|it| it.0).unwrap_or_default()));
    }

    pub(super) fn choose_model_export(&mut self, objects: Vec<ObjectName>) {
        let name = format!("{}.glb", diorama_project::display_name(self.workspace.current_path()));
        let export = move |session: &mut Session, mut paths: Vec<PathBuf>| {
            let (export, progress) = (asset::Export { out: paths.remove(0), objects }, Progress::default());
            let work = export.job_until(&mut session.workspace, progress.clone())?;
            session.start_job(
                Job { title: tr!("Exporting"), progress: Some(progress) },
                work,
                |session, model| {
                    session.notices.add(Level::Info, tr!("Exported {count} objects", count = model.objects));
                },
            );
            Ok(())
        };
        self.choose(|egui| desktop::pick_new_file(egui, &tr!("Export as GLB"), &name), Box::new(export));
    }
}
