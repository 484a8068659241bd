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
use diorama_commands::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;

use super::target::Target;

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(80);

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a built-in template").progress_chars("━╸─")
}

/// What tells how far a request has got.
struct Counters(Progress, Option<Arc<Assets>>);

impl Counters {
    fn of(target: &Target) -> Counters {
        match target {
            Target::Editor(client) => Counters(client.progress().clone(), None),
            Target::Files(workspace) => {
                Counters(workspace.progress.clone(), Some(workspace.assets().clone()))
            }
        }
    }

    fn counts(&self) -> Option<(usize, usize)> {
        Some(self.0.counts()).filter(|(_, all)| *all > 0).or_else(|| self.1.as_ref()?.loading())
    }
}

/// Makes a request under a spinner, which becomes a bar when its work can be counted.
pub fn request(target: &mut Target, method: &str, parameters: Value) -> Result<Value> {
    if !stderr().is_terminal() {
        return target.request(method, parameters);
    }
    let counters = Counters::of(target);
    let ((done, waiting), message) = (channel::<()>(), method.replace(['.', '_'], " "));
    let shown = std::thread::spawn(move || {
        let (bar, mut wait) = (ProgressBar::no_length().with_message(message), DELAY);
        while waiting.recv_timeout(std::mem::replace(&mut wait, TICK)) == Err(RecvTimeoutError::Timeout) {
            let counts = counters.counts();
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
    let result = target.request(method, parameters);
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
