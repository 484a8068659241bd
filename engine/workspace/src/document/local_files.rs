//! A document's files under `.diorama/journal/`: its journal, a copy of the text that the journal starts
//! from, and a marker that exists while it may have unsaved edits.

use std::{
    fs,
    path::{Path, PathBuf},
};

use diorama_project::{FileError, Project, display_name};
use serde::{Deserialize, Serialize};

use super::hash;
use crate::Role;

#[derive(Serialize, Deserialize)]
struct Marker {
    path: String,
    writer: Role,
}

pub(crate) struct LocalFiles {
    journal: PathBuf,
}

impl LocalFiles {
    pub fn new(project: &Project, path: &str) -> LocalFiles {
        let name: String = display_name(path).chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        LocalFiles { journal: folder(project).join(format!("{name}-{:016x}.journal", hash(path))) }
    }

    pub fn journal(&self) -> &Path {
        &self.journal
    }

    fn base(&self, hash: u64) -> PathBuf {
        self.journal.with_extension(format!("{hash:016x}.base"))
    }

    /// Not synced, and allowed to fail: a copy that is missing or torn fails its hash, and then the journal is
    /// set aside rather than merged.
    pub fn keep_base(&self, text: &str, hash: u64) {
        let file = self.base(hash);
        if !fs::metadata(&file).is_ok_and(|found| found.len() == text.len() as u64)
            && self.write(&file, text).is_err()
        {
            fs::remove_file(file).ok();
        }
    }

    pub fn read_base(&self, wanted: u64) -> Option<String> {
        fs::read_to_string(self.base(wanted)).ok().filter(|text| hash(text) == wanted)
    }

    pub fn drop_base(&self, hash: u64) {
        fs::remove_file(self.base(hash)).ok();
    }

    pub fn marked_by(&self) -> Option<Role> {
        read_marker(&self.journal.with_extension("unsaved")).map(|marker| marker.writer)
    }

    pub fn mark(&self, path: &str, writer: Role) -> Result<(), FileError> {
        let text = diorama_scene::json::to_text(&Marker { path: path.to_owned(), writer });
        diorama_project::write_atomically(&self.journal.with_extension("unsaved"), text.as_bytes())
    }

    pub fn unmark(&self) {
        fs::remove_file(self.journal.with_extension("unsaved")).ok();
    }

    /// Copies the journal to where nothing will overwrite it, and says where that is.
    pub fn set_aside(&self) -> std::io::Result<PathBuf> {
        let bytes = fs::read(&self.journal)?;
        let copy =
            self.journal.with_extension(format!("{:016x}.set-aside", xxhash_rust::xxh3::xxh3_64(&bytes)));
        fs::write(&copy, bytes).map(|()| copy)
    }

    /// Forgets the history, for a path that now holds another document or none.
    pub fn discard(&self) {
        fs::remove_file(&self.journal).ok();
        self.unmark();
    }

    fn write(&self, file: &Path, text: &str) -> std::io::Result<()> {
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text))
    }
}

/// The documents that some process has edited and not saved, each with what kind of process it was.
pub(crate) fn unsaved_documents(project: &Project) -> Vec<(String, Role)> {
    let files = fs::read_dir(folder(project)).into_iter().flatten().flatten().map(|entry| entry.path());
    let markers = files.filter(|file| file.extension().is_some_and(|extension| extension == "unsaved"));
    let mut found: Vec<_> =
        markers.filter_map(|file| read_marker(&file)).map(|it| (it.path, it.writer)).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

fn folder(project: &Project) -> PathBuf {
    project.local_folder().join("journal")
}

fn read_marker(file: &Path) -> Option<Marker> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
