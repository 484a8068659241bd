//! The layout of an exported game, which export writes and the runtime reads.
//!
//! ```text
//! NAME                     the runtime
//! data/game.json           the manifest
//! data/main.scene.json     the scene, with its prefabs expanded
//! data/files/…             assets, under their project paths
//! ```

use std::{collections::BTreeMap, fs, io, path::Path, sync::Arc};

use diorama_assets::Assets;
use diorama_project::{Bindings, FileError, PREFAB_SUFFIX, WindowSettings, read_text, read_text_if_present};
use diorama_scene::{json, text};
use serde::{Deserialize, Serialize};

use crate::{Game, Setup, saved::SavedData};

/// Raise it, here and in [`RUNTIME_STAMP`], when an older runtime could not play a new export.
pub const VERSION: u32 = 2;

/// Text in every runtime's binary. Export finds it there without running the file, which may be for another system.
pub const RUNTIME_STAMP: &str = "(plays Diorama packs of version 2)";

pub const DATA_FOLDER: &str = "data";
pub const MANIFEST_FILE: &str = diorama_project::GAME_MANIFEST;
pub const SCENE_FILE: &str = "main.scene.json";
pub const ASSETS_FOLDER: &str = "files";

const FORMAT: &str = diorama_project::GAME_FORMAT;
const ADVICE: &str = "Copy the game's whole folder again, or export it again";

/// Every version keeps these fields, so that an export can replace one of any version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    format: String,
    pub version: u32,
    pub name: String,
    /// The runtime's file name, beside the data folder.
    pub executable: String,
    pub window: WindowSettings,
    /// The path that the scene has in the project.
    pub scene: String,
    pub input: Bindings,
    pub pixels_per_unit: Option<u32>,
    /// The CRC-32 of every other file in the data folder, by its path there.
    pub files: BTreeMap<String, u32>,
}

impl Manifest {
    pub fn new(name: &str, executable: &str) -> Manifest {
        let (name, executable) = (name.into(), executable.into());
        Manifest { format: FORMAT.into(), version: VERSION, name, executable, ..Manifest::default() }
    }

    pub fn add_file(&mut self, path: &str, bytes: &[u8]) {
        self.files.insert(path.into(), crc32fast::hash(bytes));
    }

    /// Reads the manifest, of any version, of the game in `folder`.
    pub fn read(folder: &Path) -> Result<Manifest, FileError> {
        let path = folder.join(DATA_FOLDER).join(MANIFEST_FILE);
        let fault = |cause: &str| FileError::new(&path, format!("{cause}. {ADVICE}"));
        let text = read_text_if_present(&path)?.ok_or_else(|| fault("the game's data is missing"))?;
        let manifest: Manifest =
            json::parse(&text).map_err(|error| fault(&format!("it is damaged: {error}")))?;
        if manifest.format == FORMAT {
            Ok(manifest)
        } else {
            Err(fault("it is not a Diorama game's manifest"))
        }
    }

    fn verify(&self, data: &Path) -> Result<(), FileError> {
        if self.version != VERSION {
            let cause =
                format!("it is a pack of version {}, and this runtime plays version {VERSION}", self.version);
            return Err(FileError::new(data.join(MANIFEST_FILE), format!("{cause}. {ADVICE}")));
        }
        for (name, &checksum) in &self.files {
            let path = data.join(name);
            let cause = match fs::read(&path) {
                Ok(bytes) if crc32fast::hash(&bytes) == checksum => continue,
                Ok(_) => "it is damaged",
                Err(error) if error.kind() == io::ErrorKind::NotFound => "it is missing",
                Err(error) => return Err(FileError::io(path, "read it", &error)),
            };
            return Err(FileError::new(path, format!("{cause}. {ADVICE}")));
        }
        Ok(())
    }
}

/// Checks and starts the exported game in `folder`.
pub fn open(folder: &Path) -> Result<(Manifest, Game), FileError> {
    let manifest = Manifest::read(folder)?;
    start(folder, &manifest, 0, SavedData::new()).map(|game| (manifest, game))
}

/// [`open`], with a seed and a player's saved data.
pub fn start(folder: &Path, manifest: &Manifest, seed: u32, saved: SavedData) -> Result<Game, FileError> {
    let data = folder.join(DATA_FOLDER);
    manifest.verify(&data)?;
    let path = data.join(SCENE_FILE);
    let scene = text::read_scene(&diorama_components::registry(), &read_text(&path)?)
        .map_err(|error| FileError::new(path, error))?;
    let assets = manifest.files.keys().filter_map(|path| path.strip_prefix(ASSETS_FOLDER)?.strip_prefix('/'));
    let prefabs = assets.filter(|path| path.ends_with(PREFAB_SUFFIX)).map(str::to_owned).collect();
    let setup =
        Setup { scene_path: manifest.scene.clone(), bindings: manifest.input.clone(), prefabs, seed, saved };
    let assets = Assets::new(data.join(ASSETS_FOLDER));
    manifest.pixels_per_unit.into_iter().for_each(|pixels| assets.set_pixels_per_unit(pixels));
    Ok(Game::start(scene, Arc::new(assets), setup))
}
