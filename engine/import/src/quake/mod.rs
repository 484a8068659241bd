//! Quake `.map` files, standard and Valve 220: reading them, finding their textures, and making objects of them.

mod brushes;
mod entities;
mod links;
mod objects;
mod read;
mod textures;
mod wad;

use std::path::Path;

use diorama_assets::{AssetError, Folder, decode_name, formats, paths, read_file, settings};
use diorama_project::decode_text;
pub use links::link;
pub use objects::{Converted, MapObject, Options, UNITS_PER_METRE, convert};
pub use read::{Map, parse};
pub use textures::{Image, textures_in_project};

use crate::{ImportError, Imported, Importer, path_in_project, plan::Plan};

pub const EXTENSION: &str = "map";

pub fn is_map(path: &str) -> bool {
    formats::extension(path) == EXTENSION
}

/// The text may be UTF-8, UTF-16 or Latin-1. The error starts with the line.
pub fn read(bytes: &[u8]) -> Result<Map, String> {
    parse(&decode_text(bytes.to_vec()).unwrap_or_else(|_| decode_name(bytes)))
}

impl Importer {
    /// Copies a map, unless it is in the project, and puts each texture that it lacks there in `textures` beside it.
    pub(crate) fn map(&self, source: &Path, wanted: &str, folder: &str) -> Result<Imported, ImportError> {
        let bad_file = |cause| ImportError::BadFile { file: source.into(), cause };
        let bytes = read_file(source).map_err(bad_file)?;
        let map = read(&bytes).map_err(|cause| ImportError::BadMap { file: source.into(), cause })?;
        let in_project = path_in_project(source, &self.project_root);
        let path = in_project.clone().unwrap_or_else(|| paths::join(folder, wanted));
        let mut plan = Plan::new(&self.project_root, paths::folder_of(&path));
        let mut finder = textures::Finder::around(source, &map);
        let present = in_project.as_ref().map(|path| textures_in_project(&self.project_root, path, &map));

        let mut own = settings::ImportSettings::default();
        for name in map
            .texture_names()
            .into_iter()
            .filter(|name| present.as_ref().is_none_or(|it| !it.contains_key(*name)))
        {
            if self.progress.is_cancelled() {
                return Err(bad_file(AssetError::Cancelled));
            }
            let Some((wanted, bytes, side)) = finder.fetch(name) else { continue };
            let wanted = plan.usable(&paths::join(textures::FOLDER, &wanted));
            let filtering =
                if side <= 256 { settings::Filtering::Nearest } else { settings::Filtering::Auto };
            let placed =
                plan.add(&wanted, Some(bytes), &settings::ImportSettings { filtering, ..Default::default() });
            // Another picture had that name, so the map must be told which is its own.
            own.files.extend((placed != wanted).then(|| (name.to_owned(), placed)));
        }
        let path = in_project.unwrap_or_else(|| {
            paths::join(paths::folder_of(&path), &plan.add(paths::name_of(&path), Some(bytes), &own))
        });
        let warnings =
            finder.warnings().iter().chain(&map.warnings).map(|it| format!("{path}: {it}")).collect();
        Ok(Imported { copied: plan.write()?, warnings, path })
    }
}

/// The settings of the map at a project path.
fn settings_of(root: &Path, path: &str) -> settings::ImportSettings {
    settings::ImportSettings::read(&Folder(root.into()), path).unwrap_or_default()
}
