use diorama_geometry::Ray;
use diorama_render::{Projection, View};
use glam::{Mat4, Vec2, Vec3};

/// Maps between the world and a picture of it, in points from the picture's top left corner.
#[derive(Clone, Copy)]
pub struct Lens {
    pub view: View,
    pub size: Vec2,
    clip_from_world: Mat4,
}

impl Lens {
    pub fn new(view: View, size: Vec2) -> Lens {
        let size = size.max(Vec2::ONE);
        Lens { view, size, clip_from_world: view.projection(size.x / size.y) * view.view_from_world() }
    }

    pub fn aspect(&self) -> f32 {
        self.size.x / self.size.y
    }

    /// From −1 to 1, with +Y up.
    pub fn ndc(&self, point: Vec2) -> Vec2 {
        (point / self.size * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
    }

    pub fn ray(&self, point: Vec2) -> Ray {
        self.view.ray(self.ndc(point), self.aspect())
    }

    /// `None` behind the eye.
    pub fn project(&self, world: Vec3) -> Option<Vec2> {
        let clip = self.clip_from_world * world.extend(1.0);
        let point = (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * self.size;
        (clip.w > 1e-4 && point.is_finite()).then_some(point)
    }

    /// How long something at `world` must be to show one point long.
    pub fn metres_per_point(&self, world: Vec3) -> f32 {
        let depth = (world - self.view.eye()).dot(self.view.forward()).max(1e-3);
        let height = match self.view.projection {
            Projection::Perspective { fov_degrees } => 2.0 * depth * (fov_degrees.to_radians() / 2.0).tan(),
            Projection::Orthographic { height } => height,
        };
        height / self.size.y
    }

    /// The direction in which the eye sees `world`.
    pub fn sight_to(&self, world: Vec3) -> Vec3 {
        let forward = self.view.forward();
        if self.view.is_orthographic() { forward } else { (world - self.view.eye()).normalize_or(forward) }
    }

    /// Where the ray through `point` meets a plane.
    pub fn on_plane(&self, point: Vec2, origin: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.ray(point);
        ray.hit_plane(origin, normal).map(|distance| ray.at(distance)).filter(|hit| hit.is_finite())
    }

    /// The world axis that the grid faces: up, unless this is a flat view from the front or side.
    pub fn floor_axis(&self) -> usize {
        let forward = self.view.forward().abs();
        if self.view.is_orthographic() && forward.max_element() > 0.999 { forward.max_position() } else { 1 }
    }
}
