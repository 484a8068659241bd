//! Decodes the Draco meshes of a glTF file, and leaves the rest of it as it is.
//!
//! Assimp sees one mesh at a time, with every attribute but the positions passed off as a set of colours. It
//! hands those back untouched, where it would flip UVs and turn skin weights into bones.

use diorama_assets::gltf::{DRACO, Writer};
use serde_json::{Value, json};

use super::raw;

const FLOAT: u64 = 5126;
const UNSIGNED_SHORT: u64 = 5123;
/// Assimp 5 loses the indices of a Draco mesh unless they are narrower than 32 bits.
const MOST_VERTICES: usize = 1 << 16;
/// Assimp keeps this many sets of colours.
const MOST_ATTRIBUTES: usize = 8;
const DAMAGED: &str = "a Draco mesh does not match its description";

pub(super) fn decode(json: &[u8], buffers: &[&[u8]]) -> Result<Writer, String> {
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
    let names = compressed["attributes"].as_object().ok_or(DAMAGED)?.keys();
    let is_used = |name: &&String| !matches!(name.as_str(), "POSITION" | "TANGENT") && !name.starts_with('_');
    let names: Vec<&String> = names.filter(is_used).collect();
    if names.len() > MOST_ATTRIBUTES {
        return Err(format!("a Draco mesh has more than the limit of {MOST_ATTRIBUTES} attributes"));
    }
    let positions = &writer.json["accessors"][index(&primitive["attributes"]["POSITION"]).ok_or(DAMAGED)?];
    if index(&positions["count"]).is_none_or(|count| count > MOST_VERTICES) {
        return Err(format!(
            "a Draco mesh has more than the limit of {MOST_VERTICES} vertices; without compression it may have more"
        ));
    }
    let glb = disguise(primitive, compressed, &names, writer).ok_or(DAMAGED)?;
    let scene = raw::Scene::read("glb", &glb, None)?;
    let mesh = scene.meshes().next().ok_or(DAMAGED)?;

    for (set, name) in names.into_iter().enumerate() {
        let accessor = &writer.json["accessors"][index(&primitive["attributes"][name]).ok_or(DAMAGED)?];
        let width = accessor["type"].as_str().and_then(|shape| shape.strip_prefix("VEC")?.parse().ok());
        let width: usize = width.unwrap_or(1).clamp(1, 4);
        let mut values: Vec<f32> =
            mesh.colors(set).iter().flat_map(|value| value.to_array().into_iter().take(width)).collect();
        if accessor["normalized"] == true && values.iter().any(|value| value.abs() > 1.0) {
            let one = match accessor["componentType"].as_u64() {
                Some(5120) => 127.0,
                Some(5121) => 255.0,
                Some(5122) => 32767.0,
                _ => 65535.0,
            };
            values.iter_mut().for_each(|value| *value /= one);
        }
        primitive["attributes"][name] = if name.starts_with("JOINTS") {
            let joints: Vec<u8> = values.iter().flat_map(|&joint| (joint as u16).to_le_bytes()).collect();
            let (view, count) = (writer.view(&joints), values.len() / 4);
            writer.push(
                "accessors",
                json!({"bufferView": view, "componentType": UNSIGNED_SHORT, "count": count, "type": "VEC4"}),
            )
        } else {
            writer.floats(&values, width)
        }
        .into();
    }
    let positions: Vec<f32> = mesh.positions().iter().flat_map(|position| position.to_array()).collect();
    primitive["attributes"]["POSITION"] = writer.floats(&positions, 3).into();
    let indices: Vec<u32> = mesh.faces().filter(|face| face.len() == 3).flatten().copied().collect();
    (primitive["indices"], primitive["mode"]) = (writer.indices(&indices).into(), 4.into());
    Ok(())
}

/// A GLB of this primitive alone, in which the attributes called `names` are colours.
fn disguise(primitive: &Value, compressed: &Value, names: &[&String], file: &Writer) -> Option<Vec<u8>> {
    let view = &file.json["bufferViews"][index(&compressed["bufferView"])?];
    let bytes = file.binary.get(index(&view["byteOffset"])?..)?.get(..index(&view["byteLength"])?)?;
    let mut single = Writer::default();
    let view = single.view(bytes);
    let mut redeclare = |accessor: &Value, component: u64| {
        let old = &file.json["accessors"][index(accessor)?];
        Some(single.push(
            "accessors",
            json!({"componentType": component, "count": old["count"], "type": old["type"]}),
        ))
    };
    let (mut accessors, mut ids) = (json!({}), json!({}));
    let colors = names.iter().enumerate().map(|(set, name)| (name.as_str(), format!("COLOR_{set}")));
    for (name, disguised) in std::iter::once(("POSITION", "POSITION".to_owned())).chain(colors) {
        accessors[&disguised] = redeclare(&primitive["attributes"][name], FLOAT)?.into();
        ids[&disguised] = compressed["attributes"][name].clone();
    }
    let indices = redeclare(&primitive["indices"], UNSIGNED_SHORT)?;
    let extensions = json!({DRACO: {"bufferView": view, "attributes": ids}});
    let only = json!({"attributes": accessors, "indices": indices, "extensions": extensions});
    let mesh = single.push("meshes", json!({"primitives": [only]}));
    single.push_node(None, json!({"mesh": mesh}));
    single.uses_extension(DRACO);
    single.push("extensionsRequired", DRACO.into());
    single.finish().ok()
}
