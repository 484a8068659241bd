//! Chooses where each imported file goes, before anything is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_assets::{AssetError, Folder, Source};

#[derive(Clone)]
pub(crate) struct Plan {
    project_root: PathBuf,
    folder: String,
    files: Vec<PlannedFile>,
}

#[derive(Clone)]
struct PlannedFile {
    /// Relative to the project.
    path: String,
    /// `None` keeps a name free for a file that is missing.
    bytes: Option<Arc<Vec<u8>>>,
    is_new: bool,
}

impl Plan {
    pub fn new(project_root: &Path, folder: &str) -> Self {
        Self { project_root: project_root.into(), folder: folder.into(), files: Vec::new() }
    }

    pub fn project_path(&self, in_folder: &str) -> String {
        if self.folder.is_empty() { in_folder.into() } else { format!("{}/{in_folder}", self.folder) }
    }

    /// Takes the first of `wanted`, `wanted-2`, … that is free or already holds these bytes.
    /// Both `wanted` and the result are relative to the folder being imported into.
    pub fn add(&mut self, wanted: &str, bytes: Option<Vec<u8>>) -> String {
        let (wanted, bytes) = (self.usable(wanted), bytes.map(Arc::new));
        let mut attempt = 0;
        loop {
            attempt += 1;
            let name = numbered(&wanted, attempt);
            let path = self.project_path(&name);
            // Names that differ only in case would clash on Windows and macOS.
            if let Some(planned) = self.files.iter().find(|file| file.path.eq_ignore_ascii_case(&path)) {
                if planned.path == path && planned.bytes == bytes {
                    return name;
                }
                continue;
            }
            let is_new = self.project_root.join(&path).symlink_metadata().is_err();
            let on_disk = || Folder(self.project_root.clone()).read(&path);
            if is_new || bytes.as_ref().is_some_and(|bytes| on_disk().is_ok_and(|found| found == **bytes)) {
                self.files.push(PlannedFile { path, bytes, is_new });
                return name;
            }
        }
    }

    /// In the order they were added.
    pub fn new_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let new = self.files.iter().filter(|file| file.is_new);
        new.filter_map(|file| Some((file.path.as_str(), file.bytes.as_ref()?.as_slice())))
    }

    /// `wanted` without the characters that Windows refuses, and without its folders if they cannot be made.
    fn usable(&self, wanted: &str) -> String {
        let wanted = wanted.replace(['\\', ':', '*', '?', '"', '<', '>', '|'], "_");
        match wanted.rsplit_once('/') {
            Some((folders, name)) if !self.can_hold_files(folders) => name.into(),
            _ => wanted,
        }
    }

    fn can_hold_files(&self, folders: &str) -> bool {
        let base = self.project_root.join(&self.folder);
        let mut folders = Path::new(folders).ancestors().filter(|folder| !folder.as_os_str().is_empty());
        folders.all(|folder| base.join(folder).symlink_metadata().map_or(true, |found| found.is_dir()))
    }
}

/// The planned files as they would be read from the project.
impl Source for Plan {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        let file = self.files.iter().find(|file| file.path == path);
        file.and_then(|file| file.bytes.as_deref().cloned()).ok_or(AssetError::Missing)
    }
}

/// `a/wall.gltf.glb` becomes `a/wall-2.gltf.glb`.
fn numbered(path: &str, attempt: u32) -> String {
    if attempt == 1 {
        return path.into();
    }
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let stem_end = path[name_start..].find('.').map_or(path.len(), |dot| name_start + dot);
    format!("{}-{attempt}{}", &path[..stem_end], &path[stem_end..])
}
