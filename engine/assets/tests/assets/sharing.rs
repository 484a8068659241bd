use std::sync::Arc;

use diorama_assets::BUILTIN_MODELS;
use serde_json::json;

use crate::fixture::{Project, base_image, png, square, square_glb};

#[test]
fn every_listed_builtin_loads_and_an_unknown_one_says_what_exists() {
    let project = Project::new();
    for source in BUILTIN_MODELS {
        let model = project.assets.model(source);
        assert!(model.problem.is_none() && model.triangle_count > 0 && model.files.is_empty(), "{source}");
    }
    assert!(project.assets.model("builtin:teapot").problem.as_ref().unwrap().contains("builtin:cube"));
}

#[test]
fn a_model_and_its_images_are_loaded_once() {
    let project = Project::new();
    project.write("art/twin.gltf", square().to_string());
    project.write("a.glb", square_glb());
    project.write("b.glb", square_glb());
    project.assets.preload(["art/square.gltf", "art/twin.gltf", "a.glb", "b.glb"]);
    std::fs::remove_dir_all(project.outside.path()).unwrap();

    let model = |source| project.assets.model(source);
    assert!(Arc::ptr_eq(&model("art/square.gltf"), &model("./art/../art/square.gltf")));
    assert!(Arc::ptr_eq(base_image(&model("art/square.gltf")), base_image(&model("art/twin.gltf"))));
    assert!(Arc::ptr_eq(base_image(&model("a.glb")), base_image(&model("b.glb"))));
    assert_eq!(project.assets.take_notices(), []);
}

#[test]
fn forgetting_an_image_reloads_only_the_models_that_use_it() {
    let project = Project::new();
    let (square, cube) = (project.assets.model("art/square.gltf"), project.assets.model("builtin:cube"));
    let generation = project.assets.generation();
    project.write("art/skin.png", png(200));
    project.assets.forget("art/skin.png");
    assert!(project.assets.generation() > generation);
    assert_eq!(base_image(&square)[(0, 0)][0], 10);
    assert_eq!(base_image(&project.assets.model("art/square.gltf"))[(0, 0)][0], 200);
    assert!(Arc::ptr_eq(&cube, &project.assets.model("builtin:cube")));
}

#[test]
fn a_missing_texture_is_reported_once_and_loads_when_it_arrives() {
    let project = Project::new();
    let mut model = square();
    model["images"][0]["uri"] = json!("late.png");
    for path in ["art/a.gltf", "art/b.gltf"] {
        project.write(path, model.to_string());
        let loaded = project.assets.model(path);
        assert_eq!((&loaded.problem, loaded.warnings.len(), loaded.triangle_count), (&None, 1, 2));
    }
    let notices = project.assets.take_notices();
    assert_eq!(notices.iter().map(|n| (n.is_error, &*n.path)).collect::<Vec<_>>(), [(false, "art/late.png")]);
    assert_eq!(project.assets.take_notices(), []);

    project.write("art/late.png", png(5));
    project.assets.forget("art/late.png");
    assert_eq!(base_image(&project.assets.model("art/a.gltf"))[(0, 0)][0], 5);
}

#[test]
fn a_missing_model_is_a_placeholder_until_it_arrives() {
    let project = Project::new();
    let placeholder = project.assets.model("late.glb");
    let message =
        "Cannot load the model late.glb: the file is missing. Check the path, or put the file there.";
    assert_eq!((placeholder.problem.as_deref(), placeholder.triangle_count), (Some(message), 12));
    assert!(
        matches!(&project.assets.take_notices()[..], [notice] if notice.is_error && notice.message == message)
    );

    project.write("late.glb", square_glb());
    project.assets.forget("late.glb");
    assert_eq!(project.assets.model("late.glb").problem, None);
}
