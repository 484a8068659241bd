//! Converted models on disk, each named after what it was made from. Any of them may be deleted at any time.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Once;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// Raise it whenever the same input should convert differently.
const CONVERTER_VERSION: u32 = 2;
/// Past this size, the oldest entries go.
const MAX_BYTES: u64 = 4 << 30;

pub(super) fn key(format: &str, files: &[&[u8]]) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(format!("{CONVERTER_VERSION} {:?} {format}", super::raw::version()).as_bytes());
    for file in files {
        hasher.update(&(file.len() as u64).to_le_bytes());
        hasher.update(file);
    }
    hasher.digest128()
}

pub(super) struct Cache {
    folder: PathBuf,
    trimmed: Once,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, trimmed: Once::new() }
    }

    fn file(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.glb"))
    }

    pub fn get(&self, key: u128) -> Option<Vec<u8>> {
        let mut bytes = diorama_assets::read_file(&self.file(key)).ok()?;
        let (glb, checksum) = bytes.split_last_chunk()?;
        let length = (xxh3_64(glb) == u64::from_le_bytes(*checksum)).then_some(glb.len())?;
        bytes.truncate(length);
        Some(bytes)
    }

    /// A full or read-only disk only means converting again.
    pub fn put(&self, key: u128, glb: &[u8]) {
        self.trimmed.call_once(|| self.trim());
        self.write(key, glb).ok();
    }

    /// Not synced: the checksum after the GLB tells a torn entry from a whole one.
    fn write(&self, key: u128, glb: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(glb)?;
        file.write_all(&xxh3_64(glb).to_le_bytes())?;
        file.persist(self.file(key)).map(drop).map_err(|failure| failure.error)
    }

    fn trim(&self) {
        let is_entry = |name: &str| name.strip_suffix(".glb").is_some_and(|key| key.len() == 32);
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries
            .filter(|entry| entry.file_name().to_str().is_some_and(is_entry))
            .filter_map(|entry| Some((entry.metadata().ok()?, entry.path())))
            .collect();
        entries.sort_by_key(|(found, _)| std::cmp::Reverse(found.modified().ok()));
        let mut total = 0;
        for (found, file) in entries {
            total += found.len();
            if total > MAX_BYTES {
                fs::remove_file(file).ok();
            }
        }
    }
}
