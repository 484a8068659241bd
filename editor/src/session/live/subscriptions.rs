//! Tells subscribers what has changed in the front scene and its selection, at the cost of the change.

use std::collections::BTreeSet;

use diorama_scene::{ChangeCursor, ObjectId, Scene};
use diorama_workspace::{Workspace, socket::Subscriber};
use serde_json::{Value, json};

use crate::session::selection::Selection;

#[derive(Default)]
pub struct Subscriptions {
    subscribers: Vec<Subscriber>,
    path: String,
    cursor: ChangeCursor,
    /// What each slot held when last told, since a deleted object no longer knows its id.
    ids: Vec<Option<ObjectId>>,
    selection_revision: u64,
}

impl Subscriptions {
    pub fn add(&mut self, subscriber: Subscriber, workspace: &Workspace, selection: &Selection) {
        if self.subscribers.is_empty() {
            workspace.document().into_iter().for_each(|open| self.start_over(open.path(), open.scene()));
            self.selection_revision = selection.revision();
        }
        self.subscribers.push(subscriber);
    }

    fn start_over(&mut self, path: &str, scene: &Scene) {
        (self.path, self.cursor) = (path.to_owned(), scene.cursor());
        self.ids = (0..scene.slot_count()).map(|slot| scene.handle_at(slot).map(|it| scene.id(it))).collect();
    }

    /// A running game's copy is not followed.
    pub fn publish(&mut self, workspace: &Workspace, selection: &Selection) {
        self.subscribers.retain(Subscriber::is_connected);
        let Some(document) = workspace.document().filter(|_| !self.subscribers.is_empty()) else { return };
        let changes =
            self.changes(document.path(), document.scene()).map(|changes| ("scene.changed", changes));
        let is_reselected =
            std::mem::replace(&mut self.selection_revision, selection.revision()) != selection.revision();
        let selected =
            workspace.shown_scene().filter(|_| is_reselected).map(|scene| selection.living_ids(scene));
        for (method, parameters) in
            changes.into_iter().chain(selected.map(|ids| ("selection.changed", json!({ "ids": ids }))))
        {
            self.subscribers.iter_mut().for_each(|subscriber| subscriber.notify(method, &parameters));
        }
    }

    fn changes(&mut self, path: &str, scene: &Scene) -> Option<Value> {
        let Some(changes) = scene.changes_since(self.cursor).filter(|_| path == self.path) else {
            self.start_over(path, scene);
            return Some(json!({ "scene": path, "everything": true }));
        };
        self.cursor = scene.cursor();
        self.ids.resize(scene.slot_count().max(self.ids.len()), None);
        let (mut before, mut after) = (BTreeSet::new(), BTreeSet::new());
        for slot in changes.iter().map(|change| change.handle.index()).collect::<BTreeSet<_>>() {
            let id = scene.handle_at(slot).map(|object| scene.id(object));
            before.extend(std::mem::replace(&mut self.ids[slot], id));
            after.extend(id);
        }
        let (created, changed, deleted) = (&after - &before, &after & &before, &before - &after);
        let message = json!({ "scene": path, "created": created, "changed": changed, "deleted": deleted });
        (!before.is_empty() || !after.is_empty()).then_some(message)
    }
}
