use diorama_assets::gltf::Writer;
use diorama_render::{Quality, Target, View};
use glam::Vec3;
use serde_json::json;

use crate::level::{GPU, Level};

const SIDE: u32 = 60;

/// A ball 1 m across, of 7,200 triangles.
fn with_ball() -> Level {
    let mut level = Level::new();
    let point = |index: u32| {
        let [around, down] =
            [index % SIDE * 2, index / SIDE].map(|it| it as f32 * std::f32::consts::PI / SIDE as f32);
        Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin())
    };
    let normals: Vec<Vec3> = (0..SIDE * (SIDE + 1)).map(point).collect();
    let square = |index: u32| {
        let next = index / SIDE * SIDE + (index + 1) % SIDE;
        [index, next, next + SIDE, index, next + SIDE, index + SIDE]
    };
    let mesh = diorama_geometry::Mesh {
        positions: normals.iter().map(|normal| normal * 0.5).collect(),
        indices: (0..SIDE * SIDE).flat_map(square).collect(),
        normals,
        ..Default::default()
    };
    let mut writer = Writer::default();
    let primitive = writer.primitive(&mesh);
    let mesh = writer.push("meshes", json!({"primitives": [primitive]}));
    writer.push_node(None, json!({"mesh": mesh}));
    level.write_bytes("ball.glb", &writer.finish().unwrap());
    level.add(json!({"Model": {"source": "ball.glb"}}));
    level.target = Target::new(&GPU.device, 512, 512, 1);
    level
}

fn from(level: &mut Level, distance: f32) -> usize {
    level.view = View::look_at(Vec3::Z * distance, Vec3::ZERO);
    level.frame().triangles_drawn
}

#[test]
fn a_model_has_fewer_triangles_as_it_gets_smaller_on_the_screen_and_keeps_its_outline() {
    let mut level = with_ball();
    let counts = [0.9, 4.0, 60.0].map(|distance| from(&mut level, distance));
    assert!(counts[0] == 7200 && counts[1] < 3600 && counts[2] < counts[1] / 3, "{counts:?}");
    level.renderer.set_quality(Quality::Low);
    assert!(from(&mut level, 4.0) < counts[1]);

    level.renderer.set_quality(Quality::High);
    level.view = View::look_at(Vec3::Z * 4.0, Vec3::ZERO);
    let coarse = level.picture();
    level.write(
        "ball.glb.import.json",
        json!({"format": "diorama-import", "version": 1, "levels_of_detail": false}),
    );
    let full = level.picture();
    assert_eq!(from(&mut level, 60.0), 7200);
    // Its outline is 350 pixels long.
    let changed = coarse.pixels().zip(full.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 20).count();
    assert!(changed < 350, "{changed}");
}
