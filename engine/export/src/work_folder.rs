//! The hidden folder in which an export is put together, and the clearing of those that killed exports left.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use diorama_project::FileError;
use tempfile::TempDir;

const PREFIX: &str = ".diorama-export-";
const NEW: &str = "new";
const OLD: &str = "old";

pub(crate) struct WorkFolder {
    folder: TempDir,
    /// Tells other exports that this one is alive, on systems that can lock a folder.
    lock: Option<File>,
}

impl WorkFolder {
    pub fn inside(parent: &Path) -> Result<WorkFolder, FileError> {
        let create = || -> io::Result<WorkFolder> {
            fs::create_dir_all(parent)?;
            let folder = TempDir::with_prefix_in(PREFIX, parent)?;
            // The lock comes first, since a folder without `OLD` is never taken for abandoned.
            let lock = File::open(&folder).ok().filter(|file| file.lock().is_ok());
            [NEW, OLD].iter().try_for_each(|name| fs::create_dir(folder.path().join(name)))?;
            Ok(WorkFolder { folder, lock })
        };
        let work = create().map_err(|error| FileError::io(parent, "export into it", &error))?;
        if work.lock.is_some() {
            work.remove_abandoned_siblings();
        }
        Ok(work)
    }

    /// Where to write the new export.
    pub fn staging(&self) -> PathBuf {
        self.folder.path().join(NEW)
    }

    /// Where the previous export goes while the new one moves in.
    pub fn previous(&self) -> PathBuf {
        self.folder.path().join(OLD)
    }

    /// [`WorkFolder::previous`], which now stays on the disk.
    pub fn keep_previous(self) -> PathBuf {
        self.folder.keep().join(OLD)
    }

    /// One that holds a previous export is kept.
    fn remove_abandoned_siblings(&self) {
        let all = self.folder.path().parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
        for entry in all.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX)) {
            let is_abandoned = || File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
            if entry.path().join(OLD).is_dir()
                && is_abandoned()
                && fs::remove_dir(entry.path().join(OLD)).is_ok()
            {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_the_work_of_a_dead_export_that_holds_no_previous_one_is_cleared() {
        let parent = tempfile::tempdir().unwrap();
        let running = WorkFolder::inside(parent.path()).unwrap();
        let [killed, mid_swap] = ["killed", "swap"].map(|name| parent.path().join(format!("{PREFIX}{name}")));
        for folder in [killed.join("new/data"), killed.join(OLD), mid_swap.join("old/data")] {
            fs::create_dir_all(folder).unwrap();
        }
        let next = WorkFolder::inside(parent.path()).unwrap();
        assert!(!killed.exists());
        assert!(mid_swap.exists() && running.staging().exists() && next.staging().exists());
    }
}
