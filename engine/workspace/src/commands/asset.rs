//! Placing assets, listing them, and sending objects out as GLB.

use std::{path::PathBuf, sync::Arc};

use diorama_assets::{Progress, settings::GeneratedCollider};
use diorama_components::{AudioSource, Collider, ColliderShape, Model};
use diorama_diagnostics::{Event, Level};
use diorama_files::Kind;
use diorama_project::{FileError, PREFAB_SUFFIX, SETTINGS_FILE, display_name, write_atomically};
use diorama_scene::{Body, Link, Transform};
use glam::Vec3;

pub use super::importing::{Import, ImportAll, Imported, ImportedAll};
use super::{Made, component::asset_path, prelude::*};
use crate::{
    Job,
    names::{NameSource, find_optional, find_outermost},
    tree_edits,
};

pub(super) fn register(table: &mut Table) {
    table.add::<Import>().add::<ImportAll>().add::<Place>().add::<List>().add::<Export>();
}

/// Put a model, an instance of a prefab, or a Quake or Tiled map in the scene. An image or a sheet becomes a sprite,
/// and a sound an audio source.
#[derive(Deserialize, JsonSchema)]
pub struct Place {
    /// Its path in the project, or a built-in shape such as builtin:cube.
    pub path: String,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
    /// Where, relative to its parent.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub position: Option<Vec3>,
    /// Turn it by this quaternion, or by three degrees about its parent's X, then Y, then Z.
    #[schemars(length(min = 3, max = 4), extend("format" = "rotation"))]
    pub rotation: Option<Vec<f64>>,
}

impl Command<Workspace> for Place {
    const NAME: &'static str = "asset.place";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let path = asset_path(workspace, &self.path)?;
        let turn = super::arrange::rotation(self.rotation.as_deref())?.as_quat();
        if diorama_import::quake::is_map(&path) {
            let transform = Transform { rotation: turn, ..Transform::at(self.position.unwrap_or_default()) };
            let place = super::map::Place { path, parent: self.parent, transform, ..Default::default() };
            return place.run(workspace).map(|placed| Made { id: placed.id });
        }
        let mut body = Body::named(diorama_assets::paths::split_node(&path).1.unwrap_or(display_name(&path)));
        let (mut prefab, mut tiled_map) = (None, None);
        if path.ends_with(PREFAB_SUFFIX) {
            let source = workspace.prefab_to_place(&path)?.map_err(refuse)?;
            body.name = source.prefab_root().map_or(body.name, |root| source.name(root).into());
            body.link = Some(Arc::new(Link::to(path.as_str().into())));
            prefab = Some(source);
        } else if Kind::of(&path) == Kind::Sound {
            let source = AudioSource { clip: Some(path.as_str().into()), ..AudioSource::default() };
            body.set(diorama_components::registry().value(source));
        } else if !workspace.dress_flat(&path, &mut body, &mut tiled_map)? {
            let (model, registry) = (workspace.assets.model(&path), diorama_components::registry());
            model.problem.as_ref().map_or(Ok(()), |problem| Err(refuse(problem)))?;
            body.set(registry.value(Model { source: path.as_str().into() }));
            if let Some(shape) = collider_shape(model.collider) {
                body.set(registry.value(Collider { shape, ..Collider::default() }));
            }
        }

        workspace.edit(|transaction| {
            if let Some(prefab) = prefab {
                transaction.supply_prefab(&path.as_str().into(), Ok(prefab));
            }
            let parent = find_optional(transaction.scene(), &self.parent)?;
            body.name = NameSource::default().unique(transaction.scene(), parent, &body.name).into();
            transaction.label(format!("Place {}", body.name));
            let id = tree_edits::create(transaction, parent, body)?;
            if let Some(map) = tiled_map {
                map.fill(transaction, id)?;
                map.write_sheets(transaction);
            }
            if self.position.is_some() || self.rotation.is_some() {
                let placed = tree_edits::handle_of(transaction.scene(), id)?;
                let old = *transaction.scene().transform(placed);
                let (position, rotation) = (self.position.unwrap_or(old.position), turn * old.rotation);
                tree_edits::set_transform(transaction, placed, Transform { position, rotation, ..old })?;
            }
            Ok(Made { id })
        })
    }
}

fn collider_shape(generated: GeneratedCollider) -> Option<ColliderShape> {
    Some(match generated {
        GeneratedCollider::None => return None,
        GeneratedCollider::Box => ColliderShape::Box,
        GeneratedCollider::Sphere => ColliderShape::Sphere,
        GeneratedCollider::Capsule => ColliderShape::Capsule,
        GeneratedCollider::Convex => ColliderShape::Convex,
        GeneratedCollider::Mesh => ColliderShape::Mesh,
    })
}

/// List the project's files.
#[derive(Default, Deserialize, JsonSchema)]
pub struct List {
    /// Only those below this folder.
    pub folder: Option<String>,
    /// Only those of this kind. Folders are listed only when asked for.
    pub kind: Option<Kind>,
    /// Only those with each of these words in their name.
    pub search: Option<String>,
}

#[derive(Serialize)]
pub struct Paths {
    pub paths: Vec<String>,
}

impl Command<Workspace> for List {
    const NAME: &'static str = "asset.list";
    const ACCESS: Access = Access::Read;
    type Output = Paths;

    fn run(self, workspace: &mut Workspace) -> Result<Paths> {
        let folder = workspace.folder_path(self.folder.as_deref().unwrap_or_default())?;
        let listing = workspace.fresh_listing();
        if !listing.is_folder(&folder) {
            return Err(FileError::new(folder, "there is no such folder").into());
        }
        let mut found = listing.search(&folder, self.search.as_deref().unwrap_or_default(), self.kind);
        found.retain(|it| it.path != SETTINGS_FILE && (self.kind.is_some() || it.kind != Kind::Folder));
        let mut paths: Vec<String> = found.into_iter().map(|entry| entry.path.clone()).collect();
        paths.sort();
        Ok(Paths { paths })
    }
}

/// Write objects, where they are in the world, as one GLB file with their materials, lights and cameras.
#[derive(Deserialize, JsonSchema)]
pub struct Export {
    /// The file to write, relative to the working directory and ending in .glb.
    #[schemars(extend("outside" = true))]
    pub out: PathBuf,
    /// These, with their descendants; the whole scene if left out. Inactive objects are left out.
    #[serde(default)]
    pub objects: Vec<ObjectName>,
}

#[derive(Serialize)]
pub struct Exported {
    pub objects: usize,
    pub warnings: Vec<String>,
}

impl Export {
    pub fn job(self, workspace: &mut Workspace) -> Result<Job<Exported>> {
        let progress = workspace.progress.clone();
        self.job_until(workspace, progress)
    }

    /// Cancelling `progress` leaves `out` as it was.
    pub fn job_until(self, workspace: &mut Workspace, progress: Progress) -> Result<Job<Exported>> {
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) {
            return Err(FileError::new(self.out, "its name must end in .glb").into());
        }
        let (scene, assets) = (workspace.scene()?.snapshot(), workspace.assets.clone());
        let roots = match self.objects.is_empty() {
            true => scene.children(None).collect(),
            false => find_outermost(&scene, &self.objects)?,
        };
        Ok(workspace.jobs.add(progress, move |progress| {
            let glb = diorama_export::export_glb_until(&scene, &roots, &assets, progress);
            if progress.is_cancelled() {
                return Err(refuse(diorama_export::ExportError::Cancelled));
            }
            let glb = glb.map_err(|cause| FileError::new(&self.out, cause))?;
            write_atomically(&self.out, &glb.bytes)?;
            let events =
                glb.warnings.iter().map(|it| Event::new(Level::Warning, "export.incomplete", it)).collect();
            Ok((Exported { objects: glb.objects, warnings: glb.warnings }, events))
        }))
    }
}

impl Command<Workspace> for Export {
    const NAME: &'static str = "asset.export";
    const ACCESS: Access = Access::Read;
    type Output = Exported;

    fn run(self, workspace: &mut Workspace) -> Result<Exported> {
        self.start(workspace)?.finish(workspace)
    }

    fn start(self, workspace: &mut Workspace) -> Result<Started<Workspace, Exported>> {
        Ok(Started::slow(self.job(workspace)?, Workspace::finish_job))
    }
}
