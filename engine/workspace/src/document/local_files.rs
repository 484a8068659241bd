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

#[derive(Clone)]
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

    pub fn base(&self, hash: u64) -> PathBuf {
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

    /// The same from a file.
    pub fn copy_base(&self, source: &Path, hash: u64) {
        let (file, length) = (self.base(hash), |path: &Path| fs::metadata(path).ok().map(|it| it.len()));
        let copy = || file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(source, &file));
        if length(&file) != length(source) && copy().is_err() {
            fs::remove_file(file).ok();
        }
    }

    pub fn read_base(&self, wanted: u64) -> Option<String> {
        fs::read_to_string(self.base(wanted)).ok().filter(|text| hash(text) == wanted)
    }

    pub fn drop_base(&self, hash: u64) {
        fs::remove_file(self.base(hash)).ok();
    }

    /// Deletes the copies of earlier texts, which others have replaced since.
    pub fn drop_bases_but(&self, hash: u64) {
        let (kept, prefix) = (self.base(hash), self.journal.with_extension(""));
        let files = self.journal.parent().into_iter().flat_map(|folder| files_with(folder, "base"));
        for file in files.filter(|file| *file != kept && file.with_extension("").with_extension("") == prefix)
        {
            fs::remove_file(file).ok();
        }
    }

    pub fn has_base(&self, hash: u64) -> bool {
        self.base(hash).exists()
    }

    pub fn marker(&self) -> PathBuf {
        self.journal.with_extension("unsaved")
    }

    pub fn marker_text(path: &str, writer: Role) -> String {
        diorama_scene::json::to_text(&Marker { path: path.to_owned(), writer })
    }

    pub fn marked_by(&self) -> Option<Role> {
        read_marker(&self.marker()).map(|marker| marker.writer)
    }

    pub fn mark(&self, path: &str, writer: Role) -> Result<(), FileError> {
        diorama_project::write_atomically(&self.marker(), Self::marker_text(path, writer).as_bytes())
    }

    pub fn unmark(&self) {
        fs::remove_file(self.marker()).ok();
    }

    /// Notes that a save has begun to write several files, of which some may be left old and some new.
    pub fn mark_torn(&self) {
        self.write(&self.journal.with_extension("torn"), "").ok();
    }

    pub fn is_torn(&self) -> bool {
        self.journal.with_extension("torn").exists()
    }

    pub fn unmark_torn(&self) {
        fs::remove_file(self.journal.with_extension("torn")).ok();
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
        self.unmark_torn();
    }

    fn write(&self, file: &Path, text: &str) -> std::io::Result<()> {
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text))
    }
}

/// The documents that some process has edited and not saved, each with what kind of process it was.
pub(crate) fn unsaved_documents(project: &Project) -> Vec<(String, Role)> {
    let markers = files_with(&folder(project), "unsaved");
    let mut found: Vec<_> =
        markers.filter_map(|file| read_marker(&file)).map(|it| (it.path, it.writer)).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

pub(crate) fn remove_abandoned_local_writes(project: &Project) {
    diorama_project::remove_abandoned_writes(&project.local_folder());
    diorama_project::remove_abandoned_writes(&folder(project));
}

fn files_with(folder: &Path, extension: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(move |file| file.extension().is_some_and(|found| found == extension))
}

fn folder(project: &Project) -> PathBuf {
    project.local_folder().join("journal")
}

fn read_marker(file: &Path) -> Option<Marker> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
