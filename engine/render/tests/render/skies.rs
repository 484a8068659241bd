use diorama_render::View;
use glam::Vec3;
use image::{Rgb, Rgb32FImage, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::level::{Level, MIDDLE, assert_near};

const FACES: [(&str, Vec3, [u8; 3]); 6] = [
    ("right", Vec3::X, [255, 0, 0]),
    ("left", Vec3::NEG_X, [0, 255, 255]),
    ("up", Vec3::Y, [0, 255, 0]),
    ("down", Vec3::NEG_Y, [255, 0, 255]),
    ("front", Vec3::NEG_Z, [0, 0, 255]),
    ("back", Vec3::Z, [255, 255, 0]),
];

fn with_sky(mut environment: Value) -> Level {
    let mut level = Level::new();
    environment["tone_mapping"] = json!("off");
    level.add(json!({"Environment": environment, "Light": {"intensity": 0}}));
    level
}

/// Each face has its colour, and a white top left quarter.
fn with_faces(rotation: f32) -> Level {
    let faces: Value = FACES.iter().map(|(name, ..)| (*name, format!("{name}.png"))).collect();
    let level = with_sky(json!({"sky": "faces", "sky_faces": faces, "sky_rotation": rotation}));
    for (name, _, [red, green, blue]) in FACES {
        let pixel = |x, y| Rgba(if x < 6 && y < 6 { [255; 4] } else { [red, green, blue, 255] });
        level.write_image(&format!("{name}.png"), RgbaImage::from_fn(16, 16, pixel));
    }
    level
}

fn sphere(metallic: f32, roughness: f32) -> Value {
    let material = json!({"base_color": [1, 1, 1], "metallic": metallic, "roughness": roughness});
    json!({"Model": {"source": "builtin:sphere"}, "Material": material})
}

#[test]
fn each_face_is_where_it_belongs_upright_and_not_mirrored() {
    let mut level = with_faces(0.0);
    for (_, towards, color) in FACES {
        // From the front, one pitches up or down to the other two faces.
        level.view = View::look_at(Vec3::ZERO, towards + Vec3::NEG_Z * 1e-3);
        let picture = level.picture();
        assert_near(picture[(3, 3)], [255; 3], 2);
        [(60, 3), (3, 60), (60, 60)].into_iter().for_each(|corner| assert_near(picture[corner], color, 2));
    }
}

#[test]
fn the_sky_turns_with_its_light_and_shows_in_a_mirror() {
    // A quarter turn about Y takes what was at +X to −Z, and what was at −X to +Z.
    let mut level = with_faces(90.0);
    level.add(sphere(1.0, 0.0));
    let picture = level.picture();
    assert_near(picture[(62, 62)], FACES[0].2, 2);
    assert_near(picture[(33, 33)], FACES[1].2, 12);
}

#[test]
fn a_panoramas_middle_is_ahead_and_its_right_half_is_to_the_right() {
    let mut level = with_sky(json!({"sky": "image", "sky_image": "sky.png"}));
    let pixel = |x: u32, y: u32| Rgba([(x * 2) as u8, if y < 32 { 200 } else { 40 }, 0, 255]);
    level.write_image("sky.png", RgbaImage::from_fn(128, 64, pixel));
    for (towards, red) in [(Vec3::NEG_X, 63), (Vec3::NEG_Z, 127), (Vec3::X, 191)] {
        for (height, green) in [(0.5, 200), (-0.5, 40)] {
            level.view = View::look_at(Vec3::ZERO, towards + Vec3::Y * height);
            assert_near(level.picture()[MIDDLE], [red, green, 0], 4);
        }
    }
}

#[test]
fn a_white_furnace_of_an_image_gains_no_energy() {
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.1), (1.0, 0.1), (1.0, 0.7)] {
        let mut level = with_sky(json!({"sky": "image", "sky_image": "sky.png"}));
        level.write_image("sky.png", RgbaImage::from_pixel(8, 4, Rgba([153, 153, 153, 255])));
        level.add(sphere(metallic, roughness));
        let picture = level.picture();
        assert!(picture.pixels().all(|pixel| pixel[0] <= 154), "{metallic} {roughness}");
        assert!(metallic > 0.0 || picture[MIDDLE][0] >= 152);
    }
}

#[test]
fn light_above_white_in_an_hdr_sky_lights_a_surface_by_the_cosine_law() {
    // A cap of 30° sends a surface that faces it sin² 30° of its brightness: a quarter of 8, at an exposure of 1/4.
    let mut level = with_sky(json!({"sky": "image", "sky_image": "sky.hdr", "exposure": -2}));
    level.write_image(
        "sky.hdr",
        Rgb32FImage::from_fn(192, 96, |_, y| Rgb([if y < 16 { 8.0 } else { 0.0 }; 3])),
    );
    level.add(json!({"Model": {}, "Material": {"base_color": [1, 1, 1], "roughness": 1}}));
    for (eye, shown) in [(Vec3::Y, 188), (Vec3::NEG_Y, 0)] {
        level.view = View::look_at(eye * 3.0, Vec3::ZERO);
        assert_near(level.picture()[MIDDLE], [shown; 3], 7);
    }
}

#[test]
fn faces_that_are_missing_or_do_not_match_are_named_and_the_gradient_stands_in() {
    let (gradient, mut level) = (with_sky(json!({})).picture(), with_faces(0.0));
    for (image, message) in [
        (RgbaImage::new(16, 8), "up.png is 16×8 pixels, and must be square"),
        (RgbaImage::new(8, 8), "up.png is 8 pixels wide, but right.png is 16"),
    ] {
        level.write_image("up.png", image);
        assert!(level.picture() == gradient);
        assert!(level.notices().concat().contains(message));
    }
    let mut level = with_sky(json!({"sky": "faces", "sky_faces": {"right": "a.png", "up": "b.png"}}));
    level.sync();
    assert!(level.notices().concat().contains("left, down, front, back"));
}
