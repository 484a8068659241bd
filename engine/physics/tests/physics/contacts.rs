use diorama_physics::{Filter, Probe};
use glam::Vec3;
use serde_json::json;

use crate::run::*;

/// Each event with the trigger `zone`: true for entering.
fn zone_events(run: &mut Run, seconds: u32) -> Vec<bool> {
    let mut events = Vec::new();
    for _ in 0..seconds * 60 {
        let all = run.seconds(1.0 / 60.0).physics.contact_events();
        events.extend(all.iter().filter(|(touch, _)| touch.is_trigger).map(|(_, began)| *began));
    }
    events
}

#[test]
fn a_body_that_falls_asleep_in_a_trigger_enters_once_and_leaves_only_when_it_does() {
    let zone = json!({ "Collider": { "trigger": true, "size": [3, 3, 3] } });
    let mut run = Run::new(json!({ "floor": floor(), "zone": zone, "crate": cube([0.0, 4.0, 0.0]) }));
    assert_eq!(zone_events(&mut run, 8), [true]);
    assert_near(run.position("crate").y, 0.5, 0.01);
    assert!(run.physics.is_grounded(run.object("crate")));
    assert_eq!(zone_events(run.patch("zone", json!({ "Collider": { "size": [4, 4, 4] } })), 1), [false; 0]);
    assert_eq!(
        zone_events(run.patch("crate", json!({ "Transform": { "position": [9, 50, 0] } })), 1),
        [false]
    );
    assert!(!run.physics.is_grounded(run.object("crate")));
}

#[test]
fn a_character_walks_through_a_trigger() {
    let zone = json!({ "Transform": { "position": [2, 1, 0] }, "Collider": { "trigger": true } });
    let mut run = Run::new(json!({ "floor": floor(), "zone": zone, "me": { "CharacterController": {} } }));
    run.physics.walk(run.object("me"), Vec3::X * 4.0);
    assert_eq!(zone_events(&mut run, 1), [true, false]);
}

#[test]
fn a_collider_passes_through_the_layers_that_it_ignores() {
    let ghost = with(cube([3.0, 1.0, 0.0]), json!({ "Collider": { "ignores": ["ground"] } }));
    let ground = with(floor(), json!({ "Collider": { "layer": "ground" } }));
    let mut run = Run::new(json!({ "floor": ground, "ghost": ghost, "crate": cube([0.0, 1.0, 0.0]) }));
    assert_near(run.seconds(1.5).position("crate").y, 0.5, 0.01);
    assert!(run.position("ghost").y < -5.0);
}

#[test]
fn queries_find_colliders_before_the_first_step_and_leave_them_solid() {
    let ground = with(floor(), json!({ "Collider": { "layer": "ground" } }));
    let mut run = Run::new(json!({ "floor": ground, "crate": cube([0.0, 2.0, 0.0]) }));
    run.physics.catch_up(&run.scene);
    let down = |probe, filter: Filter| {
        let hit = run.physics.cast(probe, Vec3::Y * 10.0, Vec3::NEG_Y * 3.0, 20.0, &filter).unwrap();
        (hit.object.to_string(), (hit.distance * 100.0).round() / 100.0, hit.normal.round())
    };
    assert_eq!(down(None, Filter::default()), ("crate".into(), 7.5, Vec3::Y));
    assert_eq!(down(Some(Probe::Sphere { radius: 0.5 }), Filter::default()), ("crate".into(), 7.0, Vec3::Y));
    assert_eq!(down(None, Filter { ignored: Some(run.object("crate")), ..Filter::default() }).1, 10.0);
    assert_eq!(down(None, Filter { layers: Some(vec!["ground".into()]), ..Filter::default() }).0, "floor");
    let found =
        |size| run.physics.overlap(Probe::Box { size: Vec3::splat(size) }, Vec3::Y, &Filter::default()).len();
    assert_eq!([found(0.5), found(1.5), found(2.5)], [0, 1, 2]);
    assert_near(run.seconds(1.5).position("crate").y, 0.5, 0.01);
}

#[test]
fn gravity_frozen_axes_pushes_and_holding_act_as_set() {
    let rail =
        with(cube([5.0, 0.0, 0.0]), json!({ "RigidBody": { "mass": 2, "freeze_position": { "y": true } } }));
    let moon = json!({ "PhysicsSettings": { "gravity": [0, -2, 0] } });
    let mut run = Run::new(json!({ "moon": moon, "rail": rail, "free": cube([0.0; 3]) }));
    assert!(run.physics.push(run.object("rail"), Vec3::X * 6.0, None));
    assert_near(run.seconds(1.0).velocity("free").y, -2.0, 1e-3);
    assert!(run.position("rail").abs_diff_eq(Vec3::X * 8.0, 1e-3), "{}", run.position("rail"));

    let held_at = run.position("free");
    run.physics.hold(vec![run.object("free")]);
    assert_eq!(run.seconds(1.0).position("free"), held_at);
    run.physics.hold(Vec::new());
    assert_near(run.seconds(0.5).velocity("free").y, -1.0, 1e-3);
}
