//! The files that a model or a material library names: listing them, finding them, and renaming them.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use crate::formats::{extension, is_foreign};
use crate::gltf::{self, Reference};
use crate::settings::ImportSettings;
use crate::{AssetError, Converter, Progress, decode_name, paths, wavefront};

/// A name in a file of the project, and what it means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// As the file spells it.
    pub name: String,
    /// A project path: the file, or where it was first looked for. `None` for a place outside the project.
    pub target: Option<String>,
    pub is_found: bool,
}

enum Syntax {
    Gltf,
    Wavefront {
        is_library: bool,
    },
    Tiled,
    /// Only the converter can read it, and nothing can write it.
    Closed,
}

fn syntax(path: &str) -> Syntax {
    match &*extension(path) {
        "obj" => Syntax::Wavefront { is_library: false },
        "mtl" => Syntax::Wavefront { is_library: true },
        _ if crate::tiled::Kind::of_name(path).is_some() => Syntax::Tiled,
        _ if is_foreign(path) => Syntax::Closed,
        _ => Syntax::Gltf,
    }
}

/// The distinct names in `bytes`, which are those of a file called `path`.
pub fn names(
    path: &str,
    bytes: &[u8],
    converter: Option<&dyn Converter>,
    progress: &Progress,
) -> Result<Vec<Reference>, AssetError> {
    match syntax(path) {
        Syntax::Gltf => gltf::references(bytes),
        Syntax::Wavefront { is_library } => {
            let mut seen = FxHashSet::default();
            let names = wavefront::names(bytes, is_library).into_iter().map(|name| decode_name(&bytes[name]));
            let distinct = names.filter(|name| seen.insert(name.clone()));
            Ok(distinct.map(|uri| Reference { uri, is_image: is_library }).collect())
        }
        Syntax::Tiled => {
            let names: std::collections::BTreeSet<_> =
                crate::tiled::names(bytes)?.into_iter().map(|it| it.1).collect();
            Ok(names
                .into_iter()
                .map(|uri| Reference { is_image: crate::formats::is_image(&uri), uri })
                .collect())
        }
        Syntax::Closed if extension(path) == "stl" => Ok(Vec::new()),
        Syntax::Closed => {
            let glb = crate::convert::run(converter, &extension(path), &[bytes], progress)?;
            let named = |found: Reference| Reference { uri: name_in(&found.uri), ..found };
            Ok(gltf::references(&glb)?.into_iter().map(named).collect())
        }
    }
}

/// The name that a converter wrote as this URI.
pub(crate) fn name_in(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into_owned()
}

/// The paths from its folder that a name in `referrer` may mean, likeliest first.
pub fn places(referrer: &str, settings: &ImportSettings, name: &str) -> Vec<String> {
    if let Some(place) = settings.files.get(name) {
        return vec![place.clone()];
    }
    if matches!(syntax(referrer), Syntax::Gltf) {
        return paths::spellings(name);
    }
    let exact = (!paths::is_absolute(name)).then(|| name.replace('\\', "/"));
    exact.into_iter().chain(places_by_name(referrer, name)).collect()
}

/// Where exporters and downloads put a file whose path belongs to the artist's machine.
pub fn places_by_name(referrer: &str, name: &str) -> Vec<String> {
    let name = name.rsplit(['/', '\\', ':']).next().unwrap_or_default();
    let own = paths::name_of(referrer);
    let stem = own.rsplit_once('.').map_or(own, |(stem, _)| stem);
    if extension(referrer) == "obj" {
        return vec![name.into(), format!("{stem}.mtl")];
    }
    let folders = ["", &format!("{stem}.fbm/"), "textures/", "Textures/", "../textures/"];
    folders.iter().map(|folder| format!("{folder}{name}")).collect()
}

/// [`places`] as project paths, without those that are outside the project.
pub fn candidates(referrer: &str, settings: &ImportSettings, name: &str) -> Vec<String> {
    let inside = places(referrer, settings, name).into_iter().map(|place| paths::beside(referrer, &place));
    // A URI that leads out is refused, rather than read some other way.
    if matches!(syntax(referrer), Syntax::Gltf) {
        inside.map_while(|path| path).collect()
    } else {
        inside.flatten().collect()
    }
}

pub fn resolve(referrer: &str, settings: &ImportSettings, name: &str, exists: impl Fn(&str) -> bool) -> Link {
    let candidates = candidates(referrer, settings, name);
    let found = candidates.iter().find(|path| exists(path));
    Link { name: name.into(), is_found: found.is_some(), target: found.or(candidates.first()).cloned() }
}

/// Makes each name mean the path from the referrer's folder that it is paired with: in the file's bytes where
/// its format can be written, and otherwise in its settings. Gives the new bytes, if they changed.
pub fn redirect(
    referrer: &str,
    bytes: &[u8],
    settings: &mut ImportSettings,
    new_places: &[(String, String)],
) -> Result<Option<Vec<u8>>, AssetError> {
    let mut in_file = rustc_hash::FxHashMap::default();
    for (name, place) in new_places {
        if settings.files.remove(name).is_none() && !matches!(syntax(referrer), Syntax::Closed) {
            in_file.insert(name.as_str(), place);
        } else if places(referrer, settings, name).first() != Some(place) {
            settings.files.insert(name.clone(), place.clone());
        }
    }
    let changed = match syntax(referrer) {
        _ if in_file.is_empty() => return Ok(None),
        Syntax::Wavefront { is_library } => {
            replace_wavefront(bytes, is_library, |name| in_file.get(name).map(|place| place.to_string()))
        }
        Syntax::Tiled => {
            crate::tiled::replace_names(bytes, |name| in_file.get(name).map(|it| it.to_string()))?
        }
        _ => gltf::replace_uris(bytes, |uri| in_file.get(uri).map(|place| paths::to_uri(place)))?,
    };
    Ok(Some(changed))
}

pub(crate) fn replace_wavefront(
    text: &[u8],
    is_library: bool,
    mut replacement: impl FnMut(&str) -> Option<String>,
) -> Vec<u8> {
    let names = wavefront::names(text, is_library).into_iter();
    splice(text, names.filter_map(|name| Some((name.clone(), replacement(&decode_name(&text[name]))?))))
}

/// `text` with each range, in order, replaced.
pub(crate) fn splice(text: &[u8], changes: impl IntoIterator<Item = (Range<usize>, String)>) -> Vec<u8> {
    let (mut changed, mut copied) = (Vec::with_capacity(text.len()), 0);
    for (range, new) in changes {
        changed.extend_from_slice(&text[copied..range.start]);
        changed.extend_from_slice(new.as_bytes());
        copied = range.end;
    }
    changed.extend_from_slice(&text[copied..]);
    changed
}
