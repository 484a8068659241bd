//! Dragging a face along its normal, and a point over a plane or up and down.

use glam::{DVec3, Vec2, Vec3};

use crate::tools::{Lens, Snapping};

/// How far along a line its point under the pointer is. `None` while the line is seen end on.
pub(super) fn distance_along(lens: &Lens, pointer: Vec2, origin: Vec3, direction: Vec3) -> Option<f32> {
    let facing =
        Some(lens.sight_to(origin).reject_from_normalized(direction)).filter(|it| it.length() > 0.02)?;
    Some((lens.on_plane(pointer, origin, facing.normalize())? - origin).dot(direction))
}

pub struct FacePull {
    /// Where the face was taken hold of.
    pub grip: Vec3,
    pub normal: Vec3,
    press: Vec2,
}

impl FacePull {
    pub fn new(grip: Vec3, normal: Vec3, press: Vec2) -> FacePull {
        FacePull { grip, normal, press }
    }

    /// A face along the grid lands on its lines or where it was. A slanted one moves by whole steps.
    pub fn distance(&self, lens: &Lens, pointer: Vec2, snapping: &Snapping) -> f64 {
        let along = |point| distance_along(lens, point, self.grip, self.normal);
        // A face that is seen square on comes closer as the pointer goes down.
        let square_on = || (pointer.y - self.press.y) * lens.metres_per_point(self.grip);
        let moved =
            f64::from(along(pointer).zip(along(self.press)).map_or_else(square_on, |(to, from)| to - from));
        let level = if self.normal.abs().max_element() > 0.99999 {
            f64::from(self.grip.dot(self.normal))
        } else {
            0.0
        };
        let level = (level * 1e4).round() / 1e4;
        let snapped = snapping.round(level + moved, snapping.metres) - level;
        if moved.abs() < (snapped - moved).abs() { 0.0 } else { snapped }
    }
}

pub struct PointDrag {
    pub from: Vec3,
    /// Where it has got to, before snapping.
    at: Vec3,
    pointer: Vec2,
}

impl PointDrag {
    pub fn new(from: Vec3, press: Vec2) -> PointDrag {
        PointDrag { from, at: from, pointer: press }
    }

    /// It moves over the grid's plane, or with `is_upright` along its normal. Gives how far it has gone in all.
    pub fn follow(&mut self, lens: &Lens, pointer: Vec2, snapping: &Snapping, is_upright: bool) -> DVec3 {
        let (up, before) = (Vec3::AXES[lens.floor_axis()], std::mem::replace(&mut self.pointer, pointer));
        let place = |point| match is_upright {
            true => distance_along(lens, point, self.at, up).map(|distance| up * distance),
            false => lens.on_plane(point, self.at, up).map(|place| place.reject_from_normalized(up)),
        };
        self.at += place(pointer)
            .zip(place(before))
            .map(|(to, from)| (to - from).clamp_length_max(1e3))
            .unwrap_or_default();
        let (from, at) = ((self.from.as_dvec3() * 1e4).round() / 1e4, self.at.as_dvec3());
        let snapped = at.map(|value| snapping.round(value, snapping.metres));
        // Along an axis that it has hardly moved on, it stays off the grid if it was.
        DVec3::select((at - from).abs().cmple((snapped - at).abs() + 1e-4), DVec3::ZERO, snapped - from)
    }

    /// For a point that has been put somewhere by other means.
    pub fn jump_to(&mut self, at: Vec3, pointer: Vec2) {
        (self.at, self.pointer) = (at, pointer);
    }
}
