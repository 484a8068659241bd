//! Several requests as one undo step.

use diorama_scene::json;
use serde_json::Value;

use super::{prelude::*, table};

/// The groups whose edits begin, end or cross steps themselves.
const STEP_MAKERS: [&str; 4] = ["edit", "history", "mod", "play"];
/// Of what leaves the project alone, the groups and commands that leave the editor and the user's settings alone too.
const SCENE_READERS: [&str; 10] = [
    "asset",
    "brush",
    "config.get",
    "conflict",
    "navigation",
    "object",
    "prefab",
    "scene.stats",
    "terrain",
    "tile",
];

pub(super) fn register(table: &mut Table) {
    table.add::<Together>();
}

impl Workspace {
    /// All that `work` changes is one undo step. If it fails, none of it happens.
    pub(crate) fn as_one_step<T>(
        &mut self,
        label: String,
        work: impl FnOnce(&mut Workspace) -> Result<T>,
    ) -> Result<T> {
        self.commit_step()?;
        let mut step = diorama_commands::Changes::default();
        step.label = label;
        self.open_step = Some(step);
        let result = work(self).inspect_err(|_| self.cancel_step())?;
        self.commit_step().map(|()| result)
    }

    /// Only what reads or edits the current scene can be taken back with the rest of a step.
    pub(crate) fn run_within_step(&mut self, method: &str, parameters: Value) -> Result<Value> {
        let call = table().call(method, parameters)?;
        let reaches_outside =
            table().get(method).is_some_and(|spec| spec.parameters().fields().iter().any(|it| it.outside));
        let group = method.split('.').next().unwrap_or_default();
        let is_about_the_scene = match call.access {
            Access::Edit => !STEP_MAKERS.contains(&group),
            Access::Read => SCENE_READERS.contains(&group) || SCENE_READERS.contains(&method),
            Access::Write => false,
        };
        if reaches_outside || !is_about_the_scene {
            return Err(refuse(format!(
                "{method} does more than read or edit the scene, so it cannot be part of one step"
            )));
        }
        self.run(call)
    }
}

/// Run several requests as one undo step. If one fails, none happens. A later one can name what an earlier one made by its path.
#[derive(Deserialize, JsonSchema)]
pub struct Together {
    /// Each a method and its params. They may only read or edit the scene.
    pub requests: Vec<Request>,
    /// What the history calls the step; else what it would call the first.
    pub label: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Request {
    pub method: String,
    #[serde(default)]
    pub params: json::Object,
}

#[derive(Serialize)]
pub struct Results {
    results: Vec<Value>,
}

impl Command<Workspace> for Together {
    const NAME: &'static str = "history.transaction";
    const ACCESS: Access = Access::Edit;
    type Output = Results;

    fn run(self, workspace: &mut Workspace) -> Result<Results> {
        workspace.as_one_step(self.label.unwrap_or_default(), |workspace| {
            let results = self.requests.into_iter().enumerate().map(|(index, Request { method, params })| {
                workspace.run_within_step(&method, params.into()).map_err(|mut error| {
                    error.message = format!("request {} ({method}): {}", index + 1, error.message);
                    error
                })
            });
            Ok(Results { results: results.collect::<Result<_>>()? })
        })
    }
}
