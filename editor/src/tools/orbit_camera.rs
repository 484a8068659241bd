use std::f32::consts::{FRAC_PI_2, PI};

use diorama_geometry::Aabb;
use diorama_render::{Projection, View};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

const FOV_DEGREES: f32 = 50.0;
const DISTANCES: (f32, f32) = (0.02, 50_000.0);

/// The editor's own point of view. It never rolls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrbitCamera {
    pub target: Vec3,
    yaw: f32,
    pitch: f32,
    pub distance: f32,
    pub is_orthographic: bool,
}

/// A side of the scene to look at it from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Right,
    Left,
    Top,
    Bottom,
    Front,
    Back,
}

impl Side {
    pub const ALL: [Side; 6] = [Side::Right, Side::Left, Side::Top, Side::Bottom, Side::Front, Side::Back];

    pub fn axis(self) -> usize {
        self as usize / 2
    }

    pub fn normal(self) -> Vec3 {
        Vec3::AXES[self.axis()] * if (self as usize).is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    pub fn title(self) -> &'static str {
        ["Right", "Left", "Top", "Bottom", "Front", "Back"][self as usize]
    }

    fn yaw_and_pitch(self) -> (f32, f32) {
        [(FRAC_PI_2, 0.0), (-FRAC_PI_2, 0.0), (0.0, -FRAC_PI_2), (0.0, FRAC_PI_2), (0.0, 0.0), (PI, 0.0)]
            [self as usize]
    }
}

impl Default for OrbitCamera {
    fn default() -> Self {
        OrbitCamera { target: Vec3::Y * 0.5, yaw: 0.6, pitch: -0.5, distance: 18.0, is_orthographic: false }
    }
}

impl OrbitCamera {
    /// From the same place and in the same direction as `view`.
    pub fn matching(view: &View, distance: f32) -> Self {
        let (yaw, pitch, _) = Quat::from_affine3a(&view.world_from_view).to_euler(EulerRot::YXZ);
        OrbitCamera {
            target: view.eye() + view.forward() * distance,
            yaw,
            pitch,
            distance,
            is_orthographic: false,
        }
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    pub fn view(&self) -> View {
        let world_from_view = Affine3A::from_rotation_translation(self.rotation(), self.eye());
        if self.is_orthographic {
            let (height, depth) =
                (2.0 * self.distance * (FOV_DEGREES.to_radians() / 2.0).tan(), self.distance * 4.0 + 500.0);
            return View {
                world_from_view,
                projection: Projection::Orthographic { height },
                near: -depth,
                far: depth,
            };
        }
        let projection = Projection::Perspective { fov_degrees: FOV_DEGREES };
        View { world_from_view, projection, near: (self.distance * 0.05).min(0.05), far: 200_000.0 }
    }

    /// The side that it faces squarely, if any.
    pub fn side(&self) -> Option<Side> {
        Side::ALL.into_iter().find(|side| side.yaw_and_pitch() == (self.yaw, self.pitch))
    }

    pub fn facing(self, side: Side) -> Self {
        let (yaw, pitch) = side.yaw_and_pitch();
        OrbitCamera { yaw, pitch, is_orthographic: true, ..self }
    }

    /// In perspective, from the corner that a new scene is seen from.
    pub fn turned_home(self) -> Self {
        OrbitCamera { target: self.target, distance: self.distance, ..Self::default() }
    }

    /// Turns about `pivot`, which stays where it is in the picture. About the eye, this is looking around.
    pub fn turn(&mut self, pivot: Vec3, radians: Vec2) {
        let before = self.rotation();
        self.is_orthographic &= self.side().is_none();
        (self.yaw, self.pitch) =
            (self.yaw - radians.x, (self.pitch - radians.y).clamp(-FRAC_PI_2, FRAC_PI_2));
        self.target = pivot + self.rotation() * before.inverse() * (self.target - pivot);
    }

    /// Moves along its own axes: right, up and back.
    pub fn shift(&mut self, metres: Vec3) {
        self.target += self.rotation() * metres;
    }

    /// Multiplies its distance from `point`, which stays where it is in the picture.
    pub fn zoom(&mut self, point: Vec3, factor: f32) {
        let factor = (self.distance * factor).clamp(DISTANCES.0, DISTANCES.1) / self.distance;
        self.target = point + (self.target - point) * factor;
        self.distance *= factor;
    }

    /// Puts the target as deep in the picture as `point`, without moving the eye.
    pub fn focus(&mut self, point: Vec3) {
        let (eye, forward) = (self.eye(), self.rotation() * Vec3::NEG_Z);
        if !self.is_orthographic {
            self.distance = (point - eye).dot(forward).clamp(DISTANCES.0, DISTANCES.1);
            self.target = eye + forward * self.distance;
        }
    }

    pub fn frame(&mut self, bounds: Aabb, aspect: f32) {
        if bounds.is_finite() {
            let size = if bounds.size() == Vec3::ZERO { Vec3::splat(2.0) } else { bounds.size() * 1.3 };
            let perspective = OrbitCamera { is_orthographic: false, ..*self }.view();
            let distance = perspective.distance_to_fit(Aabb::from_center_size(bounds.center(), size), aspect);
            (self.target, self.distance) = (bounds.center(), distance.clamp(DISTANCES.0, DISTANCES.1));
        }
    }
}
