//! Saving: a slow part that needs only a snapshot, and a quick one that puts its file in place.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
    thread,
};

use diorama_commands::{Entry, Result, refuse};
use diorama_diagnostics::Log;
use diorama_project::{FileError, Replacement, remove_abandoned_writes};
use diorama_scene::{
    Edit, Scene,
    text::{SavedText, write_scene_to},
};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Document, JournalState, LocalFiles, disk::Stamp};

/// What is to be saved.
pub(crate) struct Plan {
    scene: Scene,
    file: PathBuf,
    local: LocalFiles,
    old_hash: u64,
    /// Of the file with that hash, if this process wrote it.
    old_text: Option<Arc<SavedText>>,
}

/// The same, on the disk under another name.
pub(crate) struct Draft {
    scene: Scene,
    text: SavedText,
    hash: u64,
    file: Replacement,
}

/// Hashes all that goes through it.
struct Hashing<W>(Xxh3Default, W);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.write(bytes).inspect(|&written| self.0.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.1.read(bytes).inspect(|&read| self.0.update(&bytes[..read]))
    }
}

impl Hashing<File> {
    fn open(file: &Path) -> Option<Self> {
        Some(Hashing(Xxh3Default::new(), file.is_file().then(|| File::open(file))?.ok()?))
    }

    /// Reads the rest, without holding it all.
    fn ends_with_hash(mut self, hash: u64) -> bool {
        let rest = io::copy(&mut BufReader::with_capacity(1 << 18, &mut self), &mut io::sink());
        rest.is_ok() && self.0.digest() == hash
    }
}

pub(super) fn has_hash(file: &Path, hash: u64) -> bool {
    Hashing::open(file).is_some_and(|file| file.ends_with_hash(hash))
}

impl Plan {
    pub fn write(self) -> Result<Draft> {
        self.sync(self.draft_from_old_file().map_or_else(|| self.draft(None), Ok)?)
    }

    /// Gives nothing unless that file proves to be the one that was last saved.
    fn draft_from_old_file(&self) -> Option<Draft> {
        let (text, mut file) = (self.old_text.as_ref()?, Hashing::open(&self.file)?);
        let draft = self.draft(Some((text, &mut file))).ok()?;
        file.ends_with_hash(self.old_hash).then_some(draft)
    }

    fn draft(&self, earlier: Option<(&SavedText, &mut dyn Read)>) -> Result<Draft> {
        self.file.parent().into_iter().for_each(remove_abandoned_writes);
        let mut out = Hashing(
            Xxh3Default::new(),
            io::BufWriter::with_capacity(1 << 16, Replacement::begin(&self.file)?),
        );
        let failed = |error| FileError::io(&self.file, "write it", &error);
        let text = write_scene_to(&self.scene, earlier, &mut out).map_err(failed)?;
        let (hash, file) = (out.0.digest(), out.1.into_inner().map_err(|error| failed(error.into_error()))?);
        Ok(Draft { scene: self.scene.snapshot(), text, hash, file })
    }

    /// The journal's copy is made while the disk is busy.
    fn sync(&self, draft: Draft) -> Result<Draft> {
        let synced = thread::scope(|scope| {
            scope.spawn(|| self.local.copy_base(draft.file.temporary_path(), draft.hash));
            draft.file.sync()
        });
        if synced.is_err() && draft.hash != self.old_hash {
            self.local.drop_base(draft.hash);
        }
        Ok(synced.map(|()| draft)?)
    }

    /// Gives nothing if the file has changed or cannot be written. With the draft come the files that it makes
    /// obsolete: while they are open, deleting them takes no time.
    pub fn write_if_unchanged(self) -> Option<(Draft, [Option<File>; 2])> {
        let obsolete = [&self.file, &self.local.base(self.old_hash)].map(|path| File::open(path).ok());
        let whole = || self.draft(None).ok().filter(|_| has_hash(&self.file, self.old_hash));
        Some((self.sync(self.draft_from_old_file().or_else(whole)?).ok()?, obsolete))
    }
}

impl Document {
    /// Unless `overwrite`, what others have written to the file is merged in first, or else the save is refused.
    pub(crate) fn save(&mut self, overwrite: bool, log: &mut Log) -> Result<()> {
        if !overwrite {
            self.sync(log).map_err(|error| {
                refuse(format!("{error}. The file changed on disk, so it was left as it is: mend it, or save with overwrite"))
            })?;
        }
        self.save_regions(overwrite)?;
        let draft = self.plan().write()?;
        self.put_in_place(draft, &[], log)
    }

    fn plan(&self) -> Plan {
        let (file, local) = (self.file.clone(), self.local.clone());
        Plan {
            scene: self.scene.snapshot(),
            file,
            local,
            old_hash: self.saved_hash,
            old_text: self.saved_text.clone(),
        }
    }

    /// For a save during which editing goes on. `None` if the disk has news, which only [`Document::save`] takes in.
    pub(crate) fn begin_saving(&mut self) -> Result<Option<Plan>> {
        if self.is_stale() || self.disk_problem.is_some() {
            return Ok(None);
        }
        self.save_regions(false)?;
        self.edits_since_plan = Some(Vec::new());
        Ok(Some(self.plan()))
    }

    /// A draft that anything but edits has overtaken is dropped, and the scene is saved as it now is.
    pub(crate) fn finish_saving(&mut self, draft: Option<Draft>, log: &mut Log) -> Result<()> {
        match draft.zip(self.edits_since_plan.take()) {
            Some((draft, edits)) if !self.is_stale() && draft.file.temporary_path().exists() => {
                self.put_in_place(draft, &edits, log)
            }
            _ => self.save(false, log),
        }
    }

    fn put_in_place(
        &mut self,
        Draft { scene, text, hash, file }: Draft,
        unsaved: &[Edit],
        log: &mut Log,
    ) -> Result<()> {
        if unsaved.is_empty() && !matches!(self.journal, JournalState::Unstarted) {
            // Without this entry, a crash during the save leads to a merge rather than a replay, and no loss.
            self.append(&Entry::Saving(hash)).ok();
        }
        if let Err(error) = file.finish() {
            (hash != self.saved_hash).then(|| fs::remove_file(self.local.base(hash)));
            return Err(error.into());
        }
        (self.stamp, self.disk_problem) = (Stamp::of(&self.file), None);
        self.regions.remove_unowned(&self.saved, &scene);
        self.rebase(scene, hash, unsaved, log);
        self.saved_text = Some(Arc::new(text));
        Ok(())
    }

    /// Regions are written before the journal hears of the save. Patches set values outright, so if it stops
    /// partway, replaying them over old and new files alike gives the same scene.
    fn save_regions(&mut self, overwrite: bool) -> Result<()> {
        if overwrite {
            match self.regions.reread() {
                Ok(regions) => self.regions = regions,
                Err(_) => self.regions.forget(),
            }
        }
        let outdated = self.regions.outdated(&self.scene);
        if outdated.is_empty() {
            return Ok(());
        }
        // Until the save ends, the disk holds no state of the history.
        self.local.mark_torn();
        self.history.set_saved(false);
        let written = self.regions.write(outdated);
        self.regions.supply(&mut self.saved);
        Ok(written?)
    }
}
