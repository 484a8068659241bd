//! Loading on worker threads, for those who cannot wait.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assets, Shared, canonical};
use crate::{ModelAsset, Progress, builtin};

#[derive(Default)]
pub(super) struct Queue {
    waiting: VecDeque<String>,
    /// Waiting, or being loaded.
    wanted: FxHashSet<String>,
    /// The placeholder of each model that was given up.
    pub cancelled: FxHashMap<String, Arc<ModelAsset>>,
    /// Of the models asked for since the queue was last empty.
    progress: Progress,
    workers: usize,
    pub arrivals: u64,
    wake: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Assets {
    /// [`Assets::model`] without waiting: `None` while a worker thread loads it.
    pub fn try_model(&self, source: &str) -> Option<Arc<ModelAsset>> {
        if source.starts_with(builtin::PREFIX) {
            return Some(self.model(source));
        }
        let mut state = self.0.state();
        if let Some(model) = state.ready(source) {
            return Some(model);
        }
        let source = canonical(source);
        if let Some(model) = state.ready(&source).or_else(|| state.background.cancelled.get(&source).cloned())
        {
            return Some(model);
        }
        let queue = &mut state.background;
        if queue.wanted.is_empty() {
            queue.progress = Progress::default();
        }
        if queue.wanted.insert(source.clone()) {
            queue.waiting.push_back(source);
            queue.progress.expect(1);
            if queue.workers < rayon::current_num_threads() {
                queue.workers += 1;
                let shared = self.0.clone();
                std::thread::spawn(move || work(&shared));
            }
        }
        None
    }

    /// `wake` is called from a worker thread each time that a model arrives.
    pub fn on_arrival(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.0.state().background.wake = Some(Arc::new(wake));
    }

    /// Grows whenever [`Assets::try_model`] may have something new to give.
    pub fn arrivals(&self) -> u64 {
        self.0.state().background.arrivals
    }

    /// How many models have been loaded in the background, and of how many; `None` when all have.
    pub fn loading(&self) -> Option<(usize, usize)> {
        let queue = &self.0.state().background;
        (!queue.wanted.is_empty()).then(|| queue.progress.counts())
    }

    /// Stops loading in the background. What was missing is a placeholder to [`Assets::try_model`], until its
    /// file is forgotten or [`Assets::model`] loads it.
    pub fn cancel_loading(&self) {
        let queue = &mut self.0.state().background;
        queue.progress.cancel();
        queue.waiting.clear();
        for source in std::mem::take(&mut queue.wanted) {
            let problem = format!("Loading {source} was cancelled. Reload it to see it.");
            queue.cancelled.insert(source, Arc::new(builtin::placeholder(problem)));
        }
        queue.arrivals += 1;
    }
}

fn work(shared: &Shared) {
    loop {
        let (source, progress) = {
            let queue = &mut shared.state().background;
            let Some(source) = queue.waiting.pop_front() else { return queue.workers -= 1 };
            (source, queue.progress.clone())
        };
        shared.obtain(&source, &progress);
        {
            // All under one lock, so that whoever sees the queue empty sees the arrival too.
            let queue = &mut shared.state().background;
            if !progress.is_cancelled() {
                queue.wanted.remove(&source);
            }
            progress.advance();
            queue.arrivals += 1;
        }
        shared.wake();
    }
}

impl Shared {
    pub(super) fn announce_arrival(&self) {
        self.state().background.arrivals += 1;
        self.wake();
    }

    fn wake(&self) {
        let wake = self.state().background.wake.clone();
        wake.inspect(|wake| wake());
    }
}
