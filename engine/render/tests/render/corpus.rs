use std::path::Path;

use diorama_assets::Assets;
use diorama_render::View;
use serde_json::{Value, json};

use crate::level::{Level, SIDE, difference};

#[test]
fn every_corpus_model_shows_when_framed() {
    let corpus = std::env::var_os("DIORAMA_CORPUS").unwrap_or("../shared/corpus".into());
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(corpus);
    let expected =
        std::fs::read(corpus.join("expected.json")).expect("set DIORAMA_CORPUS to the corpus folder");
    let expected: Value = serde_json::from_slice(&expected).unwrap();

    let mut level = Level::new();
    level.assets = Assets::new(corpus);
    let object = level.add(json!({}));
    let mut pictures = Vec::new();
    for path in expected["gltf"].as_object().unwrap().keys() {
        level.set(object, json!({"Model": {"source": path}}));
        level.view = View::of_scene(&level.scene, &level.assets, 1.0);
        pictures.push((path, level.picture()));
    }
    // Framing always looks the same way, so the sky behind is the same.
    level.set_active(object, false);
    let sky = level.picture();
    assert!(!pictures.is_empty());
    for (path, picture) in pictures {
        let covered = picture.pixels().zip(sky.pixels()).filter(|(a, b)| difference(&a.0, &b.0) > 3).count();
        assert!((20..(SIDE * SIDE) as usize).contains(&covered), "{path} covers {covered} pixels");
    }
}
