use std::collections::BTreeSet;

use diorama_assets::{Asset, AssetError, Reader, Source};
use diorama_components::{Stagger, TileLayout, Tilemap};
use diorama_scene::bulk::{Layer, Patch};
use diorama_tiles::{Area, Atlas, Clip, Grid, Ink, Outline, Rect, Sheet, Stamp, Tile, paint};
use glam::{IVec2, UVec2, Vec2, ivec2, vec2};
use serde_json::{Value, json};

/// A sheet's text, and a blank image of that size under any other name.
struct Files(String, UVec2);

impl Source for Files {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbaImage::new(self.1.x, self.1.y).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        Ok(if path.ends_with(".json") { self.0.clone().into() } else { bytes.into_inner() })
    }
}

fn atlas(image: [u32; 2], mut sheet: Value) -> Atlas {
    diorama_scene::json::apply_patch(
        &mut sheet,
        &json!({"format": "diorama-sheet", "version": 1, "image": "a.png"}),
    );
    Atlas::load("a.sheet.json", &mut Reader::new(&Files(format!("\u{feff}{sheet}\r\n"), image.into())))
        .unwrap()
}

fn square() -> Grid {
    Grid::of(&Tilemap::default())
}

fn stroke(layer: &mut Layer, atlas: &Atlas, area: Area, ink: Ink) {
    paint(layer, &square(), &[Some(atlas)], &area, &ink).unwrap().apply_to(layer);
}

fn stamp(width: usize, ids: &[u32]) -> Stamp {
    Stamp { width, cells: ids.iter().map(|&id| Tile::new(0, id).to_cell()).collect() }
}

/// Rows of ids from the origin, with a dot for an empty cell.
fn rows(layer: &Layer, width: i32, height: i32) -> Vec<String> {
    let letter = |cell| Tile::of_cell(cell).and_then(|tile| char::from_digit(tile.id, 36)).unwrap_or('.');
    (0..height).map(|y| (0..width).map(|x| letter(layer.cell(ivec2(x, y)))).collect()).collect()
}

#[test]
fn margin_and_spacing_leave_twelve_by_eleven_tiles() {
    let atlas = atlas([432, 396], json!({"tile_size": [32, 32], "margin": 2, "spacing": 4}));
    assert_eq!((atlas.grid, atlas.ids().count()), (UVec2::new(12, 11), 132));
    assert_eq!(atlas.frame(131).unwrap().source, Rect::of_region([398.0, 362.0, 32.0, 32.0]));
    assert!(atlas.frame(132).is_none());
}

#[test]
fn a_sheet_is_saved_without_defaults_and_keeps_what_it_does_not_know() {
    let tiles = json!({"3": {"collision": "solid", "later": 1}, "4": {"weight": 1}});
    let sheet =
        atlas([32, 32], json!({"tiles": tiles, "clips": {"run": {"frames": [1]}}, "newer": true})).sheet;
    let saved: Value = serde_json::from_str(&sheet.to_text()).unwrap();
    assert_eq!((&saved["tiles"], &saved["newer"]), (&json!({"3": tiles["3"]}), &json!(true)));
    assert_eq!(Sheet::parse(sheet.to_text().as_bytes()).unwrap().to_text(), sheet.to_text());
}

#[test]
fn a_clip_follows_its_order_and_rests_on_its_last_frame_after_its_loops() {
    let clip = Clip { frames: vec![0, 0, 1, 2, 2], loops: 2, ..Clip::default() };
    let frames: Vec<_> = (0..12).map(|tenth| clip.frame_at(tenth as f32 / 10.0).unwrap()).collect();
    assert_eq!(frames, [0, 0, 1, 2, 2, 0, 0, 1, 2, 2, 2, 2]);
    assert!(!clip.has_ended(0.99) && clip.has_ended(1.0));
    let uneven = Clip { frames: vec![7, 8], durations: vec![1.0], ..Clip::default() };
    assert_eq!([0.9, 1.05, 1.15].map(|time| uneven.frame_at(time).unwrap()), [7, 8, 7]);
    assert_eq!(Clip::default().frame_at(1.0), None);
}

#[test]
fn in_every_layout_a_point_is_in_the_cell_that_is_found_for_it() {
    let mut random = fastrand::Rng::with_seed(3);
    for layout in
        [TileLayout::Orthogonal, TileLayout::Isometric, TileLayout::Staggered, TileLayout::Hexagonal]
    {
        for stagger in [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns] {
            let grid =
                Grid::of(&Tilemap { layout, stagger, cell_size: vec2(32.0, 20.0), ..Tilemap::default() });
            for _ in 0..200 {
                let point = (vec2(random.f32(), random.f32()) - 0.5) * 400.0;
                let corners = grid.cell_outline(grid.cell_at(point));
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                let turns: BTreeSet<bool> =
                    sides.map(|(a, b)| (*b - *a).perp_dot(point - *a) > 0.0).collect();
                assert_eq!(turns.len(), 1, "{layout:?} {stagger:?} {point}");
            }
        }
    }
}

#[test]
fn stamps_lines_rectangles_and_fills_cover_their_cells() {
    let (atlas, mut layer) = (atlas([64, 64], json!({})), Layer::default());
    stroke(&mut layer, &atlas, Area::Rectangle(ivec2(5, 4), IVec2::ZERO), Ink::Stamp(stamp(1, &[1])));
    stroke(&mut layer, &atlas, Area::Path(vec![ivec2(0, 4), ivec2(4, 0)]), Ink::Erase);
    stroke(&mut layer, &atlas, Area::Fill(ivec2(5, 4)), Ink::Stamp(stamp(2, &[2, 3])));
    stroke(
        &mut layer,
        &atlas,
        Area::Path(vec![ivec2(6, 0), ivec2(6, 2)]),
        Ink::Stamp(stamp(2, &[4, 5, 6, 7])),
    );
    stroke(&mut layer, &atlas, Area::Fill(ivec2(7, 4)), Ink::Stamp(stamp(1, &[9])));
    assert_eq!(
        rows(&layer, 9, 6),
        ["1111.245.", "111.3267.", "11.23245.", "1.323267.", ".2323299.", "........."]
    );

    let refusal = |area| paint(&layer, &square(), &[], &area, &Ink::Erase).unwrap_err();
    assert!(refusal(Area::Fill(ivec2(-1, 0))).contains("no end"));
    assert!(refusal(Area::Rectangle(IVec2::ZERO, IVec2::splat(1 << 27))).contains("at most"));
    assert!(refusal(Area::Path(vec![IVec2::MIN])).contains("within"));
}

#[test]
fn a_turned_stamp_turns_its_tiles_with_it() {
    let (first, turned) = (stamp(2, &[1, 2]).flipped_y(), stamp(2, &[1, 2]).turned());
    let tile = Tile::of_cell(turned.cell(IVec2::Y)).unwrap();
    assert_eq!((turned.size(), tile.id), (ivec2(1, 2), 2));
    let top_left = square().map_from_frame(IVec2::ZERO, tile, Vec2::splat(16.0), Vec2::ZERO).translation;
    assert_eq!(top_left, vec2(16.0, 0.0));
    assert_eq!(first.turned().turned(), first.flipped_x().flipped_y());
}

#[test]
fn random_variants_come_as_often_as_their_weights_say() {
    let (atlas, mut layer) =
        (atlas([64, 16], json!({"tiles": {"1": {"weight": 3}, "2": {"weight": 0}}})), Layer::default());
    let ink = Ink::Random { cells: stamp(3, &[0, 1, 2]).cells, seed: 1 };
    stroke(&mut layer, &atlas, Area::Rectangle(IVec2::ZERO, IVec2::splat(39)), ink);
    let counts = ['0', '1', '2'].map(|id| rows(&layer, 40, 40).concat().matches(id).count());
    assert!(counts[0].abs_diff(400) < 60 && counts[0] + counts[1] == 1600, "{counts:?}");
}

/// Tile N has the terrain where `has` says, given N and the place.
fn terrain_set(has: impl Fn(usize, usize) -> &'static str) -> Atlas {
    let tile =
        |id| (format!("{id}"), json!({"terrain": (0..9).map(|place| has(id, place)).collect::<Vec<_>>()}));
    atlas([64, 64], json!({"tiles": (0..16).map(tile).collect::<Value>()}))
}

#[test]
fn a_terrain_joins_the_cells_that_belong_to_it_and_mends_around_an_erased_one() {
    // The bits of an id are its joins: up, left, right and down.
    let atlas =
        terrain_set(
            |id, place| if place == 4 || place % 2 == 1 && id >> (place / 2) & 1 == 1 { "earth" } else { "" },
        );
    let (mut layer, ink) =
        (Layer::default(), |is_erasing| Ink::Terrain { tileset: 0, name: "earth".into(), is_erasing });
    stroke(&mut layer, &atlas, Area::Rectangle(IVec2::ZERO, ivec2(2, 1)), ink(false));
    stroke(&mut layer, &atlas, Area::Path(vec![ivec2(3, 1)]), ink(false));
    assert_eq!(rows(&layer, 5, 3), ["cea..", "5772.", "....."]);
    stroke(&mut layer, &atlas, Area::Path(vec![ivec2(1, 0)]), ink(true));
    assert_eq!(rows(&layer, 5, 2), ["8.8..", "5672."]);
}

#[test]
fn a_terrain_of_corners_gives_the_cells_around_their_transitions() {
    // The bits of an id are its corners of water, in row order.
    let atlas = terrain_set(|id, place| {
        [0, 2, 6, 8].iter().position(|&it| it == place).map_or("", |bit| ["sand", "water"][id >> bit & 1])
    });
    let mut layer = Layer::default();
    stroke(&mut layer, &atlas, Area::Rectangle(IVec2::ZERO, ivec2(4, 2)), Ink::Stamp(stamp(1, &[0])));
    let water = Ink::Terrain { tileset: 0, name: "water".into(), is_erasing: false };
    stroke(&mut layer, &atlas, Area::Path(vec![ivec2(1, 1), ivec2(2, 1)]), water);
    assert_eq!(rows(&layer, 5, 3), ["8cc40", "aff50", "23310"]);
}

#[test]
fn solid_tiles_have_one_outline_across_chunks_slopes_and_flips() {
    let slope = json!({"collision": "solid", "shapes": [[[0, 16], [16, 0], [16, 16]]]});
    let atlas = atlas(
        [64, 16],
        json!({"tiles": {"0": {"collision": "solid"}, "1": slope, "2": {"collision": "one_way"}}}),
    );
    let (mut layer, mut outline, mut patch) = (Layer::default(), Outline::default(), Patch::default());
    stroke(&mut layer, &atlas, Area::Rectangle(ivec2(-50, 0), ivec2(49, 0)), Ink::Stamp(stamp(1, &[0])));
    stroke(&mut layer, &atlas, Area::Rectangle(ivec2(30, -3), ivec2(34, -3)), Ink::Stamp(stamp(1, &[2])));
    assert!(outline.follow(&layer, &square(), &[Some(&atlas)]));
    assert_eq!(outline.solid_edges().len(), 4);
    assert_eq!(outline.platforms(), [[vec2(480.0, -48.0), vec2(560.0, -48.0)]]);

    patch.set_cell(ivec2(50, 0), Tile { flip_x: true, ..Tile::new(0, 1) }.to_cell());
    patch.apply_to(&mut layer);
    assert!(outline.follow(&layer, &square(), &[Some(&atlas)]));
    let edges = outline.solid_edges();
    assert!(edges.len() == 4 && edges.contains(&[vec2(800.0, 0.0), vec2(816.0, 16.0)]), "{edges:?}");
    stroke(&mut layer, &atlas, Area::Path(vec![ivec2(0, -9)]), Ink::Stamp(stamp(1, &[3])));
    assert!(!outline.follow(&layer, &square(), &[Some(&atlas)]));
}
