//! The tables of `diorama.h`, which documents them. The engine and the Rust SDK share this file.

/// Raised when a member is added to either table.
pub const VERSION: u32 = 1;

pub const OK: i32 = 0;
pub const FAILED: i32 = 1;

/// The vectors that have shortcuts, by their number in those.
pub const VECTORS: [&str; 4] = ["position", "rotation", "scale", "world_position"];

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes {
    pub data: *const u8,
    pub size: usize,
}

impl Bytes {
    pub fn of(bytes: &[u8]) -> Bytes {
        Bytes { data: bytes.as_ptr(), size: bytes.len() }
    }

    /// # Safety
    ///
    /// The bytes must stay as they are for `'a`.
    pub unsafe fn get<'a>(self) -> &'a [u8] {
        // SAFETY: as the caller promises. C gives null for no bytes, which a slice cannot hold.
        if self.data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(self.data, self.size) } }
    }
}

#[repr(C)]
pub struct HostTable {
    pub version: u32,
    pub size: u32,
    pub call: unsafe extern "C" fn(function: Bytes, arguments: Bytes, result: *mut Bytes) -> i32,
    pub get_vector: unsafe extern "C" fn(object: u64, property: u32, xyz: *mut [f32; 3]) -> i32,
    pub set_vector: unsafe extern "C" fn(object: u64, property: u32, xyz: *const [f32; 3]) -> i32,
}

#[repr(C)]
pub struct GuestTable {
    pub version: u32,
    pub size: u32,
    pub describe: unsafe extern "C" fn(result: *mut Bytes) -> i32,
    pub create: unsafe extern "C" fn(object: u64, instance: *mut u64, result: *mut Bytes) -> i32,
    pub destroy: unsafe extern "C" fn(instance: u64, result: *mut Bytes) -> i32,
    pub get: unsafe extern "C" fn(instance: u64, result: *mut Bytes) -> i32,
    pub set: unsafe extern "C" fn(instance: u64, values: Bytes, result: *mut Bytes) -> i32,
    pub update: unsafe extern "C" fn(instance: u64, seconds: f32, result: *mut Bytes) -> i32,
    pub event: unsafe extern "C" fn(instance: u64, name: Bytes, arguments: Bytes, result: *mut Bytes) -> i32,
}
