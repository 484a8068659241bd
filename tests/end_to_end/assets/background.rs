//! What else may happen between the start and the ending of an import, an export or a bake.

use diorama_commands::{Access, Started, Work};
use diorama_workspace::{Workspace, commands::table};
use serde_json::{Value, json};

use super::{MODEL, png, with_art};
use crate::support::{Client, MAIN, Sandbox, assert_mentions, program};

fn start(editor: &mut Workspace, method: &str, parameters: Value) -> Work<Workspace> {
    match editor.start_in(&mut MAIN.into(), table().call(method, parameters).unwrap()).unwrap() {
        Started::Slow(work) => work,
        Started::Done(_) => panic!("{method} left no work"),
    }
}

#[test]
fn files_stay_where_they_are_until_the_work_is_over() {
    let project = with_art();
    let mut editor = project.editor();
    editor.call("asset.new_folder", json!({"path": "new"}));
    for (method, parameters) in [
        ("asset.import", json!({"source": project.outside("any.png")})),
        ("asset.export", json!({"out": project.outside("all.glb")})),
        ("game.export", json!({"out": project.outside("out"), "runtime": program("diorama-runtime")})),
        ("navigation.bake", json!({})),
    ] {
        let _work = start(&mut editor, method, parameters);
        editor.refuses("asset.move", json!({"from": MODEL, "to": "new/"}), &["wait, or cancel it"]);
        editor.refuses("asset.trash", json!({"paths": [MODEL], "force": true}), &["wait, or cancel it"]);
        editor.refuses("history.undo", json!({}), &["wait, or cancel it"]);
    }
    editor.call("asset.move", json!({"from": MODEL, "to": "new/"}));
}

#[test]
fn a_bake_is_not_kept_in_a_game_that_began_meanwhile() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    let work = start(&mut editor, "navigation.bake", json!({}));
    editor.ask("play.start");
    assert_mentions(
        &editor.end_in(&mut MAIN.into(), Access::Edit, work()).unwrap_err().message,
        &["bake again"],
    );
}

#[test]
fn a_cancelled_import_fails_and_closing_the_project_cancels_one() {
    let project = Sandbox::empty();
    project.write("../new.png", png(1));
    let (mut editor, import) = (project.editor(), json!({"source": project.outside("new.png")}));
    let work = start(&mut editor, "asset.import", import.clone());
    std::mem::take(&mut editor.progress).cancel();
    assert_mentions(
        &editor.end_in(&mut MAIN.into(), Access::Write, work()).unwrap_err().message,
        &["cancelled"],
    );

    let (work, progress) = (start(&mut editor, "asset.import", import), editor.progress.clone());
    let worker = std::thread::spawn(move || {
        while !progress.is_cancelled() {
            std::thread::yield_now();
        }
        drop(work());
    });
    drop(editor);
    worker.join().unwrap();
    assert!(!project.root.join("assets/new.png").exists());
}

#[test]
fn an_export_as_glb_counts_its_objects_and_when_cancelled_leaves_the_earlier_file() {
    let project = Sandbox::empty();
    let (mut editor, export) = (project.editor(), json!({"out": project.outside("all.glb")}));
    ["/One", "/Two"].iter().for_each(|name| _ = editor.cube(name, [0.0; 3]));
    let (work, progress) = (start(&mut editor, "asset.export", export.clone()), editor.progress.clone());
    let count = editor.end_in(&mut MAIN.into(), Access::Read, work()).unwrap()["objects"].clone();
    assert!(count.as_u64() >= Some(2) && json!(progress.counts()) == json!([count, count]));

    project.write("../all.glb", "earlier");
    let work = start(&mut editor, "asset.export", export);
    std::mem::take(&mut editor.progress).cancel();
    let error = editor.end_in(&mut MAIN.into(), Access::Read, work()).unwrap_err();
    assert_mentions(&error.message, &["the export was cancelled"]);
    assert_eq!(project.read("../all.glb"), "earlier");
}
