//! The renderer's copy of what can be seen in a scene, kept in step through the change list.

mod atmosphere;
mod disturbed;
mod frustum;
mod generated;
mod instances;
mod layers;
mod lights;
mod octree;
mod picking;
mod poses;
mod regions;
mod sparse_writes;

use diorama_assets::Assets;
use diorama_components::{Light, Material, Model, Shadows};
use diorama_geometry::Aabb;
use diorama_scene::{Change, ChangeCursor, ChangeKind, ComponentId, Handle, ObjectId, Scene};
use glam::Affine3A;
use rustc_hash::FxHashSet;

pub(crate) use atmosphere::environment_of;
use atmosphere::{Atmosphere, GpuInterior};
pub(crate) use disturbed::Disturbed;
pub(crate) use frustum::Frustum;
use generated::Generated;
pub(crate) use instances::{Instance, max_instances, rows};
use instances::{Instances, from_rows};
pub(crate) use layers::{Layer, Layers};
use lights::Lights;
pub(crate) use lights::{GpuLight, Lamp};
use octree::Octree;
pub use picking::Hit;
use poses::Poses;

use crate::gpu_assets::{Look, ModelId, Models};
use crate::shader_manager::Shaders;
use crate::{LayerMask, Stats};

/// Objects keep the slot numbers that they have in the scene.
pub(crate) struct Mirror {
    objects: Vec<Option<Object>>,
    instances: Instances,
    /// The objects that can be seen and picked.
    octree: Octree,
    hidden: FxHashSet<Handle>,
    pub hidden_revision: u64,
    generated: Generated,
    poses: Poses,
    pub models: Models,
    pub lights: Lights,
    pub atmosphere: Atmosphere,
    pub has_environment: bool,
    pub interiors: Vec<GpuInterior>,
    pub layers: Layers,
    over_limit: FxHashSet<u32>,
    cursor: ChangeCursor,
    revision: u64,
    /// Changes whenever an [`Object`] or its model does, and not when one merely moves.
    pub arrangement: u64,
    disturbed: Disturbed,
}

/// An enabled object that has a model, or one piece of what an object generates.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Object {
    pub handle: Handle,
    pub id: ObjectId,
    pub slot: u32,
    pub model: ModelId,
    pub mirrored: bool,
    /// Its own material's alpha is below 1.
    pub see_through: bool,
    pub casts_shadows: bool,
    pub layer: Layer,
}

impl Mirror {
    pub fn new(shaders: &Shaders, queue: &wgpu::Queue) -> Self {
        Self {
            objects: Vec::new(),
            instances: Instances::new(&shaders.device, queue),
            octree: Octree::default(),
            hidden: FxHashSet::default(),
            hidden_revision: 0,
            generated: Generated::default(),
            poses: Poses::new(&shaders.device, queue),
            models: Models::new(shaders, queue),
            lights: Lights::default(),
            atmosphere: Atmosphere::default(),
            has_environment: false,
            interiors: Vec::new(),
            layers: Layers::default(),
            over_limit: FxHashSet::default(),
            cursor: ChangeCursor::default(),
            revision: 0,
            arrangement: 0,
            disturbed: Disturbed::default(),
        }
    }

    pub fn sync(&mut self, scene: &Scene, assets: &Assets, stats: &mut Stats) {
        self.follow_shapes(scene, assets);
        stats.objects_synced = match scene.changes_since(self.cursor) {
            Some(changes) => changes.iter().map(|&change| self.follow(scene, assets, change)).sum(),
            None => {
                let drawn = scene.iter::<Model>().filter(|&(handle, _)| scene.is_enabled(handle));
                assets.preload(drawn.filter(|_| self.models.waits).map(|(_, model)| model.source.as_str()));
                self.lights = Lights::default();
                self.over_limit.clear();
                self.refresh_all(scene, assets, 0..scene.slot_count().max(self.objects.len()))
            }
        };
        self.cursor = scene.cursor();
        let environment = environment_of(scene);
        self.atmosphere = environment.map_or_else(Atmosphere::default, Atmosphere::new);
        (self.has_environment, self.interiors) = (environment.is_some(), GpuInterior::all_of(scene));
        self.atmosphere.interior_count = self.interiors.len() as u32;

        let reloaded = self.models.settle(assets);
        if !reloaded.is_empty() {
            let users = self.objects.iter().flatten().filter(|object| reloaded.contains(&object.model));
            let slots: Vec<_> = users.map(|object| object.handle.index()).collect();
            // Their shapes have changed even where their poses have not.
            slots.iter().for_each(|&slot| self.disturb(slot as u32));
            stats.objects_synced += self.refresh_all(scene, assets, slots.iter().copied());
            slots.iter().for_each(|&slot| self.disturb(slot as u32));
            self.revision += 1;
            self.arrangement += 1;
        }
        stats.instance_bytes_uploaded = self.instances.upload();
        stats.asset_bytes_uploaded = self.models.take_bytes_uploaded();
        stats.objects_over_limit = self.over_limit.len();
    }

    pub fn set_hidden(&mut self, wanted: FxHashSet<Handle>) {
        for handle in wanted.symmetric_difference(&self.hidden).copied().collect::<Vec<_>>() {
            self.set_object_hidden(handle, wanted.contains(&handle));
        }
    }

    pub fn is_hidden(&self, handle: Handle) -> bool {
        self.hidden.contains(&handle)
    }

    pub fn set_object_hidden(&mut self, handle: Handle, is_hidden: bool) {
        let differs = if is_hidden { self.hidden.insert(handle) } else { self.hidden.remove(&handle) };
        self.hidden_revision += u64::from(differs);
        self.reveal_shapes(handle);
        let slot = handle.index() as u32;
        if let Some(object) = self.object(slot).filter(|object| differs && object.handle == handle) {
            let model = object.model;
            self.disturb(slot);
            self.index(handle, model, &self.world_from_model(slot));
            self.disturb(slot);
            self.revision += 1;
        }
    }

    /// Changes whenever what is drawn does, lights aside.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn disturbed(&self) -> &Disturbed {
        &self.disturbed
    }

    /// The world boxes of the interiors that have probes, in the order of their cubes.
    pub fn probe_boxes(&self) -> impl Iterator<Item = Aabb> {
        self.interiors.iter().filter(|interior| interior.probe != 0).map(GpuInterior::bounds)
    }

    /// Drops the slots that a camera leaves out.
    pub fn keep_layers(&self, mask: &LayerMask, slots: &mut Vec<u32>) {
        if *mask != LayerMask::default() {
            let shows = self.layers.shown_by(mask);
            slots.retain(|&slot| self.object(slot).is_some_and(|object| shows(object.layer)));
        }
    }

    /// Where shadows may have changed since the last call.
    pub fn take_disturbed(&mut self) -> Disturbed {
        std::mem::take(&mut self.disturbed)
    }

    pub fn object(&self, slot: u32) -> Option<&Object> {
        self.objects.get(slot as usize).map_or_else(|| self.piece(slot).map(|it| &it.0), Option::as_ref)
    }

    pub fn world_from_model(&self, slot: u32) -> Affine3A {
        self.instances.world_from_model(slot)
    }

    pub fn bounds(&self, handle: Handle) -> Option<Aabb> {
        self.drawn(handle).map(|(_, bounds)| bounds).reduce(Aabb::union)
    }

    pub fn whole_bounds(&self) -> Aabb {
        self.octree.whole_bounds()
    }

    pub fn instance_buffer(&self) -> &wgpu::Buffer {
        self.instances.buffer()
    }

    /// Adds the slots that may be in view. Returns how many objects it looked at.
    pub fn cull(&self, frustum: &Frustum, slots: &mut Vec<u32>) -> usize {
        self.octree.search_within(
            |it| frustum.touches(it),
            |it| frustum.contains(it),
            |slot, _| slots.push(slot),
        )
    }

    /// Returns how many objects it looked at.
    fn follow(&mut self, scene: &Scene, assets: &Assets, Change { handle, kind }: Change) -> usize {
        match kind {
            ChangeKind::Labelled
            | ChangeKind::Moved
            | ChangeKind::ComponentChanged(ComponentId::TRANSFORM) => 0,
            ChangeKind::Placed if self.shift(handle, &scene.world(handle)) => 1,
            _ => self.refresh_all(scene, assets, std::iter::once(handle.index())),
        }
    }

    /// Moves an object that is already drawn, if nothing else about it follows from its place.
    fn shift(&mut self, handle: Handle, world: &Affine3A) -> bool {
        let (slot, mirrored) = (handle.index() as u32, world.matrix3.determinant() < 0.0);
        let Some(&Some(object)) = self.objects.get(handle.index()) else { return false };
        let is_simple = object.handle == handle && object.mirrored == mirrored && !self.lights.has(slot);
        if is_simple && self.instances.set_world(slot, world) {
            let (old, new) = (self.octree.bounds(slot), self.index(handle, object.model, world));
            old.into_iter().chain(new).filter(|_| object.casts_shadows).for_each(|it| self.disturbed.add(it));
            self.revision += 1;
        }
        is_simple
    }

    fn refresh_all(&mut self, scene: &Scene, assets: &Assets, slots: impl Iterator<Item = usize>) -> usize {
        let mut count = 0;
        for slot in slots {
            // Changes only say where to look: the slot may have been emptied or refilled since.
            let handle = scene.handle_at(slot).filter(|&handle| scene.is_enabled(handle));
            let light = handle.and_then(|handle| {
                Some((scene.id(handle), scene.get::<Light>(handle)?, scene.world(handle)))
            });
            self.lights.set(slot as u32, light);
            let (revision, old_bounds) = (self.revision, self.caster_bounds(slot as u32));
            self.refresh_object(scene, assets, slot as u32, handle);
            if self.revision != revision {
                old_bounds.into_iter().for_each(|bounds| self.disturbed.add(bounds));
                self.disturb(slot as u32);
            }
            count += 1;
        }
        count
    }

    fn caster_bounds(&self, slot: u32) -> Option<Aabb> {
        self.object(slot).filter(|object| object.casts_shadows).and_then(|_| self.octree.bounds(slot))
    }

    fn disturb(&mut self, slot: u32) {
        if let Some(bounds) = self.caster_bounds(slot) {
            self.disturbed.add(bounds);
        }
    }

    fn refresh_object(&mut self, scene: &Scene, assets: &Assets, slot: u32, handle: Option<Handle>) {
        let old = self.object(slot).copied();
        self.over_limit.remove(&slot);
        let new = handle.and_then(|handle| self.place(scene, assets, handle, old));
        if new == old {
            return;
        }
        if let Some(new) = new {
            self.models.add_user(new.model);
            self.objects.resize(self.objects.len().max(slot as usize + 1), None);
        } else {
            self.octree.remove(slot);
        }
        if let Some(old) = old {
            self.models.remove_user(old.model);
        }
        self.objects[slot as usize] = new;
        self.revision += 1;
        self.arrangement += 1;
    }

    /// Brings the object's instance and its place in the octree up to date, if it has a model to draw.
    fn place(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        handle: Handle,
        old: Option<Object>,
    ) -> Option<Object> {
        let (own, material) = (scene.get::<Model>(handle)?, scene.get::<Material>(handle));
        let slot = handle.index() as u32;
        if !self.instances.has_room_for(slot) {
            self.over_limit.insert(slot);
            return None;
        }
        let unchanged =
            old.map(|old| old.model).filter(|&model| self.models.get(model).look.is_of(own, material));
        let model = unchanged.unwrap_or_else(|| self.models.load(Look::of(own, material), assets));
        if self.models.get(model).is_over_limit {
            self.over_limit.insert(slot);
        }

        let world = scene.world(handle);
        let shadows = scene.get::<Shadows>(handle).cloned().unwrap_or_default();
        let instance = Instance::new(&world, material)
            .receiving_shadows(shadows.receive)
            .posed(self.first_row_of(handle, model));
        if self.instances.set(slot, instance) {
            self.revision += 1;
        }
        self.index(handle, model, &world);
        let mirrored = world.matrix3.determinant() < 0.0;
        let see_through = instance.is_see_through();
        let casts_shadows = shadows.cast && !see_through;
        let layer = self.layers.of(scene, handle);
        Some(Object {
            handle,
            id: scene.id(handle),
            slot,
            model,
            mirrored,
            see_through,
            casts_shadows,
            layer,
        })
    }

    /// Gives its box, if it has one in the octree.
    fn index(&mut self, handle: Handle, model: ModelId, world: &Affine3A) -> Option<Aabb> {
        let asset = self.models.get(model).asset();
        let bounds =
            self.poses.of(handle, asset).map_or(asset.bounds, |(pose, _)| pose.bounds).transformed(world);
        let shown = Some(bounds).filter(|it| it.is_finite() && !self.hidden.contains(&handle));
        match shown {
            Some(bounds) => self.octree.set(handle.index() as u32, bounds),
            None => self.octree.remove(handle.index() as u32),
        }
        shown
    }
}
