//! Which cutters overlap which brushes, so that an edit rebuilds only the brushes that it touches.

use std::sync::Arc;

use diorama_components::{Brush, BrushRole};
use diorama_geometry::Aabb;
use diorama_scene::{Handle, ObjectId, Scene};
use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::{Polyhedron, carved::Carved, faces, polyhedron};
use crate::{Shape, grid::Grid};

/// A valid brush, and where it is.
#[derive(Clone)]
pub(super) struct Block {
    pub id: ObjectId,
    pub brush: Arc<Brush>,
    pub solid: Arc<Polyhedron>,
    pub world: DAffine3,
    bounds: Aabb,
}

#[derive(Default)]
pub(crate) struct Brushes {
    blocks: FxHashMap<Handle, Block>,
    cutters: Grid,
    cuttable: Grid,
}

impl Brushes {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn holds(&self, object: Handle) -> bool {
        self.blocks.contains_key(&object)
    }

    /// Takes objects that have changed, each with whether more than its pose has. Gives the new shapes.
    pub fn follow(
        &mut self,
        scene: &Scene,
        touched: &[(Handle, bool)],
    ) -> Vec<(Handle, Option<Arc<dyn Shape>>)> {
        let (mut remade, mut disturbed) = (Vec::new(), Vec::new());
        for &(object, is_reshaped) in touched {
            let old = self.blocks.remove(&object);
            let new = Block::of(scene, object, old.as_ref().filter(|_| !is_reshaped));
            let bounds_if =
                |test: fn(&Brush) -> bool| new.as_ref().filter(|it| test(&it.brush)).map(|it| it.bounds);
            let cutting = bounds_if(|brush| brush.role == BrushRole::Cutter);
            disturbed.extend(self.cutters.set(object, cutting).into_iter().chain(cutting));
            self.cuttable.set(object, bounds_if(can_be_cut));
            // A moving door with its texture locked keeps its meshes.
            let is_same = |block: &Block| block.brush.texture_lock && self.cutters_of(block).is_empty();
            if is_reshaped || !old.iter().chain(&new).all(is_same) {
                remade.push(object);
            }
            self.blocks.extend(new.map(|block| (object, block)));
        }
        remade.extend(disturbed.iter().flat_map(|area| self.cuttable.overlapping(area)));
        remade.sort_unstable();
        remade.dedup();
        let shape =
            |block: &Block| Arc::new(Carved::new(block.clone(), self.cutters_of(block))) as Arc<dyn Shape>;
        remade.into_iter().map(|object| (object, self.blocks.get(&object).map(shape))).collect()
    }

    /// In order of id, so that the result does not depend on the scene's past.
    fn cutters_of(&self, block: &Block) -> Vec<Block> {
        if self.cutters.is_empty() || !can_be_cut(&block.brush) {
            return Vec::new();
        }
        let near = self.cutters.overlapping(&block.bounds);
        let mut cutters: Vec<Block> =
            near.iter().filter_map(|cutter| self.blocks.get(cutter)).cloned().collect();
        cutters.sort_by_key(|cutter| cutter.id);
        cutters
    }
}

fn can_be_cut(brush: &Brush) -> bool {
    brush.can_be_cut && matches!(brush.role, BrushRole::Solid | BrushRole::Decoration | BrushRole::Barrier)
}

impl Block {
    /// `same` is the same brush in another pose.
    fn of(scene: &Scene, object: Handle, same: Option<&Block>) -> Option<Block> {
        let brush = scene.get::<Brush>(object).filter(|_| scene.is_enabled(object))?;
        let (brush, solid) = match same {
            Some(same) => (same.brush.clone(), same.solid.clone()),
            None => (
                Arc::new(Brush {
                    faces: faces(brush).into_owned(),
                    material: brush.material.clone(),
                    ..*brush
                }),
                Arc::new(polyhedron(brush).ok()?),
            ),
        };
        let world = scene.world(object).as_daffine3();
        Some(Block { id: scene.id(object), bounds: solid.bounds(&world), brush, solid, world })
    }
}
