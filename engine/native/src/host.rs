//! The C table, which answers with the [`Host`] that is lent to the running callback.
#![allow(unsafe_code, reason = "C calls these functions")]

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr::NonNull,
};

use crate::abi::{Bytes, FAILED, HostTable, OK, VERSION};

/// What compiled code can call. A call may run other compiled code, and so come back here.
pub trait Host {
    /// Appends the function's value to `result`.
    fn call(&self, function: &str, arguments: &[u8], result: &mut Vec<u8>) -> Result<(), String>;

    /// `property` is an index into [`VECTORS`](crate::abi::VECTORS).
    fn vector(&self, _object: u64, _property: u32) -> Option<[f32; 3]> {
        None
    }

    /// Whether it was set.
    fn set_vector(&self, _object: u64, _property: u32, _vector: [f32; 3]) -> bool {
        false
    }
}

pub(crate) static TABLE: HostTable =
    HostTable { version: VERSION, size: size_of::<HostTable>() as u32, call, get_vector, set_vector };

thread_local! {
    static LENT: Cell<Option<NonNull<dyn Host>>> = const { Cell::new(None) };
    static RESULT: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Has `host` answer the calls that compiled code makes during `run`.
#[inline]
pub(crate) fn lend<T>(host: Option<&dyn Host>, run: impl FnOnce() -> T) -> T {
    struct Restore(Option<NonNull<dyn Host>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            LENT.set(self.0);
        }
    }
    // SAFETY: only the lifetime changes, and the pointer is taken back before that ends.
    let lent = unsafe { std::mem::transmute::<Option<&dyn Host>, Option<NonNull<dyn Host>>>(host) };
    let _restore = Restore(LENT.replace(lent));
    run()
}

/// A panic must not unwind through C or the JVM.
fn with_host<T>(act: impl FnOnce(&dyn Host) -> T) -> Result<T, &'static str> {
    let host =
        LENT.get().ok_or("Diorama can be called only in a callback, on its thread: move this into start")?;
    // SAFETY: `lend` is still running further up this thread's stack.
    catch_unwind(AssertUnwindSafe(|| act(unsafe { host.as_ref() })))
        .map_err(|_| "Diorama failed in this call")
}

/// The status, and the value or the message.
pub(crate) fn answer<T>(function: &[u8], arguments: &[u8], reply: impl FnOnce(i32, &[u8]) -> T) -> T {
    let mut buffer = RESULT.take();
    buffer.clear();
    let outcome = with_host(|host| host.call(&String::from_utf8_lossy(function), arguments, &mut buffer));
    let status = match outcome.unwrap_or_else(|cause| Err(cause.into())) {
        Ok(()) => OK,
        Err(message) => {
            buffer = message.into_bytes();
            FAILED
        }
    };
    let replied = reply(status, &buffer);
    RESULT.set(buffer);
    replied
}

pub(crate) fn vector(object: u64, property: u32) -> Option<[f32; 3]> {
    with_host(|host| host.vector(object, property)).ok()?
}

pub(crate) fn write_vector(object: u64, property: u32, vector: [f32; 3]) -> bool {
    with_host(|host| host.set_vector(object, property, vector)) == Ok(true)
}

unsafe extern "C" fn call(function: Bytes, arguments: Bytes, result: *mut Bytes) -> i32 {
    // SAFETY: the header asks for valid pointers. The reply stays in `RESULT` until the next call.
    unsafe {
        answer(function.get(), arguments.get(), |status, reply| {
            result.write(Bytes::of(reply));
            status
        })
    }
}

unsafe extern "C" fn get_vector(object: u64, property: u32, xyz: *mut [f32; 3]) -> i32 {
    // SAFETY: the header asks for room for three floats.
    vector(object, property).map(|vector| unsafe { xyz.write(vector) }).map_or(FAILED, |()| OK)
}

unsafe extern "C" fn set_vector(object: u64, property: u32, xyz: *const [f32; 3]) -> i32 {
    // SAFETY: the header asks for three floats.
    if write_vector(object, property, unsafe { xyz.read() }) { OK } else { FAILED }
}
