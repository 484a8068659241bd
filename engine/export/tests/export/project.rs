use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use diorama_assets::Assets;
use diorama_export::{Export, ExportError, Exported, export_game};
use diorama_game::pack;
use diorama_scene::{Scene, text};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A project with two one-triangle models, `assets/a.gltf` and `assets/b.gltf`, and a file that passes for a runtime.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Project {
        let project = Project(tempfile::Builder::new().prefix("Új Mappa (6)").tempdir().unwrap());
        project.write("runtime", format!("code {} code", pack::RUNTIME_STAMP));
        for name in ["a", "b"] {
            let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
            project.write(&format!("project/assets/{name}.bin"), corners.as_flattened());
            let model = json!({
                "asset": { "version": "2.0" },
                "scenes": [{ "nodes": [0] }],
                "nodes": [{ "mesh": 0 }],
                "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
                "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
                "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
                "buffers": [{ "uri": format!("{name}.bin"), "byteLength": 36 }],
            });
            project.write(&format!("project/assets/{name}.gltf"), model.to_string());
        }
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        diorama_project::write_atomically(&self.path(path), contents.as_ref()).unwrap();
    }

    pub fn export(&self, name: &str, scene: &Scene) -> Result<Exported, ExportError> {
        self.with(name, scene, export_game)
    }

    /// The usual export, for `run` to vary.
    pub fn with<T>(&self, name: &str, scene: &Scene, run: impl FnOnce(&Export<'_>) -> T) -> T {
        run(&Export {
            unsaved: &Default::default(),
            name,
            version: "",
            icon: None,
            window: diorama_project::WindowSettings { width: 640, height: 480, ..Default::default() },
            input: &Default::default(),
            scene,
            scene_path: "main.scene.json",
            project_files: &[],
            assets: &Assets::new(self.path("project")),
            project_root: &self.path("project"),
            out: &self.path("out"),
            runtime: Some(&self.path("runtime")),
            progress: &Default::default(),
            compiler: None,
            allows_mods: false,
        })
    }

    /// The names in the pack.
    pub fn packed(&self) -> Vec<String> {
        let pack = zip::ZipArchive::new(fs::File::open(self.path("out/data/game.pack")).unwrap()).unwrap();
        pack.file_names().map(|name| name.unwrap().into_owned()).collect()
    }

    /// Every file in the output folder.
    pub fn output(&self) -> BTreeMap<String, Vec<u8>> {
        fn collect(folder: &Path, prefix: &str, files: &mut BTreeMap<String, Vec<u8>>) {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let name = format!("{prefix}{}", entry.file_name().display());
                match fs::read(entry.path()) {
                    Ok(contents) => drop(files.insert(name, contents)),
                    Err(_) => collect(&entry.path(), &format!("{name}/"), files),
                }
            }
        }
        let mut files = BTreeMap::new();
        collect(&self.path("out"), "", &mut files);
        files
    }
}

pub fn scene(objects: Value) -> Scene {
    let file = json!({ "format": text::FORMAT, "version": 1, "objects": objects });
    text::read_scene(&diorama_components::registry(), &file.to_string()).unwrap()
}

pub fn showing(source: &str) -> Scene {
    scene(json!({ "a": { "Model": { "source": source } } }))
}
