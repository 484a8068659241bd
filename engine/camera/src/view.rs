use diorama_geometry::{Aabb, Ray};
use glam::camera::rh::proj::directx;
use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3};

/// A point of view. It looks along its −Z, with its +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// A rotation and a translation, with no scale.
    pub world_from_view: Affine3A,
    pub projection: Projection,
    /// May be negative for an orthographic view, which then also sees behind its eye.
    pub near: f32,
    pub far: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The field of view is vertical.
    Perspective { fov_degrees: f32 },
    /// The height of the picture, in metres.
    Orthographic { height: f32 },
}

/// From the middle of a framed box towards the eye: in front, to the right and above.
const FRAMING_DIRECTION: Vec3 = Vec3::new(0.55, 0.55, 0.8);
const FRAMING_MARGIN: f32 = 1.06;

impl View {
    /// A 60° perspective view. Looking straight down, −Z is at the top of the picture.
    pub fn look_at(eye: Vec3, target: Vec3) -> Self {
        let distance = eye.distance(target);
        Self {
            world_from_view: facing(eye, target - eye, Vec3::Y),
            projection: Projection::Perspective { fov_degrees: 60.0 },
            near: if distance > 0.0 { (distance * 0.05).min(0.05) } else { 0.05 },
            far: (distance * 4.0).max(10_000.0),
        }
    }

    /// Shows the whole of `bounds` from the front right and above; the origin, if it is empty.
    pub fn framing(bounds: Aabb, aspect: f32) -> Self {
        let bounds =
            if bounds.is_finite() { bounds } else { Aabb::from_center_size(Vec3::ZERO, Vec3::splat(4.0)) };
        let projection = Projection::Perspective { fov_degrees: 40.0 };
        let distance = Self { projection, ..Self::look_at(FRAMING_DIRECTION, Vec3::ZERO) }
            .distance_to_fit(bounds, aspect);
        Self {
            projection,
            ..Self::look_at(bounds.center() + FRAMING_DIRECTION.normalize() * distance, bounds.center())
        }
    }

    /// How far back from the middle of `bounds` a perspective view with this rotation must be to show it all.
    pub fn distance_to_fit(&self, bounds: Aabb, aspect: f32) -> f32 {
        let half = bounds.size().max(Vec3::splat(0.001)) * 0.5;
        let view_from_world = self.world_from_view.matrix3.transpose();
        let corners = Aabb { min: -half, max: half }.corners().map(|corner| view_from_world * corner);
        let needed = |corner: Vec3| {
            corner.z + (corner.truncate().abs() * FRAMING_MARGIN / self.half_size(aspect)).max_element()
        };
        corners.into_iter().map(needed).fold(0.0, f32::max)
    }

    pub fn eye(&self) -> Vec3 {
        self.world_from_view.translation.into()
    }

    pub fn forward(&self) -> Vec3 {
        -Vec3::from(self.world_from_view.z_axis)
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }

    pub fn view_from_world(&self) -> Mat4 {
        self.world_from_view.inverse().into()
    }

    /// Clip space from view space, with depth from 0 at `near` to 1 at `far`. `aspect` is width over height.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        let ((near, far), half) = (self.depth_range(), self.half_size(aspect));
        match self.projection {
            Projection::Perspective { .. } => {
                directx::perspective(half.y.atan() * 2.0, half.x / half.y, near, far)
            }
            Projection::Orthographic { .. } => {
                directx::orthographic(-half.x, half.x, -half.y, half.y, near, far)
            }
        }
    }

    /// The ray through a point of the picture, given from −1 to 1 with +Y up.
    pub fn ray(&self, ndc: Vec2, aspect: f32) -> Ray {
        let across = ndc * self.half_size(aspect);
        let in_view = match self.projection {
            Projection::Perspective { .. } => Ray::new(Vec3::ZERO, across.extend(-1.0)),
            Projection::Orthographic { .. } => Ray::new(across.extend(-self.depth_range().0), Vec3::NEG_Z),
        };
        in_view.transformed(&self.world_from_view)
    }

    /// With depth reversed, 1 at `near`, which spreads a float's precision evenly over distance.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let (near, far) = self.depth_range();
        let mut reversed = self.projection(aspect);
        (reversed.z_axis.z, reversed.w_axis.z) = match self.projection {
            Projection::Perspective { .. } => (near / (far - near), near * (far / (far - near))),
            Projection::Orthographic { .. } => (1.0 / (far - near), far / (far - near)),
        };
        reversed * self.view_from_world()
    }

    /// Half the picture's width and height in metres; in perspective, one metre from the eye.
    pub fn half_size(&self, aspect: f32) -> Vec2 {
        let height = match self.projection {
            Projection::Perspective { fov_degrees } => {
                (fov_degrees.clamp(1.0, 179.0).to_radians() * 0.5).tan()
            }
            Projection::Orthographic { height } => height.clamp(1e-4, 1e9) * 0.5,
        };
        Vec2::new(if aspect.is_normal() { aspect.abs() } else { 1.0 }, 1.0) * height
    }

    /// `near` and `far`, made usable.
    pub fn depth_range(&self) -> (f32, f32) {
        let near = self.near.clamp(if self.is_orthographic() { -1e9 } else { 1e-4 }, 1e9);
        (near, self.far.min(1e12).max(near + near.abs() * 1e-3 + 1e-3))
    }
}

/// A pose at `eye` that looks along `forward`, with its top as near to `up` as can be. Either may be zero.
pub fn facing(eye: Vec3, forward: Vec3, up: Vec3) -> Affine3A {
    let back = -forward.normalize_or(Vec3::NEG_Z);
    let rights = [up.normalize_or_zero(), Vec3::Y].map(|up| up.cross(back));
    let right =
        rights.into_iter().find(|right| right.length_squared() > 1e-10).map_or(Vec3::X, Vec3::normalize);
    Affine3A::from_mat3_translation(Mat3::from_cols(right, back.cross(right), back), eye)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_passes_through_the_points_that_project_onto_it() {
        let ndc = Vec2::new(0.5, -0.25);
        for projection in
            [Projection::Perspective { fov_degrees: 50.0 }, Projection::Orthographic { height: 6.0 }]
        {
            let view = View { projection, far: 100.0, ..View::look_at(Vec3::new(3.0, 4.0, 5.0), Vec3::ZERO) };
            let point = view.ray(ndc, 2.0).at(7.0);
            let conventional = (view.projection(2.0) * view.view_from_world()).project_point3(point);
            let reversed = view.clip_from_world(2.0).project_point3(point);
            assert!(conventional.truncate().abs_diff_eq(ndc, 1e-5));
            assert!(reversed.abs_diff_eq(ndc.extend(1.0 - conventional.z), 1e-5));
        }
    }

    #[test]
    fn looking_straight_down_or_at_the_eye_is_well_defined() {
        let down = View::look_at(Vec3::Y * 5.0, Vec3::ZERO);
        assert_eq!((down.forward(), Vec3::from(down.world_from_view.y_axis)), (Vec3::NEG_Y, Vec3::NEG_Z));
        assert_eq!(View::look_at(Vec3::ONE, Vec3::ONE).forward(), Vec3::NEG_Z);
    }

    #[test]
    fn impossible_values_still_give_a_finite_matrix() {
        let projection = Projection::Perspective { fov_degrees: 720.0 };
        let view = View { projection, near: -1.0, far: -5.0, ..View::look_at(Vec3::ONE, Vec3::ZERO) };
        assert!(view.clip_from_world(0.0).is_finite() && view.projection(f32::NAN).is_finite());
    }

    #[test]
    fn framing_shows_every_corner_and_fills_the_picture() {
        for (size, aspect) in
            [(Vec3::splat(0.01), 1.0), (Vec3::new(40_000.0, 0.0, 10.0), 0.5), (Vec3::ONE, 3.0)]
        {
            let bounds = Aabb::from_center_size(size * 3.0, size);
            let clip_from_world = View::framing(bounds, aspect).clip_from_world(aspect);
            let seen =
                Aabb::from_points(bounds.corners().map(|corner| clip_from_world.project_point3(corner)));
            assert!(Aabb { min: Vec3::new(-1.0, -1.0, 0.0), max: Vec3::ONE }.contains(&seen), "{seen:?}");
            assert!(seen.size().max_element() > 1.0, "{seen:?}");
        }
    }
}
