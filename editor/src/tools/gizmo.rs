//! Where the gizmo's grips are in the picture, and which one the pointer is on.

use glam::{Vec2, Vec3};

use super::{Constraint, Lens, Mode, Pivot};

/// The length of an arm, in points.
pub const SIZE: f32 = 84.0;
const REACH: f32 = 8.0;

pub struct Grip {
    pub constraint: Constraint,
    pub shape: Shape,
}

pub enum Shape {
    Dot(Vec2),
    Square([Vec2; 4]),
    Arm([Vec2; 2]),
    Arc(Vec<Vec2>),
}

/// Those seen end-on or edge-on are left out: dragging them would have no clear meaning.
pub fn grips(mode: Mode, pivot: &Pivot, lens: &Lens) -> Vec<Grip> {
    let Some(centre) = lens.project(pivot.origin) else { return Vec::new() };
    let (size, sight) = (SIZE * lens.metres_per_point(pivot.origin), lens.sight_to(pivot.origin));
    let at = |offset: Vec3| lens.project(pivot.origin + offset * size).unwrap_or(centre);
    let mut grips = Vec::new();
    if mode == Mode::Rotate {
        for axis in 0..3 {
            let normal = pivot.axis(axis);
            // Only the half towards the eye, unless the ring is seen from its face.
            let near =
                (-sight).reject_from(normal).try_normalize().unwrap_or(normal.any_orthonormal_vector());
            let half_turns = if normal.dot(sight).abs() > 0.9 { 1.0 } else { 0.56 };
            let angles = (-32..=32).map(|step| step as f32 / 32.0 * half_turns * std::f32::consts::PI);
            let points = angles.map(|angle| at(near * angle.cos() + normal.cross(near) * angle.sin()));
            grips.push(Grip { constraint: Constraint::Axis(axis), shape: Shape::Arc(points.collect()) });
        }
        let rim = (0..=64)
            .map(|step| centre + Vec2::from_angle(step as f32 / 64.0 * std::f32::consts::TAU) * SIZE * 1.2);
        grips.push(Grip { constraint: Constraint::Free, shape: Shape::Arc(rim.collect()) });
        return grips;
    }
    grips.push(Grip { constraint: Constraint::Free, shape: Shape::Dot(centre) });
    for axis in (0..3).filter(|&axis| pivot.axis(axis).dot(sight).abs() > 0.2) {
        let (first, second) = (pivot.axis((axis + 1) % 3), pivot.axis((axis + 2) % 3));
        let corners =
            [(0.28, 0.28), (0.5, 0.28), (0.5, 0.5), (0.28, 0.5)].map(|(a, b)| at(first * a + second * b));
        grips.push(Grip { constraint: Constraint::Plane(axis), shape: Shape::Square(corners) });
    }
    for axis in (0..3).filter(|&axis| pivot.axis(axis).dot(sight).abs() < 0.985) {
        let shape = Shape::Arm([0.16, 1.0].map(|along| at(pivot.axis(axis) * along)));
        grips.push(Grip { constraint: Constraint::Axis(axis), shape });
    }
    grips
}

pub fn grip_at(grips: &[Grip], pointer: Vec2) -> Option<Constraint> {
    let distances = grips.iter().map(|grip| (grip.constraint, grip.shape.distance(pointer)));
    distances
        .filter(|(_, distance)| *distance <= REACH)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(grip, _)| grip)
}

impl Shape {
    fn distance(&self, point: Vec2) -> f32 {
        let to_segment = |ends: &[Vec2]| {
            let along = ends[1] - ends[0];
            point.distance(
                ends[0]
                    + along
                        * ((point - ends[0]).dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0),
            )
        };
        match self {
            Shape::Dot(centre) => (centre.distance(point) - 5.0).max(0.0),
            Shape::Arm(ends) => to_segment(ends).min((ends[1].distance(point) - 5.0).max(0.0)),
            Shape::Arc(points) => points.windows(2).map(to_segment).fold(f32::INFINITY, f32::min),
            Shape::Square(corners) => {
                let side = |index: usize| {
                    (corners[(index + 1) % 4] - corners[index]).perp_dot(point - corners[index]) > 0.0
                };
                if (1..4).all(|index| side(index) == side(0)) { 0.0 } else { f32::INFINITY }
            }
        }
    }
}
