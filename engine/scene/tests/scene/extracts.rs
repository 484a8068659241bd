use diorama_scene::{Edit, ObjectId, ObjectRef, Scene};
use serde_json::{Value, json};

use crate::support::{Handy, assert_reopens_the_same, id, remove, scene, sconce, with_prefabs};

/// Inserts a copy whose objects are `copy-1` and up.
fn duplicate(scene: &mut Scene, root: &str) {
    let mut ids = (1..).map(|number| id(&format!("copy-{number}")));
    let copy = scene.extract(&[scene.at(root)], false, |_| ids.next().unwrap());
    scene.edit(&Edit::insert(scene.registry(), &copy.records));
}

fn unpack(scene: &mut Scene, root: &str) {
    let unpacked = scene.extract(&[scene.at(root)], true, |id: ObjectId| id);
    scene.edit(&remove(&[root]));
    scene.edit(&Edit::insert(scene.registry(), &unpacked.records));
}

fn room_with(overrides: Value) -> Scene {
    with_prefabs(scene(json!({
        "r": {"name": "R", "prefab": "room", "overrides": overrides},
        "moth": {"name": "Moth", "parent": "r/left/bulb", "Door": {"opens": id("r/left/switch")}},
    })))
}

#[test]
fn references_inside_a_copy_follow_it_and_the_others_stay() {
    let mut scene = scene(json!({
        "a": {"Door": {"opens": "child", "hinge": {"stops": ["outside", "a"]}}},
        "child": {"parent": "a"},
        "outside": {},
    }));
    duplicate(&mut scene, "a");
    assert_eq!(scene.door("copy-1").opens, Some(ObjectRef(id("copy-2"))));
    assert_eq!(scene.door("copy-1").hinge.stops, [id("outside"), id("copy-1")].map(ObjectRef));
    assert_eq!(scene.door("a").opens, Some(ObjectRef(id("child"))));
}

#[test]
fn a_copy_of_an_instance_stays_linked_and_brings_its_guests() {
    let mut scene = room_with(json!({"left/switch": {"Door": {"opens": "moth"}}}));
    duplicate(&mut scene, "r");
    assert_eq!(scene.written("copy-1")["prefab"], "room");
    assert_eq!(scene.written("copy-2")["parent"], "copy-1/left/bulb");
    assert_eq!(scene.door("copy-2").opens, Some(ObjectRef(id("copy-1/left/switch"))));
    assert_eq!(scene.door("copy-1/left/switch").opens, Some(ObjectRef(id("copy-2"))));
    assert_reopens_the_same(&scene);
}

#[test]
fn a_copy_of_a_placeholder_keeps_its_guests_places() {
    let mut scene = room_with(json!({}));
    scene.set_prefab(&"room".into(), Err("missing".into()));
    duplicate(&mut scene, "r");
    let scene = with_prefabs(scene);
    assert_eq!(scene.parent(scene.at("copy-2")), Some(scene.at("copy-1/left/bulb")));
}

#[test]
fn a_copy_of_a_part_is_plain_unless_it_is_an_instance_in_its_prefab() {
    for (part, prefab, bulb) in
        [("r/left/bulb", Value::Null, "copy-1"), ("r/left", "sconce".into(), "copy-1/bulb")]
    {
        let mut scene = room_with(json!({"left/bulb": {"tag": "lit"}}));
        duplicate(&mut scene, part);
        assert_eq!(scene.written("copy-1")["prefab"], prefab);
        assert_eq!((scene.power(bulb), scene.tag(scene.at(bulb))), (Some(3.0), "lit"));
    }
}

#[test]
fn unpacking_changes_nothing_that_shows_and_leaves_inner_instances_linked() {
    let mut scene = room_with(json!({"left": {"name": "Mine", "tag": "x"}, "left/switch": {"order": "Zz"}}));
    let before = scene.shown();
    unpack(&mut scene, "r");
    assert_eq!(scene.shown(), before);
    assert_reopens_the_same(&scene);

    let mut renamed = sconce();
    renamed.patch("bulb", json!({"name": "Candle"}));
    scene.supply("sconce", renamed);
    assert_eq!(scene.name_path(scene.at("moth")), "/R/Mine/Candle/Moth");
}

#[test]
fn unpacking_does_not_bring_back_a_component_that_the_prefab_took_away() {
    let mut scene = room_with(json!({"left/bulb": {"Lamp": {"power": 9}}}));
    let mut dark = crate::support::room();
    dark.patch("left/bulb", json!({"Lamp": null}));
    scene.supply("room", dark);
    unpack(&mut scene, "r");
    assert_eq!(scene.power("r/left/bulb"), None);
}
