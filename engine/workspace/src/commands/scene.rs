use diorama_components::Model;
use diorama_geometry::Aabb;
use diorama_project::write_atomically;
use diorama_scene::{Scene, json, text::write_scene};
use serde_json::Value;

use super::prelude::*;
use crate::{
    Role,
    document::{LocalFiles, Regions},
    tree_edits,
};

pub(super) fn register(table: &mut Table) {
    table
        .add::<New>()
        .add::<Open>()
        .add::<Close>()
        .add::<Save>()
        .add::<SaveAs>()
        .add::<Revert>()
        .add::<Clear>()
        .add::<Stats>();
}

impl Workspace {
    pub(super) fn refuse_during_play(&self, action: &str) -> Result<()> {
        if self.play.is_some() {
            Err(refuse(format!("cannot {action} during play: stop first")))
        } else {
            Ok(())
        }
    }

    /// A path that neither a file nor an open document has.
    pub(crate) fn free_document_path(&mut self, path: &str) -> Result<String> {
        let path = self.document_path(path)?;
        let local = LocalFiles::new(&self.project, &path);
        if local.marked_by().is_some() {
            // Its file may be gone while its journal still holds edits.
            self.load(&path).ok();
        }
        let is_in_use =
            self.documents.get(&path).is_some_and(|open| !open.is_saved() || self.current == path);
        if is_in_use || self.project.absolute(&path)?.symlink_metadata().is_ok() {
            return Err(refuse(format!("{path} exists already: choose another name")));
        }
        self.documents.remove(&path);
        self.tabs.retain(|tab| *tab != path);
        local.discard();
        Ok(path)
    }

    fn switch_to(&mut self, path: String) -> Result<Done> {
        self.commit_step()?;
        self.ready_document(&path)?;
        if !self.tabs.contains(&path) {
            self.tabs.push(path.clone());
        }
        self.current = path;
        Ok(Done {})
    }

    fn create_document(&mut self, path: &str, text: &str) -> Result<Done> {
        let path = self.free_document_path(path)?;
        write_atomically(&self.project.absolute(&path)?, text.as_bytes())?;
        self.templates.clear();
        self.files = None;
        self.switch_to(path)
    }
}

/// Create an empty scene or prefab. Later requests work on it.
#[derive(Deserialize, JsonSchema)]
pub struct New {
    /// Where in the project, ending in .scene.json or .prefab.json. It must not exist.
    pub path: String,
}

impl Command<Workspace> for New {
    const NAME: &'static str = "scene.new";
    const ACCESS: Access = Access::Write;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("create a scene")?;
        workspace.create_document(&self.path, &write_scene(&Scene::new(diorama_components::registry())))
    }
}

/// Open a scene or prefab. Later requests work on it.
#[derive(Deserialize, JsonSchema)]
pub struct Open {
    /// Its path in the project.
    pub path: String,
}

impl Command<Workspace> for Open {
    const NAME: &'static str = "scene.open";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("open a scene")?;
        workspace.switch_to(workspace.document_path(&self.path)?)
    }
}

/// Close an open scene or prefab. One with unsaved edits is refused, unless they are discarded.
#[derive(Deserialize, JsonSchema)]
pub struct Close {
    /// Its path in the project; the current one if left out.
    pub path: Option<String>,
    /// Go back to what its file holds. Reopening it and undoing still brings the edits back.
    #[serde(default)]
    pub discard: bool,
}

impl Command<Workspace> for Close {
    const NAME: &'static str = "scene.close";
    const ACCESS: Access = Access::Write;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("close a scene")?;
        let path = workspace.document_path(self.path.as_ref().unwrap_or(&workspace.current))?;
        if let Some(document) = workspace.documents.get_mut(&path).filter(|document| !document.is_saved()) {
            if !self.discard {
                return Err(refuse(format!("{path} has unsaved edits: save them, or close it with discard")));
            }
            // With no readable file to go back to, there is no state for the history to continue from.
            if document.revert(&mut workspace.log).is_err() {
                LocalFiles::new(&workspace.project, &path).discard();
            }
        }
        workspace.documents.remove(&path);
        workspace.templates.clear();
        let position = workspace.tabs.iter().position(|tab| *tab == path).unwrap_or(0);
        workspace.tabs.retain(|tab| *tab != path);
        if workspace.current == path
            && let Some(neighbour) = workspace.tabs.get(position).or(workspace.tabs.last())
        {
            workspace.current = neighbour.clone();
        }
        Ok(Done {})
    }
}

/// Write the scene to its file, after merging in any change that was made to that file meanwhile.
/// During play, what is written is the scene as it was before play.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Save {
    /// Save this open scene or prefab rather than the current one.
    pub path: Option<String>,
    /// Save every open scene and prefab that has edits.
    #[serde(default)]
    pub all: bool,
    /// Replace the file whatever it now holds.
    #[serde(default)]
    pub overwrite: bool,
}

impl Command<Workspace> for Save {
    const NAME: &'static str = "scene.save";
    const ACCESS: Access = Access::Write;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let path = workspace.document_path(self.path.as_ref().unwrap_or(&workspace.current))?;
        let saved =
            if self.all { workspace.save_all() } else { workspace.save_document(&path, self.overwrite) };
        workspace.templates.clear();
        if workspace.role == Role::Editor
            && workspace.files.as_ref().is_some_and(|files| files.problem_with(&path).is_some())
        {
            workspace.files = None;
        }
        saved.map(|()| Done {})
    }
}

impl Workspace {
    pub(crate) fn save_document(&mut self, path: &str, overwrite: bool) -> Result<()> {
        self.load(path)?;
        self.documents.get_mut(path).map_or(Ok(()), |document| document.save(overwrite, &mut self.log))
    }
}

/// Write the scene as it now is to a new file, and work on that one. The old file is left as it was saved.
#[derive(Deserialize, JsonSchema)]
pub struct SaveAs {
    /// Where in the project. It must not exist.
    pub path: String,
}

impl Command<Workspace> for SaveAs {
    const NAME: &'static str = "scene.save_as";
    const ACCESS: Access = Access::Write;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("save under another name")?;
        let (old, scene) = (workspace.current.clone(), workspace.scene()?.snapshot());
        workspace.refuse_over_dead_editor(&old)?;
        let path = workspace.free_document_path(&self.path)?;
        let mut regions = Regions::read(&workspace.project.absolute(&path)?)?;
        regions.write(regions.outdated(&scene))?;
        workspace.create_document(&path, &write_scene(&scene))?;
        Close { path: Some(old), discard: true }.run(workspace)
    }
}

/// Go back to what the scene's file holds, as one undo step.
#[derive(Deserialize, JsonSchema)]
pub struct Revert {}

impl Command<Workspace> for Revert {
    const NAME: &'static str = "scene.revert";
    const ACCESS: Access = Access::Write;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("revert")?;
        workspace.current_document()?;
        workspace.templates.clear();
        let document = workspace.documents.get_mut(&workspace.current);
        document.map_or(Ok(()), |document| document.revert(&mut workspace.log)).map(|()| Done {})
    }
}

/// Delete every object, as one undo step.
#[derive(Deserialize, JsonSchema)]
pub struct Clear {}

impl Command<Workspace> for Clear {
    const NAME: &'static str = "scene.clear";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            transaction.label("Clear the scene");
            let roots: Vec<_> = transaction.scene().children(None).collect();
            tree_edits::delete(transaction, &roots).map(|()| Done {})
        })
    }
}

/// Count the objects, and the triangles and bounds of the active ones. Placeholders count as no geometry.
#[derive(Deserialize, JsonSchema)]
pub struct Stats {}

#[derive(Serialize)]
pub struct Statistics {
    objects: usize,
    triangles: usize,
    bounds: Value,
}

impl Command<Workspace> for Stats {
    const NAME: &'static str = "scene.stats";
    const ACCESS: Access = Access::Read;
    type Output = Statistics;

    fn run(self, workspace: &mut Workspace) -> Result<Statistics> {
        let assets = workspace.assets.clone();
        let scene = workspace.scene()?;
        let active = || scene.iter::<Model>().filter(|&(object, _)| scene.is_enabled(object));
        assets.preload(active().map(|(_, model)| model.source.as_str()));
        let (mut triangles, mut bounds) = (0, Aabb::EMPTY);
        for (object, model) in active().map(|(object, model)| (object, assets.model(model.source.as_str()))) {
            if model.problem.is_none() {
                triangles += model.triangle_count;
                bounds = bounds.union(model.tight_bounds(&scene.world(object)));
            }
        }
        for (id, shape) in diorama_shapes::Shapes::of(scene).iter() {
            let (own_triangles, own_bounds) = shape.measure(&scene.world(id.object), &assets);
            (triangles, bounds) = (triangles + own_triangles, bounds.union(own_bounds));
        }
        let corners =
            || serde_json::json!({ "min": json::to_value(&bounds.min), "max": json::to_value(&bounds.max) });
        Ok(Statistics {
            objects: scene.len(),
            triangles,
            bounds: if bounds.is_empty() { Value::Null } else { corners() },
        })
    }
}
