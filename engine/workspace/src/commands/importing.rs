//! Bringing files into the project.

use std::{collections::BTreeSet, path::PathBuf};

use diorama_assets::{Assets, Progress, paths};
use diorama_diagnostics::{Event, Level};
use diorama_files::Listing;
use diorama_import::{Failure, Importer};

use super::prelude::*;
use crate::Job;

/// Copy a model, an image, a sound or a map with all that it refers to, or a folder, into the project. Nothing is overwritten,
/// except that a Tiled map or an Aseprite sheet updates its own earlier copy.
#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// The file or folder, relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub source: PathBuf,
    /// The project's folder to put it in; assets if left out.
    pub into: Option<String>,
    /// Make it an undo step of the current scene, as the editor's own imports are.
    #[serde(default)]
    pub undoable: bool,
}

#[derive(Serialize)]
pub struct Imported {
    pub path: String,
    pub copied: Vec<String>,
    pub warnings: Vec<String>,
}

impl Command<Workspace> for Import {
    const NAME: &'static str = "asset.import";
    const ACCESS: Access = Access::Write;
    type Output = Imported;

    fn run(self, workspace: &mut Workspace) -> Result<Imported> {
        self.start(workspace)?.finish(workspace)
    }

    fn start(self, workspace: &mut Workspace) -> Result<Started<Workspace, Imported>> {
        let all = ImportAll { sources: vec![self.source], into: self.into, undoable: self.undoable };
        Ok(Started::slow(
            all.job(workspace, workspace.progress.clone()),
            |workspace: &mut Workspace, outcome| {
                let (mut all, events) = outcome?;
                if all.imported.is_empty() && !all.was_cancelled {
                    return Err(refuse(all.failures.join(" ")));
                }
                all = workspace.finish_job(Ok((all, events)))?;
                workspace.take_in(&all)?;
                all.check_is_whole()?;
                let mut only = all.imported.remove(0);
                only.warnings.extend(all.failures);
                Ok(only)
            },
        ))
    }
}

/// Import several files and folders. One that fails does not stop the rest.
#[derive(Deserialize, JsonSchema)]
pub struct ImportAll {
    /// The files and folders, relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub sources: Vec<PathBuf>,
    /// The project's folder to put them in; assets if left out.
    pub into: Option<String>,
    /// Make it an undo step of the current scene, as the editor's own imports are.
    #[serde(default)]
    pub undoable: bool,
}

#[derive(Default, Serialize)]
pub struct ImportedAll {
    pub imported: Vec<Imported>,
    pub failures: Vec<String>,
    #[serde(skip)]
    was_cancelled: bool,
    /// What undo is to take away. An earlier copy that was updated is not among it.
    #[serde(skip)]
    new_folders: BTreeSet<String>,
    #[serde(skip)]
    new_files: Vec<String>,
}

impl ImportedAll {
    fn check_is_whole(&self) -> Result<()> {
        if !self.was_cancelled {
            return Ok(());
        }
        let count: usize = self.imported.iter().map(|it| it.copied.len()).sum();
        Err(refuse(format!("the import was cancelled. Files that were already in and stay: {count}")))
    }

    fn note_what_is_new(&mut self, before: &Listing) {
        let copied = self.imported.iter().flat_map(|it| &it.copied);
        self.new_files = copied.filter(|path| !before.is_file(path)).cloned().collect();
        let folders = self.new_files.iter().flat_map(|path| paths::folders_above(path));
        self.new_folders = folders.filter(|folder| !before.is_folder(folder)).map(Into::into).collect();
    }
}

impl Workspace {
    /// What follows [`ImportAll::job`]: its undo step, and updates to the maps that are placed.
    pub fn take_in(&mut self, all: &ImportedAll) -> Result<()> {
        if !all.new_files.is_empty() {
            let named: Vec<String> = all.imported.iter().map(|it| it.path.clone()).collect();
            self.note_imported(&named, &all.new_folders, &all.new_files);
        }
        self.update_imported_maps(all.imported.iter().map(|it| &it.path))
    }
}

impl ImportAll {
    /// Cancelling `progress` keeps what is already in.
    pub fn job(self, workspace: &Workspace, progress: Progress) -> Job<ImportedAll> {
        let assets = workspace.assets.clone();
        let (project_root, converter) = (workspace.project.root().to_owned(), assets.converter().cloned());
        let project = self.undoable.then(|| workspace.project.clone());
        workspace.jobs.add(progress, move |progress| {
            let before = project.as_ref().map(Listing::of);
            let importer = Importer { project_root, converter, progress: progress.clone() };
            let (imported, failures) =
                importer.all(&self.sources, self.into.as_deref().unwrap_or("assets")).map_err(refuse)?;
            let (mut all, events) = report(imported, failures, &assets);
            all.was_cancelled = progress.is_cancelled();
            before.iter().for_each(|before| all.note_what_is_new(before));
            Ok((all, events))
        })
    }
}

fn report(
    imported: Vec<diorama_import::Imported>,
    failures: Vec<Failure>,
    assets: &Assets,
) -> (ImportedAll, Vec<Event>) {
    let copied: rustc_hash::FxHashSet<&str> =
        imported.iter().flat_map(|it| &it.copied).map(String::as_str).collect();
    assets.forget_where(|file| copied.contains(file));
    let failures: Vec<String> = failures.iter().map(|failure| failure.error.to_string()).collect();
    let mut events: Vec<_> =
        failures.iter().map(|it| Event::new(Level::Error, "assets.not_imported", it)).collect();
    let imported = imported.into_iter().map(|diorama_import::Imported { path, copied, warnings }| {
        events.extend(
            warnings.iter().map(|it| Event::new(Level::Warning, "assets.incomplete", it).in_file(&path)),
        );
        Imported { path, copied, warnings }
    });
    (ImportedAll { imported: imported.collect(), failures, ..Default::default() }, events)
}

impl Command<Workspace> for ImportAll {
    const NAME: &'static str = "asset.import_all";
    const ACCESS: Access = Access::Write;
    type Output = ImportedAll;

    fn run(self, workspace: &mut Workspace) -> Result<ImportedAll> {
        self.start(workspace)?.finish(workspace)
    }

    fn start(self, workspace: &mut Workspace) -> Result<Started<Workspace, ImportedAll>> {
        Ok(Started::slow(
            self.job(workspace, workspace.progress.clone()),
            |workspace: &mut Workspace, outcome| {
                let all = workspace.finish_job(outcome)?;
                workspace.take_in(&all).and(all.check_is_whole()).map(|()| all)
            },
        ))
    }
}
