//! Operations on brushes. Each gives valid brushes or is refused. Points and distances are in the world.

mod primitives;
mod texturing;

use std::collections::BTreeMap;

use diorama_components::{Brush, BrushFace};
use diorama_scene::suggest;
use diorama_shapes::brush::{self, Plane, Polygon, Polyhedron, hull_planes};
use glam::{DAffine3, DVec3, Vec3};
pub use primitives::{Primitive, blocks};

use crate::Result;

/// A given point means the vertex that is this near to it, in metres.
const VERTEX_REACH: f64 = 2e-3;

/// A valid brush with its faces written out, and where it is.
#[derive(Clone)]
pub struct Block {
    pub brush: Brush,
    pub solid: Polyhedron,
    pub world: DAffine3,
}

/// "top", "east" and so on, for the nearest of the six directions.
pub fn direction_name(normal: DVec3) -> &'static str {
    let axis = (normal.abs() + DVec3::new(0.0, 2e-4, 1e-4)).max_position();
    [["west", "east"], ["bottom", "top"], ["north", "south"]][axis][usize::from(normal[axis] > 0.0)]
}

/// Adds a face under the first free name for its direction.
pub fn add_face(faces: &mut BTreeMap<String, BrushFace>, plane: Plane, face: BrushFace) {
    let stem = direction_name(plane.normal);
    let numbered = (2..).map(|number: u32| format!("{stem}-{number}"));
    let name = std::iter::once(stem.to_owned()).chain(numbered).find(|name| !faces.contains_key(name));
    faces.extend(name.map(|name| (name, BrushFace { plane: plane.stored(), ..face })));
}

impl Block {
    /// Faces that bound nothing are dropped.
    pub fn new(brush: &Brush, world: DAffine3) -> Result<Block> {
        if !world.inverse().is_finite() {
            return Err("it has a scale of zero: give it a size first".into());
        }
        let mut solid = brush::polyhedron(brush).map_err(|flaw| flaw.to_string())?;
        let (mut faces, mut index) = (brush::faces(brush).into_owned(), 0..);
        faces.retain(|_, _| {
            index.next().is_some_and(|index| solid.polygons.iter().any(|it| it.face == index))
        });
        solid.polygons.iter_mut().enumerate().for_each(|(index, polygon)| polygon.face = index);
        Ok(Block { brush: Brush { faces, material: brush.material.clone(), ..*brush }, solid, world })
    }

    fn with_faces(&self, faces: BTreeMap<String, BrushFace>) -> Result<Block> {
        if faces.is_empty() {
            return Err(brush::Flaw::NoVolume.to_string());
        }
        Block::new(&Brush { faces, material: self.brush.material.clone(), ..self.brush }, self.world)
    }

    /// Each face with its name and its polygon.
    pub fn faces(&self) -> impl Iterator<Item = (&str, &BrushFace, &Polygon)> {
        self.brush
            .faces
            .iter()
            .zip(&self.solid.polygons)
            .map(|((name, face), polygon)| (name.as_str(), face, polygon))
    }

    pub fn face(&self, name: &str) -> Result<(&BrushFace, &Polygon)> {
        let found = self.faces().find(|(known, ..)| *known == name).map(|(_, face, polygon)| (face, polygon));
        found
            .ok_or_else(|| format!("it has no face \"{name}\"{}", suggest(name, self.faces().map(|it| it.0))))
    }

    /// A polygon's plane in the world.
    pub fn world_plane(&self, polygon: &Polygon) -> Plane {
        polygon.plane.transformed(&self.world).unwrap_or(polygon.plane)
    }

    fn own_plane(&self, in_world: Plane) -> Result<Plane> {
        in_world.transformed(&self.world.inverse()).ok_or_else(|| "the plane is out of range".into())
    }

    fn pushed_plane(&self, polygon: &Polygon, distance: f64) -> Result<Plane> {
        let moved = self.world.inverse().transform_vector3(self.world_plane(polygon).normal * distance);
        Some(polygon.plane.pushed(moved.dot(polygon.plane.normal)))
            .filter(|plane| plane.distance.is_finite())
            .ok_or_else(|| "the distance is out of range".into())
    }

    /// Moves a face outward along its normal, or inward for a distance below zero.
    pub fn pushed(&self, name: &str, distance: f64) -> Result<Block> {
        let ((face, polygon), mut faces) = (self.face(name)?, self.brush.faces.clone());
        faces.insert(
            name.into(),
            BrushFace { plane: self.pushed_plane(polygon, distance)?.stored(), ..face.clone() },
        );
        let pushed = self.with_faces(faces)?;
        pushed.face(name).is_ok().then_some(pushed).ok_or_else(|| "the face would shrink to nothing".into())
    }

    /// A new brush that stands on a face.
    pub fn extruded(&self, name: &str, distance: f64) -> Result<Block> {
        let (_, polygon) = self.face(name)?;
        if distance <= 0.0 {
            return Err("an extrusion must reach outward".into());
        }
        let top = self.pushed_plane(polygon, distance)?;
        let side = |[from, to]: [usize; 2]| {
            let edge = self.solid.vertices[to] - self.solid.vertices[from];
            Plane::through(self.solid.vertices[from], edge.cross(polygon.plane.normal))
        };
        self.with_planes(polygon.edges().filter_map(side).chain([top, polygon.plane.flipped()]).collect())
    }

    /// Moves the vertices at `points`. It is refused if any vertex would end up inside the brush.
    pub fn with_vertices_moved(&self, points: &[DVec3], offset: DVec3) -> Result<Block> {
        let is_at =
            |vertex: DVec3, point: DVec3| self.world.transform_point3(vertex).distance(point) < VERTEX_REACH;
        let offset = self.world.inverse().transform_vector3(offset);
        let moved = |&vertex: &DVec3| {
            if points.iter().any(|&it| is_at(vertex, it)) { vertex + offset } else { vertex }
        };
        let vertices: Vec<DVec3> = self.solid.vertices.iter().map(moved).collect();
        if !vertices.iter().all(|vertex| vertex.abs().max_element() < 1e6) {
            return Err(brush::Flaw::Open.to_string());
        }
        let block = self.with_planes(hull_planes(&vertices))?;
        let is_buried =
            |&vertex: &DVec3| block.solid.polygons.iter().all(|it| it.plane.height_of(vertex) < -1e-5);
        if vertices.iter().any(is_buried) { Err("it would no longer be convex".into()) } else { Ok(block) }
    }

    pub fn has_vertex_at(&self, point: DVec3) -> bool {
        self.solid
            .vertices
            .iter()
            .any(|&vertex| self.world.transform_point3(vertex).distance(point) < VERTEX_REACH)
    }

    /// Each plane takes the look of the face that is most like it, and the likest of those takes its name too.
    fn with_planes(&self, planes: Vec<Plane>) -> Result<Block> {
        let mut heirs: Vec<_> = planes.into_iter().map(|plane| (self.likest(plane), plane)).collect();
        heirs.sort_by(|a, b| b.0.2.total_cmp(&a.0.2));
        let (mut faces, mut unnamed) = (BTreeMap::new(), Vec::new());
        for ((name, face, _), plane) in heirs {
            if faces.contains_key(name) {
                unnamed.push((plane, face));
            } else {
                faces.insert(name.to_owned(), BrushFace { plane: plane.stored(), ..face });
            }
        }
        unnamed.into_iter().for_each(|(plane, face)| add_face(&mut faces, plane, face));
        self.with_faces(faces)
    }

    /// The face that points most nearly the plane's way, fit to lie on it, and the cosine between the two.
    fn likest(&self, plane: Plane) -> (&str, BrushFace, f64) {
        let faces =
            self.faces().map(|(name, face, polygon)| (name, face, polygon.plane.normal.dot(plane.normal)));
        let (name, face, cosine) = faces.max_by(|a, b| a.2.total_cmp(&b.2)).expect("a block has faces");
        // Axes that were made for another direction would smear the texture.
        (name, BrushFace { axes: face.axes.filter(|_| cosine > 0.7), ..face.clone() }, cosine)
    }

    fn behind(&self, plane: Plane) -> Result<Block> {
        let mut faces = self.brush.faces.clone();
        add_face(&mut faces, plane, self.likest(plane).1);
        self.with_faces(faces)
    }

    /// What lies behind a plane, and what lies in front. `None` if the plane does not pass through the brush.
    pub fn split(&self, plane: Plane) -> Result<Option<[Block; 2]>> {
        let plane = self.own_plane(plane)?;
        let reaches =
            |plane: Plane| self.solid.vertices.iter().any(|&vertex| plane.height_of(vertex) < -1e-4);
        if !reaches(plane) || !reaches(plane.flipped()) {
            return Ok(None);
        }
        Ok(Some([self.behind(plane)?, self.behind(plane.flipped())?]))
    }

    /// The brush after a change of the world's space, for an object that is then at `world`.
    pub fn transformed(&self, change: DAffine3, world: DAffine3) -> Result<Block> {
        let (new_from_old, mut faces) = (world.inverse() * change * self.world, BTreeMap::new());
        for (_, face, polygon) in self.faces() {
            let plane = polygon.plane.transformed(&new_from_old).ok_or("it would be flat")?;
            let face = match self.brush.texture_lock {
                true => texturing::carried(face, polygon.plane.normal, &new_from_old),
                false => face.clone(),
            };
            add_face(&mut faces, plane, face);
        }
        Block { world, ..self.clone() }.with_faces(faces)
    }

    /// The brush for an origin by its lowest corner, and how far that is in its own space. It is whole metres, so
    /// that what was on the grid stays on it.
    pub fn recentred(&self) -> Result<(Brush, Vec3)> {
        let shift = (self.solid.bounds(&DAffine3::IDENTITY).min + 1e-3).floor();
        let world = self.world * DAffine3::from_translation(shift.into());
        Ok((self.transformed(DAffine3::IDENTITY, world)?.brush, shift))
    }

    /// A wall of that thickness inside each face, under the face's name. No two overlap.
    pub fn hollowed(&self, thickness: f64) -> Result<Vec<(&str, Block)>> {
        let too_thick = |_| format!("walls of {thickness} m would leave no room inside it");
        let mut faces: Vec<_> = self.faces().collect();
        // The floor and the ceiling come first, and so reach under and over the walls.
        faces.sort_by_key(|(.., polygon)| self.world_plane(polygon).normal.y.abs() < 0.9);
        let (mut room, mut walls) = (self.clone(), Vec::new());
        for (name, _, polygon) in faces {
            let inner = self.pushed_plane(polygon, -thickness)?;
            walls.extend(room.behind(inner.flipped()).ok().map(|wall| (name, wall)));
            room = room.behind(inner).map_err(too_thick)?;
        }
        Ok(walls)
    }
}
