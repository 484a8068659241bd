//! The files of a mod, whether it is a folder or a package.

use std::{
    collections::BTreeSet,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use diorama_project::{FileError, decode_text};

use crate::{
    MANIFEST_FILE, Manifest,
    package::{Package, check_limits, is_hidden},
};

pub struct Contents {
    place: PathBuf,
    package: Option<Package>,
    files: BTreeSet<String>,
    stamp: u64,
}

impl Contents {
    /// Links are refused in a folder too, since a sandboxed mod could read anything through one.
    pub fn open(place: &Path) -> Result<Contents, String> {
        let unreadable = |error| format!("it cannot be read: {error}");
        let stamp_of = |path: &str, about: &fs::Metadata| {
            let mut hasher = DefaultHasher::new();
            (path, about.len(), about.modified().ok()).hash(&mut hasher);
            hasher.finish()
        };
        let (about, place) = (fs::metadata(place).map_err(unreadable)?, place.to_owned());
        if about.is_file() {
            let package = Package::open(&place)?;
            let (files, stamp) = (package.files.keys().cloned().collect(), stamp_of("", &about));
            return Ok(Contents { place, package: Some(package), files, stamp });
        }
        let (mut files, mut stamp, mut bytes, mut folders) = (BTreeSet::new(), 0, 0, vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(place.join(&folder)).map_err(unreadable)?.flatten() {
                let path = format!("{folder}{}", entry.file_name().to_string_lossy());
                match entry.metadata() {
                    _ if is_hidden(&path) => {}
                    Ok(about) if about.is_dir() => folders.push(path + "/"),
                    Ok(about) if about.is_file() => {
                        (stamp, bytes) = (stamp ^ stamp_of(&path, &about), bytes + about.len());
                        files.insert(path);
                        check_limits(files.len(), bytes)?;
                    }
                    Ok(_) => return Err(format!("{path} is a link or a device: put the file itself there")),
                    // It went while the folder was listed.
                    Err(_) => {}
                }
            }
        }
        Ok(Contents { place, package: None, files, stamp })
    }

    pub fn is_package(&self) -> bool {
        self.package.is_some()
    }

    /// With `/`. Hidden ones are left out.
    pub fn files(&self) -> &BTreeSet<String> {
        &self.files
    }

    /// It changes when any of the files does.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    /// The error names the file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let bytes = match &self.package {
            _ if !self.files.contains(path) => Err("it is missing".into()),
            Some(package) => package.read(path),
            None => fs::read(self.place.join(path)).map_err(|error| format!("it cannot be read: {error}")),
        };
        bytes.map_err(|cause| format!("{path}: {cause}"))
    }

    pub fn manifest(&self) -> Result<Manifest, String> {
        let manifest = decode_text(self.read(MANIFEST_FILE)?).and_then(|text| Manifest::parse(&text));
        manifest.map_err(|cause| format!("{MANIFEST_FILE}: {cause}"))
    }

    /// Makes `folder` hold these files and no others. If that fails, it is as it was.
    pub fn extract(&self, folder: &Path) -> Result<(), FileError> {
        let failed = |error| FileError::io(folder, "write it", &error);
        let parent = folder.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(failed)?;
        let work = tempfile::Builder::new().prefix(".unpacking-").tempdir_in(parent).map_err(failed)?;
        let (new, old) = (work.path().join("new"), work.path().join("old"));
        for path in &self.files {
            let (file, bytes) =
                (new.join(path), self.read(path).map_err(|cause| FileError::new(&self.place, cause))?);
            fs::create_dir_all(file.parent().unwrap_or(&new))
                .and_then(|()| fs::write(&file, bytes))
                .map_err(failed)?;
        }
        if folder.symlink_metadata().is_ok() {
            fs::rename(folder, &old).map_err(failed)?;
        }
        fs::rename(&new, folder).inspect_err(|_| drop(fs::rename(&old, folder))).map_err(failed)
    }
}
