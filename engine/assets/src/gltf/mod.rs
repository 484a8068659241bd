//! glTF 2.0 and GLB.
//!
//! The `gltf` crate supplies the JSON types. Its validation and readers can panic and assume `f32`,
//! so every index and range is checked here, and all numbers are read through one function.

mod accessors;
mod container;
mod deform;
mod files;
mod materials;
mod nodes;
mod primitive;

use gltf::json::{Index, Root, root::Get};

pub use container::{Reference, references, replace_uris};
pub(crate) use files::Files;

use crate::{AssetError, ModelAsset};

const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(crate) fn load(path: &str, files: &mut Files) -> Result<ModelAsset, AssetError> {
    let bytes = files.model(path)?;
    let container = container::Container::open(&bytes)?;
    let root = container.root()?;
    let buffers = accessors::Buffers::load(&root, container.binary.as_deref(), files)?;
    let (parts, used_materials) = nodes::parts(&root, &buffers)?;
    if parts.is_empty() {
        files.warn(path, format!("The model {path} has no mesh in its default scene, so nothing is drawn."));
    } else if parts.iter().any(|part| part.mesh.triangle_count() == 0) {
        files.warn(path, format!("The model {path} has points or lines, which are not drawn."));
    }
    let regions = materials::regions(&root, &used_materials, &buffers, files)?;
    let mut model = ModelAsset::new(parts, regions);
    if !model.parts.is_empty() && !model.bounds.is_finite() {
        return Err(AssetError::damaged("its vertices are out of range"));
    }
    model.files = files.read.clone();
    model.warnings = files.notices.iter().map(|notice| notice.message.clone()).collect();
    Ok(model)
}

/// The entry that `index` names, where `kind` is what to call it in an error.
fn entry<'a, T>(root: &'a Root, index: Index<T>, kind: &str) -> Result<&'a T, AssetError>
where
    Root: Get<T>,
{
    let number = index.value();
    root.get(index).ok_or_else(|| AssetError::Damaged(format!("{kind} {number} does not exist")))
}
