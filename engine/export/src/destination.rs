//! The output folder: what in it may be replaced, and the swap of the new export for the old.

use std::{
    ffi::OsStr,
    fs::{self, File},
    path::{Path, PathBuf},
};

use diorama_game::pack::{DATA_FOLDER, MANIFEST_FILE, Manifest};
use diorama_project::FileError;

use crate::{ExportError, work_folder::WorkFolder};

pub(crate) struct Destination {
    folder: PathBuf,
    executable: String,
    /// The names in the folder that the previous export made.
    previous: Vec<String>,
    /// Inside the folder, so that renames stay on one file system.
    work: WorkFolder,
    /// Makes a second export to the folder wait, on systems that can lock a folder.
    _lock: Option<File>,
}

impl Destination {
    pub fn prepare(folder: &Path, executable: &str) -> Result<Destination, ExportError> {
        let unwritable = |error| FileError::io(folder, "export into it", &error);
        fs::create_dir_all(folder).map_err(unwritable)?;
        let lock = File::open(folder).ok().filter(|file| file.lock().is_ok());

        let previous = check(folder, executable)?;
        let work = WorkFolder::inside(folder)?;
        Ok(Destination {
            folder: folder.to_owned(),
            executable: executable.into(),
            previous,
            work,
            _lock: lock,
        })
    }

    /// Where to write the new export.
    pub fn staging(&self) -> PathBuf {
        self.work.staging()
    }

    /// Moves the previous export out and the new one in, or neither.
    pub fn commit(self) -> Result<(), FileError> {
        let (old, new) = (self.work.previous(), self.staging());
        let outgoing = self.previous.iter().map(|name| (self.folder.join(name), old.join(name)));
        let incoming = [DATA_FOLDER, &self.executable].map(|name| (new.join(name), self.folder.join(name)));
        let moves: Vec<(PathBuf, PathBuf)> = outgoing.chain(incoming).collect();
        for (done, (from, to)) in moves.iter().enumerate() {
            let Err(error) = fs::rename(from, to) else { continue };
            if moves[..done].iter().rev().any(|(from, to)| fs::rename(to, from).is_err()) {
                let kept = self.work.keep_previous();
                return Err(FileError::new(
                    from,
                    format!("{error}. The previous export is in {}", kept.display()),
                ));
            }
            return Err(FileError::io(from, "move it", &error));
        }
        Ok(())
    }
}

/// The names in the folder that the previous export made. Anything else that is in the way is an error.
pub(crate) fn check(folder: &Path, executable: &str) -> Result<Vec<String>, ExportError> {
    if folder.exists() && !folder.is_dir() {
        return Err(ExportError::InTheWay(folder.to_owned()));
    }
    let previous = previous_export(folder)?;
    for name in [DATA_FOLDER, executable] {
        if folder.join(name).symlink_metadata().is_ok() && !previous.iter().any(|it| it == name) {
            return Err(ExportError::InTheWay(folder.join(name)));
        }
    }
    Ok(previous)
}

/// The executable comes first, so that it is never there without its data.
fn previous_export(folder: &Path) -> Result<Vec<String>, ExportError> {
    let Ok(manifest) = Manifest::read(folder) else { return Ok(Vec::new()) };
    let (data, is_listed) = (folder.join(DATA_FOLDER), |path: &str| manifest.files.contains_key(path));
    if let Some(stranger) = files_under(&data)?.iter().find(|it| *it != MANIFEST_FILE && !is_listed(it)) {
        return Err(ExportError::InTheWay(data.join(stranger)));
    }
    let is_plain_name = Path::new(&manifest.executable).file_name() == Some(OsStr::new(&manifest.executable));
    let executable = Some(manifest.executable).filter(|name| is_plain_name && folder.join(name).is_file());
    Ok(executable.into_iter().chain([DATA_FOLDER.to_owned()]).collect())
}

/// With `/` between names, sorted.
pub(crate) fn files_under(root: &Path) -> Result<Vec<String>, FileError> {
    let (mut folders, mut files) = (vec![String::new()], Vec::new());
    while let Some(prefix) = folders.pop() {
        let unreadable = |error| FileError::io(root.join(&prefix), "read it", &error);
        for entry in fs::read_dir(root.join(&prefix)).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = format!("{prefix}{}", entry.file_name().display());
            if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.push(path + "/");
            } else {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
