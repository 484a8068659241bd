//! Making, moving, copying and deleting the project's files.

use std::sync::Arc;

use diorama_assets::{MATERIAL_SUFFIX, material_presets, paths};
use diorama_files::{Listing, Moves};
use diorama_project::{FileError, is_scene_or_prefab};
use diorama_scene::{Scene, suggest, text::write_scene};

use super::prelude::*;
use crate::document::Occasion;

pub(super) fn register(table: &mut Table) {
    table
        .add::<NewFolder>()
        .add::<NewScene>()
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

    pub(super) fn new_path(&mut self, path: &str) -> Result<String> {
        let path = self.project.relative(path)?;
        self.fresh_listing().check_free(&self.project, &path, None)?;
        self.files = None;
        Ok(path)
    }

    /// As one undo step.
    pub(super) fn create_file(&mut self, path: &str, text: &str) -> Result<Created> {
        let path = self.new_path(path)?;
        self.write_new_file(&path, text)?;
        Ok(Created { path })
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
        workspace.note_made_folder(&path);
        Ok(Created { path })
    }
}

/// Create an empty scene or prefab, as an undo step of the current one. Unlike scene.new, it does not open it.
#[derive(Deserialize, JsonSchema)]
pub struct NewScene {
    /// Where in the project, ending in .scene.json or .prefab.json. It must not exist.
    pub path: String,
}

impl Command<Workspace> for NewScene {
    const NAME: &'static str = "asset.new_scene";
    const ACCESS: Access = Access::Write;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        workspace.refuse_during_play("create a scene")?;
        let path = workspace.free_document_path(&self.path)?;
        workspace.templates.clear();
        workspace.create_file(&path, &write_scene(&Scene::new(diorama_components::registry())))
    }
}

/// Create a material, for asset.set to change and asset.apply to use.
#[derive(Deserialize, JsonSchema)]
pub struct NewMaterial {
    /// Where in the project, ending in .material.json. It must not exist.
    pub path: String,
    /// A preset to start from, such as gold or glass; plain white if left out.
    pub preset: Option<String>,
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
        let presets = material_presets();
        let preset = self.preset.map(|name| {
            let name = format!("builtin:{}", name.trim_start_matches("builtin:"));
            let hint = suggest(&name, presets.keys().map(String::as_str));
            presets.get(&name).cloned().ok_or_else(|| refuse(format!("there is no preset \"{name}\"{hint}")))
        });
        workspace.create_file(&self.path, &preset.transpose()?.unwrap_or_default().to_text())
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
        let paths: Vec<String> = copies.pairs().map(|(_, to)| to.into()).collect();
        workspace.note_copied_files(&paths);
        Ok(Copies { paths })
    }
}

/// Move files and folders to the system's trash, as one undo step of the current scene.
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
        workspace.refuse_to_lose_edits(&paths)?;
        if !self.force {
            refuse_if_used(workspace.usage(&listing).of(&paths).collect())?;
        }
        workspace.trash_files(&paths).map(|()| Done {})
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
