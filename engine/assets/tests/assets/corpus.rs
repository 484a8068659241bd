use std::path::Path;

use diorama_assets::Assets;
use glam::Vec3;
use serde_json::Value;

#[test]
fn every_corpus_model_has_the_expected_triangles_and_bounds() {
    let corpus = std::env::var_os("DIORAMA_CORPUS").unwrap_or("../shared/corpus".into());
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(corpus);
    let expected =
        std::fs::read(corpus.join("expected.json")).expect("set DIORAMA_CORPUS to the corpus folder");
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    let expected = expected["gltf"].as_object().unwrap();
    assert!(!expected.is_empty());

    let assets = Assets::new(corpus);
    assets.preload(expected.keys());
    for (path, facts) in expected {
        let model = assets.model(path);
        if path.contains("Draco") {
            assert!(model.problem.as_ref().unwrap().contains("KHR_draco_mesh_compression"));
            continue;
        }
        assert_eq!(model.problem, None);
        assert_eq!(model.warnings, [""; 0]);
        assert_eq!(model.triangle_count, facts["triangles_drawn"], "{path}");
        let bounds = facts.get("bounds_deformed").unwrap_or(&facts["bounds"]);
        let [min, max] =
            ["min", "max"].map(|end| serde_json::from_value::<Vec3>(bounds[end].clone()).unwrap());
        let tolerance = min.distance(max) * 1e-4 + 1e-6;
        let matches =
            model.bounds.min.abs_diff_eq(min, tolerance) && model.bounds.max.abs_diff_eq(max, tolerance);
        assert!(matches, "{path}: {:?} is not {min} to {max}", model.bounds);
    }
}
