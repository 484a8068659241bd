//! Making and deleting files as undo steps. Such a step moves them to the shelf and back, and rewrites nothing.

use std::collections::{BTreeMap, BTreeSet};

use diorama_assets::paths;
use diorama_commands::{Direction, Entry, Result, Step, refuse};
use diorama_files::{Batch, Listing, shelf};
use diorama_project::{is_scene_or_prefab, write_atomically};

use super::{LocalFiles, unsaved_documents};
use crate::Workspace;

/// In place of a place on the shelf, for a folder. Undo leaves it if something else has been put in it.
const NOWHERE: &str = "";

/// Whether a step with these moves is one of this kind.
pub(crate) fn is_shelving(moves: &[(String, String)]) -> bool {
    moves.iter().flat_map(|(from, to)| [from, to]).any(|path| is_away(path))
}

fn is_away(path: &str) -> bool {
    path == NOWHERE || shelf::holds(path)
}

impl Workspace {
    pub(crate) fn note_made_folder(&mut self, path: &str) {
        self.add_file_step(&describe("Create", &[path.into()]), &[(NOWHERE, path)]);
    }

    /// As one undo step, with the folders that it needs. The caller has checked that `path` is free.
    pub(crate) fn write_new_file(&mut self, path: &str, text: &str) -> Result<()> {
        let missing = paths::folders_above(path).filter(|folder| !self.project.root().join(folder).exists());
        let folders = missing.map(Into::into).collect();
        write_atomically(&self.project.absolute(path)?, text.as_bytes())?;
        self.assets.forget(path);
        self.files = None;
        let paths = [path.to_owned()];
        self.note_made(&describe("Create", &paths), &folders, &paths);
        Ok(())
    }

    pub(crate) fn note_copied_files(&mut self, paths: &[String]) {
        self.note_made(&describe("Copy to", paths), &BTreeSet::new(), paths);
    }

    /// `named` is what the user chose, and `folders` were made for the `files`.
    pub(crate) fn note_imported(&mut self, named: &[String], folders: &BTreeSet<String>, files: &[String]) {
        self.note_made(&describe("Import", named), folders, files);
    }

    fn note_made(&mut self, label: &str, folders: &BTreeSet<String>, files: &[String]) {
        let all = self.with_companions(files);
        let places = shelf::places_as_they_are(self.project.root(), &all);
        let files = places.iter().zip(&all).map(|(place, path)| (&**place, &**path));
        let moves: Vec<_> = folders.iter().map(|folder| (NOWHERE, &**folder)).chain(files).collect();
        self.add_file_step(label, &moves);
    }

    /// Moves files and folders to the system's trash, and keeps them on the shelf too.
    pub(crate) fn trash_files(&mut self, paths: &[String]) -> Result<()> {
        self.jobs.refuse_to_move_files()?;
        let all = self.with_companions(paths);
        let places = shelf::places(self.project.root(), all.len());
        let moves: Vec<_> = all.iter().zip(&places).map(|(path, place)| (&**path, &**place)).collect();
        moves.iter().try_for_each(|(path, place)| shelf::keep(self.project.root(), path, place))?;
        let scenes = self.scenes_within(paths);
        let outcome = diorama_files::trash(&self.project, paths);
        self.forget_files(paths, &scenes);
        outcome?;
        self.add_file_step(&describe("Delete", paths), &moves);
        Ok(())
    }

    pub(crate) fn refuse_to_lose_edits(&mut self, paths: &[String]) -> Result<()> {
        match self.unsaved_among(paths).first() {
            Some(path) => Err(refuse(format!("{path} has unsaved edits: save or revert it first"))),
            None => Ok(()),
        }
    }

    fn unsaved_among(&mut self, paths: &[String]) -> Vec<String> {
        let marked = unsaved_documents(&self.project).into_iter().map(|(path, _)| path);
        marked
            .filter(|path| is_among(path, paths) && self.load(path).is_ok_and(|it| !it.is_saved()))
            .collect()
    }

    pub(crate) fn cross_file_step(&mut self, moves: &[(String, String)], direction: Direction) -> Result<()> {
        self.jobs.refuse_to_move_files()?;
        self.wait_for_save()?;
        // A journal may have come with a project from anyone.
        let file_of =
            |(from, to): &(String, String)| self.project.absolute(if is_away(to) { from } else { to });
        let files = moves.iter().map(file_of).collect::<std::result::Result<Vec<_>, _>>()?;
        let staying = if direction == Direction::Undo { self.still_wanted(moves) } else { BTreeMap::new() };
        let (root, mut paths) = (self.project.root().to_owned(), Vec::new());
        let (mut batch, is_there) =
            (Batch::new(&root), |path: &str| root.join(path).symlink_metadata().is_ok());
        let mut emptied = Vec::new();
        for ((from, to), file) in moves.iter().zip(files).filter(|((from, _), _)| !staying.contains_key(from))
        {
            let is_leaving = is_away(to);
            let (path, place) = if is_leaving { (from, to) } else { (to, from) };
            match place.as_str() {
                NOWHERE if is_leaving => emptied.push(file),
                NOWHERE => batch.create_folder(path),
                _ if !shelf::holds(place) || place.contains("..") => {
                    return Err(refuse("the step is damaged"));
                }
                _ if is_there(from) => batch.rename(from, to),
                _ if is_leaving || is_there(to) => continue,
                _ => {
                    return Err(refuse(format!(
                        "no copy of {path} is left: they are kept for {} days",
                        shelf::KEPT_DAYS
                    )));
                }
            }
            paths.extend((place != NOWHERE).then(|| path.clone()));
        }
        self.refuse_to_lose_edits(&paths)?;
        if is_among(&self.current, &paths) {
            return Err(refuse(format!("{} is the scene that holds this step", self.current)));
        }
        let scenes = self.scenes_within(&paths);
        batch.commit()?;
        emptied.iter().rev().for_each(|folder| _ = std::fs::remove_dir(folder));
        self.forget_files(&paths, &scenes);
        if let Some((path, reason)) = staying.iter().find(|(_, reason)| !reason.is_empty()) {
            let others =
                if staying.len() > 1 { format!(" and {} more", staying.len() - 1) } else { String::new() };
            self.warn("assets.kept", format!("Undo left {path}{others} in the project: {reason}."));
        }
        self.journal_file_step(&Entry::Cross(direction))
    }

    /// The files that undo would shelve, but that have been worked on or put to use since, each with why.
    /// Refusing instead would bar the way to every earlier step. Companions have no reason of their own.
    fn still_wanted(&mut self, moves: &[(String, String)]) -> BTreeMap<String, String> {
        let (mut leaving, mut staying) = (Vec::new(), BTreeMap::new());
        let shelved = || moves.iter().filter(|(_, to)| shelf::holds(to));
        let unsaved = self.unsaved_among(&shelved().map(|(path, _)| path.clone()).collect::<Vec<_>>());
        for (path, place) in shelved() {
            if unsaved.iter().any(|scene| paths::is_within(scene, path))
                || shelf::has_changed(self.project.root(), path, place)
            {
                staying.insert(path.clone(), "it has been changed".to_owned());
            } else {
                leaving.push(path.clone());
            }
        }
        if leaving.is_empty() {
            return staying;
        }
        let usage = self.usage(&Listing::of(&self.project));
        // What a staying file uses must stay too.
        loop {
            let users: BTreeMap<&str, &str> = usage.of(&leaving).map(|it| (&*it.path, &*it.file)).collect();
            let user_of = |path: &str| {
                let mut after = users.range(path..).take_while(|(used, _)| used.starts_with(path));
                after
                    .find(|(used, _)| paths::is_within(used, path))
                    .map(|(_, user)| format!("{user} uses it"))
            };
            let used: Vec<_> =
                leaving.iter().filter_map(|path| Some((path.clone(), user_of(path)?))).collect();
            if used.is_empty() {
                break;
            }
            staying.extend(used);
            leaving.retain(|path| !staying.contains_key(path));
        }
        let owners: Vec<String> = staying.keys().cloned().collect();
        for companion in diorama_files::companions(&self.project, &owners) {
            if leaving.contains(&companion) {
                staying.insert(companion, String::new());
            }
        }
        staying
    }

    fn with_companions(&self, paths: &[String]) -> Vec<String> {
        let own = diorama_files::companions(&self.project, paths);
        paths::outermost(&[paths, &own].concat()).cloned().collect()
    }

    fn scenes_within(&self, paths: &[String]) -> Vec<String> {
        self.project.files().into_iter().filter(|it| is_scene_or_prefab(it) && is_among(it, paths)).collect()
    }

    /// After files have come or gone. `scenes` are those that were among them before.
    fn forget_files(&mut self, paths: &[String], scenes: &[String]) {
        let root = self.project.root().to_owned();
        let is_gone = |file: &str| is_among(file, paths) && !root.join(file).exists();
        for scene in scenes.iter().filter(|scene| is_gone(scene)) {
            self.documents.remove(scene);
            LocalFiles::new(&self.project, scene).discard();
        }
        self.tabs.retain(|tab| !is_gone(tab));
        if is_gone(&self.current) {
            let main = self.main_scene().unwrap_or_else(|_| self.current.clone());
            self.current = self.tabs.last().cloned().unwrap_or(main);
        }
        self.assets.forget_where(|file| is_among(file, paths));
        self.templates.clear();
        self.files = None;
    }

    /// The files have changed already, so with no scene to hold the step there is just no undo.
    fn add_file_step(&mut self, label: &str, moves: &[(&str, &str)]) {
        if self.play.is_none() {
            self.journal_file_step(&Entry::Step(&Step::of_moves(label, moves))).ok();
        }
    }

    /// A saved scene stays saved.
    fn journal_file_step(&mut self, entry: &Entry<'_>) -> Result<()> {
        self.current_document()?;
        self.refuse_over_dead_editor(&self.current)?;
        let document = self.documents.get_mut(&self.current).ok_or_else(|| refuse("no scene is open"))?;
        let was_saved = document.is_saved();
        document.record(entry, &[], &self.project, &mut self.log)?;
        match *entry {
            Entry::Step(step) => document.history.push(step.clone()),
            Entry::Cross(direction) => document.history.cross(direction),
            _ => {}
        }
        if was_saved && document.append(&Entry::Base(document.saved_hash, &[])).is_ok() {
            document.history.set_saved(true);
            document.unmark_if_saved();
        }
        Ok(())
    }
}

fn is_among(file: &str, paths: &[String]) -> bool {
    paths.iter().any(|path| paths::is_within(file, path))
}

fn describe(verb: &str, paths: &[String]) -> String {
    match paths {
        [only] => format!("{verb} {}", paths::name_of(only)),
        _ => format!("{verb} {} files", paths.len()),
    }
}
