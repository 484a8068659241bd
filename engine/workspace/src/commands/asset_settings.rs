//! Looking at an asset, and changing its import settings or, for a material, its fields.

use diorama_assets::{
    AssetError, Assets,
    data::DataKind,
    paths,
    settings::{self, ImportSettings},
};
use diorama_commands::FileChange;
use diorama_files::Kind;
use diorama_project::FileError;
use diorama_scene::{Field, FieldKind, Reference, json};
use diorama_tiles::{SHEET_SUFFIX, Sheet};
use serde_json::{Value, json};

use super::prelude::*;

pub(super) fn register(table: &mut Table) {
    table.add::<Info>().add::<Set>().add::<Reload>();
}

/// The fields of an asset that `asset.set` changes.
pub struct Described {
    pub shape: Field,
    pub values: Value,
    pub defaults: Value,
}

/// `None` for a kind of file that has no such fields.
pub fn describe(assets: &Assets, path: &str) -> Result<Option<Described>> {
    let (mut shape, values, defaults) = match Kind::of(path) {
        _ if let Some(kind) = DataKind::of_path(path) => {
            let values = assets.source().read(path).and_then(|bytes| (kind.parse)(&bytes));
            (kind.shape.clone(), values.map_err(|cause| FileError::new(path, cause))?, kind.defaults.clone())
        }
        _ if path.ends_with(SHEET_SUFFIX) => {
            let sheet = assets.source().read(path).and_then(|bytes| Sheet::parse(&bytes));
            let values = json::to_value(&sheet.map_err(|cause| FileError::new(path, cause))?);
            (Field::of::<Sheet>("sheet"), values, json::to_value(&Sheet::default()))
        }
        Kind::Model | Kind::Image => {
            let settings = ImportSettings::read(assets.source(), path);
            let values =
                json::to_value(&settings.map_err(|cause| FileError::new(settings::path_for(path), cause))?);
            (Field::of::<ImportSettings>("settings"), values, json::to_value(&ImportSettings::default()))
        }
        _ => return Ok(None),
    };
    if let (Kind::Image, FieldKind::Struct(fields)) = (Kind::of(path), &mut shape.kind) {
        fields.retain(|field| field.name == "filtering");
    }
    let shown =
        |all: Value| shape.fields().iter().map(|it| (it.name.clone(), all[&it.name].clone())).collect();
    Ok(Some(Described { values: shown(values), defaults: shown(defaults), shape }))
}

fn existing_file(workspace: &Workspace, path: &str) -> Result<String> {
    let path = workspace.project.relative(path)?;
    if !workspace.assets.source().exists(&path) {
        return Err(FileError::new(path, "there is no such file").into());
    }
    Ok(path)
}

/// Describe a file: its kind, size and settings, a model's triangles, size, regions, nodes and clips, an image's pixels.
#[derive(Deserialize, JsonSchema)]
pub struct Info {
    /// Its path in the project.
    pub path: String,
}

impl Command<Workspace> for Info {
    const NAME: &'static str = "asset.info";
    const ACCESS: Access = Access::Read;
    type Output = Value;

    fn run(self, workspace: &mut Workspace) -> Result<Value> {
        let (path, assets) = (existing_file(workspace, &self.path)?, &workspace.assets);
        let bytes = workspace.project.absolute(&path)?.metadata().map_or(0, |about| about.len());
        let mut info = json!({"kind": Kind::of(&path), "bytes": bytes});
        if let Some(described) = describe(assets, &path)? {
            info["settings"] = described.values;
        }
        let more = match Kind::of(&path) {
            Kind::Model => {
                let model = assets.model(&path);
                model.problem.as_ref().map_or(Ok(()), |problem| Err(refuse(problem)))?;
                json!({
                    "triangles": model.triangle_count,
                    "size": json::to_value(&(!model.bounds.is_empty()).then(|| model.bounds.size())),
                    "regions": model.regions.iter().map(|region| &region.name).collect::<Vec<_>>(),
                    "nodes": model.nodes.iter().map(|node| &node.name).collect::<Vec<_>>(),
                    "clips": model.rig.iter().flat_map(|rig| &rig.clips).map(|clip| &clip.name).collect::<Vec<_>>(),
                    "files": model.files,
                })
            }
            Kind::Image => {
                let image =
                    assets.source().read(&path).and_then(|bytes| diorama_assets::decode_image(&bytes));
                let image = image.map_err(|cause| FileError::new(&path, cause))?;
                json!({"width": image.width(), "height": image.height()})
            }
            _ if path.ends_with(SHEET_SUFFIX) => workspace
                .with_atlas(&path, |atlas| json!({"frames": atlas.ids().count(), "grid": atlas.grid}))?,
            _ => json!({}),
        };
        json::apply_patch(&mut info, &more);
        Ok(info)
    }
}

/// Change the import settings of a model or an image, or the fields of a material, a sheet, a clip, a state
/// machine or a particle profile, as one undo step of the
/// current scene. Null gives a field its default.
#[derive(Deserialize, JsonSchema)]
pub struct Set {
    /// Its path in the project.
    pub path: String,
    /// The fields to change, with their values. asset.info lists them.
    pub values: json::Object,
}

impl Command<Workspace> for Set {
    const NAME: &'static str = "asset.set";
    // Not `Write`, which would end the step that a drag holds open.
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.refuse_during_play("change an asset")?;
        let asset = existing_file(workspace, &self.path)?;
        let Some(Described { shape, .. }) = describe(&workspace.assets, &asset)? else {
            return Err(refuse(format!(
                "{asset} has no settings: only models, images, sheets, materials, clips, state machines and particle profiles do"
            )));
        };
        let mut patch = Value::from(self.values);
        shape.check(&shape.name, &patch)?;
        let mut outcome = Ok(());
        shape.visit_references(&mut patch, Reference::Asset, &mut |path| match workspace
            .project
            .relative(path)
        {
            Ok(relative) => *path = relative,
            Err(error) => outcome = Err(error),
        });
        outcome?;

        let data_kind = DataKind::of_path(&asset);
        let is_sheet = asset.ends_with(SHEET_SUFFIX);
        let path = if data_kind.is_some() || is_sheet { asset.clone() } else { settings::path_for(&asset) };
        let before = workspace.pending_text(&path)?;
        let bytes = before.as_ref().map(String::as_bytes);
        let after = match data_kind {
            Some(kind) => (kind.parse)(bytes.unwrap_or_default()).and_then(|mut value| {
                json::apply_patch(&mut value, &patch);
                (kind.to_text)(value).map(Some)
            }),
            None if is_sheet => patched(bytes.map(Sheet::parse), &patch).map(|it| Some(it.to_text())),
            None => patched(bytes.map(ImportSettings::parse), &patch).map(|it| it.to_text()),
        };
        let after = after.map_err(|cause| FileError::new(&path, cause))?;
        workspace.edit(|transaction| {
            transaction.label(format!("Change {}", paths::name_of(&asset)));
            if after != before {
                transaction.change_file(FileChange { path, before, after });
            }
            Ok(Done {})
        })
    }
}

fn patched<T: Default + Serialize + serde::de::DeserializeOwned>(
    old: Option<std::result::Result<T, AssetError>>,
    patch: &Value,
) -> std::result::Result<T, AssetError> {
    let mut value = json::to_value(&old.transpose()?.unwrap_or_default());
    json::apply_patch(&mut value, patch);
    serde_json::from_value(value).map_err(|error| AssetError::Settings(error.to_string()))
}

/// Read assets from disk again. An editor does this by itself when their files change.
#[derive(Deserialize, JsonSchema)]
pub struct Reload {
    /// A file or folder of the project; everything if left out.
    pub path: Option<String>,
}

impl Command<Workspace> for Reload {
    const NAME: &'static str = "asset.reload";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let folder = workspace.folder_path(self.path.as_deref().unwrap_or_default())?;
        workspace.assets.forget_where(|file| paths::is_within(file, &folder));
        workspace.files = None;
        Ok(Done {})
    }
}
