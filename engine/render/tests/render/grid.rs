use diorama_render::{Grid, GridPlane, Overlays, Projection, View};
use glam::Vec3;
use image::RgbaImage;
use serde_json::json;

use crate::level::{Level, SIDE, difference};

fn on_black(level: &mut Level, grid: Grid) -> RgbaImage {
    level.picture_with(&Overlays { grid: Some(grid), background: Some([[0.0; 4]; 2]), ..Overlays::default() })
}

fn flat_on(eye: Vec3, target: Vec3, height: f32) -> View {
    View { projection: Projection::Orthographic { height }, ..View::look_at(eye, target) }
}

#[test]
fn each_plane_has_the_colours_of_its_axes() {
    let mut level = Level::new();
    for (plane, eye, expected) in
        [(GridPlane::XZ, Vec3::Y, [0, 2]), (GridPlane::XY, Vec3::Z, [0, 1]), (GridPlane::YZ, Vec3::X, [2, 1])]
    {
        level.view = flat_on(eye * 5.0, Vec3::ZERO, 2.0);
        let picture = on_black(&mut level, Grid { plane, ..Grid::default() });
        let strongest =
            [(40, 32), (32, 40)].map(|at| (0..3).max_by_key(|&channel| picture[at][channel]).unwrap());
        assert_eq!(strongest, expected, "{plane:?}");
    }
}

#[test]
fn lines_follow_the_step_and_every_tenth_is_stronger() {
    let mut level = Level::new();
    for step in [0.25, 2.0] {
        // Sixteen pixels a step, with the lines from 9 to 12 through the middles of pixels.
        let target = Vec3::new(10.5 - 1.0 / 32.0, 0.0, 5.5) * step;
        level.view = flat_on(target + Vec3::Y, target, step * 4.0);
        let picture = on_black(&mut level, Grid { step, ..Grid::default() });
        let brightness = |x: u32| picture[(x, 32)][0];
        assert_eq!((0..SIDE).filter(|&x| brightness(x) > 20).collect::<Vec<_>>(), [8, 24, 40, 56]);
        assert!(brightness(24) > brightness(8) + 20 && brightness(8).abs_diff(brightness(40)) < 3);
    }
}

#[test]
fn zooming_out_neither_crowds_it_nor_loses_it() {
    let mut level = Level::new();
    for height in [3.0, 17.0, 90.0, 400.0, 2500.0, 60_000.0] {
        let target = Vec3::new(1.3, 0.0, 1.7) * height;
        for view in
            [flat_on(target + Vec3::Y, target, height), View::look_at(target + Vec3::Y * height, target)]
        {
            level.view = view;
            let picture = on_black(&mut level, Grid::default());
            let lit = picture.pixels().filter(|pixel| pixel[0] > 25).count() as f32 / (SIDE * SIDE) as f32;
            assert!((0.02..0.5).contains(&lit), "{lit} from {height} m");
        }
    }
}

#[test]
fn it_ends_at_its_fade_radius() {
    let mut level = Level::new();
    level.view = View::look_at(Vec3::Y, Vec3::new(0.0, 0.0, -3.0));
    let farthest_row = [7.0, 100.0].map(|fade_radius| {
        let picture = on_black(&mut level, Grid { fade_radius, ..Grid::default() });
        (0..SIDE).find(|&y| picture[(32, y)][2] > 20).unwrap()
    });
    assert!(farthest_row[0] > farthest_row[1] + 3, "{farthest_row:?}");
}

#[test]
fn it_shows_steadily_on_a_floor_in_its_plane_and_not_on_one_above() {
    let mut level = Level::new();
    let grid = Overlays { grid: Some(Grid::default()), ..Overlays::default() };
    let floor = level.add(json!({"Model": {"source": "builtin:plane"}}));
    for eye in [Vec3::Y * 3.0, Vec3::new(2.0, 2.0, 1.5), Vec3::new(30.0, 40.0, -25.0)] {
        level.view = View::look_at(eye, Vec3::ZERO);
        let mut pictures = |height: f32, degrees: f32| {
            let pose =
                json!({"position": [0, height, 0], "rotation": [0, degrees, 0], "scale": [900, 1, 900]});
            level.set(floor, json!({"Transform": pose}));
            (level.picture_with(&grid), level.picture())
        };
        let (with_grid, bare) = pictures(0.0, 0.0);
        assert!(difference(&with_grid, &bare) > 10, "from {eye}");
        // Other triangles round their depths otherwise, which a fight for depth would show.
        assert!(difference(&with_grid, &pictures(0.0, 37.0).0) <= 2, "from {eye}");
        let (with_grid, bare) = pictures(eye.y * 0.2, 0.0);
        assert!(with_grid == bare, "from {eye}");
    }
}
