//! The writes that edits and prefab expansion are made of. Each one records what it changed.

use std::{num::NonZeroU32, sync::Arc};

use glam::{Affine3A, Mat3A, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_OBJECTS, Node, Scene, node::Extras};
use crate::{
    Body, Change, ChangeKind, ComponentId, ComponentValue, Handle, ObjectId, ObjectPath, OrderKey, Origin,
    Record, SceneError, Transform, bulk::Layer, change::ChangeList, storage::Siblings,
};

/// Far past any level, and small enough that products of two entries stay finite.
const WORLD_LIMIT: f32 = 1e15;

fn is_in_range(world: &Affine3A) -> bool {
    let axes = [world.matrix3.x_axis, world.matrix3.y_axis, world.matrix3.z_axis, world.translation];
    axes.iter().all(|axis| axis.abs().cmple(Vec3A::splat(WORLD_LIMIT)).all())
}

impl Scene {
    /// An id that no object of this scene has.
    pub fn new_id(&mut self) -> ObjectId {
        loop {
            let id = self.ids.next();
            if self.find(id).is_none() {
                return id;
            }
        }
    }

    /// Moves an object of a running game. Editors use an [`Edit`](crate::Edit), which can be undone and saved.
    pub fn set_transform(&mut self, handle: Handle, transform: Transform) -> Result<(), SceneError> {
        let transform = transform.canonical().ok_or_else(|| SceneError::OutOfRange(self.id(handle)))?;
        let (previous, node) = (*self.transform(handle), self.node(handle));
        // Most of what moves has no children, and needs no walk.
        if node.children.is_empty() {
            let world = self.world_of_parent(node.parent) * transform.parent_from_local();
            if !is_in_range(&world) {
                return Err(SceneError::OutOfRange(node.id));
            }
            self.set_local(handle, transform);
            self.set_world(handle, world);
            return Ok(());
        }
        self.set_local(handle, transform);
        self.propagate(handle, false);
        let Some(id) = self.overflow else { return Ok(()) };
        self.set_local(handle, previous);
        self.propagate(handle, false);
        self.overflow = None;
        Err(SceneError::OutOfRange(id))
    }

    #[inline]
    pub(crate) fn note(&mut self, handle: Handle, kind: ChangeKind) {
        self.changes.push(Change { handle, kind }, self.nodes.len());
    }

    pub(crate) fn forget_changes(&mut self) {
        self.changes = ChangeList::new();
    }

    /// The object that a written parent stands for: the one it names, else the instance that should hold it.
    pub(crate) fn resolve_parent(&self, path: &ObjectPath) -> Option<Handle> {
        self.find(path.id()).or_else(|| self.find(path.first()))
    }

    /// Adds objects in any order, all or none, and returns those whose parents are not among them.
    pub(crate) fn insert_records(
        &mut self,
        records: impl Iterator<Item = Result<Record, SceneError>>,
    ) -> Result<Vec<Handle>, SceneError> {
        let (mut added, old_slots) = (Vec::new(), self.slot_count());
        if let Err(error) = self.allocate_all(records, &mut added) {
            added.iter().rev().for_each(|&handle| self.release(handle));
            return Err(error);
        }
        let reused: FxHashSet<Handle> = added.iter().copied().filter(|it| it.index() < old_slots).collect();
        let is_old = |handle: Handle| handle.index() < old_slots && !reused.contains(&handle);
        let roots: Vec<Handle> =
            added.iter().copied().filter(|&it| self.parent(it).is_none_or(is_old)).collect();

        added.iter().for_each(|&handle| self.attach(handle));
        added.iter().for_each(|&handle| self.note(handle, ChangeKind::Created));
        roots.iter().for_each(|&root| self.propagate(root, true));
        for handle in added {
            if self.link(handle).is_some() {
                self.expand(handle);
            }
        }
        Ok(roots)
    }

    /// Gives each a slot and a parent, but no place among its siblings.
    fn allocate_all(
        &mut self,
        records: impl Iterator<Item = Result<Record, SceneError>>,
        added: &mut Vec<Handle>,
    ) -> Result<(), SceneError> {
        let mut orphans = Vec::new();
        for record in records {
            let Record { id, parent, order, body } = record?;
            if self.find(id).is_some() {
                return Err(SceneError::DuplicateId(id));
            }
            if self.len() >= MAX_OBJECTS {
                return Err(SceneError::TooManyObjects);
            }
            let known = parent.as_ref().and_then(|path| self.find(path.id()));
            let handle = self.allocate(id, order, body, None);
            added.push(handle);
            match known {
                Some(known) => self.set_parent(handle, known, parent.as_ref()),
                None => orphans.extend(parent.map(|path| (handle, path))),
            }
        }
        for (handle, path) in &orphans {
            let missing = || SceneError::MissingParent { object: self.id(*handle), parent: path.clone() };
            self.set_parent(*handle, self.resolve_parent(path).ok_or_else(missing)?, Some(path));
        }
        // Only an object that came before its parent can close a cycle.
        let mut reached_from = FxHashMap::default();
        for (start, _) in orphans {
            let met_again = self.lineage(start).find_map(|object| {
                reached_from.insert(object, start).map(|earlier| (object, earlier == start))
            });
            if let Some((object, true)) = met_again {
                return Err(SceneError::Cycle(self.id(object)));
            }
        }
        Ok(())
    }

    fn set_parent(&mut self, handle: Handle, parent: Handle, given: Option<&ObjectPath>) {
        self.nodes[handle.index()].parent = Some(parent);
        self.set_anchor(handle, given);
    }

    /// Fills a slot with an object that is in no list of children yet.
    pub(crate) fn allocate(
        &mut self,
        id: ObjectId,
        order: OrderKey,
        body: Body,
        origin: Option<Origin>,
    ) -> Handle {
        let reused = self.free.pop();
        let handle = match reused {
            Some(old) => {
                Handle { generation: old.generation.checked_add(1).unwrap_or(NonZeroU32::MIN), ..old }
            }
            None => Handle { index: self.nodes.len() as u32, generation: NonZeroU32::MIN },
        };
        let Body { name, tag, active, transform, components, unknown, link, bulk } = body;
        self.prefabs.relink(handle, None, link.as_deref());
        let node = Node {
            handle: Some(handle),
            id,
            parent: None,
            order,
            children: Siblings::default(),
            name,
            active,
            enabled: active,
            origin,
            extras: Extras { tag, anchor: None, unknown, link, bulk }.if_any(),
        };
        if reused.is_some() {
            self.nodes[handle.index()] = node;
            self.locals[handle.index()] = transform;
        } else {
            self.nodes.push(node);
            self.locals.push(transform);
            self.worlds.push(Affine3A::IDENTITY);
        }
        for component in components {
            self.columns.set(&self.registry, handle, component);
        }
        self.index.insert(id, handle);
        handle
    }

    /// Frees a slot without touching any list of children.
    fn release(&mut self, handle: Handle) {
        let node = &mut self.nodes[handle.index()];
        node.handle = None;
        node.children = Siblings::default();
        self.prefabs.relink(handle, node.extras.take().and_then(|it| it.link).as_deref(), None);
        self.index.remove(node.id);
        self.columns.remove_all(handle);
        self.free.push(handle);
    }

    pub(crate) fn remove_subtree(&mut self, root: Handle) {
        let doomed: Vec<Handle> = self.subtree(root).collect();
        self.detach(root);
        // Last first, so that undoing this takes the same slots in the same order.
        for &handle in doomed.iter().rev() {
            self.release(handle);
            self.note(handle, ChangeKind::Deleted);
        }
    }

    /// Takes the parent's list out while `change` works on it, since comparing children reads the scene.
    fn with_siblings(&mut self, child: Handle, change: impl FnOnce(&mut Siblings, &dyn Fn(Handle) -> bool)) {
        fn list(scene: &mut Scene, parent: Option<Handle>) -> &mut Siblings {
            match parent {
                Some(parent) => &mut scene.nodes[parent.index()].children,
                None => &mut scene.roots,
            }
        }
        let parent = self.parent(child);
        let mut siblings = std::mem::take(list(self, parent));
        change(&mut siblings, &|other| self.cmp_siblings(other, child).is_lt());
        *list(self, parent) = siblings;
    }

    fn attach(&mut self, child: Handle) {
        self.with_siblings(child, |siblings, precedes| siblings.insert(child, precedes));
    }

    fn detach(&mut self, child: Handle) {
        self.with_siblings(child, |siblings, precedes| siblings.remove(child, precedes));
    }

    /// Puts a newly allocated object under `parent`.
    pub(crate) fn adopt(&mut self, handle: Handle, parent: Handle) {
        self.nodes[handle.index()].parent = Some(parent);
        self.attach(handle);
        self.note(handle, ChangeKind::Created);
    }

    /// Moves an object in the tree. The caller rules out cycles, and propagates.
    pub(crate) fn relocate(&mut self, handle: Handle, parent: Option<Handle>, order: OrderKey) {
        if self.parent(handle) == parent && *self.order(handle) == order {
            return;
        }
        self.detach(handle);
        let node = &mut self.nodes[handle.index()];
        (node.parent, node.order) = (parent, order);
        self.attach(handle);
        self.note(handle, ChangeKind::Moved);
    }

    /// Keeps the name of the parent that the object has just been given, if that is a part. A part given by
    /// its bare id is kept as its chain, which outlasts the prefab.
    pub(crate) fn set_anchor(&mut self, handle: Handle, given: Option<&ObjectPath>) {
        let chain = match given {
            Some(path) if !path.is_chain() => self.parent(handle).map(|parent| self.path(parent)),
            given => given.cloned(),
        };
        let anchor = chain.filter(ObjectPath::is_chain).map(Arc::new);
        if anchor != self.node(handle).extras().anchor {
            self.nodes[handle.index()].extras_mut().anchor = anchor;
        }
    }

    pub(crate) fn forget_prefab_of(&mut self, handle: Handle) {
        let node = &mut self.nodes[handle.index()];
        node.origin = None;
        self.prefabs.relink(handle, node.extras.as_mut().and_then(|it| it.link.take()).as_deref(), None);
    }

    pub(crate) fn change_bulk(&mut self, handle: Handle, layer: &str, change: impl FnOnce(&mut Layer)) {
        self.nodes[handle.index()].extras_mut().bulk.change(layer, change);
        self.note(handle, ChangeKind::Bulk);
    }

    /// Says whether that moved it.
    #[inline]
    fn set_world(&mut self, handle: Handle, world: Affine3A) -> bool {
        let differs = world != self.world(handle);
        if differs {
            self.worlds[handle.index()] = world;
            self.note(handle, ChangeKind::Placed);
        }
        differs
    }

    #[inline]
    fn set_local(&mut self, handle: Handle, transform: Transform) {
        if *self.transform(handle) != transform {
            self.locals[handle.index()] = transform;
            self.note(handle, ChangeKind::ComponentChanged(ComponentId::TRANSFORM));
        }
    }

    /// Replaces an object's own data, recording only what differs. The caller propagates.
    pub(crate) fn set_body(&mut self, handle: Handle, body: Body) {
        let Body { name, tag, active, transform, components, unknown, link, bulk } = body;
        let (old, extras) = (self.node(handle), self.node(handle).extras());
        if (&old.name, &extras.tag, old.active, &extras.unknown, &extras.link)
            != (&name, &tag, active, &unknown, &link)
        {
            let node = &mut self.nodes[handle.index()];
            self.prefabs.relink(handle, node.extras().link.as_deref(), link.as_deref());
            let extras = Extras { tag, unknown, link, ..node.extras().clone() };
            (node.name, node.active, node.extras) = (name, active, extras.if_any());
            self.note(handle, ChangeKind::Labelled);
        }
        self.set_local(handle, transform);
        if *self.bulk(handle) != bulk {
            self.nodes[handle.index()].extras_mut().bulk = bulk;
            self.note(handle, ChangeKind::Bulk);
        }

        let is_gone = |id: &ComponentId| !components.iter().any(|component| component.id == *id);
        for id in self.columns.of(handle).map(|old| old.id).filter(is_gone).collect::<Vec<_>>() {
            self.remove_component(handle, id);
        }
        components.into_iter().for_each(|component| self.put_component(handle, component));
    }

    /// Of any type but `Transform`.
    pub(super) fn put_component(&mut self, handle: Handle, component: ComponentValue) {
        let kind = match self.component(handle, component.id) {
            Some(old) if old.equals(&*component.value) => return,
            Some(_) => ChangeKind::ComponentChanged(component.id),
            None => ChangeKind::ComponentAdded(component.id),
        };
        self.columns.set(&self.registry, handle, component);
        self.note(handle, kind);
    }

    /// Recomputes world transforms and enabled flags from `root` down. Unless `everywhere`, it stops
    /// below objects that come out unchanged.
    pub(crate) fn propagate(&mut self, root: Handle, everywhere: bool) {
        let mut pending = smallvec::SmallVec::<[Handle; 16]>::from_slice(&[root]);
        while let Some(handle) = pending.pop() {
            let parent = self.parent(handle);
            let mut world = self.world_of_parent(parent) * self.transform(handle).parent_from_local();
            if !is_in_range(&world) {
                self.overflow = self.overflow.or(Some(self.id(handle)));
                world = Affine3A { matrix3: Mat3A::ZERO, translation: Vec3A::ZERO };
            }
            let enabled = self.is_active(handle) && parent.is_none_or(|parent| self.is_enabled(parent));

            let (placed, toggled) = (self.set_world(handle, world), enabled != self.is_enabled(handle));
            if toggled {
                self.nodes[handle.index()].enabled = enabled;
                self.note(handle, ChangeKind::Toggled);
            }
            if placed || toggled || everywhere {
                pending.extend(self.children(Some(handle)));
            }
        }
    }
}
