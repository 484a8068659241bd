//! Brushes: convex blocks given by planes, less what cutters take out of them.

mod boolean;
mod carved;
mod cutting;
mod polyhedron;
mod texture;

use std::{borrow::Cow, collections::BTreeMap};

pub use boolean::hull_planes;
pub(crate) use cutting::Brushes;
use diorama_components::{Brush, BrushFace};
use diorama_geometry::Aabb;
use glam::{Affine3A, DVec3};
pub use polyhedron::{Flaw, MAX_FACES, Plane, Polygon, Polyhedron};
pub use texture::{natural_axes, texture_axes, uv};

/// The brush's faces, or those of the cube that stands in where it has none.
pub fn faces(brush: &Brush) -> Cow<'_, BTreeMap<String, BrushFace>> {
    if brush.faces.is_empty() {
        Cow::Owned(box_faces(DVec3::splat(-0.5), DVec3::splat(0.5)))
    } else {
        Cow::Borrowed(&brush.faces)
    }
}

pub fn box_faces(min: DVec3, max: DVec3) -> BTreeMap<String, BrushFace> {
    let sides = [
        ("east", DVec3::X, max.x),
        ("west", DVec3::NEG_X, -min.x),
        ("top", DVec3::Y, max.y),
        ("bottom", DVec3::NEG_Y, -min.y),
        ("south", DVec3::Z, max.z),
        ("north", DVec3::NEG_Z, -min.z),
    ];
    let face =
        |normal, distance| BrushFace { plane: Plane { normal, distance }.stored(), ..BrushFace::default() };
    sides.into_iter().map(|(name, normal, distance)| (name.to_owned(), face(normal, distance))).collect()
}

/// The block that a brush's faces bound. Its polygons count those faces in the order of their names.
pub fn polyhedron(brush: &Brush) -> Result<Polyhedron, Flaw> {
    let planes: Option<Vec<Plane>> = faces(brush).values().map(|face| Plane::of(face.plane)).collect();
    Polyhedron::new(&planes.ok_or(Flaw::NoDirection)?)
}

pub(crate) fn world_bounds(brush: &Brush, world: &Affine3A) -> Option<Aabb> {
    Some(polyhedron(brush).ok()?.bounds(&world.as_daffine3()))
}
