//! Direct writes for a running game, which has no prefab instances and no history.

use super::Scene;
use crate::{Body, ChangeKind, ComponentId, ComponentValue, Handle, Record, SceneError, Transform};

impl Scene {
    /// Adds the component, or replaces the one of its type.
    pub fn set_component(&mut self, handle: Handle, component: ComponentValue) -> Result<(), SceneError> {
        if let Some(transform) = component.downcast::<Transform>() {
            return self.set_transform(handle, *transform);
        }
        self.put_component(handle, component);
        Ok(())
    }

    /// The transform stays.
    pub fn remove_component(&mut self, handle: Handle, id: ComponentId) {
        if self.columns.remove(handle, id) {
            self.note(handle, ChangeKind::ComponentRemoved(id));
        }
    }

    pub fn relabel(&mut self, handle: Handle, name: &str, tag: &str, active: bool) {
        self.set_body(handle, Body { name: name.into(), tag: tag.into(), active, ..self.body(handle) });
        self.propagate(handle, false);
    }

    /// Adds objects in any order, all or none, and returns those whose parents are not among them.
    pub fn spawn(&mut self, records: Vec<Record>) -> Result<Vec<Handle>, SceneError> {
        let roots = self.insert_records(records.into_iter().map(Ok))?;
        let Some(id) = self.overflow.take() else { return Ok(roots) };
        roots.iter().for_each(|&root| self.remove_subtree(root));
        Err(SceneError::OutOfRange(id))
    }

    /// Deletes the object with its descendants.
    pub fn destroy(&mut self, handle: Handle) {
        self.remove_subtree(handle);
    }
}
