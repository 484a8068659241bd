//! A scene or prefab that is open: its state, its history, and how both reach the disk.

mod disk;
mod local_files;
mod recovery;
mod regions;
mod relocation;
mod saving;
pub(crate) mod shelving;

use std::{path::PathBuf, sync::Arc};

use diorama_commands::{Direction, Entry, FileChange, History, Journal, Replay, Result, refuse};
use diorama_diagnostics::{Event, Level, Log};
use diorama_project::{FileError, Project, read_text_if_present, write_atomically};
use diorama_scene::{ChangeCursor, Edit, Scene, text::SavedText};
pub(crate) use local_files::{LocalFiles, remove_abandoned_local_writes, unsaved_documents};
pub(crate) use regions::{Regions, region_changes};
pub(crate) use relocation::Occasion;
pub(crate) use saving::Draft;

use crate::Role;

pub struct Document {
    path: String,
    file: PathBuf,
    pub(crate) scene: Scene,
    pub(crate) history: History,
    /// The scene as its file last held it: the base of a merge with a change on disk.
    saved: Scene,
    saved_hash: u64,
    /// While the file is one that this process wrote.
    saved_text: Option<Arc<SavedText>>,
    regions: Regions,
    /// `None` while there is no file.
    stamp: Option<disk::Stamp>,
    /// The journal as it was when the document was opened.
    journal_stamp: Option<disk::Stamp>,
    disk_problem: Option<String>,
    local: LocalFiles,
    journal: JournalState,
    /// `None` without the project's lock, when nothing may be written.
    writer: Option<Role>,
    /// Who the marker on disk says has unsaved edits here.
    marked_by: Option<Role>,
    template: Option<(ChangeCursor, Arc<Scene>)>,
    /// While a snapshot is being saved on another thread, what has been done since.
    edits_since_plan: Option<Vec<Edit>>,
}

enum JournalState {
    /// None fits the file, and there has been no edit.
    Unstarted,
    Resumable(Replay),
    Open(Journal),
    /// The editor goes on without one until a save succeeds.
    Failed(String),
}

impl Document {
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn is_saved(&self) -> bool {
        self.history.is_saved()
    }

    pub fn is_on_disk(&self) -> bool {
        self.stamp.is_some()
    }

    /// Why the file as it now is on disk cannot be taken in.
    pub fn disk_problem(&self) -> Option<&str> {
        self.disk_problem.as_deref()
    }

    /// Why edits are not being journaled.
    pub fn journal_problem(&self) -> Option<&str> {
        if let JournalState::Failed(problem) = &self.journal { Some(problem) } else { None }
    }

    /// Whether it holds edits that a dead editor left, which only a person may keep or discard.
    pub(crate) fn has_editors_edits(&self) -> bool {
        self.marked_by == Some(Role::Editor) && !self.is_saved()
    }

    /// The scene as a prefab for other scenes. The same one is returned until the scene changes.
    pub(crate) fn template(&mut self) -> Arc<Scene> {
        let cursor = self.scene.cursor();
        self.template
            .take_if(|(made_at, made)| *made_at != cursor || made.settings() != self.scene.settings());
        self.template.get_or_insert_with(|| (cursor, Arc::new(self.scene.snapshot()))).1.clone()
    }

    /// Journals a step, an undo or a redo that the scene has just been through, and writes its files.
    /// After an error nothing on disk has changed, and the caller rolls the scene back.
    pub(crate) fn record(
        &mut self,
        entry: &Entry<'_>,
        files: &[FileChange],
        project: &Project,
        log: &mut Log,
    ) -> Result<()> {
        for change in files {
            if read_text_if_present(&project.absolute(&change.path)?)? != change.before {
                return Err(refuse(format!(
                    "{} has changed since, so this step no longer fits it",
                    change.path
                )));
            }
        }
        let size_before = self.append_or_give_up(entry, log)?;
        let Some((index, error)) = files.iter().enumerate().find_map(|(index, change)| {
            write_change(project, change, Direction::Redo).err().map(|error| (index, error))
        }) else {
            if !files.is_empty() {
                self.append(&Entry::FilesWritten).ok();
            }
            self.note_since_plan(entry);
            return Ok(());
        };
        for change in files[..index].iter().rev() {
            write_change(project, change, Direction::Undo).ok();
        }
        if let (JournalState::Open(journal), Some(size)) = (&mut self.journal, size_before) {
            journal.take_back(size);
        }
        Err(error.into())
    }

    fn note_since_plan(&mut self, entry: &Entry<'_>) {
        self.edits_since_plan = self.edits_since_plan.take().and_then(|mut all| {
            let edits = match *entry {
                Entry::Step(step) => step.edits(Direction::Redo),
                Entry::Cross(direction) => self.history.next(direction)?.edits(direction),
                _ => return None,
            };
            all.extend(edits.ok()?);
            Some(all)
        });
    }

    /// A headless run refuses an edit that it cannot journal. An editor keeps it, and says that it is at risk.
    fn append_or_give_up(&mut self, entry: &Entry<'_>, log: &mut Log) -> Result<Option<u64>> {
        match self.mark_unsaved().and_then(|()| self.append(entry)) {
            Err(error) if self.writer == Some(Role::Editor) => {
                self.give_up_journal(error.message, log);
                Ok(None)
            }
            appended => appended,
        }
    }

    fn give_up_journal(&mut self, cause: String, log: &mut Log) {
        if self.journal_problem().is_none() {
            let message = format!("Edits to {} would not survive a crash until you save. {cause}", self.path);
            log.push(Event::new(Level::Error, "journal.unwritable", message).in_file(&self.path));
            self.journal = JournalState::Failed(cause);
        }
    }

    fn mark_unsaved(&mut self) -> Result<()> {
        // A dead editor's claim stands until its edits are saved or reverted.
        if let Some(role) =
            self.writer.filter(|&role| self.marked_by != Some(role) && !self.has_editors_edits())
        {
            self.local.mark(&self.path, role)?;
            self.marked_by = Some(role);
        }
        Ok(())
    }

    fn unmark_if_saved(&mut self) {
        if self.writer.is_some() && self.is_saved() && self.marked_by.take().is_some() {
            self.local.unmark();
        }
    }

    /// Returns the journal's size before the entry, or `None` if this process keeps no journal.
    fn append(&mut self, entry: &Entry<'_>) -> Result<Option<u64>> {
        let path = self.local.journal();
        match &self.journal {
            _ if self.writer.is_none() => return Ok(None),
            JournalState::Unstarted => {
                let base = Entry::Base(self.saved_hash, &[]);
                self.journal = JournalState::Open(Journal::create(path, &self.history, &base)?);
            }
            JournalState::Resumable(replay) => {
                self.journal = JournalState::Open(Journal::resume(path, replay)?)
            }
            JournalState::Failed(cause) => return Err(refuse(cause)),
            JournalState::Open(_) => {}
        }
        let JournalState::Open(journal) = &mut self.journal else { return Ok(None) };
        let size = journal.size();
        journal.append(entry).map(|()| Some(size))
    }
}

fn write_change(
    project: &Project,
    change: &FileChange,
    direction: Direction,
) -> std::result::Result<(), FileError> {
    let file = project.absolute(&change.path)?;
    match if direction == Direction::Redo { &change.after } else { &change.before } {
        Some(text) => write_atomically(&file, text.as_bytes()),
        None => {
            std::fs::remove_file(&file).map_err(|error| FileError::io(&file, "delete it", &error))?;
            // A folder of regions goes with the last of them.
            let is_region = diorama_scene::bulk::owner_of(&change.path).is_some();
            file.parent().filter(|_| is_region).map(std::fs::remove_dir);
            Ok(())
        }
    }
}

fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}
