use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Handle, ObjectId};

const SHARD_BITS: u32 = 8;

/// Finds an object's slot by id. Sharded, so that neither growth nor a write after a snapshot copies it whole.
#[derive(Clone)]
pub(crate) struct IdIndex(Vec<Arc<FxHashMap<ObjectId, Handle>>>);

impl Default for IdIndex {
    fn default() -> Self {
        let empty = Arc::new(FxHashMap::default());
        IdIndex(vec![empty; 1 << SHARD_BITS])
    }
}

impl IdIndex {
    pub fn get(&self, id: ObjectId) -> Option<Handle> {
        self.0[shard(id)].get(&id).copied()
    }

    pub fn insert(&mut self, id: ObjectId, handle: Handle) {
        Arc::make_mut(&mut self.0[shard(id)]).insert(id, handle);
    }

    pub fn remove(&mut self, id: ObjectId) {
        Arc::make_mut(&mut self.0[shard(id)]).remove(&id);
    }
}

/// Runs of consecutive ids share a shard, which keeps loading in the cache.
fn shard(id: ObjectId) -> usize {
    ((id.bits() >> 8).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SHARD_BITS)) as usize
}
