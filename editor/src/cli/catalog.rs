//! Every command that can be asked for from outside: a project's, and those that need an open editor.

use diorama_commands::{CommandSpec, Result};
use diorama_scene::Field;
use serde_json::{Value, json};

use crate::session::live_commands;

/// Raised only if a command or a parameter ever changes its meaning. New ones are added without that.
const PROTOCOL_VERSION: u32 = 1;

pub struct Listed {
    pub name: &'static str,
    pub parameters: &'static Field,
    pub schema: fn() -> Value,
}

/// In order of name.
pub fn commands() -> Vec<Listed> {
    fn listed<Host>(spec: &'static CommandSpec<Host>) -> Listed {
        Listed { name: spec.name, parameters: spec.parameters(), schema: spec.schema }
    }
    let of_project = diorama_workspace::commands::table().specs().map(listed);
    let mut all: Vec<Listed> = of_project.chain(live_commands().specs().map(listed)).collect();
    all.sort_by_key(|command| command.name);
    all
}

/// Whether the request is well formed, without running it.
pub fn check(method: &str, parameters: &Value) -> Result<()> {
    match live_commands().get(method) {
        Some(_) => live_commands().call(method, parameters.clone()).map(drop),
        None => diorama_workspace::commands::table().call(method, parameters.clone()).map(drop),
    }
}

pub fn schema() -> Value {
    let registry = diorama_components::registry();
    let commands = commands().into_iter().map(|command| (command.name, (command.schema)()));
    let components = registry.types().iter().map(|kind| (kind.info.name, (kind.schema)()));
    json!({
        "protocol_version": PROTOCOL_VERSION,
        "commands": commands.collect::<Value>(),
        "components": components.collect::<Value>(),
    })
}
