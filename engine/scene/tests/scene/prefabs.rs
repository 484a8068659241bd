use diorama_scene::{Edit, ObjectRef, ROOT_SETTING, Scene, Transform, text};
use glam::Vec3;
use serde_json::json;

use crate::support::{
    Handy, assert_reopens_the_same, id, insert, move_under, read, remove, room, scene, sconce, with_prefabs,
};

fn level() -> Scene {
    with_prefabs(scene(json!({
        "r": {"name": "R", "order": "a0", "prefab": "room"},
        "s": {"name": "S", "order": "a1", "prefab": "sconce", "Transform": {"position": [5, 0, 0]}},
    })))
}

#[test]
fn instances_show_their_prefabs_at_every_depth_and_save_none_of_it() {
    let level = level();
    assert_eq!(
        level.names(),
        ["/R", "/R/Left", "/R/Left/Bulb", "/R/Left/Switch", "/S", "/S/Bulb", "/S/Switch"]
    );
    assert_eq!([level.power("s/bulb"), level.power("r/left/bulb")], [Some(2.0), Some(3.0)]);
    assert_eq!(Vec3::from(level.world(level.at("s/bulb")).translation), Vec3::new(5.0, 1.0, 0.0));
    assert_eq!(level.path(level.at("r/left/bulb")).to_string(), "r/left/bulb");
    assert_eq!(read(&level.text()).len(), 2);
}

#[test]
fn references_inside_a_prefab_stay_inside_each_instance() {
    let level = level();
    for instance in ["s", "r/left"] {
        let switch = level.door(&format!("{instance}/switch"));
        assert_eq!(switch.opens, Some(ObjectRef(id(&format!("{instance}/bulb")))));
        assert_eq!(
            (&*switch.hinge.stops, level.door(instance).opens),
            (&[ObjectRef(id(instance))][..], switch.opens)
        );
    }
}

#[test]
fn an_override_holds_while_the_rest_follows_the_prefab() {
    let mut level = level();
    level.patch("s/bulb", json!({"Lamp": {"power": 2}}));
    level.patch("s/switch", json!({"Door": {"keys": {"blue": 2}}}));
    let bulb = level.at("s/bulb");

    let mut changed = sconce();
    changed.patch("bulb", json!({"name": "Candle", "Lamp": {"power": 9, "shade": "wax"}}));
    changed.patch("switch", json!({"Door": {"keys": {"red": 7}}}));
    changed.edit(&move_under("bulb", Some("switch"), "a0"));
    level.supply("sconce", changed);

    assert_eq!(level.name_path(bulb), "/S/Switch/Candle");
    assert_eq!(level.describe(bulb)["components"]["Lamp"], json!({"power": 2, "shade": "wax"}));
    assert_eq!(level.door("s/switch").keys, [("blue".into(), 2), ("red".into(), 7)].into());
    assert_reopens_the_same(&level);
}

#[test]
fn moving_a_part_overrides_only_the_fields_that_differ() {
    let mut level = level();
    level.edit(&level.transform_edit(level.at("r/left/bulb"), Transform::at(Vec3::X)).unwrap());
    assert_eq!(level.written("r")["overrides"], json!({"left/bulb": {"Transform": {"position": [1, 0, 0]}}}));
}

#[test]
fn components_are_added_and_removed_by_overrides_and_come_back_on_revert() {
    let mut level = level();
    let before = (level.text(), level.shown());
    level.patch("s/bulb", json!({"Lamp": null, "Door": {"hinge": {"degrees": 3}}}));
    assert_eq!(
        level.written("s")["overrides"]["bulb"],
        json!({"+Door": {"hinge": {"degrees": 3}}, "Lamp": null})
    );
    assert_eq!((level.power("s/bulb"), level.door("s/bulb").hinge.degrees), (None, 3.0));

    let mut changes = level.override_of(level.at("s/bulb")).unwrap().clone();
    for component in ["Lamp", "Door"] {
        changes.take(component, None);
    }
    level.edit(&level.override_edit(level.at("s/bulb"), changes).unwrap());
    assert_eq!((level.text(), level.shown()), before);
}

#[test]
fn a_variant_lies_between_its_base_and_its_instances() {
    let mut variant = scene(json!({
        "v": {"prefab": "sconce", "tag": "dim", "overrides": {"bulb": {"Lamp": {"power": 0.5}}, "switch": {"removed": true}}},
        "hood": {"name": "Hood", "parent": "v/bulb"},
    }));
    variant.supply("sconce", sconce());
    let mut level = scene(json!({"i": {"name": "I", "prefab": "variant"}}));
    level.supply("variant", variant);
    assert_eq!(level.names(), ["/I", "/I/Bulb", "/I/Bulb/Hood"]);
    assert_eq!((level.tag(level.at("i")), level.power("i/v/bulb")), ("dim", Some(0.5)));
    assert_eq!(level.door("i").opens, Some(ObjectRef(id("i/v/bulb"))));
    level.patch("i/v/bulb", json!({"Lamp": {"power": 4}}));
    assert_eq!(level.power("i/v/bulb"), Some(4.0));
    assert_reopens_the_same(&level);
}

#[test]
fn an_object_under_a_part_waits_while_the_part_is_away() {
    for parent in ["s/bulb".to_owned(), id("s/bulb").to_string()] {
        let mut level = level();
        level.edit(&insert(json!({"moth": {"name": "Moth", "parent": parent}, "fly": {}})));
        level.edit(&move_under("fly", Some(&parent), "a1"));
        let before = (level.text(), level.shown());
        let mut without_bulb = sconce();
        without_bulb.edit(&remove(&["bulb"]));
        level.supply("sconce", without_bulb);
        assert_eq!((level.name_path(level.at("moth")), level.text()), ("/S/Moth".into(), before.0.clone()));
        level.supply("sconce", sconce());
        assert_eq!((level.text(), level.shown()), before);
    }
}

#[test]
fn a_missing_prefab_leaves_a_placeholder_that_keeps_its_overrides() {
    let mut level = level();
    level.patch("s/bulb", json!({"Lamp": {"power": 7}}));
    let before = (level.text(), level.shown());
    level.set_prefab(&"sconce".into(), Err("there is no such file".into()));
    let placeholder = level.at("s");
    assert_eq!((level.child_count(Some(placeholder)), level.transform(placeholder).position.x), (0, 5.0));

    let undo = level.edit(&remove(&["s"]));
    level.edit(&undo);
    level.supply("sconce", sconce());
    assert_eq!((level.text(), level.shown()), before);
}

#[test]
fn an_override_outlasts_unpacking_inside_the_prefab() {
    let mut level = level();
    level.patch("r/left/bulb", json!({"Lamp": {"power": 8}}));
    let mut flat = room();
    flat.dissolve_instances();
    level.supply("room", flat);
    level.patch("r/left/bulb", json!({"tag": "lit"}));
    assert_eq!(level.written("r")["overrides"], json!({"left/bulb": {"Lamp": {"power": 8}, "tag": "lit"}}));
    assert_eq!(level.power("r/left/bulb"), Some(8.0));
}

#[test]
fn objects_beside_a_prefabs_root_stay_where_the_prefab_shows_them() {
    let mut prefab = scene(json!({
        "0": {"name": "Beside", "Transform": {"position": [3, 0, 0]}},
        "1": {"name": "Root", "Transform": {"position": [1, 0, 0]}},
    }));
    let mut level = scene(json!({"i": {"name": "I", "prefab": "pair"}}));
    level.supply("pair", prefab.snapshot());
    assert_eq!(level.len(), 3, "without a root, the instance holds both");

    prefab.edit(&Edit::Setting { key: ROOT_SETTING.into(), value: Some("1".into()) });
    level.supply("pair", prefab);
    assert_eq!(level.names(), ["/I", "/I/Beside"]);
    assert_eq!(level.world(level.at("i/0")).translation.x, 3.0);
}

#[test]
fn dissolving_and_flattening_leave_the_same_plain_objects() {
    let mut level = level();
    level.edit(&insert(json!({"guest": {"parent": "r/left/bulb", "prefab": "sconce"}})));
    let mut game = level.snapshot();
    game.dissolve_instances();
    assert_eq!((game.instances().count(), level.instances().count()), (0, 3));
    assert_eq!(game.text(), text::write_flattened(&level));
    assert_eq!(read(&game.text()).shown(), level.shown());
    game.edit(&remove(&["s/bulb"]));
}
