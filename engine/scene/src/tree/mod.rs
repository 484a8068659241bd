//! The scene's storage, and every way to read it. Writes are in `write`, invariants in `check`.

mod check;
mod live;
mod node;
mod write;

use std::{any::Any, cmp::Ordering, sync::Arc};

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use self::node::Node;
use crate::{
    Body, Change, ChangeCursor, Component, ComponentId, Handle, Link, ObjectId, ObjectPath, OrderKey, Origin,
    Record, Registry, Transform,
    bulk::Bulk,
    change::ChangeList,
    id::IdSource,
    json,
    prefab::Prefabs,
    registry::AnyComponent,
    storage::{Columns, IdIndex, Paged, Siblings, TypedColumn},
};

/// The most objects in one scene, the contents of prefab instances included.
pub const MAX_OBJECTS: usize = 8_000_000;

/// A tree of objects with components.
///
/// World transforms and enabled flags are always current. Methods that take a [`Handle`] and return no
/// `Option` expect a live one; see [`Scene::is_alive`].
pub struct Scene {
    registry: Arc<Registry>,
    nodes: Paged<Node>,
    locals: Paged<Transform>,
    worlds: Paged<Affine3A>,
    columns: Columns,
    free: Paged<Handle>,
    index: IdIndex,
    roots: Siblings,
    ids: IdSource,
    changes: ChangeList,
    pub(crate) settings: Arc<json::Object>,
    pub(crate) prefabs: Prefabs,
    /// The first object whose world transform left the finite range during the write in progress.
    pub(crate) overflow: Option<ObjectId>,
}

impl Scene {
    pub fn new(registry: Arc<Registry>) -> Scene {
        Scene {
            columns: Columns::default(),
            registry,
            nodes: Paged::default(),
            locals: Paged::default(),
            worlds: Paged::default(),
            free: Paged::default(),
            index: IdIndex::default(),
            roots: Siblings::default(),
            ids: IdSource::random(),
            changes: ChangeList::new(),
            settings: Arc::default(),
            prefabs: Prefabs::default(),
            overflow: None,
        }
    }

    /// An independent copy with the same handles. It shares memory with this scene until either is written.
    pub fn snapshot(&self) -> Scene {
        Scene {
            registry: self.registry.clone(),
            nodes: self.nodes.clone(),
            locals: self.locals.clone(),
            worlds: self.worlds.clone(),
            columns: self.columns.clone(),
            free: self.free.clone(),
            index: self.index.clone(),
            roots: self.roots.clone(),
            ids: self.ids.clone(),
            changes: ChangeList::new(),
            settings: self.settings.clone(),
            prefabs: self.prefabs.clone(),
            overflow: None,
        }
    }

    /// For a snapshot whose new objects may later join the original's, or another snapshot's.
    pub fn with_own_ids(self) -> Scene {
        Scene { ids: IdSource::random(), ..self }
    }

    /// The slots whose own data may differ between two scenes, each once. With a recent snapshot they are few.
    pub(crate) fn unshared_slots(&self, other: &Scene) -> Vec<usize> {
        let owners = self.columns.unshared(&other.columns).map(|handle| handle.index());
        let mut slots: Vec<usize> = self
            .nodes
            .unshared(&other.nodes)
            .chain(self.locals.unshared(&other.locals))
            .chain(owners)
            .collect();
        slots.sort();
        slots.dedup();
        slots
    }

    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// The file's top-level values other than its version and objects.
    pub fn settings(&self) -> &json::Object {
        &self.settings
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One more than the highest [`Handle::index`] so far.
    pub fn slot_count(&self) -> usize {
        self.nodes.len()
    }

    /// Where the change list ends now. Two equal cursors mean that no object has changed in between.
    pub fn cursor(&self) -> ChangeCursor {
        self.changes.end()
    }

    /// What changed after `cursor`. `None` means rebuild: the cursor is another scene's, or too old.
    pub fn changes_since(&self, cursor: ChangeCursor) -> Option<&[Change]> {
        self.changes.since(cursor)
    }

    pub fn find(&self, id: ObjectId) -> Option<Handle> {
        self.index.get(id)
    }

    #[inline]
    pub fn is_alive(&self, handle: Handle) -> bool {
        self.handle_at(handle.index()) == Some(handle)
    }

    /// The object that lives in a slot.
    #[inline]
    pub fn handle_at(&self, index: usize) -> Option<Handle> {
        self.nodes.get(index)?.handle
    }

    /// Every object, in slot order, which depends on the scene's past. [`Scene::walk`] does not.
    pub fn handles(&self) -> impl Iterator<Item = Handle> + '_ {
        self.nodes.iter().filter_map(|node| node.handle)
    }

    #[inline]
    fn node(&self, handle: Handle) -> &Node {
        debug_assert!(self.is_alive(handle), "stale {handle:?}");
        &self.nodes[handle.index()]
    }

    pub fn id(&self, handle: Handle) -> ObjectId {
        self.node(handle).id
    }

    pub fn name(&self, handle: Handle) -> &str {
        &self.node(handle).name
    }

    pub fn tag(&self, handle: Handle) -> &str {
        &self.node(handle).extras().tag
    }

    /// The object's own flag.
    pub fn is_active(&self, handle: Handle) -> bool {
        self.node(handle).active
    }

    /// Whether the object and all its ancestors are active.
    pub fn is_enabled(&self, handle: Handle) -> bool {
        self.node(handle).enabled
    }

    #[inline]
    pub fn transform(&self, handle: Handle) -> &Transform {
        &self.locals[handle.index()]
    }

    /// The matrix from the object's space to the world's.
    #[inline]
    pub fn world(&self, handle: Handle) -> Affine3A {
        self.worlds[handle.index()]
    }

    /// [`Scene::world`] of a parent, where `None` is the top level.
    #[inline]
    pub fn world_of_parent(&self, parent: Option<Handle>) -> Affine3A {
        parent.map_or(Affine3A::IDENTITY, |parent| self.world(parent))
    }

    pub fn parent(&self, handle: Handle) -> Option<Handle> {
        self.node(handle).parent
    }

    pub fn order(&self, handle: Handle) -> &OrderKey {
        &self.node(handle).order
    }

    /// The prefab that the object is an instance of, with its overrides.
    pub fn link(&self, handle: Handle) -> Option<&Arc<Link>> {
        self.node(handle).extras().link.as_ref()
    }

    /// Set if the object is part of a prefab instance rather than written in this scene.
    pub fn origin(&self, handle: Handle) -> Option<Origin> {
        self.node(handle).origin
    }

    /// The parent as the file gives it. It differs from [`Scene::parent`] while a prefab lacks that object.
    pub fn written_parent(&self, handle: Handle) -> Option<ObjectPath> {
        let node = self.node(handle);
        node.extras().anchor.as_deref().cloned().or_else(|| Some(self.path(node.parent?)))
    }

    /// See [`Body::unknown`].
    pub fn unknown(&self, handle: Handle) -> Option<&json::Object> {
        self.node(handle).extras().unknown.as_deref()
    }

    pub fn bulk(&self, handle: Handle) -> &Bulk {
        &self.node(handle).extras().bulk
    }

    fn siblings(&self, parent: Option<Handle>) -> &Siblings {
        parent.map_or(&self.roots, |parent| &self.node(parent).children)
    }

    /// The children in order; of `None`, the top-level objects.
    pub fn children(&self, parent: Option<Handle>) -> impl DoubleEndedIterator<Item = Handle> + '_ {
        self.siblings(parent).iter()
    }

    pub fn child_count(&self, parent: Option<Handle>) -> usize {
        self.siblings(parent).len()
    }

    pub fn child_at(&self, parent: Option<Handle>, index: usize) -> Option<Handle> {
        self.siblings(parent).get(index)
    }

    pub fn sibling_index(&self, handle: Handle) -> usize {
        self.siblings(self.parent(handle)).position(|other| self.cmp_siblings(other, handle).is_lt())
    }

    fn cmp_siblings(&self, a: Handle, b: Handle) -> Ordering {
        let (a, b) = (self.node(a), self.node(b));
        (&a.order, a.id).cmp(&(&b.order, b.id))
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(&self, handle: Handle) -> impl Iterator<Item = Handle> + '_ {
        std::iter::successors(self.parent(handle), |&ancestor| self.parent(ancestor))
    }

    /// The object, and then its ancestors.
    pub fn lineage(&self, handle: Handle) -> impl Iterator<Item = Handle> + '_ {
        std::iter::once(handle).chain(self.ancestors(handle))
    }

    /// Those of `objects` that are not inside another of them, each once, in the order given.
    pub fn outermost(&self, objects: &[Handle]) -> Vec<Handle> {
        if objects.len() < 2 {
            return objects.to_vec();
        }
        // Whether an object is listed or inside a listed one. Keeping this walks each ancestor once.
        let mut covered: FxHashMap<Handle, bool> = objects.iter().map(|&object| (object, true)).collect();
        let mut seen = FxHashSet::default();
        let mut is_outermost = |&object: &Handle| {
            let unvisited: Vec<_> =
                self.ancestors(object).take_while(|it| !covered.contains_key(it)).collect();
            let is_inside = self.ancestors(object).nth(unvisited.len()).is_some_and(|it| covered[&it]);
            covered.extend(unvisited.into_iter().map(|ancestor| (ancestor, is_inside)));
            !is_inside && seen.insert(object)
        };
        objects.iter().copied().filter(&mut is_outermost).collect()
    }

    /// Every object in tree order: each before its children.
    pub fn walk(&self) -> impl Iterator<Item = Handle> + '_ {
        self.roots.iter().flat_map(|root| self.subtree(root))
    }

    /// The object and all its descendants, in tree order.
    pub fn subtree(&self, root: Handle) -> impl Iterator<Item = Handle> + '_ {
        let mut open = Vec::new();
        std::iter::successors(Some(root), move |&previous| {
            let mut children = self.node(previous).children.iter();
            if let Some(first) = children.next() {
                open.push(children);
                return Some(first);
            }
            loop {
                if let Some(next) = open.last_mut()?.next() {
                    return Some(next);
                }
                open.pop();
            }
        })
    }

    /// Which of two objects comes first in tree order.
    pub fn cmp_tree_order(&self, a: Handle, b: Handle) -> Ordering {
        if self.parent(a) == self.parent(b) {
            return self.cmp_siblings(a, b);
        }
        let lineage = |handle| self.lineage(handle).collect::<Vec<_>>();
        let (a, b) = (lineage(a), lineage(b));
        match a.iter().rev().zip(b.iter().rev()).find(|(a, b)| a != b) {
            Some((&a, &b)) => self.cmp_siblings(a, b),
            None => a.len().cmp(&b.len()),
        }
    }

    /// The path of names that people know the object by: `/Level/Crate`.
    pub fn name_path(&self, handle: Handle) -> String {
        let lineage: Vec<Handle> = self.lineage(handle).collect();
        lineage.iter().rev().flat_map(|&object| ["/", self.name(object)]).collect()
    }

    fn column<T: Component>(&self) -> Option<&TypedColumn<T>> {
        (self.columns.get(self.registry.id_of::<T>()?)? as &dyn Any).downcast_ref()
    }

    /// The object's component of that type; `None` for a stale handle. See also [`Scene::transform`].
    pub fn get<T: Component>(&self, handle: Handle) -> Option<&T> {
        match (self.locals.get(handle.index())? as &dyn Any).downcast_ref() {
            Some(transform) => self.is_alive(handle).then_some(transform),
            None => self.column::<T>()?.value(handle),
        }
    }

    /// Every component of a type other than `Transform`, in an order that depends on the scene's past.
    pub fn iter<T: Component>(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.column::<T>().into_iter().flat_map(TypedColumn::iter)
    }

    /// Every object that has the component, in an order that depends on the scene's past.
    pub fn owners(&self, id: ComponentId) -> Box<dyn Iterator<Item = Handle> + '_> {
        if id == ComponentId::TRANSFORM {
            Box::new(self.handles())
        } else {
            self.columns.get(id).map_or_else(|| Box::new(std::iter::empty()) as _, |column| column.owners())
        }
    }

    fn component(&self, handle: Handle, id: ComponentId) -> Option<&dyn AnyComponent> {
        if id == ComponentId::TRANSFORM {
            return Some(self.transform(handle));
        }
        self.columns.get(id)?.get(handle)
    }

    pub fn has(&self, handle: Handle, id: ComponentId) -> bool {
        self.component(handle, id).is_some()
    }

    /// The types of the object's components, `Transform` first.
    pub fn component_ids(&self, handle: Handle) -> impl Iterator<Item = ComponentId> + '_ {
        self.registry.types().iter().map(|kind| kind.id).filter(move |&id| self.has(handle, id))
    }

    /// Every field of one component, defaults too.
    pub fn component_json(&self, handle: Handle, id: ComponentId) -> Option<Value> {
        self.component(handle, id).map(AnyComponent::to_json)
    }

    /// A copy of the object as it is now, with all that it gets from a prefab.
    pub fn body(&self, handle: Handle) -> Body {
        let (node, extras) = (self.node(handle), self.node(handle).extras());
        Body {
            name: node.name.clone(),
            tag: extras.tag.clone(),
            active: node.active,
            transform: *self.transform(handle),
            components: self.columns.of(handle).collect(),
            unknown: extras.unknown.clone(),
            link: extras.link.clone(),
            bulk: extras.bulk.clone(),
        }
    }

    pub fn record(&self, handle: Handle) -> Record {
        let node = self.node(handle);
        Record {
            id: node.id,
            parent: self.written_parent(handle),
            order: node.order.clone(),
            body: self.body(handle),
        }
    }

    /// The object as `object.get` and a game's dump give it.
    pub fn describe(&self, handle: Handle) -> Value {
        let mut components = json::Object::new();
        for id in self.component_ids(handle) {
            components.extend(
                self.component_json(handle, id).map(|value| (self.registry.get(id).info.name.into(), value)),
            );
        }
        let mut description = serde_json::json!({
            "id": self.id(handle),
            "name": self.name(handle),
            "tag": self.tag(handle),
            "active": self.is_active(handle),
            "parent": self.parent(handle).map(|parent| self.id(parent)),
            "children": self.children(Some(handle)).map(|child| self.id(child)).collect::<Vec<_>>(),
            "components": components,
            "world_matrix": json::to_value(&glam::Mat4::from(self.world(handle)).to_cols_array()),
        });
        if !self.bulk(handle).is_empty() {
            description["bulk"] = self.bulk(handle).summary();
        }
        description
    }
}
