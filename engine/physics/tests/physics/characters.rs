use glam::Vec3;
use serde_json::{Value, json};

use crate::run::*;

fn walker(position: [f32; 3]) -> Value {
    json!({ "Transform": { "position": position }, "CharacterController": {} })
}

fn block(position: [f32; 3], scale: [f32; 3]) -> Value {
    json!({ "Transform": { "position": position, "scale": scale }, "Collider": {} })
}

/// Where a character gets to in two seconds at 3 m/s, with this in its way.
fn walk_into(obstacle: Value) -> Vec3 {
    let mut run = Run::new(json!({ "floor": floor(), "me": walker([0.0; 3]), "it": obstacle }));
    assert!(run.physics.walk(run.object("me"), Vec3::X * 3.0));
    run.seconds(2.0).position("me")
}

#[test]
fn a_character_lands_on_its_feet_and_jumps_as_high_as_its_speed_allows() {
    let mut run = Run::new(json!({ "floor": floor(), "me": walker([0.0, 2.0, 0.0]) }));
    let me = run.object("me");
    assert!(!run.seconds(0.1).physics.is_grounded(me));
    assert_near(run.seconds(1.0).position("me").y, 0.0, 0.005);
    assert!(run.physics.is_grounded(me));

    let at_rest = run.scene.cursor();
    assert_eq!(run.seconds(0.5).scene.cursor(), at_rest);
    run.physics.jump(me, 5.0);
    let top = (0..70).map(|_| run.seconds(1.0 / 60.0).position("me").y).fold(0.0, f32::max);
    assert_near(top, 25.0 / (2.0 * G), 0.01);
    assert!(run.physics.is_grounded(me));
}

#[test]
fn a_character_climbs_steps_and_gentle_slopes_but_not_walls_or_steep_ones() {
    assert_near(walk_into(block([0.0, 0.0, 9.0], [1.0; 3])).x, 6.0, 0.02);
    let on_step = walk_into(block([7.0, 0.15, 0.0], [10.0, 0.3, 4.0]));
    assert_near(on_step.y, 0.3, 0.01);
    assert!(on_step.x > 5.0, "{on_step}");
    let at_wall = walk_into(block([7.0, 0.3, 0.0], [10.0, 0.6, 4.0]));
    assert!(at_wall.abs_diff_eq(Vec3::X * 1.65, 0.02), "{at_wall}");

    let ramp = |degrees: f32| {
        with(
            block([2.0, 0.0, 0.0], [20.0, 0.01, 4.0]),
            json!({ "Transform": { "rotation": [0, 0, degrees] } }),
        )
    };
    assert!(walk_into(ramp(30.0)).y > 1.4, "{}", walk_into(ramp(30.0)));
    assert!(walk_into(ramp(60.0)).y < 0.4, "{}", walk_into(ramp(60.0)));
}

#[test]
fn an_idle_character_stays_on_a_platform_that_moves() {
    let lift =
        with(block([0.0, -0.25, 0.0], [3.0, 0.5, 3.0]), json!({ "RigidBody": { "kind": "kinematic" } }));
    let mut run = Run::new(json!({ "lift": lift, "me": walker([0.0; 3]) }));
    run.seconds(0.1);
    for step in 0..240 {
        let top = Vec3::new(step as f32 / 60.0, 2.0 * (step as f32 / 20.0).sin(), 0.0);
        run.patch("lift", json!({ "Transform": { "position": top - Vec3::Y * 0.25 } }));
        let feet = run.seconds(1.0 / 60.0).position("me");
        assert!(feet.abs_diff_eq(top, 0.02), "at step {step}, {feet} is off {top}");
    }
}

#[test]
fn a_character_pushes_a_light_body() {
    let mut run =
        Run::new(json!({ "floor": floor(), "me": walker([0.0; 3]), "crate": cube([1.5, 0.5, 0.0]) }));
    run.physics.walk(run.object("me"), Vec3::X * 2.0);
    assert!(run.seconds(2.0).position("crate").x > 2.5, "{}", run.position("crate"));
}

#[test]
fn a_character_that_runs_and_jumps_among_rough_meshes_never_sinks_in_or_gets_stuck() {
    let mut objects = json!({ "me": walker([0.0, 2.0, 0.0]) });
    for index in 0..49 {
        let (x, z, turn) = ((index % 7 - 3) as f32 * 4.0, (index / 7 - 3) as f32 * 4.0, index * 37 % 90);
        let mesh = |source: &str, transform: Value| json!({ "Transform": transform, "Model": { "source": source }, "Collider": { "shape": "mesh" } });
        objects[format!("tile-{}", index + 1)] =
            mesh("builtin:plane", json!({ "position": [x, 0, z], "scale": [4, 1, 4] }));
        let source = ["builtin:sphere", "builtin:cone", "builtin:cube"][index as usize % 3];
        let rock = json!({ "position": [x, 0, z], "rotation": [turn, turn, 0], "scale": [2, 0.3 + (index % 5) as f32 * 0.4, 1.5] });
        objects[format!("rock-{}", index + 1)] = mesh(source, rock);
    }
    let mut run = Run::new(objects);
    let me = run.object("me");
    for leg in 0..60 {
        // It heads roughly for the middle, so that it stays on the tiles.
        let start = run.position("me");
        let heading =
            (Vec3::new((leg as f32 * 2.4).sin(), 0.0, (leg as f32 * 2.4).cos()) * 9.0 - start).with_y(0.0);
        run.physics.walk(me, heading.normalize() * 7.0);
        if leg % 3 == 0 {
            run.physics.jump(me, 4.0);
        }
        for _ in 0..40 {
            run.physics.step(&mut run.scene, 1.0 / 60.0);
            assert!((-0.02..3.5).contains(&run.position("me").y), "leg {leg}: {}", run.position("me"));
        }
        assert!(run.position("me").distance(start) > 0.01, "leg {leg}: stuck at {start}");
    }
}

#[test]
fn a_character_keeps_its_speed_along_a_wall_and_over_seams_and_walks_down_stairs() {
    let mut objects = json!({ "me": walker([0.0; 3]), "wall": block([10.0, 0.0, 0.85], [40.0, 20.0, 1.0]) });
    for index in 0..20 {
        let top = -0.25 * (index - 9).max(0) as f32;
        objects[format!("slab-{}", index + 1)] = block([index as f32 * 0.5, top - 0.5, 0.0], [0.5, 1.0, 4.0]);
    }
    let mut run = Run::new(objects);
    run.seconds(0.1);
    run.physics.walk(run.object("me"), Vec3::new(3.0, 0.0, 1.0));
    for step in 1..=180 {
        let feet = run.seconds(1.0 / 60.0).position("me");
        assert!(run.physics.is_grounded(run.object("me")), "at step {step}: {feet}");
    }
    assert_near(run.position("me").x, 9.0, 0.1);
}
