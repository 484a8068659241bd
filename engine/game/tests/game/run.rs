use std::sync::Arc;

use diorama_assets::Assets;
use diorama_game::{Game, Setup};
use diorama_scene::{Scene, text};
use glam::Vec3;
use serde_json::{Value, json};

/// A game in a folder of files. Its objects are named after their ids.
pub struct Run {
    pub game: Game,
    pub authored: Scene,
    folder: tempfile::TempDir,
}

pub fn scene_text(mut objects: Value) -> String {
    for (id, object) in objects.as_object_mut().unwrap() {
        object["name"] = json!(id);
    }
    json!({ "format": text::FORMAT, "version": 1, "objects": objects }).to_string()
}

/// The component that runs `NAME.luau`.
pub fn script(name: &str, fields: Value) -> Value {
    json!({ "attached": { name: { "source": format!("{name}.luau"), "fields": fields } } })
}

pub fn floor() -> Value {
    json!({ "Transform": { "position": [0, -0.5, 0], "scale": [200, 1, 200] }, "Collider": {} })
}

impl Run {
    pub fn new(objects: Value, files: &[(&str, &str)]) -> Run {
        Run::bound(&scene_text(objects), files, json!({}))
    }

    /// With actions of its own, as `project.json` gives them.
    pub fn bound(scene: &str, files: &[(&str, &str)], input: Value) -> Run {
        let (folder, bindings) = (tempfile::tempdir().unwrap(), serde_json::from_value(input).unwrap());
        let authored = text::read_scene(&diorama_components::registry(), scene).unwrap();
        let prefabs = files
            .iter()
            .map(|(path, _)| path.to_string())
            .filter(|it| it.ends_with(".prefab.json"))
            .collect();
        let setup = Setup { scene_path: "main.scene.json".into(), prefabs, bindings, ..Setup::default() };
        let game = Game::start(authored.snapshot(), Arc::new(Assets::new(folder.path())), setup);
        let run = Run { game, authored, folder };
        files.iter().for_each(|(path, text)| run.write(path, text));
        run
    }

    /// One object, `it`, with one script, `a.luau`.
    pub fn of(source: &str) -> Run {
        Run::new(json!({ "it": { "Scripts": script("a", json!({})) } }), &[("a.luau", source)])
    }

    /// A script's text goes between the lines that make and return its table, `S`, and starts on line 1.
    pub fn write(&self, path: &str, text: &str) {
        let text =
            if path.ends_with(".luau") { format!("local S = {{}} {text}\nreturn S") } else { text.into() };
        diorama_project::write_atomically(&self.folder.path().join(path), text.as_bytes()).unwrap();
    }

    /// What scripts print in these steps, without the place, and their errors whole.
    pub fn steps(&mut self, count: u32) -> Vec<String> {
        (0..count).for_each(|_| self.game.step());
        self.game.scene().check_invariants().unwrap();
        let text = |event: diorama_diagnostics::Event| match event.code.as_str() {
            "script.log" => event.message.split_once(": ").unwrap().1.to_owned(),
            _ => event.message,
        };
        self.game.take_events().into_iter().map(text).collect()
    }

    pub fn position(&self, id: &str) -> Vec3 {
        let scene = self.game.scene();
        scene.world(scene.find(id.parse().unwrap()).unwrap()).translation.into()
    }

    pub fn patch(&mut self, id: &str, patch: Value) {
        let scene = self.game.scene_mut();
        let edit = scene.patch_edit(scene.find(id.parse().unwrap()).unwrap(), patch.as_object().unwrap());
        scene.apply(&edit.unwrap()).unwrap();
    }
}
