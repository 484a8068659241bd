use diorama_render::{Ghost, Line, Overlays, View};
use glam::{Affine3A, Vec3};
use serde_json::json;

use crate::level::{Level, MIDDLE, SIDE, cube_at, strip};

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
fn a_line_has_its_width_and_is_faint_where_hidden() {
    let mut level = Level::new();
    level.add(cube_at([0.0, 0.0, 1.0]));
    let plain = level.picture();
    let lines = [Line { from: Vec3::NEG_X, to: Vec3::X, color: RED, width_px: 4.0, ..Line::default() }];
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
    let lines =
        [Line { from: Vec3::Z * 50.0, to: Vec3::Z * -50.0, color: RED, width_px: 2.0, ..Line::default() }];
    let picture = level.picture_with(&Overlays { lines: &lines, ..Overlays::default() });
    let is_red = |x, y| picture[(x, y)][1] < 30;
    assert_eq!([is_red(32, 60), is_red(32, 40), is_red(36, 60), is_red(32, 10)], [true, true, false, false]);
}

#[test]
fn a_line_on_top_shows_in_full_and_its_halo_is_a_pixel_wide() {
    let mut level = Level::new();
    level.add(cube_at([0.0, 0.0, 1.0]));
    let plain = level.picture();
    for halo in [false, true] {
        let line = Line { from: Vec3::NEG_X, to: Vec3::X, color: RED, width_px: 2.0, on_top: true, halo };
        let picture = level.picture_with(&Overlays { lines: &[line], ..Overlays::default() });
        assert_eq!(picture[MIDDLE].0, [255, 0, 0, 255]);
        let is_darkened = |&y: &u32| picture[(32, y)][0].saturating_add(40) < plain[(32, y)][0];
        let darkened: Vec<_> = (0..SIDE).filter(is_darkened).collect();
        assert_eq!(darkened, if halo { vec![30, 33] } else { vec![] });
    }
}

#[test]
fn a_mark_tints_what_shows_of_its_object_and_nothing_else() {
    let mut level = Level::new();
    let material = json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    level.write_square("a.gltf", material, &[strip(&[[255; 4], [255; 4], [255; 4], [0; 4]])]);
    let marks = [(level.add(json!({"Model": {"source": "a.gltf"}})), RED)];
    level.add(cube_at([-0.75, 0.0, 2.0]));
    let plain = level.picture();
    let marked = level.picture_with(&Overlays { marks: &marks, ..Overlays::default() });
    let changed: Vec<_> = (0..SIDE).filter(|&x| marked[(x, 32)] != plain[(x, 32)]).collect();
    assert_eq!(changed, (24..40).collect::<Vec<_>>(), "between the cube in front and the cut-out");
    assert!(marked[MIDDLE][0] > 200 && marked[MIDDLE][1] < 10, "{:?}", marked[MIDDLE]);
}

#[test]
fn a_ghost_is_translucent_shows_one_layer_and_is_uploaded_once() {
    let mut level = Level::new();
    let plain = level.picture();
    let model = level.assets.model("builtin:cube");
    let ghost = |z: f32| Ghost {
        model: model.clone(),
        world_from_model: Affine3A::from_translation(Vec3::Z * z),
        color: [1.0, 0.0, 0.0, 0.5],
    };
    let one = level.picture_with(&Overlays { ghosts: &[ghost(0.0)], ..Overlays::default() });
    let (seen, behind) = (one[(32, 20)], plain[(32, 20)]);
    assert!(seen[0] > behind[0] && (50..behind[2] - 20).contains(&seen[2]), "{seen:?} over {behind:?}");
    assert_eq!(one[(8, 20)], plain[(8, 20)]);

    let two = Overlays { ghosts: &[ghost(-2.0), ghost(0.0)], ..Overlays::default() };
    assert!(level.frame().asset_bytes_uploaded > 0);
    assert!(level.picture_with(&two) == one);
    assert_eq!(level.frame().asset_bytes_uploaded, 0);

    assert!((0..20).all(|_| level.picture() == plain));
    assert!(level.picture_with(&two) == one);
    assert!(level.frame().asset_bytes_uploaded > 0, "an unused ghost is freed");
}
