//! What a slot holds besides its transforms and components.

use std::sync::Arc;

use compact_str::CompactString;

use crate::{Handle, Link, ObjectId, ObjectPath, OrderKey, Origin, bulk::Bulk, json, storage::Siblings};

#[derive(Clone)]
pub(super) struct Node {
    /// `None` while the slot is free.
    pub handle: Option<Handle>,
    pub id: ObjectId,
    pub parent: Option<Handle>,
    pub order: OrderKey,
    pub children: Siblings,
    pub name: CompactString,
    pub active: bool,
    pub enabled: bool,
    pub origin: Option<Origin>,
    pub extras: Option<Box<Extras>>,
}

/// What most objects lack.
#[derive(Clone, Default)]
pub(super) struct Extras {
    pub tag: CompactString,
    /// The parent as the file gives it, when that is inside a prefab instance and so may come and go.
    pub anchor: Option<Arc<ObjectPath>>,
    pub unknown: Option<Arc<json::Object>>,
    pub link: Option<Arc<Link>>,
    pub bulk: Bulk,
}

impl Extras {
    pub fn if_any(self) -> Option<Box<Extras>> {
        let has_any = self.anchor.is_some() || self.unknown.is_some() || self.link.is_some();
        (has_any || !self.tag.is_empty() || !self.bulk.is_empty()).then(|| Box::new(self))
    }
}

impl Node {
    pub fn extras(&self) -> &Extras {
        static NONE: Extras = Extras {
            tag: CompactString::const_new(""),
            anchor: None,
            unknown: None,
            link: None,
            bulk: Bulk::EMPTY,
        };
        self.extras.as_deref().unwrap_or(&NONE)
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}
