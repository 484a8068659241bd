use std::{path::PathBuf, sync::Arc};

use diorama_assets::Assets;
use serde_json::json;

use crate::run::{Run, cube, floor, with};

#[test]
fn corpus_kit_pieces_come_to_rest_on_the_floor_whatever_their_origin() {
    let default = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let root =
        std::env::var_os("DIORAMA_CORPUS").map_or_else(default, PathBuf::from).join("kit/dungeon/gltf");
    let assets = Arc::new(Assets::new(&root));
    let names =
        std::fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let sources: Vec<String> =
        names.filter(|name| name.ends_with(".glb") || name.ends_with(".gltf")).collect();
    assert!(sources.len() > 5);
    for source in sources {
        let model = assets.model(&source);
        for shape in ["box", "convex"] {
            let piece = json!({ "Model": { "source": source }, "Collider": { "shape": shape } });
            let objects =
                json!({ "floor": floor(), "a": with(cube([0.0, 0.5 - model.bounds.min.y, 0.0]), piece) });
            let mut run = Run::with_assets(objects, assets.clone());
            let world = run.seconds(4.0).world("a");
            let lowest = model.tight_bounds(&world).min.y;
            assert!(lowest.abs() < 0.02, "the {shape} of {source} rests at {lowest}");
            assert_eq!(run.physics.take_problems(), [""; 0]);
        }
    }
}
