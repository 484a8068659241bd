//! Listing, making, copying and deleting files, and finding who uses them.

use serde_json::json;

use super::{IMAGE, MATERIAL, MODEL, OTHER, PREFAB, assert_sound, contents, furnished, png, with_art};
use crate::support::{Batch, Client, MAIN, files_under, program};

#[test]
fn folders_and_materials_are_made_once_and_listed_by_kind_and_name() {
    let project = with_art();
    let mut editor = project.editor();
    assert!(!editor.listing().is_folder("art/new"));
    editor.call("asset.new_folder", json!({"path": "art/new"}));
    assert!(editor.listing().is_folder("art/new"));
    editor.call("asset.new_material", json!({"path": MATERIAL}));
    editor.refuses("asset.new_folder", json!({"path": "art/NEW"}), &["art/new exists"]);
    editor.refuses("asset.new_material", json!({"path": MATERIAL}), &["exists"]);
    editor.refuses("asset.new_material", json!({"path": "a.json"}), &[".material.json"]);

    let mut listed = |filter| editor.call("asset.list", filter)["paths"].take();
    assert_eq!(
        listed(json!({"folder": "art", "kind": "folder"})),
        json!(["art/maps", "art/models", "art/new"])
    );
    assert_eq!(listed(json!({"kind": "material"})), json!([MATERIAL]));
    assert_eq!(listed(json!({"search": "SAIL"})), json!(["art/models/sail.bin", MODEL]));
}

#[test]
fn a_copy_is_an_asset_of_its_own_and_references_stay_with_the_original() {
    let project = furnished();
    let (before, mut batch) = (contents(&project), project.batch());
    assert_eq!(
        batch.call("asset.copy", json!({"paths": [MODEL]}))["paths"],
        json!(["art/models/sail-2.gltf"])
    );
    assert_eq!(
        batch.call("asset.copy", json!({"paths": [MODEL], "into": "."}))["paths"],
        json!(["sail.gltf"])
    );
    let after = contents(&project);
    assert!(before.iter().all(|(file, bytes)| after[file] == *bytes));

    batch.call("asset.set", json!({"path": "sail.gltf", "values": {"scale": 3}}));
    let mut size = |path: &str| batch.call("asset.info", json!({"path": path}))["size"].take();
    assert_eq!([MODEL, "art/models/sail-2.gltf", "sail.gltf"].map(|path| size(path)[0].take()), [2, 2, 3]);
    assert_sound(&mut batch);
}

#[test]
fn a_copied_folder_uses_its_own_files() {
    let project = furnished();
    let mut batch = project.batch();
    batch.call("asset.copy", json!({"paths": ["art"]}));
    let users = batch.call("asset.users", json!({"path": "art-2/maps"}))["users"].take();
    let files: Vec<_> = users.as_array().unwrap().iter().map(|user| &user["file"]).collect();
    assert_eq!(files, ["art-2/cloth.material.json", "art-2/models/sail.gltf"]);
    batch.refuses("asset.copy", json!({"paths": ["art"], "into": "art/maps"}), &["into itself"]);
}

#[test]
fn users_and_unused_assets_count_unsaved_edits_and_whole_chains() {
    let project = furnished();
    project.write("spare.png", png(1));
    let mut editor = project.editor();
    let users = editor.call("asset.users", json!({"path": MODEL}))["users"].take();
    let users: Vec<_> =
        users.as_array().unwrap().iter().map(|user| json!([user["file"], user["name"]])).collect();
    assert_eq!(json!(users), json!([[PREFAB, "Lamp"], [MAIN, "Sail"], [OTHER, "Piece"]]));
    assert_eq!(editor.ask("asset.unused")["paths"], json!(["spare.png"]));

    for scene in [MAIN, OTHER] {
        editor.open_scene(scene);
        editor.ask("scene.clear");
    }
    let all = json!([IMAGE, "art/models/sail.bin", MODEL, MATERIAL, PREFAB, "spare.png"]);
    assert_eq!(editor.ask("asset.unused")["paths"], all);
    project.write("torn.scene.json", "{");
    editor.refuses("asset.unused", json!({}), &["torn.scene.json"]);
}

#[test]
fn deleting_names_the_users_and_then_goes_to_the_trash_with_the_settings() {
    let project = furnished();
    let mut command = project.command(program("diorama"));
    let mut batch = Batch::start(command.env("XDG_DATA_HOME", project.outside("data")).arg("batch"));
    batch.refuses("asset.trash", json!({"paths": [MODEL]}), &[MODEL, MAIN, OTHER, PREFAB, "force"]);
    batch.open_scene(OTHER);
    batch.cube("/Unsaved", [0.0; 3]);
    batch.refuses("asset.trash", json!({"paths": [OTHER]}), &["unsaved"]);
    batch.ask("scene.save");
    batch.call("asset.trash", json!({"paths": [OTHER]}));
    batch.call("asset.trash", json!({"paths": [MODEL], "force": true}));
    assert_eq!(
        (batch.names(), &batch.ask("scene.stats")["triangles"]),
        (vec!["Sail".into(), "Lamp".into()], &json!(0))
    );
    batch.finish();
    let trashed = files_under(&project.outside("data/Trash/files"));
    assert_eq!(trashed, ["other.scene.json", "sail.gltf", "sail.gltf.import.json"]);
    assert!(!project.root.join(OTHER).exists());
}

#[test]
fn a_reference_in_the_wrong_case_is_reported_and_is_as_missing_in_the_game_as_in_the_editor() {
    let project = with_art();
    let mut batch = project.batch();
    batch.create("/Sail", json!({"Model": {"source": "Art/models/sail.gltf"}}));
    assert_eq!(batch.ask("project.check")["problems"][0]["code"], "check.wrong_case");
    let is_shown = batch.ask("scene.stats")["triangles"] == 1;
    let game = batch.call("game.export", json!({"out": "../out"}));
    assert_eq!(game["warnings"] == json!([]), is_shown);
    assert_eq!(batch.ask("asset.repair")["repaired"][0]["with"], MODEL);
    assert_sound(&mut batch);
}

#[cfg(unix)]
#[test]
fn symbolic_links_lead_neither_out_of_the_project_nor_round_in_circles() {
    use std::os::unix::fs::symlink;
    let project = with_art();
    project.write("../away/far.scene.json", project.read(MAIN));
    project.write("../away/far.png", png(1));
    symlink("../away", project.root.join("away")).unwrap();
    symlink("..", project.root.join("art/up")).unwrap();
    symlink("self.png", project.root.join("art/self.png")).unwrap();
    let mut batch = project.batch();
    batch.refuses("scene.open", json!({"path": "away/far.scene.json"}), &["outside the project"]);
    batch.refuses("asset.info", json!({"path": "away/far.png"}), &["outside the project"]);
    batch.refuses("asset.move", json!({"from": IMAGE, "to": "away/skin.png"}), &["away exists"]);
    batch.refuses("asset.info", json!({"path": "art/self.png"}), &["art/self.png"]);
    assert_eq!(batch.call("asset.list", json!({"search": "skin"}))["paths"], json!([IMAGE]));
}

#[test]
fn making_copying_and_trashing_are_undone_and_redone_and_leave_the_scene_saved() {
    let project = furnished();
    let start = || {
        let mut command = project.command(program("diorama"));
        Batch::start(command.env("XDG_DATA_HOME", project.outside("data")).arg("batch"))
    };
    for (method, parameters) in [
        ("asset.new_material", json!({"path": "new.material.json"})),
        ("script.new", json!({"path": "scripts/new.luau"})),
        ("asset.copy", json!({"paths": [MODEL, "scenes"]})),
        ("asset.trash", json!({"paths": [MODEL, "art/maps", OTHER], "force": true})),
    ] {
        let (before, mut batch) = (contents(&project), start());
        batch.call(method, parameters);
        assert_eq!(batch.ask("history.list")["saved"], true);
        batch.finish().succeeds();
        let (after, mut batch) = (contents(&project), start());
        assert!(after != before, "{method}");
        for (cross, expected) in [("undo", &before), ("redo", &after), ("undo", &before)] {
            batch.ask(&format!("history.{cross}"));
            assert!(contents(&project) == *expected, "{cross} {method}");
        }
        assert_sound(&mut batch);
        batch.finish().succeeds();
    }
}

#[test]
fn undo_takes_a_new_scene_away_with_its_folders_unless_it_has_been_worked_on() {
    let (project, cellar) = (crate::support::Sandbox::empty(), "deep/down/cellar.scene.json");
    let mut editor = project.editor();
    editor.call("asset.new_scene", json!({"path": cellar}));
    editor.refuses("asset.new_scene", json!({"path": cellar}), &["exists already"]);
    editor.ask("history.undo");
    assert!(!project.root.join("deep").exists() && editor.event_codes().is_empty());
    editor.ask("history.redo");
    for is_saved in [false, true] {
        editor.open_scene(cellar);
        editor.create("/Barrel", json!({}));
        is_saved.then(|| editor.ask("scene.save"));
        editor.open_scene(MAIN);
        editor.ask("history.undo");
        assert!(project.root.join(cellar).is_file() && editor.event_codes().contains(&"assets.kept".into()));
        editor.ask("history.redo");
    }
    assert_eq!(project.read(cellar).matches("Barrel").count(), 2);
}

#[test]
fn undo_leaves_a_copy_with_any_change_in_it_however_large() {
    for (length, is_changed) in [(10, false), (10, true), (1 << 20, false), (1 << 20, true)] {
        for (original, copy, inner) in
            [("kit/deep/a.bin", "new/a.bin", "new/a.bin"), ("kit", "new/kit", "new/kit/deep/a.bin")]
        {
            let project = crate::support::Sandbox::empty();
            project.write("kit/deep/a.bin", vec![0; length]);
            let mut editor = project.editor();
            editor.call("asset.new_folder", json!({"path": "new"}));
            editor.call("asset.copy", json!({"paths": [original], "into": "new"}));
            if is_changed {
                project.write(inner, vec![1; length]);
                // A disk's clock may not have ticked since the copy.
                let file = std::fs::File::options().write(true).open(project.root.join(inner)).unwrap();
                file.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(2)).unwrap();
            }
            editor.ask("history.undo");
            assert_eq!(project.root.join(copy).exists(), is_changed, "{copy} of {length} bytes");
            assert_eq!(editor.event_codes().contains(&"assets.kept".into()), is_changed);
        }
    }
}

#[test]
fn undoing_an_import_leaves_what_another_scene_has_come_to_use_and_all_that_that_needs() {
    let (art, project) = (with_art(), crate::support::Sandbox::empty());
    project.write("../spare.png", png(9));
    let mut editor = project.editor();
    let sources = json!([art.root.join(MODEL), project.outside("spare.png")]);
    let all = editor.call("asset.import_all", json!({"sources": sources, "undoable": true}));
    editor.call("scene.new", json!({"path": OTHER}));
    editor.call("asset.place", json!({"path": all["imported"][0]["path"]}));
    editor.open_scene(MAIN);
    editor.ask("history.undo");
    let needed = all["imported"][0]["copied"].as_array().unwrap();
    assert!(
        needed.len() > 1 && needed.iter().all(|path| project.root.join(path.as_str().unwrap()).is_file())
    );
    assert!(!project.root.join("assets/spare.png").exists());
    editor.ask("history.redo");
    assert!(project.root.join("assets/spare.png").is_file());
}

#[test]
fn undoing_an_import_takes_away_only_what_it_brought() {
    let project = crate::support::Sandbox::empty();
    (0..2).for_each(|index| project.write(&format!("../kit/maps/{index}.png"), super::png(index)));
    let files = || crate::support::files_under(&project.root.join("art"));
    project.json("asset import ../kit/maps/0.png --into art/kit/maps");
    project.diorama("history undo").exits(1, &["nothing to undo"]);
    project.json("asset import ../kit --into art --undoable");
    project.write("art/kit/maps/notes.txt", "");
    assert_eq!(project.json("history undo")["label"], "Import kit");
    assert_eq!(files(), ["kit/maps/0.png", "kit/maps/notes.txt"]);
    project.json("history redo");
    assert_eq!(files().len(), 3);
}

#[test]
fn undo_takes_a_new_folder_away_only_while_it_is_empty() {
    let project = with_art();
    let mut editor = project.editor();
    editor.call("asset.new_folder", json!({"path": "new"}));
    editor.ask("history.undo");
    assert!(!project.root.join("new").exists());
    editor.ask("history.redo");
    std::fs::write(project.root.join("new/notes.txt"), "kept").unwrap();
    editor.ask("history.undo");
    assert_eq!(project.read("new/notes.txt"), "kept");
}

const SPAWNER: &str = "scripts/spawner.luau";

/// A script that is in use, and names a module, a prefab, a list of sounds and a folder of images.
fn scripted() -> crate::support::Sandbox {
    let project = crate::support::Sandbox::empty();
    let mut batch = project.batch();
    batch.cube("/Coin", [0.0; 3]);
    batch.call("prefab.create", json!({"object": "/Coin", "path": "things/coin.prefab.json"}));
    batch.call("object.delete", json!({"objects": ["/Coin"]}));
    batch.create("/Spawner", json!({}));
    project.write("scripts/names.luau", "return { coin = 'things/coin.prefab.json', label = 'things' }");
    project.write("things/sounds.json", r#"["things/ding.wav"]"#);
    project.write("things/ding.wav", "");
    project.write("things/cards/1.png", png(1));
    let spawner = "local names = require('./names')\r
local sounds, card = \"things/sounds.json\", `things/cards/{1}.png`\r
return { start = function() prefabs.spawn(names.coin) end }\r\n";
    project.write(SPAWNER, spawner);
    batch.call("script.attach", json!({"object": "/Spawner", "path": SPAWNER}));
    batch.finish().succeeds();
    project
}

#[test]
fn what_only_a_script_names_is_in_use() {
    let project = scripted();
    ["scripts/spare.luau", "scripts/tool.edit.luau", "spare.ogg"].iter().for_each(|it| project.write(it, ""));
    let mut batch = project.batch();
    assert_eq!(batch.ask("asset.unused")["paths"], json!(["scripts/spare.luau", "spare.ogg"]));
    batch.refuses("asset.trash", json!({"paths": ["things/cards/1.png"]}), &[SPAWNER]);
    assert_eq!(
        batch.call("asset.list", json!({"kind": "sound", "folder": "things"}))["paths"],
        json!(["things/ding.wav"])
    );
}

#[test]
fn scripts_follow_the_files_that_they_name() {
    let project = scripted();
    let (before, mut batch) = (contents(&project), project.batch());
    let moves =
        [("things", "Bob's {art}"), ("scripts/names.luau", "lib/names.luau"), (SPAWNER, "spawner.luau")];
    for (from, to) in moves {
        batch.call("asset.move", json!({"from": from, "to": to}));
        batch.ask("play.start");
        batch.call("play.step", json!({"steps": 2}));
        assert_eq!(batch.names().len(), 2, "after moving {from}");
        batch.ask("play.stop");
    }
    crate::support::assert_mentions(
        &project.read("spawner.luau"),
        &["require('./lib/names')\r\n", "\"Bob's {art}/sounds.json\"", "`Bob's \\{art}/cards/{1}.png`"],
    );
    assert!(project.read("lib/names.luau").contains("label = 'things'"));
    assert_eq!(batch.ask("asset.unused")["paths"], json!([]));

    moves.iter().for_each(|_| drop(batch.ask("history.undo")));
    assert!(contents(&project) == before);
}
