//! Undo: in a drag, past refusals, and across saves and invocations.

use diorama_workspace::{Call, Workspace, commands::table};
use serde_json::{Value, json};

use crate::support::{Client, MAIN, Sandbox, assert_near};

fn is_saved(editor: &Workspace) -> bool {
    editor.document().unwrap().is_saved()
}

fn call(method: &str, parameters: Value) -> Call {
    table().call(method, parameters).unwrap()
}

fn lift(object: &str, height: f32) -> Call {
    call("object.transform", json!({"objects": [object], "translate": [0, height, 0]}))
}

#[test]
fn a_different_edit_after_undoing_past_a_save_shows_as_unsaved() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.create("/Saved", json!({}));
    editor.ask("scene.save");
    editor.ask("history.undo");
    assert!(!is_saved(&editor));
    editor.ask("history.redo");
    assert!(is_saved(&editor));
    editor.ask("history.undo");
    editor.create("/Different", json!({}));
    assert!(!is_saved(&editor));
}

#[test]
fn a_drag_is_one_step_and_undo_while_it_is_held_cancels_only_the_drag() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.cube("/Box", [0.0; 3]);
    for height in [1.0, 2.0, 3.0] {
        editor.preview(vec![lift("/Box", height)]).unwrap();
    }
    editor.commit_step().unwrap();
    editor.preview(vec![lift("/Box", 10.0)]).unwrap();
    editor.ask("history.undo");

    assert!(!editor.has_open_step());
    assert_near(editor.world_position("/Box"), [0.0, 3.0, 0.0]);
    assert_eq!(
        editor.ask("history.list"),
        json!({"steps": ["Create Box", "Move Box"], "position": 2, "saved": false})
    );
}

#[test]
fn an_edit_that_is_refused_partway_leaves_nothing_and_undo_still_works() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.cube("/Free", [0.0; 3]);
    editor.create("/Flat", json!({"Transform": {"scale": [0, 0, 0]}}));
    editor.cube("/Flat/Stuck", [0.0; 3]);
    let before = editor.everything();

    let both = json!({"objects": ["/Free", "/Flat/Stuck"], "translate": [1, 0, 0]});
    editor.refuses("object.transform", both, &["scale of zero"]);
    editor.run_together(vec![lift("/Free", 1.0), lift("/Ghost", 1.0)]).unwrap_err();
    assert_eq!(editor.everything(), before);
    editor.create("/Valid", json!({}));
    assert_eq!(editor.ask("history.undo"), json!({"label": "Create Valid"}));
    assert_eq!(editor.everything(), before);
    assert_eq!(editor.ask("history.undo"), json!({"label": "Create Stuck"}));
}

#[test]
fn an_edit_that_changes_nothing_is_no_step() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.set("/Crate", "Transform.position", json!([0, 3, 0]));
    editor.call("object.delete", json!({"objects": []}));
    editor.call("object.reparent", json!({"objects": ["/Crate"], "parent": null}));
    editor.call("object.reparent", json!({"objects": ["/Camera", "/Floor"], "parent": null, "index": 1}));
    assert_eq!(editor.ask("history.list"), json!({"steps": [], "position": 0, "saved": true}));
}

#[test]
fn undo_and_redo_work_across_invocations() {
    let project = Sandbox::starter();
    let start = project.read(MAIN);
    project.json("object create Ball");
    project.json("object delete /Crate");
    let end = project.read(MAIN);

    assert_eq!(project.json("history undo"), json!({"label": "Delete Crate"}));
    assert_eq!(project.json("history undo"), json!({"label": "Create Ball"}));
    assert_eq!(project.read(MAIN), start);
    project.diorama("history undo").exits(1, &["nothing to undo"]);
    project.json("history redo");
    assert_eq!(project.editor().ask("history.redo"), json!({"label": "Delete Crate"}));
    project.json("scene save");
    assert_eq!(project.read(MAIN), end);
}

#[test]
fn going_to_a_step_undoes_or_redoes_all_between() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    for name in ["/A", "/B", "/C"] {
        batch.create(name, json!({}));
    }
    batch.call("history.goto", json!({"position": 0}));
    batch.call("history.goto", json!({"position": 2}));
    batch.refuses("history.goto", json!({"position": 4}), &["3 steps"]);
    assert_eq!(batch.names(), ["A", "B"]);
}

#[test]
fn a_history_is_not_applied_to_a_file_that_was_replaced_since() {
    let project = Sandbox::starter();
    project.json("object set /Crate --name Barrel");
    project.replace_in(MAIN, "Barrel", "Chest");
    project.diorama("history undo").exits(1, &["nothing to undo"]);
    assert_eq!(project.json("object get starter-4")["name"], "Chest");
}
