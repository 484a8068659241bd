//! Moving files as one undo step, with every reference to them: on disk, in unsaved edits and in histories.
//!
//! Journals are rewritten in the same batch as the files, so a crash leaves both old or both new. The documents
//! that it touches are then opened again.

use std::path::Path;

use diorama_assets::paths;
use diorama_commands::{Direction, Entry, History, Journal, Replay, Result, Step, StepPart, refuse};
use diorama_diagnostics::{Event, Level, Log};
use diorama_files::{
    Batch, Listing, Moves,
    references::{visit_edit, visit_text},
};
use diorama_project::{SETTINGS_FILE, is_scene_or_prefab, read_text};
use diorama_scene::{Edit, Scene, text::write_scene};

use super::{Document, LocalFiles, hash, unsaved_documents};
use crate::{Role, Workspace};

/// What a move is to the current document's history.
pub(crate) enum Occasion {
    New(String),
    Cross(Direction),
}

impl Workspace {
    /// Gives the files whose references were rewritten, by their new paths.
    pub(crate) fn move_files(&mut self, moves: &Moves, occasion: Occasion) -> Result<Vec<String>> {
        self.jobs.refuse_to_move_files()?;
        self.wait_for_save()?;
        self.current_document()?;
        self.settle_documents()?;
        if matches!(occasion, Occasion::Cross(_)) {
            // Undoing a later step takes away its files, and may leave their folder in the way.
            let others = moves.pairs().filter(|(from, to)| from.to_lowercase() != to.to_lowercase());
            others.for_each(|(_, to)| self.remove_if_empty(to));
        }
        let listing = Listing::of(&self.project);
        moves.check(&self.project, &listing)?;
        let mut batch = moves.plan(&self.project, &listing, &self.assets)?;
        let rewritten: Vec<String> = batch.written_paths().map(|path| moves.after(path)).collect();

        let mut touched = Vec::new();
        for path in listing.files_at("").filter(|path| is_scene_or_prefab(path)) {
            let own = (path == self.current).then_some(&occasion);
            if self.plan_journal(path, moves, own, &mut batch)? {
                self.refuse_over_dead_editor(path)?;
                touched.push(path);
            }
        }
        for moved in touched.iter().filter_map(|path| moves.map(path)).filter(|it| !listing.is_file(it)) {
            if !touched.iter().any(|path| path.to_lowercase() == moved.to_lowercase()) {
                self.free_document_path(&moved)?;
            }
        }

        let open: Vec<_> =
            touched.iter().filter_map(|&path| Some((path, self.documents.remove(path)?.scene))).collect();
        let outcome = batch.commit();
        let made = if outcome.is_ok() { moves } else { &Moves::default() };
        self.follow(made, &rewritten);
        open.into_iter().for_each(|(path, scene)| self.reopen(&made.after(path), scene));
        Ok(outcome.map(|()| rewritten)?)
    }

    /// Undoes the part of a move that a dead process had made. The caller holds the lock.
    pub(crate) fn take_back_interrupted_move(&mut self) {
        if !Batch::was_interrupted(self.project.root()) {
            return;
        }
        self.log.push(match Batch::take_back(self.project.root()) {
            Ok(()) => Event::new(
                Level::Warning,
                "assets.move_undone",
                "A move of files was interrupted, and has been undone.",
            ),
            Err(error) => Event::new(Level::Error, "assets.move_unfinished", error),
        });
        let was_at_main = self.main_scene().is_ok_and(|main| main == self.current);
        self.reload_settings();
        if was_at_main && let Ok(main) = self.main_scene() {
            self.current = main;
        }
        self.assets.forget_where(|_| true);
        self.files = None;
    }

    /// Deletes a folder that holds nothing but empty folders.
    fn remove_if_empty(&self, folder: &str) {
        let Ok(top) = self.project.absolute(folder) else { return };
        let (mut folders, mut next) = (vec![top], 0);
        while let Some(folder) = folders.get(next) {
            let Some(entries) = folder.read_dir().ok().filter(|_| !folder.is_symlink()) else { return };
            folders.extend(entries.flatten().map(|entry| entry.path()));
            next += 1;
        }
        folders.iter().rev().for_each(|folder| _ = std::fs::remove_dir(folder));
    }

    /// Makes each journal with unsaved edits start from its file as that now is.
    fn settle_documents(&mut self) -> Result<()> {
        for (path, _) in unsaved_documents(&self.project) {
            self.load(&path).ok();
        }
        for document in self.documents.values_mut() {
            let is_synced = document.sync(&mut self.log).is_ok() && document.is_on_disk();
            let is_needed = !document.is_saved() || document.path == self.current;
            if is_needed && (!is_synced || document.journal_problem().is_some()) {
                return Err(refuse(format!("{} is not safely on disk: save it first", document.path)));
            }
        }
        Ok(())
    }

    /// Adds to `batch` what becomes of one document's journal. Returns whether the document is affected.
    fn plan_journal(
        &self,
        path: &str,
        moves: &Moves,
        own: Option<&Occasion>,
        batch: &mut Batch,
    ) -> Result<bool> {
        let (local, new_path) = (LocalFiles::new(&self.project, path), moves.after(path));
        let new_text = batch.written(path).flatten().map(String::from_utf8_lossy);
        let (new_hash, is_affected) = (new_text.map(|text| hash(&text)), own.is_some() || new_path != path);
        let is_affected = is_affected || new_hash.is_some();
        if own.is_none() && !local.journal().exists() {
            return Ok(is_affected);
        }
        let Ok(old_hash) =
            self.project.absolute(path).and_then(|file| read_text(&file)).map(|text| hash(&text))
        else {
            return Ok(is_affected);
        };
        let replay =
            Replay::read(local.journal(), Some(old_hash)).ok().flatten().filter(|it| it.base == old_hash);
        let (mut history, mut unsaved) = match replay {
            Some(replay) if replay.history.is_saved() => (replay.history, Vec::new()),
            Some(replay) => (replay.history, replay.unsaved.concat()),
            None if own.is_none() => return Ok(is_affected),
            None => (History::default(), Vec::new()),
        };

        let unsaved_before = unsaved.clone();
        unsaved.iter_mut().for_each(|edit: &mut Edit| visit_edit(edit, &mut &*moves));
        // In the history that holds the move, the steps after it are redone only once it has been, and the
        // moves before it are undone only once it has been. Both keep their paths.
        let remapped = history.rewritten(
            |index, text| (own.is_none() || index < history.position()) && moves.may_be_in_plain(text),
            |part| match part {
                StepPart::Path(_) if own.is_some() => {}
                part => remap(part, moves),
            },
        )?;
        match remapped {
            Some(remapped) => history = remapped,
            None if !is_affected && unsaved == unsaved_before => return Ok(false),
            None => {}
        }
        match own {
            Some(Occasion::New(label)) => {
                history.push(Step::of_moves(label, &moves.pairs().collect::<Vec<_>>()))
            }
            Some(Occasion::Cross(direction)) => history.cross(*direction),
            None => {}
        }

        let (root, new_local) = (self.project.root(), LocalFiles::new(&self.project, &new_path));
        let journal = Journal::bytes(&history, &Entry::Base(new_hash.unwrap_or(old_hash), &unsaved));
        let marker = local.marked_by().map(|writer| LocalFiles::marker_text(&new_path, writer).into_bytes());
        for old in [local.journal(), &local.marker(), &local.base(old_hash)] {
            batch.write(&relative(root, old), None);
        }
        batch.write(&relative(root, new_local.journal()), Some(journal));
        batch.write(&relative(root, &new_local.marker()), marker);
        Ok(true)
    }

    /// The moves of files since the last call, undone ones too, in order.
    pub fn take_moves(&mut self) -> Vec<Moves> {
        std::mem::take(&mut self.made_moves)
    }

    /// Brings what the workspace holds by path in line with moves that have been made.
    fn follow(&mut self, moves: &Moves, rewritten: &[String]) {
        if self.role == Role::Editor {
            self.made_moves.push(moves.pairs().map(|(from, to)| (from.into(), to.into())).collect());
        }
        self.current = moves.after(&self.current);
        self.tabs.iter_mut().for_each(|tab| *tab = moves.after(tab));
        self.templates.clear();
        self.files = None;
        let back: Moves = moves.pairs().map(|(from, to)| (to.into(), from.into())).collect();
        let rewritten: rustc_hash::FxHashSet<&str> = rewritten.iter().map(String::as_str).collect();
        self.assets
            .forget_where(|file| rewritten.contains(file) || moves.map(file).or(back.map(file)).is_some());
        if rewritten.contains(SETTINGS_FILE) {
            self.reload_settings();
        }
    }

    /// `scene` is what the document held. It is edited to match and kept, so that its handles stay valid.
    fn reopen(&mut self, path: &str, mut scene: Scene) {
        // Its unsaved edits come back from the journal, which is no news to log.
        match Document::open(&self.project, path, Some(self.role), &mut Log::default()) {
            Ok(mut document) => {
                let edits = diorama_merge::edits_to(&scene, &write_scene(&document.scene));
                if edits.is_ok_and(|edits| edits.iter().all(|edit| scene.apply(edit).is_ok())) {
                    document.scene = scene;
                }
                self.documents.insert(path.into(), document);
            }
            Err(error) => self.log.push(Event::new(Level::Error, "scene.unreadable", error).in_file(path)),
        }
    }
}

fn remap(part: StepPart<'_>, mut moves: &Moves) {
    match part {
        StepPart::Edit(edit) => visit_edit(edit, &mut moves),
        StepPart::Path(path) => *path = moves.after(path),
        StepPart::File(change) => {
            for text in [&mut change.before, &mut change.after].into_iter().flatten() {
                if let Ok(Some(remapped)) = visit_text(&change.path, text, &mut moves) {
                    *text = remapped;
                }
            }
            change.path = moves.after(&change.path);
        }
    }
}

fn relative(root: &Path, file: &Path) -> String {
    paths::normalize(&file.strip_prefix(root).unwrap_or(file).to_string_lossy()).unwrap_or_default()
}
