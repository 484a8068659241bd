//! Comparing the scene with another version of it, and taking parts of that version back.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use diorama_merge::Diff;
use diorama_project::{FileError, read_text};
use diorama_scene::{Scene, bulk, text};

use super::{git, prelude::*};
use crate::document::Regions;

pub(super) fn register(table: &mut Table) {
    table.add::<Compare>().add::<Restore>();
}

/// Another version of the current scene. With neither given, the one in git's HEAD.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Version {
    /// A git revision, such as HEAD~1 or a branch.
    pub revision: Option<String>,
    /// A scene file, relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub file: Option<PathBuf>,
}

impl Version {
    /// What to call it in messages.
    pub fn name(&self) -> String {
        let revision = || self.revision.clone().unwrap_or("HEAD".into());
        self.file.as_ref().map_or_else(revision, |file| file.display().to_string())
    }

    /// With its bulk data inside.
    pub fn text(&self, workspace: &Workspace) -> Result<String> {
        let (project, path) = (&workspace.project, &workspace.current);
        let (text, regions) = match &self.file {
            Some(_) if self.revision.is_some() => return Err(refuse("give a revision or a file, not both")),
            Some(file) => return whole_text(file),
            None => (
                git::text_at(project, &self.name(), path)?,
                git::folder_at(project, &self.name(), &bulk::folder_of(path))?,
            ),
        };
        if regions.is_empty() {
            return Ok(text);
        }
        let scene = text::read_scene(&diorama_components::registry(), &text);
        let mut scene = scene.map_err(|error| FileError::new(self.name(), error))?;
        scene.supply_region_files(regions).map_err(|error| FileError::new(self.name(), error))?;
        Ok(text::write_whole(&scene))
    }

    /// That version's text as a scene, with the prefabs that the project has now.
    pub fn scene(&self, workspace: &mut Workspace, text: &str) -> Result<Arc<Scene>> {
        let scene = text::read_scene(&diorama_components::registry(), text);
        let mut scene = scene.map_err(|error| FileError::new(self.name(), error))?;
        workspace.supply_prefabs_to(&mut scene);
        Ok(Arc::new(scene))
    }
}

/// A scene file's text, with the bulk data from the folder beside it inside.
pub fn whole_text(file: &Path) -> Result<String> {
    let (text, regions) = (read_text(file)?, Regions::read(file)?);
    if regions.is_empty() {
        return Ok(text);
    }
    let scene = text::read_scene(&diorama_components::registry(), &text);
    let mut scene = scene.map_err(|error| FileError::new(file, error))?;
    regions.supply(&mut scene);
    Ok(text::write_whole(&scene))
}

/// List what has changed in the scene since another version, by object and field.
#[derive(Deserialize, JsonSchema)]
pub struct Compare {
    #[serde(flatten)]
    pub with: Version,
}

#[derive(Serialize)]
pub struct Compared {
    #[serde(flatten)]
    diff: Diff,
    /// The same, for people.
    text: String,
}

impl Command<Workspace> for Compare {
    const NAME: &'static str = "scene.compare";
    const ACCESS: Access = Access::Read;
    type Output = Compared;

    fn run(self, workspace: &mut Workspace) -> Result<Compared> {
        let old = self.with.text(workspace)?;
        let (registry, new) = (diorama_components::registry(), text::write_whole(workspace.scene()?));
        let diff =
            diorama_merge::diff_with_prefabs(&registry, &old, &new, |it| workspace.supply_prefabs_to(it));
        let diff = diff.map_err(|failure| FileError::new(self.with.name(), failure.error))?;
        Ok(Compared { text: diff.to_string(), diff })
    }
}

/// Bring one object, or one field of it, back to how another version has it, as one undo step.
#[derive(Deserialize, JsonSchema)]
pub struct Restore {
    /// The object. One that has since been deleted goes by its id.
    pub object: ObjectName,
    /// Only this field, as scene.compare gives it: Transform.position.
    pub field: Option<String>,
    #[serde(flatten)]
    pub from: Version,
}

impl Command<Workspace> for Restore {
    const NAME: &'static str = "scene.restore";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("restore an earlier version")?;
        let old = self.from.text(workspace)?;
        workspace.edit(|transaction| {
            let scene = transaction.scene();
            let id = match self.object {
                ObjectName::Id(id) => id,
                path => scene.id(path.find(scene)?),
            };
            let edits = diorama_merge::revert(scene, &old, id, self.field.as_deref())?;
            transaction.label(format!(
                "Restore {} from {}",
                self.field.as_deref().unwrap_or("an object"),
                self.from.name()
            ));
            transaction.apply_all(edits).map(|()| Done {})
        })
    }
}
