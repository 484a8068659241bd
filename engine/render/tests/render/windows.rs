//! Cameras in parts of a window, and scenes on top of each other.

use diorama_render::{Shot, Target, View};
use glam::{UVec2, Vec2, Vec3};
use serde_json::{Value, json};

use crate::level::{GPU, Level, MIDDLE, SIDE, assert_near};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn camera_at(x: f32, camera: Value) -> Value {
    json!({"Camera": camera, "Transform": {"position": [x, 0, 5]}})
}

/// A wall of red at x = 0, one of green at 100, and one of blue at 200.
fn three_walls() -> Level {
    let mut level = Level::new();
    for (x, color) in [(0.0, RED), (100.0, GREEN), (200.0, BLUE)] {
        level.add_block(color, [x, 0.0, 0.0], [50.0, 50.0, 1.0]);
    }
    level
}

#[test]
fn a_split_screen_has_a_minimap_on_top_whatever_its_priority() {
    let mut level = three_walls();
    level.add(camera_at(200.0, json!({"viewport": [0.375, 0, 0.25, 0.25], "priority": -5})));
    level.add(camera_at(0.0, json!({"viewport": [0, 0, 0.5, 1]})));
    level.add(camera_at(200.0, json!({"viewport": [0.5, 0, 0.5, 1]})));
    level.add(camera_at(100.0, json!({"viewport": [0.5, 0, 0.5, 1], "priority": 1})));
    let picture = level.game_picture();
    for (pixel, color) in
        [((31, 16), RED), ((32, 16), GREEN), ((24, 15), BLUE), ((39, 0), BLUE), ((40, 0), GREEN)]
    {
        assert_near(picture[pixel], color, 0);
    }
}

#[test]
fn a_fixed_aspect_has_bars_and_a_clip_cuts_without_moving() {
    let mut level = three_walls();
    level.add_block(BLUE, [0.25, 0.0, 1.0], [0.5, 9.0, 1.0]);
    let lens = |clip: [f32; 4]| json!({"projection": "orthographic", "height": 1, "aspect": 2, "clip": clip});
    let camera = level.add(camera_at(0.0, lens([0.0, 0.0, 1.0, 1.0])));
    let whole = level.game_picture();
    for (pixel, color) in [
        ((5, 15), [0; 3]),
        ((5, 16), RED),
        ((5, 47), RED),
        ((5, 48), [0; 3]),
        ((47, 30), BLUE),
        ((48, 30), RED),
    ] {
        assert_near(whole[pixel], color, 0);
    }
    level.set(camera, camera_at(0.0, lens([0.625, 0.0, 0.375, 1.0])));
    let cut = level.game_picture();
    assert!(
        cut.enumerate_pixels()
            .all(|(x, y, pixel)| pixel.0 == if x < 40 { [0, 0, 0, 255] } else { whole[(x, y)].0 })
    );
}

#[test]
fn a_point_shows_where_it_is_projected_and_the_ray_there_meets_it() {
    let (point, window) = (Vec3::new(0.9, -0.6, 1.0), UVec2::new(96, 64));
    for lens in [
        json!({}),
        json!({"viewport": [0.25, 0.1, 0.7, 0.8], "aspect": 0.9, "clip": [0.5, 0, 0.5, 1]}),
        json!({"viewport": [0.5, 0.25, 0.5, 0.75], "projection": "orthographic", "height": 4, "aspect": 1.5}),
    ] {
        let mut level = three_walls();
        level.target = Target::new(&GPU.device, window.x, window.y, 1);
        level.add_block(GREEN, point.into(), [0.3, 0.3, 0.01]);
        level.add(camera_at(0.0, lens));
        let picture = level.game_picture();
        let green = picture.enumerate_pixels().filter(|(.., pixel)| pixel[1] > 200);
        let green: Vec<Vec2> = green.map(|(x, y, _)| UVec2::new(x, y).as_vec2() + 0.5).collect();
        let (middle, shots) =
            (green.iter().sum::<Vec2>() / green.len() as f32, Shot::all(&level.scene, window));
        let shot = Shot::at(&shots, middle).unwrap();
        let projected = shot.project(point).unwrap();
        assert!(projected.distance(middle) < 0.75, "{projected} {middle}");
        let ray = shot.ray(projected);
        assert!(ray.at(ray.origin.distance(point)).distance(point) < 1e-4);
    }
}

#[test]
fn a_camera_shows_only_its_layers() {
    let mut level = three_walls();
    for (name, color, z) in [("icons", GREEN, 1.0), ("hands", BLUE, 2.0)] {
        let block = level.add_block(color, [0.0, 0.0, z], [1.0; 3]);
        level.set(block, json!({"RenderLayer": {"name": name}}));
    }
    let camera = level.add(json!({}));
    for (lens, color) in
        [(json!({}), BLUE), (json!({"ignores": ["hands"]}), GREEN), (json!({"layers": ["default"]}), RED)]
    {
        level.set(camera, camera_at(0.0, lens));
        assert_near(level.game_picture()[MIDDLE], color, 0);
    }
}

#[test]
fn depth_holds_from_a_centimetre_to_ten_kilometres() {
    for distance in [0.011, 1.0, 9_990.0] {
        // Whichever is drawn last, the one that is nearer by a ten-thousandth shows.
        for (colors, gaps) in [([RED, GREEN], [1.0, 1.0001]), ([GREEN, RED], [1.0001, 1.0])] {
            let mut level = Level::new();
            level.view = View { near: 0.01, far: 10_000.0, ..View::look_at(Vec3::ZERO, Vec3::NEG_Z) };
            for (color, gap) in colors.into_iter().zip(gaps) {
                level.add_block(
                    color,
                    [0.0, 0.0, -distance * gap],
                    [distance * 3.0, distance * 3.0, distance * 1e-6],
                );
            }
            level.picture().pixels().for_each(|&pixel| assert_near(pixel, RED, 0));
        }
    }
}

#[test]
fn a_scene_on_top_lets_the_one_below_show_unless_it_has_an_environment() {
    let (mut below, mut above) = (three_walls(), Level::new());
    below.add(camera_at(0.0, json!({})));
    above.add_block(GREEN, [0.0; 3], [1.0; 3]);
    let camera = above.add(camera_at(0.0, json!({})));
    let sky = json!({"Environment": {"sky": "plain", "sky_color": [0, 0, 1]}});
    let effects = json!({"Effects": {"list": {"a": {"source": "builtin:bloom"}}}});
    for (more, corner) in
        [(json!({}), RED), (camera_at(0.0, json!({"aspect": 2})), RED), (effects, RED), (sky, [0; 3])]
    {
        above.set(camera, more);
        below.renderer.sync_game(0, 1, &below.scene, &below.assets, UVec2::splat(SIDE));
        below.renderer.sync_game(1, 1, &above.scene, &above.assets, UVec2::splat(SIDE));
        below.renderer.render_game(&below.target);
        let picture = below.target.read_pixels(&GPU.device, &GPU.queue).unwrap();
        assert_near(picture[MIDDLE], GREEN, 0);
        assert_near(picture[(0, 0)], corner, 0);
        assert_near(picture[(0, 32)], if corner == RED { RED } else { BLUE }, 1);
    }
    assert_near(below.game_picture()[MIDDLE], RED, 0);
}
