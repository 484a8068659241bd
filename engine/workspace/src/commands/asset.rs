//! Bringing assets in, placing them, listing them, and sending objects out as GLB.

use std::{path::PathBuf, sync::Arc};

use diorama_assets::{Assets, Progress, settings::GeneratedCollider};
use diorama_components::{AudioSource, Collider, ColliderShape, Model};
use diorama_diagnostics::{Event, Level};
use diorama_files::Kind;
use diorama_import::{Failure, Importer};
use diorama_project::{FileError, PREFAB_SUFFIX, SETTINGS_FILE, display_name, write_atomically};
use diorama_scene::{Body, Link, Transform};
use glam::Vec3;

use super::{Made, component::asset_path, prelude::*};
use crate::{
    Job,
    names::{NameSource, find_optional, find_outermost},
    tree_edits,
};

pub(super) fn register(table: &mut Table) {
    table.add::<Import>().add::<ImportAll>().add::<Place>().add::<List>().add::<Export>();
}

/// Copy a model, an image, a sound or a map with all that it refers to, or a folder, into the project. Nothing is overwritten,
/// except that a Tiled map or an Aseprite sheet updates its own earlier copy.
#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// The file or folder, relative to the working directory.
    #[schemars(extend("outside" = true))]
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
        let all = ImportAll { sources: vec![self.source], into: self.into }
            .job(workspace, workspace.progress.clone());
        Box::new(move || {
            let (ImportedAll { mut imported, failures }, events) = all()?;
            let mut only = imported.pop().ok_or_else(|| refuse(failures.join(" ")))?;
            only.warnings.extend(failures);
            Ok((only, events))
        })
    }
}

impl Command<Workspace> for Import {
    const NAME: &'static str = "asset.import";
    const ACCESS: Access = Access::Write;
    type Output = Imported;

    fn run(self, workspace: &mut Workspace) -> Result<Imported> {
        let imported = workspace.finish_job(self.job(workspace)())?;
        workspace.update_imported_maps([&imported.path].into_iter()).map(|()| imported)
    }
}

/// Import several files and folders. One that fails does not stop the rest.
#[derive(Deserialize, JsonSchema)]
pub struct ImportAll {
    /// The files and folders, relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub sources: Vec<PathBuf>,
    /// The project's folder to put them in; assets if left out.
    pub into: Option<String>,
}

#[derive(Serialize)]
pub struct ImportedAll {
    pub imported: Vec<Imported>,
    pub failures: Vec<String>,
}

impl ImportAll {
    /// Cancelling `progress` keeps what is already in.
    pub fn job(self, workspace: &Workspace, progress: Progress) -> Job<ImportedAll> {
        let assets = workspace.assets.clone();
        let (project_root, converter) = (workspace.project.root().to_owned(), assets.converter().cloned());
        Box::new(move || {
            let importer = Importer { project_root, converter, progress };
            let (imported, failures) =
                importer.all(&self.sources, self.into.as_deref().unwrap_or("assets")).map_err(refuse)?;
            Ok(report(imported, failures, &assets))
        })
    }
}

fn report(
    imported: Vec<diorama_import::Imported>,
    failures: Vec<Failure>,
    assets: &Assets,
) -> (ImportedAll, Vec<Event>) {
    let copied: rustc_hash::FxHashSet<&str> =
        imported.iter().flat_map(|it| &it.copied).map(String::as_str).collect();
    assets.forget_where(|file| copied.contains(file));
    let failures: Vec<String> = failures.iter().map(|failure| failure.error.to_string()).collect();
    let mut events: Vec<_> =
        failures.iter().map(|it| Event::new(Level::Error, "assets.not_imported", it)).collect();
    let imported = imported.into_iter().map(|diorama_import::Imported { path, copied, warnings }| {
        events.extend(
            warnings.iter().map(|it| Event::new(Level::Warning, "assets.incomplete", it).in_file(&path)),
        );
        Imported { path, copied, warnings }
    });
    (ImportedAll { imported: imported.collect(), failures }, events)
}

impl Command<Workspace> for ImportAll {
    const NAME: &'static str = "asset.import_all";
    const ACCESS: Access = Access::Write;
    type Output = ImportedAll;

    fn run(self, workspace: &mut Workspace) -> Result<ImportedAll> {
        let all = workspace.finish_job(self.job(workspace, workspace.progress.clone())())?;
        workspace.update_imported_maps(all.imported.iter().map(|it| &it.path)).map(|()| all)
    }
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
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) {
            return Err(FileError::new(self.out, "its name must end in .glb").into());
        }
        let (scene, assets) = (workspace.scene()?.snapshot(), workspace.assets.clone());
        let roots = match self.objects.is_empty() {
            true => scene.children(None).collect(),
            false => find_outermost(&scene, &self.objects)?,
        };
        Ok(Box::new(move || {
            let glb = diorama_export::export_glb(&scene, &roots, &assets);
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
        let outcome = self.job(workspace)?();
        workspace.finish_job(outcome)
    }
}
