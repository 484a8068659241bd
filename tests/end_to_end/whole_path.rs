//! From an empty project to a game that runs without it.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Client, MAIN, Run, Sandbox, assert_mentions, corpus, packed_files};

fn play(project: &Sandbox) -> Vec<Value> {
    let mut batch = project.batch();
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": 240}));
    batch.everything()
}

fn export(project: &Sandbox, folder: &str) -> String {
    let exported = project.json(&format!("game export --out ../{folder}"));
    let executable = exported["executable"].as_str().unwrap();
    assert!(Path::new(executable).is_absolute());
    assert_eq!(Path::new(executable).file_stem(), project.root.file_name());
    executable.to_owned()
}

fn run_game(project: &Sandbox, executable: &str, options: &[&str]) -> Vec<Value> {
    let dump = project.outside("dump.json");
    let mut game = project.command(executable);
    let run = Run::of(game.args(["--headless", "--steps", "240", "--dump"]).arg(&dump).args(options));
    assert!(!run.succeeds().stderr.contains("warning"));
    let mut dump: Value = serde_json::from_slice(&fs::read(dump).unwrap()).unwrap();
    serde_json::from_value(dump["objects"].take()).unwrap()
}

/// Builds a level in which crates fall on a floor, and gives the files of its exported game.
fn build_play_and_export(project: &Sandbox, [floor, falling, unused]: [&str; 3]) -> Vec<String> {
    let mut batch = project.batch();
    let add = |object: &str, component: &str| json!({"object": object, "component": component});
    batch.place(floor, "Floor");
    batch.call("component.add", add("/Floor", "Collider"));
    batch.set("/Floor", "Transform.scale", json!([8, 1, 8]));
    batch.place(falling, "Crate");
    batch.call("component.add", add("/Crate", "Collider"));
    batch.call("component.add", add("/Crate", "RigidBody"));
    batch.call(
        "object.transform",
        json!({"objects": ["/Crate"], "translate": [0, 4, 0], "rotate": [20, 30, 10]}),
    );
    batch.call("prefab.create", json!({"object": "/Crate", "path": "prefabs/crate.prefab.json"}));
    batch.call("object.duplicate", json!({"objects": ["/Crate"], "offset": [0.3, 2, 0]}));
    batch.call("asset.place", json!({"path": unused}));
    batch.ask("history.undo");
    batch.ask("scene.save");
    let built = batch.everything();
    batch.finish().succeeds();
    assert_eq!(project.batch().everything(), built);

    let (played, game) = (play(project), export(project, "first"));
    let height = played[1]["world_matrix"][13].as_f64().unwrap();
    assert!((0.3..2.0).contains(&height), "the crate should rest on the floor, not at {height}");
    project.json("object transform /Crate --translate 0.01,0,0");
    let (played_after_nudge, nudged_game) = (play(project), export(project, "second"));
    assert_ne!(played_after_nudge[2]["world_matrix"], played[2]["world_matrix"]);

    fs::remove_dir_all(&project.root).unwrap();
    assert_eq!(run_game(project, &game, &["--screenshot", "shot.png"]), played);
    assert_eq!(run_game(project, &nudged_game, &[]), played_after_nudge);
    let shot = image::open(project.outside("shot.png")).unwrap().to_rgb8();
    assert_ne!(shot.get_pixel(shot.width() / 2, shot.height() / 2), shot.get_pixel(0, shot.height() / 2));
    packed_files(&project.outside("first"))
}

fn assets_among(files: &[String]) -> Vec<&str> {
    files
        .iter()
        .filter(|file| file.starts_with("assets/"))
        .filter_map(|file| file.rsplit('/').next())
        .collect()
}

#[test]
fn a_level_of_corpus_kit_pieces_plays_the_same_in_the_editor_and_as_a_game() {
    let project = Sandbox::empty();
    let pieces =
        ["platformer/models/platform-large", "platformer/models/brick", "city/models/grass"].map(|name| {
            let source = corpus().join(format!("kit/{name}.glb"));
            project.batch().call("asset.import", json!({"source": source}))["path"]
                .as_str()
                .unwrap()
                .to_owned()
        });
    let files = build_play_and_export(&project, pieces.each_ref().map(String::as_str));
    assert_eq!(assets_among(&files), ["colormap.png", "brick.glb", "platform-large.glb"]);
}

#[test]
fn a_level_of_built_in_shapes_plays_the_same_in_the_editor_and_as_a_game() {
    let project = Sandbox::new("Új Mappa (6)", "empty");
    project.write_triangle("../unused.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let unused = project.json("asset import ../unused.gltf")["path"].take();
    let files = build_play_and_export(&project, ["builtin:cube", "builtin:cube", unused.as_str().unwrap()]);
    assert_eq!(assets_among(&files), [""; 0]);
    assert!(!files.iter().any(|file| file.contains("log") || file.contains("prefab")), "{files:?}");
}

#[test]
fn a_path_in_the_wrong_letter_case_is_reported_and_is_the_same_in_the_editor_and_the_game() {
    let project = Sandbox::empty();
    project.write_triangle("props/a.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    project.json("object create Prop Model.source=Props/a.gltf");
    assert_mentions(&project.diorama("check").exits(1, &[]).stdout, &["letter case", "props/a.gltf"]);

    let is_drawn = project.json("scene stats")["triangles"] == 1;
    let warnings = project.json("game export ../out")["warnings"].to_string();
    assert_eq!(assets_among(&packed_files(&project.outside("out"))).contains(&"a.gltf"), is_drawn);
    assert_eq!(warnings.contains("Props/a.gltf"), !is_drawn);
    assert_mentions(&project.read(MAIN), &["Props/a.gltf"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_game_opens_a_window_of_the_projects_size_and_says_what_to_do_without_a_display() {
    let project = Sandbox::starter();
    project.json("config set window.width 320");
    let game = export(&project, "out");
    Run::of(&mut project.command(&game)).exits(1, &["no display", "--headless"]);

    // The time limit only turns a hang into a failure.
    let script = r#""$0" & timeout 120 xdotool search --sync --name '^game$' getwindowgeometry; kill $!"#;
    let shown = Run::of(project.command("xvfb-run").args(["-a", "sh", "-c", script, &game])).succeeds();
    assert_mentions(&shown.stdout, &["320x720"]);
}

#[test]
#[cfg(target_os = "linux")]
fn in_the_games_window_a_text_field_takes_a_paste_and_no_letter_of_a_shortcut() {
    let project = Sandbox::empty();
    project.write(
        "name.luau",
        "return { submitted = function(_, it) print(`[{it.TextField.text}]`) game.quit() end }",
    );
    project.run_lines(
        "config set window.width 320
        object create Name Widget.takes_focus=true TextField.text=old
        script attach /Name name.luau",
    );
    let game = export(&project, "out");
    // The time limits only turn a hang into a failure.
    let script = r#"printf 'Zoë' | xclip -selection clipboard >/dev/null 2>&1
        timeout 240 "$0" 2>&1 &
        window=$(timeout 120 xdotool search --sync --onlyvisible --name '^game$')
        xdotool windowfocus --sync "$window" key ctrl+a ctrl+c ctrl+v space v Return
        wait $!"#;
    let shown = Run::of(project.command("xvfb-run").args(["-a", "sh", "-c", script, &game])).succeeds();
    assert_mentions(&shown.stdout, &["[Zoë v]"]);
}
