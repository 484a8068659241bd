//! Images and material files laid on models, and models that arrive late.

use std::sync::{Arc, mpsc};

use serde_json::json;

use crate::level::{GPU, Level, MIDDLE, strip};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn write_unlit(level: &Level, path: &str, mut fields: serde_json::Value) {
    (fields["format"], fields["version"], fields["unlit"]) =
        ("diorama-material".into(), 1.into(), true.into());
    level.write(path, fields);
}

#[test]
fn a_region_shows_its_own_material_then_the_objects_then_the_models() {
    let mut level = Level::new();
    let unlit = json!({"name": "Skin", "extensions": {"KHR_materials_unlit": {}}});
    level.write_square("square.gltf", unlit, &[strip(&[GREEN])]);
    write_unlit(&level, "red.material.json", json!({"base_color": [1, 0, 0]}));
    write_unlit(&level, "green.material.json", json!({"base_color_map": "square.gltf.0.png"}));
    let square = level.add(json!({"Model": {"source": "square.gltf"}}));
    assert_eq!(level.picture()[MIDDLE].0, [255; 4]);

    let regions = json!({"Other": "green.material.json"});
    level.set(square, json!({"Material": {"source": "red.material.json", "regions": regions}}));
    assert_eq!(level.picture()[MIDDLE].0, RED);
    assert_eq!(level.renderer.stats().asset_bytes_uploaded, 0, "the meshes are shared");
    let regions = json!({"Skin": "green.material.json"});
    level.set(square, json!({"Material": {"source": "red.material.json", "regions": regions}}));
    assert_eq!(level.picture()[MIDDLE].0, GREEN);

    write_unlit(&level, "green.material.json", json!({"base_color": [0, 0, 1]}));
    assert_eq!(level.picture()[MIDDLE].0, [0, 0, 255, 255]);
}

#[test]
fn an_image_too_large_for_the_adapter_is_drawn_with_a_notice() {
    let mut level = Level::new();
    let limits = wgpu::Limits { max_texture_dimension_2d: 64, ..GPU.device.limits() };
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    level.write_square("square.gltf", json!({}), &[strip(&[GREEN; 100])]);
    level.add(json!({"Model": {"source": "square.gltf"}, "Material": {"source": "square.gltf.0.png"}}));

    let (mut renderer, target) =
        (diorama_render::Renderer::new(&device, &queue), diorama_render::Target::new(&device, 64, 64, 1));
    renderer.sync(&level.scene, &level.assets);
    renderer.render(&target, &level.view, &Default::default());
    let [red, green, ..] = target.read_pixels(&device, &queue).unwrap()[MIDDLE].0;
    assert!(green > red.saturating_mul(2), "{red}, {green}");
    assert!(level.assets.take_notices()[0].message.contains("100×1 pixels"));
}

#[test]
fn in_the_background_a_model_appears_when_it_arrives_and_is_freed_after_its_last_object() {
    let (mut level, (arrived, arrivals)) = (Level::new(), mpsc::channel());
    level.assets.on_arrival(move || _ = arrived.send(()));
    level.renderer.load_in_background();
    level.write_square("square.gltf", json!({}), &[]);
    let square = level.add(json!({"Model": {"source": "square.gltf"}}));
    level.sync();
    arrivals.recv().unwrap();
    assert_eq!(level.frame().triangles_drawn, 2);

    let model = Arc::downgrade(&level.assets.model("square.gltf"));
    for shape in ["builtin:cube", "builtin:cone"] {
        level.set(square, json!({"Model": {"source": shape}}));
        level.sync();
    }
    assert!(model.upgrade().is_none());
}
