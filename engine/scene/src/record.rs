//! One object apart from any scene: what files, the clipboard and the history hold.

use std::sync::Arc;

use compact_str::CompactString;
use serde_json::Value;
use smallvec::SmallVec;

use crate::{
    ComponentId, ComponentValue, Link, ObjectId, ObjectPath, OrderKey, Reference, Registry, Transform,
    bulk::Bulk, json,
};

#[derive(Clone, Debug)]
pub struct Record {
    pub id: ObjectId,
    pub parent: Option<ObjectPath>,
    pub order: OrderKey,
    pub body: Body,
}

/// All of an object but its identity and its place in the tree.
#[derive(Clone, Debug)]
pub struct Body {
    pub name: CompactString,
    pub tag: CompactString,
    pub active: bool,
    pub transform: Transform,
    /// Sorted by id, and without the transform.
    pub(crate) components: SmallVec<[ComponentValue; 2]>,
    /// What this version cannot read: keys, components, and under a known component's name its unknown fields.
    pub unknown: Option<Arc<json::Object>>,
    /// Set on a prefab instance. Only its name is then its own; the rest comes through the link.
    pub link: Option<Arc<Link>>,
    /// Shared with the scene that it came from, so it costs nothing to copy.
    pub bulk: Bulk,
}

impl Body {
    pub fn named(name: &str) -> Body {
        Body {
            name: name.into(),
            tag: CompactString::default(),
            active: true,
            transform: Transform::default(),
            components: SmallVec::new(),
            unknown: None,
            link: None,
            bulk: Bulk::default(),
        }
    }

    /// Adds the component, or replaces the one of its type.
    pub fn set(&mut self, component: ComponentValue) {
        if let Some(transform) = component.downcast::<Transform>() {
            self.transform = *transform;
            return;
        }
        match self.components.binary_search_by_key(&component.id, ComponentValue::id) {
            Ok(index) => self.components[index] = component,
            Err(index) => self.components.insert(index, component),
        }
    }

    pub fn with(mut self, component: ComponentValue) -> Body {
        self.set(component);
        self
    }

    pub fn with_transform(self, transform: Transform) -> Body {
        Body { transform, ..self }
    }

    pub fn with_link(self, link: Link) -> Body {
        Body { link: Some(Arc::new(link)), ..self }
    }

    pub(crate) fn remove(&mut self, id: ComponentId) {
        self.components.retain(|component| component.id != id);
    }

    /// Every field of one component, defaults too.
    pub fn component_json(&self, id: ComponentId) -> Option<Value> {
        if id == ComponentId::TRANSFORM {
            return Some(json::to_value(&self.transform));
        }
        self.components.iter().find(|component| component.id == id).map(ComponentValue::to_json)
    }

    /// Calls `visit` on each reference of that kind, in components and in overrides, and keeps what it writes.
    pub fn visit_references(
        &mut self,
        registry: &Registry,
        kind: Reference,
        visit: &mut dyn FnMut(&mut String),
    ) {
        for component in &mut self.components {
            let description = registry.get(component.id);
            if description.shape.holds(kind) {
                let mut value = component.to_json();
                description.shape.visit_references(&mut value, kind, visit);
                if let Ok((rewritten, _)) = description.read(value) {
                    *component = rewritten;
                }
            }
        }
        if let Some(link) = &mut self.link {
            Arc::make_mut(link).visit_references(registry, kind, visit);
        }
    }

    /// Points each reference to an object at what `new_id` returns for it, if anything.
    pub fn redirect(&mut self, registry: &Registry, new_id: impl Fn(ObjectId) -> Option<ObjectId>) {
        let refers = |component: &ComponentValue| registry.get(component.id).holds_object_refs;
        if self.link.is_some() || self.components.iter().any(refers) {
            self.visit_references(registry, Reference::Object, &mut |target| {
                if let Some(id) = target.parse().ok().and_then(&new_id) {
                    *target = id.to_string();
                }
            });
        }
    }
}
