//! Works out what a move or a copy must write so that every reference still holds.

use std::collections::BTreeSet;

use diorama_assets::{
    AssetError, Assets, formats, links, paths,
    settings::{self, ImportSettings},
};
use diorama_project::{FileError, Project, decode_text, is_scene_or_prefab};
use diorama_scene::bulk;
use rayon::prelude::*;

use crate::{
    Batch, Kind, Listing, Moves, Result,
    references::{has_references, visit_text},
    strings::has_strings,
};

/// What becomes of one file that names others.
#[derive(Default)]
struct Relinked {
    bytes: Option<Vec<u8>>,
    settings: Option<ImportSettings>,
}

impl Moves {
    /// The batch that makes these moves, and rewrites the references in every file.
    pub fn plan(&self, project: &Project, listing: &Listing, assets: &Assets) -> Result<Batch> {
        let moving = || self.pairs().flat_map(|(from, _)| listing.files_at(from));
        // Reading every model is slow, and models name only files of these kinds.
        let may_be_linked =
            moving().any(|file| matches!(Kind::of(file), Kind::Image | Kind::Sound | Kind::Other));
        let may_change = |file: &&str| {
            has_references(file)
                || has_strings(file)
                || (formats::has_links(file) || diorama_pages::has_addresses(file))
                    && (may_be_linked || self.map(file).is_some())
        };
        // A link is read through its target, which is rewritten under its own name.
        let is_link = |file: &str| project.root().join(file).is_symlink();
        let referrers: Vec<&str> =
            listing.files_at("").filter(may_change).filter(|it| !is_link(it)).collect();
        let after: BTreeSet<String> = listing.files_at("").map(|file| self.after(file)).collect();
        let before = listing.sorted_files();
        let relinked: Vec<_> = referrers
            .par_iter()
            .map(|file| self.relink(file, assets, &before, &|path| after.contains(path)))
            .collect();

        let mut batch = Batch::new(project.root());
        for (file, relinked) in referrers.into_iter().zip(relinked) {
            let Relinked { bytes, settings } = relinked.map_err(|error| FileError {
                cause: format!("{}. Its references cannot be kept: mend it first", error.cause),
                ..error
            })?;
            if let Some(bytes) = bytes {
                batch.write(file, Some(bytes));
            }
            if let Some(settings) = settings {
                batch.write(&settings::path_for(file), settings.to_text().map(String::into_bytes));
            }
        }
        for (from, to) in self.pairs() {
            batch.rename(from, to);
            if is_scene_or_prefab(from) && project.root().join(bulk::folder_of(from)).is_dir() {
                batch.rename(&bulk::folder_of(from), &bulk::folder_of(to));
            }
            let [sample, new_sample] = [from, to].map(diorama_pages::sample_path);
            if diorama_pages::is_page(from)
                && listing.is_file(&sample)
                && self.map(&sample).is_none()
                && !listing.is_file(&new_sample)
            {
                batch.rename(&sample, &new_sample);
            }
            let own_settings = settings::path_for(from);
            if batch
                .written(&own_settings)
                .map_or(project.root().join(&own_settings).exists(), |it| it.is_some())
            {
                batch.rename(&own_settings, &settings::path_for(to));
            }
        }
        Ok(batch)
    }

    /// The batch that makes copies at the new paths. Where one copied file names another, its copy names the
    /// other's copy; nothing else refers to them.
    pub fn plan_copies(&self, project: &Project, listing: &Listing, assets: &Assets) -> Result<Batch> {
        let files: Vec<&str> = self.pairs().flat_map(|(from, _)| listing.files_at(from)).collect();
        let copies: BTreeSet<String> = files.iter().map(|file| self.after(file)).collect();
        let before = listing.sorted_files();
        let exists = |path: &str| copies.contains(path) || listing.is_file(path);
        let mut batch = Batch::new(project.root());
        for (from, to) in self.pairs().filter(|(from, _)| listing.is_folder(from)) {
            batch.create_folder(to);
            let folders = listing.below(from).filter(|entry| entry.kind == Kind::Folder);
            folders.for_each(|folder| batch.create_folder(&self.after(&folder.path)));
        }
        for file in files {
            // A file that cannot be understood is copied as it is.
            let Relinked { bytes, settings } =
                self.relink(file, assets, &before, &exists).unwrap_or_default();
            let (copy, own_settings) = (self.after(file), settings::path_for(file));
            for region in if is_scene_or_prefab(file) {
                assets.source().list(&bulk::folder_of(file))
            } else {
                Vec::new()
            } {
                let [from, to] = [file, &copy].map(|scene| paths::join(&bulk::folder_of(scene), &region));
                batch.copy(&from, &to);
            }
            match bytes {
                Some(bytes) => batch.write(&copy, Some(bytes)),
                None => batch.copy(file, &copy),
            }
            match settings.map(|settings| settings.to_text()) {
                Some(text) => batch.write(&settings::path_for(&copy), text.map(String::into_bytes)),
                None if assets.source().exists(&own_settings) => {
                    batch.copy(&own_settings, &settings::path_for(&copy));
                }
                None => {}
            }
        }
        Ok(batch)
    }

    fn relink(
        &self,
        file: &str,
        assets: &Assets,
        before: &[String],
        exists: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Relinked> {
        let failed = |cause: AssetError| FileError::new(file, cause);
        if has_references(file) {
            let text = decode_text(assets.source().read(file).map_err(failed)?);
            let text = text.map_err(|cause| FileError::new(file, cause))?;
            let bytes = visit_text(file, &text, &mut &*self)?.map(String::into_bytes);
            return Ok(Relinked { bytes, settings: None });
        }
        if has_strings(file) {
            let text = decode_text(assets.source().read(file).map_err(failed)?).ok();
            let text = text.and_then(|old| {
                let new = self.relink_strings(&old, file, before);
                if !file.ends_with(".rs") {
                    return new;
                }
                Some(self.relink_modules(&old, new.as_ref().unwrap_or(&old), file, before))
                    .filter(|new| *new != old)
            });
            return Ok(Relinked { bytes: text.map(String::into_bytes), settings: None });
        }
        if diorama_pages::has_addresses(file) {
            let text = decode_text(assets.source().read(file).map_err(failed)?).ok();
            let after = |path: &str| Some(self.after(path)).filter(|path| exists(path));
            let text = text.and_then(|text| diorama_pages::relink(file, &text, after));
            return Ok(Relinked { bytes: text.map(String::into_bytes), settings: None });
        }
        // A model that cannot be read shows nothing, so a move can take nothing from it.
        let Some(Ok(named)) = formats::has_links(file).then(|| assets.links(file)) else {
            return Ok(Relinked::default());
        };
        let (moved, old_settings) = (self.after(file), ImportSettings::read(assets.source(), file));
        let mut settings = old_settings.clone().unwrap_or_default();
        let mut new_places = Vec::new();
        for link in named.into_iter().filter(|link| link.is_found) {
            let Some(target) = link.target else { continue };
            let (old_place, target) = (paths::relative(file, &target), self.after(&target));
            let place = paths::relative(&moved, &target);
            if place != old_place
                || links::resolve(&moved, &settings, &link.name, exists).target != Some(target)
            {
                new_places.push((link.name, place));
            }
        }
        if new_places.is_empty() {
            return Ok(Relinked::default());
        }
        let old_settings = old_settings.map_err(|cause| FileError::new(settings::path_for(file), cause))?;
        let bytes = assets.source().read(file).map_err(failed)?;
        let bytes = links::redirect(&moved, &bytes, &mut settings, &new_places).map_err(failed)?;
        Ok(Relinked { bytes, settings: (settings != old_settings).then_some(settings) })
    }
}
