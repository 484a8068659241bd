//! Looks whose right values cannot be derived, held to stored pictures. `DIORAMA_UPDATE_IMAGES=1` stores them anew.

use std::path::Path;

use diorama_render::{Target, View};
use glam::Vec3;
use image::{Rgb, Rgb32FImage, RgbaImage};
use serde_json::json;

use crate::level::{GPU, Level};

/// Adapters differ at edges and in filtering, so this share of the pixels may be far off.
const MOST_OUTLIERS: f32 = 0.01;

fn share_of_outliers(name: &str, picture: &RgbaImage) -> f32 {
    let stored = image::open(path_of(name)).unwrap().into_rgba8();
    let is_off = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| crate::level::difference(&a.0, &b.0) > 10;
    stored.pixels().zip(picture.pixels()).filter(is_off).count() as f32 / stored.pixels().len() as f32
}

fn path_of(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/references/{name}.png"))
}

#[track_caller]
fn assert_matches(name: &str, picture: &RgbaImage) {
    if std::env::var_os("DIORAMA_UPDATE_IMAGES").is_some() {
        picture.save(path_of(name)).unwrap();
    }
    let share = share_of_outliers(name, picture);
    assert!(share <= MOST_OUTLIERS, "{share} of {name} differs");
}

/// A ball of each preset on a floor, in front of a wall.
fn shelf() -> Level {
    let mut level = Level::new();
    level.target = Target::new(&GPU.device, 320, 180, 4);
    level.view = View::look_at(Vec3::new(0.0, 2.6, 3.2), Vec3::new(0.0, 0.2, 0.1));
    level.add(json!({"Model": {}, "Transform": {"position": [0, -0.5, 0], "scale": [7, 1, 4.5]}}));
    level.add(json!({"Model": {}, "Transform": {"position": [-2, 0.5, -2], "scale": [3, 1, 0.5]}}));
    let names = "aluminium brass ceramic chrome concrete copper glass gold iron lamp plastic rubber silver water wood";
    for (index, name) in names.split(' ').enumerate() {
        let position = [(index % 5) as f32 * 1.1 - 2.2, 0.4, (index / 5) as f32 * 1.1 - 1.1];
        let (model, material) =
            (json!({"source": "builtin:sphere"}), json!({"source": format!("builtin:{name}")}));
        level.add(json!({"Model": model, "Material": material, "Transform": {"position": position, "scale": [0.8, 0.8, 0.8]}}));
    }
    level
}

#[test]
fn the_presets_under_the_default_sky() {
    let mut level = shelf();
    assert_matches("presets", &level.picture());
    level.add(json!({"Environment": {"exposure": 0.3}}));
    assert!(share_of_outliers("presets", &level.picture()) > MOST_OUTLIERS);
}

#[test]
fn the_presets_at_dusk_with_effects() {
    let mut level = shelf();
    let pixel = |x: u32, y: u32| match (x, y) {
        (20..24, 22..25) => Rgb([90.0, 50.0, 20.0]),
        (_, 32..) => Rgb([0.05, 0.04, 0.03]),
        _ => Rgb([0.1 + y as f32 / 80.0, 0.2, 0.45]),
    };
    level.write_image("dusk.hdr", Rgb32FImage::from_fn(128, 64, pixel));
    level.add(json!({"Environment": {"sky": "image", "sky_image": "dusk.hdr"}, "Light": {"intensity": 0}}));
    let names = ["ambient-occlusion", "bloom", "color-grading", "vignette"];
    let list: serde_json::Value =
        names.iter().map(|name| (*name, json!({"source": format!("builtin:{name}")}))).collect();
    let effects = level.add(json!({"Effects": {"list": list}}));
    assert_matches("dusk", &level.picture());
    for name in names {
        let mut fewer = list.clone();
        fewer[name]["enabled"] = json!(false);
        level.set(effects, json!({"Effects": {"list": fewer}}));
        assert!(share_of_outliers("dusk", &level.picture()) > MOST_OUTLIERS, "{name}");
    }
}
