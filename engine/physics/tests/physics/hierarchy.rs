use glam::Vec3;
use serde_json::json;

use crate::run::{G, Run, assert_near, cube, floor, with};

#[test]
fn colliders_on_descendants_form_one_body() {
    let leg = |x: f32| json!({ "parent": "legs", "Transform": { "position": [x, -1, 0] }, "Collider": {} });
    let mut run = Run::new(json!({
        "floor": floor(),
        "table": cube([0.0, 5.0, 0.0]),
        "legs": { "parent": "table", "Transform": { "position": [0, -1, 0] } },
        "left": leg(-2.0),
        "right": leg(2.0),
    }));
    assert_near(run.seconds(3.0).position("table").y, 2.5, 0.01);
    run.patch("legs", json!({ "Transform": { "position": [0, 0, 0] } }));
    assert_near(run.seconds(3.0).position("table").y, 1.5, 0.01);
    run.patch("legs", json!({ "active": false }));
    assert_near(run.seconds(3.0).position("table").y, 0.5, 0.01);
}

#[test]
fn a_body_under_a_turned_scaled_or_mirrored_parent_falls_straight_and_keeps_its_shape() {
    for scale in [[2, 2, 2], [-2, 2, 2], [-2, -2, 2], [1, 2, 3]] {
        let mut run = Run::new(json!({
            "parent": { "Transform": { "position": [3, 4, 5], "rotation": [20, 30, 40], "scale": scale } },
            "a": with(cube([1.0, 2.0, 3.0]), json!({ "parent": "parent", "Transform": { "rotation": [50, 0, 10] } })),
        }));
        let mut expected = run.world("a");
        expected.translation.y -= G / 2.0;
        let actual = run.seconds(1.0).world("a");
        assert!(actual.translation.abs_diff_eq(expected.translation, 0.03), "{scale:?}: {actual}");
        assert!(actual.matrix3.abs_diff_eq(expected.matrix3, 1e-3), "{scale:?}: {actual}");
    }
}

#[test]
fn a_resting_body_stays_while_its_parent_body_falls_away() {
    let mut run = Run::new(json!({
        "floor": floor(),
        "parent": cube([500.0, 0.0, 0.0]),
        "child": with(cube([-500.0, 1.0, 0.0]), json!({ "parent": "parent" })),
    }));
    run.seconds(6.0);
    assert_near(run.position("parent").y, -G * 18.0, 0.2);
    assert!(run.position("child").abs_diff_eq(Vec3::Y * 0.5, 0.01));
}

#[test]
fn a_kinematic_child_rides_its_parent_without_pushing_it() {
    let mut run = Run::new(json!({
        "floor": floor(),
        "cart": cube([0.0, 3.0, 0.0]),
        "tray": with(cube([0.0, 0.7, 0.0]), json!({ "parent": "cart", "RigidBody": { "kind": "kinematic" } })),
        "load": cube([0.0, 9.0, 0.0]),
    }));
    run.seconds(4.0);
    assert!(run.position("cart").abs_diff_eq(Vec3::Y * 0.5, 0.01));
    assert_near(run.position("load").y, 2.2, 0.02);
}

#[test]
fn a_body_under_a_flat_parent_is_reported_and_left_alone() {
    let mut run = Run::new(json!({
        "flat": { "Transform": { "scale": [1, 0, 1] } },
        "a": with(cube([1.0, 0.0, 0.0]), json!({ "parent": "flat" })),
    }));
    assert_eq!(run.seconds(1.0).position("a"), Vec3::X);
    assert!(matches!(&*run.physics.take_problems(), [only] if only.starts_with("/flat/a cannot move")));
}
