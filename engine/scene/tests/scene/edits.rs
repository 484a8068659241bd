use diorama_scene::{Edit, Scene, Transform};
use glam::Vec3;
use serde_json::{Value, json};

use crate::support::{Handy, id, insert, move_under, remove, scene, with_prefabs};

fn level() -> Scene {
    with_prefabs(scene(json!({
        "a": {"name": "A", "Transform": {"scale": [1e10, 1, 1]}},
        "b": {"name": "B", "parent": "a"},
        "c": {"name": "C", "parent": "b"},
        "i": {"name": "I", "prefab": "sconce", "Transform": {"position": [1e10, 0, 0]}},
    })))
}

#[test]
fn a_refused_edit_gives_its_reason_and_changes_nothing() {
    let place = |object, x| Edit::Place { object: id(object), transform: Transform::at(Vec3::X * x) };
    let setting = |key: &str, value| Edit::Setting { key: key.into(), value: Some(value) };
    let rewrite = |body: &str| Edit::Rewrite { object: id("b"), body: body.into() };
    let mut scene = level();
    let (text, shown) = (scene.text(), scene.shown());
    for (edit, reason) in [
        (move_under("a", Some("c"), "a0"), "circular parents"),
        (move_under("c", Some("c"), "a0"), "circular parents"),
        (move_under("i", Some("i/bulb"), "a0"), "circular parents"),
        (move_under("a", Some("gone"), "a0"), "no object has that id"),
        (move_under("i", Some("c"), "a0"), "out of range"),
        (move_under("i/bulb", None, "a0"), "part of a prefab instance"),
        (insert(json!({"x": {}, "b": {}})), "two objects have the id b"),
        (insert(json!({"x": {}, "y": {"parent": "gone"}})), "no object has that id"),
        (insert(json!({"x": {"parent": "y"}, "y": {"parent": "x"}})), "circular parents"),
        (insert(json!({"x": {"parent": "a", "Transform": {"position": [1e10, 0, 0]}}})), "out of range"),
        (remove(&["a", "gone"]), "no object with the id gone"),
        (remove(&["i/bulb"]), "part of a prefab instance"),
        (place("b", f32::NAN), "out of range"),
        (place("b", 1e10), "out of range"),
        (place("i", 1.0), "part of a prefab instance"),
        (rewrite(r#"{"name": "X", "Transform": {"scale": [1e10, 1, 1]}}"#), "out of range"),
        (rewrite(r#"{"Lamp": {"power": "high"}}"#), "Lamp.power must be"),
        (setting("objects", json!({})), "the file itself uses that name"),
        (setting("deep", (0..70).fold(json!(1), |inner, _| json!([inner]))), "nests too deep"),
    ] {
        let error = scene.apply(&edit).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}: {edit:?}");
        assert_eq!(
            (scene.text(), scene.shown(), scene.check_invariants()),
            (text.clone(), shown.clone(), Ok(()))
        );
    }
}

#[test]
fn a_removal_may_name_an_object_twice_or_inside_another() {
    let mut scene = level();
    let before = scene.text();
    let undo = scene.edit(&remove(&["c", "a", "a"]));
    assert_eq!(scene.names(), ["/I", "/I/Bulb", "/I/Switch"]);
    scene.edit(&undo);
    assert_eq!(scene.text(), before);
}

#[test]
fn an_object_scaled_to_nothing_can_still_move_and_take_children() {
    let mut scene = scene(json!({"a": {"Transform": {"scale": [0, 0, 0]}}, "b": {}}));
    scene.edit(&move_under("b", Some("a"), "a0"));
    scene.edit(&Edit::Place { object: id("b"), transform: Transform::at(Vec3::ONE) });
    scene.patch("a", json!({"Transform": {"position": [2, 0, 0]}}));
    assert_eq!(Vec3::from(scene.world(scene.at("b")).translation), Vec3::X * 2.0);
}

#[test]
fn a_patch_changes_only_what_it_names() {
    let mut scene =
        scene(json!({"a": {"Door": {"opens": "a", "hinge": {"stops": ["a"]}, "keys": {"x": 1, "y": 2}}}}));
    scene.patch("a", json!({"Door": {"opens": null, "hinge": {"degrees": 5}, "keys": {"x": null, "z": 3}}}));
    assert_eq!(
        scene.written("a")["Door"],
        json!({"hinge": {"degrees": 5, "stops": ["a"]}, "keys": {"y": 2, "z": 3}})
    );
}

#[test]
fn a_stored_edit_tells_a_null_setting_from_none() {
    for value in [None, Some(Value::Null)] {
        let edit = Edit::Setting { key: "sky".into(), value };
        assert_eq!(serde_json::from_str::<Edit>(&serde_json::to_string(&edit).unwrap()).unwrap(), edit);
    }
}
