//! A convex solid, made by cutting a huge cube down plane by plane. Neighbouring polygons share their vertices at
//! every step, so the result is closed whatever rounding does.

use std::fmt;

use diorama_geometry::{Aabb, Ray};
use glam::{DAffine3, DVec3};

pub const MAX_FACES: usize = 256;
/// Half the side of the cube, in metres, and so the farthest that a vertex can be from its object.
const REACH: f64 = 65_536.0;
/// A vertex this near to a plane is on it.
const THICKNESS: f64 = 1e-6;

/// The points whose dot product with `normal` is `distance`. What is behind it is inside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Of length 1.
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Option<Plane> {
        let normal = normal.try_normalize()?;
        Some(Plane { normal, distance: normal.dot(point) }).filter(|plane| plane.distance.is_finite())
    }

    /// From a face's four numbers.
    pub fn of([x, y, z, distance]: [f64; 4]) -> Option<Plane> {
        let normal = DVec3::new(x, y, z);
        Plane::through(normal * distance / normal.length_squared(), normal)
    }

    /// As a face's four numbers: scaled so that the normal's largest is 1, which makes common slopes short.
    pub fn stored(self) -> [f64; 4] {
        let scaled = self.normal.extend(self.distance) / self.normal.abs().max_element();
        scaled.to_array().map(|value| (value * 1e10).round() / 1e10 + 0.0)
    }

    /// How far in front of it a point is.
    pub fn height_of(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    pub fn flipped(self) -> Plane {
        Plane { normal: -self.normal, distance: -self.distance }
    }

    /// Moved along its normal.
    pub fn pushed(self, distance: f64) -> Plane {
        Plane { distance: self.distance + distance, ..self }
    }

    /// `None` if the transform flattens space.
    pub fn transformed(self, transform: &DAffine3) -> Option<Plane> {
        let normal = transform.matrix3.inverse().transpose() * self.normal;
        Plane::through(transform.transform_point3(self.normal * self.distance), normal)
    }
}

/// Why some planes bound no block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    NoDirection,
    NoVolume,
    Open,
    TooManyFaces,
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flaw::NoDirection => write!(out, "one of its faces has no direction"),
            Flaw::NoVolume => write!(out, "its faces enclose no space"),
            Flaw::Open => {
                write!(out, "its faces leave it open, or it reaches more than {REACH} m from its origin")
            }
            Flaw::TooManyFaces => write!(out, "it has more than {MAX_FACES} faces"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Polygon {
    /// Which of the given planes it lies on.
    pub face: usize,
    pub plane: Plane,
    /// Indices of vertices, counter-clockwise from outside.
    pub corners: Vec<usize>,
}

impl Polygon {
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> + '_ {
        (0..self.corners.len())
            .map(|index| [self.corners[index], self.corners[(index + 1) % self.corners.len()]])
    }

    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + '_ {
        self.corners[1..].windows(2).map(|pair| [self.corners[0], pair[0], pair[1]])
    }
}

#[derive(Clone, Debug)]
pub struct Polyhedron {
    pub vertices: Vec<DVec3>,
    /// In the order of their planes. A plane that cuts nothing off has none.
    pub polygons: Vec<Polygon>,
}

impl Polyhedron {
    pub fn new(planes: &[Plane]) -> Result<Polyhedron, Flaw> {
        if planes.len() > MAX_FACES {
            return Err(Flaw::TooManyFaces);
        }
        let mut solid = Polyhedron::huge_cube();
        for (face, &plane) in planes.iter().enumerate() {
            solid.cut(face, plane)?;
        }
        if solid.polygons.iter().any(|polygon| polygon.face == usize::MAX) {
            return Err(Flaw::Open);
        }
        solid.drop_unused_vertices();
        if solid.volume() > 1e-12 { Ok(solid) } else { Err(Flaw::NoVolume) }
    }

    fn huge_cube() -> Polyhedron {
        let corner = |bits: usize| {
            DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -REACH } else { REACH }))
        };
        let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let polygon = |corners: [usize; 4]| {
            let normal = corners.map(corner).iter().sum::<DVec3>().normalize();
            Polygon { face: usize::MAX, plane: Plane { normal, distance: REACH }, corners: corners.into() }
        };
        Polyhedron { vertices: (0..8).map(corner).collect(), polygons: sides.map(polygon).into() }
    }

    fn cut(&mut self, face: usize, plane: Plane) -> Result<(), Flaw> {
        let snapped =
            |vertex: &DVec3| Some(plane.height_of(*vertex)).filter(|it| it.abs() > THICKNESS).unwrap_or(0.0);
        let mut heights: Vec<f64> = self.vertices.iter().map(snapped).collect();
        if !self.polygons.iter().flat_map(|polygon| &polygon.corners).any(|&corner| heights[corner] > 0.0) {
            return Ok(());
        }
        self.polygons.retain(|polygon| polygon.corners.iter().any(|&corner| heights[corner] < 0.0));

        let (mut crossings, mut rim) = (Vec::<([usize; 2], usize)>::new(), Vec::<[usize; 2]>::new());
        for polygon in &mut self.polygons {
            let mut corners = Vec::with_capacity(polygon.corners.len() + 1);
            for [from, to] in polygon.edges() {
                corners.extend((heights[from] <= 0.0).then_some(from));
                if heights[from] * heights[to] >= 0.0 {
                    continue;
                }
                let known = crossings.iter().find(|(edge, _)| *edge == [to, from]).map(|(_, vertex)| *vertex);
                corners.push(known.unwrap_or_else(|| {
                    let share = heights[from] / (heights[from] - heights[to]);
                    self.vertices.push(self.vertices[from].lerp(self.vertices[to], share));
                    heights.push(0.0);
                    crossings.push(([from, to], heights.len() - 1));
                    heights.len() - 1
                }));
            }
            polygon.corners = corners;
            for [from, to] in polygon.edges().filter(|edge| edge.iter().all(|&end| heights[end] == 0.0)) {
                // An edge that two of the remaining polygons share is no part of the opening.
                match rim.iter().position(|edge| *edge == [from, to]) {
                    Some(twin) => _ = rim.swap_remove(twin),
                    None => rim.push([to, from]),
                }
            }
        }

        let [first, mut next] = rim.pop().ok_or(Flaw::NoVolume)?;
        let mut corners = vec![first];
        while let Some(index) = rim.iter().position(|edge| edge[0] == next) {
            corners.push(next);
            next = rim.swap_remove(index)[1];
        }
        if next != first || corners.len() < 3 || !rim.is_empty() {
            return Err(Flaw::NoVolume);
        }
        self.polygons.push(Polygon { face, plane, corners });
        Ok(())
    }

    /// Also rounds away the noise of cutting, so that brushes which share a corner get the same one.
    fn drop_unused_vertices(&mut self) {
        let (mut numbers, mut kept) = (vec![usize::MAX; self.vertices.len()], Vec::new());
        for corner in self.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
            if numbers[*corner] == usize::MAX {
                numbers[*corner] = kept.len();
                kept.push((self.vertices[*corner] * 1e8).round() / 1e8 + 0.0);
            }
            *corner = numbers[*corner];
        }
        self.vertices = kept;
    }

    pub fn points<'a>(&'a self, polygon: &'a Polygon) -> impl Iterator<Item = DVec3> + 'a {
        polygon.corners.iter().map(|&corner| self.vertices[corner])
    }

    /// The mean of a polygon's corners.
    pub fn middle(&self, polygon: &Polygon) -> DVec3 {
        self.points(polygon).sum::<DVec3>() / polygon.corners.len() as f64
    }

    /// Each edge once, by its ends.
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> + '_ {
        let edges = self.polygons.iter().flat_map(Polygon::edges).filter(|[from, to]| from < to);
        edges.map(|ends| ends.map(|end| self.vertices[end]))
    }

    pub fn volume(&self) -> f64 {
        let tetrahedron = |corners: [usize; 3]| {
            let [a, b, c] = corners.map(|corner| self.vertices[corner] - self.vertices[0]);
            a.cross(b).dot(c) / 6.0
        };
        self.polygons.iter().flat_map(Polygon::triangles).map(tetrahedron).sum()
    }

    pub fn bounds(&self, transform: &DAffine3) -> Aabb {
        Aabb::from_points(self.vertices.iter().map(|&vertex| transform.transform_point3(vertex).as_vec3()))
    }

    /// The polygon through which a ray from outside enters, and how far along the ray that is.
    pub fn raycast(&self, ray: &Ray) -> Option<(&Polygon, f32)> {
        let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
        let (mut entry, mut enter, mut leave) = (None, 0.0, f64::INFINITY);
        for polygon in &self.polygons {
            let (height, descent) = (polygon.plane.height_of(origin), -polygon.plane.normal.dot(direction));
            if descent > 0.0 && height / descent >= enter {
                (entry, enter) = (Some(polygon), height / descent);
            } else if descent < 0.0 {
                leave = leave.min(height / descent);
            } else if descent == 0.0 && height > 0.0 {
                return None;
            }
        }
        entry.filter(|_| enter <= leave).map(|polygon| (polygon, enter as f32))
    }
}
