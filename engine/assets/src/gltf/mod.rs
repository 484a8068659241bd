//! glTF 2.0 and GLB.
//!
//! The `gltf` crate supplies the JSON types. Its validation and readers can panic and assume `f32`,
//! so every index and range is checked here, and all numbers are read through one function.

mod accessors;
mod attachments;
mod clips;
mod container;
mod deform;
mod files;
mod marks;
mod materials;
mod meshopt;
mod nodes;
mod primitive;
mod rigging;
mod writer;

use std::sync::Arc;

use gltf::json::{Index, Root, root::Get};

pub use container::{Reference, references, replace_uris};
pub(crate) use container::{read_glb_json, refuse_stand_ins};
pub(crate) use files::Files;
pub use writer::Writer;

use crate::rig::Rig;
use crate::{AssetError, ModelAsset};

pub const DRACO: &str = "KHR_draco_mesh_compression";
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const WEBP: &str = "EXT_texture_webp";

const SUPPORTED_EXTENSIONS: [&str; 10] = [
    DRACO,
    SPECULAR_GLOSSINESS,
    WEBP,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(crate) fn load(path: &str, bytes: &[u8], files: &mut Files) -> Result<ModelAsset, AssetError> {
    let container = container::Container::open(bytes)?;
    let root = container.root()?;
    let buffers = accessors::Buffers::load(&root, &container, files)?;
    let (mut parts, nodes, used_materials, rigging) = nodes::parts(&root, &container.json, &buffers)?;
    let rig = rigging.map(|rigging| {
        let warn = |clip: &str, cause: &str| {
            files.warn(path, format!("The clip {clip} of {path} is incomplete: {cause}."))
        };
        Arc::new(Rig { clips: clips::read(&root, &buffers, &rigging, warn), ..rigging.rig })
    });
    if parts.is_empty() {
        files.warn(path, format!("The model {path} has no mesh in its default scene, so nothing is drawn."));
    }
    let mut regions = materials::regions(&root, &used_materials, &buffers, files)?;
    marks::turn_lighting_off(&mut parts, &mut regions);
    Ok(ModelAsset { nodes, rig, ..ModelAsset::new(parts, regions) })
}

/// For a file that cannot be read without decoding Draco: its JSON, and then each of its buffers.
pub(crate) fn draco_parts(bytes: &[u8], files: &mut Files) -> Result<Option<Vec<Vec<u8>>>, AssetError> {
    if memchr::memmem::find(container::json_text(bytes)?, DRACO.as_bytes()).is_none() {
        return Ok(None);
    }
    let container = container::Container::open(bytes)?;
    if !container.json["extensionsRequired"].as_array().is_some_and(|all| all.iter().any(|it| it == DRACO)) {
        return Ok(None);
    }
    let root = container.root()?;
    let buffers = accessors::Buffers::load(&root, &container, files)?.data;
    let json = container.json.to_string().into_bytes();
    Ok(Some(std::iter::once(json).chain(buffers.into_iter().map(Into::into)).collect()))
}

/// The entry that `index` names, where `kind` is what to call it in an error.
fn entry<'a, T>(root: &'a Root, index: Index<T>, kind: &str) -> Result<&'a T, AssetError>
where
    Root: Get<T>,
{
    let number = index.value();
    root.get(index).ok_or_else(|| AssetError::Damaged(format!("{kind} {number} does not exist")))
}
