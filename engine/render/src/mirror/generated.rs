//! The pieces of generated geometry. Each is an object of the mirror, in slots past those of the scene, with an
//! instance for each copy of its model.

use std::collections::BTreeMap;

use diorama_assets::Assets;
use diorama_components::{RenderLayer, Shadows};
use diorama_geometry::Aabb;
use diorama_scene::{ChangeKind, Handle, ObjectId, Scene};
use diorama_shapes::{Detail, Look, PieceKey, Pieces, ShapeId, Shapes};
use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Instance, Layer, Mirror, Object};
use crate::gpu_assets::ModelId;

/// A piece stays on the GPU for this many changes of eye after its last use, for the sake of other views.
const SPARE_LIFE: u64 = 12;
/// Where the eye is until there has been a view.
const FAR_ABOVE: Vec3 = Vec3::new(0.0, 1e9, 0.0);

/// What an object of the mirror has if it is a piece.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PieceOf {
    pub kind: u8,
    pub key: PieceKey,
    pub is_coated: bool,
    pub copies: u32,
}

#[derive(Default)]
pub(super) struct Generated {
    shapes: Shapes,
    shown: BTreeMap<ShapeId, Shown>,
    with_levels: FxHashSet<ShapeId>,
    /// By their first slots.
    objects: FxHashMap<u32, (Object, PieceOf)>,
    /// The slots in use are from `first_slot` to below `next_slot`, in runs whose lengths are powers of two.
    first_slot: u32,
    next_slot: u32,
    free_runs: FxHashMap<u32, Vec<u32>>,
    eye: Option<Vec3>,
    eye_changes: u64,
    assets: Option<Assets>,
    asset_generation: u64,
}

struct Shown {
    /// `None` for a piece with nothing to draw.
    pieces: Pieces<Option<Piece>>,
    stance: Stance,
}

/// What the pieces of one shape take from its object.
#[derive(Clone, Copy, PartialEq)]
struct Stance {
    handle: Handle,
    id: ObjectId,
    world: Affine3A,
    casts_shadows: bool,
    receives_shadows: bool,
    layer: Layer,
}

struct Piece {
    slot: u32,
    model: ModelId,
    look: Look,
    /// In the world.
    bounds: Aabb,
    /// The change of eye at which it was last wanted.
    wanted_at: u64,
}

impl Generated {
    fn take_slots(&mut self, count: usize) -> u32 {
        let length = count.next_power_of_two() as u32;
        self.free_runs.get_mut(&length).and_then(Vec::pop).unwrap_or_else(|| {
            self.next_slot = self.next_slot.saturating_add(length);
            self.next_slot - length
        })
    }

    fn of_object(&self, object: Handle) -> impl Iterator<Item = (&ShapeId, &Shown)> {
        self.shown.range(ShapeId { object, kind: 0 }..=ShapeId { object, kind: u8::MAX })
    }

    /// The first slot of each of the object's pieces, shown or not.
    pub fn slots_of(&self, object: Handle) -> impl Iterator<Item = u32> + '_ {
        self.of_object(object)
            .flat_map(|(_, shown)| shown.pieces.made.values().flatten().map(|piece| piece.slot))
    }
}

impl Mirror {
    /// Comes before the scene's own objects are refreshed, since those may need slots that pieces have.
    pub(super) fn follow_shapes(&mut self, scene: &Scene, assets: &Assets) {
        let mut changed = self.generated.shapes.follow(scene);
        let styles = [scene.registry().id_of::<Shadows>(), scene.registry().id_of::<RenderLayer>()];
        let changes = scene.changes_since(self.cursor).filter(|_| !self.generated.shown.is_empty());
        changed.extend(changes.unwrap_or_default().iter().filter_map(|change| match change.kind {
            ChangeKind::ComponentAdded(id)
            | ChangeKind::ComponentChanged(id)
            | ChangeKind::ComponentRemoved(id) => styles.contains(&Some(id)).then_some(change.handle),
            _ => None,
        }));
        let taken = scene.slot_count().max(self.objects.len()) as u32;
        if taken > self.generated.first_slot || self.generated.asset_generation != assets.generation() {
            for (id, shown) in std::mem::take(&mut self.generated.shown) {
                shown.pieces.made.into_values().for_each(|piece| self.drop_piece(piece));
                changed.push(id.object);
            }
            let generated = &mut self.generated;
            generated.first_slot = taken + taken / 8 + 256;
            (generated.next_slot, generated.free_runs) = (generated.first_slot, FxHashMap::default());
            (generated.assets, generated.asset_generation) = (Some(assets.share()), assets.generation());
        }
        changed.into_iter().for_each(|object| self.refresh_shapes(scene, object));
    }

    fn refresh_shapes(&mut self, scene: &Scene, object: Handle) {
        let gone = self
            .generated
            .of_object(object)
            .map(|(id, _)| *id)
            .filter(|&id| self.generated.shapes.get(id).is_none());
        for id in gone.collect::<Vec<_>>() {
            let pieces =
                self.generated.shown.remove(&id).into_iter().flat_map(|it| it.pieces.made.into_values());
            pieces.for_each(|piece| self.drop_piece(piece));
            self.generated.with_levels.remove(&id);
        }
        let shapes: Vec<_> =
            self.generated.shapes.of_object(object).map(|(id, it)| (id, it.clone())).collect();
        for (id, shape) in shapes {
            let shadows = scene.get::<Shadows>(object).cloned().unwrap_or_default();
            let stance = Stance {
                handle: object,
                id: scene.id(object),
                world: scene.world(object),
                casts_shadows: shadows.cast,
                receives_shadows: shadows.receive,
                layer: self.layers.of(scene, object),
            };
            if shape.has_levels() {
                self.generated.with_levels.insert(id);
            }
            let known = self.generated.shown.remove(&id);
            let mut shown = known.unwrap_or_else(|| Shown { pieces: Pieces::new(shape.clone()), stance });
            let stale = shown.pieces.follow(shape);
            if std::mem::replace(&mut shown.stance, stance) != stance {
                for (&key, piece) in &mut shown.pieces.made {
                    piece.iter_mut().for_each(|piece| self.pose_piece(piece, (id.kind, key), &stance));
                }
            }
            self.choose_pieces(id.kind, &mut shown);
            // Only now, so that a model which the old and the new piece share stays on the GPU.
            stale.into_iter().for_each(|piece| self.drop_piece(piece));
            self.generated.shown.insert(id, shown);
        }
    }

    /// Shows the levels of detail that suit an eye here. Returns the number of bytes uploaded.
    pub fn look_from(&mut self, eye: Vec3) -> usize {
        if self.generated.eye.replace(eye) == Some(eye) || self.generated.with_levels.is_empty() {
            return 0;
        }
        self.generated.eye_changes += 1;
        for id in self.generated.with_levels.iter().copied().collect::<Vec<_>>() {
            let Some(mut shown) = self.generated.shown.remove(&id) else { continue };
            self.choose_pieces(id.kind, &mut shown);
            self.generated.shown.insert(id, shown);
        }
        self.instances.upload() + self.models.take_bytes_uploaded()
    }

    /// After the object has been hidden or brought back.
    pub(super) fn reveal_shapes(&mut self, object: Handle) {
        for id in self.generated.of_object(object).map(|(id, _)| *id).collect::<Vec<_>>() {
            let Some(mut shown) = self.generated.shown.remove(&id) else { continue };
            self.choose_pieces(id.kind, &mut shown);
            self.generated.shown.insert(id, shown);
        }
    }

    fn choose_pieces(&mut self, kind: u8, shown: &mut Shown) {
        let (shape, stance, now) = (shown.pieces.shape().clone(), shown.stance, self.generated.eye_changes);
        let eye = Some(stance.world.inverse().transform_point3(self.generated.eye.unwrap_or(FAR_ABOVE)));
        let mut wanted = shape.pieces(Detail::SeenFrom(eye.filter(|it| it.is_finite()).unwrap_or(FAR_ABOVE)));
        wanted.sort_unstable();
        for &key in &wanted {
            shown.pieces.made.entry(key).or_insert_with(|| {
                let assets = self.generated.assets.as_ref()?;
                let look = shape.look(key, assets)?;
                let (model, count) = (self.models.hold(&look.model, assets), look.poses().len());
                let slot = self.generated.take_slots(count);
                let mut piece = Piece { slot, model, look, bounds: Aabb::EMPTY, wanted_at: now };
                self.pose_piece(&mut piece, (kind, key), &stance);
                Some(piece)
            });
        }
        let is_hidden = self.hidden.contains(&stance.handle);
        shown.pieces.made.retain(|key, piece| {
            let is_wanted = wanted.binary_search(key).is_ok();
            if let Some(piece) = piece {
                piece.wanted_at = if is_wanted { now } else { piece.wanted_at };
                self.index_piece(
                    piece.slot,
                    Some(piece.bounds).filter(|it| is_wanted && !is_hidden && it.is_finite()),
                );
            }
            let is_kept = is_wanted || piece.as_ref().is_some_and(|piece| now - piece.wanted_at < SPARE_LIFE);
            if !is_kept {
                self.drop_piece(piece.take());
            }
            is_kept
        });
    }

    /// Leaves it out of the octree, for `choose_pieces` to put back.
    fn pose_piece(&mut self, piece: &mut Piece, (kind, key): (u8, PieceKey), stance: &Stance) {
        self.index_piece(piece.slot, None);
        let poses = piece.look.poses();
        piece.bounds = Aabb::EMPTY;
        if !self.instances.has_room_for(piece.slot.saturating_add(poses.len() as u32)) {
            self.over_limit.insert(piece.slot);
            return;
        }
        for (slot, pose) in (piece.slot..).zip(poses) {
            let world = stance.world * *pose;
            piece.bounds = piece.bounds.union(piece.look.model.bounds.transformed(&world));
            self.instances.set(slot, Instance::new(&world, None).receiving_shadows(stance.receives_shadows));
        }
        let object = Object {
            handle: stance.handle,
            id: stance.id,
            slot: piece.slot,
            model: piece.model,
            mirrored: stance.world.matrix3.determinant() < 0.0,
            see_through: false,
            casts_shadows: stance.casts_shadows,
            layer: stance.layer,
        };
        let piece_of = PieceOf { kind, key, is_coated: piece.look.is_coated, copies: poses.len() as u32 };
        self.generated.objects.insert(piece.slot, (object, piece_of));
    }

    fn index_piece(&mut self, slot: u32, bounds: Option<Aabb>) {
        if self.octree.bounds(slot).is_some() == bounds.is_some() {
            return;
        }
        self.disturb(slot);
        match bounds {
            Some(bounds) => self.octree.set(slot, bounds),
            None => self.octree.remove(slot),
        }
        self.disturb(slot);
        self.revision += 1;
    }

    fn drop_piece(&mut self, piece: Option<Piece>) {
        let Some(Piece { slot, model, look, .. }) = piece else { return };
        self.index_piece(slot, None);
        self.generated.objects.remove(&slot);
        self.over_limit.remove(&slot);
        self.generated.free_runs.entry(look.poses().len().next_power_of_two() as u32).or_default().push(slot);
        self.models.release(model);
    }

    pub fn piece(&self, slot: u32) -> Option<&(Object, PieceOf)> {
        (slot >= self.generated.first_slot).then(|| self.generated.objects.get(&slot)).flatten()
    }

    /// Where each copy of the object's model is in the world.
    pub fn poses(&self, object: &Object) -> impl Iterator<Item = Affine3A> + '_ {
        let copies = self.piece(object.slot).map_or(1, |(_, piece)| piece.copies);
        (object.slot..object.slot + copies).map(|slot| self.world_from_model(slot))
    }

    /// What is drawn of an object, each with its box in the world: its model, and the pieces of its shapes.
    pub fn drawn(&self, handle: Handle) -> impl Iterator<Item = (&Object, Aabb)> {
        let slots = [handle.index() as u32].into_iter().chain(self.generated.slots_of(handle));
        let objects =
            slots.filter_map(|slot| self.object(slot)).filter(move |object| object.handle == handle);
        objects.filter_map(|object| Some((object, self.octree.bounds(object.slot)?)))
    }

    pub fn slot_bounds(&self, slot: u32) -> Option<Aabb> {
        self.octree.bounds(slot)
    }
}
