//! Changes to how textures lie on a brush.

use diorama_components::BrushFace;
use diorama_shapes::brush::{natural_axes, texture_axes, uv};
use glam::{DAffine3, DVec2, DVec3};

use super::Block;
use crate::Result;

fn tidy(value: f64) -> f64 {
    (value * 1e7).round() / 1e7 + 0.0
}

/// The face as it must be written for its texture to look the same once points are given in a new space.
pub(super) fn carried(face: &BrushFace, normal: DVec3, new_from_old: &DAffine3) -> BrushFace {
    let old_from_new = new_from_old.inverse();
    let turned = |axis: DVec3| old_from_new.matrix3.transpose() * axis;
    let axes = face.axes.unwrap_or_else(|| natural_axes(normal)).map(|axis| turned(axis).map(tidy));
    let slid = DVec2::from_array(texture_axes(face, normal).map(|axis| axis.dot(old_from_new.translation)));
    BrushFace {
        axes: Some(axes).filter(|axes| *axes != natural_axes(turned(normal).normalize())),
        offset: (face.offset + slid).map(|value| tidy(tidy(value).rem_euclid(1.0))),
        ..face.clone()
    }
}

impl Block {
    /// With texture lock on or off, and every texture where it is now.
    pub fn locked(&self, is_locked: bool) -> Block {
        let mut block = self.clone();
        block.brush.texture_lock = is_locked;
        for (name, face, polygon) in self.faces().filter(|_| is_locked != self.brush.texture_lock) {
            let face = match is_locked {
                true => carried(face, self.world_plane(polygon).normal, &self.world.inverse()),
                false => carried(face, polygon.plane.normal, &self.world),
            };
            block.brush.faces.insert(name.into(), face);
        }
        block
    }

    /// The face with its texture stretched to cover it that many times, across and down.
    pub fn fitted(&self, name: &str, repeats: DVec2) -> Result<BrushFace> {
        let (face, polygon) = self.face(name)?;
        let (space, normal) = match self.brush.texture_lock {
            true => (DAffine3::IDENTITY, polygon.plane.normal),
            false => (self.world, self.world_plane(polygon).normal),
        };
        let plain = BrushFace { scale: face.scale.signum(), offset: DVec2::ZERO, ..face.clone() };
        let uvs = self.solid.points(polygon).map(|point| uv(&plain, normal, space.transform_point3(point)));
        let (min, max) = uvs.fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(it), max.max(it)));
        let size = (max - min) / repeats;
        if !size.is_finite() || size.min_element() < 1e-6 {
            return Err(format!("the texture of its face \"{name}\" lies edge-on: reset it first"));
        }
        let offset = (-min / size).map(|value| tidy(tidy(value).rem_euclid(1.0)));
        Ok(BrushFace { scale: (size * plain.scale).map(tidy), offset, ..plain })
    }
}
