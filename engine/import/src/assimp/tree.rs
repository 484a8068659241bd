//! Assimp's scene as glTF's, in metres and with Y up.

use diorama_assets::gltf::Writer;
use glam::{Mat3, Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::materials::Materials;
use super::{meshes, motion, raw};

/// In the names of the nodes that Assimp adds for the pivots and geometric offsets of FBX.
const PIVOT_MARK: &str = "_$AssimpFbx$_";

pub(super) fn write(scene: &raw::Scene, format: &str) -> Result<Writer, String> {
    let (mut writer, mut materials) = (Writer::default(), Materials::new(scene));
    let (mut primitives, mut skin) = (Vec::new(), motion::Skin::default());
    for source in scene.meshes() {
        let influences = skin.influences(source);
        let (mesh, kept) = meshes::read(source, &influences)?;
        primitives.push((!mesh.positions.is_empty()).then(|| {
            let mut primitive = writer.primitive(&mesh);
            motion::add_to_primitive(&mut primitive, source, &kept, &influences, &mut writer);
            primitive["material"] = materials.get(source.material(), &mut writer).into();
            primitive
        }));
    }
    let is_animated = scene.animations().next().is_some();
    let root = scene
        .root()
        .filter(|_| is_animated || primitives.iter().any(Option::is_some))
        .ok_or("it holds no mesh")?;

    // The readers of Collada and 3DS put the file's units and axes into the root.
    let model_from_root = if format == "fbx" { model_from_fbx(scene) } else { root.parent_from_node() };
    let mut pending = vec![(root, model_from_root, None, true)];
    let (mut written, mut by_name, mut target_counts) =
        (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    while let Some((node, parent_from_node, mut parent, is_root)) = pending.pop() {
        if !parent_from_node.is_finite() {
            return Err("the transform of a node is out of range".into());
        }
        let (name, mut carried) = (node.name(), parent_from_node);
        // A node that only Assimp knows passes its transform on to its children, unless keys would replace theirs.
        if is_animated || !node.meshes().is_empty() || !is_root && !name.contains(PIVOT_MARK) {
            let name = if is_root { "Mesh".into() } else { name };
            let mut entry = json!({"name": name, "matrix": parent_from_node.to_cols_array()});
            let own = node.meshes().iter().filter_map(|&number| primitives.get(number as usize)?.as_ref());
            let own: Vec<&Value> = own.collect();
            if !own.is_empty() {
                let mesh = || writer.push("meshes", json!({"primitives": own}));
                entry["mesh"] = (*written.entry(node.meshes()).or_insert_with(mesh)).into();
            }
            if own.iter().any(|primitive| primitive["attributes"].get("JOINTS_0").is_some()) {
                entry["skin"] = 0.into();
            }
            let targets = own.iter().filter_map(|primitive| primitive["targets"].as_array()).map(Vec::len);
            target_counts.extend(targets.max().map(|count| (node.name(), count)));
            let number = writer.push_node(parent, entry);
            by_name.entry(node.name()).or_insert(number);
            (parent, carried) = (Some(number), Mat4::IDENTITY);
        }
        pending.extend(
            node.children().rev().map(|child| (child, carried * child.parent_from_node(), parent, false)),
        );
    }
    skin.write(&by_name, &mut writer)?;
    motion::write_animations(scene, &by_name, &target_counts, &mut writer);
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
