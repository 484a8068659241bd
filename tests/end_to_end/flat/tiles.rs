use serde_json::{Value, json};

use crate::support::{Client, Sandbox, program};

/// A saved, empty `/Tiles`, whose sheet has eight tiles.
fn with_tilemap() -> Sandbox {
    let project = Sandbox::empty();
    project.write_tiles("assets/a.png", [32, 16], 0);
    project.json("sheet new assets/a.png --tile-size 8,8");
    project.json("tile new-map --tileset assets/a.sheet.json");
    project
}

fn tiles(project: &Sandbox, corners: &str) -> Value {
    project.json(&format!("tile get /Tiles {corners}"))["tiles"].take()
}

#[test]
fn each_way_of_painting_is_one_undo_step_and_is_saved() {
    let project = with_tilemap();
    let strokes = [
        (json!({"to": [2, 1], "shape": "rectangle", "tiles": [1]}), [1, 1, 1, 1, 1, 1]),
        (json!({"to": [2, 0], "tiles": [2]}), [2, 2, 2, 1, 1, 1]),
        (json!({"shape": "fill", "tiles": [3, 4]}), [3, 4, 3, 1, 1, 1]),
        (json!({"tiles": [4, 5, 6, 7], "width": 2, "turns": 1}), [6, 4, 3, 7, 5, 1]),
    ];
    let mut batch = project.batch();
    let read = |batch: &mut crate::support::Batch| {
        batch.call("tile.get", json!({"object": "/Tiles", "from": [0, 0], "to": [2, 1]}))["tiles"].take()
    };
    for (mut stroke, expected) in strokes {
        let before = read(&mut batch);
        (stroke["object"], stroke["from"]) = ("/Tiles".into(), json!([0, 0]));
        batch.call("tile.paint", stroke);
        batch.ask("history.undo");
        assert_eq!(read(&mut batch), before);
        batch.ask("history.redo");
        assert_eq!(read(&mut batch), json!(expected));
    }
    batch.refuses("tile.paint", json!({"object": "/Tiles", "from": [0, 0], "tiles": [8]}), &["no tile 8"]);
    for (from, to) in [([0, 0], [99_999, 99_999]), ([i32::MIN; 2], [i32::MAX; 2])] {
        for shape in ["rectangle", "line"].into_iter().take(if from[0] == 0 { 1 } else { 2 }) {
            let stroke = json!({"object": "/Tiles", "from": from, "to": to, "shape": shape, "tiles": [0]});
            assert!(batch.request("tile.paint", stroke).is_err());
        }
    }
    batch.ask("scene.save");
    drop(batch);
    project.json("tile erase /Tiles 1,0 --to 1,1");
    project.json("asset move assets/a.png assets/b.png");
    project.json("asset move assets/a.sheet.json assets/b.sheet.json");
    project.diorama("check").succeeds();
    assert_eq!(tiles(&project, "0,0 --to 2,1"), json!([6, -1, 3, 7, -1, 1]));
    assert!(project.read("assets/b.sheet.json").contains("assets/b.png"));
}

#[test]
fn two_branches_each_add_a_foo_and_paint_one_tilemap_and_all_of_it_merges() {
    let project = with_tilemap();
    project.git("init -b theirs").succeeds();
    project.diorama("git setup").succeeds();
    let commit = |cell: &str| {
        project.json(&format!("tile paint /Tiles {cell},0 --tiles {cell}"));
        project.git("add --all").succeeds();
        project.git("commit -m Paint").succeeds();
    };
    commit("0");
    project.git("branch ours").succeeds();
    for (branch, cell) in [("theirs", "1"), ("ours", "2")] {
        project.git(&format!("switch {branch}")).succeeds();
        project.json("object create Foo");
        commit(cell);
    }
    project.git("merge theirs").succeeds();
    assert_eq!(tiles(&project, "0,0 --to 3,0"), json!([0, 1, 2, -1]));
    assert_eq!(project.batch().listed("name", json!({"name": "Foo"})).len(), 2);
}

#[test]
fn an_aseprite_sheet_comes_with_its_tags_and_is_updated_in_place() {
    let project = Sandbox::empty();
    project.write_tiles("../art/hero.png", [24, 8], 0);
    let frame = |index: u32| json!({"frame": {"x": index * 8, "y": 0, "w": 8, "h": 8}, "duration": 100 + 100 * (index / 2)});
    let export = |last: u32| {
        let tags = json!([{"name": "walk", "from": 0, "to": last, "direction": "pingpong"}, {"name": "hit", "from": 1, "to": 2, "direction": "reverse", "repeat": "1"}]);
        let file = json!({"frames": {"b": frame(0), "a": frame(1), "c": frame(2)}, "meta": {"image": "hero.png", "frameTags": tags}});
        project.write("../art/hero.json", format!("\u{feff}{file:#}").replace('\n', "\r\n"));
    };
    export(2);
    let path = project.json("asset import ../art/hero.json")["path"].as_str().unwrap().to_owned();
    let clips = || serde_json::from_str::<Value>(&project.read(&path)).unwrap()["clips"].take();
    assert_eq!(clips()["walk"]["frames"], json!([0, 1, 2, 1]));
    assert_eq!(
        [&clips()["hit"]["frames"], &clips()["hit"]["loops"], &clips()["hit"]["durations"]],
        [&json!([2, 1]), &json!(1), &json!([0.2, 0.1])]
    );
    project.json(&format!("asset place {path}"));
    assert_eq!(project.batch().field("/hero", "Sprite.source"), path);

    export(1);
    assert_eq!(project.json("asset import ../art/hero.json")["path"], path);
    assert_eq!(clips()["walk"]["frames"], json!([0, 1]));
    export(7);
    crate::support::Run::of(project.command(program("diorama")).args([
        "asset",
        "import",
        "../art/hero.json",
    ]))
    .exits(1, &["hero.json", "walk"]);
}
