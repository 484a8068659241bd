//! Imports and exports, which run while the user goes on editing.

use std::{path::PathBuf, sync::Arc, task::Poll};

use diorama_assets::{Progress, formats};
use diorama_commands::{Result, refuse};
use diorama_diagnostics::Level;
use diorama_workspace::{
    ObjectName,
    commands::{asset, output},
};

use super::{Errand, Session};
use crate::{
    desktop::{self, Picking},
    dialogs,
    jobs::{Job, Pending},
    language::tr,
    panels::LayoutChange,
};

/// What to do on the interface's thread once the work has ended.
type Ending = Box<dyn FnOnce(&mut Session) -> Result<()> + Send>;
/// What to do with the paths that a file dialog gives.
type Chosen = Box<dyn FnOnce(&mut Session, Vec<PathBuf>) -> Result<()>>;

#[derive(Default)]
pub struct Background {
    running: Vec<(Arc<Job>, Pending<Ending>)>,
    choosing: Option<Picking>,
    chosen: Option<Chosen>,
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

    pub(super) fn finish_background_work(&mut self) {
        if let Some(picked) = Pending::take(&mut self.background.choosing) {
            let outcome = picked.map_err(refuse).and_then(|paths| match self.background.chosen.take() {
                Some(then) if !paths.is_empty() => then(self, paths),
                _ => Ok(()),
            });
            self.report(outcome);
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
        let extensions = [formats::MODEL_EXTENSIONS, formats::IMAGE_EXTENSIONS].concat();
        let extensions =
            [&extensions[..], &diorama_import::FLAT_EXTENSIONS, &[diorama_import::quake::EXTENSION]].concat();
        let open = |egui: &egui::Context| {
            desktop::pick_files(egui, &tr!("Import"), (&tr!("Models and images"), &extensions))
        };
        self.choose(open, Box::new(Session::import));
    }

    pub(super) fn import(&mut self, sources: Vec<PathBuf>) -> Result<()> {
        let (into, progress) =
            (Some(self.view.asset_folder.clone()).filter(|it| !it.is_empty()), Progress::default());
        let work = asset::ImportAll { sources, into }.job(&self.workspace, progress.clone());
        self.start_job(Job { title: tr!("Importing"), progress: Some(progress) }, work, |session, all| {
            if let Some(first) = all.imported.first() {
                session.view.errand = Some(Errand::ShowAsset(first.path.clone()));
                session.dock.change(LayoutChange::Show("assets"));
            }
            let updated = session.workspace.update_imported_maps(all.imported.iter().map(|it| &it.path));
            session.report(updated);
            let count: usize = all.imported.iter().map(|imported| imported.copied.len()).sum();
            session.status.last_action = tr!("Imported {count} files", count = count);
        });
        Ok(())
    }

    pub(super) fn export(&mut self, out: PathBuf) -> Result<()> {
        self.workspace.commit_step()?;
        let (export, progress) =
            (output::Export { out, start_scene: None, runtime: self.runtime.clone() }, Progress::default());
        let work = export.job(&mut self.workspace, progress.clone())?;
        self.start_job(Job { title: tr!("Exporting"), progress: Some(progress) }, work, |session, game| {
            session.dialog = Some(Box::new(dialogs::Exported(game)));
        });
        Ok(())
    }

    pub(super) fn choose_model_export(&mut self, objects: Vec<ObjectName>) {
        let name = format!("{}.glb", diorama_project::display_name(self.workspace.current_path()));
        let export = move |session: &mut Session, mut paths: Vec<PathBuf>| {
            let work = asset::Export { out: paths.remove(0), objects }.job(&mut session.workspace)?;
            session.start_job(Job { title: tr!("Exporting"), progress: None }, work, |session, model| {
                session.notices.add(Level::Info, tr!("Exported {count} objects", count = model.objects));
            });
            Ok(())
        };
        self.choose(|egui| desktop::pick_new_file(egui, &tr!("Export as GLB"), &name), Box::new(export));
    }
}
