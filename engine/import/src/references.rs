//! Finds the files that a model refers to, and points the model at their copies.

use std::path::{Path, PathBuf};

use diorama_assets::settings::{self, ImportSettings};
use diorama_assets::{AssetError, formats, gltf::Reference, is_image, links, paths, read_file, tiled};

use crate::plan::Plan;
use crate::{Importer, name_of};

/// A file on its way in, with the files that it names.
pub(crate) struct Gathered {
    file: PathBuf,
    /// One that tells its format.
    name: String,
    bytes: Vec<u8>,
    settings: ImportSettings,
    named: Vec<Named>,
}

struct Named {
    name: String,
    /// The path from the referrer's folder that the name was taken to mean.
    relative: String,
    found: Option<Gathered>,
}

impl Gathered {
    /// Fails on a glTF buffer that cannot be read. Any other file that cannot is only left out.
    pub fn read(file: &Path, bytes: Vec<u8>, importer: &Importer) -> Result<Self, AssetError> {
        let mut gathered = Self::alone(file, bytes);
        let name = gathered.name.clone();
        if formats::has_links(&name) {
            for reference in
                links::names(&name, &gathered.bytes, importer.converter.as_deref(), &importer.progress)?
            {
                gathered.named.push(gathered.follow(reference, importer)?);
            }
        }
        Ok(gathered)
    }

    fn alone(file: &Path, bytes: Vec<u8>) -> Self {
        let settings = read_file(&file.with_file_name(settings::path_for(&name_of(file))));
        let settings = settings.and_then(|bytes| ImportSettings::parse(&bytes)).unwrap_or_default();
        Self {
            file: file.into(),
            name: tiled::telling_name(&name_of(file), &bytes),
            bytes,
            settings,
            named: Vec::new(),
        }
    }

    fn follow(
        &self,
        Reference { uri: name, is_image: wants_image }: Reference,
        importer: &Importer,
    ) -> Result<Named, AssetError> {
        let (own, folder) = (self.name.clone(), self.file.parent().unwrap_or(Path::new("")));
        let mut places = links::places(&own, &self.settings, &name);
        places.retain(|place| !paths::is_absolute(place));
        if places.is_empty() {
            // An absolute path belongs to the artist's machine, but the file is often beside the model.
            let file_name = paths::spellings(name.rsplit(['/', '\\', ':']).next().unwrap_or_default());
            places = file_name.iter().flat_map(|file_name| links::places_by_name(&own, file_name)).collect();
        }
        let found = places.iter().find_map(|place| find_in_any_case(folder, place));
        let relative = found.clone().or(places.into_iter().next()).unwrap_or_default();
        let file = folder.join(&relative);
        let kind = tiled::Kind::of_name(&own);
        let is_buffer = !wants_image && !formats::is_foreign(&own) && kind.is_none();
        let found = match found.map_or(Err(AssetError::Missing), |_| read_file(&file)) {
            Err(cause) if is_buffer => {
                return Err(AssetError::Needs { path: relative, cause: Box::new(cause) });
            }
            // A model must not be able to pull any file into a project by calling it a texture or a library.
            Ok(bytes) if is_buffer || wants_image && is_image(&bytes) => Some(Self::alone(&file, bytes)),
            Ok(bytes) if !wants_image && formats::extension(&relative) == "mtl" => {
                Some(Self::read(&file, bytes, importer)?)
            }
            // Each kind names only lesser ones, so this ends.
            Ok(bytes)
                if kind.is_some() && tiled::Kind::of_bytes(&bytes).is_some_and(|it| Some(it) < kind) =>
            {
                let is_as_named = tiled::Kind::of_name(&tiled::telling_name(&relative, &bytes))
                    == tiled::Kind::of_bytes(&bytes);
                is_as_named.then(|| Self::read(&file, bytes, importer)).transpose()?
            }
            _ => None,
        };
        Ok(Named { name, relative, found })
    }

    /// Whether `accept` takes every file that was found for it.
    pub fn all_found(&self, accept: &dyn Fn(&Path) -> bool) -> bool {
        self.named
            .iter()
            .flat_map(|named| &named.found)
            .all(|found| accept(&found.file) && found.all_found(accept))
    }

    /// Adds it and its files to `plan`, and gives its own place. It stays unchanged unless one of them had to move.
    pub fn place(mut self, wanted: &str, plan: &mut Plan) -> Result<String, AssetError> {
        let wanted = plan.usable(wanted);
        let mut moved = Vec::new();
        for Named { name, relative, found } in self.named {
            let target =
                paths::beside(&wanted, &relative).filter(|target| !target.is_empty()).unwrap_or_else(|| {
                    // What was above all that is imported comes down beside the model.
                    let names: Vec<_> =
                        relative.split('/').filter(|name| !matches!(*name, "" | "." | "..")).collect();
                    paths::join(
                        paths::folder_of(&wanted),
                        &if names.is_empty() { "unnamed".into() } else { names.join("/") },
                    )
                });
            let placed = match found {
                Some(found) => {
                    let target = tiled::telling_name(&target, &found.bytes);
                    found.place(&target, plan)?
                }
                None => plan.add(&target, None, &ImportSettings::default()),
            };
            let meant = links::places(&wanted, &self.settings, &name).into_iter().next();
            if meant.and_then(|meant| paths::beside(&wanted, &meant)).as_ref() != Some(&placed) {
                moved.push((name, paths::relative(&wanted, &placed)));
            }
        }
        let changed = links::redirect(&wanted, &self.bytes, &mut self.settings, &moved)?;
        Ok(plan.add_from(&self.file, &wanted, changed.unwrap_or(self.bytes), &self.settings))
    }
}

/// `relative` as the disk spells it, since models made on Windows are careless of letter case.
fn find_in_any_case(folder: &Path, relative: &str) -> Option<String> {
    if folder.join(relative).is_file() {
        return Some(relative.into());
    }
    let mut found = String::new();
    for wanted in relative.split('/').filter(|name| !name.is_empty()) {
        let entries = std::fs::read_dir(folder.join(".").join(&found)).ok()?.flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let name = names.filter(|name| name.eq_ignore_ascii_case(wanted)).min();
        found = paths::join(&found, name.as_deref().unwrap_or(wanted));
    }
    folder.join(&found).is_file().then_some(found)
}
