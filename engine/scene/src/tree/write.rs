//! The writes that edits and prefab expansion are made of. Each one records what it changed.

use std::{num::NonZeroU32, sync::Arc};

use glam::{Affine3A, Mat3A, Vec3A};

use super::{MAX_OBJECTS, Node, Scene};
use crate::{
    Body, Change, ChangeKind, ComponentId, Handle, ObjectId, ObjectPath, OrderKey, Origin, Record,
    SceneError, Transform,
    bulk::{Bulk, Layer},
    change::ChangeList,
    storage::Siblings,
};

/// Far past any level, and small enough that products of two entries stay finite.
const WORLD_LIMIT: f32 = 1e15;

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
        let transform = transform.canonical().ok_or(SceneError::OutOfRange(self.id(handle)))?;
        let previous = *self.transform(handle);
        self.set_local(handle, transform);
        self.propagate(handle, false);
        let Some(id) = self.overflow else { return Ok(()) };
        self.set_local(handle, previous);
        self.propagate(handle, false);
        self.overflow = None;
        Err(SceneError::OutOfRange(id))
    }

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
        records: impl Iterator<Item = Record>,
    ) -> Result<Vec<Handle>, SceneError> {
        let mut added = Vec::with_capacity(records.size_hint().0);
        let roots = self.try_insert(records, &mut added);
        if roots.is_err() {
            added.iter().for_each(|(handle, _)| self.release(*handle));
        }
        roots
    }

    fn try_insert(
        &mut self,
        records: impl Iterator<Item = Record>,
        added: &mut Vec<(Handle, Option<ObjectPath>)>,
    ) -> Result<Vec<Handle>, SceneError> {
        for Record { id, parent, order, body } in records {
            if self.find(id).is_some() {
                return Err(SceneError::DuplicateId(id));
            }
            if self.len() >= MAX_OBJECTS {
                return Err(SceneError::TooManyObjects);
            }
            added.push((self.allocate(id, order, body, None), parent));
        }
        for (handle, path) in added.iter() {
            let Some(path) = path else { continue };
            let missing = || SceneError::MissingParent { object: self.id(*handle), parent: path.clone() };
            let parent = self.resolve_parent(path).ok_or_else(missing)?;
            self.nodes[handle.index()].parent = Some(parent);
            self.set_anchor(*handle, Some(path));
        }
        let roots = self.roots_among(added.iter().map(|(handle, _)| *handle))?;

        added.iter().for_each(|(handle, _)| self.attach(*handle));
        roots.iter().for_each(|&root| self.propagate(root, true));
        for (handle, _) in added.iter() {
            self.note(*handle, ChangeKind::Created);
            if self.link(*handle).is_some() {
                self.expand(*handle);
            }
        }
        Ok(roots)
    }

    /// The new objects whose parents are not new. Fails if following parents from one never reaches such a root.
    fn roots_among(&self, added: impl Iterator<Item = Handle> + Clone) -> Result<Vec<Handle>, SceneError> {
        let mut reached_from: rustc_hash::FxHashMap<Handle, Option<Handle>> =
            added.clone().map(|handle| (handle, None)).collect();
        let mut roots = Vec::new();
        for start in added {
            let mut current = start;
            while reached_from[&current].is_none() {
                reached_from.insert(current, Some(start));
                match self.parent(current).and_then(|parent| Some((parent, *reached_from.get(&parent)?))) {
                    Some((parent, Some(walk))) if walk == start => {
                        return Err(SceneError::Cycle(self.id(parent)));
                    }
                    Some((parent, _)) => current = parent,
                    None => roots.push(current),
                }
            }
        }
        Ok(roots)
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
            tag,
            active,
            enabled: active,
            origin,
            anchor: None,
            unknown,
            link,
            bulk,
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
            self.columns[usize::from(component.id.0)].set(handle, component.value);
        }
        self.index.insert(id, handle);
        handle
    }

    /// Frees a slot without touching any list of children.
    fn release(&mut self, handle: Handle) {
        let node = &mut self.nodes[handle.index()];
        node.handle = None;
        node.children = Siblings::default();
        node.unknown = None;
        node.bulk = Bulk::default();
        self.prefabs.relink(handle, node.link.take().as_deref(), None);
        self.index.remove(node.id);
        for column in &mut self.columns {
            column.remove(handle);
        }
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
        self.nodes[handle.index()].anchor = chain.filter(ObjectPath::is_chain).map(Arc::new);
    }

    pub(crate) fn forget_prefab_of(&mut self, handle: Handle) {
        let node = &mut self.nodes[handle.index()];
        node.origin = None;
        self.prefabs.relink(handle, node.link.take().as_deref(), None);
    }

    pub(crate) fn change_bulk(&mut self, handle: Handle, layer: &str, change: impl FnOnce(&mut Layer)) {
        self.nodes[handle.index()].bulk.change(layer, change);
        self.note(handle, ChangeKind::Bulk);
    }

    fn set_local(&mut self, handle: Handle, transform: Transform) {
        if *self.transform(handle) != transform {
            self.locals[handle.index()] = transform;
            self.note(handle, ChangeKind::ComponentChanged(ComponentId::TRANSFORM));
        }
    }

    /// Replaces an object's own data, recording only what differs. The caller propagates.
    pub(crate) fn set_body(&mut self, handle: Handle, body: Body) {
        let Body { name, tag, active, transform, components, unknown, link, bulk } = body;
        let old = self.node(handle);
        if (&old.name, &old.tag, old.active, &old.unknown, &old.link)
            != (&name, &tag, active, &unknown, &link)
        {
            let node = &mut self.nodes[handle.index()];
            self.prefabs.relink(handle, node.link.as_deref(), link.as_deref());
            (node.name, node.tag, node.active, node.unknown, node.link) = (name, tag, active, unknown, link);
            self.note(handle, ChangeKind::Labelled);
        }
        self.set_local(handle, transform);
        if *self.bulk(handle) != bulk {
            self.nodes[handle.index()].bulk = bulk;
            self.note(handle, ChangeKind::Bulk);
        }

        let mut components = components.into_iter().peekable();
        for id in (1..self.columns.len() as u16).map(ComponentId) {
            let column = &mut self.columns[usize::from(id.0)];
            let kind = match components.next_if(|component| component.id == id) {
                Some(new) => {
                    let kind = match column.get(handle) {
                        Some(old) if old.equals(&*new.value) => continue,
                        Some(_) => ChangeKind::ComponentChanged(id),
                        None => ChangeKind::ComponentAdded(id),
                    };
                    column.set(handle, new.value);
                    kind
                }
                None if column.remove(handle) => ChangeKind::ComponentRemoved(id),
                None => continue,
            };
            self.note(handle, kind);
        }
    }

    /// Recomputes world transforms and enabled flags from `root` down. Unless `everywhere`, it stops
    /// below objects that come out unchanged.
    pub(crate) fn propagate(&mut self, root: Handle, everywhere: bool) {
        let mut pending = smallvec::SmallVec::<[Handle; 16]>::from_slice(&[root]);
        while let Some(handle) = pending.pop() {
            let parent = self.parent(handle);
            let mut world = self.world_of_parent(parent) * self.transform(handle).parent_from_local();
            let axes = [world.matrix3.x_axis, world.matrix3.y_axis, world.matrix3.z_axis, world.translation];
            if !axes.iter().all(|axis| axis.abs().cmple(Vec3A::splat(WORLD_LIMIT)).all()) {
                self.overflow = self.overflow.or(Some(self.id(handle)));
                world = Affine3A { matrix3: Mat3A::ZERO, translation: Vec3A::ZERO };
            }
            let enabled = self.is_active(handle) && parent.is_none_or(|parent| self.is_enabled(parent));

            let (placed, toggled) = (world != self.world(handle), enabled != self.is_enabled(handle));
            if placed {
                self.worlds[handle.index()] = world;
                self.note(handle, ChangeKind::Placed);
            }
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
