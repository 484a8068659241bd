use diorama_render::View;
use diorama_scene::Handle;
use glam::{Quat, Vec3};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::level::{Level, MIDDLE, SIDE, cube_at, difference, strip};

/// A matte wall at z = 0, and a light at (−3, 0, 3) that faces the origin.
fn lit_wall(light: Value) -> (Level, Handle) {
    let mut level = Level::new();
    let material = json!({"base_color": [0.5, 0.5, 0.5], "roughness": 1});
    let pose = json!({"position": [0, 0, -0.5], "scale": [4, 4, 1]});
    level.add(json!({"Model": {}, "Material": material, "Transform": pose}));
    let rotation = Quat::from_rotation_y(-45_f32.to_radians()).to_array();
    let light =
        level.add(json!({"Light": light, "Transform": {"position": [-3, 0, 3], "rotation": rotation}}));
    (level, light)
}

/// A square half a metre wide, a metre off the wall and just left of the picture.
fn add_blind(level: &mut Level, material: Value, images: &[RgbaImage]) -> Handle {
    level.write_square("blind.gltf", material, images);
    let pose = json!({"position": [-1.25, 0, 1], "scale": [0.5, 0.5, 1]});
    level.add(json!({"Model": {"source": "blind.gltf"}, "Transform": pose}))
}

/// The columns of the middle row that are clearly darker than in `lit`.
fn darkened(lit: &RgbaImage, picture: &RgbaImage) -> Vec<u32> {
    (0..SIDE).filter(|&x| picture[(x, MIDDLE.1)][0] + 12 < lit[(x, MIDDLE.1)][0]).collect()
}

#[track_caller]
fn assert_spans(columns: &[u32], from_metres: f32, to_metres: f32) {
    let [from, to] = [from_metres, to_metres].map(|x| ((x + 1.0) * SIDE as f32 / 2.0) as u32);
    let (first, last) = (columns[0], columns[columns.len() - 1]);
    assert!(first.abs_diff(from) <= 1 && (last + 1).abs_diff(to) <= 1, "{columns:?}, not {from}..{to}");
    assert_eq!(columns.len() as u32, last + 1 - first, "it has holes");
}

#[test]
fn a_shadow_falls_where_geometry_says_for_each_kind_of_light() {
    // The sun shifts the blind by a metre. The others, three times as far off the wall, enlarge it by half.
    for (kind, from, to) in [("directional", -0.5, 0.0), ("spot", -0.75, 0.0), ("point", -0.75, 0.0)] {
        let (mut level, _) = lit_wall(json!({"kind": kind, "intensity": 2, "shadow_resolution": 2048}));
        let lit = level.picture();
        add_blind(&mut level, json!({}), &[]);
        assert_spans(&darkened(&lit, &level.picture()), from, to);
    }
}

#[test]
fn a_masked_surface_casts_the_shape_of_its_cut_out() {
    let (mut level, _) = lit_wall(json!({"kind": "directional"}));
    let lit = level.picture();
    let material = json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let mut pixels = [[255; 4]; 256];
    pixels[..128].fill([255, 255, 255, 0]);
    add_blind(&mut level, material, &[strip(&pixels)]);
    assert_spans(&darkened(&lit, &level.picture()), -0.25, 0.0);
}

#[test]
fn a_surface_does_not_shadow_itself_at_any_angle_or_distance() {
    for kind in ["directional", "spot", "point"] {
        let (mut level, light) = lit_wall(json!({}));
        for (degrees, distance, softness) in
            [(0.0_f32, 2.0, 1), (40.0, 8.0, 0), (65.0, 3.0, 4), (85.0, 20.0, 1)]
        {
            level.view = View::look_at(Vec3::new(0.2, -0.5, 1.0) * distance, Vec3::ZERO);
            let rotation = Quat::from_rotation_z(0.6) * Quat::from_rotation_y(degrees.to_radians());
            let pose =
                json!({"position": (rotation * Vec3::Z * 3.0).to_array(), "rotation": rotation.to_array()});
            let [with, without] = [true, false].map(|shadows| {
                let values = json!({"kind": kind, "shadows": shadows, "shadow_softness": softness});
                level.set(light, json!({"Light": values, "Transform": pose}));
                level.picture()
            });
            assert!(difference(&with, &without) <= 2, "{kind} at {degrees}°");
        }
    }
}

#[test]
fn a_shadow_starts_at_the_foot_of_what_casts_it() {
    let (mut level, _) = lit_wall(json!({"kind": "directional"}));
    let lit = level.picture();
    level.add(json!({"Model": {}, "Transform": {"position": [-0.05, 0, 0.25], "scale": [0.1, 1, 0.5]}}));
    let columns = darkened(&lit, &level.picture());
    assert_eq!(columns[0], MIDDLE.0);
    assert_spans(&columns, 0.0, 0.5);
}

#[test]
fn lights_and_objects_can_each_opt_out() {
    let (mut level, light) = lit_wall(json!({"kind": "directional"}));
    let (lit, wall) = (level.picture(), level.scene.children(None).next().unwrap());
    let blind = add_blind(&mut level, json!({}), &[]);
    let shadowed = level.picture();
    for (object, field) in [(blind, "cast"), (wall, "receive")] {
        level.set(object, json!({"Shadows": {field: false}}));
        assert!(level.picture() == lit, "{field}");
        level.set(object, json!({"Shadows": {}}));
        assert!(level.picture() == shadowed, "{field}");
    }
    level.set(light, json!({"Light": {"kind": "directional", "shadows": false}}));
    assert!(level.picture() == lit);
    level.set(light, json!({"Light": {"kind": "directional", "shadow_strength": 0.5}}));
    let [full, half, none] = [&shadowed, &level.picture(), &lit].map(|it| it[(24, MIDDLE.1)][0]);
    assert!(full + 10 < half && half + 10 < none);
}

#[test]
fn shadows_end_at_the_lights_shadow_distance() {
    for kind in ["directional", "spot"] {
        let (mut level, light) = lit_wall(json!({}));
        level.view = View::look_at(Vec3::Z * 5.0, Vec3::ZERO);
        add_blind(&mut level, json!({}), &[]);
        let [off, near, far] = [(false, 100), (true, 2), (true, 10)].map(|(shadows, distance)| {
            level.set(
                light,
                json!({"Light": {"kind": kind, "shadows": shadows, "shadow_distance": distance}}),
            );
            level.picture()
        });
        assert!(near == off && difference(&far, &off) > 15, "{kind}");
    }
}

#[test]
fn a_map_is_redrawn_only_when_something_in_its_reach_changes() {
    let (mut level, _) = lit_wall(json!({"kind": "spot"}));
    let (blind, distant) = (add_blind(&mut level, json!({}), &[]), level.add(cube_at([50.0, 0.0, 0.0])));
    assert_eq!([level.frame().shadow_maps_drawn, level.frame().shadow_maps_drawn], [1, 0]);
    level.move_to(distant, Vec3::X * 60.0);
    level.view = View::look_at(Vec3::Z * 4.0, Vec3::ZERO);
    assert_eq!(level.frame().shadow_maps_drawn, 0);
    level.move_to(blind, Vec3::X * 70.0);
    assert_eq!(level.frame().shadow_maps_drawn, 1, "its old shadow must go");
}

#[test]
fn a_small_move_of_the_camera_leaves_the_suns_maps_as_they_are() {
    let (mut level, _) = lit_wall(json!({"kind": "directional"}));
    let drawn = [0.0, 0.01].map(|x| {
        level.view = View::look_at(Vec3::new(x, 0.0, 5.0), Vec3::X * x);
        level.frame().shadow_maps_drawn
    });
    assert_eq!(drawn, [4, 0]);
}
