//! Files that other programs move and change.

use std::{fs, sync::mpsc};

use diorama_workspace::Workspace;
use serde_json::json;

use super::{IMAGE, MATERIAL, MODEL, OTHER, assert_sound, contents, furnished, png};
use crate::support::{Client, MAIN, Sandbox, poll_until};

fn rename(project: &Sandbox, from: &str, to: &str) {
    fs::create_dir_all(project.root.join(to).parent().unwrap()).unwrap();
    fs::rename(project.root.join(from), project.root.join(to)).unwrap();
}

#[test]
fn a_file_moved_outside_is_found_by_its_name_and_the_repair_undoes_exactly() {
    for (from, to) in [("art", "kit"), (IMAGE, "SKIN.png"), ("art/models", "art/Models")] {
        let project = furnished();
        rename(&project, from, to);
        let (broken, mut batch) = (contents(&project), project.batch());
        assert_eq!(batch.ask("asset.repair")["broken"], json!([]));
        assert_sound(&mut batch);
        assert!(batch.event_codes().contains(&"assets.repaired".into()));
        batch.ask("history.undo");
        batch.finish().succeeds();
        assert!(contents(&project) == broken, "{from}");
    }
}

#[test]
fn a_model_moved_alone_gets_back_its_settings_and_its_files() {
    let project = furnished();
    let stats = project.json("scene stats");
    rename(&project, MODEL, "sail.gltf");
    project.json("asset repair");
    assert_eq!(project.json("scene stats"), stats);
    assert_sound(&mut project.batch());
}

#[test]
fn with_several_matches_or_none_nothing_is_guessed() {
    let project = furnished();
    rename(&project, IMAGE, "a/skin.png");
    project.write("b/skin.png", png(1));
    rename(&project, MATERIAL, "silk.material.json");
    let (before, mut batch) = (contents(&project), project.batch());
    let broken = json!([
        {"path": MATERIAL, "candidates": [], "files": [MAIN]},
        {"path": IMAGE, "candidates": ["a/skin.png", "b/skin.png"], "files": [MODEL, OTHER, "silk.material.json"]},
    ]);
    assert_eq!(batch.ask("asset.repair"), json!({"repaired": [], "broken": broken}));
    assert!(contents(&project) == before);

    batch.refuses("asset.repair", json!({"path": IMAGE, "with": MODEL}), &["another kind"]);
    batch.refuses("asset.repair", json!({"path": "fine.png", "with": "a/skin.png"}), &["no reference"]);
    batch.call("asset.repair", json!({"path": IMAGE, "with": "b/skin.png"}));
    batch.call("asset.repair", json!({"path": MATERIAL, "with": "silk.material.json"}));
    assert_sound(&mut batch);
}

#[test]
fn an_editor_reloads_what_changes_and_repairs_what_moves() {
    let (project, (wake, woken)) = (furnished(), mpsc::channel());
    let mut editor = project.editor();
    editor.open_scene(MAIN);
    editor.watch(move || _ = wake.send(()));
    let red = |editor: &mut Workspace| {
        editor.assets().model(MODEL).regions[0].material.maps().next().unwrap().image[(0, 0)][0]
    };
    assert_eq!(red(&mut editor), 200);
    project.write(IMAGE, png(7));
    poll_until(&mut editor, &woken, |editor| red(editor) == 7);

    rename(&project, "art", "kit");
    poll_until(&mut editor, &woken, |editor| editor.field("/Sail", "Model.source") == "kit/models/sail.gltf");
    assert!(editor.listing().is_folder("kit/maps"));
    assert_sound(&mut editor);
}

#[test]
fn a_checkout_that_touches_thousands_of_files_causes_one_refresh() {
    const FILES: usize = 3000;
    let project = Sandbox::empty();
    fs::create_dir_all(project.root.join("art")).unwrap();
    let (mut editor, (wake, woken)) = (project.editor(), mpsc::channel());
    editor.watch(move || _ = wake.send(()));
    let mut listings = vec![editor.files()];
    (0..FILES)
        .for_each(|index| drop(fs::File::create(project.root.join(format!("art/{index}.txt"))).unwrap()));
    assert_eq!(woken.iter().take(FILES).count(), FILES);

    let mut is_waiting = true;
    while is_waiting {
        is_waiting = editor.poll_disk().inspect(|wait| std::thread::sleep(*wait / 10)).is_some();
        listings.push(editor.files());
    }
    listings.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
    let counts: Vec<_> =
        listings.iter().map(|it| it.paths().filter(|it| it.starts_with("art/")).count()).collect();
    assert_eq!(counts, [0, FILES]);
}
