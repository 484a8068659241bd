//! What a compiled script calls: the host's functions by name, and those that Luau has as syntax or from this crate.

use diorama_diagnostics::{Event, Level};
use diorama_native::abi::VECTORS;
use diorama_scene::ObjectId;
use mlua::{Error, Function, Lua, Table, Variadic};

use super::Compiled;
use crate::{Arguments, Data, components::Proxy, explain, machine::Shared, mail::Message, objects};

type Run = fn(&Caller<'_>, Arguments) -> mlua::Result<Data>;

/// One with no Luau type gets no function in the SDKs, which have their own words for it.
pub(super) const FUNCTIONS: &[(&str, &str, Run)] = &[
    ("Object.get", "", |caller, given| {
        let (id, key) = (object(&given, 0)?, text(&given, 1)?);
        caller.shared.with_host(|host| {
            objects::read(host.scene(), id, key.as_bytes())?
                .ok_or_else(|| format!("an object has no \"{key}\""))
        })
    }),
    ("Object.set", "", |caller, given| {
        let (id, key, value) = (object(&given, 0)?, text(&given, 1)?, given.get(2).clone());
        done(caller.shared.with_host(|host| objects::write(host.scene_mut(), id, key.as_bytes(), value)))
    }),
    ("Component.get", "", |caller, given| {
        let (component, key) = (component(&given)?, text(&given, 1)?);
        caller.shared.with_host(|host| component.read(host.scene(), key))
    }),
    ("Component.set", "", |caller, given| {
        let (component, key) = (component(&given)?, text(&given, 1)?);
        done(caller.shared.with_host(|host| component.write(host.scene_mut(), key, given.get(2))))
    }),
    ("Object.send", "(name: string, data: any?) -> ()", |caller, given| {
        let (to, name) = (Some(object(&given, 0)?), text(&given, 1)?.into());
        done(caller.shared.post(Message { to, name, data: given.get(2).clone() }))
    }),
    ("messages.broadcast", "(name: string, data: any?) -> ()", |caller, given| {
        done(caller.shared.post(Message {
            to: None,
            name: text(&given, 0)?.into(),
            data: given.get(1).clone(),
        }))
    }),
    ("timer.after", TIMER, |caller, given| caller.set_timer(&given, false)),
    ("timer.every", TIMER, |caller, given| caller.set_timer(&given, true)),
    ("timer.cancel", "(method: string) -> ()", |caller, given| {
        let (key, method) = (&caller.script.key, text(&given, 0)?);
        caller.shared.mail.borrow_mut().cancel(|timer| timer.script == *key && timer.method == method);
        Ok(Data::Nil)
    }),
    ("scripts.has", "(object: Object, script: string) -> boolean", |caller, given| {
        let key = (object(&given, 0)?, text(&given, 1)?.to_owned());
        Ok(Data::Bool(caller.shared.instances.borrow().contains_key(&key)))
    }),
    ("scripts.get", "(object: Object, script: string, field: string) -> any", |caller, given| {
        caller.other(&given)?.get(text(&given, 2)?)
    }),
    ("scripts.set", "(object: Object, script: string, field: string, value: any) -> ()", |caller, given| {
        done(caller.other(&given)?.set(text(&given, 2)?, given.get(3).clone()))
    }),
    (
        "scripts.call",
        "(object: Object, script: string, method: string, arguments: { any }?) -> any",
        |caller, given| {
            let (other, name) = (caller.other(&given)?, text(&given, 2)?);
            let method: Option<Function> = other.get(name)?;
            let arguments = match given.get(3) {
                Data::List(arguments) => arguments.clone(),
                Data::Nil => Vec::new(),
                other => {
                    return Err(Error::runtime(format!("argument 4 must be a list, not {}", other.kind())));
                }
            };
            let method =
                method.ok_or_else(|| Error::runtime(format!("that script has no method \"{name}\"")))?;
            method.call((other, Variadic::from_iter(arguments)))
        },
    ),
    ("assets.text", "(path: string) -> string", |caller, given| caller.luau("assets", "text", given)),
    ("assets.json", "(path: string) -> any", |caller, given| caller.luau("assets", "json", given)),
    ("game.random", "() -> number", |caller, given| caller.luau("math", "random", given)),
    ("game.print", "(text: string) -> ()", |caller, given| caller.log(Level::Info, &given)),
    ("game.warn", "(text: string) -> ()", |caller, given| caller.log(Level::Warning, &given)),
];

const TIMER: &str = "(seconds: number, method: string, data: any?) -> ()";

/// Where a name leads.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Own(Run),
    Host(usize),
}

/// The script that is running, and all that it can reach.
pub(super) struct Caller<'a> {
    pub shared: &'a Shared,
    pub lua: &'a Lua,
    pub script: &'a Compiled,
}

impl diorama_native::Host for Caller<'_> {
    fn call(&self, name: &str, arguments: &[u8], result: &mut Vec<u8>) -> Result<(), String> {
        let Data::List(arguments) = Data::decode(arguments)? else {
            return Err(format!("{name}: its arguments are not a list"));
        };
        let (targets, given) = (&self.script.class.library.targets, Arguments(arguments));
        let value = match targets.get(name) {
            Some(Target::Own(run)) => run(self, given),
            // Compiled code has no limit on its work.
            Some(&Target::Host(index)) => {
                self.shared.with_host(|host| (host.call(index, &given), host.take_work()).0)
            }
            None => {
                let hint = diorama_scene::suggest(name, targets.keys().copied());
                return Err(format!("there is no function \"{name}\"{hint}"));
            }
        };
        value.map(|value| value.encode(result)).map_err(|error| explain(&error, name))
    }

    fn vector(&self, object: u64, property: u32) -> Option<[f32; 3]> {
        let (id, key) = (ObjectId::from_bits(object), VECTORS.get(property as usize)?);
        match objects::read(self.shared.host.borrow().as_ref()?.scene(), id, key.as_bytes()) {
            Ok(Some(Data::Vector(vector))) => Some(vector.into()),
            _ => None,
        }
    }

    fn set_vector(&self, object: u64, property: u32, vector: [f32; 3]) -> bool {
        let (id, mut host) = (ObjectId::from_bits(object), self.shared.host.borrow_mut());
        host.as_mut().zip(VECTORS.get(property as usize)).is_some_and(|(host, key)| {
            objects::write(host.scene_mut(), id, key.as_bytes(), Data::Vector(vector.into())).is_ok()
        })
    }
}

impl Caller<'_> {
    fn set_timer(&self, given: &Arguments, repeats: bool) -> mlua::Result<Data> {
        let &Data::Number(seconds) = given.get(0) else {
            return Err(Error::runtime("argument 1 must be a number"));
        };
        let (key, method) = (self.script.key.clone(), text(given, 1)?.into());
        done(self.shared.set_timer(key, seconds, method, given.get(2).clone(), repeats))
    }

    /// The `self` of the script that the first two arguments name.
    fn other(&self, given: &Arguments) -> mlua::Result<Table> {
        let key = (object(given, 0)?, text(given, 1)?.to_owned());
        let found = self.shared.instances.borrow().get(&key).map(|it| it.this.clone());
        found.ok_or_else(|| Error::runtime(format!("the object {} has no script \"{}\"", key.0, key.1)))
    }

    /// Luau's own function, so that all languages draw from one sequence and read the same files.
    fn luau(&self, library: &str, name: &str, given: Arguments) -> mlua::Result<Data> {
        self.lua.globals().get::<Table>(library)?.get::<Function>(name)?.call(Variadic::from_iter(given.0))
    }

    fn log(&self, level: Level, given: &Arguments) -> mlua::Result<Data> {
        let path = &self.script.class.path;
        self.shared
            .log(Event::new(level, "script.log", format!("{path}: {}", text(given, 0)?)).in_file(path));
        Ok(Data::Nil)
    }
}

fn done(outcome: mlua::Result<()>) -> mlua::Result<Data> {
    outcome.map(|()| Data::Nil)
}

fn text(given: &Arguments, index: usize) -> mlua::Result<&str> {
    given.text(index).map_err(Error::RuntimeError)
}

/// It need not exist.
fn object(given: &Arguments, index: usize) -> mlua::Result<ObjectId> {
    match given.get(index) {
        Data::Object(id) => Ok(*id),
        other => {
            Err(Error::runtime(format!("argument {} must be an object, not {}", index + 1, other.kind())))
        }
    }
}

fn component(given: &Arguments) -> mlua::Result<Proxy> {
    match given.get(0) {
        Data::Component(object, component) => Ok(Proxy { object: *object, component: component.clone() }),
        other => Err(Error::runtime(format!("argument 1 must be a component, not {}", other.kind()))),
    }
}
