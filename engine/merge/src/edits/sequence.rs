//! Orders edits so that the scene is valid after each one, and so that undoing them in reverse is exact.

use std::collections::BTreeMap;

use diorama_scene::{Body, Edit, Handle, ObjectId, ObjectPath, OrderKey, Record, Scene, SceneError};
use rustc_hash::FxHashSet;

use super::Wanted;
use crate::fields::find_written;

type Place = (Option<ObjectPath>, OrderKey);

/// The edits so far, each tried on a copy of the scene.
struct Rehearsal {
    scene: Scene,
    edits: Vec<Edit>,
}

impl Rehearsal {
    fn apply(&mut self, edit: Edit) -> Result<(), SceneError> {
        self.scene.apply(&edit)?;
        self.edits.push(edit);
        Ok(())
    }

    fn place(&mut self, object: ObjectId, (parent, order): Place) -> Result<(), SceneError> {
        self.apply(Edit::Move { object, parent, order })
    }
}

pub(super) fn sequence(scene: &Scene, wanted: &Wanted) -> Result<Vec<Edit>, SceneError> {
    let registry = scene.registry();
    let (mut inserted, mut removed) = (Vec::<Record>::new(), Vec::<Handle>::new());
    let (mut places, mut rewrites) = (BTreeMap::<ObjectId, Place>::new(), BTreeMap::<ObjectId, Edit>::new());
    for (&id, record) in wanted {
        match (find_written(scene, id), record) {
            (None, None) => {}
            (None, Some(record)) => inserted.push(record.clone()),
            (Some(object), None) => removed.push(object),
            (Some(object), Some(record)) => {
                if (&scene.written_parent(object), scene.order(object)) != (&record.parent, &record.order) {
                    places.insert(id, (record.parent.clone(), record.order.clone()));
                }
                let rewrite = Edit::rewrite(registry, id, &record.body);
                if rewrite != Edit::rewrite(registry, id, &scene.body(object)) {
                    rewrites.insert(id, rewrite);
                }
            }
        }
    }
    let doomed: FxHashSet<ObjectId> = removed.iter().map(|&object| scene.id(object)).collect();
    let in_flux: FxHashSet<ObjectId> =
        inserted.iter().map(|record| record.id).chain(doomed.iter().copied()).collect();
    let is_in_flux = |parent: &Option<ObjectPath>| {
        parent
            .as_ref()
            .is_some_and(|parent| in_flux.contains(&parent.id()) || in_flux.contains(&parent.first()))
    };
    let mut rehearsal = Rehearsal { scene: scene.snapshot(), edits: Vec::new() };

    if !in_flux.is_empty() {
        // An id may pass between a part and an object of the scene's own. Its instance is emptied meanwhile.
        for instance in instances_with_parts(scene, &in_flux).filter(|&it| !doomed.contains(&scene.id(it))) {
            let id = scene.id(instance);
            rewrites.entry(id).or_insert_with(|| Edit::rewrite(registry, id, &scene.body(instance)));
            rehearsal.apply(Edit::rewrite(registry, id, &Body::named(scene.name(instance))))?;
        }
        // Whatever hangs on such an id has to let go of it, even if its own text stays the same.
        for object in scene.handles().filter(|&object| scene.origin(object).is_none()) {
            let parent = scene.written_parent(object);
            if is_in_flux(&parent) && !doomed.contains(&scene.id(object)) {
                places.entry(scene.id(object)).or_insert_with(|| (parent, scene.order(object).clone()));
            }
        }
    }

    // An object waits at the top level while its new parent is not there yet, or is still inside it.
    let mut waiting = Vec::new();
    for (object, place) in places {
        if is_in_flux(&place.0) || rehearsal.place(object, place.clone()).is_err() {
            rehearsal.place(object, (None, place.1.clone()))?;
            waiting.push((object, place));
        }
    }
    removed.retain(|&object| {
        let holder = rehearsal
            .scene
            .parent(object)
            .map(|it| rehearsal.scene.origin(it).map_or(it, |part| part.instance));
        holder.is_none_or(|holder| !doomed.contains(&rehearsal.scene.id(holder)))
    });
    if !removed.is_empty() {
        rehearsal
            .apply(Edit::Remove { objects: removed.iter().map(|&object| scene.id(object)).collect() })?;
    }
    if !inserted.is_empty() {
        rehearsal.apply(Edit::insert(registry, &inserted))?;
    }
    // One object's scale may be in range only once another's has shrunk.
    rewrites.retain(|_, rewrite| rehearsal.apply(rewrite.clone()).is_err());
    rewrites.into_values().try_for_each(|rewrite| rehearsal.apply(rewrite))?;
    waiting.into_iter().try_for_each(|(object, place)| rehearsal.place(object, place))?;
    Ok(rehearsal.edits)
}

/// The instances whose prefabs would give a part one of `ids`, in the order of their own ids.
fn instances_with_parts(scene: &Scene, ids: &FxHashSet<ObjectId>) -> impl Iterator<Item = Handle> {
    let has_part = |&instance: &Handle| {
        let part_id = |prefab: &Scene, source| scene.id(instance).part(prefab.id(source));
        scene
            .template(instance)
            .is_some_and(|prefab| prefab.handles().any(|it| ids.contains(&part_id(prefab, it))))
    };
    let mut found: Vec<Handle> = scene.instances().filter(has_part).collect();
    found.sort_by_key(|&instance| scene.id(instance));
    found.into_iter()
}
