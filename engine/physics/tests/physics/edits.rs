use diorama_scene::{Edit, OrderKey};
use serde_json::json;

use crate::run::{G, Run, assert_near, cube, floor, with};

/// A cube asleep on a shelf whose top is at 3.5.
fn shelved() -> Run {
    let shelf = json!({ "Transform": { "position": [0, 3, 0] }, "Collider": { "size": [20, 1, 20] } });
    let mut run = Run::new(json!({ "floor": floor(), "shelf": shelf, "a": cube([0.0, 4.0, 0.0]) }));
    assert_near(run.seconds(5.0).position("a").y, 4.0, 0.01);
    run
}

#[test]
fn a_sleeping_body_notices_each_change_to_it_or_its_support() {
    let cases = [
        ("shelf", json!({ "active": false }), 0.5),
        ("shelf", json!({ "Collider": null }), 0.5),
        ("shelf", json!({ "Transform": { "position": [0, 1, 0] } }), 2.0),
        ("shelf", json!({ "Transform": { "scale": [1, 0.2, 1] } }), 3.6),
        ("shelf", json!({ "RigidBody": {} }), 1.5),
        ("a", json!({ "Transform": { "position": [30, 9, 0] } }), 0.5),
        ("a", json!({ "Collider": { "size": [1, 0.5, 1] } }), 3.75),
        ("a", json!({ "Model": { "source": "builtin:plane" } }), 3.5),
        ("a", json!({ "RigidBody": { "gravity_scale": -0.1 } }), 4.0 + 0.1 * G * 4.5),
    ];
    for (id, patch, height) in cases {
        let rest = shelved().patch(id, patch.clone()).seconds(3.0).position("a").y;
        assert!((rest - height).abs() < 0.03, "after {patch} on {id} it is at {rest}");
    }
}

#[test]
fn deleted_objects_leave_and_new_ones_join() {
    let mut run = shelved();
    let undo = run.apply(Edit::Remove { objects: vec!["shelf".parse().unwrap()] });
    assert_near(run.seconds(3.0).position("a").y, 0.5, 0.01);
    run.apply(undo);
    run.apply(Edit::Insert { objects: json!({ "b": cube([0.0, 6.0, 0.0]) }).to_string() });
    assert_near(run.seconds(3.0).position("b").y, 4.0, 0.01);
}

#[test]
fn a_body_stops_while_it_is_inactive_fixed_or_no_body() {
    let pairs = [
        (json!({ "active": false }), json!({ "active": true })),
        (json!({ "RigidBody": { "kind": "fixed" } }), json!({ "RigidBody": { "kind": "dynamic" } })),
        (json!({ "RigidBody": { "kind": "kinematic" } }), json!({ "RigidBody": { "kind": "dynamic" } })),
        (json!({ "RigidBody": null }), json!({ "RigidBody": {} })),
    ];
    for (stop, resume) in pairs {
        let mut run = Run::new(json!({ "floor": floor(), "a": cube([0.0, 9.0, 0.0]) }));
        let stopped = run.seconds(0.5).patch("a", stop).position("a");
        assert_eq!(run.seconds(1.0).position("a"), stopped);
        assert_near(run.patch("a", resume).seconds(3.0).position("a").y, 0.5, 0.01);
    }
}

#[test]
fn an_edit_that_does_not_move_a_body_keeps_its_speed() {
    let mut run = Run::new(json!({ "a": cube([0.0; 3]) }));
    run.seconds(1.0).patch("a", json!({ "RigidBody": { "mass": 7 }, "Collider": { "shape": "sphere" } }));
    assert_near(run.seconds(1.0).position("a").y, -2.0 * G, 0.05);
}

#[test]
fn a_collider_moved_under_a_body_becomes_part_of_it() {
    let foot = json!({ "Transform": { "position": [0, -2, 0] }, "Collider": {} });
    let mut run = Run::new(json!({ "floor": floor(), "a": cube([0.0, 9.0, 0.0]), "foot": foot }));
    let (object, parent) = ("foot".parse().unwrap(), "a".parse().ok());
    run.seconds(0.1).apply(Edit::Move { object, parent, order: OrderKey::default() });
    assert_near(run.seconds(2.0).position("a").y, 2.5, 0.02);
}

#[test]
fn a_kinematic_platform_carries_what_stands_on_it() {
    let platform = with(floor(), json!({ "RigidBody": { "kind": "kinematic" } }));
    let mut run = Run::new(json!({ "lift": platform, "a": cube([0.0, 0.5, 0.0]) }));
    run.seconds(4.0);
    for step in 1..=120 {
        let travelled = step as f32 / 60.0;
        run.patch("lift", json!({ "Transform": { "position": [travelled, travelled - 0.5, 0] } }))
            .seconds(1.0 / 60.0);
    }
    assert_near(run.position("a").y, 2.5, 0.02);
    assert_near(run.velocity("a").x, 1.0, 0.02);
}
