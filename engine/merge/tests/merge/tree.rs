use diorama_components::registry;
use diorama_merge::{Side, merge};
use serde_json::{Value, json};

use crate::level::{Case, assert_clean, assert_either_or, file, level, patched};

fn delete_room() -> Value {
    json!({ "room": null, "crate": null, "lamp": null })
}

#[test]
fn two_objects_called_foo_inserted_at_one_place_both_stay() {
    let foo = json!({ "name": "Foo", "parent": "room", "order": "a0V" });
    assert_clean(&level(), json!({ "mine": foo }), json!({ "yours": foo }));
}

#[test]
fn a_deletion_that_touches_nothing_of_the_other_side_goes_through() {
    assert_clean(&level(), delete_room(), json!({ "yard": { "tag": "x" } }));
    assert_clean(&level(), delete_room(), json!({ "lamp": null }));
}

#[test]
fn a_deleted_subtree_stands_or_falls_whole_against_any_change_inside_it() {
    assert_either_or(&level(), delete_room(), json!({ "lamp": { "Light": { "range": 9 } } }));
    assert_either_or(&level(), delete_room(), json!({ "a": { "parent": "crate" }, "b": { "parent": "a" } }));

    let case = Case::new(
        &delete_room(),
        &json!({ "lamp": { "tag": "x" }, "a": { "name": "Key", "parent": "crate" } }),
    );
    let [conflict] = &*case.conflicts else { panic!("{:?}", case.conflicts) };
    assert_eq!(conflict.title, "/Room: the whole object");
    assert_eq!(
        [&conflict.ours, &conflict.theirs],
        ["deleted Lamp, Room, Crate", "changed tag of Lamp; added Key"]
    );
}

#[test]
fn an_object_moved_into_a_deleted_one_is_never_deleted_with_it() {
    let moved = json!({ "yard": { "parent": "crate", "Transform": { "position": [9, 0, 0] } } });
    let case = Case::new(&delete_room(), &moved);
    case.assert_taking(Side::Ours, &[&delete_room()]);
    case.assert_taking(Side::Theirs, &[&moved]);
    let case = Case::new(&moved, &delete_room());
    case.assert_taking(Side::Ours, &[&moved]);
    case.assert_taking(Side::Theirs, &[&delete_room()]);
}

#[test]
fn grouping_objects_conflicts_only_over_the_one_that_was_deleted() {
    let grouped = json!({ "group": { "name": "Group" }, "crate": { "parent": "group" }, "lamp": { "parent": "group" } });
    let deleted = json!({ "lamp": null });
    let case = Case::new(&deleted, &grouped);
    assert_eq!(case.titles(), ["/Group/Lamp: the whole object"]);
    case.assert_taking(Side::Ours, &[&grouped, &deleted]);
    case.assert_taking(Side::Theirs, &[&grouped]);
}

#[test]
fn two_moves_that_make_a_cycle_are_one_conflict() {
    let (a, b) = (json!({ "yard": { "parent": "crate" } }), json!({ "room": { "parent": "yard" } }));
    assert_eq!(Case::new(&a, &b).titles(), ["/Room: parent and pose"]);
    assert_either_or(&level(), a, b);
}

#[test]
fn a_transform_combines_with_a_new_parent_only_where_it_means_the_same() {
    let lamp = |patch: Value| json!({ "lamp": patch });
    let to_yard = lamp(json!({ "parent": "yard", "Transform": { "position": [-10, 0, 0] } }));
    let to_tower = lamp(json!({ "parent": "tower", "Transform": { "rotation": [0, -90, 0] } }));
    let moved = lamp(json!({ "Transform": { "position": [0, 0, 3] } }));
    assert_clean(&level(), lamp(json!({ "parent": null })), moved.clone());
    assert_clean(
        &level(),
        to_yard.clone(),
        lamp(json!({ "name": "Turned", "Transform": { "rotation": [45, 0, 0] } })),
    );
    assert_either_or(&level(), to_yard.clone(), moved.clone());
    assert_either_or(&level(), to_tower.clone(), moved);
    assert_either_or(&level(), to_yard.clone(), to_tower);
    assert_either_or(&level(), to_yard, lamp(json!({ "order": "Zz" })));
}

#[test]
fn one_id_added_twice_conflicts_unless_the_objects_are_equal() {
    assert_clean(&level(), json!({ "new": { "Light": {} } }), json!({ "new": { "Light": {} } }));
    assert_either_or(&level(), json!({ "new": { "Light": {} } }), json!({ "new": { "Model": {} } }));
}

#[test]
fn with_an_empty_base_both_files_are_additions() {
    let other = json!({ "other": { "name": "Other" } });
    let merged = merge(&registry(), "", &file(&level()), &file(&other)).unwrap();
    assert_eq!(merged.text, file(&patched(&level(), &other)));
}

#[test]
fn scales_that_multiply_out_of_range_still_give_a_scene_that_loads() {
    let huge = json!({ "Transform": { "scale": [1e10, 1, 1] } });
    assert_either_or(&level(), json!({ "room": huge }), json!({ "lamp": huge }));
}
