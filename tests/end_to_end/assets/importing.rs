//! The converter's process, its cache, and files that are too much.

use std::{fs, sync::Arc};

use diorama_assets::{Assets, Folder};
use diorama_import::assimp::Assimp;
use serde_json::json;

use super::{MODEL, change_model, png, with_art};
use crate::support::{Batch, Client, Sandbox, files_under, program};

const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
                   element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

#[test]
fn the_same_bytes_are_converted_once_under_any_name_and_again_if_the_cache_is_damaged() {
    let project = Sandbox::empty();
    let conversions_for = |path: &str| {
        let converter = Arc::new(Assimp::for_project(&project.root));
        let model = Assets::converting(Folder(project.root.clone()), Some(converter.clone())).model(path);
        assert_eq!((&model.problem, model.triangle_count), (&None, 2));
        converter.conversions()
    };
    project.write("a.obj", OBJ);
    project.write("b/c.obj", OBJ);
    assert_eq!(["a.obj", "a.obj", "b/c.obj"].map(conversions_for), [1, 0, 0]);
    let cache = project.root.join(".diorama/cache/models");
    fs::write(cache.join(&files_under(&cache)[0]), "torn by a crash").unwrap();
    assert_eq!(conversions_for("a.obj"), 1);
    project.write("a.obj", OBJ.replace("1 1 0", "2 2 0"));
    assert_eq!(conversions_for("a.obj"), 1);
}

#[test]
fn one_file_that_fails_does_not_stop_the_others() {
    let project = Sandbox::empty();
    project.write("../in/bad.fbx", "Kaydara FBX Binary  \0\x1a\0");
    project.write("../in/good.obj", OBJ);
    let result = project.json("asset import-all ../in/bad.fbx ../in/good.obj --into art");
    assert_eq!(result["imported"][0]["path"], "art/good.obj");
    assert!(result["failures"][0].as_str().unwrap().contains("bad.fbx"));
    project.diorama("asset import ../in/bad.fbx").exits(1, &["bad.fbx", "could not be converted"]);
    let folder = project.json("asset import ../in");
    assert_eq!(
        (&folder["copied"], folder["warnings"].as_array().unwrap().len()),
        (&json!(["assets/in/good.obj"]), 1)
    );
}

#[test]
fn cut_and_corrupted_models_import_or_are_refused_by_name() {
    let (project, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(5));
    let stl = [
        &[0; 80][..],
        &1_u32.to_le_bytes(),
        &[0; 24],
        &1_f32.to_le_bytes(),
        &[0; 12],
        &1_f32.to_le_bytes(),
        &[0; 6],
    ];
    let mut batch = project.batch();
    for (format, whole) in [("obj", OBJ.as_bytes()), ("ply", PLY.as_bytes()), ("stl", &stl.concat())] {
        let refused = (0..16).filter(|round| {
            let (mut bytes, place) = (whole.to_vec(), random.usize(..whole.len()));
            if round % 2 == 0 {
                bytes.truncate(place)
            } else {
                bytes[place] = random.u8(..)
            }
            let source = format!("../{round}.{format}");
            project.write(&source, bytes);
            let outcome = batch.request("asset.import", json!({"source": source}));
            outcome.inspect_err(|error| assert!(error.message.contains(&source), "{error}")).is_err()
        });
        assert!(refused.count() > 2, "{format}");
    }
}

#[test]
fn what_is_over_a_limit_is_refused_within_a_memory_cap() {
    let project = with_art();
    let model = project.read(MODEL);
    let variant = |name: &str, change: &dyn Fn(&mut serde_json::Value)| {
        change_model(&project, change);
        project.write(&format!("art/models/{name}"), project.read(MODEL));
        project.write(MODEL, &model);
    };
    variant("count.gltf", &|model| model["accessors"][0]["count"] = json!(4_000_000_000_u32));
    variant("parts.gltf", &|model| {
        model["meshes"][0]["primitives"] = json!(vec![model["meshes"][0]["primitives"][0].clone(); 1000]);
        (model["nodes"], model["scenes"]) = (json!(vec![json!({"mesh": 0}); 1000]), json!([]));
    });
    project.write("art/models/dense.bin", vec![0; 63_000_000]);
    variant("vertices.gltf", &|model| {
        model["buffers"][0] = json!({"uri": "dense.bin", "byteLength": 63_000_000});
        model["bufferViews"][0]["byteLength"] = json!(63_000_000);
        model["accessors"][0] =
            json!({"bufferView": 0, "componentType": 5121, "count": 21_000_000, "type": "VEC3"});
    });
    fs::File::create(project.root.join("art/models/huge.glb")).unwrap().set_len(2 << 30).unwrap();
    let tga = |side: u16| {
        [&[0, 0, 2][..], &[0; 9], &side.to_le_bytes(), &side.to_le_bytes(), &[32, 0], &png(1)].concat()
    };
    project.write("art/models/side.tga", tga(60_000));
    project.write("art/models/pixels.tga", tga(16_000));
    project.write("art/models/empty.tga", tga(10_000));
    project.write("art/models/claim.ply", PLY.replace("vertex 3", "vertex 2000000000"));

    let mut capped = project.command("prlimit");
    let mut batch =
        Batch::start(capped.arg(format!("--data={}", 300 << 20)).arg(program("diorama")).arg("batch"));
    for (name, cause) in [
        ("count.gltf", "more elements than"),
        ("parts.gltf", "limit of 100000 parts"),
        ("vertices.gltf", "limit of 20000000 vertices"),
        ("huge.glb", "limit of 1024 MiB"),
        ("side.tga", "pixels a side"),
        ("pixels.tga", "limit of 128000000 pixels"),
        ("empty.tga", "cannot hold"),
        ("claim.ply", "could not be converted"),
    ] {
        batch.refuses("asset.info", json!({"path": format!("art/models/{name}")}), &[name, cause]);
    }
}

#[test]
fn an_import_and_an_export_count_their_files_for_a_progress_bar() {
    let project = super::with_art();
    (0..3).for_each(|index| project.write(&format!("../new/{index}.png"), super::png(index)));
    let mut editor = project.editor();
    editor.call("asset.import", json!({"source": project.outside("new")}));
    // The folder counts as one.
    assert_eq!(std::mem::take(&mut editor.progress).counts(), (4, 4));

    editor.place(super::MODEL, "Sail");
    let export =
        json!({"out": project.outside("game"), "runtime": crate::support::program("diorama-runtime")});
    editor.call("game.export", export.clone());
    assert_eq!(editor.progress.counts(), (3, 3));
    editor.progress.cancel();
    editor.refuses("game.export", export, &["cancelled"]);
}

#[test]
fn a_sound_is_imported_and_placed_and_a_broken_one_is_named() {
    let (project, coin) =
        (Sandbox::empty(), crate::support::repository().join("assets/templates/platformer/assets/coin.wav"));
    project.write("../noise.ogg", "not a sound");
    project.write("../spin.luau", "return {}");
    let mut batch = project.batch();
    batch.refuses(
        "asset.import",
        json!({"source": project.outside("noise.ogg")}),
        &["noise.ogg", "Ogg Vorbis"],
    );
    assert_eq!(
        batch.call("asset.import", json!({"source": project.outside("spin.luau")}))["path"],
        "assets/spin.luau"
    );
    assert_eq!(batch.call("asset.import", json!({"source": coin}))["path"], "assets/coin.wav");
    batch.call("asset.place", json!({"path": "assets/coin.wav"}));
    assert_eq!(batch.field("/coin", "AudioSource.clip"), "assets/coin.wav");
    assert_eq!(batch.ask("project.check")["errors"], 0);

    batch.create("/Sign", json!({"Text": {"font": "sign.ttf"}, "Sprite": {"source": "sign.sheet.json"}}));
    ["assets/coin.wav", "sign.ttf", "sign.sheet.json"].iter().for_each(|path| project.write(path, "torn"));
    let problems = batch.ask("project.check")["problems"].take();
    let codes: Vec<_> = problems.as_array().unwrap().iter().map(|problem| &problem["code"]).collect();
    assert_eq!(codes, ["check.broken_sound", "check.broken_sheet", "check.broken_font"]);
}
