//! One move, turn or scaling, from the gizmo or the keyboard. It is always measured from where it began.

use diorama_geometry::Aabb;
use glam::{DQuat, DVec3, Quat, Vec2, Vec3};

use super::{Lens, Snapping, Surface};

/// A scale never gets nearer to zero by dragging, since nothing could then be placed under the object.
const SMALLEST_SCALE: f64 = 0.01;
/// Points of dragging from the middle of the gizmo that double the size.
const DOUBLING_DRAG: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constraint {
    /// Across the picture, about the line of sight, or in all directions at once.
    Free,
    Axis(usize),
    /// Along the two other axes.
    Plane(usize),
}

/// The point that things turn about, and the axes that they move along.
#[derive(Clone, Copy, Debug)]
pub struct Pivot {
    pub origin: Vec3,
    pub rotation: Quat,
}

impl Pivot {
    pub fn axis(&self, index: usize) -> Vec3 {
        self.rotation * Vec3::AXES[index]
    }
}

/// The pointer, and what lies under it apart from what is being dragged.
#[derive(Clone, Copy, Default)]
pub struct Aim {
    pub pointer: Vec2,
    pub surface: Option<Surface>,
    pub vertex: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Move { by: DVec3, tilt: Quat },
    Turn { axis: DVec3, degrees: f64 },
    Scale(DVec3),
}

impl Change {
    pub fn rotation(&self) -> Option<DQuat> {
        match *self {
            Change::Move { tilt, .. } => (tilt != Quat::IDENTITY).then(|| tilt.as_dquat()),
            Change::Turn { axis, degrees } => Some(DQuat::from_axis_angle(axis, degrees.to_radians())),
            Change::Scale(_) => None,
        }
    }
}

#[derive(Clone)]
pub struct Drag {
    pub mode: Mode,
    pub constraint: Constraint,
    pub pivot: Pivot,
    /// It keeps to the ground only for want of anything better, so it may leave it for a vertex.
    pub slides: bool,
    /// The point that follows the pointer.
    pub held: Vec3,
    /// Around what is dragged, relative to the pivot.
    pub bounds: Aabb,
    /// Where the top of what is dragged points.
    pub up: Vec3,
    /// An exact amount, which takes the pointer's place.
    pub typed: String,
    start: Vec2,
    /// The pointer's bearing from the pivot, and how far it has gone round in all, in radians.
    winding: Option<(f32, f32)>,
}

impl Drag {
    pub fn new(mode: Mode, constraint: Constraint, pivot: Pivot, start: Vec2) -> Drag {
        let (held, bounds, typed) = (pivot.origin, Aabb::EMPTY, String::new());
        Drag {
            mode,
            constraint,
            pivot,
            slides: false,
            held,
            bounds,
            up: Vec3::Y,
            typed,
            start,
            winding: None,
        }
    }

    /// X, Y or Z constrains, a capital to the other two axes, and the same again frees. Digits give an amount.
    pub fn type_letter(&mut self, letter: char) {
        if let Some(axis) = "xyz".find(letter.to_ascii_lowercase()) {
            self.slides = false;
            let is_plane = letter.is_uppercase() && self.mode != Mode::Rotate;
            let wanted = if is_plane { Constraint::Plane(axis) } else { Constraint::Axis(axis) };
            self.constraint = if self.constraint == wanted { Constraint::Free } else { wanted };
        }
        match letter {
            '0'..='9' => self.typed.push(letter),
            '.' | ',' if !self.typed.contains('.') => self.typed.push('.'),
            '-' => {
                self.typed =
                    self.typed.strip_prefix('-').map_or_else(|| format!("-{}", self.typed), str::to_owned)
            }
            _ => {}
        }
    }

    /// 1 along each of the pivot's axes that the constraint allows.
    fn freedom(&self) -> DVec3 {
        match self.constraint {
            Constraint::Free => DVec3::ONE,
            Constraint::Axis(axis) => DVec3::AXES[axis],
            Constraint::Plane(axis) => DVec3::ONE - DVec3::AXES[axis],
        }
    }

    /// `None` while the pointer gives no answer, such as above the horizon of the plane that is dragged on.
    pub fn change(&mut self, lens: &Lens, aim: Aim, snapping: &Snapping) -> Option<Change> {
        let typed = self.typed.parse::<f64>().ok();
        match self.mode {
            Mode::Move => self.movement(lens, aim, snapping, typed),
            Mode::Rotate => self.turn(lens, aim.pointer, snapping, typed),
            Mode::Scale => {
                let factor = typed.or_else(|| {
                    let factor = snapping.round(self.stretch(lens, aim.pointer)?.into(), snapping.scale);
                    Some(factor.max(SMALLEST_SCALE))
                })?;
                (factor != 0.0).then(|| Change::Scale(DVec3::ONE + self.freedom() * (factor - 1.0)))
            }
        }
    }

    fn movement(&self, lens: &Lens, aim: Aim, snapping: &Snapping, typed: Option<f64>) -> Option<Change> {
        let (axes, origin) = (self.pivot.rotation.as_dquat().normalize(), self.pivot.origin.as_dvec3());
        let along_axes =
            |local: DVec3| Some(Change::Move { by: axes * (local * self.freedom()), tilt: Quat::IDENTITY });
        if let Some(metres) = typed {
            return along_axes(if self.constraint == Constraint::Free {
                DVec3::X * metres
            } else {
                DVec3::splat(metres)
            });
        }
        if let Some(vertex) = aim.vertex {
            let by = vertex.as_dvec3() - self.held.as_dvec3();
            return if self.slides {
                Some(Change::Move { by, tilt: Quat::IDENTITY })
            } else {
                along_axes(axes.inverse() * by)
            };
        }
        if let (Some(surface), Constraint::Free) = (aim.surface, self.constraint) {
            let (position, tilt) = snapping.rest(self.bounds, self.up, surface);
            return Some(Change::Move { by: position - origin, tilt });
        }

        let sight = lens.sight_to(self.held);
        let normal = match self.constraint {
            Constraint::Free => lens.view.forward(),
            Constraint::Plane(axis) => self.pivot.axis(axis),
            Constraint::Axis(axis) => sight.reject_from(self.pivot.axis(axis)).try_normalize()?,
        };
        let moved =
            lens.on_plane(aim.pointer, self.held, normal)? - lens.on_plane(self.start, self.held, normal)?;
        let (moved, from) = (axes.inverse() * moved.as_dvec3(), axes.inverse() * origin);
        let mut local = DVec3::ZERO;
        for axis in (0..3).filter(|&axis| moved[axis].abs() > 1e-4) {
            // Along an axis of the world it lands on the grid; along a slanted one it goes by whole steps.
            let from = if self.pivot.axis(axis).abs().max_element() > 0.99999 { from[axis] } else { 0.0 };
            local[axis] = snapping.round(from + moved[axis], snapping.metres) - from;
        }
        along_axes(local)
    }

    fn turn(
        &mut self,
        lens: &Lens,
        pointer: Vec2,
        snapping: &Snapping,
        typed: Option<f64>,
    ) -> Option<Change> {
        let sight = lens.sight_to(self.pivot.origin);
        let axis = match self.constraint {
            Constraint::Axis(axis) | Constraint::Plane(axis) => self.pivot.axis(axis),
            Constraint::Free => -lens.view.forward(),
        };
        let degrees = typed.or_else(|| {
            let centre = lens.project(self.pivot.origin)?;
            // On the ring's own plane the grip stays under the pointer, unless that plane is seen edge-on.
            let (across, along) = axis.any_orthonormal_pair();
            let bearing = |point: Vec2| match axis.dot(sight) {
                facing if facing.abs() < 0.25 => Some((point - centre).to_angle() * facing.signum()),
                _ => {
                    let spoke = lens.on_plane(point, self.pivot.origin, axis)? - self.pivot.origin;
                    Some(spoke.dot(along).atan2(spoke.dot(across)))
                }
            };
            let ((before, total), now) =
                (self.winding.or_else(|| Some((bearing(self.start)?, 0.0)))?, bearing(pointer)?);
            let total = total + Vec2::from_angle(before).angle_to(Vec2::from_angle(now));
            self.winding = Some((now, total));
            Some(snapping.round(total.to_degrees().into(), snapping.degrees))
        })?;
        Some(Change::Turn { axis: axis.as_dvec3().normalize(), degrees })
    }

    fn stretch(&self, lens: &Lens, pointer: Vec2) -> Option<f32> {
        let reach = self.start - lens.project(self.pivot.origin)?;
        Some(match reach.length() < 20.0 {
            true => ((pointer - self.start).dot(Vec2::new(1.0, -1.0)) / DOUBLING_DRAG).exp2(),
            false => 1.0 + (pointer - self.start).dot(reach) / reach.length_squared(),
        })
    }
}
