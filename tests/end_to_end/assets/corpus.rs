use glam::Vec3;
use serde_json::{Value, json};

use super::assert_sound;
use crate::support::{Client, Run, Sandbox, corpus};

fn corners(bounds: &Value) -> [Vec3; 2] {
    ["min", "max"].map(|end| serde_json::from_value(bounds[end].clone()).unwrap())
}

#[test]
fn every_corpus_model_imports_with_the_expected_triangles_and_bounds() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus().join("expected.json")).unwrap()).unwrap();
    let project = Sandbox::empty();
    let mut batch = project.batch();
    for (source, facts) in
        ["gltf", "obj", "fbx"].into_iter().flat_map(|kind| expected[kind].as_object().unwrap())
    {
        let imported = batch.call("asset.import", json!({"source": corpus().join(source)}));
        let mut warnings = imported["warnings"].as_array().unwrap().iter();
        assert!(warnings.all(|it| it.as_str().unwrap().contains("points or lines")), "{imported}");
        batch.call("asset.place", json!({"path": imported["path"]}));
        let stats = batch.ask("scene.stats");
        assert_eq!(
            &stats["triangles"],
            facts.get("triangles_drawn").unwrap_or(&facts["triangles"]),
            "{source}"
        );

        // An FBX of one mesh has a twin in OBJ, which shows whether its units and axes came out right.
        let twin = Some(&expected["obj"][source.replace("fbx", "obj")]).filter(|_| facts["geometries"] == 1);
        let facts = twin.unwrap_or(facts);
        if let Some(bounds) = facts.get("bounds_deformed").or(facts.get("bounds")) {
            let ([min, max], [found_min, found_max]) = (corners(bounds), corners(&stats["bounds"]));
            let tolerance = min.distance(max) * 1e-4 + 1e-6;
            let is_near = found_min.abs_diff_eq(min, tolerance) && found_max.abs_diff_eq(max, tolerance);
            assert!(is_near, "{source}: {} is not {bounds}", stats["bounds"]);
        }
        batch.ask("history.undo");
    }
}

#[test]
fn a_corpus_fbx_and_glb_keep_their_textures_through_moves() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    for source in ["kit/dungeon/fbx/wall.fbx", "kit/city/models/grass.glb"] {
        let imported = batch.call("asset.import", json!({"source": corpus().join(source)}));
        batch.call("asset.place", json!({"path": imported["path"]}));
        let image = imported["copied"][0].as_str().unwrap();
        batch.call(
            "asset.move",
            json!({"from": image, "to": format!("maps/new {}", image.replace('/', " "))}),
        );
        batch.call("asset.move", json!({"from": imported["path"], "to": "deep/down/"}));
        assert_sound(&mut batch);
    }
    assert_eq!(batch.ask("asset.unused")["paths"], json!([]));
}

#[test]
fn a_corpus_model_looks_the_same_under_draco_in_the_editor_and_in_a_game() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    let picture = |name| image::open(project.outside(name)).unwrap().into_rgb8();
    let [plain, compressed] =
        ["CesiumMilkTruck/CesiumMilkTruck.glb", "CesiumMilkTruck-Draco/CesiumMilkTruck.gltf"].map(|source| {
            batch.ask("scene.clear");
            let imported = batch.call("asset.import", json!({"source": corpus().join("gltf").join(source)}));
            batch.call("asset.place", json!({"path": imported["path"]}));
            batch.call("view.render", json!({"out": "../editor.png"}));
            picture("editor.png")
        });
    let differing = plain.iter().zip(compressed.iter()).filter(|(a, b)| a.abs_diff(**b) > 24).count();
    // Draco rounds positions, which shows along edges.
    assert!(differing < plain.len() / 200, "{differing}");

    let game = batch.call("game.export", json!({"out": "../out"}))["executable"].take();
    let arguments = ["--headless", "--steps", "0", "--screenshot", "../game.png"];
    Run::of(project.command(game.as_str().unwrap()).args(arguments)).succeeds();
    assert!(picture("game.png") == compressed);
}
