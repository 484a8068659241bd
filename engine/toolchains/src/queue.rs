//! Builds in the background, as many at once as there are cores.

use std::{
    collections::BTreeSet,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
};

use crate::{Compilers, Outcome, Source};

/// Dropping it stops the compilers.
#[derive(Default)]
pub struct Queue(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: Vec<(String, Source, Arc<Compilers>)>,
    running: BTreeSet<String>,
    finished: Vec<(String, Outcome)>,
    workers: usize,
    is_closed: bool,
    wake: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Queue {
    /// `wake` is called from another thread when [`Queue::take_finished`] has something.
    pub fn on_finish(&self, wake: Arc<dyn Fn() + Send + Sync>) {
        self.0.state().wake = Some(wake);
    }

    /// One that is being built is looked at again afterwards.
    pub fn request(&self, name: &str, source: Source, compilers: &Arc<Compilers>) {
        let mut state = self.0.state();
        state.waiting.retain(|(other, ..)| other != name);
        state.waiting.push((name.to_owned(), source, compilers.clone()));
        if state.workers < std::thread::available_parallelism().map_or(1, usize::from) {
            state.workers += 1;
            let shared = self.0.clone();
            std::thread::spawn(move || shared.work());
        }
    }

    /// The names of what waits or is being built.
    pub fn pending(&self) -> BTreeSet<String> {
        let state = self.0.state();
        state.waiting.iter().map(|(name, ..)| name).chain(&state.running).cloned().collect()
    }

    /// Returns once nothing is pending.
    pub fn wait(&self) {
        drop(self.0.changed.wait_while(self.0.state(), |state| state.workers > 0));
    }

    /// In the order that they ended.
    pub fn take_finished(&self) -> Vec<(String, Outcome)> {
        std::mem::take(&mut self.0.state().finished)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.is_closed = true;
        state.waiting.clear();
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut state = self.state();
        while let Some(next) = state.waiting.iter().position(|(name, ..)| !state.running.contains(name)) {
            let (name, source, compilers) = state.waiting.remove(next);
            state.running.insert(name.clone());
            drop(state);
            let outcome = compilers.build(&source, &|| self.state().is_closed);
            state = self.state();
            state.running.remove(&name);
            state.finished.push((name, outcome));
            state.wake.iter().for_each(|wake| wake());
        }
        state.workers -= 1;
        self.changed.notify_all();
    }
}
