use serde_json::{Value, json};

use crate::run::{G, Run, assert_near, cube, floor, with};

#[test]
fn a_shape_rests_at_the_height_that_its_size_model_and_scale_give() {
    let capsule = json!({ "source": "builtin:capsule" });
    let cylinder = json!({ "source": "builtin:cylinder" });
    let cases = [
        (json!({}), 0.5),
        (json!({ "Transform": { "scale": [-2, -3, 2] } }), 1.5),
        (json!({ "Transform": { "scale": [1, 0, 1] } }), 0.0),
        (json!({ "Transform": { "scale": [0, 0, 0] } }), 0.0),
        (json!({ "Transform": { "scale": [3, 1, 1] }, "Collider": { "shape": "sphere" } }), 1.5),
        (json!({ "Model": capsule }), 1.0),
        (json!({ "Model": capsule, "Collider": { "shape": "capsule" } }), 1.0),
        (
            json!({ "Model": capsule, "Collider": { "shape": "capsule" }, "Transform": { "rotation": [0, 0, 90] } }),
            0.5,
        ),
        (json!({ "Model": capsule, "Collider": { "size": [1, 0.5, 1] } }), 0.25),
        (json!({ "Collider": { "offset": [0, -1, 0] }, "Transform": { "scale": [2, 2, 2] } }), 3.0),
        (json!({ "Collider": { "offset": [0, 1, 0] }, "Transform": { "scale": [1, -1, 1] } }), 1.5),
        (json!({ "Collider": { "shape": "convex" } }), 0.5),
        (json!({ "Model": cylinder, "Collider": { "shape": "convex", "size": [4, 3, 4] } }), 1.5),
        (json!({ "Model": cylinder, "Collider": { "shape": "mesh" } }), 0.5),
        (json!({ "Model": { "source": "builtin:plane" }, "Collider": { "shape": "convex" } }), 0.0),
        (json!({ "Model": { "source": "missing.glb" }, "Collider": { "shape": "mesh" } }), 0.5),
    ];
    for (patch, height) in cases {
        let mut run = Run::new(json!({ "floor": floor(), "a": with(cube([0.0, 4.0, 0.0]), patch.clone()) }));
        let rest = run.seconds(4.0).position("a").y;
        assert!((rest - height).abs() < 0.01, "{patch} rests at {rest}");
        assert_eq!(run.physics.take_problems(), [""; 0], "{patch}");
    }
}

fn plane(shape: &str) -> Value {
    json!({
        "Transform": { "scale": [40, 1, 40] },
        "Model": { "source": "builtin:plane" },
        "Collider": { "shape": shape },
    })
}

#[test]
fn a_plane_stops_a_small_fast_body_at_its_surface() {
    let variants = [
        json!({}),
        json!({ "Transform": { "rotation": [180, 0, 0] } }),
        json!({ "RigidBody": { "kind": "kinematic" } }),
    ];
    for shape in ["box", "convex", "mesh"] {
        for variant in &variants {
            for falling in ["box", "sphere", "mesh"] {
                let small = json!({ "Transform": { "scale": [0.2, 0.2, 0.2] }, "Model": {}, "Collider": { "shape": falling } });
                let mut run = Run::new(json!({
                    "floor": with(plane(shape), variant.clone()),
                    "a": with(cube([1.0, 100.0, 2.0]), small),
                }));
                let rest = run.seconds(8.0).position("a").y;
                assert!((rest - 0.1).abs() < 0.01, "a {falling} rests at {rest} on a {shape} with {variant}");
            }
        }
    }
}

#[test]
fn a_ball_rolls_straight_down_a_triangulated_ramp() {
    let ball =
        json!({ "parent": "tilt", "Collider": { "shape": "sphere" }, "RigidBody": { "angular_damping": 0 } });
    let mut run = Run::new(json!({
        "tilt": { "Transform": { "rotation": [0, 0, 15] } },
        "ramp": with(plane("mesh"), json!({ "parent": "tilt" })),
        "ball": with(cube([5.0, 0.5, 1.0]), ball),
    }));
    run.seconds(4.0);
    assert_near(run.position("ball").z, 1.0, 0.01);
    assert_near(run.velocity("ball").length(), 4.0 * G * 15f32.to_radians().sin() * 5.0 / 7.0, 0.1);
}

#[test]
fn a_mesh_is_hollow_where_its_hull_is_not() {
    let room =
        json!({ "Transform": { "scale": [-10, 10, 10] }, "Model": {}, "Collider": { "shape": "mesh" } });
    let mut run = Run::new(json!({ "room": room, "a": cube([1.0, 0.0, 2.0]) }));
    assert_near(run.seconds(3.0).position("a").y, -4.5, 0.01);
}

#[test]
fn a_slanted_box_is_solid_where_it_is_drawn() {
    let mut run = Run::new(json!({
        "wide": { "Transform": { "scale": [40, 1, 40] } },
        "diamond": { "parent": "wide", "Transform": { "rotation": [0, 0, 45] }, "Collider": {} },
        "a": cube([14.142, 3.0, 0.0]),
    }));
    assert_near(run.seconds(3.0).position("a").y, 0.5 + 0.354, 0.02);
}

#[test]
fn equal_objects_share_a_shape_however_they_are_turned() {
    let cone = |index: i32| {
        let transform = json!({ "position": [index * 9, 0, 0], "rotation": [index * 7, index * 31, 5], "scale": [2, 3, 2] });
        let object = json!({ "Transform": transform, "Model": { "source": "builtin:cone" }, "Collider": { "shape": "convex" } });
        (format!("cone-{index}"), object)
    };
    let mut run = Run::new((1..50).map(cone).collect());
    assert_eq!(run.physics.model_shape_count(), 1);
    for size in 1..200 {
        run.patch("cone-1", json!({ "Transform": { "scale": [size, 1, 1] } })).seconds(1.0 / 60.0);
    }
    assert!((2..30).contains(&run.physics.model_shape_count()));
}

#[test]
fn a_round_hull_lands_on_its_face_without_rocking_or_sinking() {
    let drum = json!({ "Model": { "source": "builtin:cylinder" }, "Collider": { "shape": "convex" } });
    for shape in ["box", "mesh"] {
        let mut run =
            Run::new(json!({ "floor": plane(shape), "a": with(cube([3.0, 4.0, 1.0]), drum.clone()) }));
        let rest = run.seconds(1.5).position("a");
        assert!(rest.abs_diff_eq([3.0, 0.5, 1.0].into(), 0.02), "it is at {rest} on a {shape}");
    }
}
