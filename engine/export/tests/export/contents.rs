use std::{fs, sync::Arc};

use diorama_export::ExportError;
use diorama_game::pack;
use diorama_scene::text;
use serde_json::json;

use crate::project::{Project, scene, showing};

#[test]
fn the_game_holds_only_what_it_uses_and_opens_without_the_project() {
    let project = Project::new();
    let mut level =
        scene(json!({ "a": { "prefab": "a.prefab.json", "active": false }, "b": { "Model": {} } }));
    let prefab =
        scene(json!({ "root": {}, "part": { "parent": "root", "Model": { "source": "assets/a.gltf" } } }));
    level.set_prefab(&"a.prefab.json".into(), Ok(Arc::new(prefab)));

    let exported = project.export("My Game", &level).unwrap();
    let output = project.output();
    let expected = ["My Game", "data/game.json", "data/game.pack", "data/third-party-notices.txt"];
    assert_eq!(project.packed(), ["main.scene.json", "files/assets/a.bin", "files/assets/a.gltf"]);
    assert_eq!(output.keys().collect::<Vec<_>>(), expected);
    assert_eq!((exported.files, exported.bytes), (4, output.values().map(|file| file.len() as u64).sum()));
    assert!(
        exported.warnings.is_empty() && exported.executable.is_absolute() && exported.executable.is_file()
    );

    fs::remove_dir_all(project.path("project")).unwrap();
    let (manifest, game) = pack::open(&project.path("out")).unwrap();
    assert_eq!((&*manifest.name, manifest.window.width), ("My Game", 640));
    assert_eq!(
        game.dump()["objects"],
        level.walk().map(|object| level.describe(object)).collect::<serde_json::Value>()
    );
    assert_eq!(game.assets().model("assets/a.gltf").triangle_count, 1);
}

#[test]
fn a_missing_or_broken_model_is_a_warning_and_a_placeholder() {
    let project = Project::new();
    project.write("project/broken.glb", "not a model");
    for source in ["missing.glb", "broken.glb", "../runtime"] {
        let warnings = project.export("Game", &showing(source)).unwrap().warnings;
        assert!(matches!(&*warnings, [only] if only.contains(source)), "{warnings:?}");
        assert_eq!(project.packed(), ["main.scene.json"]);
        assert!(pack::open(&project.path("out")).unwrap().1.assets().model(source).problem.is_some());
    }
}

#[test]
fn any_name_gives_an_executable_inside_the_folder() {
    let project = Project::new();
    let cases = [
        ("../a/b: c?", "_a_b_ c_"),
        ("..", "Game"),
        ("Data", "Play Data"),
        ("con.1", "Play con.1"),
        ("Új", "Új"),
    ];
    for (name, file) in cases {
        let executable = project.export(name, &scene(json!({}))).unwrap().executable;
        assert_eq!(executable, project.path("out").canonicalize().unwrap().join(file));
    }
    assert!(project.export(&"é".repeat(500), &scene(json!({}))).unwrap().executable.is_file());
}

#[test]
fn only_a_runtime_of_this_pack_version_is_taken() {
    let project = Project::new();
    let export = || project.export("Game", &scene(json!({}))).unwrap_err();
    project.write("runtime", pack::RUNTIME_STAMP.replace(&pack::VERSION.to_string(), "99"));
    assert!(matches!(export(), ExportError::OtherVersion { version: 99, .. }));
    project.write("runtime", "some other program");
    assert!(matches!(export(), ExportError::NotARuntime(_)));
    fs::remove_file(project.path("runtime")).unwrap();
    assert!(export().to_string().contains("cargo build -p diorama-runtime"));
    assert!(!project.path("out").exists());
}

#[test]
fn a_game_with_a_missing_or_damaged_file_names_it() {
    for file in ["game.json", "game.pack"] {
        let project = Project::new();
        project.export("Game", &showing("assets/a.gltf")).unwrap();
        let complaint = || pack::open(&project.path("out")).err().unwrap().to_string();
        project.write(&format!("out/data/{file}"), "{");
        assert!(complaint().contains(file) && complaint().contains("damaged"), "{}", complaint());
        fs::remove_file(project.path(&format!("out/data/{file}"))).unwrap();
        assert!(complaint().contains(file) && complaint().contains("missing"), "{}", complaint());
    }
}

#[test]
fn a_scene_with_open_conflicts_is_refused() {
    let [base, ours, theirs] = ["a", "b", "c"].map(|source| text::write_scene(&showing(source)));
    let registry = diorama_components::registry();
    let merged = diorama_merge::merge(&registry, &base, &ours, &theirs).unwrap();
    let error =
        Project::new().export("Game", &text::read_scene(&registry, &merged.text).unwrap()).unwrap_err();
    assert!(
        matches!(&error, ExportError::OpenConflicts(title) if title.ends_with("Model.source")),
        "{error}"
    );
}
