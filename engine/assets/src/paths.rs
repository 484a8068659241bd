//! Project-relative paths, and the URIs by which a model names its other files.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// `path` with `/` between its names and no `.` or `..`; `None` if it is absolute or climbs out.
pub fn normalize(path: &str) -> Option<String> {
    if is_absolute(path) {
        return None;
    }
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            name => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// True for a path from a root, a drive or a URI scheme, by the rules of any platform.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|first| first.contains(':'))
}

/// The relative paths that `uri` may mean, likeliest first: many exporters do not percent-encode.
pub fn spellings(uri: &str) -> Vec<String> {
    let decoded = percent_decode_str(uri).decode_utf8().ok().filter(|decoded| decoded != uri);
    let spellings = decoded.as_deref().into_iter().chain([uri]);
    if spellings.clone().any(is_absolute) {
        return Vec::new();
    }
    spellings.map(|path| path.replace('\\', "/")).collect()
}

/// The URI that means the relative `path`.
pub fn to_uri(path: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, RESERVED).to_string()
}

/// The project path that `relative` leads to from the folder of the file at `referrer`.
pub fn beside(referrer: &str, relative: &str) -> Option<String> {
    if is_absolute(relative) { None } else { normalize(&format!("{referrer}/../{relative}")) }
}

/// The way to `target` from the folder of the file at `referrer`.
pub fn relative(referrer: &str, target: &str) -> String {
    let (from, to): (Vec<_>, Vec<_>) = (referrer.split('/').collect(), target.split('/').collect());
    let from = &from[..from.len() - 1];
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// The file that `require(name)` means in the script at `from`. `None` if it is outside the project.
pub fn module_path(from: &str, name: &str) -> Option<String> {
    let is_relative = name.starts_with("./") || name.starts_with("../");
    let path = if is_relative { format!("./{}/{name}", folder_of(from)) } else { name.to_owned() };
    normalize(&path).map(|path| if path.ends_with(".luau") { path } else { path + ".luau" })
}

/// The last name of a path.
pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder that holds `path`; empty for the project's own.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders that `path` lies in, outermost first, without the project's own.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// Those that are in none of the others, sorted and each once.
pub fn outermost(paths: &[String]) -> impl Iterator<Item = &String> {
    let all: BTreeSet<&String> = paths.iter().collect();
    let names: BTreeSet<&str> = paths.iter().map(String::as_str).collect();
    all.into_iter().filter(move |path| !folders_above(path).any(|folder| names.contains(folder)))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// Whether `path` is `folder` or lies in it, at any depth.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `a/wall.gltf.glb` becomes `a/wall-2.gltf.glb`. Number 1 is the path itself.
pub fn numbered(path: &str, number: u32) -> String {
    if number == 1 {
        return path.into();
    }
    let name_start = path.len() - name_of(path).len();
    let stem_end = path[name_start..].find('.').map_or(path.len(), |dot| name_start + dot);
    format!("{}-{number}{}", &path[..stem_end], &path[stem_end..])
}

/// The file and the node of `crate.glb#Lid`. A `#` that follows no model's name is part of the path.
pub fn split_node(source: &str) -> (&str, Option<&str>) {
    match source.rsplit_once('#') {
        Some((file, node))
            if !node.contains('/')
                && !file.starts_with(crate::surface::PREFIX)
                && crate::formats::is_model(file) =>
        {
            (file, Some(node))
        }
        _ => (source, None),
    }
}

/// The file that a reference to an asset needs.
pub fn file_of(source: &str) -> &str {
    split_node(source).0
}
