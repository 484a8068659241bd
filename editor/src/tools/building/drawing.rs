//! Dragging out a box on a surface, and a line to clip along.

use diorama_geometry::{Aabb, Ray};
use diorama_shapes::brush::Plane;
use diorama_workspace::commands::brush::Heading;
use glam::{DVec3, Vec2, Vec3};

use super::pulling::distance_along;
use crate::tools::{Lens, Snapping, Surface};

/// The plane that something is drawn on: the one through a surface's point that faces the nearest axis.
#[derive(Clone, Copy)]
pub struct Footing {
    axis: usize,
    /// 1 or −1.
    side: f64,
    level: f64,
    /// Around the brush that the surface belongs to. Its edges are snapped to as the grid's lines are.
    host: Option<Aabb>,
    pub start: DVec3,
}

impl Footing {
    pub fn new(surface: Surface, host: Option<Aabb>, snapping: &Snapping) -> Footing {
        let (axis, point) = (surface.normal.abs().max_position(), surface.point.as_dvec3());
        let side = f64::from(surface.normal[axis].signum());
        let mut level = (point[axis] * 1e4).round() / 1e4;
        if host.is_none() || surface.normal[axis].abs() < 0.9999 {
            // On uneven ground it sinks to the grid, rather than float.
            let step = if snapping.is_on { snapping.metres } else { 0.001 };
            level = side * (side * level / step + 0.1).floor() * step;
        }
        let footing = Footing { axis, side, level, host, start: point };
        Footing { start: footing.snapped(point, snapping), ..footing }
    }

    pub fn normal(&self) -> DVec3 {
        DVec3::AXES[self.axis] * self.side
    }

    /// How deep a cutter must be to go through the wall at `point`, and any wall that stands right behind it.
    /// `brushes_along` gives the boxes of those that a ray meets, nearest first.
    pub fn wall_depth(&self, point: Vec3, brushes_along: impl Fn(&Ray) -> Vec<Aabb>) -> Option<f64> {
        let (host, axis, normal) = (self.host?, self.axis, self.normal().as_vec3());
        let is_wall = |it: &Aabb| it.size()[axis] <= it.size().min_element();
        let through = |point: Vec3| {
            let mut depth = 0.0;
            for wall in brushes_along(&Ray::new(point + normal * 0.01, -normal)).into_iter().filter(is_wall) {
                let [a, b] = [wall.min, wall.max].map(|corner| (point - corner).dot(normal));
                depth = if a.min(b) < depth + 1e-3 { depth.max(a.max(b)) } else { depth };
            }
            (depth > 0.0).then_some(depth)
        };
        // A door that is begun on the edge of a floor is meant for the wall that stands on it.
        let depth = through(point).or_else(|| through(point.with_y(host.max.y + 0.01)));
        Some((f64::from(depth.unwrap_or(host.size()[axis])) * 1e4).round() / 1e4)
    }

    fn snapped(&self, point: DVec3, snapping: &Snapping) -> DVec3 {
        let mut snapped = DVec3::from_array([0, 1, 2].map(|axis| {
            let edges =
                self.host.filter(|_| snapping.is_on).into_iter().flat_map(|it| [it.min[axis], it.max[axis]]);
            let edges = edges.map(|edge| (f64::from(edge) * 1e4).round() / 1e4);
            let nearer = |best: f64, edge: f64| {
                if (edge - point[axis]).abs() < (best - point[axis]).abs() { edge } else { best }
            };
            edges.fold(snapping.round(point[axis], snapping.metres), nearer)
        }));
        snapped[self.axis] = self.level;
        snapped
    }

    /// The point of the plane under the pointer.
    pub fn point(&self, lens: &Lens, pointer: Vec2, snapping: &Snapping) -> Option<DVec3> {
        let point = lens.on_plane(pointer, self.start.as_vec3(), self.normal().as_vec3())?.as_dvec3();
        (point.distance(self.start) < 1e4).then(|| self.snapped(point, snapping))
    }
}

pub struct BoxDraw {
    footing: Footing,
    end: DVec3,
    /// How far it reaches out of the surface, or below zero into it.
    depth: f64,
}

impl BoxDraw {
    /// On a floor it is `height` high, and on a wall one step deep, unless it is to `cut` that far in.
    pub fn new(footing: Footing, height: f64, cut: Option<f64>, snapping: &Snapping) -> BoxDraw {
        let depth = match cut {
            Some(depth) => -depth,
            None if footing.axis == 1 => height,
            None => snapping.metres,
        };
        BoxDraw { footing, end: footing.start, depth }
    }

    /// The pointer sets the far corner, or with `sets_depth` the depth.
    pub fn follow(&mut self, lens: &Lens, pointer: Vec2, snapping: &Snapping, sets_depth: bool) {
        if !sets_depth {
            self.end = self.footing.point(lens, pointer, snapping).unwrap_or(self.end);
        } else if let Some(depth) =
            distance_along(lens, pointer, self.end.as_vec3(), self.footing.normal().as_vec3())
        {
            self.depth = Some(snapping.round(depth.into(), snapping.metres))
                .filter(|it| *it != 0.0)
                .unwrap_or(self.depth);
        }
    }

    /// Opposite corners. A side of no length is given `thinnest`, so that a line draws a wall. `None` for a point.
    pub fn corners(&self, thinnest: f64) -> Option<[DVec3; 2]> {
        let (from, to) = (self.footing.start, self.end + self.footing.normal() * self.depth);
        let to = DVec3::select((to - from).abs().cmplt(DVec3::splat(1e-3)), from + thinnest, to);
        (self.end != from).then_some([from, to])
    }

    /// Stairs rise the way that the drag went furthest, and an arch spans that way.
    pub fn heading(&self, is_arch: bool) -> Heading {
        let moved = self.end - self.footing.start;
        match self.footing.axis {
            0 if is_arch => Heading::East,
            2 if is_arch => Heading::North,
            _ if (moved.x.abs() > moved.z.abs()) != is_arch => {
                if moved.x > 0.0 {
                    Heading::East
                } else {
                    Heading::West
                }
            }
            _ if moved.z > 0.0 => Heading::South,
            _ => Heading::North,
        }
    }
}

/// The plane that stands square on a footing along a line, facing away from `kept`.
pub fn cutting_plane(footing: &Footing, end: DVec3, kept: DVec3) -> Option<Plane> {
    let plane = Plane::through(footing.start, (end - footing.start).cross(footing.normal()))?;
    Some(if plane.height_of(kept) > 0.0 { plane.flipped() } else { plane })
}
