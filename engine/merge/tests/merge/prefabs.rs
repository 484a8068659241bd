use diorama_merge::{Side, edits_to};
use diorama_scene::text;
use serde_json::{Value, json};

use crate::level::{Case, PREFAB, applied, assert_clean, assert_either_or, file, id, level, load, patched};

fn with_instance() -> Value {
    let instance =
        json!({ "name": "Post", "prefab": PREFAB, "overrides": { "bulb": { "Light": { "range": 2 } } } });
    patched(&level(), &json!({ "post": instance, "moth": { "name": "Moth", "parent": "post/bulb" } }))
}

fn unpacked() -> Value {
    let [arm, bulb] = ["arm", "bulb"].map(|source| id("post").part(id(source)).to_string());
    json!({
        "post": { "prefab": null, "overrides": null, "Model": {} },
        &arm: { "name": "Arm", "parent": "post" },
        &bulb: { "name": "Bulb", "parent": arm, "Light": { "range": 2 } },
    })
}

fn bulb(patch: Value) -> Value {
    json!({ "post": { "overrides": { "bulb": patch } } })
}

#[test]
fn overrides_merge_by_field_and_one_that_equals_a_default_counts() {
    let base = with_instance();
    assert_clean(&base, bulb(json!({ "Light": { "intensity": 1 } })), bulb(json!({ "name": "Globe" })));
    let root = |transform: Value| json!({ "post": { "Transform": transform } });
    assert_clean(&base, root(json!({ "position": [0, 0, 0] })), root(json!({ "scale": [2, 2, 2] })));
    assert_either_or(
        &base,
        bulb(json!({ "Light": { "intensity": 1 } })),
        bulb(json!({ "Light": { "intensity": 3 } })),
    );
    assert_either_or(&base, bulb(json!({ "removed": true })), bulb(json!({ "Light": { "range": 3 } })));

    let (cleared, changed) =
        (json!({ "post": { "overrides": null } }), bulb(json!({ "Light": { "range": 3 } })));
    let case = Case::on(base.clone(), &cleared, &changed);
    assert_eq!(
        (case.titles(), &*case.conflicts[0].ours),
        (vec!["/Post/Arm/Bulb: Light.range"], "not overridden")
    );
    assert_either_or(&base, cleared, changed);
}

#[test]
fn a_removed_component_is_not_the_same_as_no_override() {
    let version = |light: Option<Value>| {
        let mut instance = json!({ "prefab": PREFAB });
        instance.as_object_mut().unwrap().extend(light.map(|light| ("Model".to_owned(), light)));
        file(&json!({ "post": instance }))
    };
    let [base, removed, inherited] =
        [Some(json!({ "source": "a.glb" })), Some(Value::Null), None].map(version);
    for (ours, theirs) in [(&removed, &inherited), (&inherited, &removed)] {
        let scene =
            load(&diorama_merge::merge(&diorama_components::registry(), &base, ours, theirs).unwrap().text);
        let resolved = applied(&scene, &diorama_merge::resolve(&scene, "post:Model", Side::Theirs).unwrap());
        assert_eq!(&text::write_scene(&resolved), theirs);
    }
}

#[test]
fn edits_to_an_object_that_became_an_instance_become_overrides() {
    let converted = json!({ "room": { "prefab": PREFAB }, "crate": null, "lamp": null });
    let edited = json!({ "room": { "name": "Hall", "Transform": { "position": [0, 5, 0] } }, "new": { "parent": "room" } });
    assert_clean(&level(), converted, edited);
}

#[test]
fn a_conversion_stands_or_falls_whole_against_edits_to_its_contents() {
    let converted = json!({ "room": { "prefab": PREFAB }, "crate": null, "lamp": null });
    assert_either_or(&level(), converted.clone(), json!({ "lamp": { "Light": { "range": 9 } } }));
    assert_either_or(&level(), converted.clone(), json!({ "new": { "parent": "lamp" } }));
    assert_either_or(&level(), converted, json!({ "room": { "Light": {} } }));
    assert_either_or(&with_instance(), unpacked(), bulb(json!({ "Light": { "range": 9 } })));
}

#[test]
fn an_object_under_a_part_follows_an_unpacking_and_contests_a_deletion() {
    let guest = json!({ "fly": { "parent": "post/arm" } });
    assert_clean(&with_instance(), unpacked(), guest.clone());
    assert_either_or(&with_instance(), json!({ "post": null, "moth": null }), guest);
}

#[test]
fn edits_pass_ids_between_parts_and_plain_objects() {
    let taken_out = json!({ id("post").part(id("bulb")).to_string(): { "name": "Loose bulb" } });
    let versions = [json!({}), unpacked(), taken_out].map(|patch| file(&patched(&with_instance(), &patch)));
    for from in &versions {
        for to in &versions {
            let scene = load(from);
            let edits = edits_to(&scene, to).unwrap();
            assert_eq!(&text::write_scene(&applied(&scene, &edits)), to);
            assert_eq!(edits.is_empty(), from == to);
        }
    }
}
