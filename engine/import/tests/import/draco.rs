use diorama_assets::gltf::{DRACO, Writer};
use diorama_import::assimp::convert_here;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
    PointIndex,
};
use glam::Vec3;
use serde_json::json;

use crate::formats::model_of;

/// A compressed flat grid with `side` vertices a metre apart along each edge.
fn grid(side: u32) -> Writer {
    let count = (side * side) as usize;
    let positions: Vec<f32> =
        (0..side * side).flat_map(|it| [(it % side) as f32, (it / side) as f32, 0.0]).collect();
    let (mut mesh, mut attribute) = (Mesh::new(), PointAttribute::new());
    attribute.init(GeometryAttributeType::Position, 3, DataType::Float32, false, count);
    attribute.buffer_mut().update_f32s_le(0, &positions);
    mesh.set_num_points(count);
    mesh.add_attribute(attribute);
    for corner in (0..side * (side - 1)).filter(|it| it % side != side - 1) {
        mesh.add_face([corner, corner + 1, corner + side].map(PointIndex));
        mesh.add_face([corner + 1, corner + side + 1, corner + side].map(PointIndex));
    }
    let (mut encoder, mut bytes, mut file) = (MeshEncoder::new(), EncoderBuffer::new(), Writer::default());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut bytes).unwrap();

    let compressed = json!({"bufferView": file.view(bytes.data()), "attributes": {"POSITION": 0}});
    let accessor = file.push("accessors", json!({"componentType": 5126, "count": count, "type": "VEC3"}));
    let primitive = json!({"attributes": {"POSITION": accessor}, "extensions": {DRACO: compressed}});
    let mesh = file.push("meshes", json!({"primitives": [primitive]}));
    file.push_node(None, json!({"mesh": mesh}));
    file.push("extensionsRequired", DRACO.into());
    file
}

#[test]
fn a_mesh_with_more_vertices_than_16_bits_count_is_decoded_whole() {
    let model = model_of("grid.glb", grid(300).finish().unwrap());
    assert_eq!((&model.problem, model.triangle_count), (&None, 2 * 299 * 299));
    assert_eq!(model.bounds.max, Vec3::new(299.0, 299.0, 0.0));
    assert!(model.parts[0].mesh.triangles().all(|[a, b, c]| (b - a).cross(c - a) == Vec3::Z));
}

#[test]
fn a_mesh_that_claims_too_many_vertices_is_refused_with_the_limit() {
    let mut file = grid(2);
    file.json["accessors"][0]["count"] = 20_000_001.into();
    let refusal = convert_here("gltf", &[file.json.to_string().as_bytes(), &file.binary]).unwrap_err();
    assert!(refusal.contains("limit of 20000000 vertices"), "{refusal}");
}

#[test]
fn corrupt_data_is_an_error_or_some_mesh_and_never_a_panic() {
    let (file, mut random) = (grid(6), fastrand::Rng::with_seed(5));
    let (json, mut refused) = (file.json.to_string(), 0);
    for _ in 0..500 {
        let mut bytes = file.binary.clone();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(..file.binary.len())] = random.u8(..);
        }
        refused += usize::from(convert_here("gltf", &[json.as_bytes(), &bytes]).is_err());
    }
    assert!((1..500).contains(&refused), "{refused} were refused");
}
