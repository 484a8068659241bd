//! What every kind of generated geometry offers. All of it is in its object's own space.

use std::{any::Any, collections::BTreeMap, sync::Arc};

use diorama_assets::{Assets, ModelAsset};
use diorama_geometry::{Aabb, Ray, RayHit};
use glam::{Affine3A, IVec2, Vec3};

/// Names one piece of a shape. What its numbers mean is up to the shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceKey {
    pub level: u8,
    pub at: [i32; 2],
    /// Tells apart forms of one piece, which go out of date together.
    pub variant: u8,
}

impl PieceKey {
    pub fn at(at: IVec2) -> PieceKey {
        PieceKey { at: at.into(), ..PieceKey::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// Everything, at its finest.
    Full,
    /// What is worth drawing for an eye here.
    SeenFrom(Vec3),
}

/// What one piece looks like.
pub struct Look {
    pub model: Arc<ModelAsset>,
    /// Where each copy of the model is. `None` is one, as it stands, of a model that belongs to this piece alone.
    pub copies: Option<Vec<Affine3A>>,
    /// Whether the model's blended parts are coats of paint on its opaque ones, to be drawn in order before
    /// anything that is really transparent.
    pub is_coated: bool,
}

impl Look {
    pub fn of(model: ModelAsset) -> Look {
        Look { model: Arc::new(model), copies: None, is_coated: false }
    }

    pub fn poses(&self) -> &[Affine3A] {
        self.copies.as_deref().unwrap_or(&[Affine3A::IDENTITY])
    }
}

/// What bodies meet at one piece.
pub enum Solid {
    /// The convex hull of these points.
    Hull(Vec<Vec3>),
    Triangles(Vec<Vec3>, Vec<[u32; 3]>),
    /// Each is a cube of side 1 about the origin, so placed.
    Boxes(Vec<Affine3A>),
    /// Each is an upright cylinder of height and diameter 1 about the origin, so placed.
    Cylinders(Vec<Affine3A>),
    /// Each cell is split along its diagonal from +X to +Z.
    Heights {
        /// Where the first height is, on the plane of height 0.
        corner: Vec3,
        cell_size: f32,
        cells: IVec2,
        /// Row after row along X, with one more row and column than there are cells.
        heights: Vec<f32>,
        /// The cells that are left out.
        holes: Vec<IVec2>,
    },
}

/// What one component of one object generates. It is a snapshot: an edit makes a new one.
pub trait Shape: Any + Send + Sync {
    /// The pieces that are drawn.
    fn pieces(&self, _detail: Detail) -> Vec<PieceKey> {
        vec![PieceKey::default()]
    }

    /// Whether [`Shape::pieces`] depends on where the eye is.
    fn has_levels(&self) -> bool {
        false
    }

    fn look(&self, piece: PieceKey, assets: &Assets) -> Option<Look>;

    /// The pieces that bodies meet.
    fn solid_pieces(&self) -> Vec<PieceKey> {
        self.pieces(Detail::Full)
    }

    fn solid(&self, piece: PieceKey, assets: &Assets) -> Option<Solid>;

    /// Whether its solids only notice bodies, rather than stop them.
    fn is_trigger(&self) -> bool {
        false
    }

    /// The pieces of either sort, with variant 0, that differ from those of an earlier shape. `None` is all of them.
    fn changed_since(&self, _earlier: &dyn Shape) -> Option<Vec<PieceKey>> {
        None
    }

    /// How many triangles are drawn at full detail, and the tight box around them once they are so placed.
    fn measure(&self, world_from_shape: &Affine3A, assets: &Assets) -> (usize, Aabb) {
        measure_looks(self, world_from_shape, assets)
    }

    /// The nearest surface along a ray that things can be put on.
    fn raycast(&self, _ray: &Ray) -> Option<RayHit> {
        None
    }

    /// Around all that [`Shape::raycast`] can meet. It may be endless.
    fn reach(&self) -> Aabb {
        Aabb::EMPTY
    }
}

pub(crate) fn measure_looks(
    shape: &(impl Shape + ?Sized),
    world: &Affine3A,
    assets: &Assets,
) -> (usize, Aabb) {
    let (mut triangles, mut bounds) = (0, Aabb::EMPTY);
    for look in shape.pieces(Detail::Full).into_iter().filter_map(|piece| shape.look(piece, assets)) {
        triangles += look.model.triangle_count * look.poses().len();
        bounds = look
            .poses()
            .iter()
            .fold(bounds, |all, pose| all.union(look.model.tight_bounds(&(*world * *pose))));
    }
    (triangles, bounds)
}

/// What a reader has made of each piece of one shape, kept for as long as the piece stays the same.
pub struct Pieces<T> {
    shape: Arc<dyn Shape>,
    pub made: BTreeMap<PieceKey, T>,
}

impl<T> Pieces<T> {
    pub fn new(shape: Arc<dyn Shape>) -> Self {
        Pieces { shape, made: BTreeMap::new() }
    }

    pub fn shape(&self) -> &Arc<dyn Shape> {
        &self.shape
    }

    /// Moves on to a later form of the shape, and gives back what was made of the pieces that it has changed.
    pub fn follow(&mut self, shape: Arc<dyn Shape>) -> Vec<T> {
        if Arc::ptr_eq(&self.shape, &shape) {
            return Vec::new();
        }
        let earlier = std::mem::replace(&mut self.shape, shape);
        let Some(changed) = self.shape.changed_since(&*earlier) else {
            return std::mem::take(&mut self.made).into_values().collect();
        };
        let mut stale = Vec::new();
        for piece in changed {
            let variants = piece..=PieceKey { variant: u8::MAX, ..piece };
            stale.extend(self.made.extract_if(variants, |_, _| true).map(|(_, made)| made));
        }
        stale
    }
}
