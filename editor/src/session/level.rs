//! What the level's tools ask for that needs a file dialog or another thread.

use std::path::PathBuf;

use diorama_assets::Progress;
use diorama_commands::Result;
use diorama_workspace::{
    Call, ObjectName,
    commands::{navigation::Bake, terrain},
};

use super::{Request, Session, Then};
use crate::{desktop, dialogs::HeightRange, jobs::Job, language::tr};

pub enum LevelJob {
    Bake,
    /// Each asks for a file.
    ImportHeights(ObjectName),
    ExportHeights(ObjectName),
}

impl Session {
    pub(super) fn start_level_job(&mut self, job: LevelJob) -> Result<()> {
        match job {
            LevelJob::Bake => {
                let progress = Progress::default();
                let work = Bake::job(&mut self.workspace, progress.clone())?;
                self.start_job(
                    Job { title: tr!("Baking navigation"), progress: Some(progress) },
                    work,
                    |session, baked| {
                        session
                            .requests
                            .push(Request::Run(vec![Call::new(Bake { done: Some(baked) })], Then::Nothing));
                    },
                );
            }
            LevelJob::ImportHeights(object) => {
                let ask = move |session: &mut Session, mut paths: Vec<PathBuf>| {
                    session.dialog = Some(Box::new(HeightRange::new(object, paths.remove(0))));
                    Ok(())
                };
                let kinds = (tr!("Heightmaps"), ["png", "raw", "r16"]);
                self.choose(
                    |egui| desktop::pick_files(egui, &tr!("Import heightmap"), (&kinds.0, &kinds.1)),
                    Box::new(ask),
                );
            }
            LevelJob::ExportHeights(object) => {
                let export = move |session: &mut Session, mut paths: Vec<PathBuf>| {
                    let export = terrain::Export { object, out: paths.remove(0), range: None };
                    session.requests.push(Request::Run(vec![Call::new(export)], Then::Notify));
                    Ok(())
                };
                self.choose(
                    |egui| desktop::pick_new_file(egui, &tr!("Export heightmap"), "heights.png"),
                    Box::new(export),
                );
            }
        }
        Ok(())
    }
}
