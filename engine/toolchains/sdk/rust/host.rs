//! Calls into Diorama.

use std::{cell::Cell, sync::OnceLock};

use crate::{
    ToValue, Value,
    abi::{Bytes, HostTable, OK},
    value::write_size,
};

pub(crate) static TABLE: OnceLock<&'static HostTable> = OnceLock::new();

thread_local! {
    static ARGUMENTS: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub(crate) fn table() -> &'static HostTable {
    TABLE.get().expect("Diorama has loaded this library")
}

/// Runs a function by the name that it has in Luau, such as `physics.push`.
pub fn try_call(function: &str, arguments: &[&dyn ToValue]) -> Result<Value, String> {
    let (mut bytes, mut result) = (ARGUMENTS.take(), Bytes::of(&[]));
    bytes.clear();
    write_size(&mut bytes, 8, arguments.len());
    arguments.iter().for_each(|argument| argument.to_value().write(&mut bytes));
    // SAFETY: the arguments outlive the call, and the result is copied before the next.
    let outcome = unsafe {
        match (table().call)(Bytes::of(function.as_bytes()), Bytes::of(&bytes), &mut result) {
            OK => Ok(Value::decode(result.get())),
            _ => Err(String::from_utf8_lossy(result.get()).into_owned()),
        }
    };
    ARGUMENTS.set(bytes);
    outcome
}

/// [`try_call`], which panics if it is refused.
#[track_caller]
pub fn call(function: &str, arguments: &[&dyn ToValue]) -> Value {
    match try_call(function, arguments) {
        Ok(value) => value,
        Err(message) => panic!("{message}"),
    }
}
