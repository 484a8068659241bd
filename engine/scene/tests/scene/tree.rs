use diorama_scene::{Edit, Transform};
use glam::Vec3;
use serde_json::json;

use crate::support::{Handy, Lamp, crowd, id, insert, move_under, read, remove, scene};

#[test]
fn siblings_follow_their_keys_and_ties_go_by_id() {
    let scene = scene(json!({
        "c": {"name": "C"}, "b": {"name": "B"}, "a": {"name": "A", "order": "a1"}, "d": {"name": "D", "parent": "b"},
    }));
    assert_eq!(scene.names(), ["/B", "/B/D", "/C", "/A"]);
    let mut sorted: Vec<_> = scene.handles().collect();
    sorted.sort_by(|&a, &b| scene.cmp_tree_order(a, b));
    assert_eq!(sorted, scene.walk().collect::<Vec<_>>());
}

#[test]
fn world_transforms_and_enabled_flags_follow_the_ancestors() {
    let mut scene = scene(json!({
        "a": {"active": false, "Transform": {"position": [1, 0, 0], "rotation": [0, 90, 0], "scale": [2, 2, 2]}},
        "b": {"parent": "a", "Transform": {"position": [1, 0, 0]}},
    }));
    let child = scene.at("b");
    assert!(scene.world(child).translation.abs_diff_eq([1.0, 0.0, -2.0].into(), 1e-6));
    assert!(scene.is_active(child) && !scene.is_enabled(child));
    scene.edit(&move_under("b", None, "a1"));
    assert_eq!((scene.world(child).translation.into(), scene.is_enabled(child)), (Vec3::X, true));
}

#[test]
fn a_handle_goes_stale_even_when_its_slot_is_filled_again() {
    let mut scene = crowd(2);
    let old = scene.at("n-1");
    let undo = scene.edit(&remove(&["n-1"]));
    scene.edit(&undo);
    assert_eq!(scene.at("n-1").index(), old.index());
    assert!(
        !scene.is_alive(old) && scene.get::<Lamp>(old).is_none() && scene.get::<Transform>(old).is_none()
    );
    assert_eq!(scene.iter::<Lamp>().count(), 2);
}

#[test]
fn a_snapshot_and_its_scene_do_not_see_each_others_edits() {
    let mut scene = crowd(3000);
    let before = scene.text();
    let (mut edited, untouched) = (scene.snapshot(), scene.snapshot());
    assert_eq!(edited.at("n-2000"), scene.at("n-2000"));
    edited.patch("n-2000", json!({"name": "Copy", "Lamp": {"power": 5}}));
    edited.edit(&remove(&["n-1"]));
    edited.edit(&Edit::Setting { key: "sky".into(), value: Some(json!(1)) });
    assert!(scene.text() == before);

    let after = edited.text();
    scene.edit(&insert(json!({"new": {"parent": "n-1"}})));
    scene.edit(&move_under("n-2000", Some("new"), "a0"));
    scene.set_transform(scene.at("n-1"), Transform::at(Vec3::X)).unwrap();
    assert!(edited.text() == after && after != before && untouched.text() == before);
    assert_eq!((edited.check_invariants(), edited.find(id("new"))), (Ok(()), None));
}

#[test]
fn a_chain_ten_thousand_deep_needs_no_deep_stack() {
    let work = || {
        let link = |n: u32| json!({"parent": (n > 1).then(|| format!("n-{}", n - 1)), "Transform": {"position": [1, 0, 0]}});
        let mut scene = scene((1..=10_000).map(|n| (format!("n-{n}"), link(n))).collect());
        let text = scene.text();
        assert_eq!(scene.world(scene.at("n-10000")).translation.x, 10_000.0);
        assert!(scene.apply(&move_under("n-1", Some("n-10000"), "a0")).is_err());
        assert_eq!(scene.extract(&[scene.at("n-1")], false, |id| id).records.len(), 10_000);

        let innermost_first =
            scene.walk().map(|handle| scene.id(handle)).collect::<Vec<_>>().into_iter().rev();
        let undo = scene.edit(&Edit::Remove { objects: innermost_first.collect() });
        assert!(scene.is_empty());
        scene.edit(&undo);
        assert!(read(&scene.text()).text() == text);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn sixty_thousand_siblings_keep_their_order_through_edits() {
    let mut scene = crowd(60_000);
    scene.apply(&move_under("n-30000", None, "Zz")).unwrap();
    let undo =
        scene.apply(&Edit::Remove { objects: (100..2000).map(|n| id(&format!("n-{n}"))).collect() }).unwrap();
    assert_eq!(scene.child_at(None, 100), Some(scene.at("n-2000")));
    scene.edit(&undo);
    let places = ["n-30000", "n-1", "n-1999", "n-60000"].map(|object| scene.sibling_index(scene.at(object)));
    assert_eq!((places, scene.child_count(None)), ([0, 1, 1999, 59_999], 60_000));
}
