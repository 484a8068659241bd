//! What a `Camera2D` does to its camera's view and picture, and the view of a scene that is all flat.

use diorama_components::Camera2D;
use diorama_geometry::Aabb;
use glam::{Affine3A, UVec2, Vec2, Vec3};

use crate::{PixelRect, Projection, Shot, View};

impl View {
    pub(crate) fn zoomed(self, flat: Option<&Camera2D>) -> Self {
        let (Projection::Orthographic { height }, Some(flat)) = (self.projection, flat) else { return self };
        Self {
            projection: Projection::Orthographic { height: height / flat.zoom.clamp(0.01, 100.0) },
            ..self
        }
    }

    /// Shows the whole of `bounds` from the front, with no perspective.
    pub fn framing_flat(bounds: Aabb, aspect: f32) -> Self {
        let size = bounds.size();
        Self {
            world_from_view: Affine3A::from_translation(bounds.center().with_z(bounds.max.z + 1.0)),
            projection: Projection::Orthographic { height: size.y.max(size.x / aspect) },
            near: 0.0,
            far: size.z + 2.0,
        }
    }
}

impl Shot {
    /// `viewport` is the room that the picture has, and `aspect` the shape that its camera asks for.
    pub(crate) fn flattened(
        mut self,
        flat: Option<&Camera2D>,
        viewport: PixelRect,
        aspect: Option<f32>,
    ) -> Self {
        let Some(flat) = flat.filter(|_| self.view.is_orthographic()) else { return self };
        if let Some(rows) = flat.pixel_rows.filter(|&rows| rows > 0) {
            let (room, columns) =
                (viewport.size(), aspect.map(|it| ((rows as f32 * it.abs()).round() as u32).max(1)));
            let scale = (room.y / rows).min(columns.map_or(u32::MAX, |columns| room.x / columns));
            // In a window smaller than the art, showing all of it matters more.
            if let Some(fitting) = room.x.checked_div(scale) {
                self.picture = viewport.centered(UVec2::new(columns.unwrap_or(fitting), rows) * scale);
            }
        }
        // With the picture's corner on a whole pixel, art that stands still is never resampled as the camera moves.
        let (half, eye) = (self.view.half_size(self.picture.aspect()), self.view.eye());
        let pixel = 2.0 * half.y / self.picture.size().y.max(1) as f32;
        let snapped: Vec2 = ((eye.truncate() - half) / pixel).round() * pixel + half;
        self.view.world_from_view.translation = Vec3::from((snapped, eye.z)).into();
        self
    }
}
