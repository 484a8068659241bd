//! A mod's running code, in Luau or compiled. Both are called by a method's name, and call back by a function's.

use std::{cell::RefCell, sync::Arc};

use diorama_assets::paths;
use diorama_mods::Contents;
use diorama_native::{Instance, Module};
use diorama_script::{
    Arguments, Data, Sandbox, explain,
    mlua::{self, Function, Table, Variadic},
};

use super::visit::FUNCTIONS;

/// Where the function that reaches the editor is kept, during a call.
const HOST: &str = "host";

/// `load` compiles one of the mod's files.
const PRELUDE: &str = r#"
local load, modules = ..., {}
function require(path)
    if modules[path] == nil then
        modules[path] = false
        modules[path] = { load(path)() }
    end
    return assert(modules[path], path .. " requires itself")[1]
end
function print(...)
    local words = table.pack(...)
    for index = 1, words.n do words[index] = tostring(words[index]) end
    editor.print(table.concat(words, " "))
end
"#;

pub(super) type Answer<'a> = dyn FnMut(&str, &Arguments) -> Result<Data, String> + 'a;

pub(super) enum Guest {
    Luau { this: Table, entry: String, sandbox: Sandbox },
    Native(Instance),
}

struct Lent<'a, 'b>(RefCell<&'a mut Answer<'b>>);

impl diorama_native::Host for Lent<'_, '_> {
    fn call(&self, function: &str, arguments: &[u8], result: &mut Vec<u8>) -> Result<(), String> {
        let Data::List(arguments) = Data::decode(arguments)? else {
            return Err(format!("{function}: its arguments are not a list"));
        };
        (self.0.borrow_mut())(function, &Arguments(arguments)).map(|value| value.encode(result))
    }
}

/// Luau has one empty table, and commands want it as a map far more often than as a list.
fn with_empty_maps(data: Data) -> Data {
    match data {
        Data::List(items) if items.is_empty() => Data::Table(Vec::new()),
        Data::List(items) => Data::List(items.into_iter().map(with_empty_maps).collect()),
        Data::Table(members) => {
            Data::Table(members.into_iter().map(|(key, it)| (key, with_empty_maps(it))).collect())
        }
        other => other,
    }
}

fn sandbox(contents: Arc<Contents>) -> mlua::Result<Sandbox> {
    let sandbox = Sandbox::new()?;
    let (lua, globals) = (&sandbox.lua, sandbox.lua.globals());
    for &(name, ..) in FUNCTIONS {
        let (library, member) = name.split_once('.').unwrap_or_default();
        if !globals.contains_key(library)? {
            globals.raw_set(library, lua.create_table()?)?;
        }
        let function = lua.create_function(move |lua, arguments: mlua::MultiValue| {
            let host: Option<Function> = lua.named_registry_value(HOST)?;
            let early = || {
                mlua::Error::runtime(
                    "the editor cannot be used at the top level of a file: move this into start",
                )
            };
            host.ok_or_else(early)?.call::<mlua::Value>((name, arguments))
        })?;
        globals.get::<Table>(library)?.raw_set(member, function)?;
    }
    let load = lua.create_function(move |lua, name: String| {
        let path = paths::normalize(&name).map(|it| format!("{}.luau", it.trim_end_matches(".luau")));
        let path = path.ok_or_else(|| mlua::Error::runtime(format!("{name} is not inside the mod")))?;
        diorama_script::compile(lua, &path, &contents.read(&path).map_err(mlua::Error::RuntimeError)?)
    })?;
    lua.load(PRELUDE).call::<()>(load)?;
    sandbox.seal().map(|()| sandbox)
}

impl Guest {
    /// This runs the top level of `entry`.
    pub fn luau(contents: &Arc<Contents>, entry: &str, work: u64) -> Result<Guest, String> {
        let (source, failed) = (contents.read(entry)?, |error| explain(&error, entry));
        let sandbox = sandbox(contents.clone()).map_err(failed)?;
        sandbox.allow(work);
        match sandbox.load(entry, &source).and_then(|chunk| chunk.call(())).map_err(failed)? {
            mlua::Value::Table(this) => Ok(Guest::Luau { this, entry: entry.to_owned(), sandbox }),
            _ => Err(format!("{entry}: a mod must end by returning its table")),
        }
    }

    pub fn native(module: Arc<Module>) -> Result<Guest, String> {
        Instance::new(module, 0).map(Guest::Native)
    }

    /// Compiled code cannot be asked, and takes any name.
    pub fn has(&self, method: &str) -> bool {
        match self {
            Guest::Luau { this, .. } => this.raw_get::<Function>(method).is_ok(),
            Guest::Native(_) => true,
        }
    }

    /// `work` limits Luau, in calls and turns of loops.
    pub fn call(
        &self,
        method: &str,
        arguments: Vec<Data>,
        work: u64,
        answer: &mut Answer<'_>,
    ) -> Result<Data, String> {
        let (this, entry, sandbox) = match self {
            Guest::Luau { this, entry, sandbox } => (this, entry, sandbox),
            Guest::Native(instance) => {
                return Data::decode(&instance.event(
                    &Lent(answer.into()),
                    method,
                    &Data::List(arguments).encoded(),
                )?);
            }
        };
        sandbox.allow(work);
        let outcome = sandbox.lua.scope(|scope| {
            let host = scope.create_function_mut(|_, (function, given): (String, Variadic<Data>)| {
                let given = Arguments(given.into_iter().map(with_empty_maps).collect());
                answer(&function, &given).map_err(mlua::Error::RuntimeError)
            })?;
            sandbox.lua.set_named_registry_value(HOST, host)?;
            this.raw_get::<Function>(method)?.call((this, Variadic::from_iter(arguments)))
        });
        outcome.map_err(|error| explain(&error, entry))
    }
}
