//! Clips, state machines, links and particles, and the platformer that uses them all.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Client, Run, Sandbox, assert_near};

const FINISH: &str = "tests/finish.replay.json";

#[test]
fn a_recording_finishes_the_platformer_in_the_editor_and_in_the_export() {
    let project = Sandbox::new("game", "platformer");
    assert_eq!(project.json("check")["problems"], json!([]));
    let (mut editor, mut states, mut most_particles) = (project.editor(), BTreeSet::new(), 0);
    editor.ask("play.start");
    for _ in 0..600 {
        let (player, lift) = (editor.world_position("/Player"), editor.world_position("/Level/Lift"));
        let waits = player.z < -11.0 && player.z > -11.5 && lift.y > 0.55
            || player.z < -13.7 && player.y < 4.4
            || player.z < -19.5;
        let actions =
            json!({"move_forward": u8::from(!waits), "jump": u8::from((-5.2..-4.4).contains(&player.z))});
        editor.call("play.input", json!({"actions": actions}));
        editor.call("play.step", json!({"steps": 2}));
        let game = editor.game().unwrap();
        let figure = game.scene().handles().find(|&it| game.scene().name(it) == "Figure").unwrap();
        states.extend(game.animation().playing(game.scene(), figure, 0).map(|it| it.name));
        most_particles = most_particles.max(game.particles().count());
    }
    assert_eq!(
        editor.get("/Level/Banner")["active"],
        true,
        "the player is at {}",
        editor.world_position("/Player")
    );
    assert_eq!(Vec::from_iter(states), ["jump", "move"]);
    assert!(most_particles > editor.game().unwrap().particles().count(), "coins give sparks");
    assert_eq!(editor.listed("name", json!({"tag": "coin"})), ["Coin 6", "Coin 7"]);
    editor.call("recording.save", json!({"path": FINISH}));
    let finished = editor.world_position("/Player");
    drop(editor);

    project.diorama("replay").succeeds();
    let exported = project.json("game export ../out");
    assert_eq!(exported["warnings"], json!([]));
    let mut game = project.command(exported["executable"].as_str().unwrap());
    let run = Run::of(game.args(["--headless", "--replay", FINISH, "--dump", "../dump.json"])).succeeds();
    assert!(run.stderr.contains("Finished with 2") && !run.stderr.contains("Cannot load"), "{}", run.stderr);
    let dump: Value = serde_json::from_str(&project.read("../dump.json")).unwrap();
    let player = dump["objects"].as_array().unwrap().iter().find(|it| it["name"] == "Player").unwrap();
    assert_near(
        finished,
        serde_json::from_value(player["components"]["Transform"]["position"].clone()).unwrap(),
    );

    project.replace_in("assets/lift.clip.json", "4.5", "2.5");
    project.diorama("replay").exits(1, &[FINISH]);
}

#[test]
fn a_trigger_opens_a_renamed_door_once_with_no_script() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.cube("/Door", [5.0, 0.0, 0.0]);
    batch.create("/Plate", json!({"Collider": {"trigger": true, "size": [2, 2, 2]}}));
    batch.create("/Ball", json!({"Transform": {"position": [0, 2, 0]}, "Collider": {}, "RigidBody": {}}));
    batch.call("timeline.new", json!({"object": "/Door", "path": "assets/open.clip.json"}));
    let raised = json!([{"field": "Transform.position", "value": [5, 3, 0]}]);
    batch.call("timeline.key", json!({"object": "/Door", "time": 1, "fields": raised}));
    batch.refuses(
        "timeline.key",
        json!({"object": "/Door", "time": 1, "field": "Model.source"}),
        &["cannot have keys"],
    );
    batch.call(
        "link.create",
        json!({"from": "/Plate", "to": "/Door", "values": {"delay": 0.5, "once": true}}),
    );
    batch.call("object.set", json!({"object": "/Door", "name": "Gate"}));
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": 40}));
    assert_near(batch.world_position("/Gate"), [5.0, 0.0, 0.0]);
    batch.call("play.step", json!({"steps": 140}));
    assert_near(batch.world_position("/Gate"), [5.0, 3.0, 0.0]);
    batch.ask("play.stop");
    assert_near(batch.world_position("/Gate"), [5.0, 0.0, 0.0]);
}

#[test]
fn faulty_clips_and_machines_are_named_and_the_game_runs_on() {
    let faults = [
        ("lift.clip", "\"tracks\"", "\"unused\"", "it has no keys"),
        ("lift.clip", "3.25", "0.25", "not in order"),
        ("lift.clip", "\"Transform", "\"door/Transform", "no target \"door\""),
        ("hero.states", "\"clip\": \"run\"", "\"clip\": \"rnu\"", "no clip \"rnu\""),
    ];
    for (file, old, new, message) in faults {
        let project = Sandbox::new("game", "platformer");
        project.replace_in(&format!("assets/{file}.json"), old, new);
        let mut batch = project.batch();
        let problems = batch.ask("project.check")["problems"].clone();
        let is_named =
            |it: &Value| it["message"].as_str().is_some_and(|it| it.contains(file) && it.contains(message));
        assert!(problems.as_array().unwrap().iter().any(is_named), "{problems}");
        batch.ask("play.start");
        batch.call("play.step", json!({"steps": 10}));
    }
}

#[test]
fn particles_repeat_keep_to_their_budget_and_outlive_their_emitter() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.call("asset.new_particles", json!({"path": "flood.particles.json", "like": "builtin:smoke"}));
    editor.call("asset.set", json!({"path": "flood.particles.json", "values": {"rate": 10_000_000}}));
    editor.create("/Flood", json!({"Emitter": {"profile": "flood.particles.json"}}));
    let runs = [0; 2].map(|_| {
        editor.call("play.start", json!({"seed": 7}));
        editor.call("play.step", json!({"steps": 3}));
        editor.call("object.delete", json!({"objects": ["/Flood"]}));
        editor.call("play.step", json!({"steps": 1}));
        let places: Vec<_> = editor.game().unwrap().particles().iter().map(|it| it.position).collect();
        editor.ask("play.stop");
        places
    });
    assert_eq!(runs[0].len(), diorama_particles::BUDGET);
    assert!(runs[0] == runs[1]);
}

#[test]
fn a_quake_trigger_is_linked_to_its_door() {
    let planes = [
        "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )",
        "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
        "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
        "( 64 64 64 ) ( 64 65 64 ) ( 65 64 64 )",
        "( 64 64 64 ) ( 65 64 64 ) ( 64 64 65 )",
        "( 64 64 64 ) ( 64 64 65 ) ( 64 65 64 )",
    ];
    let brush = planes.map(|plane| format!("{plane} wall 0 0 0 1 1\n")).concat();
    let entity = |class: &str, key: &str| {
        format!("{{\n\"classname\" \"{class}\"\n\"{key}\" \"a\"\n{{\n{brush}}}\n}}\n")
    };
    let project = Sandbox::empty();
    project.write("room.map", entity("trigger_once", "target") + &entity("func_door", "targetname"));
    let mut batch = project.batch();
    batch.call("map.place", json!({"path": "room.map"}));
    batch.create("/Ball", json!({"Transform": {"position": [1, 4, -1]}, "Collider": {}, "RigidBody": {}}));
    batch.ask("play.start");
    let is_there = [5, 60].map(|steps| {
        batch.call("play.step", json!({"steps": steps}));
        batch.get("/room/func_door a")["active"] != false
    });
    assert_eq!(is_there, [true, false]);
}

#[test]
fn a_trigger_plays_a_masked_layer_from_any_state_until_its_exit_time() {
    let project = Sandbox::new("game", "platformer");
    let mut batch = project.batch();
    let transitions = json!([
        {"to": "up", "conditions": [{"parameter": "wave"}], "blend_time": 0.05},
        {"from": "up", "to": "none", "exit_time": 3, "blend_time": 0.05},
    ]);
    let layers = json!([
        {"start": "still", "states": {"still": {"clip": "idle", "speed": 0}}},
        {"mask": ["Arm.L"], "start": "none", "states": {"none": {}, "up": {"clip": "jump"}}, "transitions": transitions},
    ]);
    let (path, parameters) = ("assets/wave.states.json", json!({"wave": {"kind": "trigger"}}));
    batch.call("asset.new_states", json!({"path": path}));
    batch.call("asset.set", json!({"path": path, "values": {"parameters": parameters, "layers": layers}}));
    batch.create("/Waver", json!({"Model": {"source": "assets/hero.glb"}, "Animator": {"machine": path}}));
    for (side, x) in [("L", -0.34), ("R", 0.34)] {
        let hand = json!({"Transform": {"position": [x, 0.42, 0]}, "BoneAttachment": {"bone": format!("Arm.{side}")}});
        batch.create(&format!("/Waver/{side}"), hand);
    }
    batch.ask("play.start");
    let raised = [(5, false), (28, true), (60, false)].map(|(steps, waves)| {
        if waves {
            batch.set("/Waver", "Animator.parameters", json!({"wave": 1}));
        }
        batch.call("play.step", json!({"steps": steps}));
        ["/Waver/L", "/Waver/R"].map(|hand| batch.world_position(hand).y > 0.6)
    });
    assert_eq!(raised, [[false, false], [true, false], [false, false]]);
}
