use diorama_render::View;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::json;

use crate::level::{Level, cube_at};

#[test]
fn a_marquee_takes_what_its_rectangle_touches() {
    let mut level = Level::new();
    let sphere = level.add(json!({"Model": {"source": "builtin:sphere"}}));
    let wall = level.add(json!({"Model": {}, "Transform": {"position": [0, 0, -3], "scale": [1.6, 1.6, 1]}}));
    level.add(cube_at([0.0, 0.0, 9.0]));
    level.sync();
    let taken =
        |from, to| level.renderer.objects_in_rect(&level.view, 1.0, Vec2::splat(from), Vec2::splat(to));
    assert_eq!(taken(-1.0, 1.0), [sphere, wall], "but not what is behind the eye");
    assert_eq!(taken(0.49, 0.3), [sphere, wall], "dragged backwards");
    assert_eq!(taken(0.4, 0.49), [wall], "inside the sphere's box, and around no vertex of the wall");
    assert_eq!(taken(0.85, 0.95), []);
}

#[test]
fn a_marquee_takes_a_floor_that_passes_under_the_eye() {
    let mut level = Level::new();
    let floor = level.add(json!({"Model": {"source": "builtin:plane"}, "Transform": {"scale": [90, 1, 90]}}));
    level.sync();
    let view = View::look_at(Vec3::Y, Vec3::new(0.0, 1.0, -1.0));
    let taken = |y| level.renderer.objects_in_rect(&view, 2.0, Vec2::new(0.1, y), Vec2::new(0.2, y + 0.1));
    assert_eq!([taken(-0.5), taken(0.5)], [vec![floor], vec![]]);
}

#[test]
fn snapping_takes_the_front_one_of_the_nearest_vertices() {
    let mut level = Level::new();
    let cubes = level.add_all(None, [cube_at([0.0, 0.0, -2.0]), cube_at([0.0; 3])]);
    level.sync();
    let snapped = |ndc, skipped: &[_]| {
        level
            .renderer
            .nearest_vertex(&level.view, 1.0, ndc, Vec2::splat(0.1), |handle| !skipped.contains(&handle))
    };
    assert_eq!(snapped(Vec2::new(0.45, -0.55), &[]), Some(Vec3::new(0.5, -0.5, 0.5)));
    assert_eq!(snapped(Vec2::new(0.45, -0.55), &cubes[1..]), Some(Vec3::new(0.5, -0.5, -1.5)));
    assert_eq!(
        snapped(Vec2::splat(0.42), &[]),
        None,
        "inside the square around the cursor, but not the circle"
    );
}

#[test]
fn snapping_prefers_a_vertex_in_sight_to_a_nearer_one_that_is_covered() {
    let mut level = Level::new();
    level.add(cube_at([0.0; 3]));
    level.sync();
    let view = View::look_at(Vec3::new(2.0, 2.4, 2.8), Vec3::ZERO);
    let far_corner = Vec3::splat(-0.5);
    let ndc = (view.projection(1.0) * view.view_from_world()).project_point3(far_corner).xy();
    let snapped = |radius| level.renderer.nearest_vertex(&view, 1.0, ndc, Vec2::splat(radius), |_| true);
    assert_eq!([snapped(0.25), snapped(0.01)], [Some(Vec3::splat(0.5)), Some(far_corner)]);
}
