//! Finds the files that a page may load, without running it.

use std::collections::BTreeSet;

use diorama_assets::{Source, formats::extension, paths};

pub fn is_page(path: &str) -> bool {
    extension(path) == "html"
}

/// The file beside a page that holds the state for its preview.
pub fn sample_path(page: &str) -> String {
    format!("{}.sample.json", page.rsplit_once('.').map_or(page, |(stem, _)| stem))
}

/// The page, and those of the project's `files` that it, its styles and its scripts name. Text that holds a `/` also
/// names every file whose path starts with it, as in `` `icons/${name}.png` ``.
pub fn files_used(page: &str, source: &dyn Source, files: &[String]) -> BTreeSet<String> {
    let known: BTreeSet<&str> = files.iter().map(String::as_str).collect();
    let (mut used, mut pending) = (BTreeSet::from([page.to_owned()]), vec![page.to_owned()]);
    while let Some(path) = pending.pop() {
        let base = match extension(&path).as_str() {
            "css" => &path,
            "js" | "html" => page,
            _ => continue,
        };
        let bytes = source.read(&path).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        for name in names_in(&text).flat_map(|name| paths::spellings(&name)) {
            let target = match name.strip_prefix(ROOT) {
                Some(from_root) => paths::normalize(from_root),
                None => paths::beside(base, &name),
            };
            let Some(mut target) = target else { continue };
            target.extend(name.ends_with('/').then_some('/'));
            // Closing tags, comments and JSON Pointers would otherwise bring whole folders.
            let is_prefix = name.trim_start_matches(ROOT).trim_start_matches(['.', '/']).contains('/');
            let found = known.range(target.as_str()..).take_while(|it| it.starts_with(&target));
            for file in found.filter(|it| is_prefix || **it == target) {
                pending.extend(used.insert((*file).to_owned()).then(|| (*file).to_owned()));
            }
        }
    }
    used
}

/// Stands for a leading `/`, which [`paths`] would refuse.
const ROOT: &str = "\0";

/// Whatever follows a quote, a bracket or an equals sign. It reads too much rather than parse three languages.
fn names_in(text: &str) -> impl Iterator<Item = String> {
    text.match_indices(['"', '\'', '`', '(', '=']).filter_map(move |(at, opener)| {
        let rest = text[at + 1..].trim_start();
        let rest = &rest[..rest.floor_char_boundary(1024)];
        let ends = |letter: char| match opener {
            "(" => letter == ')',
            "=" => letter == '>' || letter.is_whitespace(),
            _ => opener.starts_with(letter),
        };
        let name = rest.split(|it| ends(it) || "\n?#".contains(it)).next()?.split("${").next()?.trim_end();
        let name = name.strip_prefix('/').map_or_else(|| name.to_owned(), |rest| format!("{ROOT}{rest}"));
        (!name.is_empty()).then(|| name.replace("&amp;", "&"))
    })
}

#[cfg(test)]
mod tests {
    use diorama_assets::AssetError;

    use super::*;

    const FILES: [(&str, &str); 12] = [
        (
            "ui/hud.html",
            "<link href=css/a.css?v=2><script src='hud.js'></script><img src=\"my%20logo.png\"/>",
        ),
        ("ui/css/a.css", "@import 'b.css'; /* it's */ p { background: url( ../../art/back.png ) }"),
        ("ui/css/b.css", "@font-face { src: url(\"/fonts/title.ttf\") }"),
        ("ui/hud.js", "// a/b\nimage.src = `icons/${name}.png`; game.get('/'); game.get('/art');"),
        ("ui/my logo.png", ""),
        ("ui/icons/fire.png", ""),
        ("ui/icons/ice.png", ""),
        ("art/back.png", ""),
        ("fonts/title.ttf", ""),
        ("art/unused.png", ""),
        ("ui/icons-old.png", ""),
        ("ui/hud.sample.json", ""),
    ];

    struct Files;

    impl Source for Files {
        fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
            FILES.iter().find(|it| it.0 == path).map(|it| it.1.into()).ok_or(AssetError::Missing)
        }
    }

    #[test]
    fn a_page_brings_what_it_names_and_no_more() {
        let files = FILES.map(|(path, _)| path.to_owned());
        assert_eq!(files_used("ui/hud.html", &Files, &files), files[..9].iter().cloned().collect());
    }
}
