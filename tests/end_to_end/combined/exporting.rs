use serde_json::json;

use super::after;
use crate::support::{Client, Run, Sandbox, assert_mentions, packed_files};

impl Sandbox {
    /// What the export in `../out` prints in its first steps.
    fn play_export(&self, exported: &serde_json::Value) -> String {
        assert_eq!(exported["warnings"], json!([]));
        let mut game = self.command(exported["executable"].as_str().unwrap());
        Run::of(game.args(["--headless", "--steps", "3", "--dump", "../dump.json"])).succeeds().stderr
    }

    fn attach(&self, object: &str, body: &str) {
        self.write("scripts/main.luau", format!("local S = {{}} function S:start() {body} end return S"));
        self.json(&format!("script attach {object} scripts/main.luau"));
    }
}

#[test]
fn a_reference_that_a_link_sets_is_exported_and_follows_moves_and_copies() {
    let project = after(
        "object create Thing Model.source=builtin:cube Camera.near=1\nobject create Aim --parent /Thing",
    );
    project.write_triangle("assets/a.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    project.run_lines(
        "link create /Thing /Thing on=start action=set_field name=Model.source value=assets/a.gltf
        link create /Thing /Thing on=start action=set_field name=Camera.look_at value=/Thing/Aim
        asset move assets/a.gltf assets/b.gltf",
    );
    project.play_export(&project.json("game export ../out"));
    assert!(packed_files(&project.outside("out")).contains(&"assets/b.gltf".into()));
    assert_mentions(&project.read("../dump.json"), &[r#""source": "assets/b.gltf""#]);

    let mut batch = project.batch();
    let copy = batch.call("object.duplicate", json!({"objects": ["/Thing"]}))["ids"][0].take();
    batch.call("object.set", json!({"object": copy, "name": "Copy"}));
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": 2}));
    assert_eq!(batch.field("/Copy", "Camera.look_at"), batch.get("/Copy/Aim")["id"]);
    batch.ask("play.stop");
    batch.set("/Thing", "Links.list", json!({"thing": {"value": "assets/b.gltf"}}));
    assert_mentions(&batch.ask("project.check").to_string(), &["write its value as"]);
}

#[test]
fn a_spawned_prefab_has_its_unsaved_edits_in_play_and_in_the_export() {
    let project = after(
        "object create Lamp Light.range=1\nprefab create /Lamp prefabs/lamp.prefab.json\nobject create Game",
    );
    project.attach("/Game", "print('range', prefabs.spawn('prefabs/lamp.prefab.json').Light.range)");
    let mut batch = project.batch();
    batch.open_scene("prefabs/lamp.prefab.json");
    batch.set("/Lamp", "Light.range", json!(9));
    batch.open_scene(crate::support::MAIN);
    batch.ask("play.start");
    batch.ask("play.step");
    batch.ask("play.stop");
    assert_mentions(&batch.ask("diagnostics.list").to_string(), &["range 9"]);
    assert_mentions(&project.play_export(&batch.call("game.export", json!({"out": "../out"}))), &["range 9"]);
    assert!(project.read("prefabs/lamp.prefab.json").contains(r#""range": 1"#));
}

#[test]
fn paths_are_followed_however_a_script_or_a_tile_writes_them() {
    let project =
        after("object create Coin\nprefab create /Coin prefabs/coin.prefab.json\nobject create Game");
    for name in ["a", "b", "c", "unused"] {
        project.write(&format!("{name}/data.json"), "1");
    }
    project.write("scripts/ai/bat.luau", "return 1");
    project.attach(
        "/Game",
        r#"local kind, address = "bat", "/c/data.json"
        print("sum", assets.json("./a/data.json") + assets.json([[b/data.json]]) + require("./ai/" .. kind))"#,
    );
    ["tiles", "icon"]
        .into_iter()
        .for_each(|name| project.write_tiles(&format!("assets/{name}.png"), [32, 16], 0));
    project.run_lines(
        r#"sheet new assets/tiles.png --tile-size 16,16
        asset set assets/tiles.sheet.json {"tiles":{"0":{"properties":{"drops":{"$asset":"prefabs/coin.prefab.json"}}}}}
        tile new-map --tileset assets/tiles.sheet.json
        asset set assets/icon.png filtering=nearest
        object create Icon Widget.enabled=true Image.source=assets/icon.png
        asset move a x
        asset move b y
        asset move c z"#,
    );
    assert_mentions(
        &project.read("scripts/main.luau"),
        &["\"./x/data.json\"", "[[y/data.json]]", "\"/z/data.json\""],
    );
    assert_mentions(&project.play_export(&project.json("game export ../out")), &["sum 3"]);
    let packed = packed_files(&project.outside("out")).join("\n");
    assert_mentions(&packed, &["z/data.json", "prefabs/coin.prefab.json", "assets/icon.png.import.json"]);
    assert!(!packed.contains("unused"));
}

#[test]
fn a_file_that_a_link_hands_to_a_script_it_has_just_turned_on_is_followed() {
    let project = after(
        "object create Bat\nprefab create /Bat prefabs/bat.prefab.json\nobject create Boss\nobject create Key",
    );
    project.write("wave.json", r#"{"enemy": "prefabs/bat.prefab.json"}"#);
    project.attach(
        "/Boss",
        "end function S:load(file) print('spawned', prefabs.spawn(assets.json(file).enemy).name)",
    );
    project.run_lines(
        r#"object set /Boss --active false
        link create /Key /Boss on=start action=activate
        link create /Key /Boss on=start action=call_script name=load value={"$asset":"wave.json"}"#,
    );
    assert_mentions(&project.play_export(&project.json("game export ../out")), &["spawned Bat"]);
}
