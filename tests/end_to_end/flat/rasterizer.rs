//! Pictures of Tiled maps, against those of Tiled's own `tmxrasterizer`.

use std::path::Path;

use image::RgbaImage;
use serde_json::json;

use crate::support::{Client, Run, Sandbox, corpus};

/// What is behind a map in both pictures.
const GREY: u8 = 128;
/// Layers of templates, and of shapes, which Tiled outlines and a game does not show.
const HIDDEN: [&str; 3] = ["Objects", "game", "bounds"];

fn by_tiled(project: &Sandbox, map: &Path) -> RgbaImage {
    let out = project.outside("tiled.png");
    Run::of(
        project
            .command("tmxrasterizer")
            .args(["-platform", "offscreen", "--no-smoothing"])
            .args(HIDDEN.iter().flat_map(|name| ["--hide-layer", name]))
            .arg(map)
            .arg(&out),
    )
    .succeeds();
    image::open(out).unwrap().into_rgba8()
}

/// From the map's top left, a pixel for a pixel.
fn by_diorama(project: &Sandbox, map: &Path, (width, height): (u32, u32)) -> RgbaImage {
    let (mut batch, out) = (project.batch(), project.outside("diorama.png"));
    let path = batch.call("asset.import", json!({"source": map}))["path"].take();
    batch.call("asset.place", json!({"path": path}));
    // Tiled's picture has neither parallax nor the map's background colour.
    for object in batch.everything() {
        let components = &object["components"];
        if HIDDEN.iter().any(|name| object["name"] == *name) {
            batch.call("object.set", json!({"object": object["id"], "active": false}));
        }
        if components.get("Parallax").is_some() {
            batch.set(object["id"].as_str().unwrap(), "Parallax.factor", json!([1, 1]));
        }
        if components["Tiled"]["part"] == "" && components.get("Sprite").is_some() {
            batch.set(object["id"].as_str().unwrap(), "Sprite.visible", false.into());
        }
    }
    let grey = f32::from(GREY) / 255.0;
    batch.create(
        "/Behind",
        json!({"Sprite": {"size": [9999, 9999], "tint": [grey, grey, grey, 1]}, "DrawOrder": {"layer": -99}}),
    );
    let position = [width as f32 / 32.0, height as f32 / -32.0, 10.0];
    let camera = json!({"projection": "orthographic", "height": height as f32 / 16.0});
    batch.create("/Eye", json!({"Transform": {"position": position}, "Camera": camera}));
    batch.call("view.render", json!({"out": out, "width": width, "height": height}));
    image::open(out).unwrap().into_rgba8()
}

/// The share of pixels in which a channel differs by more than `tolerance`.
fn difference(tiled: &RgbaImage, ours: &RgbaImage, tolerance: u8) -> f32 {
    let differs = |(tiled, ours): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
        let over_grey = |value: u8| {
            (u32::from(value) * u32::from(tiled[3]) + u32::from(GREY) * u32::from(255 - tiled[3])) / 255
        };
        (0..3).any(|channel| over_grey(tiled[channel]).abs_diff(ours[channel].into()) > tolerance.into())
    };
    tiled.pixels().zip(ours.pixels()).filter(differs).count() as f32 / tiled.pixels().len() as f32
}

#[test]
fn the_example_maps_of_the_corpus_look_as_they_do_in_tiled() {
    // Soft edges mix in linear light here and not in Tiled, so maps that have them get a tolerance. The rasterizer of
    // Tiled 1.8 draws neither the parts of images in forest.tmx, nor templates.
    let (exact, soft, translucent) = ((1, 0.0), (32, 0.003), (32, 0.025));
    let maps = [
        ("desert.tmx", exact),
        ("orthogonal-outside.tmx", exact),
        ("perspective_walls.tmx", exact),
        ("hexagonal-mini.tmx", exact),
        ("isometric_grass_and_water.tmx", soft),
        ("isometric_staggered_grass_and_water.tmx", soft),
        ("sticker-knight/map/sandbox.tmx", translucent),
        ("sticker-knight/map/sandbox2.tmx", translucent),
        ("sticker-knight/ui/title.json", translucent),
    ];
    for (file, (tolerance, allowed)) in maps {
        let (project, map) = (Sandbox::empty(), corpus().join("tiled/examples").join(file));
        let tiled = by_tiled(&project, &map);
        let share = difference(&tiled, &by_diorama(&project, &map, tiled.dimensions()), tolerance);
        assert!(share <= allowed, "{file}: {share} of the pixels differ");
    }
}

fn assert_same_until_changed(project: &Sandbox, map: &str, (old, new): (&str, &str)) {
    let file = project.outside("maps/map.tmx");
    project.write("../maps/map.tmx", map);
    let tiled = by_tiled(project, &file);
    assert_eq!(difference(&tiled, &by_diorama(project, &file, tiled.dimensions()), 1), 0.0);
    project.write("../maps/map.tmx", map.replacen(old, new, 1));
    assert!(difference(&tiled, &by_diorama(project, &file, tiled.dimensions()), 1) > 0.0);
}

#[test]
fn all_eight_flips_in_an_infinite_map_two_chunks_wide_look_as_they_do_in_tiled() {
    let project = Sandbox::empty();
    project.write_tiles("../maps/a.png", [8, 8], 0);
    let cells = Vec::from_iter((0..256u32).map(|index| (1 + ((index % 9 % 8) << 29)).to_string())).join(",");
    let chunks =
        [0, 16].map(|x| format!(r#"<chunk x="{x}" y="0" width="16" height="16">{cells}</chunk>"#)).concat();
    let map = format!(
        r#"<map orientation="orthogonal" width="32" height="16" tilewidth="8" tileheight="8" infinite="1">
        <tileset firstgid="1" name="a" tilewidth="8" tileheight="8"><image source="a.png" width="8" height="8"/></tileset>
        <layer id="1" name="Flips" width="32" height="16"><data encoding="csv">{chunks}</data></layer></map>"#
    );
    assert_same_until_changed(&project, &map, ("536870913", "1"));
}

#[test]
fn a_collection_of_images_with_a_gap_in_its_ids_shows_the_right_image_in_each_cell() {
    let project = Sandbox::empty();
    project.write_tiles("../maps/a.png", [8, 8], 0);
    project.write_tiles("../maps/b.png", [8, 14], 255);
    let map = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="loose" tilewidth="8" tileheight="14" tilecount="2" columns="0">
        <tile id="0"><image source="a.png" width="8" height="8"/></tile><tile id="2"><image source="b.png" width="8" height="14"/></tile></tileset>
        <layer id="1" name="Loose" width="3" height="2"><data encoding="csv">1,0,0,1,3,1</data></layer></map>"#;
    assert_same_until_changed(&project, map, ("1,3,1", "3,1,1"));
}
