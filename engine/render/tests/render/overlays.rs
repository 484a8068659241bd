use diorama_render::{Line, Overlays, View};
use glam::Vec3;
use serde_json::json;

use crate::level::{Level, MIDDLE, SIDE, cube_at};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

#[test]
fn the_outline_is_two_pixels_wide_and_dimmer_where_hidden() {
    let mut level = Level::new();
    let selection = [level.add(cube_at([0.0; 3]))];
    level.add(cube_at([0.5, 0.0, 2.0]));
    let plain = level.picture();
    let overlays = Overlays { selection: &selection, selection_color: RED, ..Overlays::default() };
    let outlined = level.picture_with(&overlays);
    let changed: Vec<_> = (0..SIDE).filter(|&x| outlined[(x, 32)] != plain[(x, 32)]).collect();
    assert_eq!(changed, [14, 15, 48, 49]);
    assert_eq!(outlined[(14, 32)].0, [255, 0, 0, 255]);
    assert!(outlined[(48, 32)][1] > 50, "the other cube shows through");

    level.delete(level.scene.id(selection[0]));
    level.add(cube_at([0.0; 3]));
    assert!(level.picture_with(&overlays) == plain, "a stale handle outlines nothing");
}

#[test]
fn the_grid_has_coloured_axes_and_never_shows_through_a_floor() {
    let grid = Overlays { grid: true, ..Overlays::default() };
    let mut level = Level::new();
    level.view = View::look_at(Vec3::Y * 3.0, Vec3::ZERO);
    let picture = level.picture_with(&grid);
    let (on_x, on_z) = (picture[(40, 32)], picture[(32, 40)]);
    assert!(on_x[0] > on_x[2] + 50 && on_z[2] > on_z[0] + 50, "{on_x:?} {on_z:?}");

    let floor = level.add(json!({"Model": {"source": "builtin:plane"}}));
    for eye in [Vec3::Y * 3.0, Vec3::new(2.0, 2.0, 1.5), Vec3::new(30.0, 40.0, -25.0)] {
        level.view = View::look_at(eye, Vec3::ZERO);
        for (height, is_hidden) in [(0.0, true), (-eye.y * 0.1, false)] {
            level.set(floor, json!({"Transform": {"position": [0, height, 0], "scale": [900, 1, 900]}}));
            assert_eq!(level.picture_with(&grid) == level.picture(), is_hidden, "from {eye}");
        }
    }
}

#[test]
fn a_line_has_its_width_and_is_faint_where_hidden() {
    let mut level = Level::new();
    level.add(cube_at([0.0, 0.0, 1.0]));
    let plain = level.picture();
    let lines = [Line { from: Vec3::NEG_X, to: Vec3::X, color: RED, width_px: 4.0 }];
    let picture = level.picture_with(&Overlays { lines: &lines, ..Overlays::default() });
    assert_eq!(
        (0..SIDE).filter(|&y| picture[(4, y)].0 == [255, 0, 0, 255]).collect::<Vec<_>>(),
        [30, 31, 32, 33]
    );
    assert!(picture[MIDDLE] != plain[MIDDLE] && picture[MIDDLE][1] > 100);
}

#[test]
fn a_line_that_passes_behind_the_eye_is_cut_there() {
    let mut level = Level::new();
    level.view = View::look_at(Vec3::Y, Vec3::new(0.0, 1.0, -1.0));
    let lines = [Line { from: Vec3::Z * 50.0, to: Vec3::Z * -50.0, color: RED, width_px: 2.0 }];
    let picture = level.picture_with(&Overlays { lines: &lines, ..Overlays::default() });
    let is_red = |x, y| picture[(x, y)][1] < 30;
    assert_eq!([is_red(32, 60), is_red(32, 40), is_red(36, 60), is_red(32, 10)], [true, true, false, false]);
}
