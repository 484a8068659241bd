//! The command line as the protocol fixes it: flags, exit codes, and finding the project and the scene.

use serde_json::json;

use crate::support::{Client, MAIN, Run, Sandbox, assert_mentions, assert_near, program};

#[test]
fn a_new_project_has_an_empty_main_scene_and_the_files_that_git_needs() {
    let project = Sandbox::empty();
    project.diorama("new ../plain").succeeds();
    assert_eq!(
        project.json("-C ../plain scene stats"),
        json!({"objects": 0, "triangles": 0, "bounds": null})
    );
    assert_mentions(&project.read("../plain/.gitattributes"), &["*.scene.json merge=diorama"]);
    assert_mentions(&project.read("../plain/.gitignore"), &[".diorama/"]);
    assert_eq!(project.read(&format!("../plain/{MAIN}")), project.read(MAIN));
}

#[test]
fn new_never_overwrites_a_project() {
    let project = Sandbox::starter();
    let before = project.read(MAIN);
    project.diorama("new .").exits(1, &["project.json"]);
    assert_eq!(project.read(MAIN), before);
}

#[test]
fn wrong_usage_exits_2_and_changes_nothing() {
    let project = Sandbox::starter();
    let before = project.read(MAIN);
    for (words, hint) in [
        ("object", "create"),
        ("object crate", "create"),
        ("object create --nmae Crate", "--name"),
        ("object get", "object"),
        ("object list --limit many", "whole number"),
        ("object set /Crate --active maybe", "true or false"),
        ("object get /Crate /Floor", "/Floor"),
        ("object reparent /Crate --index 0", "parent"),
        ("component set /Crate Transform --values {oops", "values"),
        ("view render --out a.png --eye 1,2", "3 finite numbers"),
        ("new elsewhere --template castle", "starter"),
        ("merge only-one", "THEIRS"),
        ("chek", "did you mean \"check\""),
        ("../elsewhere object create", "-C"),
    ] {
        assert_eq!(project.diorama(words).exits(2, &[hint]).stdout, "", "{words}");
    }
    assert_eq!(project.read(MAIN), before);
}

#[test]
fn a_refusal_exits_1_with_its_reason_on_standard_error() {
    let project = Sandbox::starter();
    for (words, reason) in [
        ("object get /Ghost", "/Ghost"),
        ("--json history undo", "nothing to undo"),
        ("component add /Crate Ligth", "did you mean \"Light\""),
        ("component set /Crate RigidBody mass=-1", "RigidBody.mass"),
        ("scene new scenes/main.scene.json", "exists"),
        ("scene new ../outside.scene.json", "not inside the project"),
        ("--scene scenes/none.scene.json object list", "scenes/none.scene.json"),
        ("-C nowhere object list", "nowhere"),
        ("asset import none.glb", "none.glb"),
        ("batch none.jsonl", "none.jsonl"),
        ("play step 1", "play.start"),
    ] {
        assert_eq!(project.diorama(words).exits(1, &[reason]).stdout, "", "{words}");
    }
}

#[test]
fn every_parameter_is_a_flag_that_takes_json() {
    let project = Sandbox::empty();
    let level = project.json("object create --name Level --tag 7")["id"].as_str().unwrap().to_owned();
    project.json(&format!(
        r#"object create --name 12 --parent {level} --components {{"Light":{{"kind":"spot"}}}}"#
    ));
    project.json(r#"component set --object /Level/12 --component Transform --values {"position":[-1,2,3]}"#);
    project.json("object set --object /Level --active false");
    project.json(r#"object reparent --objects ["/Level/12"] --parent null --index 0"#);

    for flag in ["--name-contains", "--name_contains"] {
        assert_eq!(project.json(&format!("object list {flag} eve"))["objects"][0]["id"], *level);
    }
    let mut batch = project.batch();
    assert_eq!(batch.names(), ["12", "Level"]);
    assert_eq!(batch.field("/12", "Light.kind"), "spot");
    assert_near(batch.world_position("/12"), [-1.0, 2.0, 3.0]);
    assert_eq!((&batch.get("/Level")["active"], &batch.get("/Level")["tag"]), (&json!(false), &json!("7")));
}

#[test]
fn values_can_be_written_as_people_write_them() {
    let project = Sandbox::starter();
    for words in [
        "object create Ball Model.source=builtin:sphere Transform.position=1,-2,.5",
        "component add /Ball Light kind=spot range=4.5",
        "object transform /Ball /Crate --translate -1,0,0",
        "object reparent /Ball /Sun /Crate",
        "object delete starter-2,starter-3",
    ] {
        project.diorama(words).succeeds();
    }
    let mut batch = project.batch();
    assert_eq!(batch.listed("name", json!({"parent": "/Crate"})), ["Ball", "Sun"]);
    assert_eq!(batch.names().len(), 3);
    assert_near(batch.world_position("/Crate/Ball"), [0.0, -2.0, 0.5]);
    assert_eq!(batch.field("/Crate/Ball", "Light.range"), 4.5);
}

#[test]
fn output_is_for_people_unless_json_is_asked_for() {
    let project = Sandbox::starter();
    assert_mentions(
        &project.diorama("object list").succeeds().stdout,
        &["NAME", "starter-4  Crate", "total: 4"],
    );
    assert_mentions(&project.diorama("object get /Crate").succeeds().stdout, &["position: [0, 3, 0]"]);
    let id = project.diorama("object create").succeeds().stdout;
    assert_eq!(project.diorama(&format!("object get {id} --json --trust")).json()["id"], id.trim());
    assert_eq!(project.diorama("scene save").succeeds().stdout, "");
    assert_eq!(project.diorama("scene save --json").succeeds().stdout, "{}\n");
}

#[test]
fn every_command_has_help() {
    let project = Sandbox::empty();
    for spec in diorama_workspace::commands::table().specs() {
        let help = project.diorama(&format!("{} --help", spec.name.replace('.', " "))).succeeds().stdout;
        for field in spec.parameters().fields() {
            assert!(!field.doc.is_empty(), "{}: {} has no doc", spec.name, field.name);
            assert_mentions(&help, &[&format!("--{}", field.name.replace('_', "-"))]);
        }
    }
}

#[test]
fn the_project_is_the_one_named_or_else_the_nearest_above() {
    let project = Sandbox::starter();
    let stats_from = |folder: &std::path::Path, options: &[&str]| {
        let mut command = project.command(program("diorama"));
        Run::of(command.current_dir(folder).args(options).args(["scene", "stats", "--json"]))
    };
    project.diorama("new assets/inner").succeeds();
    assert_eq!(stats_from(&project.root.join("scenes"), &[]).json()["objects"], 4);
    assert_eq!(stats_from(&project.root.join("assets/inner/scenes"), &[]).json()["objects"], 0);
    assert_eq!(stats_from(&project.root.join("assets/inner"), &["-C", "../.."]).json()["objects"], 4);
    stats_from(&project.outside("runtime"), &[]).exits(1, &["project.json", "-C"]);
}

#[test]
fn scenes_are_relative_to_the_project_and_sources_and_outputs_to_the_working_directory() {
    let project = Sandbox::empty();
    project.write_triangle("../runtime/wedge.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let elsewhere = |words: &str| {
        let mut command = project.command(program("diorama"));
        command.current_dir(project.outside("runtime")).args(["-C", "../game", "--json"]);
        Run::of(command.args(words.split_whitespace())).succeeds().json()
    };
    elsewhere("scene new --path scenes/cave.scene.json");
    assert_eq!(elsewhere("asset import --source wedge.gltf --into props")["path"], "props/wedge.gltf");
    elsewhere("--scene scenes/cave.scene.json asset place --path props/wedge.gltf");
    elsewhere("view render --out shot.png --width 16 --height 16 --scene scenes/cave.scene.json");

    assert!(project.outside("runtime/shot.png").is_file());
    assert_mentions(&project.read("scenes/cave.scene.json"), &["props/wedge.gltf"]);
    assert_eq!(project.json("scene stats")["objects"], 0);
}

#[test]
fn a_command_wins_over_a_folder_of_the_same_name() {
    let project = Sandbox::empty();
    project.diorama("new check --template starter").succeeds();
    assert_eq!(project.diorama("check").succeeds().stdout, "0 errors, 0 warnings\n");
}

#[test]
fn only_view_commands_need_a_graphics_adapter_and_they_say_how_to_get_one() {
    let project = Sandbox::starter();
    let without_adapter = |words: &str| {
        Run::of(
            project.command(program("diorama")).env("WGPU_BACKEND", "noop").args(words.split_whitespace()),
        )
    };
    without_adapter("object settle /Crate").succeeds();
    without_adapter("view render a.png").exits(1, &["graphics adapter", "mesa-vulkan-drivers"]);
}

#[test]
fn a_misspelt_group_is_blamed_rather_than_the_verb_after_it() {
    let project = Sandbox::empty();
    for words in ["objct", "objct create", "--json objct create --name Crate"] {
        project.diorama(words).exits(2, &["\"objct\"", "object"]);
    }
    project.diorama("object craete").exits(2, &["craete", "create"]);
}
