//! Brings an instance's parts into line with its prefab and overrides, touching only what differs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Link, Origin, Override};
use crate::{Body, Handle, ObjectId, Scene};

impl Scene {
    /// Replaces the data of an authored object, which may be or become an instance.
    pub(crate) fn replace_body(&mut self, handle: Handle, body: Body) {
        let old = self.link(handle).cloned();
        let Some(new) = body.link.clone() else {
            self.set_body(handle, body);
            return if old.is_some() { self.expand(handle) } else { self.propagate(handle, false) };
        };
        self.set_body(handle, Body { name: body.name, link: body.link, ..self.body(handle) });

        let Some(changed) = old.and_then(|old| parts_changed_in_place(&old, &new)) else {
            return self.expand(handle);
        };
        self.refresh_root(handle, &new);
        self.propagate(handle, false);
        for source in changed {
            let Some(part) = self.part_of(handle, source) else { continue };
            let Some(mut body) = self.inherited(part) else { continue };
            if let Some(changes) = self.override_of(part) {
                changes.apply_to(self.registry(), &mut body);
            }
            self.set_body(part, body);
            self.propagate(part, false);
        }
    }

    fn part_of(&self, instance: Handle, source: ObjectId) -> Option<Handle> {
        self.find(self.id(instance).part(source))
            .filter(|&part| self.origin(part) == Some(Origin { instance, source }))
    }

    /// What an instance or a part would be without its overrides.
    pub fn inherited(&self, handle: Handle) -> Option<Body> {
        let (prefab, source) = self.source_of(handle)?;
        Some(copy_out(prefab, source, self.id(self.instance_of(handle)?)))
    }

    fn refresh_root(&mut self, instance: Handle, link: &Arc<Link>) {
        let mut body = self.inherited(instance).unwrap_or_else(|| Body::named(""));
        link.root.apply_to(self.registry(), &mut body);
        self.set_body(instance, Body { name: self.name(instance).into(), link: Some(link.clone()), ..body });
    }

    pub(crate) fn expand(&mut self, instance: Handle) {
        // Guests are the scene's own objects that hang directly under the instance or one of its parts.
        let (mut old_parts, mut guests) = (Vec::new(), Vec::new());
        let mut pending = vec![instance];
        while let Some(parent) = pending.pop() {
            for child in self.children(Some(parent)) {
                if self.origin(child).is_some() {
                    old_parts.push(child);
                    pending.push(child);
                } else {
                    guests.push(child);
                }
            }
        }

        let mut kept = FxHashSet::default();
        if let Some(link) = self.link(instance).cloned() {
            self.refresh_root(instance, &link);
            if let Some(prefab) = self.template(instance).cloned() {
                self.place_parts(instance, &link, &prefab, &mut kept);
            }
        }
        for guest in guests {
            let wanted = self.written_parent(guest).and_then(|path| self.find(path.id()));
            let parent = wanted.filter(|part| kept.contains(part)).unwrap_or(instance);
            self.relocate(guest, Some(parent), self.order(guest).clone());
        }
        for part in old_parts {
            if !kept.contains(&part) && self.is_alive(part) {
                self.remove_subtree(part);
            }
        }
        self.propagate(instance, true);
    }

    /// Parents are placed before their children, so no move here can make a cycle.
    fn place_parts(&mut self, instance: Handle, link: &Link, prefab: &Scene, kept: &mut FxHashSet<Handle>) {
        let instance_id = self.id(instance);
        let overrides: FxHashMap<ObjectId, &Override> =
            link.parts.iter().map(|(path, changes)| (path.id(), changes)).collect();
        let root = prefab.prefab_root();
        let top_level = prefab.children(None).filter(|&source| Some(source) != root);
        let under_root = root.into_iter().flat_map(|root| prefab.children(Some(root)));
        let mut pending: Vec<(Handle, Handle)> =
            top_level.chain(under_root).map(|source| (source, instance)).collect();

        while let Some((source, parent)) = pending.pop() {
            let source_id = prefab.id(source);
            let changes = overrides.get(&source_id);
            let existing = self.part_of(instance, source_id);
            // A part that was taken out of its instance lives on as the scene's own object, under the same id.
            let taken_out = existing.is_none() && self.find(instance_id.part(source_id)).is_some();
            if taken_out
                || changes.is_some_and(|changes| changes.is_removed())
                || self.len() >= crate::MAX_OBJECTS
            {
                continue;
            }

            let mut body = copy_out(prefab, source, instance_id);
            changes.inspect(|changes| changes.apply_to(self.registry(), &mut body));
            let order =
                changes.and_then(|changes| changes.order()).unwrap_or_else(|| prefab.order(source).clone());
            let part = match existing {
                Some(part) => {
                    self.set_body(part, body);
                    self.relocate(part, Some(parent), order);
                    part
                }
                None => {
                    let origin = Origin { instance, source: source_id };
                    let part = self.allocate(instance_id.part(source_id), order, body, Some(origin));
                    self.adopt(part, parent);
                    part
                }
            };
            kept.insert(part);
            pending.extend(prefab.children(Some(source)).map(|child| (child, part)));
        }
    }
}

/// A prefab's object as it appears inside the instance `instance`.
fn copy_out(prefab: &Scene, source: Handle, instance: ObjectId) -> Body {
    let root = prefab.prefab_root();
    let mut body = Body { link: None, ..prefab.body(source) };
    redirect_into(&mut body, prefab, instance);
    // An object beside the root ends up under it, and should stay where the prefab shows it.
    if let Some(root) = root.filter(|&root| root != source && prefab.parent(source).is_none()) {
        let root_from_prefab = prefab.world(root).as_daffine3().inverse();
        body.transform = body.transform.rebased(root_from_prefab).0.canonical().unwrap_or(body.transform);
    }
    body
}

/// Points references to the prefab's objects at their counterparts in `instance`.
pub(super) fn redirect_into(body: &mut Body, prefab: &Scene, instance: ObjectId) {
    body.redirect(prefab.registry(), |target| {
        let is_root = Some(prefab.find(target)?) == prefab.prefab_root();
        Some(if is_root { instance } else { instance.part(target) })
    });
}

/// The sources of the parts whose overrides differ, unless the difference changes the shape of the tree.
fn parts_changed_in_place(old: &Link, new: &Link) -> Option<Vec<ObjectId>> {
    let shape =
        |changes: Option<&Override>| changes.map_or((false, None), |it| (it.is_removed(), it.order()));
    let mut changed = Vec::new();
    for path in old.parts.keys().chain(new.parts.keys().filter(|path| !old.parts.contains_key(path))) {
        let (before, after) = (old.parts.get(path), new.parts.get(path));
        if before != after {
            changed.push((shape(before) == shape(after)).then(|| path.id())?);
        }
    }
    (old.prefab == new.prefab).then_some(changed)
}
