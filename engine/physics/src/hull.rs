//! A convex hull that rests on the whole of a many-sided face.
//!
//! A contact uses at most four corners of a face, and parry's own hull takes the first four. On a barrel's
//! end those lie side by side, so the barrel rocks, and sinks into a mesh floor.

use glam::Vec3;
use rapier3d::parry::{
    bounding_volume::{Aabb, BoundingSphere},
    mass_properties::MassProperties,
    math::Pose,
    query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection},
    shape::{
        ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape,
        ShapeType, SupportMap, TypedShape,
    },
};

#[derive(Clone)]
pub(crate) struct Hull(pub ConvexPolyhedron);

impl PolygonalFeatureMap for Hull {
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        self.0.local_support_feature(direction, feature);
        let face = &self.0.faces()[feature.fid.unpack().unwrap_face() as usize];
        let (first, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        if count <= 4 {
            return;
        }
        let vertex = |corner: usize| self.0.vertices_adj_to_face()[first + corner];
        let point = |corner: usize| self.0.points()[vertex(corner) as usize];
        let best = |score: &dyn Fn(Vec3) -> f32| {
            (0..count).max_by(|&a, &b| score(point(a)).total_cmp(&score(point(b)))).unwrap_or_default()
        };
        // The deepest corner, the one farthest from it, and the farthest to each side of those two.
        let deepest = best(&|point| point.dot(direction));
        let opposite = best(&|other| other.distance_squared(point(deepest)));
        let across = face.normal.cross(point(opposite) - point(deepest));
        let mut corners =
            vec![deepest, opposite, best(&|point| point.dot(across)), best(&|point| -point.dot(across))];
        corners.sort_unstable();
        corners.dedup();

        feature.num_vertices = corners.len();
        for (index, corner) in corners.into_iter().enumerate() {
            feature.vertices[index] = point(corner);
            feature.vids[index] = PackedFeatureId::vertex(vertex(corner));
            feature.eids[index] = PackedFeatureId::edge(self.0.edges_adj_to_face()[first + corner]);
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl Shape for Hull {
    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    /// Continuous collision sweeps only the types that it knows.
    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.0.as_typed_shape()
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(&self.0)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, _subdivisions: u32) -> Option<Box<dyn Shape>> {
        Some(Box::new(Hull(self.0.clone().scaled(scale)?)))
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.0.compute_local_aabb()
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        self.0.compute_aabb(pose)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.0.compute_local_bounding_sphere()
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.0.mass_properties(density)
    }

    fn ccd_thickness(&self) -> f32 {
        self.0.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.0.ccd_angular_thickness()
    }
}

impl SupportMap for Hull {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.local_support_point(direction)
    }
}

impl RayCast for Hull {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, reach: f32, solid: bool) -> Option<RayIntersection> {
        self.0.cast_local_ray_and_get_normal(ray, reach, solid)
    }
}

impl PointQuery for Hull {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.0.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.0.project_local_point_and_get_feature(point)
    }
}
