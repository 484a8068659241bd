use diorama_geometry::Aabb;
use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A model whose origin is this near a surface or a grid line, as a share of its size, is made to sit on it:
/// kits put the origin of a floor tile a little inside the tile.
const ORIGIN_TOLERANCE: f32 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapping {
    /// Whether the three steps apply.
    pub is_on: bool,
    pub metres: f64,
    pub degrees: f64,
    pub scale: f64,
    pub to_surfaces: bool,
    pub aligns_to_normal: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Default for Snapping {
    fn default() -> Self {
        Snapping {
            is_on: true,
            metres: 1.0,
            degrees: 15.0,
            scale: 0.1,
            to_surfaces: false,
            aligns_to_normal: false,
        }
    }
}

impl Snapping {
    pub fn inverted(self, is_inverted: bool) -> Self {
        Snapping { is_on: self.is_on != is_inverted, ..self }
    }

    /// To a whole number of steps; when snapping is off, to a thousandth, which keeps files readable.
    pub fn round(&self, value: f64, step: f64) -> f64 {
        let step = if self.is_on && step > 0.0 { step } else { 0.001 };
        (value / step).round() * step
    }

    /// Where the origin goes, and how much the thing is tilted, for something to stand on a surface.
    /// `bounds` are relative to its origin, and `up` is where its top points now.
    pub fn rest(&self, bounds: Aabb, up: Vec3, surface: Surface) -> (DVec3, Quat) {
        let tilt =
            if self.aligns_to_normal { Quat::from_rotation_arc(up, surface.normal) } else { Quat::IDENTITY };
        let corners = if bounds.is_finite() { bounds.corners() } else { [Vec3::ZERO; 8] };
        let sunk =
            corners.map(|corner| -(tilt * corner).dot(surface.normal)).into_iter().fold(f32::MIN, f32::max);
        let tolerance = bounds.size().max_element() * ORIGIN_TOLERANCE;
        let lift = if sunk.abs() <= tolerance { 0.0 } else { sunk };
        let (exact, normal) = ((surface.point + surface.normal * lift).as_dvec3(), surface.normal.as_dvec3());

        // It slides over the surface to the grid, and leaves the surface only for a grid line that is near.
        let (mut position, across) =
            (exact.map(|value| self.round(value, self.metres)), normal.abs().max_position());
        let off_surface = (position - exact).dot(normal) / normal[across];
        if off_surface.abs() > f64::from(tolerance) {
            position[across] = ((position[across] - off_surface) * 1e4).round() / 1e4;
        }
        (position, tilt)
    }
}
