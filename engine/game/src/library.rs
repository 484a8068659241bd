//! What a run reads and never changes: the project's scenes, prefabs and actions.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, PoisonError},
};

use diorama_assets::{Assets, paths};
use diorama_project::{Bindings, is_scene_or_prefab, with_built_in_actions};
use diorama_scene::{Scene, bulk, text};

use crate::Setup;

const MAX_NESTING: usize = 32;

pub(crate) struct Library {
    pub assets: Arc<Assets>,
    /// The built-in ones too.
    pub bindings: Bindings,
    pub prefabs: Vec<String>,
    pub unsaved: BTreeMap<String, String>,
    pub compiled: Arc<diorama_native::Catalog>,
    pub pages: Option<diorama_pages::Engine>,
    /// The scene that the run began in.
    pub first_path: String,
    /// With their instances dissolved.
    scenes: Mutex<HashMap<String, Arc<Scene>>>,
}

impl Library {
    /// The first scene is kept as it was given, since the editor's may be unsaved.
    pub fn new(assets: Arc<Assets>, setup: &Setup, first: &Scene) -> Library {
        Library {
            assets,
            bindings: with_built_in_actions(&setup.bindings),
            prefabs: setup.prefabs.clone(),
            unsaved: setup.unsaved.clone(),
            compiled: setup.compiled.clone(),
            pages: setup.pages,
            first_path: setup.scene_path.clone(),
            scenes: Mutex::new([(setup.scene_path.clone(), Arc::new(first.snapshot()))].into()),
        }
    }

    /// A scene or a prefab, ready to play.
    pub fn scene(&self, path: &str) -> Result<Arc<Scene>, String> {
        let mut scenes = self.scenes.lock().unwrap_or_else(PoisonError::into_inner);
        if !scenes.contains_key(path) {
            let mut scene = self.read(path, &mut HashMap::new(), 0)?;
            scene.dissolve_instances();
            scenes.insert(path.to_owned(), Arc::new(scene));
        }
        Ok(scenes[path].clone())
    }

    fn read(
        &self,
        path: &str,
        prefabs: &mut HashMap<String, Arc<Scene>>,
        depth: usize,
    ) -> Result<Scene, String> {
        let fault = |cause: &dyn ToString| format!("{path}: {}", cause.to_string());
        let normal = paths::normalize(path).filter(|path| is_scene_or_prefab(path));
        let normal = normal.ok_or_else(|| fault(&"it is not a scene or prefab of the project"))?;
        if depth > MAX_NESTING {
            return Err(fault(&"it holds itself, or prefabs nested too deeply"));
        }
        let unsaved = self.unsaved.get(&normal);
        let bytes =
            unsaved.map_or_else(|| self.assets.source().read(&normal), |text| Ok(text.clone().into()));
        let bytes = bytes.map_err(|error| fault(&error))?;
        let text = String::from_utf8_lossy(&bytes);
        let mut scene =
            text::read_scene(&diorama_components::registry(), text.trim_start_matches('\u{feff}'))
                .map_err(|error| fault(&error))?;
        let (source, folder) = (self.assets.source(), bulk::folder_of(&normal));
        for name in source.list(&folder).into_iter().filter(|_| unsaved.is_none()) {
            let bytes = source.read(&paths::join(&folder, &name)).map_err(|error| fault(&error))?;
            let region = (name, String::from_utf8_lossy(&bytes).into_owned());
            scene.supply_region_files([region]).map_err(|error| fault(&error))?;
        }
        for inner in scene.prefab_paths().cloned().collect::<Vec<_>>() {
            if paths::normalize(inner.as_str()).is_some_and(|path| !source.exists(&path)) {
                scene.set_prefab(&inner, Err("the file is missing".into()));
                continue;
            }
            if !prefabs.contains_key(inner.as_str()) {
                let prefab = self.read(inner.as_str(), prefabs, depth + 1)?;
                prefabs.insert(inner.as_str().to_owned(), Arc::new(prefab));
            }
            scene.set_prefab(&inner, Ok(prefabs[inner.as_str()].clone()));
        }
        Ok(scene)
    }
}
