//! The edges that a wireframe shows.

use diorama_geometry::Mesh;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// The cosine of about two degrees, within which two triangles count as one flat face.
const FLAT: f32 = 0.9994;

/// An edge, as one triangle has it.
struct Side {
    ends: [u32; 2],
    normal: Vec3,
    is_longest: bool,
}

/// Pairs of indices: each edge once, without the diagonals that only split a flat quad.
pub(super) fn edges(mesh: &Mesh) -> Vec<[u32; 2]> {
    // Vertices are repeated along creases and seams.
    let mut first_at = FxHashMap::default();
    let mut weld = |(index, position): (u32, &Vec3)| {
        *first_at.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(index)
    };
    let welded: Vec<u32> = (0..).zip(&mesh.positions).map(&mut weld).collect();

    let mut sides = Vec::with_capacity(mesh.indices.len());
    for (corners, [a, b, c]) in mesh.indices.as_chunks::<3>().0.iter().zip(mesh.triangles()) {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let lengths = Vec3::new(a.distance(b), b.distance(c), c.distance(a));
        sides.extend((0..3).map(|side| {
            let [from, to] = [side, (side + 1) % 3].map(|corner| welded[corners[corner] as usize]);
            Side { ends: [from.min(to), from.max(to)], normal, is_longest: side == lengths.max_position() }
        }));
    }
    sides.sort_unstable_by_key(|side| side.ends);
    let is_diagonal = |shared: &[Side]| matches!(shared, [a, b] if a.is_longest && b.is_longest && a.normal.dot(b.normal) > FLAT);
    sides
        .chunk_by(|a, b| a.ends == b.ends)
        .filter(|shared| !is_diagonal(shared))
        .map(|shared| shared[0].ends)
        .collect()
}

#[cfg(test)]
mod tests {
    use diorama_geometry::primitives;

    #[test]
    fn a_cube_has_twelve_edges() {
        assert_eq!(super::edges(&primitives::cube()).len(), 12);
    }
}
