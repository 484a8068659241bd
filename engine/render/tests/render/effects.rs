use std::sync::Arc;

use diorama_render::{Line, Overlays, Quality, Target, View};
use diorama_scene::Handle;
use glam::Vec3;
use image::RgbaImage;
use serde_json::{Value, json};

use crate::level::{GPU, Level, MIDDLE, SIDE, assert_near, difference};

/// Each is a source and its parameters. They are named against their order.
fn effects(list: &[(&str, Value)]) -> Value {
    let entry = |(order, (source, parameters)): (usize, &(&str, Value))| {
        (format!("{}", 9 - order), json!({"source": source, "order": order, "parameters": parameters}))
    };
    json!({"Effects": {"list": list.iter().enumerate().map(entry).collect::<Value>()}})
}

pub fn with_effects(level: &mut Level, owner: Handle, list: &[(&str, Value)]) -> RgbaImage {
    level.set(owner, effects(list));
    level.picture()
}

/// All of one unlit colour.
pub fn wall(color: [u8; 3]) -> (Level, Handle) {
    let mut level = Level::new();
    let wall = level.add_block(color, [0.0; 3], [9.0, 9.0, 1.0]);
    (level, wall)
}

#[test]
fn an_effect_that_changes_nothing_leaves_lit_unlit_and_sky_as_they_are() {
    let mut level = Level::new();
    level.target = Target::new(&GPU.device, SIDE, SIDE, 1);
    level.add_block([255, 250, 20], [0.7, 0.7, 0.0], [0.4; 3]);
    let owner = level.add(
        json!({"Model": {"source": "builtin:sphere"}, "Light": {"kind": "directional", "intensity": 4}}),
    );
    let plain = level.picture();
    assert!(
        difference(&with_effects(&mut level, owner, &[("builtin:pixelation", json!({"size": 1}))]), &plain)
            <= 1
    );
    let blocky = with_effects(&mut level, owner, &[("builtin:pixelation", json!({"size": 8}))]);
    assert!(difference(&blocky, &plain) > 50);
    assert!(blocky.enumerate_pixels().all(|(x, y, pixel)| *pixel == blocky[(x / 8 * 8, y / 8 * 8)]));
}

#[test]
fn bloom_spreads_only_light_that_is_above_its_threshold_and_more_of_what_is_brighter() {
    let (mut level, owner) = wall([0; 3]);
    let lamp =
        level.add(json!({"Model": {}, "Transform": {"position": [0, 0, 1], "scale": [0.25, 0.25, 0.25]}}));
    let [dim, bright, brighter] = [0.9, 5.0, 20.0].map(|strength| {
        let material = json!({"base_color": [0, 0, 0], "roughness": 1, "emissive": [1, 0, 0], "emissive_strength": strength});
        level.set(lamp, json!({"Material": material}));
        with_effects(&mut level, owner, &[("builtin:bloom", json!({}))])[(42, 32)]
    });
    assert_near(dim, [0; 3], 0);
    assert!(bright[0] > 20 && brighter[0] > bright[0] + 20 && brighter[1] < 20, "{bright:?} {brighter:?}");
}

#[test]
fn ambient_occlusion_darkens_a_crease_and_not_open_ground_unless_quality_is_low() {
    for samples in [1, 4] {
        let (mut level, owner) = wall([200; 3]);
        level.add_block([200; 3], [0.0, -0.5, 0.0], [40.0, 1.0, 40.0]);
        level.target = Target::new(&GPU.device, SIDE, SIDE, samples);
        level.view = View::look_at(Vec3::new(0.0, 2.5, 3.0), Vec3::Z * 0.5);
        let picture = with_effects(&mut level, owner, &[("builtin:ambient-occlusion", json!({}))]);
        assert!(picture[MIDDLE][0] < 185, "{:?}", picture[MIDDLE]);
        [(32, 2), (32, 61), (0, 63)].into_iter().for_each(|open| assert_near(picture[open], [200; 3], 1));
        level.renderer.set_quality(Quality::Low);
        assert_near(level.picture()[MIDDLE], [200; 3], 0);
    }
}

#[test]
fn grading_and_a_vignette_give_the_values_that_their_parameters_say() {
    let (mut level, owner) = wall([137, 137, 0]);
    let grading = |brightness: f32, saturation: f32| {
        [(
            "builtin:color-grading",
            json!({"contrast": 1, "brightness": brightness, "saturation": saturation}),
        )]
    };
    // 137 is a quarter of white's light, and 188 a half.
    assert_near(with_effects(&mut level, owner, &grading(1.0, 1.0))[MIDDLE], [188, 188, 0], 1);
    assert_near(with_effects(&mut level, owner, &grading(0.0, 0.0))[MIDDLE], [132; 3], 1);
    let picture =
        with_effects(&mut level, owner, &[("builtin:vignette", json!({"strength": 1, "color": [0, 0, 1]}))]);
    assert_near(picture[MIDDLE], [137, 137, 0], 0);
    assert_near(picture[(0, 0)], [0, 0, 255], 4);
}

#[test]
fn dithering_keeps_the_mean_with_only_the_palettes_colours() {
    let (mut level, owner) = wall([64, 191, 255]);
    let picture = with_effects(&mut level, owner, &[("builtin:dither", json!({"shades": 2}))]);
    assert!(picture.iter().all(|channel| matches!(channel, 0 | 255)));
    let lit = [0, 1, 2].map(|channel| picture.pixels().filter(|pixel| pixel[channel] == 255).count());
    assert_eq!(lit, [1024, 3072, 4096]);
    let ramp = json!({"ramp": 2, "dark": [1, 0, 0], "light": [0, 0, 1]});
    let picture = with_effects(&mut level, owner, &[("builtin:dither", ramp)]);
    assert!(picture.pixels().all(|pixel| matches!(pixel.0, [255, 0, 0, 255] | [0, 0, 255, 255])));
}

#[test]
fn effects_on_the_gpu_and_the_cpu_mix_in_the_order_of_the_list() {
    let (mut level, owner) = wall([10, 100, 200]);
    level.write(
        "turn.wgsl",
        "#import diorama::effect::picture\nfn apply(uv: vec2f) -> vec3f { return picture(uv).gbr; }",
    );
    let redden = |image: &mut RgbaImage, parameters: &diorama_scene::json::Object| {
        image.pixels_mut().for_each(|pixel| pixel[0] += parameters["by"].as_u64().unwrap() as u8);
    };
    level.renderer.add_cpu_effect("redden", Arc::new(redden));
    let (gpu, cpu) = (("turn.wgsl", json!({})), ("redden", json!({"by": 20})));
    for (list, shown) in [
        (vec![gpu.clone(), cpu.clone()], [120, 200, 10]),
        (vec![cpu.clone(), gpu.clone()], [100, 200, 30]),
        (vec![cpu.clone(), cpu.clone(), gpu.clone(), gpu, cpu], [220, 50, 100]),
    ] {
        assert_near(with_effects(&mut level, owner, &list)[MIDDLE], shown, 1);
    }
}

#[test]
fn an_effect_reads_depth_in_metres() {
    let (mut level, owner) = wall([0; 3]);
    level.write("depth.wgsl", "#import diorama::effect::depth_at\nfn apply(uv: vec2f) -> vec3f { return vec3f(depth_at(uv) / 9.0); }");
    for view in [level.view, View::look_at(Vec3::Z * 5.0, Vec3::ZERO)] {
        level.view = view;
        assert_near(with_effects(&mut level, owner, &[("depth.wgsl", json!({}))])[(9, 9)], [188; 3], 1);
    }
}

#[test]
fn a_cameras_own_effects_replace_the_scenes_and_the_editors_lines_escape_both() {
    let (mut level, owner) = wall([255; 3]);
    let tint = |color: [u8; 3]| effects(&[("builtin:color-grading", json!({"highlights": color}))]);
    level.set(owner, tint([1, 0, 0]));
    let camera = level.add(json!({"Camera": {}, "Transform": {"position": [0, 0, 5]}}));
    assert_near(level.game_picture()[MIDDLE], [255, 0, 0], 0);
    level.set(camera, tint([0, 1, 0]));
    assert_near(level.game_picture()[MIDDLE], [0, 255, 0], 0);

    let lines = [Line {
        from: Vec3::new(-1.0, 0.0, 1.0),
        to: Vec3::new(1.0, 0.0, 1.0),
        width_px: 6.0,
        ..Line::default()
    }];
    let picture = level.picture_with(&Overlays { lines: &lines, ..Overlays::default() });
    assert_near(picture[MIDDLE], [255; 3], 0);
    assert_near(picture[(5, 5)], [255, 0, 0], 0);
    level.frame();
    assert_eq!(level.frame().frame_bytes_uploaded, 0);
}
