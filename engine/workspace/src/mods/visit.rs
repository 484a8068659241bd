//! One call into a mod, and all that the mod can do during it.

use diorama_commands::Access;
use diorama_diagnostics::{Event, Level};
use diorama_scene::{json, suggest};
use diorama_script::{Arguments, Data};
use serde::Serialize;
use serde_json::Value;

use super::{
    Running,
    widgets::{Pass, WidgetKind},
};
use crate::{Workspace, commands::table};

/// Calls and turns of loops in Luau, and calls to the editor, where nobody has asked for the mod to run.
pub(super) const GLANCE: (u64, usize) = (5_000_000, 20_000);
/// The same, for what the user asked for.
const TASK: (u64, usize) = (200_000_000, 5_000_000);
const MAX_ADDITIONS: usize = 200;
const MAX_LINES: usize = 1000;
/// The SDKs route these to callbacks of their own.
const RESERVED: [&str; 6] = ["start", "stop", "update", "reload", "message", "resize"];

/// A command, menu item or panel of a mod's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Addition {
    /// The method that it calls.
    pub name: String,
    pub title: String,
    #[serde(skip_serializing_if = "json::Object::is_empty")]
    pub arguments: json::Object,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Additions {
    pub commands: Vec<Addition>,
    pub menu_items: Vec<Addition>,
    pub panels: Vec<Addition>,
}

pub(super) struct Visit<'a> {
    workspace: &'a mut Workspace,
    running: &'a Running,
    /// Only inside an undo step that the user asked for.
    pub may_edit: bool,
    pub selection: &'a [String],
    /// During `start`.
    pub additions: Option<Additions>,
    /// During a panel's method.
    pub pass: Option<Pass>,
    pub printed: Vec<String>,
}

type Run = fn(&mut Visit<'_>, &Arguments) -> Result<Data, String>;

pub(super) const FUNCTIONS: &[(&str, &str, Run)] = &[
    ("editor.add_command", "(method: string, title: string) -> ()", |visit, given| {
        visit.add(given.text(0)?, given.text(1)?, &Data::Nil, |all| &mut all.commands)
    }),
    ("editor.add_menu_item", "(command: string, title: string, arguments: any?) -> ()", |visit, given| {
        let name = given.text(0)?;
        if visit.additions.as_ref().is_some_and(|all| all.commands.iter().all(|it| it.name != name)) {
            return Err(format!("add the command \"{name}\" first"));
        }
        visit.add(name, given.text(1)?, given.get(2), |all| &mut all.menu_items)
    }),
    ("editor.add_panel", "(method: string, title: string) -> ()", |visit, given| {
        visit.add(given.text(0)?, given.text(1)?, &Data::Nil, |all| &mut all.panels)
    }),
    ("editor.run", "(command: string, parameters: any?) -> any", |visit, given| {
        visit.run(given.text(0)?, given.get(1))
    }),
    ("editor.ask", "(dependency: string, command: string, arguments: any?) -> any", |visit, given| {
        visit.ask(given.text(0)?, given.text(1)?, given.get(2))
    }),
    ("editor.selection", "() -> { string }", |visit, _| {
        Ok(Data::List(visit.selection.iter().cloned().map(Data::Text).collect()))
    }),
    ("editor.print", "(text: string) -> ()", |visit, given| {
        let line = given.text(0)?.chars().take(2000).collect();
        visit.printed.extend((visit.printed.len() < MAX_LINES).then_some(line));
        Ok(Data::Nil)
    }),
    ("panel.heading", "(text: string) -> ()", |visit, given| visit.widget(given, WidgetKind::Heading)),
    ("panel.label", "(text: string) -> ()", |visit, given| visit.widget(given, WidgetKind::Label)),
    ("panel.button", "(label: string) -> boolean", |visit, given| visit.widget(given, WidgetKind::Button)),
    ("panel.checkbox", "(label: string, value: boolean) -> boolean", |visit, given| {
        visit.widget(given, WidgetKind::Checkbox { value: given.flag(1)? })
    }),
    ("panel.number", "(label: string, value: number, options: any?) -> number", |visit, given| {
        visit.widget(given, WidgetKind::number(given)?)
    }),
    ("panel.text", "(label: string, value: string) -> string", |visit, given| {
        visit.widget(given, WidgetKind::Text { value: given.text(1)?.into() })
    }),
    ("panel.choice", "(label: string, value: string, choices: { string }) -> string", |visit, given| {
        visit.widget(given, WidgetKind::choice(given)?)
    }),
];

/// Each with its Luau type, for the SDKs.
pub(crate) fn functions() -> Vec<(&'static str, &'static str)> {
    FUNCTIONS.iter().map(|&(name, signature, _)| (name, signature)).collect()
}

/// As commands take it, where a vector is three numbers.
pub(super) fn to_json(data: &Data) -> Value {
    match data {
        Data::Vector(vector) => json::to_value(vector),
        Data::List(items) => items.iter().map(to_json).collect(),
        Data::Table(members) => {
            let name =
                |key: &Data| if let Data::Text(key) = key { key.clone() } else { to_json(key).to_string() };
            members.iter().map(|(key, value)| (name(key), to_json(value))).collect()
        }
        other => other.clone().into(),
    }
}

/// References keep their tags, so that what was read can be written back.
pub(super) fn to_data(value: Value) -> Data {
    match value {
        Value::Array(items) => Data::List(items.into_iter().map(to_data).collect()),
        Value::Object(members) => {
            Data::Table(members.into_iter().map(|(key, it)| (Data::Text(key), to_data(it))).collect())
        }
        other => other.into(),
    }
}

fn to_object(data: &Data) -> Result<json::Object, String> {
    match to_json(data) {
        Value::Null => Ok(json::Object::new()),
        Value::Object(members) => Ok(members),
        _ => Err(format!("expected a table of named values, not {}", data.kind())),
    }
}

impl<'a> Visit<'a> {
    pub fn new(workspace: &'a mut Workspace, running: &'a Running) -> Visit<'a> {
        Visit {
            workspace,
            running,
            may_edit: false,
            selection: &[],
            additions: None,
            pass: None,
            printed: Vec::new(),
        }
    }

    pub fn call(&mut self, method: &str, arguments: Vec<Data>) -> Result<Data, String> {
        let (running, (work, most_calls)) = (self.running, if self.may_edit { TASK } else { GLANCE });
        let (was_busy, mut calls) =
            (std::mem::replace(&mut self.workspace.mods.is_busy, true), 0..most_calls);
        let outcome = running.guest.call(method, arguments, work, &mut |function, given| {
            calls.next().ok_or_else(|| format!("it called the editor more than {most_calls} times"))?;
            let Some((.., run)) = FUNCTIONS.iter().find(|(name, ..)| *name == function) else {
                let hint = suggest(function, FUNCTIONS.iter().map(|it| it.0));
                return Err(format!("a mod has no function \"{function}\"{hint}"));
            };
            run(self, given).map_err(|cause| format!("{function}: {cause}"))
        });
        self.workspace.mods.is_busy = was_busy;
        outcome
    }

    /// For what it printed when no command would show that.
    pub fn log_printed(&mut self) {
        for line in self.printed.drain(..) {
            self.workspace.log.push(Event::new(
                Level::Info,
                "mod.log",
                format!("{}: {line}", self.running.manifest.id),
            ));
        }
    }

    fn add(
        &mut self,
        name: &str,
        title: &str,
        arguments: &Data,
        list: fn(&mut Additions) -> &mut Vec<Addition>,
    ) -> Result<Data, String> {
        let list = list(self.additions.as_mut().ok_or("it can be called only in start")?);
        let addition = Addition { name: name.into(), title: title.into(), arguments: to_object(arguments)? };
        if RESERVED.contains(&name) {
            return Err(format!("the name \"{name}\" is taken: choose another"));
        } else if !self.running.guest.has(name) {
            return Err(format!("the mod has no method \"{name}\""));
        } else if list.iter().any(|it| it.name == name && it.arguments == addition.arguments) {
            return Err(format!("\"{name}\" has been added already"));
        } else if list.len() == MAX_ADDITIONS {
            return Err(format!("a mod may add {MAX_ADDITIONS} of them"));
        }
        list.push(addition);
        Ok(Data::Nil)
    }

    fn run(&mut self, method: &str, parameters: &Data) -> Result<Data, String> {
        let parameters = Value::Object(to_object(parameters)?);
        if !self.may_edit
            && table().call(method, parameters.clone()).is_ok_and(|it| it.access != Access::Read)
        {
            return Err(format!("{method} can run only in a command, or in answer to a widget"));
        }
        self.workspace.run_within_step(method, parameters).map(to_data).map_err(|error| error.message)
    }

    /// Dependencies have no cycles, so no mod is entered twice.
    fn ask(&mut self, id: &str, command: &str, arguments: &Data) -> Result<Data, String> {
        if !self.running.manifest.dependencies.contains_key(id) {
            return Err(format!("{id} is not among the dependencies in mod.json"));
        }
        let (other, _) = self.workspace.mods.added(id, command, false).map_err(|error| error.message)?;
        let mut visit = Visit {
            may_edit: self.may_edit,
            selection: self.selection,
            ..Visit::new(self.workspace, &other)
        };
        let outcome = visit.call(command, vec![to_data(to_object(arguments)?.into())]);
        self.printed.extend(visit.printed.into_iter().take(MAX_LINES - self.printed.len()));
        outcome.map_err(|cause| format!("{id}: {cause}"))
    }

    fn widget(&mut self, given: &Arguments, kind: WidgetKind) -> Result<Data, String> {
        self.pass.as_mut().ok_or("it can be called only in a panel's method")?.add(given.text(0)?, kind)
    }
}
