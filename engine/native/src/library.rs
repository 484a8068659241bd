//! A shared library with the guest's table.
#![allow(unsafe_code, reason = "it loads and calls C")]

use std::{error::Error, path::Path};

use crate::{
    abi::{Bytes, GuestTable, HostTable, OK, VERSION},
    host,
    module::{Guest, Request},
};

pub(crate) struct Library(&'static GuestTable);

impl Library {
    pub fn load(file: &Path) -> Result<Library, String> {
        type Entry = unsafe extern "C" fn(*const HostTable) -> *const GuestTable;
        // SAFETY: the user has trusted this code, and it keeps to the header. The two numbers that every version
        // starts with are read before the table is taken as whole.
        unsafe {
            let library = libloading::Library::new(file)
                .map_err(|error| format!("it cannot be loaded: {}", error.source().unwrap_or(&error)))?;
            // It is never unloaded, since its threads and their destructors may outlive every instance.
            let entry = Box::leak(Box::new(library)).get::<Entry>(b"diorama_guest").map_err(
                |_| "it declares no script: use #[derive(Script)] in Rust, or DIORAMA_SCRIPT(Class) in C++",
            )?;
            let table = entry(&host::TABLE);
            match table.cast::<[u32; 2]>().as_ref() {
                Some(&[version, _]) if version > VERSION => Err(format!(
                    "it was built for version {version} of the C table, and this Diorama has version {VERSION}"
                )),
                Some(&[_, size]) if size as usize >= size_of::<GuestTable>() => Ok(Library(&*table)),
                _ => Err("its diorama_guest gave no complete table".into()),
            }
        }
    }
}

/// # Safety
///
/// `result` must be as the guest's last call left it.
unsafe fn outcome(status: i32, result: Bytes) -> Result<Vec<u8>, String> {
    // SAFETY: as the caller promises.
    let bytes = unsafe { result.get() };
    if status == OK { Ok(bytes.to_vec()) } else { Err(String::from_utf8_lossy(bytes).into_owned()) }
}

impl Guest for Library {
    fn request(&self, request: Request<'_>) -> Result<Vec<u8>, String> {
        let (table, mut result) = (self.0, Bytes::of(&[]));
        // SAFETY: each instance came from `create`, and `Instance` lets only one call use it at a time.
        unsafe {
            let status = match request {
                Request::Describe => (table.describe)(&mut result),
                Request::Create(object) => {
                    let mut instance = 0;
                    let status = (table.create)(object, &mut instance, &mut result);
                    return outcome(status, result).map(|_| instance.to_le_bytes().into());
                }
                Request::Destroy(instance) => (table.destroy)(instance, &mut result),
                Request::Get(instance) => (table.get)(instance, &mut result),
                Request::Set(instance, values) => (table.set)(instance, Bytes::of(values), &mut result),
                Request::Event(instance, name, arguments) => {
                    (table.event)(instance, Bytes::of(name.as_bytes()), Bytes::of(arguments), &mut result)
                }
            };
            outcome(status, result)
        }
    }

    fn update(&self, instance: u64, seconds: f32) -> Result<(), String> {
        let mut result = Bytes::of(&[]);
        // SAFETY: as in `request`.
        unsafe {
            match (self.0.update)(instance, seconds, &mut result) {
                OK => Ok(()),
                status => outcome(status, result).map(drop),
            }
        }
    }
}
