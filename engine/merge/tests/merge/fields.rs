use diorama_components::registry;
use diorama_merge::{Side, merge};
use serde_json::{Value, json};

use crate::level::{Case, assert_clean, assert_either_or, file, file_with, level, load, patched};

#[test]
fn different_fields_of_one_object_both_survive() {
    let lamp = |patch: Value| json!({ "lamp": patch });
    let pairs = [
        (json!({ "Light": { "range": null } }), json!({ "Light": { "intensity": 2 } })),
        (
            json!({ "name": "Torch", "Light": null }),
            json!({ "active": false, "Transform": { "scale": [2, 2, 2] } }),
        ),
        (json!({ "Collider": { "bounce": 1 } }), json!({ "Collider": { "friction": 0 } })),
        (
            json!({ "Future": { "map": { "a": 1, "same": 1 } } }),
            json!({ "Future": { "map": { "a": 1, "same": 1 } }, "tag": "x" }),
        ),
        (json!({ "Light": { "future": 1 } }), json!({ "Light": { "range": 9 } })),
    ];
    pairs.into_iter().for_each(|(a, b)| assert_clean(&level(), lamp(a), lamp(b)));
}

#[test]
fn one_field_changed_two_ways_is_a_conflict() {
    let lamp = |patch: Value| json!({ "lamp": patch });
    let pairs = [
        (
            json!({ "Transform": { "position": [1, 0, 0] } }),
            json!({ "Transform": { "position": [0, 1, 0] } }),
        ),
        (json!({ "Light": { "range": null } }), json!({ "Light": { "range": 7 } })),
        (json!({ "Light": null }), json!({ "Light": { "intensity": 2 } })),
        (json!({ "order": "Zz" }), json!({ "order": "a5" })),
        (json!({ "Future": [1] }), json!({ "Future": [1, 2] })),
    ];
    pairs.into_iter().for_each(|(a, b)| assert_either_or(&level(), lamp(a), lamp(b)));
}

#[test]
fn a_conflict_is_told_in_names_and_spares_the_other_fields() {
    let ours = json!({ "crate": { "Transform": { "position": [2, 0, 0] } } });
    let theirs = json!({ "crate": { "Transform": { "position": null, "scale": [3, 3, 3] } } });
    let case = Case::new(&ours, &theirs);
    let [conflict] = &*case.conflicts else { panic!("{:?}", case.conflicts) };
    assert_eq!(conflict.title, "/Room/Crate: Transform.position");
    assert_eq!([&conflict.base, &conflict.ours, &conflict.theirs], ["[1, 0, 0]", "[2, 0, 0]", "[0, 0, 0]"]);
    case.assert_taking(Side::Ours, &[&theirs, &ours]);
    case.assert_taking(Side::Base, &[&json!({ "crate": { "Transform": { "scale": [3, 3, 3] } } })]);
}

#[test]
fn settings_merge_by_key() {
    let version = |sky: Value| file_with(&level(), json!({ "sky": sky }));
    let [base, ours, theirs] =
        [[1, 1, 1], [2, 1, 2], [1, 3, 3]].map(|[a, b, c]| version(json!({ "a": a, "b": b, "c": c })));
    let merged = merge(&registry(), &base, &ours, &theirs).unwrap();
    let scene = load(&merged.text);
    assert_eq!(scene.settings()["sky"], json!({ "a": 2, "b": 3, "c": 2 }));
    assert_eq!(merged.conflicts[0].title, "Scene settings: sky.c");
    let edits = diorama_merge::resolve(&scene, "settings:sky.c", Side::Theirs).unwrap();
    let resolved = crate::level::applied(&scene, &edits);
    assert_eq!(Value::from(resolved.settings().clone()), json!({ "sky": { "a": 2, "b": 3, "c": 3 } }));
}

#[test]
fn layout_line_ends_and_key_order_make_no_difference() {
    let ours = json!({ "crate": { "name": "Box" }, "lamp": null, "yard": { "tag": "a" } });
    let theirs = json!({ "crate": { "name": "Chest", "tag": "loot" }, "new": { "Light": {} } });
    let clean = [json!({}), ours, theirs].map(|patch| file(&patched(&level(), &patch)));
    let expected = merge(&registry(), &clean[0], &clean[1], &clean[2]).unwrap().text;
    let sorted = |file: &str| {
        let mut value: Value = serde_json::from_str(file).unwrap();
        value.sort_all_objects();
        format!("{value:#}")
    };
    let styles: [&dyn Fn(&str) -> String; 3] =
        [&|file| file.replace('\n', "\r\n"), &|file| file.replace("  ", "\t"), &sorted];
    for restyle in styles {
        for which in 1..8 {
            let [base, ours, theirs] = [0, 1, 2]
                .map(|side| if which >> side & 1 == 1 { restyle(&clean[side]) } else { clean[side].clone() });
            assert_eq!(merge(&registry(), &base, &ours, &theirs).unwrap().text, expected);
        }
    }
}

#[test]
fn a_faulty_input_is_named_with_the_place_of_the_fault() {
    let good = file(&level());
    let faults = [
        (good[..good.len() / 2].to_owned(), "ends too soon"),
        (good.replace("\"range\": 5", "\"range\": \"far\""), "Light.range must be"),
        (good.replace("\"parent\": \"room\"", "\"parent\": \"gone\""), "no object has that id"),
        (good.replace("\"Room\",", "\"Room\", \"parent\": \"lamp\","), "circular"),
    ];
    for (bad, message) in &faults {
        for (side, ours, theirs) in [(Side::Ours, bad, &good), (Side::Theirs, &good, bad)] {
            let failure = merge(&registry(), &good, ours, theirs).unwrap_err();
            assert!(
                failure.side == side && failure.error.line > 4 && failure.to_string().contains(message),
                "{failure}"
            );
        }
        assert!(diorama_merge::edits_to(&load(&good), bad).unwrap_err().message.contains(message));
        assert_eq!(diorama_merge::diff(&registry(), bad, &good).unwrap_err().side, Side::Base);
    }
    assert_eq!(merge(&registry(), "{", &good, &good).unwrap_err().side, Side::Base);
}
