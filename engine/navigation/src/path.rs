//! The shortest way between two points: A* over the triangles, and then a string pulled tight through them.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{
    Mesh, Spot,
    mesh::{nearest_on_segment, side},
};

/// A point this far from the mesh, in metres, still counts as on it.
const REACH: f32 = 2.0;
/// Where the ground is this far from a straight leg, in metres, the path gets a point there.
const SAG: f32 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// From the start to the end, both moved onto the mesh.
    pub points: Vec<Vec3>,
    /// If not, it ends as near to the goal as one can get.
    pub is_complete: bool,
    /// How many triangles the search looked at.
    pub work: usize,
}

impl Path {
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }
}

struct Visit {
    cost: f32,
    entry: Vec3,
    /// The triangle before, and its edge that leads here.
    from: Option<(u32, usize)>,
}

/// How far along an edge, from 0 to 1, the straight way between two points crosses it or comes nearest to.
fn crossing([a, b]: [Vec3; 2], from: Vec3, to: Vec3) -> f32 {
    let (first, second) = (side(from, to, a), side(from, to, b));
    if first * second < 0.0 {
        return first / (first - second);
    }
    let detour = |end: Vec3| from.distance(end) + end.distance(to);
    if detour(a) <= detour(b) { 0.0 } else { 1.0 }
}

impl Mesh {
    /// `None` if `from` is not on the mesh.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Path> {
        let (start, goal) = (self.nearest(from, REACH)?, self.nearest(to, REACH));
        let aim = goal.map_or(to, |goal| goal.point);
        let (visits, end) = self.search(start, goal, aim);
        let mut portals = vec![[end.point; 2]];
        let mut triangle = end.triangle;
        while let Some((before, edge)) = visits[&triangle].from {
            portals.push(self.edge(before, edge));
            triangle = before;
        }
        portals.push([start.point; 2]);
        portals.reverse();
        let is_complete = goal.is_some_and(|goal| goal.triangle == end.triangle);
        Some(Path { points: draped(&portals, &pulled_tight(&portals)), is_complete, work: visits.len() })
    }

    fn search(&self, start: Spot, goal: Option<Spot>, aim: Vec3) -> (FxHashMap<u32, Visit>, Spot) {
        let mut visits =
            FxHashMap::from_iter([(start.triangle, Visit { cost: 0.0, entry: start.point, from: None })]);
        // The bits of a number that is not negative sort as it does.
        let mut open = BinaryHeap::from([Reverse((0_u32, start.triangle))]);
        let (mut closed, mut best) = (rustc_hash::FxHashSet::default(), start);
        while let Some(Reverse((_, triangle))) = open.pop() {
            if let Some(goal) = goal.filter(|goal| goal.triangle == triangle) {
                return (visits, goal);
            }
            if !closed.insert(triangle) {
                continue;
            }
            let Visit { cost, entry, .. } = visits[&triangle];
            for (edge, neighbour) in self.neighbours[triangle as usize].into_iter().enumerate() {
                let ends = self.edge(triangle, edge);
                let point = nearest_on_segment(ends, aim);
                if point.distance(aim) < best.point.distance(aim) {
                    best = Spot { point, triangle };
                }
                let Some(neighbour) = neighbour.filter(|it| !closed.contains(it)) else { continue };
                let exit = ends[0].lerp(ends[1], crossing(ends, entry, aim));
                let cost = cost + entry.distance(exit);
                let total = cost + exit.distance(aim);
                if visits.get(&neighbour).is_none_or(|known| total < known.cost + known.entry.distance(aim)) {
                    visits.insert(neighbour, Visit { cost, entry: exit, from: Some((triangle, edge)) });
                    open.push(Reverse((total.to_bits(), neighbour)));
                }
            }
        }
        (visits, best)
    }
}

/// The corners of the shortest way through the portals, each with its portal. A portal is its right end, then its left.
fn pulled_tight(portals: &[[Vec3; 2]]) -> Vec<(usize, Vec3)> {
    let mut corners = vec![(0, portals[0][0])];
    let (mut funnel, mut index) = ([corners[0]; 2], 1);
    while let Some(portal) = portals.get(index) {
        let apex = corners[corners.len() - 1].1;
        for (own, inward) in [(0, 1.0), (1, -1.0)] {
            let (end, other) = (portal[own], funnel[1 - own]);
            if inward * side(apex, funnel[own].1, end) < 0.0 {
                continue;
            }
            if inward * side(apex, other.1, end) <= 0.0 {
                funnel[own] = (index, end);
                continue;
            }
            // This side has crossed the other, whose end is therefore a corner.
            corners.push(other);
            (funnel, index) = ([other; 2], other.0);
            break;
        }
        index += 1;
    }
    corners.push((portals.len() - 1, portals[portals.len() - 1][0]));
    corners
}

/// Adds points where the legs cross portals, as far as they are needed to follow the ground.
fn draped(portals: &[[Vec3; 2]], corners: &[(usize, Vec3)]) -> Vec<Vec3> {
    let mut points = vec![corners[0].1];
    for leg in corners.windows(2) {
        let ((first, from), (last, to)) = (leg[0], leg[1]);
        for &portal in portals.get(first + 1..last).unwrap_or_default() {
            let ground = portal[0].lerp(portal[1], crossing(portal, from, to));
            let straight = nearest_on_segment([points[points.len() - 1], to], ground);
            if straight.xz().distance(ground.xz()) < 0.01 && (straight.y - ground.y).abs() > SAG {
                points.push(ground);
            }
        }
        points.push(to);
    }
    points.dedup();
    points
}
