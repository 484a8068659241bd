//! Assimp's scene as glTF's, in metres and with Y up.

use diorama_assets::gltf::Writer;
use glam::{Mat3, Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::materials::Materials;
use super::{meshes, raw};

/// In the names of the nodes that Assimp adds for the pivots and geometric offsets of FBX.
const PIVOT_MARK: &str = "_$AssimpFbx$_";

pub(super) fn write(scene: &raw::Scene, format: &str) -> Result<Writer, String> {
    let (mut writer, mut materials) = (Writer::default(), Materials::new(scene));
    let mut primitives = Vec::new();
    for source in scene.meshes() {
        let mesh = meshes::read(source)?;
        primitives.push((!mesh.positions.is_empty()).then(|| {
            let mut primitive = writer.primitive(&mesh);
            primitive["material"] = materials.get(source.material(), &mut writer).into();
            primitive
        }));
    }
    let root = scene.root().filter(|_| primitives.iter().any(Option::is_some)).ok_or("it holds no mesh")?;

    // The readers of Collada and 3DS put the file's units and axes into the root.
    let model_from_root = if format == "fbx" { model_from_fbx(scene) } else { root.parent_from_node() };
    let mut pending = vec![(root, model_from_root, None, true)];
    let mut written = FxHashMap::default();
    while let Some((node, parent_from_node, mut parent, is_root)) = pending.pop() {
        if !parent_from_node.is_finite() {
            return Err("the transform of a node is out of range".into());
        }
        let (name, mut carried) = (node.name(), parent_from_node);
        // A node that only Assimp knows passes its transform on to its children.
        if !node.meshes().is_empty() || !is_root && !name.contains(PIVOT_MARK) {
            let name = if is_root { "Mesh".into() } else { name };
            let mut entry = json!({"name": name, "matrix": parent_from_node.to_cols_array()});
            let own = node.meshes().iter().filter_map(|&number| primitives.get(number as usize)?.as_ref());
            let own: Vec<&Value> = own.collect();
            if !own.is_empty() {
                let mesh = || writer.push("meshes", json!({"primitives": own}));
                entry["mesh"] = (*written.entry(node.meshes()).or_insert_with(mesh)).into();
            }
            (parent, carried) = (Some(writer.push_node(parent, entry)), Mat4::IDENTITY);
        }
        pending.extend(
            node.children().rev().map(|child| (child, carried * child.parent_from_node(), parent, false)),
        );
    }
    Ok(writer)
}

/// FBX states which way its axes point, and its unit in centimetres.
fn model_from_fbx(scene: &raw::Scene) -> Mat4 {
    let axis = |name: &str| {
        let sign = scene.setting(&format!("{name}Sign"))?.signum();
        Some(*Vec3::AXES.get(scene.setting(name)? as usize)? * sign)
    };
    let turn =
        (|| Some(Mat3::from_cols(axis("CoordAxis")?, axis("UpAxis")?, axis("FrontAxis")?).transpose()))();
    let turn = turn.filter(|turn| turn.determinant() != 0.0).unwrap_or_default();
    let centimetres = scene.setting("UnitScaleFactor").filter(|unit| unit.is_normal() && *unit > 0.0);
    Mat4::from_mat3(turn * (centimetres.unwrap_or(1.0) / 100.0))
}
