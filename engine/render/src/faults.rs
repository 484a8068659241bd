//! Hears of what goes wrong with a device, where wgpu would otherwise panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, Once, OnceLock};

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

    /// Keeps the process from printing or logging panics while this device is lost, since they only follow from that.
    /// It takes the place of any device that was named before.
    pub fn hush_panics(&self) {
        static LATEST: Mutex<Option<Faults>> = Mutex::new(None);
        static HOOK: Once = Once::new();
        LATEST.lock().iter_mut().for_each(|latest| **latest = Some(self.clone()));
        HOOK.call_once(|| {
            let usual = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                if !LATEST.lock().is_ok_and(|latest| latest.as_ref().is_some_and(Faults::is_lost)) {
                    usual(panic);
                }
            }));
        });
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
