//! Which crate may know which.

use std::{
    collections::{BTreeMap, BTreeSet},
    process::Command,
};

use crate::support::{Run, repository};

/// From the bottom up. A crate depends only on its own layer and those below.
const LAYERS: [(&str, &[&str]); 6] = [
    ("Core", &["diagnostics", "notices", "scene"]),
    (
        "Data",
        &[
            "assets",
            "camera",
            "canvas",
            "draw",
            "tiles",
            "components",
            "config",
            "geometry",
            "mods",
            "native",
            "pages",
            "project",
            "shapes",
        ],
    ),
    (
        "Systems",
        &[
            "animation",
            "particles",
            "audio",
            "display",
            "hud",
            "navigation",
            "physics",
            "render",
            "script",
            "turns",
            "webui",
        ],
    ),
    ("Play", &["game", "runtime"]),
    (
        "Authoring",
        &[
            "commands",
            "export",
            "files",
            "import",
            "merge",
            "modelling",
            "terminal",
            "toolchains",
            "workspace",
        ],
    ),
    ("Programs", &["editor", "tests"]),
];

/// What a crate must not reach, even through others, beyond what the layers rule out.
const STRANGERS: [(&str, &[&str]); 11] = [
    ("game", &["webui"]),
    ("turns", &["scene"]),
    ("audio", &["physics", "render", "script"]),
    ("script", &["audio", "physics", "render"]),
    ("commands", &["wgpu", "components", "export", "import", "merge", "workspace"]),
    ("import", &["wgpu"]),
    ("merge", &["project", "commands"]),
    ("render", &["winit", "physics"]),
    ("physics", &["render", "wgpu"]),
    ("geometry", &["assets", "project"]),
    ("scene", &["tempfile", "notify"]),
];

fn layer(name: &str) -> Option<usize> {
    LAYERS.iter().position(|(_, crates)| crates.contains(&name))
}

/// Each crate of the workspace with all that it is built on, directly or through other crates of the workspace.
fn reach() -> BTreeMap<String, BTreeSet<String>> {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let metadata =
        Run::of(Command::new(env!("CARGO")).current_dir(repository()).args(arguments)).succeeds().json();
    let name = |package: &serde_json::Value| package["name"].as_str().unwrap().replace("diorama-", "");
    let direct: BTreeMap<String, Vec<String>> = (metadata["packages"].as_array().unwrap().iter())
        .map(|package| {
            let dependencies = package["dependencies"].as_array().unwrap().iter();
            (name(package), dependencies.filter(|it| it["kind"] != "dev").map(name).collect())
        })
        .collect();
    let reached_from = |start: &String| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(next) = pending.pop() {
            pending
                .extend(direct.get(next).into_iter().flatten().filter(|it| reached.insert(it.to_string())));
        }
        reached
    };
    direct.keys().map(|name| (name.clone(), reached_from(name))).collect()
}

#[test]
fn dependencies_point_downward() {
    let reach = reach();
    for (name, reached) in &reach {
        let own = layer(name).unwrap_or_else(|| panic!("give {name} a layer in this test"));
        for other in reached.iter().filter(|other| reach.contains_key(*other)) {
            assert!(layer(other) <= Some(own), "{name}, in {}, depends on {other}", LAYERS[own].0);
        }
        assert!(own >= layer("render").unwrap() || !reached.contains("wgpu"), "{name} depends on the GPU");
        assert_eq!(reached.contains("rapier3d"), name == "physics" || reached.contains("physics"), "{name}");
    }
    for (name, strangers) in STRANGERS {
        for stranger in strangers {
            assert!(!reach[name].contains(*stranger), "{name} depends on {stranger}");
        }
    }
}

#[test]
fn an_exported_game_holds_no_authoring_code() {
    let runtime = &reach()["runtime"];
    assert!(runtime.contains("game"));
    let authoring: Vec<_> = runtime.iter().filter(|name| layer(name) >= layer("workspace")).collect();
    assert!(authoring.is_empty(), "the runtime depends on {authoring:?}");
}

#[test]
fn only_the_editor_knows_egui() {
    let knows_egui =
        |reached: &BTreeSet<String>| reached.iter().any(|it| it.contains("egui") || it == "eframe");
    let users: Vec<_> =
        reach().into_iter().filter(|(_, reached)| knows_egui(reached)).map(|it| it.0).collect();
    assert!(users.contains(&"editor".to_owned()));
    assert!(users.iter().all(|name| layer(name) == layer("editor")), "{users:?} depend on egui");
}
