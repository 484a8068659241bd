//! Models' clips, against values worked out from the glTF specification.

use diorama_assets::gltf::Writer;
use diorama_scene::Transform;
use glam::{Quat, Vec3};
use serde_json::json;

use crate::support::{Client, Sandbox, assert_near, corpus};

/// Where a node is after a clip has played for this many steps.
fn posed(model: &[u8], clip: &str, node: &str, steps: u32) -> Transform {
    let project = Sandbox::empty();
    project.write("model.glb", model);
    let mut editor = project.editor();
    editor.create("/Model", json!({"Model": {"source": "model.glb"}, "Animator": {"clip": clip}}));
    editor.ask("play.start");
    editor.call("play.step", json!({"steps": steps}));
    let (game, model) = (editor.game().unwrap(), editor.assets().model("model.glb"));
    let pose = game.animation().poses(game.scene(), 0.0).remove(0).1;
    let bone = model.rig.as_ref().unwrap().bone_named(node).unwrap();
    let (scale, rotation, position) = pose.model_from_bones[bone].to_scale_rotation_translation();
    Transform { position, rotation, scale }
}

#[test]
fn step_linear_and_cubic_keys_follow_the_specification() {
    let model = std::fs::read(corpus().join("gltf/InterpolationTest/InterpolationTest.glb")).unwrap();
    // After 32 steps, these clips are this far between their keys at 10/24 s and 21/24 s.
    let share: f32 = (32.0 / 60.0 - 10.0 / 24.0) / (11.0 / 24.0);
    let hermite = 3.0 * share.powi(2) - 2.0 * share.powi(3);
    for (clip, node, way) in [
        ("Step Scale", "Cube", 0.0),
        ("Linear Scale", "Cube.001", share),
        ("CubicSpline Scale", "Cube.002", hermite),
    ] {
        assert_near(posed(&model, clip, node, 32).scale, [0.5 + 0.5 * way; 3]);
    }
    for (clip, node, way) in [("Step Rotation", "Cube.003", 0.0), ("Linear Rotation", "Cube.005", share)] {
        let expected = Quat::from_rotation_z((-45.0 - 45.0 * way).to_radians());
        assert_near(posed(&model, clip, node, 32).rotation * Vec3::X, (expected * Vec3::X).into());
    }
    // The keys of these are at 10/24 s and 20/24 s.
    for (clip, node, way) in
        [("Linear Translation", "Cube.009", 0.28), ("CubicSpline Translation", "Cube.008", 0.191_296)]
    {
        assert_near(posed(&model, clip, node, 32).position * Vec3::Y, [0.0, 10.0 - 4.0 * way, 0.0]);
    }
}

#[test]
fn rotation_keys_turn_the_short_way() {
    let mut writer = Writer::default();
    let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
    let primitive = writer.primitive(&diorama_geometry::Mesh {
        positions,
        normals: vec![Vec3::Z; 3],
        indices: vec![0, 1, 2],
        ..Default::default()
    });
    let mesh = writer.push("meshes", json!({"primitives": [primitive]}));
    let node = writer.push_node(None, json!({"name": "Hand", "mesh": mesh}));
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let sampler = json!({"input": writer.floats(&[0.0, 1.0], 1), "output": writer.floats(&[0.0, 0.0, half, -half, 0.0, 0.0, 0.0, 1.0], 4)});
    let channel = json!({"sampler": 0, "target": {"node": node, "path": "rotation"}});
    writer.push("animations", json!({"name": "turn", "samplers": [sampler], "channels": [channel]}));
    assert_near(posed(&writer.finish().unwrap(), "turn", "Hand", 30).rotation * Vec3::X, [half, -half, 0.0]);
}

#[test]
fn a_borrowed_clip_carries_what_is_attached_signals_and_moves_its_root() {
    let file = |has_clip: bool| {
        let mut writer = Writer::default();
        let (positions, normals) = (vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![Vec3::Z; 3]);
        let primitive = writer.primitive(&diorama_geometry::Mesh {
            positions,
            normals,
            indices: vec![0, 1, 2],
            ..Default::default()
        });
        let mesh = writer.push("meshes", json!({"primitives": [primitive]}));
        let node = writer.push_node(None, json!({"name": "Hips", "mesh": mesh}));
        let end = if has_clip { [0.0, 0.0, 0.0, 4.0, 2.0, 0.0] } else { [0.0; 6] };
        let sampler = json!({"input": writer.floats(&[0.0, 2.0], 1), "output": writer.floats(&end, 3)});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": "translation"}});
        let name = if has_clip { "climb" } else { "rest" };
        writer.push("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
        writer.finish().unwrap()
    };
    let project = Sandbox::empty();
    project.write("body.glb", file(false));
    project.write("moves.glb", file(true));
    let mut batch = project.batch();
    for (name, root_motion, walked) in [("/Still", false, 0.0), ("/Walker", true, 2.0)] {
        let events = json!({"step": {"clip": "climb", "times": [0.5]}});
        let animator = json!({"clip": "climb", "libraries": ["moves.glb"], "root_motion": root_motion, "events": events});
        batch.create(name, json!({"Model": {"source": "body.glb"}, "Animator": animator}));
        let (sword, lamp) = (format!("{name}/Sword"), format!("{name}/Lamp"));
        batch.create(
            &sword,
            json!({"Transform": {"position": [0, 0, 1]}, "BoneAttachment": {"bone": "Hips"}}),
        );
        batch.create(&lamp, json!({}));
        batch.call(
            "link.create",
            json!({"from": name, "to": lamp, "values": {"on": "signal", "named": "step"}}),
        );
        batch.ask("play.start");
        let is_lit = [20, 40].map(|steps| {
            batch.call("play.step", json!({"steps": steps}));
            batch.get(&lamp)["active"] == true
        });
        assert_eq!(is_lit, [true, false]);
        assert_near(batch.world_position(name), [walked, 0.0, 0.0]);
        assert_near(batch.world_position(&sword), [2.0, 1.0, 1.0]);
        batch.ask("play.stop");
    }
}
