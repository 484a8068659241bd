//! The change list: how everything that mirrors a scene learns what to update.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{ComponentId, Handle};

/// One thing that happened to one object. By the time it is read the object may be gone, so readers
/// look at the scene for the current state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub handle: Handle,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// Listed for each object of a subtree; its first components are not listed separately.
    Created,
    /// Listed for each object of a subtree.
    Deleted,
    /// Its parent or its place among its siblings changed.
    Moved,
    /// Its world transform changed, through its own or an ancestor's.
    Placed,
    /// It became enabled or disabled, through its own active flag or an ancestor's.
    Toggled,
    /// Its name, tag, flags or prefab link changed.
    Labelled,
    /// Its bulk data changed.
    Bulk,
    ComponentAdded(ComponentId),
    ComponentChanged(ComponentId),
    ComponentRemoved(ComponentId),
}

/// How far a reader has got in one scene's changes. The default belongs to no scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChangeCursor {
    list: u64,
    position: u64,
}

pub(crate) struct ChangeList {
    start: ChangeCursor,
    changes: Vec<Change>,
}

impl ChangeList {
    pub fn new() -> Self {
        static LISTS: AtomicU64 = AtomicU64::new(1);
        ChangeList {
            start: ChangeCursor { list: LISTS.fetch_add(1, Ordering::Relaxed), position: 0 },
            changes: Vec::new(),
        }
    }

    /// Old changes are dropped once replaying them would cost more than rebuilding from `objects` objects.
    #[inline]
    pub fn push(&mut self, change: Change, objects: usize) {
        if self.changes.len() >= (objects * 8).max(1 << 16) {
            let dropped = self.changes.len() / 2;
            self.changes.drain(..dropped);
            self.start.position += dropped as u64;
        }
        self.changes.push(change);
    }

    pub fn end(&self) -> ChangeCursor {
        ChangeCursor { position: self.start.position + self.changes.len() as u64, ..self.start }
    }

    pub fn since(&self, cursor: ChangeCursor) -> Option<&[Change]> {
        let skipped =
            cursor.position.checked_sub(self.start.position).filter(|_| cursor.list == self.start.list)?;
        self.changes.get(skipped as usize..)
    }
}
