//! The primitive edits. Every change to an authored scene is a series of these, and each returns its inverse.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{
    Body, Handle, ObjectId, ObjectPath, OrderKey, Record, Registry, Scene, SceneError, Transform,
    bulk::{self, Patch},
    text,
};

/// Edits name objects by id and hold them as file text, so they can be stored and replayed later. They act
/// only on what the file holds; the contents of prefab instances follow from that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Adds objects, given as a scene file's `objects` map.
    Insert { objects: String },
    /// Deletes objects with their descendants.
    Remove { objects: Vec<ObjectId> },
    /// Changes an object's place in the tree, keeping its local transform.
    Move { object: ObjectId, parent: Option<ObjectPath>, order: OrderKey },
    /// Replaces the transform of an object that is not a prefab instance.
    Place { object: ObjectId, transform: Transform },
    /// Replaces all of an object but its place in the tree and its bulk data.
    Rewrite { object: ObjectId, body: String },
    /// Sets some cells and items in one layer of an object's bulk data.
    Bulk { object: ObjectId, layer: String, patch: Patch },
    /// Replaces or removes one of the scene's settings.
    Setting {
        key: String,
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
        value: Option<Value>,
    },
}

/// Tells a setting that is null from one that is absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl Edit {
    pub fn insert(registry: &Registry, records: &[Record]) -> Edit {
        Edit::Insert { objects: text::objects_text(registry, records, Record::clone) }
    }

    pub fn rewrite(registry: &Registry, object: ObjectId, body: &Body) -> Edit {
        Edit::Rewrite { object, body: text::body_text(registry, body, false) }
    }
}

impl Scene {
    /// Makes the edit, or nothing, and returns the edit that undoes it.
    pub fn apply(&mut self, edit: &Edit) -> Result<Edit, SceneError> {
        let inverse = self.apply_unchecked(edit)?;
        let Some(object) = self.overflow else { return Ok(inverse) };
        let undone = self.apply_unchecked(&inverse);
        self.overflow = None;
        undone.and(Err(SceneError::OutOfRange(object)))
    }

    fn apply_unchecked(&mut self, edit: &Edit) -> Result<Edit, SceneError> {
        match edit {
            Edit::Insert { objects } => {
                let roots = text::insert_objects(self, objects)?;
                Ok(Edit::Remove { objects: roots.iter().map(|&root| self.id(root)).collect() })
            }
            Edit::Remove { objects } => {
                let roots = objects.iter().map(|&id| self.authored(id)).collect::<Result<Vec<_>, _>>()?;
                let roots = self.outermost(&roots);
                let written: Vec<Handle> = (roots.iter().flat_map(|&root| self.subtree(root)))
                    .filter(|&handle| self.origin(handle).is_none())
                    .collect();
                let objects = text::objects_text(self.registry(), &written, |&handle| self.record(handle));
                roots.iter().rev().for_each(|&root| self.remove_subtree(root));
                Ok(Edit::Insert { objects })
            }
            Edit::Move { object, parent, order } => self.move_object(*object, parent.as_ref(), order),
            Edit::Place { object, transform } => {
                let handle = self.authored(*object)?;
                if self.link(handle).is_some() {
                    return Err(SceneError::InsidePrefab(*object));
                }
                let inverse = Edit::Place { object: *object, transform: *self.transform(handle) };
                self.set_transform(handle, *transform).map(|()| inverse)
            }
            Edit::Rewrite { object, body } => {
                let handle = self.authored(*object)?;
                let (old, mut body) =
                    (self.body(handle), text::read_object(self.registry(), *object, body)?.body);
                // An object that becomes an instance loses its own bulk data, which only the inverse then holds.
                let inverse = text::body_text(self.registry(), &old, body.link.is_some());
                if old.link.is_none() {
                    body.bulk = old.bulk;
                }
                self.replace_body(handle, body);
                Ok(Edit::Rewrite { object: *object, body: inverse })
            }
            Edit::Bulk { object, layer, patch } => {
                if let Some(member) = self.find(*object).filter(|&it| self.instance_of(it).is_some()) {
                    return Err(SceneError::BulkInPrefab(self.name(member).into()));
                }
                let handle = self.authored(*object)?;
                let bad = |reason| SceneError::BadPatch(*object, reason);
                bulk::check_layer_name(layer).and_then(|()| patch.check()).map_err(bad)?;
                let inverse = patch.inverse(self.bulk(handle).layer(layer));
                self.change_bulk(handle, layer, |layer| patch.apply_to(layer));
                Ok(Edit::Bulk { object: *object, layer: layer.clone(), patch: inverse })
            }
            Edit::Setting { key, value } => {
                text::check_setting(key, value.as_ref())?;
                let settings = Arc::make_mut(&mut self.settings);
                let previous = match value {
                    Some(value) => settings.insert(key.clone(), value.clone()),
                    None => settings.shift_remove(key),
                };
                settings.sort_keys();
                Ok(Edit::Setting { key: key.clone(), value: previous })
            }
        }
    }

    fn move_object(
        &mut self,
        id: ObjectId,
        parent: Option<&ObjectPath>,
        order: &OrderKey,
    ) -> Result<Edit, SceneError> {
        let handle = self.authored(id)?;
        let resolve = |path: &ObjectPath| {
            self.resolve_parent(path)
                .ok_or_else(|| SceneError::MissingParent { object: id, parent: path.clone() })
        };
        let target = parent.map(resolve).transpose()?;
        if let Some(target) = target.filter(|_| target != self.parent(handle)) {
            // A leaf has nothing inside it, which spares the walk up a deep tree.
            let has_children = self.children(Some(handle)).next().is_some();
            if target == handle || has_children && self.ancestors(target).any(|ancestor| ancestor == handle) {
                return Err(SceneError::Cycle(id));
            }
        }
        let inverse =
            Edit::Move { object: id, parent: self.written_parent(handle), order: self.order(handle).clone() };
        self.relocate(handle, target, order.clone());
        self.set_anchor(handle, parent);
        self.propagate(handle, false);
        Ok(inverse)
    }

    fn authored(&self, id: ObjectId) -> Result<Handle, SceneError> {
        let handle = self.find(id).ok_or(SceneError::NoSuchObject(id))?;
        if self.origin(handle).is_none() { Ok(handle) } else { Err(SceneError::InsidePrefab(id)) }
    }
}
