//! What is under the pointer. Parallax is left out, as it is in the editor's views.

use diorama_geometry::Ray;
use diorama_scene::Handle;
use diorama_tiles::{Rect, local_from_pixels};
use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec3};

use crate::{
    Canvas,
    arranging::Entry,
    drawing::{Paint, Piece},
    following::Item,
    sight::Sight,
};

/// Less alpha than this lets a click through.
const FAINTEST: u8 = 16;

/// How far along the ray it meets the XY plane of a matrix, and where in that plane.
fn meet(ray: &Ray, plane: &Affine3A) -> Option<(f32, Vec2)> {
    let normal = plane.x_axis.cross(plane.y_axis).try_normalize()?;
    let distance = ray.hit_plane(plane.translation.into(), normal.into())?;
    let whole = Affine3A::from_cols(plane.x_axis, plane.y_axis, normal, plane.translation);
    Some((distance, whole.inverse().transform_point3(ray.at(distance)).truncate()))
}

fn covers(piece: &Piece, point: Vec2) -> bool {
    let at = piece.source_at(point).as_uvec2();
    Rect::around([piece.rect.min, piece.rect.max]).contains(point)
        && match &piece.paint {
            Paint::Image(image) => {
                image.pixels.get_pixel_checked(at.x, at.y).is_some_and(|it| it[3] >= FAINTEST)
            }
            _ => true,
        }
}

impl Canvas {
    /// Each object that the ray meets and how far along it does, the one in front first.
    pub fn pick(&self, ray: &Ray) -> Vec<(Handle, f32)> {
        let back = -ray.direction.normalize_or(Vec3::NEG_Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let view = Mat3A::from_cols(right.into(), back.cross(right).into(), back.into());
        let mut slots = Vec::from_iter(self.drifting.iter().copied());
        let around = glam::camera::rh::proj::directx::orthographic(-0.01, 0.01, -0.01, 0.01, 0.0, 1e6);
        let world_from_ray = Affine3A { matrix3: view, translation: ray.origin.into() };
        self.index.search(&Sight::new(around * Mat4::from(world_from_ray.inverse())), &mut slots);

        let items = slots.into_iter().filter_map(|slot| self.items[slot as usize].as_deref());
        let mut hits: Vec<_> = items
            .filter_map(|item| Some((Entry::new(item, Vec2::ZERO), self.hit(item, ray, &view)?)))
            .collect();
        hits.sort_by(|(a, _), (b, _)| b.compare(a));
        if back.z < 0.9999 {
            // From an angle, things in one plane still tie.
            hits.sort_by_key(|(entry, distance)| {
                (-i64::from(entry.item.order.layer), (distance * 100.0).round() as i64)
            });
        }
        hits.into_iter().map(|(entry, distance)| (entry.item.object, distance)).collect()
    }

    fn hit(&self, item: &Item, ray: &Ray, view: &Mat3A) -> Option<f32> {
        let on_drawing = item.drawings().find_map(|drawing| {
            let (distance, point) = meet(ray, &drawing.world_from_plane(&item.world, view))?;
            let is_text = matches!(drawing.pieces.first()?.paint, Paint::Page(_));
            (is_text && drawing.rect.contains(point) || drawing.pieces.iter().any(|it| covers(it, point)))
                .then_some(distance)
        });
        on_drawing.or_else(|| {
            let tiles = item.tiles.as_ref().filter(|tiles| tiles.map.visible)?;
            let (distance, point) = meet(ray, &(item.world * local_from_pixels(self.pixels_per_unit)))?;
            (tiles.layer.cell(tiles.grid.cell_at(point)) != 0).then_some(distance)
        })
    }

    /// The objects that lie wholly inside what a matrix projects into view, so that a backdrop is not among them.
    pub fn objects_within(&self, clip_from_world: Mat4, ndc: Rect) -> Vec<Handle> {
        let mut slots = Vec::from_iter(self.drifting.iter().copied());
        self.index.search(&Sight::new(clip_from_world), &mut slots);
        slots.sort_unstable();
        let is_within = |item: &&Item| {
            let mut corners =
                item.bounds.corners().into_iter().map(|corner| clip_from_world * corner.extend(1.0));
            corners.all(|clip| clip.w > 0.0 && ndc.contains(Vec2::new(clip.x, clip.y) / clip.w))
        };
        slots
            .into_iter()
            .filter_map(|slot| self.items[slot as usize].as_deref())
            .filter(is_within)
            .map(|item| item.object)
            .collect()
    }
}
