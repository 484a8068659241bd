use serde_json::json;

use crate::run::{G, Run, assert_near, cube, floor, with};

#[test]
fn a_body_falls_by_half_g_t_squared_with_or_without_a_collider() {
    let mut run = Run::new(json!({
        "a": cube([0.0; 3]),
        "bare": { "RigidBody": {} },
        "rising": with(cube([5.0, 0.0, 0.0]), json!({ "RigidBody": { "gravity_scale": -0.5 } })),
        "fixed": with(cube([10.0, 0.0, 0.0]), json!({ "RigidBody": { "kind": "fixed" } })),
        "kinema": with(cube([15.0, 0.0, 0.0]), json!({ "RigidBody": { "kind": "kinematic" } })),
    }));
    run.seconds(2.0);
    for (id, share) in [("a", -1.0), ("bare", -1.0), ("rising", 0.5), ("fixed", 0.0), ("kinema", 0.0)] {
        assert_near(run.position(id).y, share * G * 2.0, 0.05);
    }
}

#[test]
fn damping_gives_a_terminal_speed_of_g_over_damping() {
    let mut run = Run::new(json!({ "a": { "RigidBody": { "linear_damping": 2 } } }));
    assert_near(run.seconds(6.0).velocity("a").y, -G / 2.0, 0.02);
}

#[test]
fn a_ball_rebounds_to_bounce_squared_of_its_height() {
    let ball = with(cube([0.0, 4.5, 0.0]), json!({ "Collider": { "shape": "sphere", "bounce": 0.75 } }));
    let mut run = Run::new(json!({ "floor": floor(), "ball": ball }));
    run.seconds(1.0);
    let peak = (0..70).map(|_| run.seconds(1.0 / 60.0).position("ball").y).fold(0.0, f32::max);
    assert_near(peak - 0.5, 4.0 * 0.75 * 0.75, 0.15);
}

/// A cube on a slope of 20°, whose tangent is 0.36.
fn on_slope(slope_friction: f32, collider: serde_json::Value) -> Run {
    Run::new(json!({
        "tilt": { "Transform": { "rotation": [0, 0, 20] } },
        "slope": with(floor(), json!({ "parent": "tilt", "Collider": { "friction": slope_friction } })),
        "a": with(cube([0.0, 0.5, 0.0]), json!({ "parent": "tilt", "Collider": collider })),
    }))
}

#[test]
fn a_box_slides_only_where_the_slope_is_steeper_than_its_friction() {
    let (sine, cosine) = 20f32.to_radians().sin_cos();
    let speed =
        |slope, own: f32| on_slope(slope, json!({ "friction": own })).seconds(2.0).velocity("a").length();
    assert_near(speed(0.4, 0.4), 0.0, 0.01);
    assert_near(speed(0.3, 0.3), 2.0 * G * (sine - 0.3 * cosine), 0.05);
    assert_near(speed(0.0, 1.0), 2.0 * G * sine, 0.05);

    let mut resting = on_slope(0.5, json!({}));
    resting.seconds(4.0).patch("slope", json!({ "Collider": { "friction": 0 } }));
    assert_near(resting.seconds(2.0).velocity("a").length(), 2.0 * G * sine, 0.2);
}

#[test]
fn angular_damping_slows_a_rolling_ball() {
    let speed = |damping: f32| {
        let mut run = on_slope(1.0, json!({ "shape": "sphere" }));
        run.patch("a", json!({ "RigidBody": { "angular_damping": damping } }))
            .seconds(2.0)
            .velocity("a")
            .length()
    };
    assert_near(speed(0.0), 2.0 * G * 20f32.to_radians().sin() * 5.0 / 7.0, 0.05);
    assert!(speed(5.0) < speed(0.0) / 2.0);
}

#[test]
fn bodies_that_stick_together_share_their_momentum_by_mass() {
    let heavy = with(cube([0.0, 3.0, 0.0]), json!({ "RigidBody": { "mass": 3 } }));
    let floating = with(cube([0.0; 3]), json!({ "RigidBody": { "gravity_scale": 0 } }));
    let mut run = Run::new(json!({ "heavy": heavy, "light": floating }));
    assert_near(run.seconds(2.0).velocity("light").y, -2.0 * G * 3.0 / 4.0, 0.05);
}

#[test]
fn values_out_of_range_are_clamped() {
    let wild = json!({
        "RigidBody": { "mass": -5, "linear_damping": -100, "angular_damping": -100 },
        "Collider": { "friction": -1, "bounce": -9 },
    });
    let mut run = Run::new(json!({ "floor": floor(), "a": with(cube([0.0, 2.0, 0.0]), wild) }));
    assert_near(run.seconds(2.0).position("a").y, 0.5, 0.01);
}

#[test]
fn what_is_out_of_range_is_reported_once_and_comes_back_when_moved() {
    let mut run = Run::new(json!({
        "a": with(cube([0.0, -999_900.0, 0.0]), json!({ "RigidBody": { "gravity_scale": 100 } })),
        "huge": { "Transform": { "scale": [1e14, 1, 1] }, "Collider": { "size": [1e30, 1, 1] } },
    }));
    let problems = run.seconds(3.0).physics.take_problems();
    assert_eq!(problems.len(), 2, "{problems:?}");
    assert!(problems[0].starts_with("/huge has a collider") && problems[1].starts_with("/a is more than"));

    run.patch("a", json!({ "Transform": { "position": [0, 0, 0] }, "RigidBody": { "gravity_scale": 1 } }));
    assert_near(run.seconds(1.0).position("a").y, -G / 2.0, 0.05);
    assert!(run.physics.take_problems().is_empty());
}

#[test]
fn a_scene_at_rest_is_not_written_to() {
    let mut run = Run::new(json!({ "floor": floor(), "a": cube([0.0, 1.0, 0.0]) }));
    let cursor = run.seconds(5.0).scene.cursor();
    assert_eq!(run.seconds(1.0).scene.cursor(), cursor);
}
