//! Scenes, settings and models as other programs, accidents and later versions leave them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Client, MAIN, Sandbox, assert_mentions};

const SETTINGS: &str = "project.json";

fn reversed(value: Value) -> Value {
    match value {
        Value::Object(members) => {
            members.into_iter().rev().map(|(key, value)| (key, reversed(value))).collect()
        }
        other => other,
    }
}

fn other_forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace("  ", "\t").into(),
        reversed(serde_json::from_str(text).unwrap()).to_string().into(),
    ]
}

#[test]
fn a_scene_in_another_encoding_or_layout_reads_the_same() {
    let project = Sandbox::starter();
    project.json("object create Láda --parent /Crate");
    let (clean, objects) = (project.read(MAIN), project.batch().everything());
    for form in other_forms(&clean) {
        project.write(MAIN, &form);
        assert_eq!(project.batch().everything(), objects);
        project.json("scene stats");
        assert_eq!(fs::read(project.root.join(MAIN)).unwrap(), form, "reading changed the file");
        project.json("scene save");
        assert_eq!(project.read(MAIN), clean);
    }
}

#[test]
fn settings_in_another_encoding_or_layout_read_the_same() {
    let project = Sandbox::starter();
    let clean =
        format!("{:#}", json!({"version": 1, "name": "Játék", "window": {"width": 800, "height": 600}}));
    project.write(SETTINGS, &clean);
    let settings = project.json("config get");
    assert_eq!(settings["value"]["name"], "Játék");
    for form in other_forms(&clean) {
        project.write(SETTINGS, form);
        assert_eq!(project.json("config get"), settings);
    }
}

fn broken_forms(text: &str) -> Vec<(Vec<u8>, &'static str)> {
    let at_version = |replacement: &str| text.replacen("\"version\": 1", replacement, 1).into_bytes();
    let nested = format!("\"version\": 1, \"deep\": {}{}", "[".repeat(50_000), "]".repeat(50_000));
    let mut latin = text.as_bytes().to_vec();
    latin.insert(text.find("version").unwrap(), 0xdf);
    vec![
        (Vec::new(), "empty"),
        (text.as_bytes()[..text.len() - 9].into(), "line"),
        (at_version("\"version\": 99"), "newer"),
        (at_version(&nested), "deep"),
        (at_version("\n<<<<<<< HEAD\n\"version\": 1\n=======\n>>>>>>> theirs\n"), "Merge conflict"),
        (latin, "UTF-8"),
    ]
}

fn assert_refused_and_untouched(project: &Sandbox, file: &str, contents: &[u8], cause: &str) {
    project.write(file, contents);
    for words in ["object list", "object create", "scene save", "game export ../out"] {
        project.diorama(words).exits(1, &[file, "line ", cause]);
    }
    let check = project.diorama("check").exits(1, &[]);
    assert_mentions(&(check.stdout + &check.stderr), &[file, cause]);
    assert_eq!(fs::read(project.root.join(file)).unwrap(), contents);
}

#[test]
fn a_broken_scene_is_refused_with_its_name_and_the_place_and_stays_untouched() {
    let project = Sandbox::starter();
    let clean = project.read(MAIN);
    let with_parent = |text: &str, name: &str, parent: &str| {
        text.replace(&format!("\"{name}\","), &format!("\"{name}\", \"parent\": \"{parent}\","))
    };
    let mut forms = broken_forms(&clean);
    forms.extend([
        (with_parent(&clean, "Crate", "gone-1").into(), "gone-1"),
        (with_parent(&with_parent(&clean, "Crate", "starter-3"), "Floor", "starter-4").into(), "circular"),
        (clean.replace("starter-2", "starter-1").into(), "two objects"),
        (clean.replace("[0, 3, 0]", "[0, 1e99, 0]").into(), "position"),
    ]);
    for (contents, cause) in forms {
        assert_refused_and_untouched(&project, MAIN, &contents, cause);
    }
}

#[test]
fn broken_settings_are_refused_with_their_name_and_the_place_and_stay_untouched() {
    let project = Sandbox::starter();
    for (contents, cause) in broken_forms(&project.read(SETTINGS)) {
        assert_refused_and_untouched(&project, SETTINGS, &contents, cause);
    }
}

#[test]
fn a_main_scene_that_is_no_scene_is_reported_and_can_be_mended() {
    let project = Sandbox::starter();
    project.replace_in(SETTINGS, MAIN, "../readme.txt");
    assert_mentions(&project.diorama("check").exits(1, &[]).stdout, &[SETTINGS, "main_scene"]);
    project.diorama("object create").exits(1, &["readme.txt"]);
    project.diorama("game export ../out").exits(1, &["main_scene"]);
    project.editor().open_scene(MAIN);

    project.json(&format!("config set main_scene {MAIN}"));
    project.diorama("check").succeeds();
}

#[test]
fn a_missing_or_broken_model_is_reported_and_its_reference_survives_a_save() {
    let project = Sandbox::empty();
    project.write("assets/broken.glb", "glTF, but only in name");
    let mut batch = project.batch();
    for source in ["assets/broken.glb", "assets/missing.glb"] {
        batch.refuses("asset.place", json!({"path": source}), &[source]);
        batch.create("/Prop", json!({"Model": {"source": source}}));
    }
    batch.call("view.render", json!({"out": "../shot.png", "width": 16, "height": 16}));
    batch.finish().exits(1, &["assets/broken.glb", "assets/missing.glb"]);
    assert_mentions(&project.read(MAIN), &["assets/broken.glb", "assets/missing.glb"]);
}

#[test]
fn a_model_whose_texture_is_missing_imports_with_a_warning() {
    let project = Sandbox::empty();
    project.write_triangle("../wedge.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let mut model: Value = serde_json::from_str(&project.read("../wedge.gltf")).unwrap();
    model["images"] = json!([{"uri": "lost.png"}]);
    model["textures"] = json!([{"source": 0}]);
    model["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    model["meshes"][0]["primitives"][0]["material"] = json!(0);
    project.write("../wedge.gltf", model.to_string());
    project.diorama("asset import ../wedge.gltf").exits(0, &["warning", "lost.png"]);
    project.json("asset place assets/wedge.gltf");
    assert_eq!(project.json("scene stats")["triangles"], 1);
    assert_mentions(&project.json("diagnostics list --level warning").to_string(), &["lost.png"]);
}

#[test]
fn whole_numbers_may_be_written_with_a_point_in_scenes_settings_and_requests() {
    let project = Sandbox::starter();
    project.json("component set /Camera Camera priority=2.0");
    project.json("object duplicate /Camera");
    project.json("prefab create /Camera eye.prefab.json");
    project.json("component set /Camera Camera priority=2");
    let clean = project.read(MAIN);
    project.write(MAIN, clean.replace("\": 2", "\": 2.0").replace("\"version\": 1", "\"version\": 1.0"));
    project.json("scene save");
    assert_eq!(project.read(MAIN), clean);

    project.write(SETTINGS, r#"{"version": 1.0, "window": {"width": 800.0}}"#);
    assert_eq!(project.diorama("config get window.width").succeeds().stdout, "800\n");
    assert_eq!(project.batch().listed("name", json!({"limit": 1.0})), ["Sun"]);
    project.diorama("object list --limit 1.5").exits(2, &["whole number"]);
}
