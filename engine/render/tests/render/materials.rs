use diorama_render::View;
use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::level::{Level, MIDDLE, cube_at, difference, strip};

const LEFT: (u32, u32) = (24, 32);
const RIGHT: (u32, u32) = (40, 32);

fn unlit(alpha_mode: &str) -> Value {
    let pbr = json!({"baseColorTexture": {"index": 0}});
    json!({"pbrMetallicRoughness": pbr, "alphaMode": alpha_mode, "extensions": {"KHR_materials_unlit": {}}})
}

fn level_with_square(material: Value, images: &[RgbaImage]) -> Level {
    let mut level = Level::new();
    level.write_square("square.gltf", material, images);
    level.add(json!({"Model": {"source": "square.gltf"}}));
    level
}

#[test]
fn an_unlit_texture_comes_out_as_it_went_in_and_reloads_in_place() {
    let (orange, teal) = ([250, 128, 10, 255], [3, 100, 110, 255]);
    let mut level = level_with_square(unlit("OPAQUE"), &[strip(&[orange, teal])]);
    let picture = level.picture();
    assert!(difference(&picture[LEFT].0, &orange) <= 1 && difference(&picture[RIGHT].0, &teal) <= 1);
    level.write_square("square.gltf", unlit("OPAQUE"), &[strip(&[teal, orange])]);
    assert!(difference(&level.picture()[LEFT].0, &teal) <= 1);
}

#[test]
fn a_distant_texture_is_averaged_in_linear_light() {
    let stripes =
        RgbaImage::from_fn(256, 256, |x, _| Rgba(if x % 4 == 0 { [255; 4] } else { [0, 0, 0, 255] }));
    let grey = level_with_square(unlit("OPAQUE"), &[stripes]).picture()[MIDDLE][0];
    assert!(grey.abs_diff(137) <= 2, "a quarter of white is 137 in sRGB, not {grey}");
}

#[test]
fn alpha_is_ignored_cut_or_blended_as_the_material_says() {
    let sky = Level::new().picture()[LEFT];
    let [opaque, masked, blended] = ["OPAQUE", "MASK", "BLEND"].map(|mode| {
        let picture = level_with_square(unlit(mode), &[strip(&[[0, 0, 0, 64], [0, 0, 0, 192]])]).picture();
        [picture[LEFT][2], picture[RIGHT][2]]
    });
    assert_eq!((opaque, masked), ([0, 0], [sky[2], 0]));
    assert!(sky[2] > blended[0] && blended[0] > blended[1] && blended[1] > 0);
}

#[test]
fn see_through_objects_are_drawn_from_back_to_front() {
    let mut level = Level::new();
    let glass = |color: [f32; 4]| json!({"Model": {}, "Material": {"base_color": color}});
    let red = level.add(glass([1.0, 0.0, 0.0, 0.8]));
    level.add(glass([0.0, 1.0, 0.0, 0.8]));
    for (z, red_is_on_top) in [(2.0, true), (-2.0, false)] {
        level.move_to(red, Vec3::Z * z);
        let pixel = level.picture()[MIDDLE];
        assert_eq!(pixel[0] > pixel[1], red_is_on_top);
        assert!(pixel[0].min(pixel[1]) > 90, "both show: {pixel:?}");
    }
}

#[test]
fn colour_and_normal_maps_each_use_their_own_transform() {
    let images =
        [strip(&[[200, 0, 0, 255], [0, 200, 0, 255]]), strip(&[[128, 218, 218, 255], [128, 37, 218, 255]])];
    let [plain, shifted] = [0.0, 0.5].map(|offset| {
        let normal = json!({"index": 1, "extensions": {"KHR_texture_transform": {"offset": [offset, 0]}}});
        let pbr = json!({"baseColorTexture": {"index": 0}, "metallicFactor": 0});
        let picture =
            level_with_square(json!({"pbrMetallicRoughness": pbr, "normalTexture": normal}), &images)
                .picture();
        [picture[LEFT][0], picture[RIGHT][1]]
    });
    // The colours stay put, and the half whose normal leans up towards the sun changes sides.
    assert!(plain[0] > plain[1] + 50 && shifted[1] > shifted[0] + 50, "{plain:?} {shifted:?}");
}

#[test]
fn a_mirrored_object_is_lit_as_the_plain_one_whether_single_or_double_sided() {
    for source in ["builtin:cube", "builtin:plane"] {
        let mut level = Level::new();
        level.view = View::look_at(Vec3::new(1.0, 1.2, 1.5), Vec3::ZERO);
        let object = level.add(json!({"Model": {"source": source}}));
        let plain = level.picture();
        level.set(object, json!({"Transform": {"scale": [-1, 1, 1]}}));
        assert!(difference(&level.picture(), &plain) <= 1, "{source}");
        level.set(object, json!({"Transform": {"scale": [-1, 1, 1], "rotation": [0, 0, 20]}}));
        assert!(difference(&level.picture(), &plain) > 20, "{source}");
    }
}

#[test]
fn the_back_of_a_surface_shows_only_if_it_is_double_sided() {
    let sky = Level::new().picture()[MIDDLE];
    for double_sided in [false, true] {
        let mut level = level_with_square(json!({"doubleSided": double_sided}), &[]);
        let front = level.picture()[MIDDLE];
        level.set(level.scene.handle_at(0).unwrap(), json!({"Transform": {"rotation": [0, 180, 0]}}));
        assert_ne!(front, sky);
        assert_eq!(level.picture()[MIDDLE], if double_sided { front } else { sky });
    }
}

#[test]
fn a_scale_of_zero_flattens_or_hides_an_object_without_spoiling_the_picture() {
    let mut level = Level::new();
    let empty = level.picture();
    let cube = level.add(cube_at([0.0; 3]));
    let solid = level.picture();
    for (scale, expected) in [([1, 1, 0], &solid), ([0, 0, 0], &empty)] {
        level.set(cube, json!({"Transform": {"scale": scale}}));
        assert!(difference(&level.picture(), expected) <= 1, "{scale:?}");
    }
    assert!(solid != empty);
}

#[test]
fn each_override_changes_the_look_and_is_clamped() {
    let mut level = Level::new();
    let sphere = level.add(json!({"Model": {"source": "builtin:sphere"}}));
    let plain = level.picture();
    let cases = [
        ("base_color", json!([1, 0, 0, 1]), json!([7, -1, 0, 2])),
        ("metallic", json!(1), json!(50)),
        ("roughness", json!(0), json!(-3)),
        ("emissive", json!([0, 1, 0]), json!([-1, 9, 0])),
    ];
    for (field, at_limit, past_limit) in cases {
        let [at_limit, past_limit] = [at_limit, past_limit].map(|value| {
            level.set(sphere, json!({"Material": {field: value}}));
            level.picture()
        });
        assert!(at_limit == past_limit && difference(&at_limit, &plain) > 10, "{field}");
    }
}

#[test]
fn a_model_with_no_mesh_draws_nothing_and_a_broken_one_draws_a_placeholder() {
    let mut level = Level::new();
    let empty = level.picture();
    level.write("model.gltf", json!({"asset": {"version": "2.0"}}));
    level.add(json!({"Model": {"source": "model.gltf"}}));
    assert!(level.picture() == empty);
    level.write("model.gltf", json!({}));
    let [red, green, blue, _] = level.picture()[(20, 20)].0;
    assert!(red > 200 && green < 100 && blue > 150, "magenta");
}

#[test]
fn an_objects_tiling_and_offset_move_its_maps() {
    let (mut level, colors) =
        (Level::new(), [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [9, 9, 9, 255]]);
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}});
    level.write_square("strip.gltf", material, &[strip(&colors)]);
    let square = level.add(json!({"Model": {"source": "strip.gltf"}}));
    for (material, shown) in [
        (json!({}), [0, 1, 2, 3]),
        (json!({"offset": [100.25, 0]}), [1, 2, 3, 0]),
        (json!({"tiling": [0.5, 1]}), [0, 0, 1, 1]),
        (json!({"tiling": [-1, 1], "offset": [-0.25, 0]}), [2, 1, 0, 3]),
    ] {
        level.set(square, json!({"Material": material}));
        let picture = level.picture();
        assert_eq!([20, 28, 36, 44].map(|x| picture[(x, 32)].0), shown.map(|index| colors[index]));
    }
}
