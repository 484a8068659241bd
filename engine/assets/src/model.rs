use std::sync::{Arc, OnceLock};

use diorama_geometry::{Aabb, Mesh, Ray, RayHit};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use crate::rig::Rig;
use crate::settings::GeneratedCollider;
use crate::{AssetError, Detail, Node, SurfaceMaterial};

/// A loaded model, at its rest pose.
#[derive(Debug, Default)]
pub struct ModelAsset {
    pub parts: Vec<Part>,
    pub regions: Vec<Region>,
    /// Parents come first. Empty for a built-in shape, and for one node of a model.
    pub nodes: Vec<Node>,
    /// Indices into `nodes`, made when first needed: an unpacked model asks for every one.
    pub(crate) nodes_by_name: OnceLock<FxHashMap<String, usize>>,
    /// What its import settings ask it to be placed with.
    pub collider: GeneratedCollider,
    /// Tight, in model space. Empty for a model with no parts.
    pub bounds: Aabb,
    pub triangle_count: usize,
    pub detail: Detail,
    /// `None` if nothing in it can move, and for one node of a model.
    pub rig: Option<Arc<Rig>>,
    /// Every project file that the model was read from, its own first.
    pub files: Vec<String>,
    /// Those of `files` that a game does without, given [`Assets::converted`](crate::Assets::converted).
    pub converted_from: Vec<String>,
    /// Set on a placeholder: the file that failed, the cause, and what to try.
    pub problem: Option<String>,
    /// What was left out of a model that loaded.
    pub warnings: Vec<String>,
}

/// One mesh, placed in its model.
#[derive(Clone, Debug)]
pub struct Part {
    /// Has normals. Points and lines give a mesh with no triangles, which only adds to the bounds.
    pub mesh: Arc<Mesh>,
    /// The mesh's own bounds, before `model_from_part`.
    pub mesh_bounds: Aabb,
    pub model_from_part: Affine3A,
    /// An index into the model's regions.
    pub region: usize,
    /// Whether it only shows the points or lines of the part before it. It has no triangles to count or collide with.
    pub is_stand_in: bool,
}

impl Part {
    /// At the model's origin.
    pub fn new(mesh: Mesh, region: usize) -> Part {
        let mesh_bounds = mesh.bounds();
        Part {
            mesh: Arc::new(mesh),
            mesh_bounds,
            model_from_part: Affine3A::IDENTITY,
            region,
            is_stand_in: false,
        }
    }
}

/// The parts of a model that share a material.
#[derive(Clone, Debug)]
pub struct Region {
    /// Unique within the model.
    pub name: String,
    pub material: SurfaceMaterial,
}

impl ModelAsset {
    pub fn new(parts: Vec<Part>, regions: Vec<Region>) -> Self {
        let triangle_count =
            parts.iter().filter(|part| !part.is_stand_in).map(|part| part.mesh.triangle_count()).sum();
        let mut model = Self { parts, regions, triangle_count, ..Self::default() };
        model.bounds = model.bounds_of_vertices(&Affine3A::IDENTITY);
        model
    }

    /// Moves everything in it.
    pub(crate) fn transform(&mut self, new_from_old: &Affine3A) {
        for part in &mut self.parts {
            part.model_from_part = *new_from_old * part.model_from_part;
        }
        if let Some(rig) = self.rig.as_mut().map(Arc::make_mut) {
            rig.model_from_file = *new_from_old * rig.model_from_file;
        }
        for node in &mut self.nodes {
            node.model_from_node = *new_from_old * node.model_from_node;
            if node.parent.is_none() {
                node.parent_from_node = node.model_from_node;
            }
        }
        self.bounds = self.bounds_of_vertices(&Affine3A::IDENTITY);
    }

    /// The meshes of one node, without those of its children, in the node's own space.
    pub(crate) fn only_node(&self, name: &str) -> Result<Self, AssetError> {
        let by_name = self
            .nodes_by_name
            .get_or_init(|| self.nodes.iter().map(|node| node.name.clone()).zip(0..).collect());
        let node = &self.nodes[*by_name.get(name).ok_or_else(|| AssetError::UnknownNode(name.into()))?];
        let mut parts = self.parts[node.parts.clone()].to_vec();
        let mut used: Vec<usize> = parts.iter().map(|part| part.region).collect();
        used.sort_unstable();
        used.dedup();
        for part in &mut parts {
            // Only a skinned mesh is anywhere but at its node.
            let moved = Some(node.model_from_node.inverse() * part.model_from_part);
            let moved =
                moved.filter(|moved| part.model_from_part != node.model_from_node && moved.is_finite());
            part.model_from_part = moved.unwrap_or_default();
            part.region = used.partition_point(|&region| region < part.region);
        }
        let mut only = Self {
            collider: self.collider,
            files: self.files.clone(),
            converted_from: self.converted_from.clone(),
            warnings: self.warnings.clone(),
            ..Self::new(parts, used.iter().map(|&region| self.regions[region].clone()).collect())
        };
        if !self.detail.errors.is_empty() {
            only.detail = Detail::of(&only);
        }
        Ok(only)
    }

    /// The smallest box around the model's transformed vertices.
    pub fn tight_bounds(&self, world_from_model: &Affine3A) -> Aabb {
        // Under scales and quarter turns the box itself stays tight, whatever the vertex count.
        let rows = world_from_model.matrix3.transpose().to_cols_array_2d();
        if rows.iter().all(|row| row.iter().filter(|&&value| value != 0.0).count() <= 1) {
            self.bounds.transformed(world_from_model)
        } else {
            self.bounds_of_vertices(world_from_model)
        }
    }

    fn bounds_of_vertices(&self, world_from_model: &Affine3A) -> Aabb {
        Aabb::from_points(self.parts.iter().filter(|part| !part.is_stand_in).flat_map(|part| {
            let world_from_part = *world_from_model * part.model_from_part;
            part.mesh.positions.iter().map(move |&position| world_from_part.transform_point3(position))
        }))
    }

    /// All triangles in model space, counter-clockwise from outside.
    pub fn collision_mesh(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::with_capacity(self.triangle_count));
        for part in self.parts.iter().filter(|part| !part.is_stand_in && part.mesh.triangle_count() > 0) {
            let first = vertices.len() as u32;
            let mirrored = part.model_from_part.matrix3.determinant() < 0.0;
            vertices.extend(part.mesh.positions.iter().map(|&p| part.model_from_part.transform_point3(p)));
            triangles.extend(
                part.mesh.indices.as_chunks().0.iter().map(|&[a, b, c]| {
                    if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index)
                }),
            );
        }
        (vertices, triangles)
    }

    /// The nearest triangle along a ray in model space.
    pub fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        self.raycast_placed(ray, &Affine3A::IDENTITY)
    }

    /// The nearest triangle along a ray in world space.
    pub fn raycast_placed(&self, ray: &Ray, world_from_model: &Affine3A) -> Option<RayHit> {
        self.nearest_part(ray, world_from_model).map(|(_, hit)| hit)
    }

    /// The name of the region that a ray in world space meets first.
    pub fn region_along(&self, ray: &Ray, world_from_model: &Affine3A) -> Option<&str> {
        self.nearest_part(ray, world_from_model).map(|(part, _)| self.regions[part.region].name.as_str())
    }

    fn nearest_part(&self, ray: &Ray, world_from_model: &Affine3A) -> Option<(&Part, RayHit)> {
        let hits = self.parts.iter().filter_map(|part| {
            let world_from_part = *world_from_model * part.model_from_part;
            ray.hit_box(&part.mesh_bounds.transformed(&world_from_part))?;
            Some((part, part.mesh.raycast(ray, &world_from_part)?))
        });
        hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }
}
