use serde_json::{Value, json};

use super::write_manifest;
use crate::support::{Client, Run, Sandbox, assert_mentions, program};

/// `body` is the inside of its table.
fn write_mod(project: &Sandbox, id: &str, mut more: Value, body: &str) {
    more["editor"] = "main.luau".into();
    write_manifest(project, &format!("mods/{id}"), id, more);
    project.write(&format!("mods/{id}/main.luau"), format!("return {{ {body} }}"));
}

/// `ID state problem` for each.
fn states(client: &mut impl Client) -> Vec<String> {
    let line =
        |it: &Value| ["id", "state", "problem"].map(|key| it[key].as_str().unwrap_or_default()).join(" ");
    client.ask("mod.list")["mods"].as_array().unwrap().iter().map(|it| line(it).trim().to_owned()).collect()
}

/// Packs an example on an author's machine, and gives the project of a user who has installed it.
fn with_example(id: &str) -> Sandbox {
    let (author, user) = (Sandbox::empty(), Sandbox::new("mi juego ñ", "empty"));
    author.copy_in(&format!("examples/mods/{id}"), "mi mod");
    let package = user.outside("el paquete.zip");
    author.trusted_batch().call("mod.pack", json!({"source": "mi mod", "out": package}));
    user.batch().call("mod.install", json!({"source": package}));
    user
}

#[test]
fn the_luau_example_is_packed_installed_and_used_with_undo() {
    let project = with_example("Diorama.Renamer");
    let mut batch = project.batch();
    let selection = [batch.cube("/A", [0.0; 3]), batch.cube("/B", [0.0; 3])];
    let run = json!({"id": "Diorama.Renamer", "command": "rename", "arguments": {"stem": "Año"}, "selection": selection});
    assert_eq!(
        (batch.call("mod.run", run.clone())["result"].take(), batch.names()),
        (json!(2), vec!["Año 1".into(), "Año 2".into()])
    );
    assert_eq!(batch.ask("history.undo")["label"], "Number the selection");
    assert_eq!(batch.names(), ["A", "B"]);

    let panel =
        |input| json!({"id": "Diorama.Renamer", "panel": "show", "input": input, "selection": selection});
    let shown =
        batch.call("mod.panel", panel(json!({"First number": 7, "Separator": "dash", "Three digits": true})));
    assert_eq!(shown["widgets"].as_array().unwrap().last().unwrap()["label"], "B becomes Prop-008");
    batch.refuses("mod.panel", panel(json!({"Rename them": true, "Colour": 1})), &["no widget \"Colour\""]);
    batch.refuses("mod.panel", panel(json!({"Separator": "comma"})), &["Separator cannot take \"comma\""]);
    assert_eq!(batch.names(), ["A", "B"]);
    batch.call("mod.panel", panel(json!({"Rename them": true})));
    assert_eq!(batch.names(), ["Prop-007", "Prop-008"]);

    batch.call("mod.disable", json!({"id": "Diorama.Renamer"}));
    batch.refuses("mod.run", run.clone(), &["it is disabled"]);
    assert_eq!(batch.ask("mod.list")["mods"][0]["panels"], json!([]));
    batch.call("mod.enable", json!({"id": "Diorama.Renamer"}));
    batch.call("mod.run", run);
    assert_eq!(batch.names(), ["Año 1", "Año 2"]);
}

#[test]
fn the_native_example_is_built_into_its_package_and_runs_with_no_compiler_once_it_is_trusted() {
    let project = with_example("Diorama.Stairs");
    let bare =
        |words: &str| Run::of(project.command(program("diorama")).env("PATH", "").args(words.split(' ')));
    // The project's trust does not reach the user's mods.
    bare("project trust").succeeds();
    bare("mod run Diorama.Stairs build").exits(1, &["mod trust Diorama.Stairs"]);
    bare("mod trust Diorama.Stairs").succeeds();
    bare("mod run Diorama.Stairs build steps=0")
        .exits(1, &["Diorama.Stairs: a staircase needs at least one step"]);
    assert_eq!(project.json("scene stats")["objects"], 0);
    bare("mod run Diorama.Stairs build steps=3").succeeds();
    bare("mod panel Diorama.Stairs show Steps=2 Build=true").succeeds();
    assert_eq!(project.batch().names(), ["Stairs", "Step", "Step", "Step", "Stairs", "Step", "Step"]);
    bare("history undo").succeeds();
    assert_eq!(project.json("scene stats")["objects"], 4);

    let mut batch = project.batch();
    let package = project.outside("el paquete.zip");
    batch.refuses("mod.install", json!({"source": package}), &["--replace"]);
    batch.call("mod.install", json!({"source": package, "replace": true}));
    assert!(states(&mut batch)[0].starts_with("Diorama.Stairs untrusted"));
}

#[test]
fn each_template_works_and_a_compile_error_is_its_reason() {
    let project = Sandbox::empty();
    let mut batch = project.trusted_batch();
    for (id, language) in [("A.Luau", "luau"), ("B.Rust", "rust"), ("C.Cpp", "cpp")] {
        batch.call("mod.new", json!({"id": id, "language": language}));
        batch.call("mod.run", json!({"id": id, "command": "add_cubes", "arguments": {"count": 2}}));
        batch.call("mod.panel", json!({"id": id, "panel": "show", "input": {"Add cubes": true}}));
        assert_eq!(batch.names(), ["Cube"; 5], "{id}");
        batch.ask("scene.clear");
    }
    batch.refuses("mod.new", json!({"id": "A.Luau"}), &["exists already"]);
    project.replace_in("mods/C.Cpp/main.cpp", "double count", "duble count");
    assert!(states(&mut batch)[2].starts_with("C.Cpp failed main.cpp:6: "));
    assert_eq!(batch.ask("script.build")["paths"], json!([]));
}

#[test]
fn mods_start_after_their_dependencies_stop_before_them_and_can_ask_them() {
    let project = Sandbox::empty();
    let noisy =
        |more| format!("stop = function() print('stop') end, start = function() print('start') {more}");
    let base =
        noisy("editor.add_command('twice', 'Twice') end, twice = function(_, given) return given.n * 2 end");
    let top = noisy(
        "editor.add_command('go', 'Go') end, go = function() return editor.ask('Z.Base', 'twice', { n = 4 }) end",
    );
    write_mod(&project, "Z.Base", json!({}), &base);
    write_mod(&project, "A.Top", json!({"dependencies": {"Z.Base": "^1"}}), &top);
    let run = project.diorama("mod run A.Top go").succeeds();
    assert_eq!(run.stdout, "8\n");
    assert_eq!(
        run.stderr,
        "note: Z.Base: start\nnote: A.Top: start\nnote: A.Top: stop\nnote: Z.Base: stop\n"
    );
}

#[test]
fn a_broken_mod_takes_only_its_dependents_with_it_and_leaves_nothing_behind() {
    let project = Sandbox::starter();
    let adding = "go = function() end, start = function() editor.add_command('go', 'Go')";
    write_mod(&project, "A.Fine", json!({}), &format!("{adding} end"));
    write_mod(&project, "B.Throws", json!({}), &format!("{adding}\nerror('no') end"));
    write_mod(&project, "C.Above", json!({"dependencies": {"B.Throws": "*"}}), "");
    write_mod(&project, "D.Loops", json!({}), "start = function() while true do end end");
    write_mod(&project, "E.Edits", json!({}), "start = function() editor.run('scene.clear') end");
    project.write("mods/junk.zip", "not an archive");
    let mut batch = project.batch();
    let expected = [
        "A.Fine loaded",
        "B.Throws failed main.luau:2: no",
        "C.Above failed it needs B.Throws, which is not loaded",
        "D.Loops failed main.luau:1: it ran for too long",
        "E.Edits failed main.luau:1: editor.run: scene.clear can run only in a command",
        "junk.zip failed it is not a sound ZIP archive",
    ];
    let states = states(&mut batch);
    assert!(
        states.len() == 6 && states.iter().zip(expected).all(|(state, start)| state.starts_with(start)),
        "{states:#?}"
    );
    assert_eq!((batch.ask("mod.list")["mods"][1]["commands"].take(), batch.names().len()), (json!([]), 4));
}

#[test]
fn a_luau_mod_reaches_only_the_scene_and_its_own_files() {
    let project = Sandbox::starter();
    project.write("secret.luau", "return 1");
    let body = "start = function() editor.add_command('run', 'Run') editor.add_command('load', 'Load') end,
        run = function(_, given) editor.run('scene.clear') editor.run(given.method, given.parameters) end,
        load = function(_, given) return io or os or require(given.path) end";
    write_mod(&project, "A.Nosy", json!({}), body);
    let mut batch = project.batch();
    for (method, parameters) in [
        ("project.trust", json!({})),
        ("config.set", json!({"key": "toolchains.cxx", "value": "x", "user": true})),
        ("asset.export", json!({"out": "a.glb"})),
        ("mod.reload", json!({})),
    ] {
        let run = json!({"id": "A.Nosy", "command": "run", "arguments": {"method": method, "parameters": parameters}});
        batch.refuses("mod.run", run, &[method, "more than read or edit the scene"]);
    }
    assert_eq!(batch.names().len(), 4);
    let load = json!({"id": "A.Nosy", "command": "load", "arguments": {"path": "../../secret"}});
    batch.refuses("mod.run", load, &["not inside the mod"]);
}

#[test]
fn a_native_mod_that_crashed_is_held_back_until_it_changes() {
    let project = Sandbox::empty();
    project.diorama("mod new A.Bad --language cpp").succeeds();
    project.replace_in("mods/A.Bad/main.cpp", "editor::add_panel", "__builtin_trap(); editor::add_panel");
    assert_eq!(project.diorama("--trust mod list").code, None);
    assert_eq!(project.json("--trust mod list")["mods"][0]["state"], "crashed");
    project.replace_in("mods/A.Bad/main.cpp", "__builtin_trap(); ", "");
    assert_eq!(project.json("--trust mod list")["mods"][0]["state"], "loaded");
}

#[test]
fn mods_are_made_packed_and_switched_with_no_project() {
    let home = Sandbox::empty();
    std::fs::remove_dir_all(&home.root).unwrap();
    let folder = home.json("mod new Ada.Cubes")["path"].as_str().unwrap().to_owned();
    home.diorama(&format!("mod pack {folder} cubes.zip")).succeeds();
    std::fs::remove_dir_all(&folder).unwrap();
    home.diorama("mod install cubes.zip").succeeds();
    home.diorama("mod disable Ada.Cubes").succeeds();
    assert_mentions(&home.diorama("mod list").succeeds().stdout, &["Ada.Cubes", "0.1.0", "disabled"]);
    home.diorama("mod enable Ada.Cube").exits(1, &["there is no mod Ada.Cube", "Ada.Cubes"]);
    home.diorama("mod install missing.zip").exits(1, &["missing.zip"]);
    home.diorama("mod new Cubes").exits(1, &["Author.Name"]);
}
