use diorama_geometry::Ray;
use glam::Vec3;
use serde_json::json;

use crate::level::{Level, cube_at};

#[test]
fn picking_goes_by_triangles_nearest_first_and_follows_edits() {
    let mut level = Level::new();
    let cube = level.add(json!({"Model": {}, "Transform": {"position": [0, 0, -4], "scale": [-2, 2, 2]}}));
    let sphere = level.add(json!({"Model": {"source": "builtin:sphere"}}));
    let picked = |level: &mut Level, corner: f32| {
        level.sync();
        level.renderer.pick(&Ray::new(Vec3::new(corner, corner, 5.0), Vec3::NEG_Z))
    };
    let hits = picked(&mut level, 0.0);
    assert_eq!(
        hits.iter().map(|hit| (hit.handle, hit.distance)).collect::<Vec<_>>(),
        [(sphere, 4.5), (cube, 8.0)]
    );
    assert_eq!((hits[1].point, hits[1].normal), (Vec3::Z * -3.0, Vec3::Z));
    assert_eq!(picked(&mut level, 0.45).len(), 1, "inside the sphere's box, but past the sphere");

    level.move_to(cube, Vec3::X * 300.0);
    level.set_active(sphere, false);
    assert_eq!(picked(&mut level, 0.0), []);
}

#[test]
fn the_nearest_hit_can_skip_objects_and_prefers_the_copy_on_top() {
    let mut level = Level::new();
    let cubes = level.add_all(None, [cube_at([0.0; 3]), cube_at([0.0; 3]), cube_at([0.0, 0.0, -3.0])]);
    level.sync();
    let ray = Ray::new(Vec3::Z * 5.0, Vec3::NEG_Z);
    let nearest = |skipped: &[_]| {
        level.renderer.pick_nearest(&ray, |handle| !skipped.contains(&handle)).map(|hit| hit.handle)
    };
    assert_eq!([nearest(&[]), nearest(&cubes[..2]), nearest(&cubes)], [Some(cubes[1]), Some(cubes[2]), None]);
}
