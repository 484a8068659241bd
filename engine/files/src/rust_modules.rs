//! Rust's `mod name;`, which names a file by where it lies. When a move parts the two, it gets a `#[path]`.

use diorama_assets::paths;

use crate::{Moves, strings::has};

/// The name that a line at the top level of a file declares a module by.
fn declared(line: &str) -> Option<&str> {
    let rest = if line.starts_with("pub") { line.split_once(' ')?.1 } else { line };
    let name = rest.strip_prefix("mod ")?.split_once(';')?.0.trim();
    name.chars().all(|letter| letter.is_alphanumeric() || letter == '_').then_some(name)
}

/// Where a module is looked for. `folder` is empty for the folder of the file that declares it.
fn usual_ways(folder: &str, name: &str) -> [String; 2] {
    [format!("{name}.rs"), format!("{name}/mod.rs")].map(|way| paths::join(folder, &way))
}

fn attribute(way: &str) -> String {
    format!("#[path = \"{way}\"] ")
}

impl Moves {
    /// The text of the file at `own_path` with its modules following these moves. `text` has the paths in its strings
    /// changed already, and `before` is how it was. `files` are the project's before the moves, sorted.
    pub(crate) fn relink_modules(
        &self,
        before: &str,
        text: &str,
        own_path: &str,
        files: &[String],
    ) -> String {
        let (new_path, stem) = (self.after(own_path), paths::name_of(own_path).trim_end_matches(".rs"));
        let (mut relinked, mut has_path) = (String::new(), false);
        for (old, line) in before.split_inclusive('\n').zip(text.split_inclusive('\n')) {
            let pinned = declared(line).filter(|_| !has_path).and_then(|name| {
                let ways = usual_ways("", name).into_iter().chain(usual_ways(stem, name));
                let (index, file) = ways.enumerate().find_map(|(index, way)| {
                    Some((index, paths::beside(own_path, &way).filter(|it| has(files, it))?))
                })?;
                let way = paths::relative(&new_path, &self.after(&file));
                let is_found = match index {
                    0 | 1 => usual_ways("", name).contains(&way),
                    _ => usual_ways(stem, name).contains(&way) && self.stays_a_plain_module(own_path, files),
                };
                (!is_found).then(|| attribute(&way))
            });
            relinked.extend([
                &*pinned.unwrap_or_default(),
                if old == line { line } else { unpinned(line, text) },
            ]);
            has_path = line.starts_with("#[")
                && declared_after_attribute(line).is_none()
                && (has_path || line.starts_with("#[path"));
        }
        relinked
    }

    /// A file that is itself reached through a `#[path]` no longer looks in a folder of its own name.
    fn stays_a_plain_module(&self, path: &str, files: &[String]) -> bool {
        let (folder, new_path) = (paths::folder_of(path), self.after(path));
        let mut neighbours =
            files.iter().filter(|file| file.ends_with(".rs") && paths::folder_of(file) == folder);
        paths::name_of(path) == paths::name_of(&new_path)
            && neighbours.all(|file| paths::folder_of(&self.after(file)) == paths::folder_of(&new_path))
    }
}

fn declared_after_attribute(line: &str) -> Option<&str> {
    declared(line.rsplit_once(']')?.1.trim_start())
}

/// Without a `#[path]` that says what a script's `mod` means anyway, so that undoing a move restores the text.
fn unpinned<'a>(line: &'a str, text: &str) -> &'a str {
    let name = declared_after_attribute(line).filter(|_| text.contains("impl Callbacks for"));
    let ways = name.into_iter().flat_map(|name| usual_ways("", name));
    ways.into_iter().find_map(|way| line.strip_prefix(&attribute(&way))).unwrap_or(line)
}
