//! Points and lines, as thin solids that can be drawn like any other mesh.

use diorama_geometry::Mesh;
use glam::Vec3;
use gltf::json::mesh::Mode;

use crate::{Part, Region};

/// A larger cloud shows an even selection of its points.
const MOST_MARKS: usize = 200_000;
/// As a share of the mesh's diagonal.
const RADIUS: f32 = 1.0 / 400.0;
/// In metres, for a mesh that is one point.
const LONE_RADIUS: f32 = 0.01;

const SPECK_CORNERS: [[f32; 3]; 4] =
    [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
const SPECK_TRIANGLES: [u32; 12] = [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2];
/// Three corners around the start, then three around the end.
const ROD_TRIANGLES: [u32; 18] = [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5];

/// `mesh` has the indices of a primitive in `mode`.
pub(super) fn solids(mesh: &Mesh, mode: Mode) -> Mesh {
    let order = &mesh.indices;
    let joined = || order.windows(2).map(|run| [run[0], run[1]]);
    let ends: Vec<[u32; 2]> = match mode {
        Mode::Lines => order.as_chunks().0.to_vec(),
        Mode::LineStrip => joined().collect(),
        Mode::LineLoop => joined().chain(order.last().map(|&last| [last, order[0]])).collect(),
        _ => order.iter().map(|&point| [point; 2]).collect(),
    };
    let bounds = mesh.bounds();
    let radius =
        Some(bounds.min.distance(bounds.max) * RADIUS).filter(|it| it.is_normal()).unwrap_or(LONE_RADIUS);

    let mut solids = Mesh::default();
    for &[start, end] in ends.iter().step_by(ends.len().div_ceil(MOST_MARKS).max(1)) {
        let first = solids.positions.len() as u32;
        let mut add = |vertex: u32, outward: Vec3| {
            let vertex = vertex as usize;
            solids.positions.push(mesh.positions[vertex] + outward * radius);
            solids.normals.push(outward.normalize());
            solids.colors.extend(mesh.colors.get(vertex));
            solids.uvs.extend(mesh.uvs.get(vertex));
        };
        let along = mesh.positions[end as usize] - mesh.positions[start as usize];
        let triangles = match along.try_normalize() {
            Some(along) => {
                let across = along.any_orthonormal_vector();
                let sideways = along.cross(across) * 0.866;
                for vertex in [start, end] {
                    for outward in [across, sideways - across / 2.0, -sideways - across / 2.0] {
                        add(vertex, outward);
                    }
                }
                &ROD_TRIANGLES[..]
            }
            None => {
                SPECK_CORNERS.into_iter().for_each(|corner| add(start, corner.into()));
                &SPECK_TRIANGLES[..]
            }
        };
        solids.indices.extend(triangles.iter().map(|corner| first + corner));
    }
    solids
}

/// A line has no side for light to fall on. A region that surfaces share gets an unlit twin.
pub(super) fn turn_lighting_off(parts: &mut [Part], regions: &mut Vec<Region>) {
    let mut has_surface = vec![false; regions.len()];
    for part in parts.iter().filter(|part| !part.is_stand_in && part.mesh.triangle_count() > 0) {
        has_surface[part.region] = true;
    }
    let mut twins = vec![None; regions.len()];
    for part in parts.iter_mut().filter(|part| part.is_stand_in) {
        if has_surface[part.region] {
            part.region = *twins[part.region].get_or_insert_with(|| {
                let mut twin = regions[part.region].clone();
                while regions.iter().any(|region| region.name == twin.name) {
                    twin.name += " lines";
                }
                regions.push(twin);
                regions.len() - 1
            });
        }
        regions[part.region].material.unlit = true;
    }
}
