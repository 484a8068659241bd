//! Prefabs as their files hold them, for the commands that git runs. Those must not open the project, since
//! that may recover edits and save them under git's hands.

use std::{collections::HashMap, sync::Arc};

use diorama_project::{Project, read_text};
use diorama_scene::{AssetRef, PrefabSource, Scene, text::read_scene};

use crate::prefabs::MAX_NESTING;

pub struct SavedPrefabs {
    /// Without one, every instance stays a placeholder.
    project: Option<Project>,
    known: HashMap<AssetRef, PrefabSource>,
}

impl SavedPrefabs {
    pub fn of(project: Option<Project>) -> SavedPrefabs {
        SavedPrefabs { project, known: HashMap::new() }
    }

    /// Gives the scene each of its prefabs that can be read.
    pub fn supply(&mut self, scene: &mut Scene) {
        self.supply_at(scene, 0);
    }

    fn supply_at(&mut self, scene: &mut Scene, depth: usize) {
        for path in scene.prefab_paths().cloned().collect::<Vec<_>>() {
            if !self.known.contains_key(&path) {
                // This also answers a prefab that contains itself.
                self.known.insert(path.clone(), Err("it cannot be read".into()));
                if let Some(mut prefab) = self.read(&path).filter(|_| depth < MAX_NESTING) {
                    self.supply_at(&mut prefab, depth + 1);
                    self.known.insert(path.clone(), Ok(Arc::new(prefab)));
                }
            }
            scene.set_prefab(&path, self.known[&path].clone());
        }
    }

    fn read(&self, path: &AssetRef) -> Option<Scene> {
        let file = self.project.as_ref()?.absolute(path.as_str()).ok()?;
        read_scene(&diorama_components::registry(), &read_text(&file).ok()?).ok()
    }
}
