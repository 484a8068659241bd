//! Decodes the Draco meshes of a glTF file, and leaves the rest of it as it is.

use diorama_assets::{
    gltf::{DRACO, Writer},
    limits,
};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use serde_json::{Value, json};

const UNSIGNED_SHORT: u64 = 5123;
const DAMAGED: &str = "a Draco mesh does not match its description";

pub(crate) fn decode(json: &[u8], buffers: &[&[u8]]) -> Result<Writer, String> {
    let json = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    let mut writer = Writer { json, binary: Vec::new() };
    let starts: Vec<_> = buffers.iter().map(|buffer| writer.bytes(buffer) as u64).collect();
    for view in entries(&mut writer.json["bufferViews"]) {
        let start =
            index(&view["buffer"]).and_then(|buffer| starts.get(buffer)).ok_or("a buffer does not exist")?;
        view["byteOffset"] = start.saturating_add(view["byteOffset"].as_u64().unwrap_or(0)).into();
        view["buffer"] = 0.into();
    }
    let mut meshes = writer.json["meshes"].take();
    for primitive in entries(&mut meshes).flat_map(|mesh| entries(&mut mesh["primitives"])) {
        let extensions = primitive.get_mut("extensions").and_then(Value::as_object_mut);
        if let Some(compressed) = extensions.and_then(|all| all.shift_remove(DRACO)) {
            decode_primitive(primitive, &compressed, &mut writer)?;
        }
    }
    writer.json["meshes"] = meshes;
    for list in ["extensionsUsed", "extensionsRequired"] {
        if let Some(Value::Array(names)) = writer.json.get_mut(list) {
            names.retain(|name| name != DRACO);
        }
    }
    Ok(writer)
}

fn entries(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten().filter(|entry| entry.is_object())
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn decode_primitive(primitive: &mut Value, compressed: &Value, writer: &mut Writer) -> Result<(), String> {
    let stated = |accessor: &Value| index(&writer.json["accessors"][index(accessor)?]["count"]);
    if stated(&primitive["attributes"]["POSITION"]).ok_or(DAMAGED)? > limits::VERTICES {
        return Err(format!("a Draco mesh has more than the limit of {} vertices", limits::VERTICES));
    }
    let mesh = decode_mesh(compressed_bytes(compressed, writer).ok_or(DAMAGED)?)?;

    let is_used = |(name, _): &(&String, &Value)| *name != "TANGENT" && !name.starts_with('_');
    for (name, id) in compressed["attributes"].as_object().ok_or(DAMAGED)?.iter().filter(is_used) {
        let id = id.as_u64().and_then(|id| id.try_into().ok());
        let attribute = id.and_then(|id| mesh.attribute_by_unique_id(id)).ok_or(DAMAGED)?;
        let accessor = &writer.json["accessors"][index(&primitive["attributes"][name]).ok_or(DAMAGED)?];
        let width = usize::from(attribute.num_components()).clamp(1, 4);
        let mut values = attribute.read_f32s(mesh.num_points(), width);
        if accessor["normalized"] == true {
            let one = match attribute.data_type() {
                DataType::Int8 => 127.0,
                DataType::Uint8 => 255.0,
                DataType::Int16 => 32767.0,
                DataType::Uint16 => 65535.0,
                _ => 1.0,
            };
            values.iter_mut().for_each(|value| *value = (*value / one).max(-1.0));
        }
        let decoded = if name.starts_with("JOINTS") {
            let joints: Vec<u8> = values.iter().flat_map(|&joint| (joint as u16).to_le_bytes()).collect();
            let (view, count) = (writer.view(&joints), values.len() / 4);
            writer.push(
                "accessors",
                json!({"bufferView": view, "componentType": UNSIGNED_SHORT, "count": count, "type": "VEC4"}),
            )
        } else {
            writer.floats(&values, width)
        };
        primitive["attributes"][name] = decoded.into();
    }
    let indices: Vec<u32> = mesh.faces().iter().flatten().map(|point| point.0).collect();
    (primitive["indices"], primitive["mode"]) = (writer.indices(&indices).into(), 4.into());
    Ok(())
}

fn compressed_bytes<'a>(compressed: &Value, file: &'a Writer) -> Option<&'a [u8]> {
    let view = &file.json["bufferViews"][index(&compressed["bufferView"])?];
    file.binary.get(index(&view["byteOffset"])?..)?.get(..index(&view["byteLength"])?)
}

fn decode_mesh(bytes: &[u8]) -> Result<Mesh, String> {
    let mut most = DecodeLimits::default();
    (most.max_points, most.max_faces) = (limits::VERTICES as u64, limits::TRIANGLES as u64);
    most.max_decoded_bytes = limits::FILE_BYTES;
    let mut mesh = Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(most), &mut mesh);
    decoded.map(|()| mesh).map_err(|error| format!("a Draco mesh cannot be decoded: {error}"))
}
