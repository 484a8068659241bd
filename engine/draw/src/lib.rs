//! Plain lists of quads, which systems hand to the renderer. Knows no GPU and no scene.

mod cards;
mod patches;
mod quads;

pub use cards::{Card, Cards, Orientation};
use glam::{Affine3A, Mat3A, Mat4, Vec3, Vec3A};
pub use patches::{Patch, Patches};
pub use quads::{Batch, Image, Quad, QuadList};

/// The point of view that a list is made for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub world_from_view: Affine3A,
    /// With depth from 0 to 1, in either direction.
    pub clip_from_world: Mat4,
    pub is_orthographic: bool,
}

impl Eye {
    pub fn position(&self) -> Vec3 {
        self.world_from_view.translation.into()
    }

    /// How far ahead a point is.
    pub fn depth(&self, point: Vec3) -> f32 {
        (self.position() - point).dot(self.world_from_view.z_axis.into())
    }
}

/// The rotation about Y that turns something's +Z to the same side as that of `view`.
pub fn upright(view: &Mat3A) -> Mat3A {
    let right = Vec3A::Y.cross(view.z_axis).try_normalize().unwrap_or(view.x_axis);
    Mat3A::from_cols(right, Vec3A::Y, right.cross(Vec3A::Y))
}
