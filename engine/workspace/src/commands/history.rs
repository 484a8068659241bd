use diorama_commands::{Direction, History, Step};

use super::prelude::*;

pub(super) fn register(table: &mut Table) {
    table.add::<Undo>().add::<Redo>().add::<List>().add::<Goto>();
}

#[derive(Serialize)]
pub struct Crossed {
    label: String,
}

/// Undo the last step, whether or not it has been saved. During a drag, cancel the drag instead.
#[derive(Deserialize, JsonSchema)]
pub struct Undo {}

impl Command<Workspace> for Undo {
    const NAME: &'static str = "history.undo";
    const ACCESS: Access = Access::Edit;
    type Output = Crossed;

    fn run(self, workspace: &mut Workspace) -> Result<Crossed> {
        workspace.cross(Direction::Undo).map(|label| Crossed { label })
    }
}

/// Redo the last step that was undone.
#[derive(Deserialize, JsonSchema)]
pub struct Redo {}

impl Command<Workspace> for Redo {
    const NAME: &'static str = "history.redo";
    const ACCESS: Access = Access::Edit;
    type Output = Crossed;

    fn run(self, workspace: &mut Workspace) -> Result<Crossed> {
        workspace.cross(Direction::Redo).map(|label| Crossed { label })
    }
}

/// List the steps of the history, oldest first, and how many of them are done.
#[derive(Deserialize, JsonSchema)]
pub struct List {}

#[derive(Serialize)]
pub struct Steps {
    steps: Vec<String>,
    position: usize,
    saved: bool,
}

fn history(workspace: &mut Workspace) -> Result<&History> {
    workspace.scene()?;
    workspace.shown_history().ok_or_else(|| refuse("no scene is open"))
}

impl Command<Workspace> for List {
    const NAME: &'static str = "history.list";
    const ACCESS: Access = Access::Read;
    type Output = Steps;

    fn run(self, workspace: &mut Workspace) -> Result<Steps> {
        let history = history(workspace)?;
        Ok(Steps {
            steps: history.steps().iter().map(Step::label).collect(),
            position: history.position(),
            saved: history.is_saved(),
        })
    }
}

/// Undo or redo until this many steps are done.
#[derive(Deserialize, JsonSchema)]
pub struct Goto {
    /// 0 is the state before the oldest step that is remembered.
    pub position: usize,
}

impl Command<Workspace> for Goto {
    const NAME: &'static str = "history.goto";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.cancel_step();
        let (start, length) =
            history(workspace).map(|history| (history.position(), history.steps().len()))?;
        if self.position > length {
            return Err(refuse(format!("the history has only {length} steps")));
        }
        travel(workspace, self.position).inspect_err(|_| drop(travel(workspace, start))).map(|()| Done {})
    }
}

fn travel(workspace: &mut Workspace, target: usize) -> Result<()> {
    let position = history(workspace)?.position();
    let direction = if target < position { Direction::Undo } else { Direction::Redo };
    (0..position.abs_diff(target)).try_for_each(|_| workspace.cross(direction).map(drop))
}
