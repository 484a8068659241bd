//! The slow part of one client's request. That client waits for it, and the editor and the others do not.

use std::{
    io,
    sync::{
        Mutex, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, channel},
    },
    time::Duration,
};

use diorama_assets::Progress;
use diorama_commands::{Ending, Work, refuse};
use serde_json::{Value, json};

use crate::Workspace;

pub(super) const PROGRESS: &str = "request.progress";
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

pub(super) struct Errand {
    ending: Receiver<Ending<Workspace>>,
    progress: Progress,
}

impl Errand {
    pub fn start(work: Work<Workspace>, progress: Progress) -> Errand {
        // An export that is asked for during an import should find all of its files.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let (sender, ending) = channel();
        std::thread::spawn(move || {
            let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
            sender.send(work()).ok();
        });
        Errand { ending, progress }
    }

    /// `report` is given notifications meanwhile. If it fails, the work is cancelled.
    pub fn wait(self, mut report: impl FnMut(Value) -> io::Result<()>) -> Ending<Workspace> {
        loop {
            match self.ending.recv_timeout(BETWEEN_REPORTS) {
                Ok(ending) => return ending,
                Err(RecvTimeoutError::Disconnected) => {
                    return Box::new(|_| {
                        Err(refuse("it failed unexpectedly: the editor's log has the cause"))
                    });
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let (done, total) = self.progress.counts();
            let parameters = json!({ "done": done, "total": total });
            if report(json!({ "jsonrpc": "2.0", "method": PROGRESS, "params": parameters })).is_err() {
                self.progress.cancel();
            }
        }
    }
}
