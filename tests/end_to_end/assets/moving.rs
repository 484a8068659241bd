//! Moving files never breaks a level.

use std::fs;

use serde_json::json;

use super::{IMAGE, MATERIAL, MODEL, OTHER, PREFAB, assert_sound, contents, furnished, png, with_art};
use crate::support::{Batch, Client, MAIN, Run, Sandbox, program};

fn move_to(client: &mut impl Client, from: &str, to: &str) -> serde_json::Value {
    client.call("asset.move", json!({"from": from, "to": to}))
}

#[test]
fn whatever_moves_every_reference_follows_and_undo_gives_back_the_same_bytes() {
    let project = furnished();
    let (before, mut batch) = (contents(&project), project.batch());
    let stats = batch.ask("scene.stats");
    for (from, to) in [
        ("art", "Új kit/art (2)"),
        ("art/maps", "art/Maps"),
        ("art/models", "models"),
        (MODEL, "a#b.gltf"),
        ("art/models/sail.bin", "data/ten 10%.bin"),
        (IMAGE, "art/models/a b.png"),
        (MATERIAL, "x.material.json"),
        (PREFAB, "art/light.prefab.json"),
        (MAIN, "levels/one.scene.json"),
        ("scenes", "Scenes"),
    ] {
        assert_eq!(move_to(&mut batch, from, to)["paths"], json!([to]));
        assert_sound(&mut batch);
        assert_eq!(
            (batch.ask("scene.stats"), &batch.ask("history.list")["saved"]),
            (stats.clone(), &json!(true))
        );
        let moved = contents(&project);
        assert!(moved.keys().all(|file| !file.starts_with(from)), "{from}");

        batch.ask("history.undo");
        assert!(contents(&project) == before, "{from}");
        batch.ask("history.redo");
        assert!(contents(&project) == moved, "{from}");
        batch.ask("history.undo");
    }
}

#[test]
fn a_move_is_undone_by_a_later_invocation_and_so_is_what_came_before_it() {
    let project = with_art();
    let before = contents(&project);
    project.json(&format!("asset place {MODEL}"));
    assert_eq!(project.json("asset move art kit")["rewritten"], json!([MAIN]));
    assert_eq!(project.json("history undo")["label"], "Rename art to kit");
    project.json("history undo");
    assert!(contents(&project) == before);
}

#[test]
fn the_history_of_a_closed_scene_follows_a_move() {
    let project = furnished();
    project.json(&format!("--scene {OTHER} scene clear"));
    project.json("asset move art kit");
    project.json("asset move scenes/other.scene.json b.scene.json");
    project.json("--scene b.scene.json history undo");
    assert!(project.read("b.scene.json").contains("kit/models/sail.gltf#Cloth"));
    assert_sound(&mut project.batch());
}

#[test]
fn unsaved_edits_follow_a_move_stay_unsaved_and_survive_a_crash() {
    let project = furnished();
    let mut editor = project.editor();
    editor.open_scene(OTHER);
    editor.place(MODEL, "There");
    editor.open_scene(MAIN);
    let id = editor.place(MODEL, "Here").parse().unwrap();
    let handle = editor.shown_scene().unwrap().find(id);
    editor.call("asset.move_into", json!({"paths": ["art", "scenes", IMAGE], "folder": "all"}));
    assert_eq!(editor.shown_scene().unwrap().find(id), handle);
    let tabs: Vec<_> = editor.tabs().map(|tab| (tab.path(), tab.is_saved())).collect();
    assert_eq!(tabs, [("all/scenes/other.scene.json", false), ("all/scenes/main.scene.json", false)]);
    assert!(!project.read("all/scenes/main.scene.json").contains("Here"));
    drop(editor);

    let mut editor = project.editor();
    assert_eq!(editor.field("/Here", "Model.source"), "all/art/models/sail.gltf");
    editor.ask("history.undo");
    editor.open_scene(OTHER);
    assert_eq!(editor.field("/There", "Model.source"), MODEL);
    assert_sound(&mut editor);
}

#[test]
fn a_script_cannot_move_what_a_dead_editors_edits_use() {
    let project = furnished();
    let mut editor = project.editor();
    editor.open_scene(OTHER);
    editor.place(MODEL, "There");
    drop(editor);
    project.diorama("asset move art kit").exits(1, &[OTHER, "unsaved edits"]);
}

#[test]
fn an_obj_keeps_its_library_and_the_library_its_image() {
    let project = Sandbox::empty();
    project.write("a/x.obj", "mtllib x.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    project.write("a/x.mtl", "newmtl m\r\nmap_Kd -s 2 2 1 x.png\r\n");
    project.write("a/x.png", png(1));
    let mut batch = project.batch();
    batch.place("a/x.obj", "X");
    move_to(&mut batch, "a/x.png", "b/y z.png");
    move_to(&mut batch, "a/x.obj", "c/");
    assert_eq!(project.read("a/x.mtl"), "newmtl m\r\nmap_Kd -s 2 2 1 ../b/y z.png\r\n");
    assert!(project.read("c/x.obj").starts_with("mtllib ../a/x.mtl\n"));
    assert_sound(&mut batch);
}

#[test]
fn what_would_overwrite_hide_or_break_something_is_refused() {
    let project = furnished();
    project.write("scenes/torn.scene.json", "<<<<<<< ours\nlamp.prefab.json");
    project.write("art/maps/other.png", png(1));
    let (before, mut batch) = (contents(&project), project.batch());
    for (from, to, cause) in [
        ("art/maps/other.png", IMAGE, "exists already"),
        ("art/maps/other.png", "art/maps/SKIN.png", "exists already"),
        ("art/maps", "art/models", "exists already"),
        (IMAGE, "ART/skin.png", "art exists already"),
        (IMAGE, "art/models/sail.bin/skin.png", "exists already"),
        ("art", "art/maps/art", "into itself"),
        ("art", "../art", "not inside the project"),
        ("art", ".diorama/art", "hide"),
        ("art", "what?", "Windows"),
        ("Art", "kit", "did you mean art"),
        ("project.json", "game.json", "needs it"),
        (MODEL, "sail.fbx", "extension"),
        (OTHER, "other.json", "extension"),
        (PREFAB, "a.prefab.json", "torn.scene.json"),
    ] {
        batch.refuses("asset.move", json!({"from": from, "to": to}), &[cause]);
    }
    assert!(contents(&project) == before);

    move_to(&mut batch, IMAGE, "art/models");
    project.write(IMAGE, "someone else's");
    batch.refuses("history.undo", json!({}), &["exists already"]);
    assert_eq!(project.read(IMAGE), "someone else's");
}

#[test]
fn a_move_that_dies_or_fails_at_any_call_to_the_disk_is_whole_or_not_made() {
    let original = furnished();
    let (before, mut seen) = (contents(&original), [0, 0]);
    let copy = || {
        let project = Sandbox::empty();
        fs::remove_dir_all(&project.root).unwrap();
        Run::of(original.command("cp").arg("-r").args([&original.root, &project.root])).succeeds();
        project
    };
    let request = json!({"paths": [MODEL, MAIN], "folder": "new/place"});
    let done = copy();
    done.batch().call("asset.move_into", request.clone());
    let after = contents(&done);

    for (calls, fault) in [
        ("rename,renameat,renameat2", "signal=KILL"),
        ("unlink,unlinkat", "signal=KILL"),
        ("rename,renameat,renameat2", "error=ENOSPC"),
    ] {
        for number in 1.. {
            let project = copy();
            let mut strace = project.command("strace");
            strace.args(["-o", "/dev/null", "-e", &format!("inject={calls}:{fault}:when={number}")]);
            let mut batch = Batch::start(strace.arg(program("diorama")).arg("batch"));
            batch.send("asset.move_into", request.clone());
            let reply = batch.reply();
            batch.finish();

            let mut batch = project.batch();
            let last_step = batch.ask("history.list")["steps"].as_array().unwrap().last().cloned().unwrap();
            let is_made = last_step == "Move 2 files";
            assert!(
                contents(&project) == *if is_made { &after } else { &before },
                "{calls} {fault} {number}"
            );
            assert!(reply.as_ref().is_none_or(|reply| reply.get("result").is_some() == is_made), "{reply:?}");
            seen[usize::from(is_made)] += 1;
            if reply.is_some() && is_made {
                break;
            }
        }
    }
    assert!(seen[0] > 10 && seen[1] > 3, "{seen:?}");
}

#[test]
fn a_step_from_before_one_move_follows_another_scenes_move() {
    let project = furnished();
    let mut editor = project.editor();
    editor.ask("scene.clear");
    move_to(&mut editor, "art", "kit");
    editor.open_scene(OTHER);
    move_to(&mut editor, "kit/models/sail.gltf", "flag.gltf");
    editor.open_scene(MAIN);
    (0..2).for_each(|_| _ = editor.ask("history.undo"));
    assert_eq!(editor.field("/Sail", "Model.source"), "flag.gltf");
    assert_sound(&mut editor);
}

#[test]
fn no_series_of_edits_moves_saves_and_crashes_breaks_a_reference_or_its_undo() {
    for seed in 0..4 {
        let (project, mut random) = (with_art(), fastrand::Rng::with_seed(seed));
        let (before, mut editor) = (contents(&project), project.editor());
        for turn in 0..60 {
            let mut pick = |kind| {
                let paths = editor.call("asset.list", json!({"kind": kind}))["paths"].take();
                random.choice(paths.as_array().unwrap()).map(|path| path.as_str().unwrap().to_owned())
            };
            let (model, image, folder, prefab) =
                (pick("model"), pick("image"), pick("folder"), pick("prefab"));
            let object = random.choice(editor.listed("id", json!({})));
            let (method, parameters) = match (random.u8(..12), object) {
                (0, Some(object)) => ("object.delete", json!({"objects": [object]})),
                (1, Some(object)) => ("asset.apply", json!({"objects": [object], "path": image})),
                (2, Some(object)) => {
                    ("prefab.create", json!({"object": object, "path": format!("p/{turn}.prefab.json")}))
                }
                (3, _) => ("asset.set", json!({"path": model, "values": {"scale": turn + 2}})),
                (4, _) => ("asset.move", json!({"from": folder, "to": format!("f{turn}")})),
                (5, _) => {
                    let file =
                        random.choice([model, image, prefab].into_iter().flatten().collect::<Vec<_>>());
                    ("asset.move", json!({"from": file, "to": format!("g{turn}/")}))
                }
                (6, _) => ("scene.save", json!({})),
                (7 | 8, _) => ("history.undo", json!({})),
                (9, _) => ("history.redo", json!({})),
                _ => ("asset.place", json!({"path": prefab.filter(|_| random.bool()).or(model)})),
            };
            if let Err(error) = editor.request(method, parameters) {
                assert!(error.message.contains("nothing to"), "seed {seed}, turn {turn}, {method}: {error}");
            }
            assert_eq!(editor.ask("asset.broken")["broken"], json!([]), "seed {seed}, turn {turn}, {method}");
            if random.u8(..8) == 0 {
                let state = editor.everything();
                drop(editor);
                editor = project.editor();
                assert_eq!(editor.everything(), state, "seed {seed}, turn {turn}");
            }
        }
        editor.call("history.goto", json!({"position": 0}));
        editor.ask("scene.save");
        assert!(contents(&project) == before, "seed {seed}");
    }
}
