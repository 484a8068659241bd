//! Flattens the node tree of the default scene into parts, and lists its nodes.

use std::sync::Arc;

use diorama_geometry::{Aabb, Mesh};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::mesh::Semantic;
use gltf::json::{Index, Material, Node, Root};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::accessors::Buffers;
use super::rigging::Rigging;
use super::{attachments, deform, entry, primitive};
use crate::rig::Deform;
use crate::{AssetError, Part, limits};

/// A material of the file, or `None` for primitives that name none.
pub(super) type MaterialChoice = Option<Index<Material>>;

type BoundedMesh = (Arc<Mesh>, Aabb, Option<Arc<Deform>>);
/// Each node's number with its parent's, parents first.
type Order = Vec<(usize, Option<usize>)>;

/// The parts, the nodes, the material of each region that the parts use, and what moves them.
type Contents = (Vec<Part>, Vec<crate::Node>, Vec<MaterialChoice>, Option<Rigging>);

pub(super) fn parts(root: &Root, json: &Value, buffers: &Buffers) -> Result<Contents, AssetError> {
    let (order, model_from_nodes) = place_nodes(root)?;
    let tops = order
        .iter()
        .rev()
        .filter(|(_, parent)| parent.is_none())
        .map(|&(top, _)| Index::new(top as u32))
        .collect();
    let mut builder = Builder { model_from_nodes, rigging: Rigging::new(root, &order), ..Builder::default() };
    let tops = match root.scene {
        Some(scene) => entry(root, scene, "scene")?.nodes.clone(),
        None => root.scenes.first().map_or(tops, |scene| scene.nodes.clone()),
    };
    let mut pending: Vec<_> = tops.into_iter().rev().map(|top| (top, None)).collect();
    let (mut seen, mut names, mut nodes) = (vec![false; root.nodes.len()], FxHashMap::default(), Vec::new());
    while let Some((index, parent)) = pending.pop() {
        let (node, number) = (entry(root, index, "node")?, index.value());
        if std::mem::replace(&mut seen[number], true) {
            continue;
        }
        let (first_part, model_from_node) = (builder.parts.len(), builder.model_from_nodes[number]);
        builder.add_node(root, buffers, index)?;
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(nodes.len()))));
        nodes.push(crate::Node {
            name: unique_name(node.name.as_deref(), number, &mut names),
            parent,
            parent_from_node: if parent.is_some() { parent_from_node(node) } else { model_from_node },
            model_from_node,
            parts: first_part..builder.parts.len(),
            light: attachments::light(json, number),
            camera: attachments::camera(json, number),
        });
    }
    Ok((builder.parts, nodes, builder.materials, builder.rigging))
}

/// Scenes hold these names after a path, so the rule that makes them is part of the scene format.
fn unique_name(name: Option<&str>, index: usize, uses: &mut FxHashMap<String, usize>) -> String {
    let mut name = plain_name(name, index);
    loop {
        let count = uses.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 {
            return name;
        }
        name = format!("{name} {count}");
    }
}

pub(super) fn plain_name(name: Option<&str>, index: usize) -> String {
    let name = name.map(str::trim).filter(|name| !name.is_empty());
    name.map_or_else(|| format!("node {index}"), |name| name.replace(['/', '\\', ':', '#'], "_"))
}

/// Every node's place in the model: a joint may be outside the scene.
fn place_nodes(root: &Root) -> Result<(Order, Vec<Affine3A>), AssetError> {
    let mut has_parent = vec![false; root.nodes.len()];
    for &child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        entry(root, child, "node")?;
        if std::mem::replace(&mut has_parent[child.value()], true) {
            return Err(AssetError::Damaged(format!("node {} has two parents", child.value())));
        }
    }
    let tops: Vec<Index<Node>> =
        (0..).zip(has_parent).filter(|(_, has)| !has).map(|(n, _)| Index::new(n)).collect();
    let (mut places, mut order) = (vec![None; root.nodes.len()], Vec::new());
    let mut pending: Vec<_> = tops.iter().map(|&top| (top, None, Affine3A::IDENTITY)).collect();
    while let Some((index, parent, model_from_parent)) = pending.pop() {
        order.push((index.value(), parent));
        let node = &root.nodes[index.value()];
        let model_from_node = model_from_parent * parent_from_node(node);
        if !model_from_node.is_finite() {
            return Err(AssetError::Damaged(format!(
                "the transform of node {} is out of range",
                index.value()
            )));
        }
        places[index.value()] = Some(model_from_node);
        pending.extend(
            node.children.iter().flatten().map(|&child| (child, Some(index.value()), model_from_node)),
        );
    }
    let places = places.into_iter().collect::<Option<_>>();
    Ok((order, places.ok_or_else(|| AssetError::damaged("a node is its own ancestor"))?))
}

pub(super) fn parent_from_node(node: &Node) -> Affine3A {
    let (scale, rotation, translation) = scale_rotation_translation(node);
    let composed = || Affine3A::from_scale_rotation_translation(scale, rotation, translation);
    node.matrix.map_or_else(composed, |matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)))
}

pub(super) fn scale_rotation_translation(node: &Node) -> (Vec3, Quat, Vec3) {
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation.0).try_normalize());
    (
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

#[derive(Default)]
struct Builder {
    model_from_nodes: Vec<Affine3A>,
    rigging: Option<Rigging>,
    parts: Vec<Part>,
    materials: Vec<MaterialChoice>,
    regions: FxHashMap<MaterialChoice, usize>,
    /// By mesh and primitive, for the nodes that do not deform theirs.
    shared: FxHashMap<(usize, usize), Vec<BoundedMesh>>,
    primitives_placed: usize,
    vertices: usize,
    triangles: usize,
}

impl Builder {
    fn add_node(&mut self, root: &Root, buffers: &Buffers, index: Index<Node>) -> Result<(), AssetError> {
        let node = &root.nodes[index.value()];
        let Some(mesh_index) = node.mesh else { return Ok(()) };
        let mesh = entry(root, mesh_index, "mesh")?;
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let joints = match node.skin {
            Some(skin) => {
                Some(deform::joint_matrices(entry(root, skin, "skin")?, &self.model_from_nodes, buffers)?)
            }
            None => None,
        };
        self.primitives_placed += mesh.primitives.len();
        AssetError::check_limit(self.primitives_placed, limits::PARTS, "parts")?;

        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let joints =
                joints.as_deref().filter(|_| primitive::attribute(primitive, Semantic::Joints(0)).is_some());
            let key = (joints.is_none() && node.weights.is_none()).then_some((mesh_index.value(), number));
            let built = match key.and_then(|key| self.shared.get(&key)) {
                Some(built) => built.clone(),
                None => self.keep(primitive::meshes(primitive, buffers, weights, joints)?, key)?,
            };
            let Some((mesh, ..)) = built.first() else { continue };
            // Points count as well, as they cost as much time wherever vertices are walked.
            self.triangles += mesh.triangle_count().max(mesh.positions.len() / 3);
            AssetError::check_limit(self.triangles, limits::TRIANGLES, "triangles")?;
            // Joints place a skinned mesh; its own node does not.
            let model_from_part =
                if joints.is_some() { Affine3A::IDENTITY } else { self.model_from_nodes[index.value()] };
            let region = *self.regions.entry(primitive.material).or_insert_with(|| {
                self.materials.push(primitive.material);
                self.materials.len() - 1
            });
            for (place, (mesh, mesh_bounds, deform)) in built.into_iter().enumerate() {
                let part = Part { mesh, mesh_bounds, model_from_part, region, is_stand_in: place > 0 };
                if let Some(rigging) = &mut self.rigging {
                    rigging.add_part((root, buffers), index.value(), (&part, deform), joints.is_some())?;
                }
                self.parts.push(part);
            }
        }
        Ok(())
    }

    fn keep(
        &mut self,
        (meshes, deform): (Vec<Mesh>, Option<Deform>),
        key: Option<(usize, usize)>,
    ) -> Result<Vec<BoundedMesh>, AssetError> {
        self.vertices += meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>();
        self.vertices += deform.iter().flat_map(|deform| &deform.targets).map(Vec::len).sum::<usize>();
        AssetError::check_limit(self.vertices, limits::VERTICES, "vertices")?;
        let mut deform = deform.map(Arc::new);
        let built: Vec<_> = meshes
            .into_iter()
            .map(Arc::new)
            .map(|mesh| (mesh.clone(), mesh.bounds(), deform.take()))
            .collect();
        if let Some(key) = key {
            self.shared.insert(key, built.clone());
        }
        Ok(built)
    }
}
