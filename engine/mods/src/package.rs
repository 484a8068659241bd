//! A mod as a ZIP archive, which may come from anyone.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{BufReader, Cursor, Read, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

use zip::{DateTime, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::MANIFEST_FILE;

pub const MAX_ENTRIES: usize = 20_000;
/// Of all files together, unpacked.
pub const MAX_BYTES: u64 = 1 << 30;

/// With `/` and no `.`. The error follows the name.
pub(crate) fn inner_path(name: &str) -> Result<String, &'static str> {
    let names: Vec<&str> = name.split(['/', '\\']).filter(|it| !it.is_empty() && *it != ".").collect();
    if name.starts_with(['/', '\\']) || name.contains(':') {
        Err("is an absolute path, or names a drive")
    } else if names.iter().any(|it| it.trim_end_matches([' ', '.']).is_empty()) {
        // Windows drops trailing spaces and dots.
        Err("leads out of its folder with ..")
    } else if name.contains(char::is_control) {
        Err("holds a control character")
    } else {
        Ok(names.join("/"))
    }
}

/// What git, macOS and text editors leave behind.
pub(crate) fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.') || name == "__MACOSX")
}

pub(crate) fn check_limits(entries: usize, bytes: u64) -> Result<(), String> {
    if entries > MAX_ENTRIES {
        return Err(format!("it has more than {MAX_ENTRIES} entries"));
    }
    if bytes > MAX_BYTES {
        return Err(format!("it holds more than {} MiB", MAX_BYTES >> 20));
    }
    Ok(())
}

pub(crate) struct Package {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's index in the archive.
    pub files: BTreeMap<String, usize>,
}

impl Package {
    /// Every entry is checked before any is read.
    pub fn open(path: &Path) -> Result<Package, String> {
        let damaged = |error| format!("it is not a sound ZIP archive: {error}");
        let file = File::open(path).map_err(|error| format!("it cannot be read: {error}"))?;
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let (mut files, mut spellings, mut bytes, count) =
            (BTreeMap::new(), BTreeSet::new(), 0u64, archive.len());
        for index in 0..count {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?;
            bytes = bytes.saturating_add(entry.size());
            check_limits(count, bytes)?;
            let path =
                inner_path(&name).map_err(|cause| format!("its entry {} {cause}", name.escape_debug()))?;
            if entry.is_symlink() {
                return Err(format!("its entry {name} is a link"));
            }
            if entry.is_dir() || path.is_empty() || is_hidden(&path) {
                continue;
            }
            // On some disks the second would replace the first.
            if !spellings.insert(path.to_lowercase()) {
                return Err(format!("it holds {name} twice"));
            }
            files.insert(path, index);
        }
        // People pack the folder as often as its contents.
        let top = files.keys().next().and_then(|first| Some(first[..=first.find('/')?].to_owned()));
        if let Some(top) = top.filter(|top| files.contains_key(&format!("{top}{MANIFEST_FILE}")))
            && files.keys().all(|path| path.starts_with(&top))
        {
            files = files.into_iter().map(|(path, index)| (path[top.len()..].to_owned(), index)).collect();
        }
        Ok(Package { archive: Mutex::new(archive), files })
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let index = *self.files.get(path).ok_or("it is missing")?;
        let (mut archive, mut bytes) =
            (self.archive.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        let entry = archive.by_index(index).map_err(|error| format!("it cannot be unpacked: {error}"))?;
        // The limit was checked against the stated sizes, so no entry may exceed its own.
        let size = entry.size();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| format!("it is damaged: {error}"))?;
        if bytes.len() as u64 == size {
            Ok(bytes)
        } else {
            Err("it is not of the size that the archive states".into())
        }
    }
}

/// The bytes of a package. The same files give the same bytes.
pub fn write_package(files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, String> {
    check_limits(files.len(), files.values().map(|bytes| bytes.len() as u64).sum())?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    for (path, bytes) in files {
        inner_path(path).map_err(|cause| format!("{path} {cause}"))?;
        writer.start_file(path, options).map_err(|error| error.to_string())?;
        writer.write_all(bytes).map_err(|error| error.to_string())?;
    }
    writer.finish().map(Cursor::into_inner).map_err(|error| error.to_string())
}
