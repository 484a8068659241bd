//! Folders of derived files, named by a hash of what they were made from.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use diorama_project::FileError;
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

/// How many entries a folder keeps.
const KEPT: usize = 16;

pub(crate) fn key<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&part.as_ref().len().to_le_bytes());
        hasher.update(part.as_ref());
    }
    format!("{:016x}", hasher.digest())
}

pub(crate) fn failed(path: &Path, action: &'static str) -> impl Fn(std::io::Error) -> String + use<> {
    let path = path.to_owned();
    move |error| FileError::io(&path, action, &error).to_string()
}

/// Inside `folder`, so that what is made there can be renamed into place.
pub(crate) fn workshop(folder: &Path) -> Result<TempDir, String> {
    let made =
        fs::create_dir_all(folder).and_then(|()| tempfile::Builder::new().prefix("work-").tempdir_in(folder));
    made.map_err(failed(folder, "write in it"))
}

/// The folder `parent/key`, which `fill` makes if it is missing. It appears whole or not at all.
pub(crate) fn folder(
    parent: &Path,
    key: &str,
    lock: &Mutex<()>,
    fill: impl FnOnce(&Path) -> Result<(), String>,
) -> Result<PathBuf, String> {
    let (_alone, folder) = (lock.lock().unwrap_or_else(PoisonError::into_inner), parent.join(key));
    if !folder.is_dir() {
        prune(parent);
        let work = workshop(parent)?;
        let made = work.path().join("made");
        fill(&made)?;
        // Another process may have been quicker.
        fs::rename(&made, &folder)
            .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
            .map_err(failed(&folder, "create it"))?;
    }
    Ok(folder)
}

/// Removes all but the newest entries.
pub(crate) fn prune(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        entries.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
    entries.sort();
    for (_, path) in entries.into_iter().rev().skip(KEPT) {
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).ok();
    }
}

/// The files below `folder`, relative to it with `/`, and sorted. Hidden ones are left out.
pub(crate) fn files_under(folder: &Path) -> Vec<String> {
    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = pending.pop() {
        for entry in fs::read_dir(folder.join(&prefix)).into_iter().flatten().flatten() {
            let Some(name) = entry.file_name().into_string().ok().filter(|it| !it.starts_with('.')) else {
                continue;
            };
            match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                true => pending.push(format!("{prefix}{name}/")),
                false => files.push(format!("{prefix}{name}")),
            }
        }
    }
    files.sort();
    files
}
