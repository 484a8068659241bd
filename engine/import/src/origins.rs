//! Where the files of Tiled maps and Aseprite sheets came from, so that importing them again replaces them.
//!
//! The paths belong to this machine, so the record is among the project's local files.

use std::{collections::BTreeMap, fs, path::Path};

use diorama_project::{FileError, write_atomically};
use xxhash_rust::xxh3::xxh3_64;

const FILE: &str = ".diorama/imported.json";

/// By path in the project: the file that it was copied from, and the hash of the copy.
#[derive(Clone, Default)]
pub(crate) struct Origins(BTreeMap<String, (String, u64)>);

fn name_of(origin: &Path) -> String {
    origin.canonicalize().as_deref().unwrap_or(origin).to_string_lossy().into_owned()
}

impl Origins {
    pub fn read(project_root: &Path) -> Origins {
        Origins(
            fs::read(project_root.join(FILE))
                .ok()
                .and_then(|bytes| serde_json::from_slice(&bytes).ok())
                .unwrap_or_default(),
        )
    }

    pub fn write(&self, project_root: &Path) -> Result<(), FileError> {
        write_atomically(&project_root.join(FILE), serde_json::json!(self.0).to_string().as_bytes())
    }

    /// Whether the file at `path`, which holds `bytes`, came from `origin` and has not been changed here since.
    pub fn is_copy(&self, path: &str, origin: &Path, bytes: &[u8]) -> bool {
        self.0.get(path) == Some(&(name_of(origin), xxh3_64(bytes)))
    }

    pub fn note(&mut self, path: &str, origin: &Path, bytes: &[u8]) {
        self.0.insert(path.into(), (name_of(origin), xxh3_64(bytes)));
    }
}
