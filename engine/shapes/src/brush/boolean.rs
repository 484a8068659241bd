//! All that is asked of Manifold: differences, and convex hulls.

use glam::DVec3;
use manifold_rust::{linalg, manifold::Manifold};

use super::{Plane, Polyhedron};

fn hull(points: &[DVec3]) -> Manifold {
    Manifold::hull(
        &points.iter().map(|point| linalg::Vec3::new(point.x, point.y, point.z)).collect::<Vec<_>>(),
    )
}

fn triangles(solid: &Manifold) -> Vec<[DVec3; 3]> {
    let mesh = solid.get_mesh_gl64(-1);
    let corner = |index: u64| DVec3::from_array(mesh.get_vert_pos(index as usize));
    mesh.tri_verts.as_chunks().0.iter().map(|corners| corners.map(corner)).collect()
}

/// The closed surface of what is left of `solid`.
pub(super) fn difference<'a>(
    solid: &Polyhedron,
    cutters: impl Iterator<Item = &'a Polyhedron>,
) -> Vec<[DVec3; 3]> {
    triangles(&cutters.fold(hull(&solid.vertices), |left, cutter| left.difference(&hull(&cutter.vertices))))
}

/// The planes of the smallest convex solid around the points. None if they lie in one plane.
pub fn hull_planes(points: &[DVec3]) -> Vec<Plane> {
    let solid = hull(points);
    let mut triangles = if solid.volume() > 1e-12 { triangles(&solid) } else { Vec::new() };
    // The largest triangle of a face gives its plane most exactly.
    let area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length();
    triangles.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let mut planes: Vec<Plane> = Vec::new();
    for corners @ [a, b, c] in triangles {
        if !planes.iter().any(|plane| corners.iter().all(|&corner| plane.height_of(corner).abs() < 1e-6)) {
            planes.extend(Plane::through(a, (b - a).cross(c - a)));
        }
    }
    planes
}
