//! Finds what the editor did to the scene between two steps, so that a recording can do it again.

use std::collections::BTreeSet;

use diorama_scene::{ChangeCursor, ChangeKind, Edit, Handle, ObjectId, Scene};

use crate::Game;

#[derive(Default)]
pub(crate) struct LiveEdits {
    /// The scene as the last step left it, once it has been handed out for editing.
    before: Option<(Scene, ChangeCursor)>,
    pub is_dragging: bool,
}

impl LiveEdits {
    pub fn are_waiting(&self) -> bool {
        self.before.is_some()
    }
}

impl Game {
    /// Edits take effect on the next step, and are recorded with it.
    pub fn scene_mut(&mut self) -> &mut Scene {
        if self.edits.before.is_none() {
            self.edits.before = Some((self.scene().snapshot(), self.scene().cursor()));
        }
        self.clock.previous.clear();
        &mut self.world_mut().level.scene
    }

    /// While this is set, a body that an edit moves is held still.
    pub fn set_dragging(&mut self, is_dragging: bool) {
        self.edits.is_dragging = is_dragging;
    }

    /// The scene without the edits that wait for the next step.
    pub(crate) fn stepped_scene(&self) -> &Scene {
        self.edits.before.as_ref().map_or(self.scene(), |(scene, _)| scene)
    }

    /// The edits since the last step, and the objects to hold if those are other than before.
    pub(crate) fn take_live_edits(&mut self) -> (Vec<Edit>, Option<Vec<ObjectId>>) {
        let before = self.edits.before.take();
        let (scene, held_before) = (self.scene(), &self.world().progress.held);
        let mut held: BTreeSet<ObjectId> = held_before.iter().copied().collect();
        let edits = before.map_or(Vec::new(), |(before, cursor)| {
            let touched: BTreeSet<Handle> = match scene.changes_since(cursor) {
                Some(changes) => {
                    let own = changes
                        .iter()
                        .filter(|it| !matches!(it.kind, ChangeKind::Placed | ChangeKind::Toggled));
                    own.map(|change| change.handle).collect()
                }
                None => before.handles().chain(scene.handles()).collect(),
            };
            let was_moved = |&&it: &&Handle| {
                before.is_alive(it) && scene.is_alive(it) && before.transform(it) != scene.transform(it)
            };
            held.extend(
                touched.iter().filter(was_moved).flat_map(|&it| scene.subtree(it)).map(|it| scene.id(it)),
            );
            edits_between(&before, scene, touched)
        });
        let held: Vec<ObjectId> = held.into_iter().filter(|_| self.edits.is_dragging).collect();
        (edits, Some(held).filter(|held| held != held_before))
    }
}

/// An object that was deleted and brought back has a new handle, and so is removed and inserted here too.
fn edits_between(before: &Scene, after: &Scene, touched: BTreeSet<Handle>) -> Vec<Edit> {
    let registry = after.registry();
    let (mut removed, mut inserted, mut moved, mut rewrites) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for object in touched {
        match (before.is_alive(object), after.is_alive(object)) {
            (true, false) => removed.push(before.id(object)),
            (false, true) => inserted.push(after.record(object)),
            (true, true) => {
                if (before.parent(object), before.order(object))
                    != (after.parent(object), after.order(object))
                {
                    moved.push(object);
                }
                let [old, new] = [before, after]
                    .map(|scene| Edit::rewrite(registry, scene.id(object), &scene.body(object)));
                rewrites.extend((old != new).then_some(new));
                rewrites.extend(before.bulk(object).edits_to(after.id(object), after.bulk(object)));
            }
            (false, false) => {}
        }
    }
    let move_to = |object: Handle, parent| Edit::Move {
        object: after.id(object),
        parent,
        order: after.order(object).clone(),
    };
    // By way of the top level, an object neither goes with its old parent nor ends up inside itself.
    let mut edits: Vec<Edit> = moved.iter().map(|&object| move_to(object, None)).collect();
    edits.extend((!removed.is_empty()).then_some(Edit::Remove { objects: removed }));
    edits.extend((!inserted.is_empty()).then(|| Edit::insert(registry, &inserted)));
    edits.extend(moved.iter().map(|&object| move_to(object, after.written_parent(object))));
    edits.extend(rewrites);
    edits
}
