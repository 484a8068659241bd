use std::{path::PathBuf, sync::Arc};

use diorama_components::Model;
use diorama_diagnostics::{Event, Level};
use diorama_project::{PREFAB_SUFFIX, SETTINGS_FILE, display_name};
use diorama_scene::{Body, Link, Transform};
use glam::Vec3;

use super::{Made, component::asset_path, prelude::*};
use crate::{
    Job,
    names::{NameSource, find_optional},
    tree_edits,
};

pub(super) fn register(table: &mut Table) {
    table.add::<Import>().add::<Place>().add::<List>();
}

/// Copy a model or an image, and all that it refers to, into the project. Nothing is overwritten.
#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// The file, relative to the working directory.
    pub source: PathBuf,
    /// The project's folder to put it in; assets if left out.
    pub into: Option<String>,
}

#[derive(Serialize)]
pub struct Imported {
    pub path: String,
    pub copied: Vec<String>,
    pub warnings: Vec<String>,
}

impl Import {
    pub fn job(self, workspace: &Workspace) -> Job<Imported> {
        let (root, assets) = (workspace.project.root().to_owned(), workspace.assets.clone());
        Box::new(move || {
            let imported =
                diorama_import::import_model(&self.source, &root, self.into.as_deref().unwrap_or("assets"));
            let diorama_import::Imported { path, copied, warnings } = imported.map_err(refuse)?;
            copied.iter().for_each(|file| assets.forget(file));
            let events = warnings
                .iter()
                .map(|warning| Event::new(Level::Warning, "assets.incomplete", warning).in_file(&path));
            let events = events.collect();
            Ok((Imported { path, copied, warnings }, events))
        })
    }
}

impl Command<Workspace> for Import {
    const NAME: &'static str = "asset.import";
    const ACCESS: Access = Access::Write;
    type Output = Imported;

    fn run(self, workspace: &mut Workspace) -> Result<Imported> {
        workspace.finish_job(self.job(workspace)())
    }
}

/// Put a model or an instance of a prefab in the scene.
#[derive(Deserialize, JsonSchema)]
pub struct Place {
    /// Its path in the project, or a built-in shape such as builtin:cube.
    pub path: String,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
    /// Where, relative to its parent.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub position: Option<Vec3>,
}

impl Command<Workspace> for Place {
    const NAME: &'static str = "asset.place";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let path = asset_path(workspace, &self.path)?;
        let mut body = Body::named(display_name(&path));
        let mut prefab = None;
        if path.ends_with(PREFAB_SUFFIX) {
            let source = workspace.prefab_to_place(&path)?.map_err(refuse)?;
            body.name = source.prefab_root().map_or(body.name, |root| source.name(root).into());
            body.link = Some(Arc::new(Link::to(path.as_str().into())));
            prefab = Some(source);
        } else if let Some(problem) = &workspace.assets.model(&path).problem {
            return Err(refuse(problem));
        } else {
            body.set(diorama_components::registry().value(Model { source: path.as_str().into() }));
        }

        workspace.edit(|transaction| {
            if let Some(prefab) = prefab {
                transaction.supply_prefab(&path.as_str().into(), Ok(prefab));
            }
            let parent = find_optional(transaction.scene(), &self.parent)?;
            body.name = NameSource::default().unique(transaction.scene(), parent, &body.name).into();
            transaction.label(format!("Place {}", body.name));
            let id = tree_edits::create(transaction, parent, body)?;
            if let Some(position) = self.position {
                let placed = tree_edits::handle_of(transaction.scene(), id)?;
                tree_edits::set_transform(
                    transaction,
                    placed,
                    Transform { position, ..*transaction.scene().transform(placed) },
                )?;
            }
            Ok(Made { id })
        })
    }
}

/// List the project's files.
#[derive(Deserialize, JsonSchema)]
pub struct List {}

#[derive(Serialize)]
pub struct Paths {
    paths: Vec<String>,
}

impl Command<Workspace> for List {
    const NAME: &'static str = "asset.list";
    const ACCESS: Access = Access::Read;
    type Output = Paths;

    fn run(self, workspace: &mut Workspace) -> Result<Paths> {
        Ok(Paths {
            paths: workspace.project.files().into_iter().filter(|path| path != SETTINGS_FILE).collect(),
        })
    }
}
