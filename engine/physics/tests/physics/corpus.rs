use std::{path::PathBuf, sync::Arc};

use diorama_assets::Assets;
use serde_json::{Value, json};

use crate::run::{Run, cube, floor, with};

fn kit() -> PathBuf {
    let default = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    std::env::var_os("DIORAMA_CORPUS").map_or_else(default, PathBuf::from).join("kit/dungeon/gltf")
}

#[test]
fn corpus_props_tumble_onto_a_tiled_mesh_floor_without_sinking_into_it() {
    let assets = Arc::new(Assets::new(kit()));
    let tile = "floor_tile_large.gltf.glb";
    let top = assets.model(tile).bounds.max.y;
    let mut objects: Value = (0..25)
        .map(|index| {
            let place = json!({ "position": [(index % 5 - 2) * 4, 0, (index / 5 - 2) * 4] });
            let object =
                json!({ "Transform": place, "Model": { "source": tile }, "Collider": { "shape": "mesh" } });
            (format!("tile-{}", index + 1), object)
        })
        .collect();
    for source in ["barrel_large.gltf.glb", "barrel_small.gltf.glb", "chair.gltf.glb"] {
        for throw in 20..40 {
            let turn = json!({ "rotation": [throw % 20, 25 * throw, 0] });
            let prop = json!({ "Transform": turn, "Model": { "source": source }, "Collider": { "shape": "convex" } });
            objects["a"] = with(cube([0.3, 2.0 + throw as f32 * 0.15, 0.0]), prop);
            let mut run = Run::with_assets(objects.clone(), assets.clone());
            let lowest = assets.model(source).tight_bounds(&run.seconds(3.0).world("a")).min.y;
            assert!(lowest > top - 0.04, "throw {throw} of {source} reaches down to {lowest}, under {top}");
        }
    }
}

#[test]
fn corpus_kit_pieces_come_to_rest_on_the_floor_whatever_their_origin() {
    let root = kit();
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
