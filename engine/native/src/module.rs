//! A loaded script or mod, and its instances. Every call into compiled code goes through here.

use std::{cell::Cell, marker::PhantomData, sync::Arc};

use crate::{Build, Host, crashes::Mark, host, java, library};

/// The guest's table, less `update`.
pub(crate) enum Request<'a> {
    Describe,
    /// Answered with the instance's eight bytes.
    Create(u64),
    Destroy(u64),
    Get(u64),
    Set(u64, &'a [u8]),
    Event(u64, &'a str, &'a [u8]),
}

pub(crate) trait Guest: Send + Sync {
    fn request(&self, request: Request<'_>) -> Result<Vec<u8>, String>;

    fn update(&self, instance: u64, seconds: f32) -> Result<(), String>;
}

pub struct Module {
    guest: Box<dyn Guest>,
    mark: Mark,
}

impl Module {
    /// This runs the code's initialisers.
    pub(crate) fn load(name: &str, build: &Build, mark: Mark) -> Result<Module, String> {
        let load = || -> Result<Box<dyn Guest>, String> {
            Ok(match &build.java_home {
                Some(home) => Box::new(java::Classes::load(home, &build.file, name)?),
                None => Box::new(library::Library::load(&build.file)?),
            })
        };
        Ok(Module { guest: mark.during(|| host::lend(None, load))?, mark })
    }

    #[inline]
    fn enter<T>(&self, host: Option<&dyn Host>, run: impl FnOnce(&dyn Guest) -> T) -> T {
        self.mark.during(|| host::lend(host, || run(&*self.guest)))
    }

    /// The declarations of its fields.
    pub fn describe(&self) -> Result<Vec<u8>, String> {
        self.enter(None, |guest| guest.request(Request::Describe))
    }
}

/// A module's state for one object. It stays on the thread that made it.
pub struct Instance {
    module: Arc<Module>,
    handle: u64,
    /// The guest holds the instance exclusively while a call runs.
    is_busy: Cell<bool>,
    _thread: PhantomData<*const ()>,
}

impl Instance {
    pub fn new(module: Arc<Module>, object: u64) -> Result<Instance, String> {
        let made = module.enter(None, |guest| guest.request(Request::Create(object)))?;
        let handle = u64::from_le_bytes(made.try_into().map_err(|_| "it made no instance")?);
        Ok(Instance { module, handle, is_busy: Cell::new(false), _thread: PhantomData })
    }

    #[inline]
    fn enter<T>(
        &self,
        host: Option<&dyn Host>,
        run: impl FnOnce(&dyn Guest) -> Result<T, String>,
    ) -> Result<T, String> {
        if self.is_busy.replace(true) {
            return Err("a compiled script cannot be used while it runs: send it a message".into());
        }
        let outcome = self.module.enter(host, run);
        self.is_busy.set(false);
        outcome
    }

    /// A table of all that it keeps across a reload.
    pub fn get(&self) -> Result<Vec<u8>, String> {
        self.enter(None, |guest| guest.request(Request::Get(self.handle)))
    }

    pub fn set(&self, values: &[u8]) -> Result<(), String> {
        self.enter(None, |guest| guest.request(Request::Set(self.handle, values))).map(drop)
    }

    #[inline]
    pub fn update(&self, host: &dyn Host, seconds: f32) -> Result<(), String> {
        self.enter(Some(host), |guest| guest.update(self.handle, seconds))
    }

    pub fn event(&self, host: &dyn Host, name: &str, arguments: &[u8]) -> Result<Vec<u8>, String> {
        self.enter(Some(host), |guest| guest.request(Request::Event(self.handle, name, arguments)))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // Nobody is left to hear of a destructor that fails.
        self.enter(None, |guest| guest.request(Request::Destroy(self.handle))).ok();
    }
}
