//! Finds the files that a model refers to, and points the model at their copies.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use diorama_assets::{AssetError, gltf, paths, read_file};

use crate::plan::Plan;

pub(crate) struct Referenced {
    uri: String,
    /// The path from the model's folder that the URI was taken to mean.
    relative: String,
    /// Where it was found.
    pub file: Option<PathBuf>,
    bytes: Option<Vec<u8>>,
}

/// Fails on a buffer that cannot be read. An image that cannot is only left without bytes.
pub(crate) fn read(model_file: &Path, model: &[u8]) -> Result<Vec<Referenced>, AssetError> {
    let folder = model_file.parent().unwrap_or(Path::new(""));
    let read_one = |gltf::Reference { uri, is_image }| {
        let mut spellings = paths::spellings(&uri);
        if spellings.is_empty() {
            // An absolute path belongs to the artist's machine, but the file is often beside the model.
            spellings = paths::spellings(uri.rsplit(['/', '\\', ':']).next().unwrap_or_default());
        }
        let found = spellings.iter().find(|relative| folder.join(relative).is_file());
        let file = found.map(|relative| folder.join(relative));
        let relative = found.or(spellings.first()).cloned().unwrap_or_default();
        let bytes = match file.as_deref().map_or(Err(AssetError::Missing), read_file) {
            // A model must not be able to pull any file into a project by calling it a texture.
            Ok(bytes) if is_image => image::guess_format(&bytes).is_ok().then_some(bytes),
            Ok(bytes) => Some(bytes),
            Err(_) if is_image => None,
            Err(cause) => return Err(AssetError::Needs { path: relative, cause: Box::new(cause) }),
        };
        Ok(Referenced { uri, relative, file, bytes })
    };
    gltf::references(model)?.into_iter().map(read_one).collect()
}

/// Adds the files to `plan`. Gives the model back unchanged, unless one of them had to move.
pub(crate) fn place(
    references: Vec<Referenced>,
    model: Vec<u8>,
    plan: &mut Plan,
) -> Result<Vec<u8>, AssetError> {
    let mut new_uris = HashMap::new();
    for Referenced { uri, relative, bytes, .. } in references {
        // What was above the model's folder comes down into it.
        let names: Vec<_> = relative.split('/').filter(|name| !matches!(*name, "" | "." | "..")).collect();
        let wanted = if names.is_empty() { "unnamed".into() } else { names.join("/") };
        let placed = plan.add(&wanted, bytes);
        if paths::spellings(&uri).first().and_then(|meant| paths::normalize(meant)).as_ref() != Some(&placed)
        {
            new_uris.insert(uri, paths::to_uri(&placed));
        }
    }
    if new_uris.is_empty() { Ok(model) } else { gltf::replace_uris(&model, |uri| new_uris.get(uri).cloned()) }
}
