//! Which file uses which.

use std::collections::{BTreeMap, BTreeSet};

use diorama_assets::{Assets, formats, paths};
use diorama_project::{EDIT_SCRIPT_SUFFIX, FileError, SCRIPT_SUFFIX, SETTINGS_FILE, decode_text};
use diorama_scene::ObjectId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::{
    Kind, Listing, Result,
    references::{Site, Visitor, has_references, visit_text},
    strings::{has_strings, named_in},
};

/// One reference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Use {
    /// The file that holds it.
    pub file: String,
    pub object: Option<ObjectId>,
    /// The object's name, or in a model the name by which it knows the file.
    pub name: Option<String>,
    /// The file that is used, or where it was looked for.
    pub path: String,
}

/// A file that is used and is not there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Broken {
    pub path: String,
    /// The project's files of that name, in any letter case.
    pub candidates: Vec<String>,
    /// Those that use it.
    pub files: Vec<String>,
}

/// Every reference in a project.
pub struct Usage {
    pub uses: Vec<Use>,
    /// The scenes, prefabs and materials whose references are unknown.
    pub unreadable: Vec<FileError>,
}

struct Collector<'a> {
    file: &'a str,
    uses: Vec<Use>,
}

impl Visitor for Collector<'_> {
    fn visit(&mut self, site: Site<'_>, reference: &mut String) {
        let (object, name) = match site {
            _ if reference.starts_with("builtin:") => return,
            Site::Conflict => return,
            Site::Object(id, name) => (Some(id), Some(name.into())),
            Site::File => (None, None),
        };
        let path = paths::file_of(reference);
        let path = paths::normalize(path).unwrap_or_else(|| path.into());
        self.uses.push(Use { file: self.file.into(), object, name, path });
    }
}

impl Usage {
    /// Reads the project on all cores. `unsaved` has the text of each scene that differs from its file.
    pub fn scan(listing: &Listing, assets: &Assets, unsaved: &BTreeMap<String, String>) -> Usage {
        let on_disk = listing.files_at("").filter(|file| has_references(file) || formats::has_links(file));
        let files: BTreeSet<&str> = on_disk.chain(unsaved.keys().map(String::as_str)).collect();
        let found: Vec<_> = files.par_iter().map(|file| uses_in(file, assets, unsaved.get(*file))).collect();
        let mut usage = Usage { uses: Vec::new(), unreadable: Vec::new() };
        for uses in found {
            match uses {
                Ok(uses) => usage.uses.extend(uses),
                Err(error) => usage.unreadable.push(error),
            }
        }
        let all = listing.sorted_files();
        usage.uses.par_extend(all.par_iter().flat_map_iter(|file| {
            let used = named_without_schema(file, assets, &all).into_iter().filter(move |path| path != file);
            used.map(|path| Use { file: file.clone(), object: None, name: None, path })
        }));
        usage.uses.dedup();
        usage
    }

    /// The uses of these files and folders from outside them.
    pub fn of(&self, paths: &[String]) -> impl Iterator<Item = &Use> {
        let paths: FxHashSet<&str> = paths.iter().map(String::as_str).collect();
        let is_within = move |file: &str| {
            paths.contains(file) || paths::folders_above(file).any(|folder| paths.contains(folder))
        };
        self.uses.iter().filter(move |it| is_within(&it.path) && !is_within(&it.file))
    }

    /// The assets that no scene uses, directly or through others. It refuses to guess past an unreadable file.
    pub fn unused(&self, listing: &Listing) -> Result<Vec<String>> {
        if let Some(error) = self.unreadable.first() {
            let cause = format!("{}. What it uses is unknown: mend it first", error.cause);
            return Err(FileError::new(&error.path, cause));
        }
        let mut used_by = FxHashMap::<&str, Vec<&str>>::default();
        self.uses.iter().for_each(|it| used_by.entry(&it.file).or_default().push(&it.path));
        let (mut pending, mut used) =
            (used_by.keys().copied().filter(|file| is_root(file)).collect::<Vec<_>>(), FxHashSet::default());
        while let Some(file) = pending.pop() {
            pending.extend(used_by.get(file).into_iter().flatten().filter(|path| used.insert(**path)));
        }
        Ok(listing
            .files_at("")
            .filter(|file| is_asset(file) && !is_root(file) && !used.contains(file))
            .map(Into::into)
            .collect())
    }

    pub fn broken(&self, listing: &Listing) -> Vec<Broken> {
        let mut users = BTreeMap::<&str, BTreeSet<&str>>::new();
        for missing in self.uses.iter().filter(|it| !listing.is_file(&it.path)) {
            users.entry(&missing.path).or_default().insert(&missing.file);
        }
        let name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let mut by_name = FxHashMap::<String, Vec<String>>::default();
        listing.files_at("").for_each(|file| by_name.entry(name(file)).or_default().push(file.into()));
        let describe = |(path, files): (&str, BTreeSet<&str>)| Broken {
            path: path.into(),
            candidates: by_name.get(&name(path)).cloned().unwrap_or_default(),
            files: files.into_iter().map(Into::into).collect(),
        };
        users.into_iter().map(describe).collect()
    }
}

/// The files that a page or a script may load.
fn named_without_schema(file: &str, assets: &Assets, all: &[String]) -> BTreeSet<String> {
    if diorama_pages::is_page(file) {
        return diorama_pages::files_used(file, assets.source(), all).into_iter().collect();
    }
    let text = has_strings(file).then(|| decode_text(assets.source().read(file).ok()?).ok()).flatten();
    named_in(&text.unwrap_or_default(), file, all).iter().map(|it| paths::file_of(it).into()).collect()
}

/// Whether it counts as used whatever names it. Compiled code has its own ways of using other sources.
fn is_root(file: &str) -> bool {
    let is_compiled = has_strings(file) && !file.ends_with(SCRIPT_SUFFIX) && !file.ends_with(".json");
    Kind::of(file) == Kind::Scene
        || file == SETTINGS_FILE
        || file.ends_with(EDIT_SCRIPT_SUFFIX)
        || paths::is_within(file, diorama_mods::FOLDER)
        || is_compiled
}

/// As opposed to notes, recordings and whatever else people keep in a project.
fn is_asset(file: &str) -> bool {
    Kind::of(file) != Kind::Other
        || matches!(&*formats::extension(file), "bin" | "mtl")
        || has_references(file)
        || formats::is_font(file)
        || diorama_pages::is_page(file)
}

fn uses_in(file: &str, assets: &Assets, unsaved: Option<&String>) -> Result<Vec<Use>> {
    if !has_references(file) {
        let links = assets.links(file).unwrap_or_default().into_iter();
        let used = |link: diorama_assets::links::Link| Use {
            file: file.into(),
            object: None,
            path: link.target.unwrap_or_else(|| link.name.clone()),
            name: Some(link.name),
        };
        return Ok(links.map(used).collect());
    }
    let read = || decode_text(assets.source().read(file).map_err(|cause| cause.to_string())?);
    let text = unsaved.cloned().map_or_else(read, Ok).map_err(|cause| FileError::new(file, cause))?;
    let mut collector = Collector { file, uses: Vec::new() };
    visit_text(file, &text, &mut collector)?;
    Ok(collector.uses)
}
