//! One writer at a time, by a lock that the system releases when its process dies.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::Write,
    time::{Duration, Instant},
};

use diorama_project::{FileError, Project};
use serde::{Deserialize, Serialize};

/// How long a headless writer waits for another, unless told otherwise.
pub const DEFAULT_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Holds the lock while the project is open, and saves when the person says so.
    Editor,
    /// Takes the lock at its first write, and saves when it ends.
    Headless,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LockError {
    #[error("the project is open in an editor: make the change there, or close it")]
    HeldByEditor,
    #[error(
        "another diorama command is still writing to the project after {0:.0?}: try again, or give --wait"
    )]
    TimedOut(Duration),
    #[error(transparent)]
    Unavailable(FileError),
}

pub(crate) struct Lock {
    file: File,
}

impl Drop for Lock {
    /// Closing the file is not enough: a program that another thread is starting shares it for a moment.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}

pub(crate) fn is_held_by_editor(project: &Project) -> bool {
    let path = project.local_folder().join("lock");
    let is_held =
        |file: File| matches!(file.try_lock_shared().map(|()| file.unlock()), Err(TryLockError::WouldBlock));
    fs::read(&path).is_ok_and(|holder| holder == b"editor") && File::open(path).is_ok_and(is_held)
}

impl Lock {
    pub fn acquire(project: &Project, role: Role, wait: Duration) -> Result<Lock, LockError> {
        let path = project.local_folder().join("lock");
        let failed = |error| LockError::Unavailable(FileError::io(&path, "lock the project", &error));
        fs::create_dir_all(project.local_folder()).map_err(failed)?;
        let mut file =
            OpenOptions::new().write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(failed(error)),
                Err(TryLockError::WouldBlock) => {}
            }
            // The name of a dead editor stays in the file for a moment after the next writer takes the lock.
            let settled = started.elapsed() > Duration::from_millis(200);
            if settled && fs::read(&path).is_ok_and(|holder| holder == b"editor") {
                return Err(LockError::HeldByEditor);
            }
            if started.elapsed() >= wait {
                return Err(LockError::TimedOut(wait));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        // The name only spares others a wait, so a full disk is no reason to fail here.
        let name: &[u8] = if role == Role::Editor { b"editor" } else { b"" };
        file.set_len(0).and_then(|()| file.write_all(name)).ok();
        Ok(Lock { file })
    }
}
