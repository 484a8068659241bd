//! Files and folders paired with the paths that they are to have.

use std::collections::{BTreeMap, BTreeSet};

use diorama_assets::{formats, paths, settings};
use diorama_project::{FileError, Project};
use diorama_scene::bulk;

use crate::{
    Kind, Listing, Result,
    references::{Site, Visitor},
};

/// Past this many, looking for each path in a text costs more than parsing it.
const MOST_SEARCHED: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Moves(BTreeMap<String, String>);

impl FromIterator<(String, String)> for Moves {
    fn from_iter<Pairs: IntoIterator<Item = (String, String)>>(pairs: Pairs) -> Self {
        Moves(pairs.into_iter().collect())
    }
}

impl Moves {
    /// Takes each of `paths` into `folder` under its own name. What is there already stays.
    pub fn into_folder(paths: &[String], folder: &str) -> Moves {
        let moving = paths::outermost(paths).filter(|path| paths::folder_of(path) != folder);
        moving.map(|path| (path.clone(), paths::join(folder, paths::name_of(path)))).collect()
    }

    /// A free path for a copy of each of `paths`, in `folder` or else beside it.
    pub fn for_copies(listing: &Listing, paths: &[String], folder: Option<&str>) -> Moves {
        let mut taken = BTreeSet::new();
        let pair = |path: &String| {
            let wanted = paths::join(folder.unwrap_or(paths::folder_of(path)), paths::name_of(path));
            let free = listing.free_paths(&wanted).find(|free| taken.insert(free.to_lowercase()));
            (path.clone(), free.unwrap_or_default())
        };
        paths::outermost(paths).map(pair).collect()
    }

    pub fn pairs(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(from, to)| (from.as_str(), to.as_str()))
    }

    /// Refuses to overwrite anything, to put a folder into itself, and to change what a file is taken for.
    pub fn check(&self, project: &Project, listing: &Listing) -> Result<()> {
        let mut taken = BTreeSet::new();
        for (from, to) in self.pairs() {
            listing.check_exists(from)?;
            if from != to && paths::is_within(to, from) && listing.is_folder(from) {
                return Err(FileError::new(from, "a folder cannot go into itself"));
            }
            listing.check_free(project, to, Some(from))?;
            if !taken.insert(to.to_lowercase()) {
                return Err(FileError::new(to, "two of the files would have this path: rename one first"));
            }
            if listing.is_file(from) && !is_same_format(from, to) {
                let cause =
                    format!("as {} it could no longer be read: keep its extension", paths::name_of(to));
                return Err(FileError::new(from, cause));
            }
        }
        Ok(())
    }

    /// Where `path` goes, if it or a folder above it moves.
    pub fn map(&self, path: &str) -> Option<String> {
        if let Some(asset) = path.strip_suffix(settings::SUFFIX) {
            return self.map(asset).map(|asset| settings::path_for(&asset));
        }
        if let Some(scene) = bulk::owner_of(path) {
            let inside = &path[bulk::folder_of(&scene).len()..];
            return self.map(&scene).map(|scene| bulk::folder_of(&scene) + inside);
        }
        let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.find_map(|end| Some(format!("{}{}", self.0.get(&path[..end])?, &path[end..])))
    }

    /// Where `path` is afterwards.
    pub fn after(&self, path: &str) -> String {
        self.map(path).unwrap_or_else(|| path.into())
    }

    /// [`Visitor::may_be_in`] for text that Diorama wrote, which escapes only what JSON must.
    pub fn may_be_in_plain(&self, text: &str) -> bool {
        self.0.len() > MOST_SEARCHED
            || self.0.keys().any(|from| from.contains('"') || text.contains(paths::name_of(from)))
    }
}

/// Points references at the new paths.
impl Visitor for &Moves {
    fn may_be_in(&self, text: &str) -> bool {
        text.contains('\\') || self.may_be_in_plain(text)
    }

    fn visit(&mut self, _: Site<'_>, reference: &mut String) {
        let file = paths::file_of(reference);
        if let Some(moved) = paths::normalize(file).and_then(|file| self.map(&file)) {
            *reference = moved + &reference[file.len()..];
        }
    }
}

fn is_same_format(from: &str, to: &str) -> bool {
    match Kind::of(from) {
        // Images are known by their content, and models and their libraries by their names.
        _ if formats::has_links(from) => formats::extension(from) == formats::extension(to),
        Kind::Script => formats::extension(from) == formats::extension(to),
        Kind::Other => !from.ends_with(formats::SHEET_SUFFIX) || to.ends_with(formats::SHEET_SUFFIX),
        kind => kind == Kind::of(to),
    }
}
