//! Art on its way in and out of a project, and the project's files.

mod background;
mod corpus;
mod files;
mod importing;
mod moving;
mod placing;
mod repairing;

use std::{collections::BTreeMap, fs, io::Cursor};

use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Client, Sandbox, files_under};

const OTHER: &str = "scenes/other.scene.json";
const PREFAB: &str = "prefabs/lamp.prefab.json";
const MODEL: &str = "art/models/sail.gltf";
const IMAGE: &str = "art/maps/skin.png";
const MATERIAL: &str = "art/cloth.material.json";

fn png(red: u8) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 2, Rgba([red, 0, 0, 255])).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A project with [`MODEL`], a triangle on the node Cloth whose region Skin shows [`IMAGE`].
fn with_art() -> Sandbox {
    let project = Sandbox::empty();
    project.write_triangle(MODEL, [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
    project.write(IMAGE, png(200));
    change_model(&project, |model| {
        model["nodes"][0]["name"] = "Cloth".into();
        model["meshes"][0]["primitives"][0]["material"] = 0.into();
        model["materials"] =
            json!([{"name": "Skin", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        (model["textures"], model["images"]) = (json!([{"source": 0}]), json!([{"uri": "../maps/skin.png"}]));
    });
    project
}

fn change_model(project: &Sandbox, change: impl FnOnce(&mut Value)) {
    let mut model = serde_json::from_str(&project.read(MODEL)).unwrap();
    change(&mut model);
    project.write(MODEL, model.to_string());
}

/// [`with_art`], used in every way that there is, by the main scene, [`OTHER`], [`PREFAB`] and [`MATERIAL`].
fn furnished() -> Sandbox {
    let project = with_art();
    let mut batch = project.batch();
    batch.call("asset.new_material", json!({"path": MATERIAL}));
    batch.call("asset.set", json!({"path": MATERIAL, "values": {"base_color_map": IMAGE}}));
    batch.call("asset.set", json!({"path": MODEL, "values": {"scale": 2}}));
    batch.place(MODEL, "Sail");
    batch.call("asset.apply", json!({"objects": ["/Sail"], "path": MATERIAL, "region": "Skin"}));
    batch.place(MODEL, "Lamp");
    batch.call("prefab.create", json!({"object": "/Lamp", "path": PREFAB}));
    batch.call("scene.new", json!({"path": OTHER}));
    batch.place(&format!("{MODEL}#Cloth"), "Piece");
    batch.place(PREFAB, "Lamp");
    batch.call("asset.apply", json!({"objects": ["/Lamp"], "path": IMAGE}));
    batch.finish().succeeds();
    project
}

/// The bytes of each file that git would see.
fn contents(project: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let files = files_under(&project.root).into_iter().filter(|file| !file.starts_with(".diorama"));
    files.map(|file| (file.clone(), fs::read(project.root.join(file)).unwrap())).collect()
}

#[track_caller]
fn assert_sound(client: &mut impl Client) {
    assert_eq!(client.ask("project.check")["problems"], json!([]));
    assert_eq!(client.ask("asset.broken")["broken"], json!([]));
}
