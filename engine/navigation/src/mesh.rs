//! Walkable triangles, which of them meet, and which is nearest to a point.

use diorama_geometry::Aabb;
use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// The side of a cell of the index, in metres.
const CELL: f32 = 4.0;
/// A triangle that covers more cells than this was not baked, and is left out.
const MOST_CELLS: i64 = 1 << 18;

#[derive(Default)]
pub struct Mesh {
    /// Counter-clockwise from above.
    pub(crate) triangles: Vec<[Vec3; 3]>,
    /// The triangle across the edge from each corner to the next.
    pub(crate) neighbours: Vec<[Option<u32>; 3]>,
    cells: FxHashMap<IVec2, Vec<u32>>,
}

/// A point on the mesh.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub point: Vec3,
    pub(crate) triangle: u32,
}

/// Above zero where `point` is to the left of the way from `from` to `to`, seen from above.
pub(crate) fn side(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    (to - from).cross(point - from).y
}

pub(crate) fn nearest_on_segment([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let (along, offset) = ((to - from).xz(), (point - from).xz());
    from.lerp(to, (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0))
}

fn cells_of(area: Aabb) -> impl Iterator<Item = IVec2> {
    let [first, last] =
        [area.min, area.max].map(|corner| (corner.xz() / CELL).floor().clamp_length_max(1e8).as_ivec2());
    let is_sane = (last - first + 1).as_i64vec2().element_product() <= MOST_CELLS;
    (first.y..=last.y)
        .take_while(move |_| is_sane)
        .flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

impl Mesh {
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>) -> Mesh {
        let triangles: Vec<[Vec3; 3]> = triangles.collect();
        let mut mesh = Mesh { neighbours: vec![[None; 3]; triangles.len()], ..Mesh::default() };
        let mut open_edges = FxHashMap::<[[u32; 2]; 2], Vec<(u32, usize)>>::default();
        for (index, corners) in (0_u32..).zip(&triangles) {
            cells_of(Aabb::from_points(*corners))
                .for_each(|cell| mesh.cells.entry(cell).or_default().push(index));
            for edge in 0..3 {
                let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
                let [from_key, to_key] = [from, to].map(|end| end.xz().to_array().map(f32::to_bits));
                // Floors above one another can have the same edges from above.
                let is_level = |&&(other, its_edge): &&(u32, usize)| {
                    (triangles[other as usize][its_edge].y - to.y).abs() < 0.5
                };
                match open_edges.get(&[to_key, from_key]).and_then(|twins| twins.iter().find(is_level)) {
                    Some(&(other, its_edge)) => {
                        mesh.neighbours[index as usize][edge] = Some(other);
                        mesh.neighbours[other as usize][its_edge] = Some(index);
                    }
                    None => open_edges.entry([from_key, to_key]).or_default().push((index, edge)),
                }
            }
        }
        Mesh { triangles, ..mesh }
    }

    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    /// The edges that have nothing beyond them.
    pub fn borders(&self) -> impl Iterator<Item = [Vec3; 2]> + '_ {
        let edges =
            (0..self.triangles.len() as u32).flat_map(|triangle| (0..3).map(move |edge| (triangle, edge)));
        edges
            .filter(|&(triangle, edge)| self.neighbours[triangle as usize][edge].is_none())
            .map(|it| self.edge(it.0, it.1))
    }

    pub(crate) fn edge(&self, triangle: u32, edge: usize) -> [Vec3; 2] {
        [edge, (edge + 1) % 3].map(|corner| self.triangles[triangle as usize][corner])
    }

    /// The point of a triangle that is straight under or over `point`, else the nearest on its edges.
    fn onto(&self, triangle: u32, point: Vec3) -> Vec3 {
        let [a, b, c] = self.triangles[triangle as usize];
        let weights = Vec3::new(side(b, c, point), side(c, a, point), side(a, b, point));
        if weights.min_element() >= 0.0 && weights.element_sum() > 1e-9 {
            return point.with_y(weights.dot(Vec3::new(a.y, b.y, c.y)) / weights.element_sum());
        }
        let on_edges = (0..3).map(|edge| nearest_on_segment(self.edge(triangle, edge), point));
        on_edges
            .min_by(|a, b| {
                a.xz().distance_squared(point.xz()).total_cmp(&b.xz().distance_squared(point.xz()))
            })
            .unwrap_or(a)
    }

    /// The nearest point of the mesh within `reach` metres.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Spot> {
        let near = cells_of(Aabb::from_center_size(point, Vec3::splat(2.0 * reach)))
            .filter_map(|it| self.cells.get(&it));
        let spots = near.flatten().map(|&triangle| Spot { point: self.onto(triangle, point), triangle });
        // Height counts for less, so that a point over a slope goes straight down.
        let gap = |spot: &Spot| ((spot.point - point) * Vec3::new(1.0, 0.5, 1.0)).length();
        spots.filter(|spot| gap(spot) <= reach).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Where a short step towards `to` ends, sliding along any border in its way.
    pub(crate) fn slide(&self, from: Spot, to: Vec3) -> Spot {
        let reach = from.point.xz().distance(to.xz()) + 1e-3;
        let (mut reached, mut next) = (vec![from.triangle], 0);
        while let Some(&triangle) = reached.get(next).filter(|_| next < 64) {
            for (edge, neighbour) in self.neighbours[triangle as usize].into_iter().enumerate() {
                let is_near =
                    nearest_on_segment(self.edge(triangle, edge), to).xz().distance(to.xz()) <= reach;
                reached.extend(neighbour.filter(|it| is_near && !reached.contains(it)));
            }
            next += 1;
        }
        let spots = reached.into_iter().map(|triangle| Spot { point: self.onto(triangle, to), triangle });
        spots
            .min_by(|a, b| a.point.xz().distance(to.xz()).total_cmp(&b.point.xz().distance(to.xz())))
            .unwrap_or(from)
    }
}
