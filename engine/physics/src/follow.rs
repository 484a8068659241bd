//! Reads the scene's change list, and brings the objects that it names up to date.

use diorama_components::{Collider, Model, RigidBody};
use diorama_scene::{Change, ChangeKind, Handle, ObjectId, Scene};
use rustc_hash::FxHashSet;

use crate::Physics;

impl Physics {
    pub(crate) fn follow(&mut self, scene: &Scene) {
        let mut changed = std::mem::take(&mut self.outdated);
        let models_changed = self.shapes.drop_if_stale();
        match scene.changes_since(self.cursor).filter(|_| !models_changed) {
            Some(changes) => list_affected(scene, changes, &mut changed),
            None => {
                changed.extend(self.bodies.keys().chain(self.solids.keys()));
                changed.extend(scene.iter::<RigidBody>().map(|(object, _)| object));
                changed.extend(scene.iter::<Collider>().map(|(object, _)| object));
                self.shapes.preload(scene);
            }
        }
        self.cursor = scene.cursor();

        let mut changed: Vec<(ObjectId, bool, Handle)> = (changed.into_iter())
            .filter_map(|object| Some((self.id_if_physical(scene, object)?, scene.is_alive(object), object)))
            .collect();
        changed.sort_unstable();
        changed.dedup();
        for &(.., object) in &changed {
            self.update_body(scene, object);
        }
        for &(.., object) in &changed {
            self.update_solid(scene, object, models_changed);
        }
        self.shapes.drop_unused();
    }

    /// The id of an object that is in the simulation or may belong there. It may have been deleted.
    fn id_if_physical(&self, scene: &Scene, object: Handle) -> Option<ObjectId> {
        if scene.get::<Collider>(object).is_some() || scene.get::<RigidBody>(object).is_some() {
            return Some(scene.id(object));
        }
        self.bodies.get(&object).map(|body| body.id).or_else(|| Some(self.solids.get(&object)?.id))
    }
}

fn list_affected(scene: &Scene, changes: &[Change], affected: &mut Vec<Handle>) {
    let registry = scene.registry();
    let (body, shape) =
        (registry.id_of::<RigidBody>(), [registry.id_of::<Collider>(), registry.id_of::<Model>()]);
    let mut regrouped = FxHashSet::default();
    for &Change { handle, kind } in changes {
        // These decide which body the colliders further down belong to.
        let reaches_descendants = match kind {
            ChangeKind::Created | ChangeKind::Deleted | ChangeKind::Placed | ChangeKind::Toggled => false,
            ChangeKind::Moved => true,
            ChangeKind::Labelled => continue,
            ChangeKind::ComponentAdded(id)
            | ChangeKind::ComponentChanged(id)
            | ChangeKind::ComponentRemoved(id) => {
                if Some(id) != body && !shape.contains(&Some(id)) {
                    continue;
                }
                Some(id) == body
            }
        };
        if !reaches_descendants || !scene.is_alive(handle) {
            affected.push(handle);
        } else if !regrouped.contains(&handle) {
            affected.extend(scene.subtree(handle).filter(|&object| regrouped.insert(object)));
        }
    }
}
