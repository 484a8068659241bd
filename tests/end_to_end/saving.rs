//! What a save writes, and what happens when the file has changed under it.

use std::{fs, sync::mpsc};

use serde_json::json;

use crate::support::{Client, MAIN, Sandbox, assert_mentions, files_under, poll_until};

#[test]
fn opening_and_saving_gives_identical_bytes_for_every_template() {
    for template in diorama_workspace::TEMPLATES {
        let project = Sandbox::new("game", template.name);
        let before = project.read(MAIN);
        project.json("scene save");
        assert_eq!(project.read(MAIN), before);
    }
}

#[test]
fn what_this_version_does_not_know_survives_an_edit_and_a_save() {
    let project = Sandbox::starter();
    project.replace_in(
        MAIN,
        "\"RigidBody\": {}",
        "\"RigidBody\": {\"sleepy\": true}, \"Jetpack\": {\"fuel\": 3}",
    );
    project.json("component set /Crate RigidBody mass=2");
    assert_mentions(&project.read(MAIN), &["\"sleepy\": true", "\"fuel\": 3", "\"mass\": 2"]);
}

#[test]
fn saving_during_play_writes_only_the_authored_scene() {
    let project = Sandbox::starter();
    let before = project.read(MAIN);
    let mut editor = project.editor();
    editor.call("object.set", json!({"object": "/Sun", "name": "Moon"}));
    editor.ask("play.start");
    editor.call("play.step", json!({"steps": 60}));
    editor.create("/Spawned", json!({}));
    editor.ask("scene.save");
    assert_eq!(project.read(MAIN), before.replace("Sun", "Moon"));
    assert!(editor.world_position("/Crate").y < 2.0);
}

#[test]
fn saving_merges_a_change_on_disk_as_one_undo_step() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.call("object.set", json!({"object": "/Crate", "name": "Barrel"}));
    project.replace_in(MAIN, "Floor", "Ground");
    editor.ask("scene.save");
    assert_mentions(&project.read(MAIN), &["Barrel", "Ground"]);

    assert_eq!(editor.ask("history.undo")["label"], "Merge changes from disk");
    assert_eq!(editor.names(), ["Sun", "Camera", "Floor", "Barrel"]);
}

#[test]
fn a_change_on_disk_to_the_same_field_becomes_a_conflict_that_keeps_both_values() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.call("object.set", json!({"object": "/Crate", "name": "Barrel"}));
    project.replace_in(MAIN, "Crate", "Chest");
    editor.ask("scene.save");
    assert_mentions(&project.read(MAIN), &["Barrel", "Chest"]);
    assert_eq!(editor.event_codes(), ["scene.conflicts"]);
}

#[test]
fn a_file_that_became_unreadable_is_overwritten_only_on_request() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.create("/Mine", json!({}));
    project.replace_in(MAIN, "  \"objects\"", "<<<<<<< HEAD\n  \"objects\"");
    let broken = project.read(MAIN);
    editor.refuses("scene.save", json!({}), &[MAIN, "Merge conflict", "line 4"]);
    assert_eq!(project.read(MAIN), broken);

    editor.call("scene.save", json!({"overwrite": true}));
    assert_eq!(project.json("scene stats")["objects"], 5);
}

#[test]
fn a_batch_sees_a_change_on_disk_at_its_next_request() {
    let project = Sandbox::starter();
    let mut batch = project.batch();
    assert_eq!(batch.names()[2], "Floor");
    project.replace_in(MAIN, "Floor", "Ground");
    assert_eq!(batch.names()[2], "Ground");
    batch.create("/Mine", json!({}));
    project.replace_in(MAIN, "Sun", "Moon");
    batch.finish().succeeds();
    assert_eq!(project.batch().names(), ["Moon", "Camera", "Ground", "Crate", "Mine"]);
}

#[test]
fn the_watcher_reloads_a_saved_scene_merges_an_edited_one_and_follows_models_and_settings() {
    let project = Sandbox::starter();
    let (mut editor, (wake, woken)) = (project.editor(), mpsc::channel());
    editor.open_scene(MAIN);
    editor.watch(move || _ = wake.send(()));

    project.replace_in(MAIN, "Floor", "Ground");
    poll_until(&mut editor, &woken, |editor| editor.names()[2] == "Ground");
    assert_eq!(
        editor.ask("history.list"),
        json!({"steps": ["Reload from disk"], "position": 1, "saved": true})
    );

    editor.create("/Wedge", json!({"Model": {"source": "props/wedge.gltf"}}));
    assert_eq!(editor.ask("scene.stats")["triangles"], 24);
    project.replace_in(MAIN, "Sun", "Moon");
    project.write_triangle("props/wedge.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    project.json("config set window.width 800");
    poll_until(&mut editor, &woken, |editor| {
        editor.ask("scene.stats")["triangles"] == 25 && editor.project().settings.window.width == 800
    });
    assert_eq!(editor.names(), ["Moon", "Camera", "Ground", "Crate", "Wedge"]);
    assert!(!editor.document().unwrap().is_saved());
}

#[test]
fn a_deleted_file_comes_back_with_the_next_save() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.create("/Mine", json!({}));
    fs::remove_dir_all(project.root.join("scenes")).unwrap();
    editor.ask("scene.save");
    assert_eq!(project.json("scene stats")["objects"], 5);
}

#[test]
fn reverting_can_be_undone() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.create("/Draft", json!({}));
    assert_eq!(batch.ask("scene.revert"), json!({}));
    assert_eq!(batch.names(), [""; 0]);
    batch.ask("history.undo");
    assert_eq!(batch.names(), ["Draft"]);
}

#[test]
fn saving_under_another_name_leaves_the_old_file_as_it_was_saved() {
    let project = Sandbox::starter();
    let (mut editor, before) = (project.editor(), project.read(MAIN));
    editor.open_scene(MAIN);
    editor.create("/Draft", json!({}));
    editor.refuses("scene.save_as", json!({"path": MAIN}), &["exists"]);
    editor.call("scene.save_as", json!({"path": "scenes/copy.scene.json"}));
    assert_eq!(editor.tabs().map(|tab| tab.path()).collect::<Vec<_>>(), ["scenes/copy.scene.json"]);
    drop(editor);

    assert_mentions(&project.read("scenes/copy.scene.json"), &["Draft"]);
    assert_eq!((project.read(MAIN), project.batch().names().len()), (before, 4));
}

#[test]
fn a_scene_with_unsaved_edits_closes_only_when_they_are_discarded_and_undo_brings_them_back() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.open_scene(MAIN);
    editor.call("scene.new", json!({"path": "scenes/cave.scene.json"}));
    editor.create("/Draft", json!({}));
    editor.refuses("scene.close", json!({}), &["unsaved"]);
    editor.call("scene.close", json!({"discard": true}));
    assert_eq!(editor.current_path(), MAIN);

    editor.open_scene("scenes/cave.scene.json");
    assert_eq!(editor.names(), [""; 0]);
    editor.ask("history.undo");
    assert_eq!(editor.names(), ["Draft"]);
}

#[test]
fn copies_of_a_scene_do_not_pile_up_as_others_change_it() {
    let project = Sandbox::starter();
    for turn in 0..4 {
        project.replace_in(MAIN, "Sun", "Suns");
        project.json(&format!("object create Mine{turn}"));
        project.replace_in(MAIN, "Floor", "Floors");
        project.diorama("history undo").exits(1, &[]);
    }
    let kept = files_under(&project.root.join(".diorama/journal"));
    assert_eq!(kept.iter().filter(|file| file.ends_with(".base")).count(), 1, "{kept:?}");
}

#[test]
fn edits_during_a_save_in_the_background_stay_unsaved_and_outlast_a_crash() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.create("/Before", json!({}));
    editor.create("/Undone", json!({}));
    editor.start_save(|| ()).unwrap();
    editor.ask("history.undo");
    editor.create("/During", json!({}));
    editor.wait_for_save().unwrap();
    let (saved, names) = (project.read(MAIN), editor.names());
    assert!(saved.contains("Before") && saved.contains("Undone") && !saved.contains("During"));
    assert!(!editor.document().unwrap().is_saved());
    drop(editor);

    let mut editor = project.editor();
    assert_eq!(editor.names(), names);
    editor.start_save(|| ()).unwrap();
    editor.wait_for_save().unwrap();
    assert!(editor.document().unwrap().is_saved() && !project.read(MAIN).contains("Undone"));
}

#[test]
fn a_file_that_changes_during_a_save_in_the_background_is_merged_first() {
    let project = Sandbox::starter();
    let (mut editor, (wake, woken)) = (project.editor(), std::sync::mpsc::channel());
    editor.create("/Ours", json!({}));
    editor.start_save(move || wake.send(()).unwrap()).unwrap();
    woken.recv().unwrap();
    project.replace_in(MAIN, "\"Floor\"", "\"Their floor\"");
    assert!(editor.poll_save().unwrap());
    assert_mentions(&project.read(MAIN), &["Ours", "Their floor"]);
    assert_eq!(project.root.join("scenes").read_dir().unwrap().count(), 1);
}

#[test]
fn a_change_that_keeps_the_files_size_and_time_is_not_copied_into_the_next_save_unmerged() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.create("/First", json!({}));
    editor.ask("scene.save");
    let file = std::fs::File::options().write(true).open(project.root.join(MAIN)).unwrap();
    let time = file.metadata().unwrap().modified().unwrap();
    project.replace_in(MAIN, "\"Floor\"", "\"Flour\"");
    file.set_modified(time).unwrap();

    editor.start_save(|| ()).unwrap();
    editor.wait_for_save().unwrap();
    assert!(editor.names().contains(&"Flour".into()) && project.read(MAIN).contains("Flour"));
}
