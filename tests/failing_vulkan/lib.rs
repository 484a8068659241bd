//! Stands between a program and the system's Vulkan loader, and fails as a driver does when a test asks.
//!
//! It is loaded as `libvulkan.so.1`, and talks through files in the folder `FAILING_VULKAN`:
//!
//! | File | Means |
//! | --- | --- |
//! | `real.so` | The loader that does the work |
//! | `lose_device`, `lose_surface` | The next call fails, and deletes the file |
//! | `lose_every_device` | Calls fail for as long as it is there |
//! | `shown` | Written with each frame |
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    fs,
    mem::transmute,
    path::PathBuf,
    sync::LazyLock,
};

const DEVICE_LOST: i32 = -4;
const SURFACE_LOST: i32 = -1_000_000_000;
const RTLD_NOW: c_int = 2;

type Address = *const c_void;
type Find = unsafe extern "C" fn(Address, *const c_char) -> Address;
type Submit = unsafe extern "C" fn(Address, u32, Address, u64) -> i32;
type Acquire = unsafe extern "C" fn(Address, u64, u64, u64, u64, Address) -> i32;
type Wait = unsafe extern "C" fn(Address) -> i32;
type Present = unsafe extern "C" fn(Address, Address) -> i32;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Address;
    fn dlsym(library: Address, name: *const c_char) -> Address;
}

fn file(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("FAILING_VULKAN").unwrap()).join(name)
}

/// The loader exports every core and swapchain function, each of which serves any device.
fn real(name: &CStr) -> Address {
    static LOADER: LazyLock<usize> = LazyLock::new(|| {
        let path = CString::new(file("real.so").into_os_string().into_encoded_bytes()).unwrap();
        // SAFETY: both strings end in a zero.
        unsafe {
            // If this library were unloaded, the loader would answer to its name from then on.
            dlopen(c"libvulkan.so.1".as_ptr(), RTLD_NOW);
            dlopen(path.as_ptr(), RTLD_NOW) as usize
        }
    });
    // SAFETY: the loader is never closed.
    unsafe { dlsym(*LOADER as Address, name.as_ptr()) }
}

/// # Safety
/// As Vulkan's function `finder`.
unsafe fn find(finder: &CStr, owner: Address, name: *const c_char) -> Address {
    // SAFETY: the caller gives a string, and `finder` names a function of that type.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetDeviceProcAddr" => find_for_device as Address,
            b"vkQueueSubmit" => submit as Address,
            b"vkAcquireNextImageKHR" => acquire as Address,
            b"vkQueuePresentKHR" => present as Address,
            _ => transmute::<Address, Find>(real(finder))(owner, name),
        }
    }
}

#[unsafe(export_name = "vkGetInstanceProcAddr")]
unsafe extern "C" fn find_for_instance(instance: Address, name: *const c_char) -> Address {
    // SAFETY: here and below, each passes on what it was given to the function that it stands for.
    unsafe { find(c"vkGetInstanceProcAddr", instance, name) }
}

unsafe extern "C" fn find_for_device(device: Address, name: *const c_char) -> Address {
    unsafe { find(c"vkGetDeviceProcAddr", device, name) }
}

unsafe extern "C" fn submit(queue: Address, count: u32, work: Address, fence: u64) -> i32 {
    let result = unsafe { transmute::<Address, Submit>(real(c"vkQueueSubmit"))(queue, count, work, fence) };
    if fs::remove_file(file("lose_device")).is_err() && !file("lose_every_device").exists() {
        return result;
    }
    // A lost device keeps nobody waiting, and uses nothing any more.
    unsafe { transmute::<Address, Wait>(real(c"vkQueueWaitIdle"))(queue) };
    DEVICE_LOST
}

unsafe extern "C" fn acquire(
    device: Address,
    chain: u64,
    wait: u64,
    signal: u64,
    fence: u64,
    index: Address,
) -> i32 {
    if fs::remove_file(file("lose_surface")).is_ok() {
        return SURFACE_LOST;
    }
    unsafe {
        transmute::<Address, Acquire>(real(c"vkAcquireNextImageKHR"))(
            device, chain, wait, signal, fence, index,
        )
    }
}

unsafe extern "C" fn present(queue: Address, frames: Address) -> i32 {
    fs::write(file("shown"), "").ok();
    unsafe { transmute::<Address, Present>(real(c"vkQueuePresentKHR"))(queue, frames) }
}
