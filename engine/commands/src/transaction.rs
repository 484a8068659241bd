use diorama_scene::{AssetRef, Edit, ObjectId, PrefabSource, Scene};
use serde::{Deserialize, Serialize};

use crate::Result;

/// A whole text file of the project that a step creates, replaces or deletes. `None` is no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// What a transaction did, before it becomes a step of the history.
#[derive(Default)]
pub struct Changes {
    pub label: String,
    pub(crate) edits: Vec<Edit>,
    /// The inverse of each edit, in the same order.
    pub(crate) inverses: Vec<Edit>,
    pub files: Vec<FileChange>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.files.is_empty()
    }

    /// Adds changes made after these. The first label stands, and each file is listed once.
    pub fn append(&mut self, later: Changes) {
        if self.label.is_empty() {
            self.label = later.label;
        }
        self.edits.extend(later.edits);
        self.inverses.extend(later.inverses);
        for change in later.files {
            match self.files.iter_mut().find(|earlier| earlier.path == change.path) {
                Some(earlier) => earlier.after = change.after,
                None => self.files.push(change),
            }
        }
        self.files.retain(|change| change.before != change.after);
    }

    /// Takes the edits back out of the scene that they were just made in.
    pub fn roll_back(self, scene: &mut Scene) {
        for inverse in self.inverses.iter().rev() {
            let undone = scene.apply(inverse);
            debug_assert!(undone.is_ok(), "the inverse of the last edit always applies: {undone:?}");
        }
    }
}

/// Edits that happen together or not at all: unless it is finished, it rolls back when dropped.
pub struct Transaction<'a> {
    scene: &'a mut Scene,
    changes: Changes,
}

impl<'a> Transaction<'a> {
    pub fn new(scene: &'a mut Scene) -> Self {
        Transaction { scene, changes: Changes::default() }
    }

    pub fn scene(&self) -> &Scene {
        self.scene
    }

    /// Names the undo step.
    pub fn label(&mut self, label: impl Into<String>) {
        self.changes.label = label.into();
    }

    pub fn new_id(&mut self) -> ObjectId {
        self.scene.new_id()
    }

    /// An edit that changes nothing is not kept, so it neither adds an undo step nor marks the scene unsaved.
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        let inverse = self.scene.apply(&edit)?;
        let is_empty = |edit: &Edit| matches!(edit, Edit::Remove { objects } if objects.is_empty());
        if inverse != edit && !is_empty(&edit) && !is_empty(&inverse) {
            self.changes.edits.push(edit);
            self.changes.inverses.push(inverse);
        }
        Ok(())
    }

    pub fn apply_all(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<()> {
        edits.into_iter().try_for_each(|edit| self.apply(edit))
    }

    /// Lets instances made later in this transaction expand at once. It is no edit, and is not rolled back.
    pub fn supply_prefab(&mut self, path: &AssetRef, source: PrefabSource) {
        self.scene.set_prefab(path, source);
    }

    /// Adds a file to the step. Whoever commits the step writes it.
    pub fn change_file(&mut self, change: FileChange) {
        self.changes.files.push(change);
    }

    pub fn finish(mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        std::mem::take(&mut self.changes).roll_back(self.scene);
    }
}
