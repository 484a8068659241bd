//! Who uses which asset, and mending the references to files that are gone.

use std::collections::{BTreeMap, BTreeSet};

use diorama_assets::{
    formats, paths,
    settings::{self, ImportSettings},
};
use diorama_commands::FileChange;
use diorama_diagnostics::{Event, Level};
use diorama_files::{
    Kind, Listing, Moves, Usage, Use,
    references::{has_references, visit_edit, visit_text},
};
use diorama_project::{FileError, read_text, read_text_if_present};
use diorama_scene::{Edit, text::write_scene};

use super::prelude::*;
use crate::{document::unsaved_documents, problems::ProjectFiles};

pub(super) fn register(table: &mut Table) {
    table.add::<Users>().add::<Unused>().add::<Broken>().add::<Repair>();
}

impl Workspace {
    /// Every reference in the project, unsaved edits included.
    pub(crate) fn usage(&mut self, listing: &Listing) -> Usage {
        self.usage_scan()(listing)
    }

    /// The same, with all the reading left for any thread to do.
    pub fn usage_job(&mut self) -> crate::Job<(Usage, Listing)> {
        let (scan, project) = (self.usage_scan(), self.project.clone());
        Box::new(move || {
            let listing = Listing::of(&project);
            Ok(((scan(&listing), listing), Vec::new()))
        })
    }

    fn usage_scan(&mut self) -> impl FnOnce(&Listing) -> Usage + Send + use<> {
        for (path, _) in unsaved_documents(&self.project) {
            self.load(&path).ok();
        }
        let unsaved = self.documents.values().filter(|it| !it.is_saved() || it.path() == self.current);
        let unsaved: Vec<_> = unsaved.map(|it| (it.path().to_owned(), it.scene().snapshot())).collect();
        let assets = self.assets.clone();
        move |listing| {
            let texts = unsaved.into_iter().map(|(path, scene)| (path, write_scene(&scene)));
            Usage::scan(listing, &assets, &texts.collect())
        }
    }

    /// Repairs what another program broke by moving files, which shows as a name that left one place and is in another.
    pub(crate) fn repair_outside_moves(&mut self, before: &ProjectFiles, after: &ProjectFiles) {
        let (before, after): (BTreeSet<&str>, BTreeSet<&str>) =
            (before.paths().collect(), after.paths().collect());
        let name = |path: &&str| paths::name_of(path).to_lowercase();
        let mut names: BTreeSet<String> = before.difference(&after).map(name).collect();
        if !names.is_empty() {
            let present: BTreeSet<String> = after.iter().map(name).collect();
            names.retain(|name| present.contains(name));
        }
        if names.is_empty() || self.play.is_some() {
            return;
        }
        // A model that moved alone has lost its textures, whose names went nowhere.
        let is_news = |broken: &diorama_files::Broken| {
            broken.files.iter().chain([&broken.path]).any(|path| names.contains(&name(&path.as_str())))
        };
        if let Err(error) = self.repair(|broken| is_news(broken).then(|| broken.candidates.clone())) {
            let message = format!("Files were moved, and the references to them cannot be repaired: {error}");
            self.log.push(Event::new(Level::Warning, "assets.not_repaired", message));
        }
    }

    /// `candidates` gives the files that a missing one may now be, or `None` to pass it over.
    fn repair(
        &mut self,
        candidates: impl Fn(&diorama_files::Broken) -> Option<Vec<String>>,
    ) -> Result<Repaired> {
        let listing = self.fresh_listing();
        let usage = self.usage(&listing);
        let mut result = Repaired { repaired: Vec::new(), broken: Vec::new() };
        for broken in usage.broken(&listing) {
            match candidates(&broken).as_deref() {
                Some([only]) => result.repaired.push(Replacement { path: broken.path, with: only.clone() }),
                Some(_) => result.broken.push(broken),
                None => {}
            }
        }
        if !result.repaired.is_empty() {
            self.redirect(&result.repaired, &usage)?;
        }
        for Replacement { path, with } in &result.repaired {
            let message = format!("{path} is gone, so what used it now uses {with}. Undo takes this back.");
            self.log.push(Event::new(Level::Warning, "assets.repaired", message).in_file(with));
        }
        for broken in result.broken.iter().filter(|broken| !broken.candidates.is_empty()) {
            let message = format!(
                "{} is gone. Choose what replaces it: {}.",
                broken.path,
                broken.candidates.join(" or ")
            );
            self.log.push(Event::new(Level::Warning, "assets.ambiguous", message).in_file(&broken.path));
        }
        Ok(result)
    }

    /// Unlike a move, this has an exact inverse only as edits and texts: the new files may have had users before.
    fn redirect(&mut self, replacements: &[Replacement], usage: &Usage) -> Result<()> {
        let moves: Moves = replacements.iter().map(|it| (it.path.clone(), it.with.clone())).collect();
        let pairs: BTreeMap<&str, &str> = moves.pairs().collect();
        let uses: Vec<&Use> = usage.uses.iter().filter(|it| pairs.contains_key(&*it.path)).collect();
        let mut files = self.settings_changes(&pairs, &uses)?;
        let others = uses.iter().map(|it| it.file.as_str()).filter(|file| *file != self.current);
        for file in others.filter(|file| has_references(file)).collect::<BTreeSet<_>>() {
            if self.documents.get(file).is_some_and(|document| !document.is_saved()) {
                let message =
                    format!("{file} has unsaved edits, so it was not repaired. Save it, and repair again.");
                self.log.push(Event::new(Level::Warning, "assets.not_repaired", message).in_file(file));
                continue;
            }
            let before = read_text(&self.project.absolute(file)?)?;
            if let Some(after) = visit_text(file, &before, &mut &moves)? {
                files.push(FileChange { path: file.into(), before: Some(before), after: Some(after) });
            }
        }
        let own: BTreeSet<_> =
            uses.iter().filter(|it| it.file == self.current).filter_map(|it| it.object).collect();
        self.edit(|transaction| {
            transaction.label(match replacements {
                [only] => format!("Repair references to {}", paths::name_of(&only.path)),
                _ => format!("Repair references to {} files", replacements.len()),
            });
            for id in own {
                let scene = transaction.scene();
                let Some(object) = scene.find(id) else { continue };
                let mut edit = Edit::rewrite(scene.registry(), id, &scene.body(object));
                visit_edit(&mut edit, &mut &moves);
                transaction.apply(edit)?;
            }
            files.into_iter().for_each(|file| transaction.change_file(file));
            Ok(())
        })
    }

    /// Brings along the import settings that were left behind, and tells models through theirs where their
    /// files now are.
    fn settings_changes(&self, pairs: &BTreeMap<&str, &str>, uses: &[&Use]) -> Result<Vec<FileChange>> {
        let read = |path: &str| read_text_if_present(&self.project.root().join(path));
        let mut texts = BTreeMap::<String, Option<String>>::new();
        for (gone, found) in pairs.iter().filter(|(gone, _)| paths::normalize(gone).is_some()) {
            let (old, new) = (settings::path_for(gone), settings::path_for(found));
            if let (Some(text), None) = (read(&old)?, read(&new)?) {
                texts.extend([(old, None), (new, Some(text))]);
            }
        }
        for link in uses.iter().filter(|it| formats::has_links(&it.file)) {
            let path = settings::path_for(&link.file);
            let text = texts.get(&path).cloned().map_or_else(|| read(&path), Ok)?;
            let parsed = text.map(|text| ImportSettings::parse(text.as_bytes())).transpose();
            let mut settings = parsed.map_err(|cause| FileError::new(&path, cause))?.unwrap_or_default();
            settings.files.insert(
                link.name.clone().unwrap_or_default(),
                paths::relative(&link.file, pairs[&*link.path]),
            );
            texts.insert(path, settings.to_text());
        }
        texts.into_iter().map(|(path, after)| Ok(FileChange { before: read(&path)?, path, after })).collect()
    }
}

/// List the objects and files that use a file, or anything in a folder. Unsaved edits count.
#[derive(Deserialize, JsonSchema)]
pub struct Users {
    /// Its path in the project.
    pub path: String,
}

#[derive(Serialize)]
pub struct Uses {
    pub users: Vec<Use>,
}

impl Command<Workspace> for Users {
    const NAME: &'static str = "asset.users";
    const ACCESS: Access = Access::Read;
    type Output = Uses;

    fn run(self, workspace: &mut Workspace) -> Result<Uses> {
        let (path, listing) = (workspace.project.relative(&self.path)?, workspace.fresh_listing());
        Ok(Uses { users: workspace.usage(&listing).of(&[path]).cloned().collect() })
    }
}

/// List the assets that no scene uses, directly or through others.
#[derive(Deserialize, JsonSchema)]
pub struct Unused {}

impl Command<Workspace> for Unused {
    const NAME: &'static str = "asset.unused";
    const ACCESS: Access = Access::Read;
    type Output = super::asset::Paths;

    fn run(self, workspace: &mut Workspace) -> Result<Self::Output> {
        let listing = workspace.fresh_listing();
        Ok(super::asset::Paths { paths: workspace.usage(&listing).unused(&listing)? })
    }
}

/// List the files that are used and missing, each with the project's files of the same name.
#[derive(Deserialize, JsonSchema)]
pub struct Broken {}

#[derive(Serialize)]
pub struct Missing {
    pub broken: Vec<diorama_files::Broken>,
}

impl Command<Workspace> for Broken {
    const NAME: &'static str = "asset.broken";
    const ACCESS: Access = Access::Read;
    type Output = Missing;

    fn run(self, workspace: &mut Workspace) -> Result<Missing> {
        let listing = workspace.fresh_listing();
        Ok(Missing { broken: workspace.usage(&listing).broken(&listing) })
    }
}

/// Point each reference to a missing file at the only file of that name, throughout the project, as one undo
/// step of the current scene. With several such files or none, it changes nothing unless told which.
#[derive(Deserialize, JsonSchema)]
pub struct Repair {
    /// Only the references to this missing file, as asset.broken spells it.
    pub path: Option<String>,
    /// The file that replaces it.
    pub with: Option<String>,
}

#[derive(Serialize)]
pub struct Replacement {
    pub path: String,
    pub with: String,
}

#[derive(Serialize)]
pub struct Repaired {
    pub repaired: Vec<Replacement>,
    pub broken: Vec<diorama_files::Broken>,
}

impl Command<Workspace> for Repair {
    const NAME: &'static str = "asset.repair";
    const ACCESS: Access = Access::Write;
    type Output = Repaired;

    fn run(self, workspace: &mut Workspace) -> Result<Repaired> {
        workspace.refuse_during_play("repair references")?;
        let with = self.with.map(|with| workspace.project.relative(&with)).transpose()?;
        match (&self.path, &with) {
            (None, Some(_)) => return Err(refuse("give the path of the missing file that it replaces")),
            (_, Some(with)) if !workspace.assets.source().exists(with) => {
                return Err(FileError::new(with, "there is no such file").into());
            }
            (Some(path), Some(with)) if Kind::of(path) != Kind::of(with) => {
                return Err(refuse(format!("{with} is another kind of file than {path}")));
            }
            _ => {}
        }
        let result = workspace.repair(|broken| {
            let candidates = with.clone().map_or_else(|| broken.candidates.clone(), |with| vec![with]);
            self.path.as_ref().is_none_or(|path| *path == broken.path).then_some(candidates)
        })?;
        match self.path {
            Some(path) if result.repaired.is_empty() && result.broken.is_empty() => {
                Err(refuse(format!("no reference to {path} is broken")))
            }
            _ => Ok(result),
        }
    }
}
