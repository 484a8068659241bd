//! The data that is kept beside a scene's file goes wherever its object and its scene go.

use std::collections::BTreeMap;

use super::*;
use crate::support::{MAIN, Run, Sandbox, files_under};

pub fn regions(project: &Sandbox) -> BTreeMap<String, String> {
    let names = files_under(&project.root.join("scenes")).into_iter().filter(|name| name.ends_with(".bulk"));
    names.map(|name| (name.clone(), project.read(&format!("scenes/{name}")))).collect()
}

/// A saved hill at the origin, and its height.
fn hill() -> (Sandbox, f32) {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.ask("terrain.create");
    batch.create("/Trees", json!({"Scatter": {}}));
    batch.sculpt("raise", [0.0; 2], 20.0);
    batch.ask("scene.save");
    let height = batch.height(0.0, 0.0);
    batch.finish().succeeds();
    (project, height)
}

#[test]
fn branches_that_sculpt_and_scatter_in_different_places_merge_cleanly() {
    let (project, hill) = hill();
    project.git("init -b theirs").succeeds();
    project.diorama("git setup").succeeds();
    let commit = || ["add --all", "commit -m Edit"].map(|words| project.git(words).succeeds());
    commit();
    project.git("branch ours").succeeds();
    // Side by side, so that both change the same rows of the same files.
    let copies = [("theirs", 10), ("ours", 28)].map(|(branch, x)| {
        project.git(&format!("switch {branch}")).succeeds();
        project.json(&format!("terrain sculpt /Terrain --points {x},0,40 --radius 8 --strength 1"));
        let painted = project.json(&format!("scatter paint /Trees --points {x},0,40 --radius 8"));
        commit();
        painted["copies"].as_u64().unwrap()
    });
    project.git("merge theirs").succeeds();

    let mut batch = project.batch();
    assert_eq!([[0.0, 0.0], [10.0, 40.0], [28.0, 40.0]].map(|[x, z]| batch.height(x, z)), [hill, 1.2, 1.2]);
    let left = batch.call("scatter.erase", json!({"object": "/Trees", "points": [[28, 0, 40]], "radius": 9}));
    assert!(copies[1] > 0 && left["copies"] == copies[0] && copies[0] > 0);
    batch.ask("history.undo");
    batch.ask("scene.save");
    assert_eq!(project.git("status --porcelain").succeeds().stdout, "");
}

#[test]
fn unsaved_strokes_outlive_a_crash_and_undoing_them_gives_the_same_files() {
    let (project, hill) = hill();
    let saved = regions(&project);
    let mut editor = project.editor();
    editor.sculpt("raise", [0.0; 2], 20.0);
    drop(editor);

    let mut editor = project.editor();
    assert_eq!(editor.height(0.0, 0.0), 2.0 * hill);
    editor.ask("scene.save");
    assert_ne!(regions(&project), saved);
    editor.call("object.delete", json!({"objects": ["/Terrain"]}));
    editor.ask("scene.save");
    assert!(regions(&project).is_empty());
    (0..2).for_each(|_| drop(editor.ask("history.undo")));
    editor.ask("scene.save");
    assert_eq!(regions(&project), saved);
}

#[test]
fn heights_go_into_copies_prefabs_and_moved_scenes() {
    let (project, hill) = hill();
    let mut batch = project.batch();
    let height_of = |batch: &mut crate::support::Batch, object: &Value| {
        vector(&batch.call("terrain.sample", json!({"object": object, "point": [0, 0, 0]}))["point"]).y
    };
    let copy = batch.call("object.duplicate", json!({"objects": ["/Terrain"]}))["ids"][0].take();
    batch.sculpt("raise", [0.0; 2], 20.0);
    batch.call("prefab.create", json!({"object": copy, "path": "hill.prefab.json"}));
    batch.place("hill.prefab.json", "Placed");
    batch.set("/Placed", "Transform.position", json!([-64, 0, -64]));
    batch.ask("scene.save");
    batch.finish().succeeds();

    project.json(&format!("asset move {MAIN} levels/one.scene.json"));
    assert!(!project.root.join("scenes/main.scene.bulk").exists());
    let mut batch = project.batch();
    batch.open_scene("levels/one.scene.json");
    assert_eq!(
        [json!("/Terrain"), copy, json!("/Placed")].map(|it| height_of(&mut batch, &it)),
        [2.0 * hill, hill, hill]
    );
}

#[test]
fn a_region_file_may_have_windows_line_ends_and_a_broken_one_is_named_with_its_line() {
    let (project, hill) = hill();
    let (name, text) = regions(&project).pop_first().unwrap();
    let path = format!("scenes/{name}");
    project.write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(project.batch().height(0.0, 0.0), hill);
    project.write(&path, text.replacen(": ", ": x", 1));
    project.diorama("object list").exits(1, &[&path, "line 2"]);
}

#[test]
fn a_box_rests_on_the_sculpted_ground_in_play_and_in_the_exported_game() {
    let (project, _) = hill();
    let mut batch = project.batch();
    batch.call(
        "terrain.sculpt",
        json!({"object": "/Terrain", "mode": "flatten", "points": [[0, 5, 0]], "strength": 1}),
    );
    batch.create("/Box", json!({"Transform": {"position": [0, 7, 0]}, "Collider": {}, "RigidBody": {}}));
    batch.ask("scene.save");
    batch.ask("play.start");
    batch.step(120);
    assert_about(batch.world_position("/Box").y, 5.5, 0.02);
    let played = batch.everything();
    drop(batch);
    let game = project.json("game export ../out")["executable"].take();
    Run::of(project.command(game.as_str().unwrap()).args([
        "--headless",
        "--steps",
        "120",
        "--dump",
        "../dump.json",
    ]))
    .succeeds();
    assert!(
        serde_json::from_str::<Value>(&project.read("../dump.json")).unwrap()["objects"] == json!(played)
    );
}
