use diorama_geometry::{Aabb, Ray};
use glam::Vec3;

use crate::level::{Level, cube_at};

#[test]
fn a_hidden_object_is_neither_drawn_nor_picked_and_comes_back_where_it_now_is() {
    let mut level = Level::new();
    let empty = level.picture();
    let cube = level.add(cube_at([0.0; 3]));
    assert!(level.picture() != empty);

    level.renderer.set_hidden([cube]);
    assert!(level.picture() == empty);
    assert_eq!(level.renderer.stats().instance_bytes_uploaded, 0);
    level.move_to(cube, Vec3::Z);
    assert!(level.picture() == empty);
    let ray = Ray::new(Vec3::Z * 5.0, Vec3::NEG_Z);
    assert_eq!(level.renderer.pick(&ray), []);

    level.renderer.set_hidden([]);
    assert!(level.picture() != empty);
    assert_eq!(level.renderer.pick(&ray)[0].distance, 3.5);
}

#[test]
fn hiding_the_same_again_culls_nothing_and_spares_the_next_object_in_the_slot() {
    let mut level = Level::new();
    let cubes = level.add_all(None, [cube_at([0.0; 3]), cube_at([0.5; 3])]);
    level.renderer.set_object_hidden(cubes[0], true);
    assert_eq!(level.frame().instances_drawn, 1);
    level.renderer.set_hidden([cubes[0]]);
    assert_eq!(level.frame().objects_visited, 0);

    level.delete(level.scene.id(cubes[0]));
    assert_eq!(level.add(cube_at([0.0; 3])).index(), cubes[0].index());
    assert_eq!(level.frame().instances_drawn, 2);
}

#[test]
fn the_scenes_bounds_shrink_as_objects_move_hide_and_go() {
    let mut level = Level::new();
    let cubes = level.add_all(None, (0..100).map(|x| cube_at([x as f32, 0.0, 0.0])));
    let extent = |level: &mut Level| {
        level.sync();
        let Aabb { min, max } = level.renderer.scene_bounds();
        (min.x, max.x)
    };
    assert_eq!(extent(&mut level), (-0.5, 99.5));
    level.move_to(cubes[99], Vec3::X * 50.0);
    assert_eq!(extent(&mut level), (-0.5, 98.5));
    level.delete(level.scene.id(cubes[0]));
    level.renderer.set_hidden([cubes[98]]);
    assert_eq!(extent(&mut level), (0.5, 97.5));
    level.renderer.set_hidden(cubes);
    assert!(level.renderer.scene_bounds().is_empty());
}
