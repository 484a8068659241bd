//! Scattered copies of a model: an item of bulk data each, and a piece for each chunk of those.

use std::any::Any;

use diorama_assets::Assets;
use diorama_components::{CopyCollider, Scatter};
use diorama_scene::{
    Handle, Scene,
    bulk::{CHUNK, Item, Layer},
};
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::{Detail, Look, PieceKey, Shape, Solid, copies, stock};

/// The layer of bulk data that holds the copies.
pub const COPIES: &str = "copies";

/// One copy, in its object's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    pub position: Vec3,
    pub scale: f32,
    pub turn_degrees: f32,
    /// The way along X and Z that it leans, as long as the angle in degrees.
    pub lean: Vec2,
}

impl Placed {
    pub fn of(item: &Item) -> Placed {
        let [x, y, z, scale, turn_degrees, lean_x, lean_z, _] = item.values;
        Placed { position: Vec3::new(x, y, z), scale, turn_degrees, lean: Vec2::new(lean_x, lean_z) }
    }

    /// Rounded to millimetres and degrees, which keeps files short.
    pub fn item(&self, id: u64) -> Item {
        let fine = |value: f32| ((f64::from(value) * 1000.0).round() / 1000.0) as f32;
        let ([x, y, z], lean) = (self.position.to_array().map(fine), self.lean.round());
        Item { id, values: [x, y, z, fine(self.scale), self.turn_degrees.round(), lean.x, lean.y, 0.0] }
    }

    /// The chunk that holds a copy at this position. A cell is a square metre.
    pub fn chunk_of(position: Vec3) -> IVec2 {
        Layer::chunk_of(position.xz().floor().as_ivec2())
    }

    pub fn pose(&self) -> Affine3A {
        let lean = Quat::from_scaled_axis(Vec3::new(self.lean.y, 0.0, -self.lean.x).map(f32::to_radians));
        let rotation = lean * Quat::from_rotation_y(self.turn_degrees.to_radians());
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), rotation, self.position)
    }
}

pub(crate) struct Scattered {
    settings: Scatter,
    copies: Layer,
}

impl Scattered {
    pub fn of(scene: &Scene, object: Handle) -> Option<Scattered> {
        let settings = scene.get::<Scatter>(object)?.clone();
        Some(Scattered { settings, copies: scene.bulk(object).layer(COPIES).clone() })
    }
}

impl Shape for Scattered {
    fn pieces(&self, detail: Detail) -> Vec<PieceKey> {
        let is_near = |chunk: &IVec2| {
            let Detail::SeenFrom(eye) = detail else { return true };
            let first = chunk.as_vec2() * CHUNK as f32;
            eye.xz().clamp(first, first + CHUNK as f32).distance(eye.xz()) <= self.settings.draw_distance
        };
        self.copies.chunks().map(|(chunk, _)| chunk).filter(is_near).map(PieceKey::at).collect()
    }

    fn has_levels(&self) -> bool {
        true
    }

    fn look(&self, piece: PieceKey, assets: &Assets) -> Option<Look> {
        let poses = self.copies.chunk(piece.at.into())?.items().iter().map(|item| Placed::of(item).pose());
        let model = self.settings.model.as_ref().map_or_else(stock::tree, |path| assets.model(path.as_str()));
        copies::look(model, poses.filter(Affine3A::is_finite).collect())
    }

    fn solid_pieces(&self) -> Vec<PieceKey> {
        if self.settings.collider == CopyCollider::None { Vec::new() } else { self.pieces(Detail::Full) }
    }

    fn solid(&self, piece: PieceKey, assets: &Assets) -> Option<Solid> {
        copies::solid(self.look(piece, assets)?, self.settings.collider)
    }

    fn changed_since(&self, earlier: &dyn Shape) -> Option<Vec<PieceKey>> {
        let earlier = (earlier as &dyn Any).downcast_ref::<Scattered>()?;
        let [old, new] = [earlier, self].map(|it| (&it.settings.model, it.settings.collider));
        (old == new).then(|| self.copies.changed_chunks(&earlier.copies).map(PieceKey::at).collect())
    }
}
