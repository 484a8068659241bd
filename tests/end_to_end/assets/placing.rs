//! Assets on objects: settings, materials, replacing, unpacking, and the way back out.

use serde_json::{Value, json};

use super::{IMAGE, MATERIAL, MODEL, PREFAB, assert_sound, change_model, contents, furnished, with_art};
use crate::support::{Client, Run, assert_near};

#[test]
fn settings_have_a_file_only_while_they_differ_and_give_a_placed_model_its_collider() {
    let project = with_art();
    let (before, mut batch) = (contents(&project), project.batch());
    batch.call("asset.set", json!({"path": MODEL, "values": {"scale": 0.5, "collider": "convex"}}));
    batch.place(MODEL, "Sail");
    assert_eq!(batch.field("/Sail", "Collider.shape"), "convex");
    assert_eq!(batch.ask("scene.stats")["bounds"]["max"], json!([0.5, 1, 0]));
    batch.refuses("asset.set", json!({"path": MODEL, "values": {"scale": 0}}), &["scale"]);
    batch.refuses("asset.set", json!({"path": IMAGE, "values": {"scale": 2}}), &["filtering"]);

    batch.call("asset.set", json!({"path": MODEL, "values": {"scale": null, "collider": "none"}}));
    assert_eq!(batch.ask("scene.stats")["bounds"]["max"], json!([1, 2, 0]));
    assert!(contents(&project) == before);
    batch.ask("history.undo");
    assert_eq!(batch.call("asset.info", json!({"path": MODEL}))["settings"]["scale"], 0.5);
}

#[test]
fn a_drag_over_a_setting_is_one_step() {
    let project = with_art();
    let mut editor = project.editor();
    for scale in [2, 3] {
        let parameters = json!({"path": MODEL, "values": {"scale": scale}});
        editor
            .preview(vec![diorama_workspace::commands::table().call("asset.set", parameters).unwrap()])
            .unwrap();
    }
    editor.commit_step().unwrap();
    assert_eq!(editor.ask("history.list")["steps"], json!(["Change sail.gltf"]));
    assert_eq!(editor.assets().model(MODEL).bounds.max.x, 3.0);
}

#[test]
fn replacing_keeps_each_objects_id_pose_and_children() {
    let project = furnished();
    let mut batch = project.batch();
    let pose = json!({"position": [1, 2, 3], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2]});
    let id =
        batch.create("/Box", json!({"Transform": pose, "Model": {}, "Material": {"base_color": [1, 0, 0]}}));
    batch.cube("/Box/Child", [1.0, 0.0, 0.0]);
    let before = batch.everything();
    for (path, source) in [(MODEL, MODEL), (PREFAB, MODEL), ("builtin:cone", "builtin:cone")] {
        assert_eq!(
            batch.call("asset.replace", json!({"objects": ["/Box"], "path": path}))["ids"],
            json!([id])
        );
        assert_eq!(batch.get("/Box")["components"], json!({"Transform": pose, "Model": {"source": source}}));
        assert_near(batch.world_position("/Box/Child"), [-1.0, 2.0, 3.0]);
    }
    batch.refuses("asset.replace", json!({"objects": ["/Box"], "path": IMAGE}), &[IMAGE]);
    (0..3).for_each(|_| _ = batch.ask("history.undo"));
    assert_eq!(batch.everything(), before);
}

#[test]
fn a_material_on_the_whole_object_replaces_those_on_its_regions() {
    let project = furnished();
    let mut batch = project.batch();
    assert_eq!(batch.field("/Sail", "Material.regions"), json!({"Skin": MATERIAL}));
    batch.refuses("asset.apply", json!({"objects": ["/Sail"], "path": IMAGE, "region": "skin"}), &["Skin"]);
    batch.refuses("asset.apply", json!({"objects": ["/Sail"], "path": MODEL}), &["neither"]);
    batch.call("asset.apply", json!({"objects": ["/Sail"], "path": IMAGE}));
    assert_eq!(
        [batch.field("/Sail", "Material.source"), batch.field("/Sail", "Material.regions")],
        [json!(IMAGE), json!({})]
    );
}

fn with_lamp_and_camera(model: &mut Value) {
    let light = json!({"KHR_lights_punctual": {"light": 0}});
    model["nodes"] = json!([
        {"name": "Cloth", "mesh": 0, "translation": [0, 5, 0], "scale": [-1, 1, 2], "children": [1, 2]},
        {"name": "Cloth", "mesh": 0, "rotation": [0, 1, 0, 0], "translation": [0, 0, 1], "camera": 0},
        {"name": "Bulb", "extensions": light},
    ]);
    model["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}]);
    model["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 4, "spot": {}}]}});
}

#[test]
fn an_unpacked_model_fills_the_same_space_and_so_does_its_export_brought_back() {
    let project = with_art();
    change_model(&project, with_lamp_and_camera);
    let mut batch = project.batch();
    batch.call("asset.set", json!({"path": MODEL, "values": {"up_axis": "z"}}));
    batch.place(MODEL, "Sail");
    let shape = |batch: &mut crate::support::Batch| {
        let stats = batch.ask("scene.stats");
        let corner = |end: &str| serde_json::from_value::<glam::Vec3>(stats["bounds"][end].clone()).unwrap();
        (stats["triangles"].clone(), (corner("min") * 1e3).round(), (corner("max") * 1e3).round())
    };
    let whole = shape(&mut batch);
    batch.call("asset.unpack", json!({"object": "/Sail"}));
    assert_eq!(
        (batch.names(), shape(&mut batch)),
        (["Sail", "Cloth", "Cloth 2", "Bulb"].map(Into::into).into(), whole.clone())
    );
    assert_eq!(batch.field("/Sail/Cloth/Cloth 2", "Camera.near"), 0.5);
    let light = batch.get("/Sail/Cloth/Bulb")["components"]["Light"].take();
    assert_eq!(
        [&light["kind"], &light["range"], &light["cone_degrees"]],
        [&json!("spot"), &json!(4), &json!(90)]
    );
    batch.refuses("asset.unpack", json!({"object": "/Sail/Cloth"}), &["no nodes"]);
    assert_sound(&mut batch);

    let out = project.outside("trip.glb");
    batch.cube("/Left out", [9.0; 3]);
    assert_eq!(batch.call("asset.export", json!({"out": out, "objects": ["/Sail"]}))["objects"], 4);
    batch.ask("scene.clear");
    assert_eq!(batch.call("asset.import", json!({"source": out}))["copied"], json!(["assets/trip.glb"]));
    batch.place("assets/trip.glb", "Trip");
    assert_eq!(shape(&mut batch), whole);
    batch.call("asset.unpack", json!({"object": "/Trip"}));
    let intensity = batch.field("/Trip/Sail/Cloth/Bulb", "Light.intensity").as_f64().unwrap();
    assert!((intensity / light["intensity"].as_f64().unwrap() - 1.0).abs() < 1e-4);
}

#[test]
fn a_game_carries_its_materials_and_its_converted_models_and_looks_the_same() {
    let project = furnished();
    project.write("art/x.obj", "mtllib x.mtl\nv 0 0 0\nv -1 0 0\nv 0 -1 0\nusemtl m\nf 1 2 3\n");
    project.write("art/x.mtl", "newmtl m\nmap_Kd maps/skin.png\n");
    project.json("asset place art/x.obj");
    project.json("asset set art/x.obj --values scale=3");
    let game = project.json("game export ../game-out")["executable"].as_str().unwrap().to_owned();
    let packed = crate::support::packed_files(&project.outside("game-out"));
    let models = ["models/sail.bin", "models/sail.gltf", "models/sail.gltf.import.json"];
    let expected = [
        &["cloth.material.json", "maps/skin.png"][..],
        &models,
        &["x.obj.converted.glb", "x.obj.import.json"],
    ];
    assert_eq!(packed, expected.concat().iter().map(|it| format!("art/{it}")).collect::<Vec<_>>());

    project.json("view render ../editor.png");
    Run::of(project.command(game).args(["--headless", "--steps", "0", "--screenshot", "../game.png"]))
        .succeeds();
    let picture = |name| image::open(project.outside(name)).unwrap();
    assert!(picture("editor.png") == picture("game.png"));
}
