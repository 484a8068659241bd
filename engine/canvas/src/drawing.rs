//! What a sprite or a text comes to: rectangles in its object's plane.

use diorama_components::Facing;
use diorama_draw::{Image, Quad, QuadList, upright};
use diorama_geometry::Aabb;
use diorama_tiles::{Picture, Rect};
use glam::{Affine3A, Mat3A, Vec2, Vec3};
use smallvec::SmallVec;

use crate::fonts::Fonts;

#[derive(Clone)]
pub(crate) enum Paint {
    Plain,
    Image(Image),
    /// A page of letters, which is replaced as it fills.
    Page(usize),
}

#[derive(Clone)]
pub(crate) struct Piece {
    pub paint: Paint,
    /// With Y up. In a mirrored piece `min` is the greater.
    pub rect: Rect,
    pub source: Rect,
    pub color: [f32; 4],
    pub flags: u32,
}

#[derive(Default)]
pub(crate) struct Drawing {
    pub pieces: SmallVec<[Piece; 1]>,
    /// Its own rectangle, which the pieces may overflow.
    pub rect: Rect,
    pub facing: Facing,
    /// In radians.
    pub angle: f32,
    pub flash: [u8; 4],
}

pub(crate) fn image_of(picture: &Picture) -> Image {
    Image { pixels: picture.pixels.clone(), is_smooth: picture.is_smooth }
}

impl Piece {
    pub fn plain(rect: Rect, color: [f32; 4]) -> Piece {
        Piece { paint: Paint::Plain, rect, source: Rect::default(), color, flags: 0 }
    }

    /// The point of the image that shows at a point of the plane.
    pub fn source_at(&self, point: Vec2) -> Vec2 {
        let share = (point - self.rect.min) / self.rect.size();
        self.source.min + Vec2::new(share.x, 1.0 - share.y) * self.source.size()
    }

    /// The part inside `bounds`, if any.
    pub fn clipped(self, bounds: Rect) -> Option<Piece> {
        let rect = self.rect.intersection(bounds);
        let source = if rect == self.rect {
            self.source
        } else {
            Rect::around([rect.min, rect.max].map(|it| self.source_at(it)))
        };
        rect.has_area().then_some(Piece { rect, source, ..self })
    }
}

impl Drawing {
    /// `view` is the rotation of the camera.
    pub fn world_from_plane(&self, world: &Affine3A, view: &Mat3A) -> Affine3A {
        let mut placed = *world;
        if self.facing != Facing::Fixed {
            let axes = if self.facing == Facing::Camera { *view } else { upright(view) };
            let mirror = if world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
            let scale = Vec3::new(world.x_axis.length() * mirror, world.y_axis.length(), 1.0);
            placed.matrix3 = axes * Mat3A::from_diagonal(scale);
        }
        if self.angle != 0.0 {
            placed.matrix3 *= Mat3A::from_rotation_z(self.angle);
        }
        placed
    }

    /// Around all that it draws, from any point of view.
    pub fn bounds(&self, world: &Affine3A) -> Aabb {
        if self.pieces.is_empty() {
            return Aabb::EMPTY;
        }
        let area = Rect::around(self.pieces.iter().flat_map(|piece| [piece.rect.min, piece.rect.max]));
        let placed = self.world_from_plane(world, &Mat3A::IDENTITY);
        let flat = Aabb { min: area.min.extend(0.0), max: area.max.extend(0.0) }.transformed(&placed);
        if self.facing == Facing::Fixed {
            return flat;
        }
        let origin = Vec3::from(world.translation);
        let reach = (flat.max - origin).abs().max((flat.min - origin).abs()).length();
        Aabb::from_center_size(origin, Vec3::splat(2.0 * reach))
    }

    pub fn add_to(&self, list: &mut QuadList, world: &Affine3A, view: &Mat3A, fonts: &Fonts) {
        let placed = self.world_from_plane(world, view);
        // Pieces that meet compute the same corner in the same way, which leaves no crack.
        let place = |x: f32, y: f32| Vec3::from(placed.x_axis * x + placed.y_axis * y + placed.translation);
        for Piece { paint, rect: Rect { min, max }, source, color, flags } in &self.pieces {
            let image = match paint {
                Paint::Plain => None,
                Paint::Image(image) => Some(image),
                Paint::Page(page) => Some(fonts.page(*page)),
            };
            let corners =
                [place(min.x, max.y), place(max.x, max.y), place(min.x, min.y), place(max.x, min.y)];
            list.push(
                image,
                Quad { flash: self.flash, flags: *flags, ..Quad::new(corners, source.to_array(), *color) },
            );
        }
    }
}
