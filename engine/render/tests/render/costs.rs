use diorama_render::{Renderer, Stats, Target, View, device_descriptor};
use diorama_scene::Handle;
use glam::Vec3;
use serde_json::json;

use crate::level::{GPU, Level, cube_at, strip};

const INSTANCE_BYTES: usize = 80;

/// A square field of cubes in eight colours, seen from near its corner.
fn field(side: u32) -> (Level, Vec<Handle>) {
    let mut level = Level::new();
    level.view = View { far: 15.0, ..View::look_at(Vec3::new(10.0, 6.0, 16.0), Vec3::new(10.0, 0.0, 10.0)) };
    let cubes = (0..side * side).map(|n| {
        let mut cube = cube_at([(n % side * 2) as f32, 0.0, (n / side * 2) as f32]);
        cube["Material"] = json!({"base_color": [(n % 8) as f32 / 8.0, 0.5, 0.5]});
        cube
    });
    let cubes = level.add_all(None, cubes);
    level.frame();
    (level, cubes)
}

#[test]
fn moving_one_object_costs_the_same_in_a_large_scene_as_in_a_small_one() {
    let [small, large] = [32, 160].map(|side| {
        let (mut level, cubes) = field(side);
        level.move_to(cubes[0], Vec3::new(10.0, 1.0, 10.0));
        level.frame()
    });
    assert_eq!(small, large);
    assert_eq!((large.instance_bytes_uploaded, large.asset_bytes_uploaded), (INSTANCE_BYTES, 0));
    assert!(
        large.objects_synced <= 2
            && (30..100).contains(&large.instances_drawn)
            && large.objects_visited < 500,
        "{large:?}"
    );
    assert_eq!(large.draw_calls, 2, "the cubes of all colours, and the sky");
}

#[test]
fn a_still_scene_uploads_and_visits_nothing() {
    let (mut level, _) = field(10);
    let first = level.renderer.stats();
    assert_eq!(first.instance_bytes_uploaded, 100 * INSTANCE_BYTES);
    let Stats { instances_drawn, triangles_drawn, lights_drawn, draw_calls, .. } = first;
    assert_eq!(
        level.frame(),
        Stats { instances_drawn, triangles_drawn, lights_drawn, draw_calls, ..Stats::default() }
    );
}

#[test]
fn switching_to_a_copy_of_the_scene_uploads_only_what_differs() {
    let (mut level, cubes) = field(10);
    let before = level.picture();
    let copy = level.scene.snapshot();
    let original = std::mem::replace(&mut level.scene, copy);
    level.move_to(cubes[55], Vec3::new(10.0, 2.0, 12.0));
    assert!(level.picture() != before);
    assert_eq!(level.renderer.stats().instance_bytes_uploaded, INSTANCE_BYTES);
    level.scene = original;
    assert!(level.picture() == before);
}

#[test]
fn a_model_is_uploaded_once_and_freed_with_its_last_object() {
    let mut level = Level::new();
    level.write_square("a.gltf", json!({"emissiveTexture": {"index": 0}}), &[strip(&[[9; 4]; 64])]);
    let placed = json!({"Model": {"source": "a.gltf"}});
    let first = level.add(placed.clone());
    let bytes = level.frame().asset_bytes_uploaded;
    assert!(bytes > 64 * 4);
    let second = level.add(placed.clone());
    assert_eq!(level.frame().asset_bytes_uploaded, 0);
    for handle in [first, second] {
        level.delete(level.scene.id(handle));
    }
    assert_eq!(level.frame().instances_drawn, 0);
    level.add(placed);
    assert_eq!(level.frame().asset_bytes_uploaded, bytes);
}

#[test]
fn objects_past_the_adapters_buffer_size_are_counted_and_left_out() {
    let adapter = &GPU.adapter;
    let mut descriptor = device_descriptor(adapter);
    descriptor.required_limits.max_storage_buffer_binding_size = 16 * INSTANCE_BYTES as u64;
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let mut level = Level::new();
    level.add_all(None, vec![cube_at([0.0; 3]); 20]);
    let mut renderer = Renderer::new(&device, &queue);
    renderer.sync(&level.scene, &level.assets);
    renderer.render(&Target::new(&device, 8, 8, 1), &level.view, &Default::default());
    assert_eq!((renderer.stats().instances_drawn, renderer.stats().objects_over_limit), (16, 4));
}

#[test]
fn scattered_moves_upload_only_themselves_and_draw_as_a_fresh_renderer_does() {
    let (mut level, cubes) = field(60);
    let (before, movers) = (level.picture(), cubes.iter().step_by(7).collect::<Vec<_>>());
    for &cube in &movers {
        level.move_to(*cube, level.scene.transform(*cube).position + Vec3::new(0.3, 0.7, 0.0));
    }
    let (moved, stats) = (level.picture(), level.renderer.stats());
    assert_eq!(
        (stats.objects_synced, stats.instance_bytes_uploaded),
        (movers.len(), movers.len() * INSTANCE_BYTES)
    );
    level.renderer = level.renderer.sibling();
    assert!(moved != before && moved == level.picture());
}

#[test]
fn all_in_view_and_all_moving_take_the_draw_calls_of_a_few_and_no_new_list() {
    let (mut level, cubes) = field(50);
    level.view =
        View { far: 500.0, ..View::look_at(Vec3::new(50.0, 200.0, 51.0), Vec3::new(50.0, 0.0, 50.0)) };
    level.frame();
    cubes.iter().for_each(|&cube| level.move_to(cube, level.scene.transform(cube).position + Vec3::Y * 0.1));
    let stats = level.frame();
    assert_eq!((stats.instances_drawn, stats.draw_calls, stats.frame_bytes_uploaded), (cubes.len(), 2, 0));
}
