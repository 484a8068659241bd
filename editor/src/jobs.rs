//! Slow work, kept off the interface's thread.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{Receiver, TryRecvError, channel},
    task::Poll,
};

/// The result of work on another thread, which wakes the window when it is ready.
pub struct Pending<T>(Receiver<T>);

impl<T: Send + 'static> Pending<T> {
    pub fn spawn(egui: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (egui, (sender, receiver)) = (egui.clone(), channel());
        std::thread::spawn(move || {
            if let Ok(result) = catch_unwind(AssertUnwindSafe(work)) {
                sender.send(result).ok();
            }
            drop(sender);
            egui.request_repaint();
        });
        Pending(receiver)
    }

    /// Ready with nothing if the work panicked, which the panic hook has logged.
    pub fn poll(&self) -> Poll<Option<T>> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            result => Poll::Ready(result.ok()),
        }
    }

    /// Empties `slot` once its work has ended.
    pub fn take(slot: &mut Option<Self>) -> Option<T> {
        let Poll::Ready(result) = slot.as_ref()?.poll() else { return None };
        *slot = None;
        result
    }
}

/// What the status bar shows of running work.
pub struct Job {
    pub title: String,
    /// For work that tells how far it is, and can be cancelled.
    pub progress: Option<diorama_assets::Progress>,
}
