//! `diorama check`, as a game's own CI runs it.

use serde_json::json;

use crate::support::{Client, MAIN, Sandbox, assert_mentions};

#[test]
fn each_kind_of_fault_is_reported_with_its_file_and_object() {
    let project = Sandbox::starter();
    let mut batch = project.batch();
    batch.set("/Camera", "Camera.look_at", json!("/Sun"));
    batch.call("object.delete", json!({"objects": ["/Sun"]}));
    batch.call("component.remove", json!({"object": "/Crate", "component": "Collider"}));
    batch.call("scene.new", json!({"path": "scenes/other.scene.json"}));
    batch.create("/Lost", json!({"Model": {"source": "assets/lost.glb"}}));
    batch.create("/Broken", json!({"Model": {"source": "assets/broken.glb"}}));
    batch.finish();
    project.write("assets/broken.glb", "not a model");
    project.write("torn.prefab.json", "{");
    project.replace_in(MAIN, "[0.5, 0.53, 0.56, 1]", "[7, 0, 0, 1]");

    let report = project.diorama("check --json").exits(1, &[]).json();
    let found: Vec<String> = (report["problems"].as_array().unwrap().iter())
        .map(|it| ["file", "path", "code"].map(|key| it[key].as_str().unwrap_or("-")).join(" "))
        .collect();
    let expected = [
        "scenes/main.scene.json /Camera check.missing_object",
        "scenes/main.scene.json /Floor check.invalid_value",
        "scenes/main.scene.json /Crate check.unmet_requirement",
        "scenes/other.scene.json /Lost check.missing_file",
        "scenes/other.scene.json /Broken check.broken_model",
        "torn.prefab.json - check.unreadable",
    ];
    assert_eq!(found, expected);
    assert_mentions(&project.diorama("check").stdout, &["/Crate: RigidBody needs a Collider", "6 errors"]);
}

#[test]
fn warnings_alone_do_not_fail_it() {
    let project = Sandbox::starter();
    project.replace_in(MAIN, "\"RigidBody\"", "\"Jetpack\"");
    assert_mentions(&project.diorama("check").succeeds().stdout, &["Jetpack", "0 errors, 1 warning\n"]);
}

#[test]
fn a_reference_to_a_part_that_an_instance_removed_is_broken() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.create("/Rig", json!({}));
    batch.create("/Rig/Target", json!({}));
    batch.create("/Rig/Eye", json!({"Camera": {"look_at": "/Rig/Target"}}));
    batch.call("prefab.create", json!({"object": "/Rig", "path": "rig.prefab.json"}));
    batch.call("object.delete", json!({"objects": ["/Rig/Target"]}));
    batch.finish();
    assert_mentions(&project.diorama("check").exits(1, &[]).stdout, &["/Rig/Eye", "1 error,"]);
}

#[test]
fn a_game_exported_into_the_project_is_not_checked_as_part_of_it() {
    let project = Sandbox::empty();
    project.write_triangle("assets/wedge.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    project.json("asset place assets/wedge.gltf");
    project.json("game export build");
    project.json("scene clear");
    std::fs::remove_file(project.root.join("assets/wedge.gltf")).unwrap();
    project.diorama("check").succeeds();
}
