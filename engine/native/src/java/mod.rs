//! A Java script. The SDK's `Bridge` class stands for the guest's table, and its native methods for the host's.
#![allow(unsafe_code, reason = "it calls JNI")]

mod machine;

use std::{
    ffi::{CStr, c_void},
    path::Path,
    ptr::null_mut,
    sync::{Mutex, PoisonError},
};

use jni::sys::{
    JNIEnv, JNINativeMethod, jboolean, jbyteArray, jclass, jint, jlong, jmethodID, jobject, jvalue,
};
pub use machine::jvm_library;

use crate::{
    abi::OK,
    bundle, host,
    module::{Guest, Request},
};

/// Calls a function of JNI's table.
macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => { ((**$env).v1_2.$function)($env $(, $argument)*) };
}

/// A global reference to a class.
struct Class(jclass);

// SAFETY: global references are valid on every thread.
unsafe impl Send for Class {}

/// One script's classes, in a loader of their own, so that the next build can have the same names.
pub(crate) struct Classes {
    bridge: Class,
    request: jmethodID,
    update: jmethodID,
}

// SAFETY: global references and method ids are valid on every thread.
unsafe impl Send for Classes {}
// SAFETY: as above.
unsafe impl Sync for Classes {}

impl Classes {
    pub fn load(home: &Path, file: &Path, name: &str) -> Result<Classes, String> {
        let bytes =
            std::fs::read(file).map_err(|error| format!("{} cannot be read: {error}", file.display()))?;
        let loader = bundle::read(&bytes).and_then(|all| all.into_iter().find(|it| it.0 == bundle::LOADER));
        let (_, loader) = loader.ok_or_else(|| format!("{} is damaged", file.display()))?;
        machine::start(home)?;
        let env = machine::environment()?;
        // SAFETY: `env` is this thread's, and the frame frees every local reference.
        unsafe {
            jni!(env, PushLocalFrame, 16);
            let classes = Classes::define(env, loader, &bytes, name);
            jni!(env, PopLocalFrame, null_mut());
            classes
        }
    }

    /// # Safety
    ///
    /// `env` must be this thread's.
    unsafe fn define(env: *mut JNIEnv, loader: &[u8], bundle: &[u8], name: &str) -> Result<Classes, String> {
        static LOADER: Mutex<Class> = Mutex::new(Class(null_mut()));
        // SAFETY: the signatures are those of the SDK's classes, and each failure is seen before its result is used.
        unsafe {
            let method = |class, name: &CStr, signature: &CStr| {
                checked(env, jni!(env, GetStaticMethodID, class, name.as_ptr(), signature.as_ptr()))
            };
            let mut known = LOADER.lock().unwrap_or_else(PoisonError::into_inner);
            if known.0.is_null() {
                let (bytes, size) = (loader.as_ptr().cast(), loader.len() as jint);
                let class = checked(env, jni!(env, DefineClass, std::ptr::null(), null_mut(), bytes, size))?;
                known.0 = jni!(env, NewGlobalRef, class);
            }
            let load = method(known.0, c"load", c"([B[B)Ljava/lang/Class;")?;
            let arguments = [jvalue { l: array(env, bundle)? }, jvalue { l: array(env, name.as_bytes())? }];
            let bridge = checked(env, jni!(env, CallStaticObjectMethodA, known.0, load, arguments.as_ptr()))?;
            let natives = [
                (c"call", c"([B[BI)[B", call as *mut c_void),
                (c"getVector", c"(JI[F)Z", get_vector as *mut c_void),
                (c"setVector", c"(JIFFF)Z", set_vector as *mut c_void),
            ]
            .map(|(name, signature, function)| JNINativeMethod {
                name: name.as_ptr().cast_mut(),
                signature: signature.as_ptr().cast_mut(),
                fnPtr: function,
            });
            checked(env, jni!(env, RegisterNatives, bridge, natives.as_ptr(), natives.len() as jint))?;
            Ok(Classes {
                request: method(bridge, c"request", c"(IJ[B[B)[B")?,
                update: method(bridge, c"update", c"(JF)[B")?,
                bridge: Class(jni!(env, NewGlobalRef, bridge)),
            })
        }
    }

    /// Calls a method that gives a status byte and the result, or null for nothing.
    ///
    /// # Safety
    ///
    /// `env` must be this thread's, and the arguments must fit the method.
    unsafe fn invoke(
        &self,
        env: *mut JNIEnv,
        method: jmethodID,
        given: &[jvalue],
    ) -> Result<Vec<u8>, String> {
        // SAFETY: as the caller promises.
        let reply = unsafe {
            let reply =
                checked(env, jni!(env, CallStaticObjectMethodA, self.bridge.0, method, given.as_ptr()))?;
            if reply.is_null() {
                return Ok(Vec::new());
            }
            let bytes = bytes(env, reply, jni!(env, GetArrayLength, reply));
            jni!(env, DeleteLocalRef, reply);
            bytes
        };
        match reply.split_first() {
            Some((&status, message)) if i32::from(status) != OK => {
                Err(String::from_utf8_lossy(message).into_owned())
            }
            split => Ok(split.map_or(Vec::new(), |(_, value)| value.to_vec())),
        }
    }
}

impl Guest for Classes {
    fn request(&self, request: Request<'_>) -> Result<Vec<u8>, String> {
        // The numbers are those in Bridge.java.
        let (operation, subject, name, data): (jint, u64, &str, &[u8]) = match request {
            Request::Describe => (0, 0, "", &[]),
            Request::Create(object) => (1, object, "", &[]),
            Request::Destroy(instance) => (2, instance, "", &[]),
            Request::Get(instance) => (3, instance, "", &[]),
            Request::Set(instance, values) => (4, instance, "", values),
            Request::Event(instance, name, arguments) => (5, instance, name, arguments),
        };
        let env = machine::environment()?;
        // SAFETY: `env` is this thread's, the arguments fit, and the frame frees the arrays.
        unsafe {
            jni!(env, PushLocalFrame, 4);
            let reply = array(env, name.as_bytes()).and_then(|name| {
                let (operation, subject) = (jvalue { i: operation }, jvalue { j: subject as jlong });
                self.invoke(
                    env,
                    self.request,
                    &[operation, subject, jvalue { l: name }, jvalue { l: array(env, data)? }],
                )
            });
            jni!(env, PopLocalFrame, null_mut());
            reply
        }
    }

    fn update(&self, instance: u64, seconds: f32) -> Result<(), String> {
        let (env, arguments) =
            (machine::environment()?, [jvalue { j: instance as jlong }, jvalue { f: seconds }]);
        // SAFETY: `env` is this thread's, and the arguments fit.
        unsafe { self.invoke(env, self.update, &arguments).map(drop) }
    }
}

impl Drop for Classes {
    fn drop(&mut self) {
        if let Ok(env) = machine::environment() {
            // SAFETY: nothing uses the reference after this. The classes can then be collected.
            unsafe { jni!(env, DeleteGlobalRef, self.bridge.0) };
        }
    }
}

/// The result of a call, unless that threw. The bridge catches what scripts throw, so this is the JVM's own.
///
/// # Safety
///
/// `env` must be this thread's.
unsafe fn checked<T>(env: *mut JNIEnv, result: T) -> Result<T, String> {
    // SAFETY: as the caller promises. Nothing more is called once a step has thrown again.
    unsafe {
        if !jni!(env, ExceptionCheck) {
            return Ok(result);
        }
        let thrown = jni!(env, ExceptionOccurred);
        jni!(env, ExceptionClear);
        let describe = || {
            let class = jni!(env, GetObjectClass, thrown);
            let method =
                jni!(env, GetMethodID, class, c"toString".as_ptr(), c"()Ljava/lang/String;".as_ptr());
            let text =
                (!method.is_null()).then(|| jni!(env, CallObjectMethodA, thrown, method, std::ptr::null()));
            let text = text.filter(|text| !text.is_null())?;
            let letters = Some(jni!(env, GetStringUTFChars, text, null_mut())).filter(|it| !it.is_null())?;
            let message = CStr::from_ptr(letters).to_string_lossy().into_owned();
            jni!(env, ReleaseStringUTFChars, text, letters);
            Some(message)
        };
        let message = describe().unwrap_or_else(|| "the JVM is out of memory".into());
        jni!(env, ExceptionClear);
        Err(message)
    }
}

/// # Safety
///
/// `env` must be this thread's.
unsafe fn array(env: *mut JNIEnv, bytes: &[u8]) -> Result<jobject, String> {
    let size = jint::try_from(bytes.len()).map_err(|_| "the value is too large for Java")?;
    // SAFETY: the array has that size.
    unsafe {
        let array = checked(env, jni!(env, NewByteArray, size))?;
        jni!(env, SetByteArrayRegion, array, 0, size, bytes.as_ptr().cast());
        Ok(array)
    }
}

/// # Safety
///
/// `env` must be this thread's, and the array must have at least `size` bytes.
unsafe fn bytes(env: *mut JNIEnv, array: jbyteArray, size: jint) -> Vec<u8> {
    let mut bytes = vec![0u8; size as usize];
    // SAFETY: as the caller promises.
    unsafe { jni!(env, GetByteArrayRegion, array, 0, size, bytes.as_mut_ptr().cast()) };
    bytes
}

/// Gives a status byte and the result.
unsafe extern "system" fn call(
    env: *mut JNIEnv,
    _: jclass,
    function: jbyteArray,
    arguments: jbyteArray,
    size: jint,
) -> jbyteArray {
    // SAFETY: the JVM gives its own `env`, and the bridge gives arrays of these sizes.
    unsafe {
        let function = bytes(env, function, jni!(env, GetArrayLength, function));
        host::answer(&function, &bytes(env, arguments, size), |status, reply| {
            array(env, &[&[status as u8], reply].concat()).unwrap_or(null_mut())
        })
    }
}

unsafe extern "system" fn get_vector(
    env: *mut JNIEnv,
    _: jclass,
    object: jlong,
    property: jint,
    xyz: jobject,
) -> jboolean {
    let vector = host::vector(object as u64, property as u32);
    // SAFETY: the JVM gives its own `env`, and checks the array's size.
    vector.inspect(|vector| unsafe { jni!(env, SetFloatArrayRegion, xyz, 0, 3, vector.as_ptr()) }).is_some()
}

extern "system" fn set_vector(
    _: *mut JNIEnv,
    _: jclass,
    object: jlong,
    property: jint,
    x: f32,
    y: f32,
    z: f32,
) -> jboolean {
    host::write_vector(object as u64, property as u32, [x, y, z])
}
