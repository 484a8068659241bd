//! Progress bars on standard error. They show only on a terminal, and only once the work has taken a while.

use std::{
    io::{IsTerminal, Read, stderr, stdout},
    sync::{
        Arc,
        mpsc::{RecvTimeoutError, channel},
    },
    time::Duration,
};

use diorama_assets::{Assets, Progress};
use diorama_workspace::Workspace;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(80);

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a built-in template").progress_chars("━╸ ")
}

/// What tells how far a workspace has got.
pub struct Counters(Progress, Arc<Assets>);

impl Counters {
    pub fn of(workspace: &Workspace) -> Counters {
        Counters(workspace.progress.clone(), workspace.assets().clone())
    }

    fn counts(&self) -> Option<(usize, usize)> {
        Some(self.0.counts()).filter(|(_, all)| *all > 0).or_else(|| self.1.loading())
    }
}

/// A spinner, which becomes a bar while files are imported, exported or loaded.
pub fn during<T>(method: &str, counters: Option<Counters>, work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    let ((done, waiting), message) = (channel::<()>(), method.replace(['.', '_'], " "));
    let shown = std::thread::spawn(move || {
        let (bar, mut wait) = (ProgressBar::no_length().with_message(message), DELAY);
        while waiting.recv_timeout(std::mem::replace(&mut wait, TICK)) == Err(RecvTimeoutError::Timeout) {
            let counts = counters.as_ref().and_then(Counters::counts);
            bar.set_style(style(if counts.is_some() {
                "{spinner} {msg} {bar:30} {pos}/{len}"
            } else {
                "{spinner} {msg} {elapsed}"
            }));
            if let Some((done, all)) = counts {
                bar.set_length(all as u64);
                bar.set_position(done as u64);
            }
            bar.tick();
        }
        bar.finish_and_clear();
    });
    let result = work();
    drop(done);
    shown.join().ok();
    result
}

/// A bar over a file of requests, unless their replies are going to the same terminal.
pub fn reading(input: impl Read, bytes: usize) -> impl Read {
    let bar = if stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::new(bytes as u64) };
    bar.with_style(style("batch {bar:30} {percent}% {eta}"))
        .with_finish(ProgressFinish::AndClear)
        .wrap_read(input)
}
