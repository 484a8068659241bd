//! One table of commands feeds the editor, the command line, `batch` and the reference page.

use std::{collections::BTreeMap, sync::OnceLock};

use diorama_scene::{Field, json, suggest};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{CommandError, ErrorKind, Result, Started};

/// What a command may change, which decides whether it needs the project's lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing in the project.
    Read,
    /// The current scene, or during play its running copy.
    Edit,
    /// The project's files.
    Write,
}

/// A request with explicit parameters, run against a `Host`. The struct's doc comments are its help.
/// It holds no undo code: it changes scenes in a [`Transaction`](crate::Transaction).
pub trait Command<Host>: DeserializeOwned + JsonSchema + 'static {
    /// `group.verb`
    const NAME: &'static str;
    const ACCESS: Access;
    type Output: Serialize + 'static;

    fn run(self, host: &mut Host) -> Result<Self::Output>;

    /// [`Command::run`], less any slow work that another thread can do.
    fn start(self, host: &mut Host) -> Result<Started<Host, Self::Output>> {
        self.run(host).map(Started::Done)
    }

    /// Whether it only sets values that keyframes can hold, so that an editor may record it as keys.
    fn sets_values(&self) -> bool {
        false
    }
}

/// The result of a command that has nothing to report: `{}`.
#[derive(Serialize)]
pub struct Done {}

type Action<Host> = Box<dyn FnOnce(&mut Host) -> Result<Started<Host>>>;

/// A command with its parameters, ready to run. Nothing but a [`Command`] can become one.
pub struct Call<Host> {
    pub name: &'static str,
    pub access: Access,
    pub sets_values: bool,
    action: Action<Host>,
}

impl<Host: 'static> Call<Host> {
    pub fn new<C: Command<Host>>(command: C) -> Self {
        let sets_values = command.sets_values();
        let action = Box::new(|host: &mut Host| command.start(host)?.into_json());
        Call { name: C::NAME, access: C::ACCESS, sets_values, action }
    }

    pub fn run(self, host: &mut Host) -> Result<Value> {
        self.start(host)?.finish(host)
    }

    pub fn start(self, host: &mut Host) -> Result<Started<Host>> {
        (self.action)(host)
    }
}

pub struct CommandSpec<Host> {
    pub name: &'static str,
    /// The JSON Schema of its parameters.
    pub schema: fn() -> Value,
    describe: fn(&str) -> Field,
    parameters: OnceLock<Field>,
    parse: fn(Value) -> serde_json::Result<Call<Host>>,
}

impl<Host> CommandSpec<Host> {
    /// The command's doc, with its parameters as fields.
    pub fn parameters(&self) -> &Field {
        self.parameters.get_or_init(|| (self.describe)(self.name))
    }
}

pub struct CommandTable<Host>(BTreeMap<&'static str, CommandSpec<Host>>);

impl<Host> Default for CommandTable<Host> {
    fn default() -> Self {
        CommandTable(BTreeMap::new())
    }
}

impl<Host: 'static> CommandTable<Host> {
    pub fn add<C: Command<Host>>(&mut self) -> &mut Self {
        let spec = CommandSpec {
            name: C::NAME,
            schema: || schemars::schema_for!(C).into(),
            describe: Field::of::<C>,
            parameters: OnceLock::new(),
            parse: |parameters| serde_json::from_value::<C>(parameters).map(Call::new),
        };
        assert!(self.0.insert(C::NAME, spec).is_none(), "two commands are called {}", C::NAME);
        self
    }

    /// In order of name.
    pub fn specs(&self) -> impl Iterator<Item = &CommandSpec<Host>> {
        self.0.values()
    }

    pub fn get(&self, name: &str) -> Option<&CommandSpec<Host>> {
        self.0.get(name)
    }

    /// Checks a request that came as JSON. A null for an optional parameter is the same as leaving it out.
    pub fn call(&self, name: &str, parameters: Value) -> Result<Call<Host>> {
        let Some(spec) = self.get(name) else {
            let message = format!("there is no command \"{name}\"{}", suggest(name, self.0.keys().copied()));
            return Err(CommandError { kind: ErrorKind::UnknownCommand, message });
        };
        let bad = |message| CommandError { kind: ErrorKind::BadParameters, message };
        let mut parameters = if parameters.is_null() { json::Object::new().into() } else { parameters };
        let shape = spec.parameters();
        shape.drop_points(&mut parameters);
        shape.check(name, &parameters).map_err(bad)?;
        if let Value::Object(members) = &mut parameters {
            members.retain(|key, value| {
                !value.is_null() || shape.member(key).is_some_and(|field| field.nullable)
            });
        }
        (spec.parse)(parameters).map_err(|error| bad(format!("{name}: {error}")))
    }
}
