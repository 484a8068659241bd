//! Using the mods that the editor has loaded.

use std::path::PathBuf;

use diorama_scene::json;
use serde_json::Value;

use super::prelude::*;
use crate::{Addition, ModEntry, ModState, Widget};

pub(super) fn register(table: &mut Table) {
    table.add::<List>().add::<Reload>().add::<Run>().add::<Panel>();
}

/// Load your mods and the project's, and list them in that order, each with what it adds or why it is not loaded.
#[derive(Deserialize, JsonSchema)]
pub struct List {}

#[derive(Serialize)]
pub struct Listing {
    mods: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    id: String,
    version: Option<String>,
    state: ModState,
    commands: Vec<String>,
    menu_items: Vec<String>,
    panels: Vec<String>,
    path: PathBuf,
    problem: Option<String>,
}

impl Listing {
    pub(super) fn of(entries: &[ModEntry]) -> Listing {
        let names = |list: &[Addition]| list.iter().map(|it| it.name.clone()).collect();
        let listed = |ModEntry { found, state, problem, additions, .. }: &ModEntry| Listed {
            id: found.id.clone(),
            version: found.manifest().map(|it| it.version.to_string()),
            state: *state,
            commands: names(&additions.commands),
            menu_items: additions.menu_items.iter().map(|it| it.title.clone()).collect(),
            panels: names(&additions.panels),
            path: found.place.clone(),
            problem: problem.clone(),
        };
        Listing { mods: entries.iter().map(listed).collect() }
    }
}

impl Command<Workspace> for List {
    const NAME: &'static str = "mod.list";
    const ACCESS: Access = Access::Read;
    type Output = Listing;

    fn run(self, workspace: &mut Workspace) -> Result<Listing> {
        workspace.find_mods()?;
        workspace.await_mods();
        Ok(Listing::of(workspace.mods.entries()))
    }
}

/// Unload every mod, read the folders of mods again, and load what they hold.
#[derive(Deserialize, JsonSchema)]
pub struct Reload {}

impl Command<Workspace> for Reload {
    const NAME: &'static str = "mod.reload";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.unload_mods();
        workspace.find_mods().map(|()| Done {})
    }
}

/// Run a mod's command, as one undo step. If it fails, none of it happens.
#[derive(Deserialize, JsonSchema)]
pub struct Run {
    /// Such as Author.Name.
    pub id: String,
    /// As mod.list names it.
    pub command: String,
    /// What the command is given.
    #[serde(default)]
    pub arguments: json::Object,
    /// What the mod finds selected.
    #[serde(default)]
    pub selection: Vec<ObjectName>,
}

#[derive(Serialize)]
pub struct Returned {
    result: Value,
    /// What it printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

impl Command<Workspace> for Run {
    const NAME: &'static str = "mod.run";
    const ACCESS: Access = Access::Edit;
    type Output = Returned;

    fn run(self, workspace: &mut Workspace) -> Result<Returned> {
        let (result, text) =
            workspace.run_mod_command((&self.id, &self.command), self.arguments, &self.selection)?;
        Ok(Returned { result, text })
    }
}

/// List the widgets of a mod's panel, after working any of them as one undo step.
#[derive(Deserialize, JsonSchema)]
pub struct Panel {
    /// Such as Author.Name.
    pub id: String,
    /// As mod.list names it.
    pub panel: String,
    /// New values by widgets' keys; true presses a button.
    #[serde(default)]
    pub input: json::Object,
    /// What the mod finds selected.
    #[serde(default)]
    pub selection: Vec<ObjectName>,
}

#[derive(Serialize)]
pub struct Shown {
    pub widgets: Vec<Widget>,
    /// What it printed in answer to the input.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

impl Command<Workspace> for Panel {
    const NAME: &'static str = "mod.panel";
    const ACCESS: Access = Access::Edit;
    type Output = Shown;

    fn run(self, workspace: &mut Workspace) -> Result<Shown> {
        let (widgets, text) =
            workspace.run_mod_panel((&self.id, &self.panel), self.input, &self.selection)?;
        Ok(Shown { widgets, text })
    }
}
