//! Keeps up with the project's files, and answers the questions that need a look through all of them.

use std::sync::Arc;

use diorama_assets::paths::name_of;
use diorama_commands::{Command, Result};
use diorama_files::{Listing, Usage, Use};
use diorama_workspace::{
    Call,
    commands::{asset_settings, files, references},
};

use super::{Request, Session, Then, context::AssetFacts};
use crate::{
    dialogs::{FileList, Listed},
    jobs::Job,
    language::tr,
};

pub enum FileQuestion {
    UsedBy(String),
    /// Whether to move these to the trash, given what uses them.
    Trash(Vec<String>),
    Unused,
    /// Repairs what has one answer, and asks about the rest.
    Repair,
}

impl Session {
    pub(super) fn follow_files(&mut self) {
        let (files, listing) = (self.workspace.files(), self.workspace.listing());
        if !Arc::ptr_eq(&files, &self.files) || !Arc::ptr_eq(&listing, &self.listing) {
            (self.files, self.listing, self.status.asset) = (files, listing, None);
            self.pictures.previews.forget_changed(self.workspace.project());
            self.read_project_settings();
        }
        if self.status.asset.as_ref().map(|facts| &facts.path) != self.view.inspected_asset.as_ref() {
            self.status.asset = self.view.inspected_asset.clone().map(|path| {
                let file = self.workspace.project().root().join(&path);
                AssetFacts {
                    bytes: file.metadata().map_or(0, |about| about.len()),
                    pixels: image::image_dimensions(&file).ok(),
                    settings: asset_settings::describe(self.workspace.assets(), &path),
                    path,
                }
            });
        }
    }

    /// For files that were moved while the editor was closed. Later moves are followed as they happen.
    pub(super) fn repair_once(&mut self) {
        let is_free = self.workspace.game().is_none() && !self.workspace.has_open_step();
        if is_free && !std::mem::replace(&mut self.has_tried_repair, true) {
            // What it cannot repair has been reported already.
            self.workspace.run(Call::new(references::Repair { path: None, with: None })).ok();
            self.egui.request_repaint();
        }
    }

    /// The project is read on another thread, and the answer shows when that is done.
    pub(super) fn answer(&mut self, question: FileQuestion) -> Result<()> {
        if matches!(question, FileQuestion::Repair) {
            references::Repair { path: None, with: None }.run(&mut self.workspace)?;
        }
        let (job, scan) =
            (Job { title: tr!("Looking through the project"), progress: None }, self.workspace.usage_job());
        self.start_job(job, scan, |session, (usage, listing)| {
            let list = list(question, &usage, &listing).map(|list| session.dialog = Some(Box::new(list)));
            session.report(list);
        });
        Ok(())
    }
}

fn list(question: FileQuestion, usage: &Usage, listing: &Listing) -> Result<FileList> {
    let users = |paths: &[String]| -> Vec<Listed> {
        let listed = |Use { file, object, name, .. }| match name {
            Some(name) => Listed { text: name, detail: file.clone(), file, object, repairs: None },
            None => Listed::file(file),
        };
        usage.of(paths).cloned().map(listed).collect()
    };
    let (title, summary, rows, yes) = match question {
        FileQuestion::UsedBy(path) => {
            let rows = users(std::slice::from_ref(&path));
            (name_of(&path).to_owned(), tr!("Used in {count} places.", count = rows.len()), rows, None)
        }
        FileQuestion::Trash(paths) => {
            let rows = users(&paths);
            let title = match &paths[..] {
                [path] => tr!("Move {name} to the trash?", name = name_of(path)),
                _ => tr!("Move {count} items to the trash?", count = paths.len()),
            };
            let summary = match rows.len() {
                0 => tr!("No scene, prefab or model uses this."),
                count => tr!("This breaks {count} references:", count = count),
            };
            let trash = Request::Run(vec![Call::new(files::Trash { paths, force: true })], Then::Nothing);
            (title, summary, rows, Some((tr!("Move to the trash"), trash)))
        }
        FileQuestion::Unused => {
            let paths = usage.unused(listing)?;
            let summary = tr!("{count} assets are used by no scene.", count = paths.len());
            (tr!("Unused assets"), summary, paths.into_iter().map(Listed::file).collect(), None)
        }
        FileQuestion::Repair => {
            let broken = usage.broken(listing);
            let summary = match broken.len() {
                0 => tr!("No reference is broken."),
                _ => tr!("These files are missing. Click the one that was meant, or import it."),
            };
            (tr!("Broken references"), summary, broken.into_iter().flat_map(candidates).collect(), None)
        }
    };
    Ok(FileList { title, summary, rows, yes })
}

fn candidates(broken: diorama_files::Broken) -> Vec<Listed> {
    if broken.candidates.is_empty() {
        let user = broken.files.first().cloned().unwrap_or_default();
        return vec![Listed {
            text: broken.path,
            detail: tr!("no file has this name"),
            ..Listed::file(user)
        }];
    }
    let detail = tr!("for {path}", path = &broken.path);
    let listed = |file: String| Listed {
        text: file.clone(),
        detail: detail.clone(),
        file,
        object: None,
        repairs: Some(broken.path.clone()),
    };
    broken.candidates.iter().cloned().map(listed).collect()
}
