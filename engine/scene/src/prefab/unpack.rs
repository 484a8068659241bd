//! Turning instances and parts into objects that stand on their own: for copies, unpacking and play.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Link, expand::redirect_into};
use crate::{Body, Handle, ObjectId, ObjectPath, Record, Scene, json};

/// Subtrees as records that can be inserted anywhere. The roots come first and have no parent.
pub struct Extract {
    pub records: Vec<Record>,
    /// The new id of every object in the subtrees, parts included.
    pub new_ids: FxHashMap<ObjectId, ObjectId>,
}

impl Scene {
    /// Copies the subtrees of `roots`, none of which may be inside another, under the ids that `new_id` gives.
    /// References between the copied objects follow the copies.
    ///
    /// Instances stay instances, unless they are roots and `unpack` is set. Parts that leave their instance
    /// become plain objects, or instances if that is what they are in the prefab.
    pub fn extract(
        &self,
        roots: &[Handle],
        unpack: bool,
        mut new_id: impl FnMut(ObjectId) -> ObjectId,
    ) -> Extract {
        let mut paths = FxHashMap::<Handle, ObjectPath>::default();
        let mut linked = FxHashMap::<Handle, ObjectId>::default();
        let descendants = roots.iter().flat_map(|&root| self.subtree(root).skip(1));
        let mut records = Vec::new();
        for (index, handle) in roots.iter().copied().chain(descendants).enumerate() {
            if let Some(path) = self.path_within(handle, &linked) {
                paths.insert(handle, path);
                continue;
            }
            let is_root = index < roots.len();
            let mut body = self.body(handle);
            if self.origin(handle).is_some() {
                body.link = self.nested_link(handle).map(Arc::new);
            } else if is_root && unpack {
                body.link = None;
            }
            let id = new_id(self.id(handle));
            if body.link.is_some() {
                linked.insert(handle, id);
            }
            let parent = self.parent(handle).filter(|_| !is_root).map(|parent| {
                // An object that waits for a missing part goes on waiting in the copy.
                let awaited = self.written_parent(handle).filter(|path| path.first() == self.id(parent));
                match (awaited, linked.get(&parent)) {
                    (Some(path), Some(&instance)) => path.with_first(instance),
                    _ => paths[&parent].clone(),
                }
            });
            records.push(Record { id, parent, order: self.order(handle).clone(), body });
            paths.insert(handle, id.into());
        }

        let new_ids: FxHashMap<_, _> =
            paths.iter().map(|(&handle, path)| (self.id(handle), path.id())).collect();
        for record in &mut records {
            record.body.redirect(self.registry(), |target| new_ids.get(&target).copied());
        }
        Extract { records, new_ids }
    }

    /// The new path of a part that one of the `linked` instances will bring back by itself.
    fn path_within(&self, part: Handle, linked: &FxHashMap<Handle, ObjectId>) -> Option<ObjectPath> {
        let instance = self.origin(part)?.instance;
        if let Some(&id) = linked.get(&instance) {
            return Some(self.path(part).with_first(id));
        }
        let in_prefab = self.path(part).rest().filter(ObjectPath::is_chain)?;
        let nested = self.find(self.id(instance).part(in_prefab.first()))?;
        Some(in_prefab.with_first(*linked.get(&nested)?))
    }

    /// For a part that is an instance in its prefab, that link with the outer overrides folded in.
    fn nested_link(&self, part: Handle) -> Option<Link> {
        let (prefab, source) = self.source_of(part)?;
        let origin = self.origin(part)?;
        let mut body = Body { link: Some(prefab.link(source)?.clone()), ..Body::named("") };
        redirect_into(&mut body, prefab, self.id(origin.instance));
        let mut link = Arc::unwrap_or_clone(body.link?);
        for (path, changes) in &self.link(origin.instance)?.parts {
            match path.rest() {
                _ if path.first() != origin.source => {}
                Some(inner) => link.parts.entry(inner).or_default().absorb(changes),
                None => link.root.absorb(changes),
            }
        }
        // The record holds these itself.
        link.root.take("name", None);
        link.root.take("order", None);
        if prefab.parent(source).is_none() {
            link.root.insert("Transform", json::to_value(self.transform(part)));
        }
        Some(link)
    }

    /// Makes every instance and part a plain object, as a running game has them. It cannot be undone.
    pub fn dissolve_instances(&mut self) {
        let instances: Vec<Handle> = self.instances().collect();
        for instance in instances {
            let mut pending = vec![instance];
            while let Some(handle) = pending.pop() {
                if handle == instance || self.origin(handle).is_some() {
                    pending.extend(self.children(Some(handle)));
                    self.forget_prefab_of(handle);
                }
                self.set_anchor(handle, None);
            }
        }
    }
}
