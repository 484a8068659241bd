//! Generated geometry in a GLB: brushes, terrain, scatter and splines.

use std::{collections::BTreeMap, sync::Arc};

use diorama_assets::{AssetError, Assets, ModelAsset, Part, Region};
use diorama_geometry::Mesh;
use diorama_scene::{Handle, Scene};
use diorama_shapes::{Detail, Look, Shapes};
use glam::{Affine3A, Vec3};
use serde_json::json;

use crate::glb::{File, placed};

fn looks<'a>(shapes: &'a Shapes, object: Handle, assets: &'a Assets) -> impl Iterator<Item = Look> + 'a {
    let of_shapes = shapes.of_object(object).map(|(_, shape)| shape);
    of_shapes.flat_map(|shape| {
        shape.pieces(Detail::Full).into_iter().filter_map(|piece| shape.look(piece, assets))
    })
}

impl File {
    /// Each copy of a model is a node of its own, and all share the mesh.
    pub(crate) fn shapes(&mut self, node: usize, object: Handle, shapes: &Shapes, assets: &Assets) {
        for look in looks(shapes, object, assets).filter(|look| look.model.problem.is_none()) {
            let Some(copies) = look.copies else {
                self.model(node, look.model, None, assets);
                continue;
            };
            for pose in copies {
                let copy = self.writer.push_node(Some(node), placed("Copy", pose));
                self.model(copy, look.model.clone(), None, assets);
            }
        }
    }
}

/// What the objects generate as one mesh with a part for each material.
/// `None` if they show nothing.
pub fn merged_glb(
    scene: &Scene,
    objects: &[Handle],
    model_from_world: Affine3A,
    assets: &Assets,
) -> Result<Option<Vec<u8>>, AssetError> {
    let (shapes, mut merged) = (Shapes::of(scene), BTreeMap::<String, (Mesh, Region)>::new());
    for &object in objects {
        let model_from_object = model_from_world * scene.world(object);
        for look in looks(&shapes, object, assets) {
            for (pose, part) in
                look.poses().iter().flat_map(|pose| look.model.parts.iter().map(move |part| (pose, part)))
            {
                let region = &look.model.regions[part.region];
                let (mesh, _) =
                    merged.entry(region.name.clone()).or_insert_with(|| (Mesh::default(), region.clone()));
                append(mesh, &part.mesh, &(model_from_object * *pose * part.model_from_part));
            }
        }
    }
    if merged.is_empty() {
        return Ok(None);
    }
    let (meshes, regions): (Vec<_>, Vec<_>) = merged.into_values().unzip();
    let parts = meshes.into_iter().enumerate().map(|(region, mesh)| Part::new(mesh, region));
    let mut file = File::default();
    let node = file.writer.push_node(None, json!({"name": "Brushes"}));
    file.model(node, Arc::new(ModelAsset::new(parts.collect(), regions)), None, assets);
    file.writer.finish().map(Some)
}

fn append(mesh: &mut Mesh, more: &Mesh, transform: &Affine3A) {
    let (first, for_normals) = (mesh.positions.len() as u32, transform.matrix3.inverse().transpose());
    let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    mesh.positions.extend(more.positions.iter().map(|&position| transform.transform_point3(position)));
    mesh.normals.extend(more.normals.iter().map(|&normal| (for_normals * normal).normalize_or(Vec3::Y)));
    mesh.uvs.extend((0..more.positions.len()).map(|index| more.uvs.get(index).copied().unwrap_or_default()));
    mesh.indices
        .extend(more.indices.chunks(3).flat_map(|corners| order.map(|corner| first + corners[corner])));
}
