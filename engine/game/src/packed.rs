//! Reads the pack of an exported game, which is a ZIP archive.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{BufReader, Read},
    path::Path,
    sync::{Mutex, PoisonError},
};

use diorama_assets::{AssetError, Source, limits};
use zip::{ZipArchive, result::ZipError};

use crate::pack::ASSETS_FOLDER;

/// As a [`Source`], it holds the project's files.
pub struct Packed {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    assets: BTreeSet<String>,
}

fn cause(error: impl Into<ZipError>) -> AssetError {
    match error.into() {
        ZipError::FileNotFound => AssetError::Missing,
        error => AssetError::Damaged(error.to_string()),
    }
}

impl Packed {
    pub fn open(path: &Path) -> Result<Packed, AssetError> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(cause)?;
        let asset = |name: &str| Some(name.strip_prefix(ASSETS_FOLDER)?.strip_prefix('/')?.to_owned());
        let assets = archive.file_names().flatten().filter_map(|name| asset(&name)).collect();
        Ok(Packed { archive: Mutex::new(archive), assets })
    }

    /// Their paths in the project, in order.
    pub fn assets(&self) -> impl Iterator<Item = &str> {
        self.assets.iter().map(String::as_str)
    }

    /// By its name in the archive.
    pub fn entry(&self, name: &str) -> Result<Vec<u8>, AssetError> {
        self.start_of(name, limits::FILE_BYTES)
    }

    fn start_of(&self, name: &str, length: u64) -> Result<Vec<u8>, AssetError> {
        let (mut archive, mut bytes) =
            (self.archive.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        archive.by_name(name).map_err(cause)?.take(length).read_to_end(&mut bytes).map_err(cause)?;
        Ok(bytes)
    }
}

impl Source for Packed {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        self.read_start(path, limits::FILE_BYTES)
    }

    fn read_start(&self, path: &str, length: u64) -> Result<Vec<u8>, AssetError> {
        self.start_of(&format!("{ASSETS_FOLDER}/{path}"), length)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside = self.assets.range(start.clone()..).map_while(|path| path.strip_prefix(&start));
        let names: BTreeSet<&str> = inside.filter_map(|rest| rest.split('/').next()).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    fn exists(&self, path: &str) -> bool {
        self.assets.contains(path)
    }
}
