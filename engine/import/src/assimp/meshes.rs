//! Assimp's polygons as indexed triangles.

use diorama_assets::linear_from_srgb;
use diorama_geometry::Mesh;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::raw;

/// A mesh with no polygons keeps its vertices as points. With it comes the number that Assimp has for each vertex.
pub(super) fn read(source: raw::Mesh, influences: &[[(u16, f32); 4]]) -> Result<(Mesh, Vec<u32>), String> {
    let positions = source.positions();
    if !positions.iter().all(|position| position.is_finite()) {
        return Err("a vertex is NaN or infinite".into());
    }
    let mut indices = Vec::new();
    for face in source.faces().filter(|face| face.len() >= 3) {
        if let Some(index) = face.iter().find(|&&index| index as usize >= positions.len()) {
            return Err(format!("a mesh of {} vertices uses vertex {index}", positions.len()));
        }
        triangulate(face, positions, &mut indices);
    }
    // Many STL files hold zeros for normals, and the loader makes missing ones.
    let normals: Option<_> = source.normals().iter().map(|normal| normal.try_normalize()).collect();
    let uvs = |set| {
        let flipped = source.uvs(set).iter().map(|uv| Vec2::new(uv.x, 1.0 - uv.y));
        flipped.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }).collect()
    };
    let colors = source.colors(0).into_iter().map(|color| {
        let color = color.map(|value| if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) });
        color.truncate().map(linear_from_srgb).extend(color.w)
    });
    let mut mesh = Mesh {
        positions: positions.to_vec(),
        normals: normals.unwrap_or_default(),
        uvs: uvs(0),
        second_uvs: uvs(1),
        colors: colors.collect(),
        indices,
    };
    if mesh.indices.is_empty() {
        return Ok((mesh, (0..positions.len() as u32).collect()));
    }
    let targets: Vec<_> = source.morph_targets().map(|[moved, _]| moved).collect();
    let movement = |vertex: usize| {
        let joints = influences
            .get(vertex)
            .into_iter()
            .flatten()
            .flat_map(|&(joint, weight)| [joint.into(), weight.to_bits()]);
        joints
            .chain(
                targets.iter().filter_map(|it| it.get(vertex)).flat_map(|it| it.to_array().map(f32::to_bits)),
            )
            .collect()
    };
    let kept = weld(&mut mesh, movement);
    Ok((mesh, kept))
}

/// Adds the n − 2 triangles of a polygon. Assimp's own step fills in the hollows of some concave ones.
fn triangulate(face: &[u32], positions: &[Vec3], indices: &mut Vec<u32>) {
    let origin = positions[face[0] as usize].as_dvec3();
    let corner = |number: usize| positions[face[number % face.len()] as usize].as_dvec3() - origin;
    let fan = || (1..face.len() - 1).map(|second| corner(second).cross(corner(second + 1)));
    let normal = fan().sum::<glam::DVec3>();
    let Some(normal) = normal.try_normalize().filter(|&normal| fan().any(|part| part.dot(normal) < 0.0))
    else {
        return indices.extend(face[1..].windows(2).flat_map(|pair| [face[0], pair[0], pair[1]]));
    };

    let (across, up) = normal.any_orthonormal_pair();
    let flat = (0..face.len()).map(|number| [corner(number).dot(across), corner(number).dot(up)]);
    let mut cut = Vec::<u32>::new();
    earcut::Earcut::new().earcut(flat, &[], &mut cut);
    // Corners on a straight edge may have been skipped; triangles with no area keep the count.
    cut.resize(cut.len().max((face.len() - 2) * 3), 0);
    for triangle in cut.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|number| number as usize);
        let faces_out = (corner(b) - corner(a)).cross(corner(c) - corner(a)).dot(normal) >= 0.0;
        indices.extend(if faces_out { [a, b, c] } else { [a, c, b] }.map(|number| face[number]));
    }
}

/// Assimp gives each corner of each polygon a vertex of its own. Those that move apart stay apart.
fn weld(mesh: &mut Mesh, movement: impl Fn(usize) -> Vec<u32>) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    for index in &mut mesh.indices {
        let vertex = *index as usize;
        let key = (
            mesh.positions[vertex].to_array().map(f32::to_bits),
            mesh.normals.get(vertex).map(|normal| normal.to_array().map(f32::to_bits)),
            [&mesh.uvs, &mesh.second_uvs]
                .map(|uvs| uvs.get(vertex).map(|uv| uv.to_array().map(f32::to_bits))),
            mesh.colors.get(vertex).map(|color| color.to_array().map(f32::to_bits)),
            movement(vertex),
        );
        *index = *firsts.entry(key).or_insert(*index);
    }
    mesh.drop_unused_vertices()
}
