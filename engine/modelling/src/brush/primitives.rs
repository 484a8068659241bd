//! The forms that a new brush can take.

use std::{
    collections::BTreeMap,
    f64::consts::{PI, TAU},
};

use diorama_components::BrushFace;
use diorama_shapes::brush::{box_faces, hull_planes};
use glam::{DVec2, DVec3};

use super::add_face;
use crate::Result;

#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    Box,
    Wedge,
    Cylinder { sides: u32 },
    Stairs { steps: u32 },
    Arch { segments: u32, thickness: f64 },
}

/// The faces of each brush of a form that fills a box of that size, whose lowest corner is the origin.
/// Wedges and stairs rise along `forward`, and an arch is walked through along it. It is ±X or ±Z.
pub fn blocks(primitive: Primitive, size: DVec3, forward: DVec3) -> Result<Vec<BTreeMap<String, BrushFace>>> {
    if size.min_element() < 1e-3 || size.max_element() > 65_536.0 {
        return Err("a brush must be from 1 mm to 65,536 m along each axis".into());
    }
    let right = forward.cross(DVec3::Y);
    let (width, height, depth) = (size.dot(right.abs()), size.y, size.dot(forward.abs()));
    // A prism is its outline, drawn out between two opposite sides of the box.
    let prism = |outline: &[DVec2], [across, up]: [DVec3; 2], [from, to]: [DVec3; 2]| {
        let corners = outline
            .iter()
            .flat_map(|at| [from, to].map(|end| across * at.x + up * at.y + end + size.with_y(0.0) / 2.0));
        let mut faces = BTreeMap::new();
        let planes = hull_planes(&corners.map(|it| (it * 1e6).round() / 1e6).collect::<Vec<_>>());
        planes.into_iter().for_each(|plane| add_face(&mut faces, plane, BrushFace::default()));
        faces
    };
    let from_side = |outline: &[[f64; 2]]| {
        let outline: Vec<DVec2> =
            outline.iter().map(|[along, up]| DVec2::new((along - 0.5) * depth, up * height)).collect();
        prism(&outline, [forward, DVec3::Y], [-0.5, 0.5].map(|side| right * side * width))
    };
    let blocks = match primitive {
        Primitive::Box => vec![box_faces(DVec3::ZERO, size)],
        Primitive::Wedge => vec![from_side(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])],
        Primitive::Cylinder { sides } => {
            let corner = |side: u32| DVec2::from_angle(TAU * (f64::from(side) + 0.5) / f64::from(sides));
            let corners = || (0..sides).map(corner);
            let (min, max) = (corners().fold(DVec2::MAX, DVec2::min), corners().fold(DVec2::MIN, DVec2::max));
            let stretched = |at: DVec2| ((at - min) / (max - min) - 0.5) * DVec2::new(width, depth);
            vec![prism(
                &corners().map(stretched).collect::<Vec<_>>(),
                [right, forward],
                [DVec3::ZERO, DVec3::Y * height],
            )]
        }
        Primitive::Stairs { steps } => {
            let step = |step: u32| {
                let [front, back] = [step, step + 1].map(|it| f64::from(it) / f64::from(steps));
                from_side(&[[front, 0.0], [back, 0.0], [back, back], [front, back]])
            };
            (0..steps).map(step).collect()
        }
        Primitive::Arch { segments, thickness } => {
            let outer = DVec2::new(width / 2.0, height.min(width / 2.0));
            let (inner, spring) = (outer - thickness, DVec2::Y * (height - outer.y));
            if inner.min_element() <= 0.0 {
                return Err(format!("an arch {thickness} m thick would leave no opening"));
            }
            let joint = |index: u32| {
                let direction = DVec2::from_angle(PI * f64::from(index) / f64::from(segments));
                [inner, outer].map(|radii| spring + direction * radii)
            };
            let pier = |index: u32| [joint(index), joint(index).map(|at| at.with_y(0.0))];
            let stones = (0..segments).map(|index| [joint(index), joint(index + 1)]);
            let outlines = stones.chain([pier(0), pier(segments)].into_iter().filter(|_| spring.y > 1e-3));
            let ends = [-0.5, 0.5].map(|side| forward * side * depth);
            outlines.map(|outline| prism(outline.as_flattened(), [right, DVec3::Y], ends)).collect()
        }
    };
    if blocks.iter().any(BTreeMap::is_empty) {
        Err("it is too small for so many parts".into())
    } else {
        Ok(blocks)
    }
}
