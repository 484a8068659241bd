//! A sandbox with the game's libraries in it, and the state that those share with the runner.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::Arc,
};

use diorama_assets::Assets;
use diorama_diagnostics::{CAPACITY, Event, Level};
use mlua::{Error, Function, Lua, LuaString, Result, Table, Value as Luau, Variadic};
use rustc_hash::FxHashMap;

use crate::{
    Arguments, Data, Declared, Host, Sandbox, explain, fields,
    instances::{Instance, Key},
    mail::{self, Mail},
    modules, objects,
};

/// The calls and turns of loops that one callback may take.
pub(crate) const WORK_PER_CALL: u64 = 5_000_000;
/// What a call into the game counts as, so that a loop of them also ends soon.
const HOST_WORK: u64 = 40;

pub(crate) struct Shared {
    pub assets: Arc<Assets>,
    /// Lent for as long as scripts run.
    pub host: RefCell<Option<Box<dyn Host>>>,
    pub instances: RefCell<BTreeMap<Key, Instance>>,
    /// The object whose `update` is running, which is the one that a script most often changes.
    pub updated: Cell<Option<(diorama_scene::ObjectId, diorama_scene::Handle)>>,
    pub mail: RefCell<Mail>,
    pub modules: RefCell<FxHashMap<String, Luau>>,
    /// The modules whose top level is running, outermost first.
    pub loading: RefCell<Vec<String>>,
    /// Each file as it was read; `None` if it could not be.
    pub sources: RefCell<BTreeMap<String, Option<Vec<u8>>>>,
    pub events: RefCell<Vec<Event>>,
    work_left: Rc<Cell<u64>>,
}

impl Shared {
    pub fn of(lua: &Lua) -> Result<Rc<Shared>> {
        lua.app_data_ref::<Rc<Shared>>()
            .map(|it| it.clone())
            .ok_or_else(|| Error::runtime("the game has ended"))
    }

    pub fn with_host<T>(
        &self,
        act: impl FnOnce(&mut dyn Host) -> std::result::Result<T, String>,
    ) -> Result<T> {
        // The editor runs a script's top level to learn its fields, with no game.
        match self.host.borrow_mut().as_deref_mut().filter(|_| self.loading.borrow().is_empty()) {
            Some(host) => act(host).map_err(Error::RuntimeError),
            None => Err(Error::runtime(
                "the game cannot be used at the top level of a file: move this into start",
            )),
        }
    }

    pub fn with_costly_host<T>(
        &self,
        act: impl FnOnce(&mut dyn Host) -> std::result::Result<T, String>,
    ) -> Result<T> {
        self.with_host(|host| {
            let result = act(host);
            self.charge(HOST_WORK + host.take_work());
            result
        })
    }

    pub fn charge(&self, work: u64) {
        self.work_left.set(self.work_left.get().saturating_sub(work));
    }

    pub fn log(&self, event: Event) {
        let mut events = self.events.borrow_mut();
        if events.len() < CAPACITY || event.level == Level::Error {
            events.push(event);
        }
    }
}

pub(crate) struct Machine {
    pub shared: Rc<Shared>,
    pub sandbox: Sandbox,
}

impl Machine {
    /// `functions` are the host's, each as `library.name`, or `Object.name` for a method.
    pub fn new(assets: Arc<Assets>, functions: &[&'static str], seed: u32) -> Result<Machine> {
        let sandbox = Sandbox::new()?;
        let (lua, globals) = (&sandbox.lua, sandbox.lua.globals());
        let shared = Rc::new(Shared {
            assets,
            host: RefCell::default(),
            instances: RefCell::default(),
            updated: Cell::default(),
            mail: RefCell::default(),
            modules: RefCell::default(),
            loading: RefCell::default(),
            sources: RefCell::default(),
            events: RefCell::default(),
            work_left: sandbox.work_left(),
        });
        lua.set_app_data(shared.clone());
        let methods = lua.create_table()?;
        for (index, &name) in functions.iter().enumerate() {
            let (library, member) = name.split_once('.').unwrap_or(("game", name));
            if library != "Object" && !globals.contains_key(library)? {
                globals.raw_set(library, lua.create_table()?)?;
            }
            let shared = shared.clone();
            let function = lua.create_function(move |_, arguments: Variadic<Data>| {
                let arguments = Arguments(arguments.into_iter().collect());
                shared.with_costly_host(|host| {
                    host.call(index, &arguments).map_err(|error| format!("{name}: {error}"))
                })
            })?;
            let table: Table = if library == "Object" { methods.clone() } else { globals.get(library)? };
            table.raw_set(member, function)?;
        }
        for (name, level) in [("print", Level::Info), ("warn", Level::Warning)] {
            globals.raw_set(name, printer(lua, shared.clone(), level)?)?;
        }
        globals.raw_set("field", fields::library(lua)?)?;
        modules::install(lua, &shared)?;
        mail::install(lua, &shared, &methods)?;
        objects::install(lua, &shared, methods)?;
        globals.get::<Table>("math")?.get::<Function>("randomseed")?.call::<()>(seed >> 1)?;
        sandbox.seal()?;
        Ok(Machine { shared, sandbox })
    }

    /// The table that a script returns, and its fields. The error names the file.
    pub fn script(&self, path: &str) -> std::result::Result<(Table, Declared), String> {
        self.sandbox.allow(WORK_PER_CALL);
        let returned = self.shared.module(&self.sandbox.lua, path).map_err(|error| explain(&error, path))?;
        let Luau::Table(table) = returned else {
            return Err(format!("{path}: a script must end by returning its table"));
        };
        let fields: Data = table.get("fields").map_err(|error| explain(&error, path))?;
        Ok((table, Declared::read(&fields).map_err(|error| format!("{path}: {error}"))?))
    }
}

fn printer(lua: &Lua, shared: Rc<Shared>, level: Level) -> Result<Function> {
    let to_text: Function = lua.globals().get("tostring")?;
    lua.create_function(move |lua, values: Variadic<Luau>| {
        let words = values
            .iter()
            .map(|value| to_text.call(value).map(|it: LuaString| it.to_string_lossy()))
            .collect::<Result<Vec<_>>>()?;
        let (path, line) = crate::sandbox::current_place(lua).unwrap_or_default();
        shared.log(
            Event::new(level, "script.log", format!("{path}:{line}: {}", words.join(" "))).in_file(&path),
        );
        Ok(())
    })
}

/// Runs the top level of the script at `path`, with no game, to learn its fields.
pub fn declared_fields(
    assets: Arc<Assets>,
    functions: &[&'static str],
    path: &str,
) -> std::result::Result<Declared, String> {
    let machine = Machine::new(assets, functions, 0).map_err(|error| explain(&error, path))?;
    machine.script(path).map(|(_, declared)| declared)
}
