//! Hears of what goes wrong with a device, where wgpu would otherwise panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, OnceLock};

/// A handle: its clones hear the same.
#[derive(Clone, Default)]
pub struct Faults {
    loss: Arc<OnceLock<String>>,
    error: Arc<Mutex<Option<String>>>,
}

impl Faults {
    pub fn watch(&self, device: &wgpu::Device) {
        let Self { loss, error } = self.clone();
        device.set_device_lost_callback(move |_, cause| drop(loss.set(cause)));
        device.on_uncaptured_error(Arc::new(move |new: wgpu::Error| {
            error.lock().iter_mut().for_each(|first| _ = first.get_or_insert(new.to_string().trim().into()));
        }));
    }

    /// After a driver's reset or update, or with the card unplugged. Only a new device helps.
    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// The first since the last call.
    pub fn take_error(&self) -> Option<String> {
        self.error.lock().ok()?.take()
    }

    /// `None` if the device is lost before or during `work`. Parts of wgpu panic then.
    pub fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        match catch_unwind(AssertUnwindSafe(|| (!self.is_lost()).then(work))) {
            _ if self.is_lost() => None,
            outcome => outcome.unwrap_or_else(|panic| resume_unwind(panic)),
        }
    }
}
