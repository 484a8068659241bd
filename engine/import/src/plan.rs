//! Chooses where each imported file goes, before anything is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_assets::{AssetError, Folder, Source, paths, settings};
use diorama_project::{FileError, write_atomically};

use crate::origins::Origins;

#[derive(Clone)]
pub(crate) struct Plan {
    project_root: PathBuf,
    folder: String,
    files: Vec<PlannedFile>,
    /// Set where a file may take the place of its own earlier copy.
    origins: Option<Origins>,
}

/// `None` keeps a name free for a file that is missing.
type Contents = Option<Arc<Vec<u8>>>;

#[derive(Clone)]
struct PlannedFile {
    /// Relative to the project.
    path: String,
    bytes: Contents,
    is_new: bool,
}

impl Plan {
    pub fn new(project_root: &Path, folder: &str) -> Self {
        Self { project_root: project_root.into(), folder: folder.into(), files: Vec::new(), origins: None }
    }

    pub fn replace_earlier_copies(&mut self) {
        self.origins = Some(Origins::read(&self.project_root));
    }

    /// The path in the project of a place that [`Plan::add`] gave.
    pub fn path_of(&self, place: &str) -> String {
        paths::join(&self.folder, place)
    }

    /// [`Plan::add`] for the bytes of a file that come from `origin`.
    pub fn add_from(
        &mut self,
        origin: &Path,
        wanted: &str,
        bytes: Vec<u8>,
        settings: &settings::ImportSettings,
    ) -> String {
        let Some(mut origins) = self.origins.take() else { return self.add(wanted, Some(bytes), settings) };
        let (usable, disk) = (self.usable(wanted), Folder(self.project_root.clone()));
        let on_disk = |name: String| Some((disk.read(&self.path_of(&name)).ok()?, name));
        let mut earlier = (1..).map_while(|number| on_disk(paths::numbered(&usable, number)));
        let name = match earlier.find(|(old, name)| origins.is_copy(&self.path_of(name), origin, old)) {
            Some((old, name)) => {
                let path = self.path_of(&name);
                self.files.retain(|file| file.path != path);
                self.files.push(PlannedFile {
                    path,
                    is_new: old != bytes,
                    bytes: Some(Arc::new(bytes.clone())),
                });
                name
            }
            None => self.add(wanted, Some(bytes.clone()), settings),
        };
        origins.note(&self.path_of(&name), origin, &bytes);
        self.origins = Some(origins);
        name
    }

    /// Takes the first of `wanted`, `wanted-2`, … that is free or already holds this file. Both `wanted` and
    /// the result are relative to the folder being imported into.
    pub fn add(
        &mut self,
        wanted: &str,
        bytes: Option<Vec<u8>>,
        settings: &settings::ImportSettings,
    ) -> String {
        let (wanted, bytes) = (self.usable(wanted), bytes.map(Arc::new));
        let disk = Folder(self.project_root.clone());
        let mut attempt = 0;
        loop {
            attempt += 1;
            let name = paths::numbered(&wanted, attempt);
            let path = paths::join(&self.folder, &name);
            // Names that differ only in case would clash on Windows and macOS.
            if let Some(planned) = self.files.iter().find(|file| file.path.eq_ignore_ascii_case(&path)) {
                if planned.path == path && planned.bytes == bytes {
                    return name;
                }
                continue;
            }
            let settings_path = settings::path_for(&path);
            let is_free = |path: &str| self.project_root.join(path).symlink_metadata().is_err();
            let is_new = is_free(&path) && (is_free(&settings_path) || settings.to_text().is_none());
            // The same bytes with other textures are another model, and with other settings the same one.
            let is_there = |bytes: &Arc<Vec<u8>>| {
                disk.read(&path).is_ok_and(|found| found == **bytes)
                    && settings::ImportSettings::read(&disk, &path)
                        .is_ok_and(|found| found.files == settings.files)
            };
            if is_new || bytes.as_ref().is_some_and(is_there) {
                if let Some(text) = settings.to_text() {
                    let bytes = Some(Arc::new(text.into_bytes()));
                    self.files.push(PlannedFile { path: settings_path, bytes, is_new });
                }
                self.files.push(PlannedFile { path, bytes, is_new });
                return name;
            }
        }
    }

    /// Writes the new files, or none. The model is last, so whoever sees it appear finds its other files.
    pub fn write(&self) -> Result<Vec<String>, FileError> {
        let (mut copied, mut created) = (Vec::<String>::new(), Vec::new());
        for file in self.files.iter().filter(|file| file.is_new) {
            let Some(bytes) = &file.bytes else { continue };
            created.extend((!self.project_root.join(&file.path).exists()).then_some(&file.path));
            if let Err(error) = write_atomically(&self.project_root.join(&file.path), bytes) {
                for path in created {
                    // The write's error is the one to report.
                    _ = std::fs::remove_file(self.project_root.join(path));
                }
                return Err(error);
            }
            copied.push(file.path.clone());
        }
        self.origins.iter().try_for_each(|origins| origins.write(&self.project_root)).map(|()| copied)
    }

    /// `wanted` made portable, and without its folders if they cannot be made.
    pub fn usable(&self, wanted: &str) -> String {
        let wanted = portable(wanted);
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

/// Without the characters that Windows refuses, and without the dots that would hide a file from the project.
pub(crate) fn portable(path: &str) -> String {
    let path = path.replace(|it: char| it.is_control() || "\\:*?\"<>|".contains(it), "_");
    let shown = |name: &str| name.strip_prefix('.').map_or(name.into(), |rest| format!("_{rest}"));
    path.split('/').map(shown).collect::<Vec<String>>().join("/")
}

/// The planned files as they would be read from the project.
impl Source for Plan {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        let file = self.files.iter().find(|file| file.path == path);
        file.and_then(|file| file.bytes.as_deref().cloned()).ok_or(AssetError::Missing)
    }
}
