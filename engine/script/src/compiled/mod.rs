//! Scripts in Rust, C++ and Java, among those in Luau.
//!
//! Each has a `self` table like any other, whose metatable passes fields and methods on to the compiled code. So
//! order, timers, messages, errors and reloads are the runner's for all languages, and scripts reach each other
//! across them. Only `update`, which is called most, goes round Luau.

mod declarations;
mod functions;
mod wire;

use std::{cell::RefCell, rc::Rc, sync::Arc};

pub use declarations::compiled_fields;
use diorama_native::{Catalog, Module, Offer};
use mlua::{Error, Function, IntoLua, Lua, LuaString, Result, Table, Variadic};
use rustc_hash::FxHashMap;

use self::functions::{Caller, FUNCTIONS, Target};
use crate::{
    Data, Declared, Runner, explain,
    instances::{Class, Key},
    machine::Shared,
};

/// The functions that compiled scripts have besides the host's, each with its Luau type.
pub fn compiled_functions() -> impl Iterator<Item = (&'static str, &'static str)> {
    FUNCTIONS.iter().map(|&(name, signature, _)| (name, signature))
}

/// Where a runner's compiled scripts come from, and what they can call.
#[derive(Default)]
pub(crate) struct Library {
    catalog: Arc<Catalog>,
    targets: FxHashMap<&'static str, Target>,
    /// What the catalog had for each script when it was loaded.
    seen: RefCell<Vec<(String, Offer)>>,
}

impl Library {
    pub fn is_stale(&self) -> bool {
        self.seen.borrow().iter().any(|(path, offer)| self.catalog.offer(path) != *offer)
    }
}

pub(crate) struct CompiledClass {
    path: String,
    module: Arc<Module>,
    library: Rc<Library>,
}

pub(crate) struct Compiled {
    class: Rc<CompiledClass>,
    instance: diorama_native::Instance,
    key: Key,
    /// Its members as they were given, in its own precision.
    given: RefCell<Vec<(Data, Data)>>,
}

impl Runner {
    /// Lets it run the compiled scripts of a catalog. `functions` are those that it was made with.
    pub fn with_compiled(mut self, catalog: Arc<Catalog>, functions: &[&'static str]) -> Runner {
        let own = FUNCTIONS.iter().map(|&(name, _, run)| (name, Target::Own(run)));
        let hosts = functions.iter().enumerate().map(|(index, &name)| (name, Target::Host(index)));
        self.compiled =
            Rc::new(Library { catalog, targets: own.chain(hosts).collect(), ..Library::default() });
        self
    }

    /// `None` while it waits for its first build. The error names the file.
    pub(crate) fn compiled_class(&self, path: &str) -> std::result::Result<Option<Class>, String> {
        let (library, lua) = (self.compiled.clone(), &self.machine.sandbox.lua);
        library.seen.borrow_mut().push((path.to_owned(), library.catalog.offer(path)));
        let load = || -> Result<Option<Class>> {
            let Some(module) = library.catalog.load(path).map_err(Error::RuntimeError)? else {
                return Ok(None);
            };
            let declared = compiled_fields(&module).map_err(Error::RuntimeError)?;
            let (lineage, update) = (lineage(lua, &declared)?, Some(method(lua, "update".into())?));
            let compiled = Some(Rc::new(CompiledClass { path: path.to_owned(), module, library }));
            Ok(Some(Class {
                path: path.to_owned(),
                declared,
                lineage,
                update,
                is_broken: false.into(),
                compiled,
            }))
        };
        load().map_err(|error| explain(&error, path))
    }
}

/// The metatable of its instances.
fn lineage(lua: &Lua, declared: &Declared) -> Result<Table> {
    let fields: Vec<String> = declared.shape.fields().iter().map(|field| field.name.clone()).collect();
    let methods = lua.create_table()?;
    let index = lua.create_function(move |lua, (this, key): (Table, LuaString)| {
        if let Some(field) = fields.iter().find(|field| key == field.as_str()) {
            return Data::Table(Compiled::of(lua, &this)?.members()?).get(field).clone().into_lua(lua);
        }
        // Only the script knows which names it answers to.
        if !methods.contains_key(&key)? {
            methods.raw_set(&key, method(lua, key.to_string_lossy())?)?;
        }
        methods.raw_get(key)
    })?;
    let new_index = lua.create_function(|lua, (this, key, value): (Table, Data, Data)| {
        Compiled::of(lua, &this)?.set(vec![(key, value)])
    })?;
    lua.create_table_from([("__index", index), ("__newindex", new_index)])
}

fn method(lua: &Lua, name: String) -> Result<Function> {
    lua.create_function(move |lua, (this, arguments): (Table, Variadic<Data>)| {
        let (shared, script) = (Shared::of(lua)?, Compiled::of(lua, &this)?);
        let arguments = Data::List(arguments.into_iter().collect()).encoded();
        let result =
            script.instance.event(&Caller { shared: &shared, lua, script: &script }, &name, &arguments);
        result.and_then(|bytes| Data::decode(&bytes)).map_err(Error::RuntimeError)
    })
}

impl Compiled {
    pub fn new(class: &Rc<CompiledClass>, key: &Key) -> Result<Rc<Compiled>> {
        let instance = diorama_native::Instance::new(class.module.clone(), key.0.bits());
        let instance = instance.map_err(Error::RuntimeError)?;
        Ok(Rc::new(Compiled { class: class.clone(), instance, key: key.clone(), given: RefCell::default() }))
    }

    fn of(lua: &Lua, this: &Table) -> Result<Rc<Compiled>> {
        let shared = Shared::of(lua)?;
        let found =
            shared.key_of(this).ok().and_then(|key| shared.instances.borrow().get(&key)?.compiled.clone());
        found.ok_or_else(|| Error::runtime("that script is gone, or was called with `.` in place of `:`"))
    }

    #[inline]
    pub fn update(&self, shared: &Shared, lua: &Lua, seconds: f32) -> Result<()> {
        self.instance.update(&Caller { shared, lua, script: self }, seconds).map_err(Error::RuntimeError)
    }

    fn members(&self) -> Result<Vec<(Data, Data)>> {
        match self.instance.get().and_then(|bytes| Data::decode(&bytes)).map_err(Error::RuntimeError)? {
            Data::Table(members) => Ok(members),
            _ => Ok(Vec::new()),
        }
    }

    pub fn set(&self, members: Vec<(Data, Data)>) -> Result<()> {
        self.instance.set(&Data::Table(members).encoded()).map_err(Error::RuntimeError)
    }

    /// Sets fields to the scene's values.
    pub fn give(&self, fields: Vec<(Data, Data)>) -> Result<()> {
        let mut given = self.given.borrow_mut();
        given.retain(|(name, _)| fields.iter().all(|(field, _)| field != name));
        self.set(fields)?;
        let new: Vec<_> =
            self.members()?.into_iter().filter(|new| given.iter().all(|old| old.0 != new.0)).collect();
        given.extend(new);
        Ok(())
    }

    /// The members that the script has changed. The others take what the next build gives them.
    pub fn state(&self) -> Vec<(Data, Data)> {
        let members = self.members().unwrap_or_default().into_iter();
        members.filter(|member| !self.given.borrow().contains(member)).collect()
    }
}
