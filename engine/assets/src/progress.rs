use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// How far some slow work has got, and a way to stop it. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// The files that are done, and all of them.
    pub fn counts(&self) -> (usize, usize) {
        (self.0.done.load(Relaxed), self.0.total.load(Relaxed))
    }

    /// For following work that another process does.
    pub fn set_counts(&self, (done, total): (usize, usize)) {
        self.0.done.store(done, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    pub fn expect(&self, more: usize) {
        self.0.total.fetch_add(more, Relaxed);
    }

    pub fn advance(&self) {
        self.0.done.fetch_add(1, Relaxed);
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }
}
