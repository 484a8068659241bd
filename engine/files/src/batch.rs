//! Writes and renames that happen together or not at all, even if the process dies among them.
//!
//! Before anything changes, `.diorama/moving/` gets the old version of each file and a plan. Deleting the plan
//! completes the batch; while it exists, [`Batch::take_back`] undoes whatever part was done.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use diorama_assets::{Folder, Source, paths};
use diorama_project::{FileError, read_text_if_present, remove_abandoned_writes, write_atomically};
use diorama_scene::json;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;

const FOLDER: &str = ".diorama/moving";
const PLAN: &str = ".diorama/moving/plan.json";

enum Contents {
    Bytes(Vec<u8>),
    /// Read when it is needed, so that a large folder is never all in memory.
    CopyOf(String),
    Deleted,
}

/// Paths are relative to the project. Writes come first, and then renames.
pub struct Batch {
    root: PathBuf,
    writes: BTreeMap<String, Contents>,
    renames: Vec<(String, String)>,
    folders: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    /// Each with the hash of its new bytes, or none if it is deleted. Its old version is named after its index.
    writes: Vec<(String, Option<u64>)>,
    renames: Vec<(String, String)>,
    /// Those that did not exist, outermost first.
    folders: Vec<String>,
}

impl Batch {
    pub fn new(root: &Path) -> Batch {
        Batch { root: root.into(), writes: BTreeMap::new(), renames: Vec::new(), folders: BTreeSet::new() }
    }

    /// Creates or replaces a file; with no bytes, deletes it if it is there.
    pub fn write(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        self.writes.insert(path.into(), bytes.map_or(Contents::Deleted, Contents::Bytes));
    }

    pub fn copy(&mut self, from: &str, to: &str) {
        self.writes.insert(to.into(), Contents::CopyOf(from.into()));
    }

    /// It fails rather than overwrite.
    pub fn rename(&mut self, from: &str, to: &str) {
        self.renames.push((from.into(), to.into()));
    }

    pub fn create_folder(&mut self, path: &str) {
        self.folders.insert(path.into());
    }

    /// What [`Batch::write`] was given for `path`, if it was.
    pub fn written(&self, path: &str) -> Option<Option<&[u8]>> {
        match self.writes.get(path)? {
            Contents::Bytes(bytes) => Some(Some(bytes)),
            Contents::Deleted => Some(None),
            Contents::CopyOf(_) => None,
        }
    }

    pub fn written_paths(&self) -> impl Iterator<Item = &str> {
        self.writes.keys().map(String::as_str)
    }

    /// The caller holds the project's lock. After an error, all is as it was.
    pub fn commit(&self) -> Result<()> {
        Batch::take_back(&self.root)?;
        let done = self.prepare().and_then(|plan| self.carry_out(&plan));
        // On success the plan is gone, and this only tidies.
        done.and(Batch::take_back(&self.root))
    }

    pub fn was_interrupted(root: &Path) -> bool {
        root.join(PLAN).exists()
    }

    /// Undoes a batch that did not complete. A file that has been changed since is left as it is.
    pub fn take_back(root: &Path) -> Result<()> {
        if let Some(text) = read_text_if_present(&root.join(PLAN))? {
            let plan: Plan = json::parse(&text).map_err(|error| FileError::new(PLAN, error))?;
            plan.undo(root)?;
            fs::remove_file(root.join(PLAN)).map_err(|error| FileError::io(PLAN, "delete it", &error))?;
        }
        fs::remove_dir_all(root.join(FOLDER)).ok();
        Ok(())
    }

    fn with_bytes<T>(&self, contents: &Contents, work: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        Ok(match contents {
            Contents::Bytes(bytes) => Some(work(bytes)),
            Contents::CopyOf(from) => Some(work(
                &Folder(self.root.clone()).read(from).map_err(|cause| FileError::new(from, cause))?,
            )),
            Contents::Deleted => None,
        })
    }

    fn prepare(&self) -> Result<Plan> {
        let kept = self.root.join(FOLDER);
        fs::create_dir_all(&kept).map_err(|error| FileError::io(FOLDER, "create it", &error))?;
        let mut writes = Vec::new();
        for (index, (path, contents)) in self.writes.iter().enumerate() {
            let (file, backup) = (self.root.join(path), kept.join(index.to_string()));
            if file.exists() {
                // A write replaces the file rather than its bytes, so a second name is as good as a copy.
                let copy = |_| fs::copy(&file, &backup).and_then(|_| fs::File::open(&backup)?.sync_all());
                let kept = fs::hard_link(&file, &backup).or_else(copy);
                kept.map_err(|error| FileError::io(path, "keep a copy of it", &error))?;
            }
            writes.push((path.clone(), self.with_bytes(contents, xxh3_64)?));
        }
        let files = self.writes.keys().chain(self.renames.iter().map(|(_, to)| to));
        let above = files.flat_map(|path| paths::folders_above(path));
        let folders: BTreeSet<&str> = above.chain(self.folders.iter().map(String::as_str)).collect();
        let folders = folders.into_iter().filter(|folder| !self.root.join(folder).exists());
        let plan = Plan { writes, renames: self.renames.clone(), folders: folders.map(Into::into).collect() };
        write_atomically(&self.root.join(PLAN), json::to_text(&plan).as_bytes())?;
        Ok(plan)
    }

    fn carry_out(&self, plan: &Plan) -> Result<()> {
        for folder in &plan.folders {
            fs::create_dir_all(self.root.join(folder))
                .map_err(|error| FileError::io(folder, "create it", &error))?;
        }
        for (path, contents) in &self.writes {
            let file = self.root.join(path);
            let written = self.with_bytes(contents, |bytes| write_atomically(&file, bytes))?;
            written
                .unwrap_or_else(|| delete(&file).map_err(|error| FileError::io(path, "delete it", &error)))?;
        }
        for (from, to) in &self.renames {
            if is_there(&self.root, to, from) {
                return Err(FileError::new(to, "it exists already: choose another name"));
            }
            let renamed = fs::rename(self.root.join(from), self.root.join(to));
            renamed.map_err(|error| FileError::io(from, &format!("move it to {to}"), &error))?;
        }
        let touched =
            self.renames.iter().flat_map(|(from, to)| [from, to]).map(|path| paths::folder_of(path));
        touched.collect::<BTreeSet<_>>().into_iter().for_each(|folder| sync(&self.root.join(folder)));
        fs::remove_file(self.root.join(PLAN)).map_err(|error| FileError::io(PLAN, "delete it", &error))?;
        sync(&self.root.join(FOLDER));
        Ok(())
    }
}

impl Plan {
    /// Each step looks before it acts, so this too may be interrupted and run again.
    fn undo(&self, root: &Path) -> Result<()> {
        let renamed = self.renames.iter().flat_map(|(from, to)| [from, to]);
        let mut all = self.writes.iter().map(|(path, _)| path).chain(renamed).chain(&self.folders);
        if let Some(path) = all.find(|path| !is_inside(root, path)) {
            return Err(FileError::new(PLAN, format!("it names {path}, outside the project: delete it")));
        }
        for (from, to) in self.renames.iter().rev() {
            if is_there(root, to, from) && !is_there(root, from, to) {
                let renamed = fs::rename(root.join(to), root.join(from));
                renamed.map_err(|error| FileError::io(to, &format!("move it back to {from}"), &error))?;
            }
        }
        for (index, (path, hash)) in self.writes.iter().enumerate() {
            let (file, backup) = (root.join(path), root.join(FOLDER).join(index.to_string()));
            if fs::read(&file).ok().map(|bytes| xxh3_64(&bytes)) != *hash {
                continue;
            }
            let restored = match (backup.exists(), hash) {
                (true, _) => restore(&backup, &file),
                (false, Some(_)) => delete(&file),
                (false, None) => Ok(()),
            };
            restored.map_err(|error| FileError::io(path, "put it back", &error))?;
        }
        let folders: BTreeSet<&str> = self.writes.iter().map(|(path, _)| paths::folder_of(path)).collect();
        folders.into_iter().for_each(|folder| remove_abandoned_writes(&root.join(folder)));
        // One that is not empty has been put to other use.
        self.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(root.join(folder)));
        Ok(())
    }
}

/// Keeps the backup: without it, a second run would take the file for one that the batch created.
fn restore(backup: &Path, file: &Path) -> io::Result<()> {
    let spare = backup.with_extension("spare");
    delete(&spare)?;
    // A link needs no room, and a full disk is the likeliest reason to be here.
    fs::hard_link(backup, &spare).or_else(|_| fs::copy(backup, &spare).map(drop))?;
    fs::rename(&spare, file)
}

fn delete(file: &Path) -> io::Result<()> {
    fs::remove_file(file)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn sync(folder: &Path) {
    fs::File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// Whether something is at `path`, other than `other` answering to it on a disk that ignores letter case.
fn is_there(root: &Path, path: &str, other: &str) -> bool {
    if path.to_lowercase() != other.to_lowercase() {
        return root.join(path).symlink_metadata().is_ok();
    }
    let mut entries = fs::read_dir(root.join(paths::folder_of(path))).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name() == paths::name_of(path))
}

/// A plan may have come with a project from anyone.
fn is_inside(root: &Path, path: &str) -> bool {
    let file = root.join(path);
    let real_folder = file.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
    paths::normalize(path).as_deref() == Some(path)
        && real_folder.is_some_and(|folder| folder.starts_with(root))
}
