//! The process's one JVM, which starts when the first Java script is loaded.
#![allow(unsafe_code, reason = "it loads and calls the JVM")]

use std::{
    cell::Cell,
    ffi::{CStr, c_char, c_int, c_void},
    path::{Path, PathBuf},
    ptr::null_mut,
    sync::{Mutex, OnceLock, PoisonError},
};

use jni::sys::{JNI_OK, JNI_VERSION_1_8, JNIEnv, JavaVM, JavaVMInitArgs, JavaVMOption, jint};

const OPTIONS: [&CStr; 7] = [
    // Ctrl+C and the other signals stay the program's.
    c"-Xrs",
    // The JVM fences the main thread's stack in at this size.
    c"-Xss8m",
    c"-XX:+UseSerialGC",
    c"-XX:-UsePerfData",
    // It would write a report into the working directory for a crash in any language.
    c"-XX:+SuppressFatalErrorMessage",
    c"-XX:+DisplayVMOutputToStderr",
    c"-Dfile.encoding=UTF-8",
];

struct Machine(*mut JavaVM);

// SAFETY: JNI lets every thread use this pointer.
unsafe impl Send for Machine {}
// SAFETY: as above.
unsafe impl Sync for Machine {}

/// It cannot be created twice, even after a failure.
static MACHINE: OnceLock<Result<Machine, String>> = OnceLock::new();

/// A thread must leave the JVM before it ends.
struct Attachment(Cell<*mut JNIEnv>);

impl Drop for Attachment {
    fn drop(&mut self) {
        if let (Some(Ok(Machine(machine))), false) = (MACHINE.get(), self.0.get().is_null()) {
            // SAFETY: this thread is attached, and is ending.
            unsafe { ((***machine).v1_4.DetachCurrentThread)(*machine) };
        }
    }
}

thread_local! {
    static ATTACHMENT: Attachment = const { Attachment(Cell::new(null_mut())) };
}

/// The JVM of the JDK or runtime in `home`.
pub fn jvm_library(home: &Path) -> PathBuf {
    home.join(if cfg!(windows) { "bin" } else { "lib" })
        .join("server")
        .join(libloading::library_filename("jvm"))
}

/// Starts the JVM of `home`, unless one is running.
pub(super) fn start(home: &Path) -> Result<(), String> {
    static STARTING: Mutex<()> = Mutex::new(());
    let _alone = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
    if MACHINE.get().is_none() {
        let file = jvm_library(home);
        // SAFETY: it is the JVM of a JDK that the user chose, or of the export.
        let library = unsafe { open(&file) };
        let library =
            library.map_err(|error| format!("Java cannot start from {}: {error}", file.display()))?;
        MACHINE.get_or_init(|| create(Box::leak(Box::new(library))));
    }
    environment().map(drop)
}

#[cfg(not(windows))]
unsafe fn open(file: &Path) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
    // SAFETY: as the caller promises. The JDK's other libraries link to this one's symbols.
    unsafe { Library::open(Some(file), RTLD_NOW | RTLD_GLOBAL).map(Into::into) }
}

#[cfg(windows)]
unsafe fn open(file: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: as the caller promises.
    unsafe { libloading::Library::new(file) }
}

fn create(library: &libloading::Library) -> Result<Machine, String> {
    type Create = unsafe extern "system" fn(*mut *mut JavaVM, *mut *mut JNIEnv, *mut JavaVMInitArgs) -> jint;
    const LC_NUMERIC: c_int = if cfg!(target_os = "linux") { 1 } else { 4 };
    unsafe extern "C" {
        fn setlocale(category: c_int, locale: *const c_char) -> *mut c_char;
    }
    let mut options = OPTIONS
        .map(|option| JavaVMOption { optionString: option.as_ptr().cast_mut(), extraInfo: null_mut() });
    let mut arguments = JavaVMInitArgs {
        version: JNI_VERSION_1_8,
        nOptions: options.len() as jint,
        options: options.as_mut_ptr(),
        ignoreUnrecognized: true,
    };
    let (mut machine, mut environment) = (null_mut(), null_mut());
    // SAFETY: this is the function's type in jni.h, and it only reads the options.
    let status = unsafe {
        let create = library.get::<Create>(b"JNI_CreateJavaVM").map_err(|error| error.to_string())?;
        let status = create(&mut machine, &mut environment, &mut arguments);
        // The JVM adopts the user's locale for the whole process, and Luau would then misread "1.5".
        setlocale(LC_NUMERIC, c"C".as_ptr());
        status
    };
    if status != JNI_OK {
        return Err(format!("Java did not start: JNI error {status}"));
    }
    ATTACHMENT.with(|attachment| attachment.0.set(environment));
    Ok(Machine(machine))
}

/// This thread's, which is attached if need be.
#[inline]
pub(super) fn environment() -> Result<*mut JNIEnv, String> {
    let attach = |attachment: &Attachment| {
        if attachment.0.get().is_null() {
            let Machine(machine) = MACHINE.get().ok_or("Java has not started")?.as_ref()?;
            let mut environment: *mut c_void = null_mut();
            // SAFETY: the JVM is running.
            let status = unsafe {
                ((***machine).v1_4.AttachCurrentThreadAsDaemon)(*machine, &mut environment, null_mut())
            };
            if status != JNI_OK {
                return Err(format!("Java refused this thread: JNI error {status}"));
            }
            attachment.0.set(environment.cast());
        }
        Ok(attachment.0.get())
    };
    ATTACHMENT.try_with(attach).unwrap_or_else(|_| Err("the thread is ending".into()))
}
