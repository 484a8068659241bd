//! One brush with its cutters taken out, as meshes and as a solid.

use std::{any::Any, collections::BTreeMap, sync::OnceLock};

use diorama_assets::Assets;
use diorama_components::{BrushFace, BrushRole};
use diorama_geometry::{Aabb, Mesh, Ray, RayHit};
use diorama_scene::AssetRef;
use glam::{DAffine3, DVec3};

use super::{Plane, Polygon, Polyhedron, boolean, cutting::Block, uv};
use crate::{Look, PieceKey, Shape, Solid, materials};

/// A cutter's face this near to a brush's, in metres, is meant to be flush with it.
const FLUSH: f64 = 2e-4;

pub(super) struct Carved {
    block: Block,
    cutters: Vec<Block>,
    /// `None` if nothing cuts into it after all.
    remains: OnceLock<Option<Vec<Facet>>>,
}

/// Convex, flat and counter-clockwise from outside.
#[derive(Clone)]
struct Facet {
    corners: Vec<DVec3>,
    normal: DVec3,
    /// The cutter that made it, if one did.
    cutter: Option<usize>,
    /// Which face of that cutter or of the brush it lies on.
    face: usize,
}

impl Carved {
    pub fn new(block: Block, cutters: Vec<Block>) -> Carved {
        Carved { block, cutters, remains: OnceLock::new() }
    }

    /// A cutter in the brush's space, with its flush faces moved clear so that no film is left over a hole.
    /// `None` if it only touches the brush.
    fn bite(&self, cutter: &Block) -> Option<Polyhedron> {
        let (solid, own_from_cutter) = (&self.block.solid, self.block.world.inverse() * cutter.world);
        let plane = |face: &BrushFace| {
            let plane = Plane::of(face.plane)?.transformed(&own_from_cutter)?;
            let heights = || solid.vertices.iter().map(|&vertex| plane.height_of(vertex));
            let clears = heights().all(|height| height < FLUSH);
            heights()
                .any(|height| height < -FLUSH)
                .then(|| plane.pushed(if clears { 100.0 * FLUSH } else { 0.0 }))
        };
        Polyhedron::new(&cutter.brush.faces.values().map(plane).collect::<Option<Vec<_>>>()?).ok()
    }

    fn remains(&self) -> Option<&Vec<Facet>> {
        let carve = || {
            let bites: Vec<(usize, Polyhedron)> = self
                .cutters
                .iter()
                .enumerate()
                .filter_map(|(index, it)| Some((index, self.bite(it)?)))
                .collect();
            bites.first()?;
            let own = self.block.solid.polygons.iter().map(|polygon| (None, polygon.face, polygon.plane));
            let made = bites.iter().flat_map(|(index, bite)| {
                bite.polygons.iter().map(|polygon| (Some(*index), polygon.face, polygon.plane.flipped()))
            });
            let sources: Vec<(Option<usize>, usize, Plane)> = own.chain(made).collect();
            let facet = |corners @ [a, b, c]: [DVec3; 3]| {
                let misfit = |plane: &Plane| {
                    let is_reversed = plane.normal.dot((b - a).cross(c - a)) < 0.0;
                    let gaps = corners.map(|corner| plane.height_of(corner).abs());
                    gaps.iter().sum::<f64>() + if is_reversed { FLUSH } else { 0.0 }
                };
                let &(cutter, face, plane) =
                    sources.iter().min_by(|a, b| misfit(&a.2).total_cmp(&misfit(&b.2)))?;
                Some(Facet { corners: corners.into(), normal: plane.normal, cutter, face })
            };
            boolean::difference(&self.block.solid, bites.iter().map(|(_, bite)| bite))
                .into_iter()
                .map(facet)
                .collect()
        };
        self.remains.get_or_init(carve).as_ref()
    }

    fn facets(&self) -> Vec<Facet> {
        let solid = &self.block.solid;
        let whole = |polygon: &Polygon| Facet {
            corners: solid.points(polygon).collect(),
            normal: polygon.plane.normal,
            cutter: None,
            face: polygon.face,
        };
        self.remains().cloned().unwrap_or_else(|| solid.polygons.iter().map(whole).collect())
    }

    fn is_seen(&self) -> bool {
        matches!(self.block.brush.role, BrushRole::Solid | BrushRole::Decoration)
    }

    fn add_facet<'a>(
        &'a self,
        facet: &Facet,
        meshes: &mut BTreeMap<Option<&'a AssetRef>, Mesh>,
    ) -> Option<()> {
        let (own, source) = (&self.block, facet.cutter.map_or(&self.block, |index| &self.cutters[index]));
        let face = source.brush.faces.values().nth(facet.face).filter(|face| !face.hidden)?;
        let material =
            face.material.as_ref().or(source.brush.material.as_ref()).or(own.brush.material.as_ref());
        let texture_from_own = match source.brush.texture_lock {
            true if facet.cutter.is_none() => DAffine3::IDENTITY,
            true => source.world.inverse() * own.world,
            false => own.world,
        };
        let normal =
            (texture_from_own.matrix3.inverse().transpose() * facet.normal).normalize_or(facet.normal);
        let uv_at = |corner: DVec3| uv(face, normal, texture_from_own.transform_point3(corner));
        // Whole repeats are dropped, since single precision would smear a texture far from the origin.
        let repeats = uv_at(facet.corners[0]).floor();

        let mesh = meshes.entry(material).or_default();
        let first = mesh.positions.len() as u32;
        for &corner in &facet.corners {
            mesh.positions.push(corner.as_vec3());
            mesh.normals.push(facet.normal.as_vec3());
            mesh.uvs.push((uv_at(corner) - repeats).as_vec2());
        }
        mesh.indices
            .extend((2..facet.corners.len() as u32).flat_map(|next| [first, first + next - 1, first + next]));
        Some(())
    }
}

impl Shape for Carved {
    fn look(&self, _: PieceKey, assets: &Assets) -> Option<Look> {
        let mut meshes = BTreeMap::new();
        for facet in self.is_seen().then(|| self.facets())? {
            self.add_facet(&facet, &mut meshes);
        }
        materials::model_of(meshes.into_iter().map(|(path, mesh)| (mesh, materials::surface(path, assets))))
            .map(Look::of)
    }

    fn solid(&self, _: PieceKey, _: &Assets) -> Option<Solid> {
        if matches!(self.block.brush.role, BrushRole::Cutter | BrushRole::Decoration) {
            return None;
        }
        let Some(remains) = self.remains() else {
            return Some(Solid::Hull(self.block.solid.vertices.iter().map(|it| it.as_vec3()).collect()));
        };
        let corners = remains.iter().flat_map(|facet| &facet.corners).map(|it| it.as_vec3()).collect();
        let triangles = (0..remains.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
        (!remains.is_empty()).then(|| Solid::Triangles(corners, triangles.collect()))
    }

    /// Play starts from a copy of the scene, whose brushes need not all be built again.
    fn changed_since(&self, earlier: &dyn Shape) -> Option<Vec<PieceKey>> {
        let earlier = (earlier as &dyn Any).downcast_ref::<Carved>()?;
        let [old, new] = [earlier, self]
            .map(|it| [&it.block].into_iter().chain(&it.cutters).map(|it| (&it.brush, it.world)));
        old.eq(new).then(Vec::new)
    }

    fn is_trigger(&self) -> bool {
        self.block.brush.role == BrushRole::Trigger
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        let Some(remains) = self.is_seen().then(|| self.remains())? else {
            let (polygon, distance) = self.block.solid.raycast(ray)?;
            return Some(RayHit { distance, normal: polygon.plane.normal.as_vec3() });
        };
        let hits = remains
            .iter()
            .filter_map(|facet| ray.hit_triangle([0, 1, 2].map(|it| facet.corners[it].as_vec3())));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn reach(&self) -> Aabb {
        self.block.solid.bounds(&DAffine3::IDENTITY)
    }
}
