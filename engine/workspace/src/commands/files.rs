//! Making, moving, copying and deleting the project's files.

use std::sync::Arc;

use diorama_assets::{MATERIAL_SUFFIX, MaterialFile, paths};
use diorama_files::{Listing, Moves};
use diorama_project::{FileError, is_scene_or_prefab, write_atomically};

use super::prelude::*;
use crate::document::{LocalFiles, Occasion, unsaved_documents};

pub(super) fn register(table: &mut Table) {
    table
        .add::<NewFolder>()
        .add::<NewMaterial>()
        .add::<Move>()
        .add::<MoveInto>()
        .add::<Copy>()
        .add::<Trash>();
}

/// How many users the refusal to delete an asset names.
const USERS_NAMED: usize = 5;

impl Workspace {
    /// The project's folders and files, listed once and again after they change.
    pub fn listing(&mut self) -> Arc<Listing> {
        self.files().listing.get_or_init(|| Arc::new(Listing::of(&self.project))).clone()
    }

    /// The listing as of now, for a command that acts on it.
    pub(super) fn fresh_listing(&self) -> Listing {
        Listing::of(&self.project)
    }

    /// A folder as someone typed it, where the project's own is empty or a dot.
    pub(super) fn folder_path(&self, path: &str) -> Result<String> {
        match paths::normalize(path) {
            Some(root) if root.is_empty() => Ok(root),
            _ => Ok(self.project.relative(path)?),
        }
    }

    fn existing_paths(&self, listing: &Listing, paths: &[String]) -> Result<Vec<String>> {
        let existing = |path: &String| {
            let path = self.project.relative(path)?;
            listing.check_exists(&path)?;
            Ok(path)
        };
        paths.iter().map(existing).collect()
    }

    fn new_path(&mut self, path: &str) -> Result<String> {
        let path = self.project.relative(path)?;
        self.fresh_listing().check_free(&self.project, &path, None)?;
        self.files = None;
        Ok(path)
    }

    fn make_moves(&mut self, moves: Moves) -> Result<Moved> {
        self.refuse_during_play("move files")?;
        let label = match moves.pairs().collect::<Vec<_>>()[..] {
            [] => return Ok(Moved { paths: Vec::new(), rewritten: Vec::new() }),
            [(from, to)] if paths::folder_of(from) == paths::folder_of(to) => {
                format!("Rename {} to {}", paths::name_of(from), paths::name_of(to))
            }
            [(from, to)] => format!("Move {} to {to}", paths::name_of(from)),
            ref several => format!("Move {} files", several.len()),
        };
        let rewritten = self.move_files(&moves, Occasion::New(label))?;
        Ok(Moved { paths: moves.pairs().map(|(_, to)| to.into()).collect(), rewritten })
    }
}

#[derive(Serialize)]
pub struct Created {
    pub path: String,
}

/// Create a folder, and those above it.
#[derive(Deserialize, JsonSchema)]
pub struct NewFolder {
    /// Where in the project. It must not exist.
    pub path: String,
}

impl Command<Workspace> for NewFolder {
    const NAME: &'static str = "asset.new_folder";
    const ACCESS: Access = Access::Write;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        let path = workspace.new_path(&self.path)?;
        let created = std::fs::create_dir_all(workspace.project.absolute(&path)?);
        created.map_err(|error| FileError::io(&path, "create it", &error))?;
        Ok(Created { path })
    }
}

/// Create a plain white material, for asset.set to change and asset.apply to use.
#[derive(Deserialize, JsonSchema)]
pub struct NewMaterial {
    /// Where in the project, ending in .material.json. It must not exist.
    pub path: String,
}

impl Command<Workspace> for NewMaterial {
    const NAME: &'static str = "asset.new_material";
    const ACCESS: Access = Access::Write;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        if !self.path.ends_with(MATERIAL_SUFFIX) {
            return Err(refuse(format!(
                "a material's path ends in {MATERIAL_SUFFIX}, as in assets/brick{MATERIAL_SUFFIX}"
            )));
        }
        let path = workspace.new_path(&self.path)?;
        write_atomically(&workspace.project.absolute(&path)?, MaterialFile::default().to_text().as_bytes())?;
        workspace.assets.forget(&path);
        Ok(Created { path })
    }
}

#[derive(Serialize)]
pub struct Moved {
    /// The new ones.
    pub paths: Vec<String>,
    /// The files whose references changed.
    pub rewritten: Vec<String>,
}

/// Move or rename a file or folder, and rewrite every reference to it, as one undo step of the current scene.
/// Nothing is overwritten.
#[derive(Deserialize, JsonSchema)]
pub struct Move {
    /// Its path in the project.
    pub from: String,
    /// Its new path. It goes inside a folder that ends in a slash, and a file also inside one that exists.
    pub to: String,
}

impl Command<Workspace> for Move {
    const NAME: &'static str = "asset.move";
    const ACCESS: Access = Access::Write;
    type Output = Moved;

    fn run(self, workspace: &mut Workspace) -> Result<Moved> {
        let (from, mut to) = (workspace.project.relative(&self.from)?, workspace.folder_path(&self.to)?);
        let is_folder = |path: &str| workspace.project.root().join(path).is_dir();
        if to.is_empty() || self.to.ends_with('/') || is_folder(&to) && !is_folder(&from) {
            to = paths::join(&to, paths::name_of(&from));
        }
        workspace.make_moves([(from, to)].into_iter().collect())
    }
}

/// Move several files and folders into one folder, as asset.move does.
#[derive(Deserialize, JsonSchema)]
pub struct MoveInto {
    /// Their paths in the project.
    pub paths: Vec<String>,
    /// The folder, which is created if need be.
    pub folder: String,
}

impl Command<Workspace> for MoveInto {
    const NAME: &'static str = "asset.move_into";
    const ACCESS: Access = Access::Write;
    type Output = Moved;

    fn run(self, workspace: &mut Workspace) -> Result<Moved> {
        let paths = workspace.existing_paths(&workspace.fresh_listing(), &self.paths)?;
        workspace.make_moves(Moves::into_folder(&paths, &workspace.folder_path(&self.folder)?))
    }
}

/// Copy files and folders as they are saved, each under a free name. References stay with the originals.
#[derive(Deserialize, JsonSchema)]
pub struct Copy {
    /// Their paths in the project.
    pub paths: Vec<String>,
    /// The folder for the copies; beside the originals if left out.
    pub into: Option<String>,
}

#[derive(Serialize)]
pub struct Copies {
    pub paths: Vec<String>,
}

impl Command<Workspace> for Copy {
    const NAME: &'static str = "asset.copy";
    const ACCESS: Access = Access::Write;
    type Output = Copies;

    fn run(self, workspace: &mut Workspace) -> Result<Copies> {
        let listing = workspace.fresh_listing();
        let paths = workspace.existing_paths(&listing, &self.paths)?;
        let into = self.into.map(|folder| workspace.folder_path(&folder)).transpose()?;
        let copies = Moves::for_copies(&listing, &paths, into.as_deref());
        copies.check(&workspace.project, &listing)?;
        let batch = copies.plan_copies(&workspace.project, &listing, &workspace.assets)?;
        for scene in batch.written_paths().filter(|path| is_scene_or_prefab(path)) {
            workspace.free_document_path(scene)?;
        }
        batch.commit()?;
        let written: rustc_hash::FxHashSet<&str> = batch.written_paths().collect();
        workspace.assets.forget_where(|file| written.contains(file));
        workspace.templates.clear();
        workspace.files = None;
        Ok(Copies { paths: copies.pairs().map(|(_, to)| to.into()).collect() })
    }
}

/// Move files and folders to the system's trash. It is no undo step: restore them from there.
#[derive(Deserialize, JsonSchema)]
pub struct Trash {
    /// Their paths in the project.
    pub paths: Vec<String>,
    /// Do it even though something uses them.
    #[serde(default)]
    pub force: bool,
}

impl Command<Workspace> for Trash {
    const NAME: &'static str = "asset.trash";
    const ACCESS: Access = Access::Write;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("delete files")?;
        let listing = workspace.fresh_listing();
        let paths = workspace.existing_paths(&listing, &self.paths)?;
        let is_going = |file: &str| paths.iter().any(|path| paths::is_within(file, path));
        if let Some((path, _)) = unsaved_documents(&workspace.project).iter().find(|(path, _)| is_going(path))
            && workspace.load(path).is_ok_and(|document| !document.is_saved())
        {
            return Err(refuse(format!("{path} has unsaved edits: save or revert it first")));
        }
        if !self.force {
            refuse_if_used(workspace.usage(&listing).of(&paths).collect())?;
        }
        let outcome = diorama_files::trash(&workspace.project, &paths);

        let root = workspace.project.root().to_owned();
        let is_gone = |file: &str| is_going(file) && !root.join(file).exists();
        for scene in listing.files_at("").filter(|file| is_scene_or_prefab(file) && is_gone(file)) {
            workspace.documents.remove(scene);
            LocalFiles::new(&workspace.project, scene).discard();
        }
        workspace.tabs.retain(|tab| !is_gone(tab));
        if is_gone(&workspace.current) {
            let main = workspace.main_scene().unwrap_or_else(|_| workspace.current.clone());
            workspace.current = workspace.tabs.last().cloned().unwrap_or(main);
        }
        workspace.assets.forget_where(is_going);
        workspace.templates.clear();
        workspace.files = None;
        Ok(outcome.map(|()| Done {})?)
    }
}

fn refuse_if_used(uses: Vec<&diorama_files::Use>) -> Result<()> {
    let Some(first) = uses.first() else { return Ok(()) };
    let mut users: Vec<&str> = uses.iter().map(|it| it.file.as_str()).collect();
    users.dedup();
    let more = users.len().saturating_sub(USERS_NAMED);
    let more = if more == 0 { String::new() } else { format!(" and {more} more") };
    users.truncate(USERS_NAMED);
    let subject = if uses.iter().all(|it| it.path == first.path) { "is" } else { "and others are" };
    Err(refuse(format!(
        "{} {subject} used by {}{more}: give force to delete anyway",
        first.path,
        users.join(", ")
    )))
}
