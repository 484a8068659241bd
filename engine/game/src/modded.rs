//! Players' mods, whose files lie over those of an exported game. They bring data and Luau, and never native code.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

use diorama_assets::{AssetError, Assets, Source};
use diorama_components::{AttachedScript, Scripts};
use diorama_diagnostics::{Event, Level};
use diorama_mods::{Contents, Manifest, Standing};
use diorama_scene::{Body, ObjectId, OrderKey, Record, Scene};

use crate::{Setup, library::Library, packed::Packed};

/// The folder of a mod that mirrors the project.
const GAME_FOLDER: &str = "game/";

pub(crate) struct Modded {
    packed: Packed,
    /// Each file with the last mod that has it.
    files: BTreeMap<String, Arc<Contents>>,
}

/// The mods that a run has, in the order of loading.
#[derive(Default)]
pub(crate) struct Loaded {
    manifests: Vec<Arc<Manifest>>,
    pub events: Vec<Event>,
}

impl Modded {
    pub fn new(packed: Packed, folders: &[PathBuf]) -> (Modded, Loaded) {
        let (mut files, mut loaded) = (BTreeMap::new(), Loaded::default());
        for found in diorama_mods::discover(folders, |_| false) {
            if let Standing::Refused(reason) = &found.standing {
                loaded.warn(format!("the mod {} is not loaded: {reason}", found.id));
            } else if let Some((manifest, contents)) = found.read {
                let own = contents.files().iter().filter_map(|path| path.strip_prefix(GAME_FOLDER));
                files.extend(own.map(|path| (path.to_owned(), contents.clone())));
                let message = format!("Loaded the mod {} {}", manifest.id, manifest.version);
                loaded.events.push(Event::new(Level::Info, "mod.loaded", message));
                loaded.manifests.push(manifest);
            }
        }
        (Modded { packed, files }, loaded)
    }

    /// In order.
    pub fn assets(&self) -> BTreeSet<&str> {
        self.packed.assets().chain(self.files.keys().map(String::as_str)).collect()
    }

    pub fn replaces(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }
}

impl Loaded {
    fn warn(&mut self, message: String) {
        self.events.push(Event::new(Level::Warning, "mod.refused", message));
    }

    /// A mod's version of the first scene. If that is broken, the game's own stays.
    pub fn replace_scene(&mut self, scene: &mut Scene, path: &str, assets: &Arc<Assets>) {
        match Library::new(assets.clone(), &Setup::default(), scene).scene(path) {
            Ok(replacement) => *scene = replacement.snapshot(),
            Err(cause) => self.warn(format!("a mod's scene is not loaded: {cause}")),
        }
    }

    /// Gives each mod that has scripts an object to run them.
    pub fn add_scripts(&mut self, scene: &mut Scene) {
        for (manifest, number) in
            self.manifests.clone().iter().zip(u64::MAX << 16..).filter(|(it, _)| !it.game_scripts.is_empty())
        {
            let attach = |path: &String| {
                (path.clone(), AttachedScript { source: path.as_str().into(), ..Default::default() })
            };
            let scripts = Scripts { attached: manifest.game_scripts.iter().map(attach).collect() };
            let body = Body::named(&manifest.id).with(scene.registry().value(scripts));
            // Scripts run in the order of ids, which must be that of the mods, and the same in every run.
            let record =
                Record { id: ObjectId::from_bits(number), parent: None, order: OrderKey::default(), body };
            if let Err(error) = scene.spawn(vec![record]) {
                self.warn(format!("the scripts of the mod {} do not run: {error}", manifest.id));
            }
        }
    }
}

impl Source for Modded {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        match self.files.get(path) {
            Some(contents) => contents.read(&format!("{GAME_FOLDER}{path}")).map_err(AssetError::Unreadable),
            None => self.packed.read(path),
        }
    }

    fn read_start(&self, path: &str, length: u64) -> Result<Vec<u8>, AssetError> {
        if self.replaces(path) { self.read(path) } else { self.packed.read_start(path, length) }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let added = self
            .files
            .range(start.clone()..)
            .map_while(|(path, _)| path.strip_prefix(&start)?.split('/').next());
        let names: BTreeSet<String> = added.map(str::to_owned).chain(self.packed.list(folder)).collect();
        names.into_iter().collect()
    }

    fn exists(&self, path: &str) -> bool {
        self.replaces(path) || self.packed.exists(path)
    }
}
