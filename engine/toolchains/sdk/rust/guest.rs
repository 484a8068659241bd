//! The table that Diorama calls, and what the derives need. Not for scripts.

use std::{
    cell::Cell,
    marker::PhantomData,
    panic::{self, AssertUnwindSafe},
};

use crate::{
    Callbacks, FromValue, Members, Object, ToValue, Value,
    abi::{Bytes, FAILED, GuestTable, HostTable, OK, VERSION},
    host,
};

thread_local! {
    static RESULT: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    /// The last panic, with its place.
    static PANIC: Cell<Option<String>> = const { Cell::new(None) };
    /// Whether Diorama calls the script on this thread.
    static IS_CALLED: Cell<bool> = const { Cell::new(false) };
}

struct Instance<T> {
    object: Object,
    script: T,
}

/// # Safety
///
/// `table` must be Diorama's.
pub unsafe fn connect<T: Members + Callbacks>(table: *const HostTable) -> *const GuestTable {
    // SAFETY: as the caller promises. An older Diorama sees this table's version, and calls none of it.
    if unsafe { table.cast::<u32>().read() >= VERSION && host::TABLE.set(&*table).is_ok() } {
        // The library has its own copy of the standard library, so this hook is its own.
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let payload = panic.payload();
            let cause = payload.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(payload.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
            let place = panic.location().map(|it| format!("{}:{}: ", it.file(), it.line()));
            PANIC.set(Some(place.unwrap_or_default() + cause));
            // Nothing would report a panic on one of the script's own threads.
            if !IS_CALLED.get() {
                usual(panic);
            }
        }));
    }
    &const {
        GuestTable {
            version: VERSION,
            size: size_of::<GuestTable>() as u32,
            describe: describe::<T>,
            create: create::<T>,
            destroy: destroy::<T>,
            get: get::<T>,
            set: set::<T>,
            update: update::<T>,
            event: event::<T>,
        }
    }
}

/// Runs script code, and leaves its value or its panic in `result`.
#[inline]
unsafe fn guard<R: ToValue>(result: *mut Bytes, run: impl FnOnce() -> R) -> i32 {
    let mut bytes = Vec::new();
    let status = match panic::catch_unwind(AssertUnwindSafe(|| run().to_value())) {
        Ok(Value::Nil) => OK,
        Ok(value) => {
            value.write(&mut bytes);
            OK
        }
        Err(_) => {
            bytes = PANIC.take().unwrap_or_else(|| "it panicked".into()).into_bytes();
            FAILED
        }
    };
    // SAFETY: Diorama gives a place for the result, whose bytes stay in `RESULT`.
    unsafe { result.write(Bytes::of(&bytes)) };
    if !bytes.is_empty() {
        RESULT.set(bytes);
    }
    status
}

/// # Safety
///
/// The handle must be from `create`. Diorama makes one call at a time on an instance.
#[inline]
unsafe fn with<T, R: ToValue>(handle: u64, result: *mut Bytes, run: impl FnOnce(&mut T, Object) -> R) -> i32 {
    // SAFETY: as the caller promises.
    unsafe {
        let Instance { object, script } = &mut *(handle as *mut Instance<T>);
        guard(result, || run(script, *object))
    }
}

// SAFETY, of all of these: Diorama keeps to the header.

unsafe extern "C" fn describe<T: Members>(result: *mut Bytes) -> i32 {
    IS_CALLED.set(true);
    unsafe { guard(result, || T::initial().declare()) }
}

unsafe extern "C" fn create<T: Members>(object: u64, handle: *mut u64, result: *mut Bytes) -> i32 {
    IS_CALLED.set(true);
    let new = || Box::into_raw(Box::new(Instance { object: Object(object), script: T::initial() }));
    unsafe { guard(result, || handle.write(new() as u64)) }
}

unsafe extern "C" fn destroy<T>(handle: u64, result: *mut Bytes) -> i32 {
    unsafe { guard(result, || drop(Box::from_raw(handle as *mut Instance<T>))) }
}

unsafe extern "C" fn get<T: Members>(handle: u64, result: *mut Bytes) -> i32 {
    unsafe { with(handle, result, |script: &mut T, _| script.read()) }
}

unsafe extern "C" fn set<T: Members>(handle: u64, values: Bytes, result: *mut Bytes) -> i32 {
    unsafe { with(handle, result, |script: &mut T, _| script.write(&Value::decode(values.get()))) }
}

unsafe extern "C" fn update<T: Callbacks>(handle: u64, seconds: f32, result: *mut Bytes) -> i32 {
    unsafe { with(handle, result, |script: &mut T, this| script.update(this, seconds)) }
}

unsafe extern "C" fn event<T: Callbacks>(handle: u64, name: Bytes, given: Bytes, result: *mut Bytes) -> i32 {
    let (name, given) = unsafe { (String::from_utf8_lossy(name.get()), Value::decode(given.get())) };
    let run = |script: &mut T, this| {
        match (&*name, &given[0]) {
            ("start", _) => script.start(this),
            ("stop", _) => script.stop(this),
            ("reload", _) => script.reload(this),
            ("message", Value::Text(name)) => script.message(this, name, given[1].clone()),
            ("contact_enter", &Value::Object(other)) => script.contact_enter(this, other),
            ("contact_leave", &Value::Object(other)) => script.contact_leave(this, other),
            ("trigger_enter", &Value::Object(other)) => script.trigger_enter(this, other),
            ("trigger_leave", &Value::Object(other)) => script.trigger_leave(this, other),
            ("resize", &Value::Vector(size)) => script.resize(this, size),
            _ => return script.event(this, &name, if let Value::List(all) = &given { all } else { &[] }),
        }
        Value::Nil
    };
    unsafe { with(handle, result, run) }
}

/// A field's declaration with the options of its attribute.
pub fn with_options(mut declaration: Value, options: Value) -> Value {
    if let (Value::Table(own), Value::Table(options)) = (&mut declaration, options) {
        own.extend(options);
    }
    declaration
}

/// Picks [`Plain`] for a member whose type is plain data, and else [`Opaque`], which is one reference further.
pub struct Probe<T>(PhantomData<T>);

pub fn probe<T>(_: &T) -> Probe<T> {
    Probe(PhantomData)
}

pub trait Plain<T> {
    fn read(&self, member: &T) -> Option<Value>;

    fn write(&self, member: &mut T, value: &Value);
}

impl<T: ToValue + FromValue> Plain<T> for Probe<T> {
    fn read(&self, member: &T) -> Option<Value> {
        Some(member.to_value())
    }

    fn write(&self, member: &mut T, value: &Value) {
        if let Some(value) = T::from_value(value) {
            *member = value;
        }
    }
}

pub trait Opaque<T> {
    fn read(&self, _: &T) -> Option<Value> {
        None
    }

    fn write(&self, _: &mut T, _: &Value) {}
}

impl<T> Opaque<T> for &Probe<T> {}
