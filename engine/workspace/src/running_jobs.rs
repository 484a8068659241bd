//! The imports, exports and bakes that are running on other threads.

use std::{
    sync::{Arc, Mutex, PoisonError, Weak},
    time::{Duration, Instant},
};

use diorama_assets::Progress;
use diorama_commands::{Result, refuse};
use diorama_diagnostics::Event;

use crate::Job;

/// Work that cannot be cancelled is waited for no longer.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Dropping it cancels them and waits, so that none goes on writing in a project that has been closed.
#[derive(Default)]
pub(crate) struct RunningJobs(Mutex<Vec<Weak<Progress>>>);

impl RunningJobs {
    /// A job that does `work` with `progress`, and counts as running from now until it has been run or dropped.
    pub fn add<T>(
        &self,
        progress: Progress,
        work: impl FnOnce(&Progress) -> Result<(T, Vec<Event>)> + Send + 'static,
    ) -> Job<T> {
        let ticket = Arc::new(progress);
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&ticket));
        Box::new(move || work(&ticket))
    }

    /// They know files by the paths that those had when they started.
    pub fn refuse_to_move_files(&self) -> Result<()> {
        if self.progresses().is_empty() {
            return Ok(());
        }
        Err(refuse(
            "files must stay where they are during an import, an export or a bake: wait, or cancel it",
        ))
    }

    fn progresses(&self) -> Vec<Arc<Progress>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().filter_map(Weak::upgrade).collect()
    }
}

impl Drop for RunningJobs {
    fn drop(&mut self) {
        let start = Instant::now();
        self.progresses().iter().for_each(|progress| progress.cancel());
        while !self.progresses().is_empty() && start.elapsed() < LONGEST_WAIT {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
