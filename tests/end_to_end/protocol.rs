//! `batch` and its methods, as outside programs rely on them.

use serde_json::{Value, json};

use crate::support::{Client, MAIN, Sandbox, assert_mentions, assert_near};

#[test]
fn failed_requests_get_their_codes_and_the_batch_goes_on_and_exits_1() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    let deep = "[".repeat(100_000);
    for (line, id, code) in [
        ("{not json", json!(null), -32700),
        (&deep, json!(null), -32700),
        ("42", json!(null), -32600),
        ("[]", json!(null), -32600),
        (r#"{"jsonrpc":"2.0","id":1}"#, json!(1), -32600),
        (r#"{"jsonrpc":"2.0","id":"two","method":"object.make"}"#, json!("two"), -32601),
        (r#"{"jsonrpc":"2.0","id":3,"method":"object.get"}"#, json!(3), -32602),
        (r#"{"jsonrpc":"2.0","id":4,"method":"object.create","params":{"name":1}}"#, json!(4), -32602),
        (r#"{"jsonrpc":"2.0","id":5,"method":"object.create","params":{"nam":""}}"#, json!(5), -32602),
        (r#"{"jsonrpc":"2.0","id":6,"method":"object.create","params":["A"]}"#, json!(6), -32602),
        (r#"{"jsonrpc":"2.0","id":7,"method":"object.get","params":{"object":"x"}}"#, json!(7), -32000),
    ] {
        batch.send_line(line);
        let reply = batch.reply().unwrap();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{reply}");
        assert!(reply["error"]["message"].is_string() && reply.get("result").is_none());
    }
    batch.create("/Kept", json!({}));
    batch.finish().exits(1, &[]);
    assert_mentions(&project.read(MAIN), &["Kept"]);
}

#[test]
fn a_file_of_requests_may_be_utf_16_and_have_a_bom_crlf_blank_lines_and_notifications() {
    let requests = [
        "\u{feff}{\"jsonrpc\":\"2.0\",\"method\":\"object.create\",\"params\":{\"name\":\"Quiet\"}}",
        "",
        r#"{"jsonrpc":"2.0","id":1,"method":"object.set","params":{"object":"/Quiet","tag":"seen"}}"#,
    ];
    let text = requests.join("\r\n");
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        let project = Sandbox::empty();
        project.write("requests.jsonl", bytes);
        let run = project.diorama("batch requests.jsonl").succeeds();
        assert_eq!(run.stdout, "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n");
        assert_mentions(&project.read(MAIN), &["Quiet", "seen"]);
    }
}

#[test]
fn an_object_is_described_with_every_field_and_its_world_matrix() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    let level = batch.create("/Level", json!({"Transform": {"position": [1, 2, 3], "scale": [2, 2, 2]}}));
    let made =
        json!({"name": "Eye", "parent": level, "tag": "main", "components": {"Camera": {"priority": 2}}});
    let eye = batch.call("object.create", made)["id"].take();
    assert_eq!(batch.call("object.set", json!({"object": level, "active": false})), json!({}));
    batch.set("/Level/Eye", "Transform.position", json!([0.5, 0, 0]));

    let expected = json!({
        "id": eye, "name": "Eye", "tag": "main", "active": true, "parent": level, "children": [],
        "components": {
            "Transform": {"position": [0.5, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
            "Camera": {
                "projection": "perspective", "fov_degrees": 60, "height": 10, "near": 0.1, "far": 1000,
                "priority": 2, "look_at": null, "viewport": [0, 0, 1, 1], "clip": [0, 0, 1, 1], "aspect": null,
                "layers": [], "ignores": [],
            },
        },
        "world_matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 2, 2, 3, 1],
    });
    assert_eq!(batch.get("/Level/Eye"), expected);
    assert_eq!((&batch.get(&level)["parent"], &batch.get(&level)["children"]), (&Value::Null, &json!([eye])));
}

#[test]
fn three_numbers_are_degrees_about_fixed_x_then_y_then_z() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.create("/Arm", json!({"Transform": {"rotation": [90, 90, 0]}}));
    batch.cube("/Arm/Hand", [0.0, 1.0, 0.0]);
    assert_near(batch.world_position("/Arm/Hand"), [1.0, 0.0, 0.0]);
    assert_eq!(batch.field("/Arm", "Transform.rotation"), json!([0.5, 0.5, -0.5, 0.5]));
}

#[test]
fn filters_combine_in_tree_order_and_the_total_ignores_the_limit() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    let room = batch.create("/Room", json!({}));
    batch.create("/Lamp outside", json!({"Light": {}}));
    let lamp = batch.create("/Room/Lamp", json!({"Light": {}}));
    batch.create("/Room/Lamp/Shade", json!({}));
    batch.call("object.set", json!({"object": lamp, "tag": "lit"}));

    assert_eq!(batch.names(), ["Room", "Lamp", "Shade", "Lamp outside"]);
    assert_eq!(
        batch.call("object.list", json!({"component": "Light", "limit": 1})),
        json!({"objects": [{"id": lamp, "name": "Lamp", "parent": room}], "total": 2})
    );
    for filter in [
        json!({"name": "Lamp"}),
        json!({"tag": "lit"}),
        json!({"parent": "/Room"}),
        json!({"name_contains": "amp", "parent": room}),
    ] {
        assert_eq!(batch.listed("id", filter), [lamp.as_str()]);
    }
    assert_eq!(batch.call("object.list", json!({"limit": 0})), json!({"objects": [], "total": 4}));
}

#[test]
fn a_path_of_names_must_match_exactly_one_object() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    let first = batch.create("/Twin", json!({}));
    let only = batch.create("/Twin/Only", json!({}));
    batch.create("/Twin", json!({}));
    batch.refuses("object.get", json!({"object": "/Twin"}), &["2 objects", &first]);
    assert_eq!(batch.get("/Twin/Only")["id"], *only);
}

#[test]
fn components_are_added_changed_by_field_and_removed() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.create("/Lamp", json!({}));
    let light = |values: Value| json!({"object": "/Lamp", "component": "Light", "values": values});
    batch.refuses("component.set", light(json!({})), &["has no Light"]);
    assert_eq!(batch.call("component.add", light(json!({"kind": "spot"}))), json!({}));
    batch.refuses("component.add", light(json!({})), &["already"]);
    assert_eq!(batch.call("component.set", light(json!({"range": 3}))), json!({}));
    for (values, fault) in [
        (json!({"range": 9, "kind": "laser"}), "Light.kind"),
        (json!({"range": 1e39}), "finite"),
        (json!({"rnage": 1}), "did you mean \"range\""),
    ] {
        batch.refuses("component.set", light(values), &[fault]);
    }
    assert_eq!(
        [batch.field("/Lamp", "Light.kind"), batch.field("/Lamp", "Light.range")],
        [json!("spot"), json!(3)]
    );

    batch.refuses(
        "component.remove",
        json!({"object": "/Lamp", "component": "Transform"}),
        &["every object"],
    );
    assert_eq!(batch.call("component.remove", json!({"object": "/Lamp", "component": "Light"})), json!({}));
    assert_eq!(batch.field("/Lamp", "Light.kind"), Value::Null);
}

#[test]
fn statistics_count_active_geometry_once_and_bound_it_tightly() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.cube("/Shown", [2.0, 0.0, 0.0]);
    batch.create(
        "/Shown/Mat",
        json!({"Model": {"source": "builtin:plane"}, "Transform": {"scale": [4, 1, 4]}}),
    );
    batch.create("/Off", json!({}));
    batch.cube("/Off/Hidden", [50.0, 0.0, 0.0]);
    batch.call("object.set", json!({"object": "/Off", "active": false}));
    assert_eq!(
        batch.ask("scene.stats"),
        json!({"objects": 4, "triangles": 14, "bounds": {"min": [0, -0.5, -2], "max": [4, 0.5, 2]}})
    );
}

#[test]
fn each_scene_has_its_own_history_and_all_changed_ones_are_saved_at_the_end() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.create("/In main", json!({}));
    assert_eq!(batch.call("scene.new", json!({"path": "scenes/cave.scene.json"})), json!({}));
    batch.refuses("history.undo", json!({}), &["nothing"]);
    batch.create("/In cave", json!({}));
    batch.refuses("scene.open", json!({"path": "scenes/none.scene.json"}), &["none"]);
    assert_eq!(batch.names(), ["In cave"]);

    assert_eq!(batch.call("scene.open", json!({"path": MAIN})), json!({}));
    assert_eq!(batch.ask("scene.clear"), json!({}));
    assert_eq!(batch.ask("history.undo"), json!({"label": "Clear the scene"}));
    batch.finish();
    assert_mentions(&project.read(MAIN), &["In main"]);
    assert_mentions(&project.read("scenes/cave.scene.json"), &["In cave"]);
}

#[test]
fn play_runs_on_a_copy_and_stop_gives_back_exactly_what_was_there() {
    let project = Sandbox::starter();
    let (mut batch, file) = (project.batch(), project.read(MAIN));
    let before = batch.everything();
    assert_eq!(batch.ask("play.start"), json!({}));
    batch.refuses("play.start", json!({}), &["already"]);
    batch.refuses("scene.revert", json!({}), &["during play"]);
    assert_eq!(batch.call("play.step", json!({"steps": 30})), json!({}));
    let fallen = 3.0 - batch.world_position("/Crate").y;
    assert!((1.1..1.35).contains(&fallen), "half a second's fall is 1.23 m, not {fallen}");
    batch.call("object.delete", json!({"objects": ["/Sun"]}));
    assert_eq!(batch.names().len(), 3);

    assert_eq!(batch.ask("play.stop"), json!({}));
    assert_eq!(batch.everything(), before);
    batch.refuses("history.undo", json!({}), &["nothing"]);
    batch.ask("play.start");
    batch.ask("scene.clear");
    batch.finish();
    assert_eq!(project.read(MAIN), file);
}

#[test]
fn the_same_state_renders_to_the_same_bytes_and_another_state_to_others() {
    let project = Sandbox::starter();
    let mut batch = project.batch();
    let render = |batch: &mut crate::support::Batch, mut parameters: Value| {
        diorama_scene::json::overlay(
            &mut parameters,
            &json!({"out": "../shot.png", "width": 96, "height": 64}),
        );
        assert_eq!(batch.call("view.render", parameters), json!({}));
        std::fs::read(project.outside("shot.png")).unwrap()
    };
    let first = render(&mut batch, json!({}));
    assert_eq!(image::load_from_memory(&first).unwrap().to_rgba8().dimensions(), (96, 64));
    assert_ne!(render(&mut batch, json!({"eye": [0, 9, 0], "target": [0, 0, 0]})), first);
    batch.set("/Crate", "Material.base_color", json!([0, 0, 1, 1]));
    assert_ne!(render(&mut batch, json!({})), first);
    batch.ask("history.undo");
    assert_eq!(render(&mut batch, json!({})), first);
    assert_eq!(render(&mut project.batch(), json!({})), first);

    batch.refuses("view.render", json!({"out": "a.png", "width": 1_000_000}), &["1000000"]);
    batch.refuses(
        "view.render",
        json!({"out": "a.png", "eye": [1, 1, 1], "target": [1, 1, 1]}),
        &["same point"],
    );
    batch.refuses("view.render", json!({"out": "scenes", "width": 8, "height": 8}), &["scenes"]);
}

#[test]
fn diagnostics_list_what_went_wrong_by_level_across_invocations() {
    let project = Sandbox::empty();
    assert_eq!(project.json("diagnostics list"), json!({"events": []}));
    project.json("object create Gone Model.source=assets/gone.glb");
    let errors = project.json("diagnostics list --level error")["events"].take();
    assert_eq!((&errors[0]["level"], &errors[0]["code"]), (&json!("error"), &json!("assets.broken_model")));
    assert_mentions(errors[0]["message"].as_str().unwrap(), &["assets/gone.glb"]);
    assert_eq!(project.json("diagnostics list --level info"), json!({"events": []}));

    project.json("object delete /Gone");
    assert_eq!(project.batch().event_codes(), ["assets.broken_model"]);
    project.json("diagnostics clear");
    assert_eq!(project.json("diagnostics list"), json!({"events": []}));
}
