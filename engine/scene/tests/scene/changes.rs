use diorama_scene::{ChangeCursor, ChangeKind, ChangeKind::*, ComponentId, Edit, Scene, Transform};
use glam::Vec3;
use serde_json::json;

use crate::support::{Door, Handy, Lamp, REGISTRY, crowd, id, insert, move_under, remove, scene, sconce};

fn changes_of(scene: &mut Scene, work: impl FnOnce(&mut Scene)) -> Vec<ChangeKind> {
    let cursor = scene.cursor();
    work(scene);
    scene.changes_since(cursor).unwrap().iter().map(|change| change.kind).collect()
}

#[test]
fn an_edit_lists_what_it_touches_however_large_the_scene() {
    let (lamp, door) = (REGISTRY.id_of::<Lamp>().unwrap(), REGISTRY.id_of::<Door>().unwrap());
    for size in [10, 5000] {
        let mut scene = crowd(size);
        let place = Edit::Place { object: id("n-2"), transform: Transform::at(Vec3::X) };
        for (edit, expected) in [
            (insert(json!({"a": {"parent": "n-2"}})), vec![Created]),
            (place.clone(), vec![ComponentChanged(ComponentId::TRANSFORM), Placed, Placed]),
            (place, vec![]),
            (move_under("n-2", None, "a5"), vec![Moved]),
            (move_under("n-3", Some("n-2"), "a0"), vec![Moved, Placed]),
            (remove(&["n-2"]), vec![Deleted; 3]),
        ] {
            let mut listed = changes_of(&mut scene, |scene| drop(scene.apply(&edit).unwrap()));
            // A new object may also be listed as placed.
            listed.retain(|&kind| kind != Placed || expected != [Created]);
            assert_eq!(listed, expected, "{edit:?}");
        }
        for (patch, expected) in [
            (json!({"name": "New"}), vec![Labelled]),
            (json!({"active": false}), vec![Labelled, Toggled]),
            (json!({"Lamp": {"power": 2}, "Door": {}}), vec![ComponentChanged(lamp), ComponentAdded(door)]),
            (json!({"Lamp": null}), vec![ComponentRemoved(lamp)]),
        ] {
            assert_eq!(changes_of(&mut scene, |scene| drop(scene.patch("n-1", patch))), expected);
        }
    }
}

#[test]
fn changing_a_prefab_lists_only_the_field_of_each_instance() {
    let mut level = crowd(2000);
    level.supply("sconce", sconce());
    level.edit(&insert(json!({"a": {"prefab": "sconce"}, "b": {"prefab": "sconce"}})));
    let mut brighter = sconce();
    brighter.patch("bulb", json!({"Lamp": {"power": 9}}));
    let changed = ComponentChanged(REGISTRY.id_of::<Lamp>().unwrap());
    assert_eq!(
        changes_of(&mut level, |level| level.supply("sconce", brighter)),
        [changed, Labelled, changed, Labelled]
    );
    let overridden =
        changes_of(&mut level, |level| drop(level.patch("a/bulb", json!({"Lamp": {"power": 4}}))));
    assert_eq!(overridden, [Labelled, changed]);
}

#[test]
fn a_cursor_of_another_scene_or_of_long_ago_asks_for_a_rebuild() {
    let mut scene = scene(json!({"a": {}}));
    let (start, object) = (scene.cursor(), scene.at("a"));
    assert_eq!(scene.changes_since(start), Some(&[][..]));
    assert_eq!(scene.snapshot().changes_since(start), None);
    assert_eq!(scene.changes_since(ChangeCursor::default()), None);
    for step in 1..40_000 {
        let recent = scene.cursor();
        scene.set_transform(object, Transform::at(Vec3::X * step as f32)).unwrap();
        assert_eq!(scene.changes_since(recent).map(<[_]>::len), Some(2));
    }
    assert_eq!(scene.changes_since(start), None);
}
