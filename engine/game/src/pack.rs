//! The layout of an exported game, which export writes and the runtime reads.
//!
//! ```text
//! NAME                     the runtime
//! data/game.json           the manifest
//! data/game.pack           a ZIP archive of:
//!     main.scene.json          the scene, with its prefabs expanded
//!     icon.png
//!     files/…                  assets, under their project paths
//! data/native/…            compiled scripts, and the Java runtime that they need
//! mods/…                   players' mods, which no export writes
//! ```

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
    sync::Arc,
};

use diorama_assets::Assets;
use diorama_project::{Bindings, FileError, PREFAB_SUFFIX, WindowSettings, read_text_if_present};
use diorama_scene::{json, text};
use serde::{Deserialize, Serialize};

pub use crate::packed::Packed;
use crate::{Game, Setup, modded::Modded, saved::SavedData};

/// Raise it, here and in [`RUNTIME_STAMP`], when an older runtime could not play a new export.
pub const VERSION: u32 = 3;

/// Text in every runtime's binary. Export finds it there without running the file, which may be for another system.
pub const RUNTIME_STAMP: &str = "(plays Diorama packs of version 3)";

pub const DATA_FOLDER: &str = "data";
pub const MANIFEST_FILE: &str = diorama_project::GAME_MANIFEST;
pub const PACK_FILE: &str = "game.pack";
pub const ICON_FILE: &str = "icon.png";
pub const SCENE_FILE: &str = "main.scene.json";
pub const ASSETS_FOLDER: &str = "files";
/// The system loads these, so they are always files of their own.
pub const NATIVE_FOLDER: &str = "native";

const FORMAT: &str = diorama_project::GAME_FORMAT;
const ADVICE: &str = "Copy the game's whole folder again, or export it again";

/// Every version keeps these fields, so that an export can replace one of any version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    format: String,
    pub version: u32,
    pub name: String,
    /// The game's own.
    pub game_version: String,
    /// The runtime's file name, beside the data folder.
    pub executable: String,
    pub window: WindowSettings,
    /// The path that the scene has in the project.
    pub scene: String,
    pub input: Bindings,
    pub pixels_per_unit: Option<u32>,
    /// Whether it loads its players' mods.
    pub allows_mods: bool,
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
            let cause = match checksum_of(&path) {
                Ok(found) if found == checksum => continue,
                Ok(_) => "it is damaged",
                Err(error) if error.kind() == io::ErrorKind::NotFound => "it is missing",
                Err(error) => return Err(FileError::io(path, "read it", &error)),
            };
            return Err(FileError::new(path, format!("{cause}. {ADVICE}")));
        }
        Ok(())
    }
}

/// As a manifest holds it. A pack may be too large to read at once.
pub fn checksum_of(path: &Path) -> io::Result<u32> {
    let (mut file, mut hasher) =
        (BufReader::with_capacity(1 << 20, File::open(path)?), crc32fast::Hasher::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(hasher.finalize())
}

/// The PNG for the window of the game in `folder`, if it has one.
pub fn icon(folder: &Path) -> Option<Vec<u8>> {
    Packed::open(&folder.join(DATA_FOLDER).join(PACK_FILE)).ok()?.entry(ICON_FILE).ok()
}

/// Checks and starts the exported game in `folder`.
pub fn open(folder: &Path) -> Result<(Manifest, Game), FileError> {
    let manifest = Manifest::read(folder)?;
    start(folder, &manifest, 0, SavedData::new(), None, None).map(|game| (manifest, game))
}

/// [`open`], with a seed, and a player's saved data and folder, which may hold mods.
pub fn start(
    folder: &Path,
    manifest: &Manifest,
    seed: u32,
    saved: SavedData,
    user_folder: Option<&Path>,
    pages: Option<diorama_pages::Engine>,
) -> Result<Game, FileError> {
    let data = folder.join(DATA_FOLDER);
    manifest.verify(&data)?;
    let path = data.join(PACK_FILE);
    let fault = |cause: &dyn std::fmt::Display| FileError::new(&path, format!("{cause}. {ADVICE}"));
    let packed = Packed::open(&path).map_err(|error| fault(&error))?;
    let scene = packed.entry(SCENE_FILE).map_err(|error| fault(&error))?;
    let mut scene = text::read_scene(&diorama_components::registry(), &String::from_utf8_lossy(&scene))
        .map_err(|error| fault(&error))?;
    let with_mods = [Some(folder), user_folder].into_iter().flatten().filter(|_| manifest.allows_mods);
    let (files, mut mods) =
        Modded::new(packed, &with_mods.map(|it| it.join(diorama_mods::FOLDER)).collect::<Vec<_>>());
    let has_other_scene = files.replaces(&manifest.scene);
    let prefabs =
        files.assets().into_iter().filter(|path| path.ends_with(PREFAB_SUFFIX)).map(str::to_owned).collect();
    let builds = manifest.files.keys().filter_map(|path| path.strip_prefix(NATIVE_FOLDER)?.strip_prefix('/'));
    let compiled = Arc::new(diorama_native::Catalog::exported(&data.join(NATIVE_FOLDER), builds));
    let setup = Setup {
        scene_path: manifest.scene.clone(),
        bindings: manifest.input.clone(),
        prefabs,
        unsaved: Default::default(),
        seed,
        saved,
        compiled,
        pages,
    };
    let assets = Arc::new(Assets::with_source(files));
    manifest.pixels_per_unit.into_iter().for_each(|pixels| assets.set_pixels_per_unit(pixels));
    if has_other_scene {
        mods.replace_scene(&mut scene, &manifest.scene, &assets);
    }
    mods.add_scripts(&mut scene);
    let mut game = Game::start(scene, assets, setup);
    game.events.extend(mods.events);
    Ok(game)
}
