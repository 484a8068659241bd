use diorama_merge::{Conflict, Side};

use super::prelude::*;

pub(super) fn register(table: &mut Table) {
    table.add::<List>().add::<Resolve>();
}

/// List the conflicts that a merge left in the scene.
#[derive(Deserialize, JsonSchema)]
pub struct List {}

#[derive(Serialize)]
pub struct Conflicts {
    conflicts: Vec<Conflict>,
    /// The same, for people.
    text: String,
}

impl Command<Workspace> for List {
    const NAME: &'static str = "conflict.list";
    const ACCESS: Access = Access::Read;
    type Output = Conflicts;

    fn run(self, workspace: &mut Workspace) -> Result<Conflicts> {
        let conflicts = diorama_merge::conflicts(workspace.scene()?);
        Ok(Conflicts { text: conflicts.iter().map(Conflict::to_string).collect(), conflicts })
    }
}

/// Settle conflicts by taking one side's value, as one undo step.
#[derive(Deserialize, JsonSchema)]
pub struct Resolve {
    /// Whose value to keep.
    pub take: Take,
    /// The conflict's key, as conflict.list gives it. Without one, every conflict.
    pub key: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Take {
    Ours,
    Theirs,
}

impl Command<Workspace> for Resolve {
    const NAME: &'static str = "conflict.resolve";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("resolve a conflict")?;
        let (side, whose) = match self.take {
            Take::Ours => (Side::Ours, "ours"),
            Take::Theirs => (Side::Theirs, "theirs"),
        };
        workspace.edit(|transaction| {
            let all = || {
                diorama_merge::conflicts(transaction.scene())
                    .into_iter()
                    .map(|conflict| conflict.key)
                    .collect()
            };
            let keys: Vec<String> = self.key.map_or_else(all, |key| vec![key]);
            if keys.is_empty() {
                return Err(refuse("the scene has no conflicts"));
            }
            transaction.label(format!("Take {whose}"));
            for key in keys {
                transaction.apply_all(diorama_merge::resolve(transaction.scene(), &key, side)?)?;
            }
            Ok(Done {})
        })
    }
}
