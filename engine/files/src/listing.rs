//! The folders and files of a project, as an explorer shows them.

use diorama_assets::{MATERIAL_SUFFIX, formats, paths, settings};
use diorama_project::{FileError, PREFAB_SUFFIX, Project, SCENE_SUFFIX, SCRIPT_SUFFIX, SETTINGS_FILE};
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Folder,
    Scene,
    Prefab,
    Model,
    Image,
    Material,
    Script,
    Sound,
    Other,
}

impl Kind {
    /// The kind of a file with this name.
    pub fn of(path: &str) -> Kind {
        match path {
            _ if path.ends_with(SCENE_SUFFIX) => Kind::Scene,
            _ if path.ends_with(PREFAB_SUFFIX) => Kind::Prefab,
            _ if path.ends_with(MATERIAL_SUFFIX) => Kind::Material,
            _ if formats::is_model(path) => Kind::Model,
            _ if formats::is_image(path) => Kind::Image,
            _ if path.ends_with(SCRIPT_SUFFIX) || diorama_native::Language::of(path).is_some() => {
                Kind::Script
            }
            _ if formats::is_sound(path) => Kind::Sound,
            _ => Kind::Other,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entry {
    pub path: String,
    pub kind: Kind,
}

impl Entry {
    pub fn name(&self) -> &str {
        paths::name_of(&self.path)
    }
}

/// A project at one moment. Import settings belong to their assets and bulk data to its scenes, and both are left out.
pub struct Listing {
    /// What each folder holds: folders first, and then by name. The project's own folder is "".
    folders: FxHashMap<String, Vec<Entry>>,
    files: FxHashSet<String>,
    by_lower_case: FxHashMap<String, String>,
}

impl Listing {
    pub fn of(project: &Project) -> Listing {
        let (files, by_lower_case) = Default::default();
        let mut listing =
            Listing { folders: [Default::default()].into_iter().collect(), files, by_lower_case };
        project.walk(|path, is_folder| {
            if diorama_scene::bulk::owner_of(&path).is_some() {
                return;
            } else if is_folder {
                listing.folders.entry(path.clone()).or_default();
            } else if path.ends_with(settings::SUFFIX) {
                return;
            } else {
                listing.files.insert(path.clone());
            }
            listing.by_lower_case.insert(path.to_lowercase(), path.clone());
            let kind = if is_folder { Kind::Folder } else { Kind::of(&path) };
            listing.folders.entry(paths::folder_of(&path).into()).or_default().push(Entry { path, kind });
        });
        for entries in listing.folders.values_mut() {
            entries.sort_by_cached_key(|entry| {
                (entry.kind != Kind::Folder, natural_key(entry.name()), entry.path.clone())
            });
        }
        listing
    }

    /// Empty if there is no such folder.
    pub fn folder(&self, path: &str) -> &[Entry] {
        self.folders.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn subfolders(&self, path: &str) -> &[Entry] {
        let entries = self.folder(path);
        &entries[..entries.partition_point(|entry| entry.kind == Kind::Folder)]
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.folders.contains_key(path)
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    /// Everything below `folder`, each folder before its contents.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        let mut pending: Vec<&Entry> = self.folder(folder).iter().rev().collect();
        std::iter::from_fn(move || {
            let entry = pending.pop()?;
            pending.extend(self.folder(&entry.path).iter().rev());
            Some(entry)
        })
    }

    /// The file at `path`, or the files below it.
    pub fn files_at(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        let below = self.below(path).filter(|entry| entry.kind != Kind::Folder).map(|entry| &entry.path);
        self.files.get(path).into_iter().chain(below).map(String::as_str)
    }

    pub(crate) fn sorted_files(&self) -> Vec<String> {
        let mut files: Vec<String> = self.files.iter().cloned().collect();
        files.sort_unstable();
        files
    }

    /// What is below `folder`, is of that kind, and has each of the words in its name, in any letter case.
    pub fn search(&self, folder: &str, words: &str, kind: Option<Kind>) -> Vec<&Entry> {
        let words = words.to_lowercase();
        let has_words = |name: String| words.split_whitespace().all(|word| name.contains(word));
        let of_kind = self.below(folder).filter(|entry| kind.is_none_or(|kind| kind == entry.kind));
        of_kind.filter(|entry| has_words(entry.name().to_lowercase())).collect()
    }

    /// What has this path on a disk that ignores letter case.
    fn spelled_like(&self, path: &str) -> Option<&str> {
        self.by_lower_case.get(&path.to_lowercase()).map(String::as_str)
    }

    /// The first of `wanted`, `wanted-2`, … that nothing has.
    pub fn free_path(&self, wanted: &str) -> String {
        self.free_paths(wanted).next().unwrap_or_default()
    }

    pub(crate) fn free_paths(&self, wanted: &str) -> impl Iterator<Item = String> {
        (1..).map(|number| paths::numbered(wanted, number)).filter(|path| self.spelled_like(path).is_none())
    }

    /// Refuses what is not there, and what the project cannot do without.
    pub fn check_exists(&self, path: &str) -> Result<()> {
        let cause = match self.spelled_like(path) {
            _ if path == SETTINGS_FILE => "the project needs it where it is".into(),
            _ if self.is_file(path) || self.is_folder(path) => return Ok(()),
            Some(actual) => format!("there is no such file or folder; did you mean {actual}?"),
            None => "there is no such file or folder".into(),
        };
        Err(FileError::new(path, cause))
    }

    /// Refuses a path for something new unless it is free, and usable on every system. It may differ from
    /// `leaving` in letter case alone.
    pub fn check_free(&self, project: &Project, path: &str, leaving: Option<&str>) -> Result<()> {
        let refuse = |cause: String| Err(FileError::new(path, cause));
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        for part in ends.map(|end| &path[..end]).filter(|part| *part == path || !self.is_folder(part)) {
            let name = paths::name_of(part);
            if let Some(fault) = fault_of_name(name) {
                return refuse(format!("the name \"{name}\" {fault}: choose another"));
            }
            let is_listed = self.is_file(part) || self.is_folder(part);
            let is_respelled =
                part == path && leaving.is_some_and(|it| it.to_lowercase() == part.to_lowercase());
            let on_disk = || project.root().join(part).symlink_metadata().is_ok().then_some(part);
            match self.spelled_like(part).or_else(on_disk) {
                Some(other) if is_listed || !is_respelled => {
                    return refuse(format!("{other} exists already: choose another name"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn fault_of_name(name: &str) -> Option<&'static str> {
    if name.starts_with('.') {
        Some("starts with a dot, which would hide it")
    } else if name.contains(|it: char| it.is_control() || ":*?\"<>|".contains(it))
        || name.ends_with(['.', ' '])
    {
        Some("cannot be used on Windows")
    } else if name == SETTINGS_FILE || name.ends_with(settings::SUFFIX) {
        Some("is kept for settings")
    } else {
        None
    }
}

/// Sorts `wall2` before `Wall10`, by writing each number after its count of digits.
fn natural_key(name: &str) -> Vec<u8> {
    let (name, mut key) = (name.to_lowercase(), Vec::new());
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', digits.len() as u8].iter().chain(digits));
        } else {
            // A name sorts before its numbered copies.
            key.extend(run.iter().map(|&byte| if byte == b'.' { 0 } else { byte }));
        }
    }
    key
}
