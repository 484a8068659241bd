//! Luau scripts that edit a scene through the commands, as one undo step.

use std::{cell::RefCell, path::PathBuf};

use diorama_project::read_text;
use diorama_scene::json;
use diorama_script::{
    Sandbox, explain,
    mlua::{self, LuaSerdeExt},
};
use serde_json::Value;

use super::{prelude::*, table};

/// The project's scripts with this ending are listed in the editor's palette.
pub const SUFFIX: &str = diorama_project::EDIT_SCRIPT_SUFFIX;
/// Calls and turns of loops: several seconds of plain Luau.
const MOST_TURNS: u64 = 200_000_000;
const MOST_COMMANDS: usize = 5_000_000;
const MOST_OUTPUT: usize = 1 << 20;

/// Gives `diorama.GROUP.VERB(parameters)` for every command, over the one function that runs them.
const PRELUDE: &str = r#"
local run, say, methods, null = ...
diorama = { null = null }
for _, method in methods do
    local group, verb = method:match("(.+)%.(.+)")
    diorama[group] = diorama[group] or {}
    diorama[group][verb] = function(parameters)
        local result, refusal = run(method, parameters or {})
        if refusal then error(refusal, 2) end
        return result
    end
end
function print(...)
    local words = table.pack(...)
    for index = 1, words.n do words[index] = tostring(words[index]) end
    say(table.concat(words, "\t"))
end
math.randomseed(1)
"#;

pub(super) fn register(table: &mut Table) {
    table.add::<Run>();
}

/// Run a Luau script over these commands, as one undo step. If it fails, none of it happens.
#[derive(Deserialize, JsonSchema)]
pub struct Run {
    /// The script, relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub file: PathBuf,
    /// What the script finds in `arguments`.
    #[serde(default)]
    pub arguments: json::Object,
    /// What it finds in `selection`, as ids.
    #[serde(default)]
    pub selection: Vec<ObjectName>,
}

#[derive(Serialize)]
pub struct Printed {
    text: String,
}

impl Command<Workspace> for Run {
    const NAME: &'static str = "edit.run";
    const ACCESS: Access = Access::Edit;
    type Output = Printed;

    fn run(self, workspace: &mut Workspace) -> Result<Printed> {
        let (source, scene) = (read_text(&self.file)?, workspace.scene()?);
        let selection =
            self.selection.iter().map(|name| name.find(scene).map(|object| scene.id(object).to_string()));
        let inputs =
            [("arguments", self.arguments.into()), ("selection", selection.collect::<Result<Value>>()?)];
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        workspace.as_one_step(format!("Run {name}"), |workspace| {
            let text =
                execute(workspace, &name, &source, inputs).map_err(|error| refuse(explain(&error, &name)))?;
            Ok(Printed { text })
        })
    }
}

/// Gives what it printed.
fn execute(
    workspace: &mut Workspace,
    name: &str,
    source: &str,
    inputs: [(&str, Value); 2],
) -> mlua::Result<String> {
    let (sandbox, printed) = (Sandbox::new()?, RefCell::new(String::new()));
    let lua = &sandbox.lua;
    let nulls_as_nil =
        mlua::serde::SerializeOptions::new().serialize_none_to_null(false).serialize_unit_to_null(false);
    inputs
        .iter()
        .try_for_each(|(name, value)| lua.globals().set(*name, lua.to_value_with(value, nulls_as_nil)?))?;
    let mut commands = 0..MOST_COMMANDS;
    lua.scope(|scope| {
        let run = scope.create_function_mut(|lua, (method, parameters): (String, mlua::Value)| {
            let parameters = lua.from_value(parameters).map_err(refuse);
            let allowed =
                commands.next().ok_or_else(|| refuse(format!("a script may run {MOST_COMMANDS} commands")));
            match allowed
                .and(parameters)
                .and_then(|parameters| workspace.run_within_step(&method, parameters))
            {
                Ok(result) => Ok((lua.to_value_with(&result, nulls_as_nil)?, None)),
                Err(error) => Ok((mlua::Nil, Some(format!("{method}: {error}")))),
            }
        })?;
        let say = scope.create_function(|_, line: mlua::BorrowedBytes| {
            let mut printed = printed.borrow_mut();
            if printed.len() < MOST_OUTPUT {
                printed.extend(String::from_utf8_lossy(&line).chars().take(MOST_OUTPUT).chain(['\n']));
            }
            Ok(())
        })?;
        let methods: Vec<&str> = table().specs().map(|spec| spec.name).collect();
        lua.load(PRELUDE).call::<()>((run, say, methods, lua.null()))?;
        sandbox.seal()?;
        sandbox.allow(MOST_TURNS);
        sandbox.load(name, source.as_bytes())?.call::<()>(())
    })?;
    Ok(printed.into_inner())
}
