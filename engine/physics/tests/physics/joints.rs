use glam::Vec3;
use serde_json::{Value, json};

use crate::run::*;

fn tied(joint: Value) -> Run {
    Run::new(json!({ "it": with(cube([2.0, 0.0, 0.0]), json!({ "Joint": joint })) }))
}

#[test]
fn each_joint_leaves_only_its_own_freedom() {
    assert!(tied(json!({})).seconds(1.0).position("it").abs_diff_eq(Vec3::X * 2.0, 0.01));

    let mut pendulum = tied(json!({ "kind": "ball", "anchor": [-2, 0, 0] }));
    assert_near(pendulum.seconds(0.7).position("it").length(), 2.0, 0.02);
    assert!(pendulum.position("it").y < -1.0);

    let mut drawer = tied(json!({ "kind": "slider", "limits": [-1.5, 0] }));
    assert!(drawer.seconds(2.0).position("it").abs_diff_eq(Vec3::new(2.0, -1.5, 0.0), 0.02));

    let mut flap =
        tied(json!({ "kind": "hinge", "anchor": [-2, 0, 0], "axis": [0, 0, 1], "limits": [-30, 0] }));
    assert_near(flap.seconds(2.0).position("it").y, -1.0, 0.03);

    let mut fan = tied(json!({ "kind": "hinge", "motor_speed": 90 }));
    fan.seconds(1.0);
    assert_near(fan.physics.spin(fan.object("it")).unwrap().y.to_degrees(), 90.0, 1.0);
}

#[test]
fn a_joint_to_a_body_holds_until_it_is_removed_and_one_to_nothing_is_reported() {
    let hook = with(cube([0.0, 2.0, 0.0]), json!({ "RigidBody": { "kind": "kinematic" } }));
    let mut run = Run::new(
        json!({ "hook": hook, "it": with(cube([0.0; 3]), json!({ "Joint": { "other": "hook" } })) }),
    );
    run.seconds(0.1).patch("hook", json!({ "Transform": { "position": [0.2, 2, 0] } }));
    assert!(run.seconds(1.0).position("it").abs_diff_eq(Vec3::X * 0.2, 0.02));
    assert!(run.patch("it", json!({ "Joint": null })).seconds(1.0).position("it").y < -4.0);

    let problems = tied(json!({ "other": "gone" })).physics.take_problems();
    assert!(problems[0].starts_with("/it has a joint that ties nothing"), "{problems:?}");
}
