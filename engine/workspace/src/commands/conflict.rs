use diorama_commands::Transaction;
use diorama_merge::{Conflict, Side};
use diorama_project::Project;
use diorama_scene::{ObjectId, bulk};

use super::{git, prelude::*};

/// Where git has the two sides of a merge, a rebase or a pick, while it goes on and once it is committed.
const SIDES: [&str; 6] = ["HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "HEAD^1", "HEAD^2"];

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
        let (project, folder) = (workspace.project.clone(), bulk::folder_of(&workspace.current));
        let mut conflicts = diorama_merge::conflicts(workspace.scene()?);
        conflicts.retain(|conflict| self.key.as_ref().is_none_or(|key| *key == conflict.key));
        workspace.edit(|transaction| {
            let all = || conflicts.iter().map(|conflict| conflict.key.clone()).collect();
            let keys: Vec<String> = self.key.map_or_else(all, |key| vec![key]);
            if keys.is_empty() {
                return Err(refuse("the scene has no conflicts"));
            }
            transaction.label(format!("Take {whose}"));
            for key in keys {
                transaction.apply_all(diorama_merge::resolve(transaction.scene(), &key, side)?)?;
            }
            let whole: Vec<_> =
                conflicts.iter().flat_map(|conflict| conflict.whole.iter().copied()).collect();
            bring_back_regions(transaction, &project, &folder, &whole)
        })?;
        for conflict in conflicts.iter().filter(|conflict| conflict.title.ends_with("Tilemap.tilesets")) {
            let message =
                "both sides changed the list, so cells from the side that lost may show other tiles";
            workspace.warn("conflict.tilesets", format!("{}: {message}", conflict.title));
        }
        Ok(Done {})
    }
}

/// The side that deleted an object deleted its regions' files too, and git merged that without asking.
fn bring_back_regions(
    transaction: &mut Transaction<'_>,
    project: &Project,
    folder: &str,
    objects: &[ObjectId],
) -> Result<()> {
    let scene = transaction.scene();
    let kept: Vec<_> = objects.iter().filter_map(|&id| scene.find(id)).collect();
    if kept.is_empty() {
        return Ok(());
    }
    let (mut filled, present) = (scene.snapshot(), scene.regions());
    let mut wanted = objects.to_vec();
    for revision in SIDES {
        let mut found = Vec::new();
        let mut files = git::folder_at(project, revision, folder).unwrap_or_default();
        files.retain(|(name, _)| {
            let name = name.parse::<bulk::RegionName>().ok().filter(|name| wanted.contains(&name.object));
            found.extend(name.as_ref().map(|name| name.object));
            name.is_some_and(|name| !present.contains_key(&name))
        });
        filled.supply_region_files(files).map_err(refuse)?;
        wanted.retain(|object| !found.contains(object));
        if wanted.is_empty() {
            break;
        }
    }
    let edits = kept.into_iter().flat_map(|it| scene.bulk(it).edits_to(scene.id(it), filled.bulk(it)));
    transaction.apply_all(edits.collect::<Vec<_>>())
}
