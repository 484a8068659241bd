//! Scripts, keeping changes from play, and recordings, through the two programs.

use serde_json::{Value, json};

use crate::support::{Batch, Client, MAIN, Run, Sandbox, assert_mentions, assert_near, packed_files};

const WALK: &str = "tests/walk.replay.json";

fn step(batch: &mut Batch, steps: u32) {
    batch.call("play.step", json!({ "steps": steps }));
}

fn export(project: &Sandbox) -> String {
    let exported = project.json("game export ../out");
    assert_eq!(exported["warnings"], json!([]));
    exported["executable"].as_str().unwrap().to_owned()
}

#[test]
fn a_recorded_walk_through_the_first_person_template_is_a_test_of_it() {
    let project = Sandbox::new("game", "first-person");
    project.diorama("check").succeeds();
    project.diorama("replay").exits(1, &["no recordings"]);
    let mut batch = project.batch();
    batch.ask("play.start");
    batch.refuses("play.input", json!({ "actions": { "jumb": 1 } }), &["did you mean \"jump\""]);
    // Up the steps and through the gem, then right onto the lift as it comes down, and from its top to the tower.
    for (forward, turn, steps) in [(1, 0, 202), (1, -90, 45), (0, 0, 90), (1, 0, 40), (0, 0, 150), (1, 0, 45)]
    {
        batch.call("play.input", json!({ "actions": { "move_forward": forward }, "turn": [turn, 0] }));
        step(&mut batch, steps);
    }
    let feet = batch.world_position("/Player");
    assert!(feet.x > 7.5 && (feet.y - 3.0).abs() < 0.02, "{feet}");
    assert_eq!(batch.listed("name", json!({ "tag": "pickup" })), [""; 0]);
    batch.call("recording.save", json!({ "path": WALK }));
    let walked = batch.everything();
    drop(batch);

    for threads in ["1", "2"] {
        let run = Run::of(
            project
                .command(crate::support::program("diorama"))
                .arg("replay")
                .env("RAYON_NUM_THREADS", threads),
        );
        assert_eq!(run.succeeds().stdout, format!("{WALK}: the same for 572 steps\n"));
    }
    let game = export(&project);
    Run::of(project.command(&game).args(["--headless", "--replay", WALK, "--dump", "../dump.json"]))
        .succeeds();
    assert!(
        serde_json::from_str::<Value>(&project.read("../dump.json")).unwrap()["objects"] == json!(walked)
    );
    Run::of(project.command(&game).args(["--headless", "--steps", "30", "--record", "../idle.replay.json"]))
        .succeeds();
    project.diorama("replay ../idle.replay.json").succeeds();

    project.replace_in("scripts/lift.luau", "self.phase = 0", "self.phase = 0.1");
    project.diorama("replay").exits(1, &[WALK, "at step 1, Transform.position of /Lift"]);
    project.write(WALK, "{");
    project.diorama(&format!("replay {WALK}")).exits(1, &[WALK, "line 1"]);
}

#[test]
fn a_new_script_turns_its_object_and_its_field_outlives_a_syntax_error() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.cube("/Top", [0.0; 3]);
    batch.refuses(
        "script.attach",
        json!({ "object": "/Top", "path": "spin.luau" }),
        &["spin.luau is missing"],
    );
    for (path, advice) in [("grain.effect.luau", "effect.add"), ("ring.edit.luau", "diorama run")] {
        project.write(path, "return {}");
        batch.refuses("script.attach", json!({ "object": "/Top", "path": path }), &[path, advice]);
    }
    batch.refuses("script.new", json!({ "path": "spin.txt" }), &[".luau"]);
    batch.call("script.new", json!({ "path": "spin.luau" }));
    batch.refuses("script.new", json!({ "path": "spin.luau" }), &["exists already"]);
    batch.call("script.attach", json!({ "object": "/Top", "path": "spin.luau" }));
    batch.set("/Top", "Scripts.attached", json!({ "spin": { "fields": { "speed": 180 } } }));
    project.replace_in("spin.luau", "return Script", "return return");
    batch.ask("scene.save");
    assert_mentions(&project.diorama("check").exits(1, &[]).stdout, &["spin.luau:14"]);

    batch.ask("play.start");
    step(&mut batch, 30);
    assert_eq!(batch.event_codes().iter().filter(|code| *code == "script.error").count(), 1);
    project.replace_in("spin.luau", "return return", "return Script");
    step(&mut batch, 30);
    let x_axis = &batch.get("/Top")["world_matrix"];
    assert_near([0, 1, 2].map(|index| x_axis[index].as_f64().unwrap() as f32).into(), [0.0, 0.0, -1.0]);
    assert_mentions(&project.read(".diorama/diorama.d.luau"), &["declare physics"]);
}

#[test]
fn references_in_fields_follow_copies_and_moves_and_each_instance_has_its_own_list() {
    let project = Sandbox::empty();
    project.write("notes/a.txt", "read");
    project.write(
        "s.luau",
        "local S = { fields = { child = field.object(), file = field.asset(), marks = field.list(0) } }
         function S:start() table.insert(self.marks, 1) self.child.tag = assets.text(self.file) .. #self.marks end return S",
    );
    let mut batch = project.batch();
    batch.cube("/A", [0.0; 3]);
    batch.cube("/A/Child", [0.0; 3]);
    batch.call("script.attach", json!({ "object": "/A", "path": "s.luau" }));
    let fields =
        json!({ "child": { "$object": "/A/Child" }, "file": { "$asset": "notes/a.txt" }, "marks": [7] });
    batch.set("/A", "Scripts.attached", json!({ "s": { "fields": fields } }));
    batch.call("prefab.create", json!({ "object": "/A", "path": "a.prefab.json" }));
    batch.place("a.prefab.json", "B");
    batch.call("asset.move", json!({ "from": "notes", "to": "texts" }));
    batch.call("asset.move", json!({ "from": "s.luau", "to": "scripts/s.luau" }));
    let prefab = project.read("a.prefab.json");
    batch.ask("play.start");
    step(&mut batch, 1);
    assert_eq!([&batch.get("/A/Child")["tag"], &batch.get("/B/Child")["tag"]], ["read2", "read2"]);
    batch.finish().succeeds();
    assert_eq!(project.read("a.prefab.json"), prefab);
}

#[test]
fn the_export_holds_the_files_that_only_a_script_names_and_no_others() {
    let project = Sandbox::starter();
    image::RgbImage::new(2, 2).save(project.root.join("assets/skin.png")).unwrap();
    project.write_triangle("models/shard.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    project.json("object create Shard Model.source=models/shard.gltf");
    project.json("prefab create /Shard kit/shard.prefab.json");
    project.json("object delete /Shard");
    project.write("data/level1.json", r#"{ "name": "Read" }"#);
    project.write("notes.json", "{}");
    project.write("lib/paths.luau", "return { skin = 'assets/skin.png' }");
    project.write(
        "s.luau",
        "local S, paths = {}, require('./lib/paths')
         function S:start() self.object.Material.source = paths.skin
            prefabs.spawn('kit/shard.prefab.json').name = assets.json(`data/level{1}.json`).name end return S",
    );
    project.json("script attach /Crate s.luau");
    let game = export(&project);
    let expected = "assets/skin.png data/level1.json kit/shard.prefab.json lib/paths.luau models/shard.bin models/shard.gltf s.luau";
    assert_eq!(packed_files(&project.outside("out")).join(" "), expected);
    let run = Run::of(project.command(&game).args(["--headless", "--steps", "1", "--dump", "../dump.json"]))
        .succeeds();
    assert_eq!(run.stderr, "");
    assert_mentions(&project.read("../dump.json"), &["\"Read\"", "assets/skin.png"]);
}

#[test]
fn edits_from_play_are_kept_as_one_step_without_what_physics_did() {
    let project = Sandbox::starter();
    let mut batch = project.batch();
    batch.call("prefab.create", json!({ "object": "/Crate", "path": "crate.prefab.json" }));
    let authored = batch.everything();
    batch.refuses("play.keep", json!({}), &["no game"]);
    batch.ask("play.start");
    step(&mut batch, 20);
    batch.set("/Crate", "RigidBody.mass", json!(5));
    batch.ask("play.reset");
    step(&mut batch, 200);
    batch.set("/Floor", "Collider.friction", json!(0.1));
    batch.ask("history.undo");
    batch.cube("/Made", [1.0, 0.0, 0.0]);
    batch.call("object.delete", json!({ "objects": ["/Sun"] }));
    let landed = batch.world_position("/Crate");
    batch.ask("play.stop");
    assert_eq!(batch.everything(), authored);

    assert_eq!(batch.ask("play.keep"), json!({ "skipped": 0 }));
    assert_eq!(batch.names(), ["Camera", "Floor", "Crate", "Made"]);
    assert_eq!(
        [batch.field("/Crate", "RigidBody.mass"), batch.field("/Floor", "Collider.friction")],
        [json!(5), json!(0.5)]
    );
    assert_near(batch.world_position("/Crate"), [0.0, 3.0, 0.0]);
    batch.ask("history.undo");
    assert_eq!(batch.everything(), authored);

    batch.call("play.keep", json!({ "objects": ["/Crate"] }));
    assert_near(batch.world_position("/Crate"), landed.into());
    batch.ask("scene.save");
    assert_mentions(&project.read(MAIN), &["crate.prefab.json"]);
}

#[test]
fn a_level_with_no_player_is_walked_from_a_chosen_place_and_seeking_goes_back() {
    let project = Sandbox::starter();
    let mut batch = project.batch();
    batch.call("play.start", json!({ "eye": [4, 1.65, 4], "target": [0, 1.65, 4] }));
    batch.call("play.input", json!({ "actions": { "move_forward": 1 } }));
    step(&mut batch, 60);
    assert!(batch.world_position("/Player").abs_diff_eq([0.0, 0.0, 4.0].into(), 0.02));
    batch.refuses("play.seek", json!({ "step": 61 }), &["from 0 to 60"]);
    batch.call("play.seek", json!({ "step": 30 }));
    assert!(batch.world_position("/Player").abs_diff_eq([2.0, 0.0, 4.0].into(), 0.02));
    batch.ask("play.stop");

    batch.call("player.create", json!({ "view": "third_person", "position": [3, 1, 0] }));
    batch.ask("play.start");
    step(&mut batch, 60);
    assert!(batch.world_position("/Player/Camera").abs_diff_eq([3.0, 1.5, 5.0].into(), 0.02));
}
