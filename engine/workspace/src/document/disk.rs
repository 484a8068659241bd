//! Keeping a document and its file in step: reverting, and taking in what others wrote.

use std::{collections::BTreeMap, fs, path::Path, time::SystemTime};

use diorama_commands::{Entry, HISTORY_BYTES, Journal, Result, Step, Transaction, refuse};
use diorama_diagnostics::{Event, Level, Log};
use diorama_project::{FileError, read_text, read_text_if_present};
use diorama_scene::{ObjectId, Scene, bulk::Bulk, text::write_scene};

use super::{Document, JournalState, Regions, hash, recovery::parse, regions, saving::has_hash};

/// Enough of a file's metadata to skip reading it when nothing has happened. A save reads it regardless.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp(u64, Option<SystemTime>);

impl Stamp {
    pub fn of(file: &Path) -> Option<Stamp> {
        fs::metadata(file).ok().map(|found| Stamp(found.len(), found.modified().ok()))
    }
}

impl Document {
    /// Whether the file, or a journal that another process writes, looks different from when it was last seen.
    pub(crate) fn is_stale(&self) -> bool {
        Stamp::of(&self.file) != self.stamp
            || self.regions.is_stale()
            || self.writer.is_none() && Stamp::of(self.local.journal()) != self.journal_stamp
    }

    /// Takes in any change to the file. After an error the document is as it was, and remembers the problem.
    pub(crate) fn sync(&mut self, log: &mut Log) -> Result<()> {
        self.stamp = Stamp::of(&self.file);
        let synced = self.take_in_if_changed(log);
        self.disk_problem = synced.as_ref().err().map(ToString::to_string);
        synced
    }

    fn take_in_if_changed(&mut self, log: &mut Log) -> Result<()> {
        let regions = self.regions.reread()?;
        let has_same_regions = regions.holds_same(&self.regions);
        if !(has_same_regions && has_hash(&self.file, self.saved_hash))
            && let Some(text) = read_text_if_present(&self.file)?
            && (hash(&text) != self.saved_hash || !has_same_regions)
        {
            return self.take_in(&text, regions, log);
        }
        self.regions = regions;
        Ok(())
    }

    /// Reloads `text`, or merges it with unsaved edits, as one undo step.
    pub(super) fn take_in(&mut self, text: &str, regions: Regions, log: &mut Log) -> Result<()> {
        let on_disk = parse(&self.path, text, &regions)?;
        if self.is_saved() {
            self.become_text("Reload from disk", (text, &on_disk.own_bulk()), on_disk, text, log)?;
            self.regions = regions;
            let message = format!("Reloaded {}, which changed on disk.", self.path);
            log.push(Event::new(Level::Info, "scene.reloaded", message).in_file(&self.path));
            return Ok(());
        }

        let (base, ours) = (write_scene(&self.saved), write_scene(&self.scene));
        let merged = diorama_merge::merge(self.scene.registry(), &base, &ours, text).map_err(refuse)?;
        let (bulk, clashes) = regions::merge([&self.saved, &self.scene, &on_disk]);
        self.become_text("Merge changes from disk", (&merged.text, &bulk), on_disk, text, log)?;
        self.regions = regions;
        if clashes > 0 {
            let message = format!(
                "{clashes} cells or instances of {} changed both on disk and here. Yours were kept.",
                self.path
            );
            log.push(Event::new(Level::Warning, "scene.bulk_clashes", message).in_file(&self.path));
        }
        let message = format!("{} changed on disk, and was merged with your unsaved edits", self.path);
        let event = match merged.conflicts.len() {
            0 => Event::new(Level::Info, "scene.merged", format!("{message}.")),
            count => Event::new(
                Level::Warning,
                "scene.conflicts",
                format!("{message}. Conflicts to resolve: {count}."),
            ),
        };
        log.push(event.in_file(&self.path));
        Ok(())
    }

    /// Goes back to what the file holds, as an undo step.
    pub(crate) fn revert(&mut self, log: &mut Log) -> Result<()> {
        let stamp = Stamp::of(&self.file);
        let text = read_text(&self.file)?;
        let regions = self.regions.reread()?;
        let on_disk = parse(&self.path, &text, &regions)?;
        self.become_text("Revert", (&text, &on_disk.own_bulk()), on_disk, &text, log)?;
        (self.stamp, self.regions, self.disk_problem) = (stamp, regions, None);
        Ok(())
    }

    /// Edits the scene into `target` with that bulk data, and takes `on_disk`, read from `disk_text`, as the saved state.
    fn become_text(
        &mut self,
        label: &str,
        (target, bulk): (&str, &BTreeMap<ObjectId, Bulk>),
        on_disk: Scene,
        disk_text: &str,
        log: &mut Log,
    ) -> Result<()> {
        let edits_from = |scene: &Scene| {
            diorama_merge::edits_to(scene, target).map_err(|error| FileError::new(&self.path, error))
        };
        let mut unsaved = if target == disk_text { Vec::new() } else { edits_from(&on_disk)? };
        let mut rehearsal = on_disk.snapshot();
        unsaved.iter().try_for_each(|edit| rehearsal.apply(edit).map(drop))?;
        unsaved.extend(regions::edits_to(&rehearsal, bulk));
        let edits = edits_from(&self.scene)?;
        let mut transaction = Transaction::new(&mut self.scene);
        transaction.label(label);
        transaction.apply_all(edits)?;
        transaction.apply_all(regions::edits_to(transaction.scene(), bulk))?;
        let changes = transaction.finish();

        if !changes.is_empty() {
            let step = Step::new(&changes);
            if let Err(error) = self.append_or_give_up(&Entry::Step(&step), log) {
                changes.roll_back(&mut self.scene);
                return Err(error);
            }
            self.history.push(step);
        }
        let disk_hash = hash(disk_text);
        if self.writer.is_some() {
            self.local.keep_base(disk_text, disk_hash);
        }
        self.rebase(on_disk, disk_hash, &unsaved, log);
        Ok(())
    }

    /// Records that the scene is now `saved`, the file with that hash, plus the `unsaved` edits.
    pub(super) fn rebase(&mut self, saved: Scene, hash: u64, unsaved: &[diorama_scene::Edit], log: &mut Log) {
        let old_hash = std::mem::replace(&mut self.saved_hash, hash);
        (self.saved, self.saved_text, self.edits_since_plan) = (saved, None, None);
        self.history.set_saved(unsaved.is_empty());
        if self.writer.is_none() {
            return;
        }

        let base = Entry::Base(hash, unsaved);
        let is_bloated =
            |journal: &Journal| journal.size() > (2 * self.history.bytes() + HISTORY_BYTES / 64) as u64;
        let is_recorded = match &self.journal {
            JournalState::Unstarted => unsaved.is_empty(),
            JournalState::Open(journal) if is_bloated(journal) => false,
            _ => matches!(self.append(&base), Ok(Some(_))),
        };
        if !is_recorded {
            match Journal::create(self.local.journal(), &self.history, &base) {
                Ok(journal) => self.journal = JournalState::Open(journal),
                Err(error) if unsaved.is_empty() => {
                    self.local.discard();
                    self.give_up_journal(error.message, log);
                }
                Err(error) => return self.give_up_journal(error.message, log),
            }
        }
        self.local.unmark_torn();
        if old_hash != hash {
            self.local.drop_base(old_hash);
        }
        self.unmark_if_saved();
    }
}
