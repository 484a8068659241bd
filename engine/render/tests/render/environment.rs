use diorama_render::View;
use glam::Vec3;
use serde_json::{Value, json};

use crate::level::{Level, MIDDLE, difference};

const CORNER: (u32, u32) = (1, 1);

/// With no light but the sky's, and no tone mapping.
fn under(mut environment: Value) -> Level {
    let mut level = Level::new();
    environment["tone_mapping"] = json!("off");
    level.add(json!({"Environment": environment, "Light": {"intensity": 0}}));
    level
}

fn white_cube(position: [f32; 3]) -> Value {
    let material = json!({"base_color": [1, 1, 1], "roughness": 1});
    json!({"Model": {}, "Material": material, "Transform": {"position": position}})
}

#[track_caller]
fn assert_shows(level: &mut Level, pixel: (u32, u32), linear: [f32; 3]) {
    let encode = |it: f32| if it < 0.0031 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    let (shown, expected) = (level.picture()[pixel].0, linear.map(|it| (encode(it) * 255.0).round() as u8));
    assert!(difference(&shown, &expected) <= 2, "{shown:?}, not {expected:?}");
}

#[test]
fn the_first_active_environment_counts_and_a_new_one_changes_nothing() {
    let mut level = Level::new();
    level.add(json!({"Model": {"source": "builtin:sphere"}}));
    let before = level.picture();
    let first = level.add(json!({"Environment": {}}));
    level.add(json!({"Environment": {"sky": "plain", "sky_color": [1, 0, 0]}}));
    assert!(level.picture() == before);
    level.set_active(first, false);
    assert_shows(&mut level, CORNER, [1.0, 0.0, 0.0]);
}

#[test]
fn a_white_furnace_gains_no_energy() {
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.1), (1.0, 0.1), (1.0, 0.7)] {
        let mut level = under(json!({"sky": "plain", "sky_color": [0.6, 0.6, 0.6]}));
        let material = json!({"base_color": [1, 1, 1], "metallic": metallic, "roughness": roughness});
        level.add(json!({"Model": {"source": "builtin:sphere"}, "Material": material}));
        let picture = level.picture();
        assert!(picture.pixels().all(|pixel| pixel[0] <= 154), "{metallic} {roughness}");
        assert!(metallic > 0.0 || picture[MIDDLE][0] >= 152, "what is not metal loses none either");
    }
}

#[test]
fn a_gradient_shows_each_colour_where_it_belongs_and_lights_what_faces_it() {
    let mut level =
        under(json!({"sky_color": [0, 0, 1], "horizon_color": [0, 1, 0], "ground_color": [1, 0, 0]}));
    for (towards, channel) in [(Vec3::Y, 2), (Vec3::new(1.0, 0.01, 0.0), 1), (Vec3::NEG_Y, 0)] {
        level.view = View::look_at(Vec3::ZERO, towards);
        let pixel = level.picture()[MIDDLE];
        assert_eq!((0..3).max_by_key(|&it| pixel[it]), Some(channel), "{pixel:?}");
    }
    level.add(white_cube([0.0; 3]));
    let [top, bottom] = [3.0, -3.0].map(|y| {
        level.view = View::look_at(Vec3::Y * y, Vec3::ZERO);
        level.picture()[MIDDLE]
    });
    assert!(top[2] > top[0] + 20 && bottom[0] > bottom[2] + 20, "{top:?} {bottom:?}");
}

#[test]
fn exposure_scales_the_whole_picture_and_sky_light_only_the_surfaces() {
    let mut level = under(json!({"sky": "plain", "sky_color": [1, 1, 0], "exposure": -1, "sky_light": 0.5}));
    level.add(white_cube([0.0; 3]));
    assert_shows(&mut level, CORNER, [0.5, 0.5, 0.0]);
    assert_shows(&mut level, MIDDLE, [0.25, 0.25, 0.0]);
}

#[test]
fn tone_mapping_keeps_apart_highlights_that_would_be_cut_off() {
    let mut level = Level::new();
    let cube = level.add(white_cube([0.0; 3]));
    for (tone_mapping, keeps_apart) in [("off", false), ("neutral", true), ("filmic", true)] {
        let [bright, brighter] = [1, 2].map(|exposure| {
            level.set(cube, json!({"Environment": {"tone_mapping": tone_mapping, "exposure": exposure}}));
            level.picture()[MIDDLE][0]
        });
        assert_eq!(bright < brighter, keeps_apart, "{tone_mapping}");
    }
}

#[test]
fn fog_thickens_with_distance_and_halves_with_each_falloff_of_height() {
    // The cube's face is 4.5 m from the eye, and black.
    for (distance, height, depth) in
        [(4.5, 10, 3.0), (45.0, 10, 0.3), (45.0, -2, 0.15), (45.0, -100, 0.0_f32)]
    {
        let mut level = under(json!({
            "sky_light": 0, "fog": true, "fog_color": [1, 0, 1],
            "fog_distance": distance, "fog_height": height, "fog_falloff": 2,
        }));
        level.add(white_cube([0.0; 3]));
        let hidden = 1.0 - (-depth).exp();
        assert_shows(&mut level, MIDDLE, [hidden, 0.0, hidden]);
    }
}

#[test]
fn ground_fog_seen_from_above_counts_only_its_own_depth() {
    let mut level = under(json!({
        "sky_light": 0, "fog": true, "fog_color": [1, 1, 1], "fog_distance": 6, "fog_height": 1.5, "fog_falloff": 0.01,
    }));
    level.add(white_cube([0.0; 3]));
    level.view.world_from_view = View::look_at(Vec3::Y * 50.0, Vec3::ZERO).world_from_view;
    assert_shows(&mut level, MIDDLE, [1.0 - (-0.5_f32).exp(); 3]);
}

#[test]
fn an_interior_replaces_the_skys_light_inside_it_and_blends_at_its_edge() {
    let mut level = under(json!({"sky": "plain", "sky_color": [0, 0, 1]}));
    let wall = level.add(white_cube([0.0; 3]));
    level.set(wall, json!({"Transform": {"position": [0, 0, -0.5], "scale": [4, 4, 1]}}));
    // The box ends at x = −0.25, and is a quarter of a metre from the middle of the picture.
    let pose = json!({"position": [-2.25 + 1.0 / 64.0, 0, 2], "scale": [4, 4, 4]});
    level.add(json!({"Interior": {"size": [1, 1, 1], "color": [1, 0, 0]}, "Transform": pose}));
    assert_shows(&mut level, CORNER, [1.0, 0.0, 0.0]);
    assert_shows(&mut level, MIDDLE, [0.5, 0.0, 0.5]);
    assert_shows(&mut level, (60, 32), [0.0, 0.0, 1.0]);

    let closet = json!({"size": [1, 1, 1], "color": [0, 1, 0], "blend": 0});
    level.add(json!({"Interior": closet, "Transform": {"position": [-1, 1, 0]}}));
    assert_shows(&mut level, CORNER, [0.0, 1.0, 0.0]);
}
