//! Opening a project that a process died in, and sharing one between processes.

use std::{fs, path::PathBuf, time::Duration};

use diorama_workspace::{Role, Workspace};
use serde_json::json;

use crate::support::{Client, MAIN, Sandbox, assert_mentions, files_under};

/// The starter project, in which a batch created /A and /B and then died.
fn after_a_dead_batch() -> Sandbox {
    let project = Sandbox::starter();
    let mut batch = project.batch();
    batch.create("/A", json!({}));
    batch.create("/B", json!({}));
    project
}

fn after_a_dead_editor() -> Sandbox {
    let project = Sandbox::starter();
    project.editor().create("/Unsaved", json!({}));
    project
}

fn local_file(project: &Sandbox, extension: &str) -> PathBuf {
    let folder = project.root.join(".diorama/journal");
    folder.join(files_under(&folder).iter().find(|file| file.ends_with(extension)).unwrap())
}

#[test]
fn any_headless_run_saves_the_edits_of_one_that_died_and_says_so() {
    let project = after_a_dead_batch();
    assert!(!project.read(MAIN).contains("\"B\""));
    project.diorama("object list").exits(0, &["Recovered 2 unsaved edits"]);
    assert_mentions(&project.read(MAIN), &["\"A\"", "\"B\""]);
    assert_eq!(project.diorama("history undo").succeeds().stderr, "");
    assert_eq!(project.batch().names()[4..], ["A"]);
}

#[test]
fn a_torn_last_record_is_dropped_and_the_journal_goes_on_after_it() {
    for lost_bytes in [1, 40] {
        let project = after_a_dead_batch();
        let journal = fs::OpenOptions::new().write(true).open(local_file(&project, ".journal")).unwrap();
        journal.set_len(journal.metadata().unwrap().len() - lost_bytes).unwrap();
        project.batch().create("/C", json!({}));
        let mut batch = project.batch();
        assert_eq!(batch.names()[4..], ["A", "C"]);
        assert!(!batch.event_codes().contains(&"journal.damaged".into()));
    }
}

#[test]
fn a_damaged_journal_gives_back_what_it_can_and_a_copy_is_kept() {
    for (old, new, expected) in
        [("Create B", "Create X", &["A"][..]), ("diorama-journal 1", "diorama-journal 9", &[])]
    {
        let project = after_a_dead_batch();
        let journal = local_file(&project, ".journal");
        let damaged = fs::read_to_string(&journal).unwrap().replace(old, new);
        fs::write(journal, &damaged).unwrap();
        project.diorama("object list").exits(0, &["journal", ".set-aside"]);
        assert_eq!(project.batch().names()[4..], *expected);
        assert_eq!(fs::read_to_string(local_file(&project, ".set-aside")).unwrap(), damaged);
    }
}

#[test]
fn a_journal_whose_scene_changed_meanwhile_is_merged_with_it() {
    let project = after_a_dead_batch();
    project.replace_in(MAIN, "Floor", "Ground");
    project.diorama("object list").exits(0, &["merged"]);
    assert_mentions(&project.read(MAIN), &["Ground", "\"A\"", "\"B\""]);
}

#[test]
fn a_journal_that_cannot_be_merged_is_set_aside_and_never_applied_blindly() {
    let project = after_a_dead_batch();
    project.replace_in(MAIN, "Floor", "Ground");
    let changed = project.read(MAIN);
    fs::remove_file(local_file(&project, ".base")).unwrap();
    project.diorama("object list").exits(0, &["set aside"]);
    assert_eq!(project.read(MAIN), changed);
    assert_mentions(&fs::read_to_string(local_file(&project, ".set-aside")).unwrap(), &["Create B"]);
}

#[test]
fn unsaved_edits_wait_while_the_scene_is_unreadable() {
    let project = after_a_dead_batch();
    project.replace_in(MAIN, "{", "<<<<<<< HEAD\n{");
    project.diorama("object create").exits(1, &["Merge conflict"]);
    project.replace_in(MAIN, "<<<<<<< HEAD\n", "\n");
    assert_eq!(project.batch().names()[4..], ["A", "B"]);
}

#[test]
fn an_editor_opens_with_a_dead_editors_edits_unsaved_and_undoable() {
    let project = after_a_dead_editor();
    let mut editor = project.editor();
    assert_eq!(editor.tabs().map(|tab| (tab.path(), tab.is_saved())).collect::<Vec<_>>(), [(MAIN, false)]);
    assert_eq!(editor.event_codes(), ["journal.recovered"]);
    assert_eq!(editor.ask("history.undo")["label"], "Create Unsaved");
    assert!(editor.document().unwrap().is_saved());
}

#[test]
fn over_a_dead_editors_edits_a_headless_run_reads_but_writes_only_after_save_or_revert() {
    for (decision, objects) in [("scene save", 6), ("scene save --all", 6), ("scene revert", 5)] {
        let project = after_a_dead_editor();
        let before = project.read(MAIN);
        assert_eq!(project.json("object get /Unsaved")["name"], "Unsaved");
        for words in [
            "object create",
            "history undo",
            "prefab create /Crate crate.prefab.json",
            "scene save-as scenes/copy.scene.json",
        ] {
            project.diorama(words).exits(1, &["scene.save", "scene.revert"]);
        }
        assert_eq!(project.read(MAIN), before);

        project.json(decision);
        project.json("object create");
        assert_eq!(project.json("scene stats")["objects"], objects);
    }
}

#[test]
fn a_headless_run_does_not_save_a_dead_editors_edits_to_a_prefab_by_applying_an_override() {
    let project = Sandbox::starter();
    project.json("prefab create /Crate crate.prefab.json");
    project.json("component set /Crate RigidBody mass=5");
    let mut editor = project.editor();
    editor.open_scene("crate.prefab.json");
    editor.create("/Crate/Unsaved", json!({}));
    drop(editor);
    project.diorama("prefab apply /Crate").exits(1, &["crate.prefab.json", "scene.save"]);
    assert!(!project.read("crate.prefab.json").contains("Unsaved"));
}

#[test]
fn a_second_writer_waits_for_the_first_up_to_a_stated_time_and_readers_never_wait() {
    let project = Sandbox::empty();
    let (mut first, mut second) = (project.batch(), project.batch());
    first.create("/First", json!({}));
    assert_eq!(second.names(), ["First"]);
    project.diorama("--wait 0 object create").exits(1, &["another diorama command", "--wait"]);

    second.send("object.create", json!({"name": "Second"}));
    first.create("/First again", json!({}));
    first.finish().succeeds();
    second.finish().succeeds();
    assert_eq!(project.batch().names(), ["First", "First again", "Second"]);
}

#[test]
fn writers_started_together_all_get_their_edits_in() {
    let project = Sandbox::empty();
    std::thread::scope(|scope| {
        for number in 0..8 {
            let project = &project;
            scope.spawn(move || {
                project.json(&format!("object create N{number}"));
                project.json(&format!("object get /N{number}"))
            });
        }
    });
    assert_eq!(project.json("history list")["position"], 8);
    assert_eq!(project.json("scene stats")["objects"], 8);
}

#[test]
fn a_reader_sees_every_edit_that_a_running_writer_has_answered() {
    let project = Sandbox::empty();
    let (mut writer, mut reader) = (project.batch(), project.batch());
    for count in 1..=6 {
        writer.create("/Box", json!({}));
        if count % 3 == 0 {
            writer.ask("scene.save");
        }
        assert_eq!(reader.names().len(), count);
    }
}

#[test]
fn an_open_editor_is_the_only_writer() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.create("/Live", json!({}));
    project.diorama("object create").exits(1, &["open in an editor"]);
    assert_eq!(project.batch().names(), ["Live"]);
    let second = Workspace::open(&project.root, Role::Editor, Duration::from_secs(60));
    assert_mentions(&second.err().unwrap().message, &["open in an editor"]);

    editor.ask("scene.save");
    drop(editor);
    project.json("object create");
}

#[test]
fn an_editor_that_cannot_write_its_journal_keeps_the_edit_and_says_that_it_is_at_risk() {
    let project = Sandbox::empty();
    project.write(".diorama/journal", "a file where the folder should be");
    project.diorama("object create").exits(1, &["journal"]);
    let mut editor = project.editor();
    editor.create("/At risk", json!({}));
    assert!(editor.event_codes().contains(&"journal.unwritable".into()));

    fs::remove_file(project.root.join(".diorama/journal")).unwrap();
    editor.ask("scene.save");
    editor.create("/Safe", json!({}));
    assert_eq!(editor.document().unwrap().journal_problem(), None);
    drop(editor);
    assert_eq!(project.editor().names(), ["At risk", "Safe"]);
}

#[test]
fn where_the_lock_cannot_be_made_commands_only_read_and_an_editor_warns_and_keeps_its_edits() {
    let project = Sandbox::starter();
    fs::remove_dir_all(project.root.join(".diorama")).unwrap();
    project.write(".diorama", "a file where the folder should be");
    assert_eq!(project.batch().names().len(), 4);
    project.diorama("object create").exits(1, &["cannot lock"]);

    let mut editor = project.editor();
    editor.create("/Mine", json!({}));
    assert!(editor.event_codes().contains(&"project.read_only".into()));
    editor.ask("scene.save");
    assert_mentions(&project.read(MAIN), &["Mine"]);
}

#[test]
fn a_new_scene_does_not_take_the_path_of_a_deleted_one_that_has_unsaved_edits() {
    let project = after_a_dead_editor();
    fs::remove_file(project.root.join(MAIN)).unwrap();
    project.json("scene new scenes/other.scene.json");
    project.diorama(&format!("--scene scenes/other.scene.json scene new {MAIN}")).exits(1, &["exists"]);
    project.json("scene save");
    assert_mentions(&project.read(MAIN), &["Unsaved"]);
}
