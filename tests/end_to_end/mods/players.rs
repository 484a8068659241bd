use serde_json::{Value, json};

use super::write_manifest;
use crate::support::{MAIN, Run, Sandbox, assert_mentions};

/// The names of the objects after a few steps of the exported game, and what it printed.
fn play(project: &Sandbox, executable: &Value) -> (Vec<String>, String) {
    let mut game = project.command(executable.as_str().unwrap());
    let run = Run::of(game.args(["--headless", "--steps", "3", "--dump", "dump.json"])).succeeds();
    let dump: Value = serde_json::from_str(&project.read("dump.json")).unwrap();
    let names = dump["objects"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned());
    let mut names: Vec<String> = names.collect();
    names.sort();
    (names, run.stderr)
}

#[test]
fn a_game_that_opts_in_takes_assets_scenes_and_scripts_from_its_players_mods() {
    let project = Sandbox::empty();
    project.write("name.txt", "Plain");
    project.write(
        "hero.luau",
        "return { start = function(self) self.object.name = assets.text('name.txt') end }",
    );
    project.diorama("object create Hero").succeeds();
    project.diorama("script attach /Hero hero.luau").succeeds();
    let executable = project.json("game export ../out")["executable"].take();

    let mods = project.outside("out/mods").display().to_string();
    write_manifest(&project, &format!("{mods}/base"), "Z.Base", json!({"game_scripts": ["extra/pet.luau"]}));
    project.write(&format!("{mods}/base/game/name.txt"), "Base");
    project.write(
        &format!("{mods}/base/game/extra/pet.luau"),
        "return { start = function() game.create('Pet') end }",
    );
    write_manifest(&project, &format!("{mods}/lost"), "B.Lost", json!({"dependencies": {"No.Such": "*"}}));
    project.write(&format!("{mods}/lost/game/hero.luau"), "error('never')");
    write_manifest(&project, "top", "A.Top", json!({"dependencies": {"Z.Base": "*"}}));
    project.write("top/game/name.txt", "Top");
    project.diorama(&format!("mod pack top {mods}/top.zip")).succeeds();
    assert_eq!(play(&project, &executable), (vec!["Plain".into()], String::new()));

    project.diorama("config set export.allow_mods true").succeeds();
    project.diorama("game export ../out").succeeds();
    let (names, printed) = play(&project, &executable);
    assert_eq!(names, ["Pet", "Top", "Z.Base"]);
    assert_mentions(&printed, &["Loaded the mod A.Top 1.0.0", "B.Lost is not loaded: it needs No.Such"]);

    // A mod's scene may name native code, which the game never loads.
    project.write("spin.cpp", "");
    project.diorama("object create Extra").succeeds();
    project.diorama("script attach /Extra spin.cpp").succeeds();
    project.write(&format!("{mods}/base/game/spin.cpp{}", std::env::consts::DLL_SUFFIX), "no library");
    project.write(&format!("{mods}/base/game/{MAIN}"), project.read(MAIN));
    let (names, printed) = play(&project, &executable);
    assert_eq!(names, ["Extra", "Pet", "Top", "Z.Base"]);
    assert_mentions(&printed, &["spin.cpp: it is missing, or has not been compiled"]);

    project.write(&format!("{mods}/base/game/{MAIN}"), "{ broken");
    let (names, printed) = play(&project, &executable);
    assert_eq!(names, ["Pet", "Top", "Z.Base"]);
    assert_mentions(&printed, &["a mod's scene is not loaded", MAIN]);
}
