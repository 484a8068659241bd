use diorama_render::{View, active_camera};
use glam::Vec3;
use serde_json::json;

use crate::level::{Level, cube_at};

#[test]
fn the_active_camera_is_enabled_then_highest_then_first_in_the_tree() {
    let mut level = Level::new();
    let group = level.add(json!({}));
    let later = level.add(json!({"Camera": {}}));
    let first = level.add_all(Some(group), [json!({"Camera": {}})])[0];
    assert_eq!(active_camera(&level.scene), Some(first));
    level.set(later, json!({"Camera": {"priority": 1}}));
    assert_eq!(active_camera(&level.scene), Some(later));
    level.set_active(later, false);
    assert_eq!(active_camera(&level.scene), Some(first));
    level.set_active(group, false);
    assert_eq!(active_camera(&level.scene), None);
}

#[test]
fn a_camera_ignores_its_scale_and_follows_its_target() {
    let mut level = Level::new();
    let camera = level.add(json!({"Camera": {}, "Transform": {"rotation": [0, 90, 0], "scale": [3, -1, 0]}}));
    let view = View::of_scene(&level.scene, &level.assets, 1.0);
    assert!(view.forward().abs_diff_eq(Vec3::NEG_X, 1e-6) && view.world_from_view.y_axis.y > 0.999);

    let target = level.add(cube_at([0.0, -4.0, 0.0]));
    level.set(camera, json!({"Camera": {"look_at": level.scene.id(target)}}));
    assert_eq!(View::of_camera(&level.scene, camera).unwrap().forward(), Vec3::NEG_Y);
    assert_eq!(View::of_camera(&level.scene, target), None);
}

#[test]
fn without_a_camera_everything_is_framed() {
    let mut level = Level::new();
    level.add_all(None, [cube_at([500.0, 0.0, 0.0]), cube_at([560.0, 20.0, -30.0])]);
    assert_eq!(level.frame().instances_drawn, 0);
    level.view = View::of_scene(&level.scene, &level.assets, 1.0);
    assert_eq!(level.frame().instances_drawn, 2);
}
