use diorama_components::registry;
use diorama_merge::{Side, conflicts, merge, resolve};
use diorama_scene::{Edit, text};
use serde_json::{Value, json};

use crate::level::{Case, applied, file, file_with, id, level, load, patched};

fn range(range: i32) -> Value {
    json!({ "lamp": { "Light": { "range": range } } })
}

/// Scenes in people's repositories hold these, so this test may gain records but never change one.
#[test]
fn the_stored_form_of_each_kind_is_fixed() {
    let ours = json!({ "lamp": { "Light": { "range": 6 } }, "yard": null, "crate": { "parent": null } });
    let theirs = json!({ "lamp": { "Light": null }, "yard": { "tag": "x" }, "crate": { "parent": "tower" } });
    let place = |parent| {
        let transform = json!({ "position": [1, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] });
        json!({ "crate": { "parent": parent, "order": "a0", "Transform": transform } })
    };
    // A whole component is recorded with every field, so with those that it gains later too.
    let light = json!({ "kind": "point", "color": [1, 1, 1, 1], "intensity": 1, "range": 5, "cone_degrees": 60, "cone_fade": 0.2 });
    let expected = json!({
        "crate:place": { "kind": "place", "object": "crate", "name": "/Crate", "base": place("room"), "theirs": place("tower") },
        "lamp:Light": {
            "kind": "field", "object": "lamp", "name": "/Room/Lamp", "field": ["Light"],
            "base": patched(&registry().named("Light").unwrap().defaults, &light),
        },
        "yard:objects": {
            "kind": "objects", "object": "yard", "name": "/Yard",
            "base": { "yard": level()["yard"] },
            "theirs": { "yard": patched(&level()["yard"], &theirs["yard"]) },
        },
    });
    assert_eq!(Case::new(&ours, &theirs).scene.settings()["conflicts"], expected);
}

#[test]
fn records_survive_a_further_merge_unless_a_side_resolved_them() {
    let base = file(&level());
    let [first, second] =
        [(6, 7), (8, 9)].map(|(ours, theirs)| Case::new(&range(ours), &range(theirs)).scene);
    let [first_text, second_text] = [&first, &second].map(text::write_scene);

    let again = merge(&registry(), &base, &first_text, &second_text).unwrap();
    let listed: Vec<_> = again.conflicts.iter().map(|it| (&*it.key, &*it.ours, &*it.theirs)).collect();
    assert_eq!(
        listed,
        [("lamp:Light.range", "6", "7"), ("lamp:Light.range~2", "6", "9"), ("lamp:Light.range~3", "6", "8")]
    );

    let resolved =
        text::write_scene(&applied(&first, &resolve(&first, "lamp:Light.range", Side::Theirs).unwrap()));
    assert_eq!(
        merge(&registry(), &first_text, &first_text, &resolved).unwrap().text,
        file(&patched(&level(), &range(7)))
    );
}

#[test]
fn resolving_after_further_edits_keeps_them_or_says_what_is_in_the_way() {
    let mut scene = Case::new(&range(6), &range(7)).scene;
    scene.apply(&Edit::Remove { objects: vec![id("lamp")] }).unwrap();
    assert!(
        resolve(&scene, "lamp:Light.range", Side::Theirs).unwrap_err().contains("/Room/Lamp is no longer")
    );
    assert!(
        conflicts(&applied(&scene, &resolve(&scene, "lamp:Light.range", Side::Ours).unwrap())).is_empty()
    );
    assert!(resolve(&scene, "other", Side::Ours).unwrap_err().contains("no conflict"));

    let mut scene = Case::new(&json!({ "lamp": null }), &range(7)).scene;
    scene.apply(&Edit::Remove { objects: vec![id("room")] }).unwrap();
    let restored = applied(&scene, &resolve(&scene, "lamp:objects", Side::Theirs).unwrap());
    assert_eq!(restored.name_path(restored.find(id("lamp")).unwrap()), "/Lamp");

    let mut scene = Case::new(&json!({ "yard": { "tag": "x" } }), &json!({ "yard": null })).scene;
    scene.apply(&Edit::Insert { objects: json!({ "tree": { "parent": "yard" } }).to_string() }).unwrap();
    let deleted = applied(&scene, &resolve(&scene, "yard:objects", Side::Theirs).unwrap());
    assert_eq!(deleted.find(id("yard")), None);
    assert_eq!(deleted.transform(deleted.find(id("tree")).unwrap()).position.x, 10.0);

    let mut scene =
        Case::new(&json!({ "lamp": { "parent": "yard" } }), &json!({ "lamp": { "parent": "tower" } })).scene;
    scene
        .apply(&Edit::Move {
            object: id("tower"),
            parent: Some(id("lamp").into()),
            order: Default::default(),
        })
        .unwrap();
    assert!(resolve(&scene, "lamp:place", Side::Theirs).unwrap_err().contains("inside itself"));
}

#[test]
fn a_record_that_cannot_be_read_is_listed_and_can_be_dropped() {
    for setting in [json!({ "x": { "kind": "cells" } }), json!([1])] {
        let scene = load(&file_with(&level(), json!({ "conflicts": setting })));
        let [conflict] = &*conflicts(&scene) else { panic!("one conflict is recorded") };
        assert!(resolve(&scene, &conflict.key, Side::Theirs).unwrap_err().contains("cannot read"));
        let dropped = applied(&scene, &resolve(&scene, &conflict.key, Side::Ours).unwrap());
        assert_eq!(text::write_scene(&dropped), file(&level()));
    }
}

#[test]
fn what_all_three_files_lay_out_oddly_is_still_merged_or_refused() {
    let saved = |patch: Value| file(&patched(&level(), &patch));
    let files = [saved(json!({})), saved(range(6)), saved(json!({ "yard": { "tag": "x" } }))];
    let merged_after = |old: &str, new: &str| {
        assert!(files.iter().all(|file| file.contains(old)), "{old} is not in {}", files[0]);
        let [base, ours, theirs] = files.each_ref().map(|file| file.replace(old, new));
        merge(&registry(), &base, &ours, &theirs).map(|merged| merged.text)
    };
    let expected = saved(patched(&range(6), &json!({ "yard": { "tag": "x" } })));
    assert_eq!(merged_after("\n", "\n").unwrap(), expected);
    // Two objects then look like one to a split by lines.
    for object in ["room", "yard"] {
        let joined = merged_after(&format!("\n    }},\n    \"{object}\""), &format!(" }}, \"{object}\""));
        assert_eq!(text::write_scene(&load(&joined.unwrap())), expected);
    }
    assert!(merged_after("\"Tower\"", "Tower").is_err());
}
