//! Gets a model that cannot be read directly as a GLB whose URIs lead exactly to its images.

use crate::formats::{extension, is_foreign};
use crate::gltf::{self, Files};
use crate::settings::ImportSettings;
use crate::{AssetError, Progress, links, paths};

/// An exported game holds each converted model under its project path plus this.
pub const CONVERTED_SUFFIX: &str = ".converted.glb";

/// Turns other formats into GLB. The result depends on the bytes alone: it reads no other file.
pub trait Converter: Send + Sync {
    /// `format` is the model's extension, and the first of `files` is the model. For `obj` the second is its
    /// materials. For `gltf`, which asks for Draco to be decoded, they are its JSON and then each buffer.
    ///
    /// Except for `gltf`, the URI of an image in the result is its name in the model, percent-encoded.
    fn convert(&self, format: &str, files: &[&[u8]], progress: &Progress) -> Result<Vec<u8>, AssetError>;
}

pub(crate) fn run(
    converter: Option<&dyn Converter>,
    format: &str,
    files: &[&[u8]],
    progress: &Progress,
) -> Result<Vec<u8>, AssetError> {
    let what = if format == "gltf" { gltf::DRACO.into() } else { format.to_uppercase() };
    let converter =
        converter.ok_or_else(|| AssetError::Unsupported(format!("only the editor reads {what}")))?;
    gltf::refuse_stand_ins(files[0])?;
    converter.convert(format, files, progress)
}

/// `None` for a model that needs no conversion.
pub(crate) fn to_glb(
    path: &str,
    bytes: &[u8],
    settings: &ImportSettings,
    files: &mut Files,
) -> Result<Option<Vec<u8>>, AssetError> {
    let format = extension(path);
    let mut targets = Vec::new();
    let glb = if format == "obj" {
        let materials = materials(path, bytes, settings, files, &mut targets)?;
        run(files.converter, &format, &[bytes, &materials], files.progress)?
    } else if is_foreign(path) {
        run(files.converter, &format, &[bytes], files.progress)?
    } else if let Some(parts) = gltf::draco_parts(bytes, files)? {
        run(files.converter, "gltf", &parts.iter().map(Vec::as_slice).collect::<Vec<_>>(), files.progress)?
    } else {
        return Ok(None);
    };
    let mut exact = |uri: &str| {
        let target = match &*format {
            "obj" => targets.get(uri.strip_suffix(".image")?.parse::<usize>().ok()?)?.clone(),
            _ if is_foreign(path) => files.find(path, settings, &links::name_in(uri)),
            _ => files.find(path, settings, uri),
        };
        Some(paths::to_uri(&paths::relative(path, &target?)))
    };
    gltf::replace_uris(&glb, &mut exact).map(Some)
}

/// All of an OBJ's libraries as one, in which image number N is called `N.image`. That spares the converter
/// the names, and keeps its cache valid when images move.
fn materials(
    path: &str,
    model: &[u8],
    settings: &ImportSettings,
    files: &mut Files,
    targets: &mut Vec<Option<String>>,
) -> Result<Vec<u8>, AssetError> {
    let mut text = b"# materials\n".to_vec();
    for name in links::names(path, model, None, files.progress)? {
        let library = files.find(path, settings, &name.uri);
        let bytes = library.as_ref().ok_or(AssetError::Outside).and_then(|library| files.read(library));
        let library = library.unwrap_or(name.uri);
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(cause) => {
                files.warn(
                    &library,
                    format!("Cannot load the materials {library}: {cause}. {}", cause.advice()),
                );
                continue;
            }
        };
        let settings = files.settings(&library);
        let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes);
        text.extend(links::replace_wavefront(bytes, true, |name| {
            targets.push(files.find(&library, &settings, name));
            Some(format!("{}.image", targets.len() - 1))
        }));
        text.push(b'\n');
        AssetError::check_limit(text.len() >> 20, (crate::limits::FILE_BYTES >> 20) as usize, "MiB")?;
    }
    Ok(text)
}
