use diorama_merge::{edits_to, revert};
use diorama_scene::{Edit, text};
use serde_json::{Value, json};

use crate::level::{PREFAB, applied, file, id, level, load, patched};

/// Checks that after `changes`, reverting leaves only `remaining`.
#[track_caller]
fn assert_reverts(changes: Value, object: &str, field: Option<&str>, remaining: Value) {
    let scene = load(&file(&patched(&level(), &changes)));
    let edits = revert(&scene, &file(&level()), id(object), field).unwrap();
    assert_eq!(text::write_scene(&applied(&scene, &edits)), file(&patched(&level(), &remaining)));
}

#[test]
fn one_field_or_a_whole_object_goes_back() {
    let changes = json!({ "lamp": { "tag": "x", "Light": { "intensity": 4 } }, "yard": null });
    assert_reverts(
        changes.clone(),
        "lamp",
        Some("Light.intensity"),
        json!({ "lamp": { "tag": "x" }, "yard": null }),
    );
    assert_reverts(changes, "lamp", None, json!({ "yard": null }));
    assert_reverts(json!({ "lamp": { "Light": null } }), "lamp", Some("Light"), json!({}));
    let converted = json!({ "lamp": { "name": "Post", "prefab": PREFAB, "Light": null } });
    assert_reverts(converted, "lamp", Some("prefab"), json!({ "lamp": { "name": "Post" } }));
}

#[test]
fn what_goes_back_brings_the_ancestors_that_it_needs() {
    assert_reverts(
        json!({ "room": null, "crate": null, "lamp": null }),
        "lamp",
        None,
        json!({ "crate": null }),
    );
    let moved = json!({ "parent": "yard", "order": "a9", "Transform": { "position": [-10, 0, 0] } });
    assert_reverts(
        json!({ "room": null, "crate": null, "lamp": moved }),
        "lamp",
        Some("parent"),
        json!({ "crate": null }),
    );
}

#[test]
fn an_added_group_goes_and_leaves_the_older_objects_in_it_where_they_are() {
    let changes = json!({
        "group": { "parent": "room", "Transform": { "position": [1, 0, 0] } },
        "new": { "parent": "group" },
        "crate": { "parent": "group", "Transform": null },
    });
    assert_reverts(changes, "group", None, json!({}));
}

#[test]
fn reverting_what_did_not_change_is_refused() {
    let (old, scene) = (file(&level()), load(&file(&level())));
    assert_eq!(
        revert(&scene, &old, id("lamp"), Some("tag")).unwrap_err(),
        "tag of /Room/Lamp has not changed"
    );
    assert!(revert(&scene, &old, id("other"), None).unwrap_err().contains("neither version"));
}

#[test]
fn reloading_touches_only_what_differs() {
    let target = file(&patched(&level(), &json!({ "lamp": { "tag": "x" }, "crate": { "parent": "yard" } })));
    let edits = edits_to(&load(&file(&level())), &target.replace('\n', "\r\n")).unwrap();
    assert!(
        matches!(&*edits, [Edit::Move { .. }, Edit::Rewrite { object, .. }] if *object == id("lamp")),
        "{edits:?}"
    );
}
