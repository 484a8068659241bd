//! Sprites, tiles, text and cards, as pixels. A pixel of the art is two of the picture.

use diorama_render::draw::{Card, Cards};
use diorama_render::{Projection, View};
use diorama_scene::{Edit, Handle, bulk::Patch};
use glam::{IVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::level::{Level, MIDDLE, assert_near};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

/// On black, with a sheet of four tiles of 8 pixels: red, green, blue and white.
fn level() -> Level {
    let mut level = Level::new();
    let color = |x: u32, y: u32| {
        let [red, green, blue] = [RED, GREEN, BLUE, WHITE][(y / 8 * 2 + x / 8) as usize];
        Rgba([red, green, blue, 255])
    };
    level.write_image("four.png", RgbaImage::from_fn(16, 16, color));
    level.write(
        "four.sheet.json",
        json!({"format": "diorama-sheet", "version": 1, "image": "four.png", "tile_size": [8, 8]}),
    );
    level.add(json!({"Sprite": {"size": [999, 999], "tint": [0, 0, 0, 1]}, "DrawOrder": {"layer": -9}}));
    level
}

/// The picture in letters, one for each `step` pixels, row by row.
fn letters(picture: &RgbaImage, step: usize) -> String {
    let letter = |x, y| {
        let mut known = [RED, GREEN, BLUE, WHITE, BLACK].into_iter().zip("rgbw.".chars());
        known.find(|(color, _)| picture.get_pixel(x, y).0[..3] == *color).map_or('?', |(_, letter)| letter)
    };
    let places = || (step as u32 / 2..picture.width()).step_by(step);
    places().map(|y| places().map(|x| letter(x, y)).collect::<String>()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_field_of_a_sprite_shows() {
    let mut level = level();
    let sprite = level.add(json!({}));
    let sheet = "four.sheet.json";
    let cases = [
        (json!({}), ".... .rg. .bw. ...."),
        (json!({"flip_x": true}), ".... .gr. .wb. ...."),
        (json!({"flip_y": true}), ".... .bw. .rg. ...."),
        (json!({"angle": 90}), ".... .gw. .rb. ...."),
        (json!({"pivot": [0, 0]}), "..rg ..bw .... ...."),
        (json!({"tint": [1, 0, 0, 1]}), ".... .r.. ..r. ...."),
        (json!({"flash": 1}), ".... .ww. .ww. ...."),
        (json!({"visible": false}), ".... .... .... ...."),
        (json!({"source": null, "tint": [0, 0, 1, 1], "size": [2, 1]}), ".... bbbb bbbb ...."),
        (json!({"region": [8, 0, 8, 16], "pivot": [0, 0.5]}), ".... ..g. ..w. ...."),
        (json!({"size": [2, 2]}), "rrgg rrgg bbww bbww"),
        (json!({"size": [2, 2], "mode": "natural", "background": [0, 0, 1, 1]}), "bbbb brgb bbwb bbbb"),
        (
            json!({"size": [2, 2], "mode": "natural", "border": [1, 0, 0, 1], "border_width": 8}),
            "rrrr rrgr rbwr rrrr",
        ),
        (json!({"size": [2, 2], "mode": "filled"}), "rgrg bwbw rgrg bwbw"),
        (json!({"size": [2, 2], "mode": "filled", "angle": 180}), "wbwb grgr wbwb grgr"),
        (json!({"source": sheet, "frame": 2, "size": [1, 1]}), ".... .bb. .bb. ...."),
        (
            json!({"source": sheet, "size": [2, 2], "mode": "tiled", "tiles": [3, 2, 1, 0, 0, 1]}),
            "wbgr rg.. .... ....",
        ),
        (json!({"size": [2, 2], "mode": "nine_slice", "slices": [8, 8, 2, 2]}), "rggg bwww bwww bwww"),
    ];
    for (fields, expected) in cases {
        let mut all = json!({"source": "four.png"});
        all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        level.set(sprite, json!({"Sprite": all}));
        assert_eq!(letters(&level.picture(), 16), expected, "{fields}");
    }
}

#[test]
fn order_goes_by_layer_then_height_then_the_tree_and_adding_mixes() {
    let mut level = level();
    let square = |color: [u8; 3], y: f32, order: Value| json!({"Sprite": {"tint": [color[0] / 255, color[1] / 255, color[2] / 255, 1]}, "Transform": {"position": [0, y, 0]}, "DrawOrder": order});
    let [first, second] = [level.add(square(RED, -0.1, json!({}))), level.add(square(GREEN, 0.1, json!({})))];
    let shows = |level: &mut Level, color| assert_near(level.picture()[MIDDLE], color, 0);
    shows(&mut level, GREEN);
    [first, second].into_iter().for_each(|it| level.set(it, json!({"DrawOrder": {"by_y": true}})));
    shows(&mut level, RED);
    level.set(second, json!({"DrawOrder": {"by_y": true, "layer": 1}}));
    shows(&mut level, GREEN);
    level.set(second, json!({"Sprite": {"tint": [0, 1, 0, 1], "blend": "additive"}}));
    shows(&mut level, [255, 255, 0]);
}

#[test]
fn a_sprite_in_a_3d_level_turns_to_the_camera_and_hides_behind_what_is_nearer() {
    let mut level = level();
    level.view = View::look_at(Vec3::new(4.0, 0.0, 1.0), Vec3::Z);
    let sprite = level.add(json!({"Transform": {"position": [0, 0, 1]}, "Sprite": {"tint": [1, 0, 0, 1]}}));
    assert_ne!(level.picture()[MIDDLE].0[..3], RED);
    level.set(sprite, json!({"Sprite": {"tint": [1, 0, 0, 1], "facing": "upright"}}));
    assert_near(level.picture()[MIDDLE], RED, 0);
    level.add_block(BLUE, [2.0, 0.0, 1.0], [0.5; 3]);
    assert_near(level.picture()[MIDDLE], BLUE, 30);
}

fn paint(level: &mut Level, map: Handle, cells: impl Iterator<Item = IVec2>, tile: i32) {
    let mut patch = Patch::default();
    cells.for_each(|cell| patch.set_cell(cell, tile + 1));
    level.scene.apply(&Edit::Bulk { object: level.scene.id(map), layer: "tiles".into(), patch }).unwrap();
}

#[test]
fn tiles_have_no_seams_and_no_bleeding_at_any_zoom() {
    let mut level = level();
    let map = level.add(json!({"Tilemap": {"tilesets": ["four.sheet.json"], "cell_size": [8, 8]}}));
    paint(&mut level, map, (0..200 * 200).map(|index| IVec2::new(index % 200, index / 200) - 100), 1);
    for (turn, height) in [0.07, 0.61, 2.0, 3.3, 7.9, 23.0, 61.0].into_iter().enumerate() {
        let middle = Vec3::new(0.013, -0.007, 0.0) * turn as f32;
        level.view = View {
            projection: Projection::Orthographic { height },
            ..View::look_at(middle + Vec3::Z * 5.0, middle)
        };
        assert!(level.picture().pixels().all(|pixel| pixel.0[..3] == GREEN), "at a height of {height}");
    }
    paint(&mut level, map, [IVec2::ZERO].into_iter(), 0);
    assert!(level.picture().pixels().any(|pixel| pixel.0[..3] != GREEN));
}

#[test]
fn many_sprites_of_one_sheet_are_one_draw_call_and_those_out_of_sight_are_not_visited() {
    let mut level = level();
    let alone = level.frame().draw_calls;
    let place = |index: i32| [index % 100 * 2, index / 100 * 2, 0];
    level.add_all(None, (0..5000).map(|index| json!({"Transform": {"position": place(index)}, "Sprite": {"source": "four.sheet.json", "frame": index % 4}})));
    let near = level.frame();
    assert!(near.instances_drawn == 2 && near.objects_visited < 100, "{near:?}");
    level.view.projection = Projection::Orthographic { height: 500.0 };
    let far = level.frame();
    assert_eq!((far.instances_drawn, far.draw_calls), (5001, alone));
}

#[test]
fn what_is_drawn_outside_its_rectangle_is_not_culled() {
    let mut level = level();
    level.add(json!({"Transform": {"position": [1.25, 0, 0]}, "Sprite": {"source": "four.png", "size": [0.01, 0.01], "mode": "natural"}}));
    assert_near(level.picture()[(62, 30)], RED, 0);
}

/// The box around what is lit, as left, top, right and bottom, and how much light there is.
fn ink(picture: &RgbaImage) -> ([u32; 4], u32) {
    let lit = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 60);
    lit.fold(([u32::MAX, u32::MAX, 0, 0], 0), |([left, top, right, bottom], sum), (x, y, pixel)| {
        ([left.min(x), top.min(y), right.max(x), bottom.max(y)], sum + u32::from(pixel[0]))
    })
}

#[test]
fn text_aligns_wraps_and_takes_its_styles() {
    let mut level = level();
    let text = level.add(json!({}));
    let mut draw = |fields: Value| {
        let mut all = json!({"text": "HH", "font_size": 8, "size": [2, 2]});
        all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        level.set(text, json!({"Text": all}));
        ink(&level.picture())
    };
    let ([left, top, right, bottom], plain) = draw(json!({}));
    assert!(
        left < 4 && top < 8 && right < 32 && bottom < 20 && plain > 0,
        "{:?}",
        [left, top, right, bottom]
    );
    let ([.., far_right, far_bottom], _) = draw(json!({"align": "right", "vertical_align": "bottom"}));
    assert!(far_right > 58 && far_bottom > 54);
    assert_eq!(draw(json!({"margins": [4, 2, 0, 0]})).0[..2], [left + 8, top + 4]);
    assert!(
        draw(json!({"text": "HH HH HH"})).0[3] > 30
            && draw(json!({"text": "HH HH HH", "wrap": false})).0[3] == bottom
    );
    assert!(draw(json!({"size": [0.5, 2], "wrap": false, "pivot": [0, 0.5]})).0[2] < 48);
    assert!(draw(json!({"bold": true})).1 > plain + plain / 10);
    assert!(draw(json!({"italic": true})).0[2] > right && draw(json!({"underline": true})).0[3] > bottom);
    assert_eq!(draw(json!({"color": [0, 1, 0, 1]})).1, 0);
    assert_eq!(draw(json!({"font": "gone.ttf"})).1, plain);
    assert!(level.notices().iter().any(|notice| notice.contains("gone.ttf")));
}

#[test]
fn cards_show_until_they_are_replaced() {
    let mut level = level();
    let card = Card {
        center: Vec3::Z,
        size: Vec2::ONE,
        angle: 0.0,
        direction: Vec3::Y,
        uv: [0.0, 0.0, 1.0, 1.0],
        color: [0.0, 0.5, 0.0, 1.0],
    };
    level.renderer.set_cards(vec![Cards { cards: vec![card], ..Cards::default() }]);
    assert_near(level.picture()[MIDDLE], [0, 188, 0], 12);
    level.renderer.set_cards(Vec::new());
    assert_near(level.picture()[MIDDLE], BLACK, 0);
}
