//! Where mods are, and what the user has decided about them. None of this needs an open project.

use std::path::{Path, PathBuf};

use diorama_commands::{Result, refuse};
use diorama_mods::{Contents, FOLDER, Mod};
use diorama_native::Build;
use diorama_project::write_atomically;
use diorama_toolchains::Source;

use crate::{
    Workspace,
    native::{cache_folder, trust},
    user_list,
};

const DISABLED_FILE: &str = "disabled-mods.json";

pub(crate) struct Places {
    pub user: PathBuf,
    /// Its root, and whether it is trusted.
    pub project: Option<(PathBuf, bool)>,
    pub trusts_everything: bool,
}

/// How a native mod becomes a library.
pub(crate) enum Native {
    Prebuilt(Build),
    Source(Source),
}

/// Where a package has its library for this system.
pub(crate) fn prebuilt_path() -> String {
    use std::env::consts::{ARCH, DLL_SUFFIX, OS};
    format!("native/{OS}-{ARCH}{DLL_SUFFIX}")
}

impl Workspace {
    pub(crate) fn mod_places(&mut self) -> Places {
        self.read_trust();
        Places {
            user: self.native.user_folder.clone(),
            project: Some((self.project.root().to_owned(), self.native.is_trusted())),
            trusts_everything: self.native.trusts_everything,
        }
    }
}

impl Places {
    pub fn user_mods(&self) -> PathBuf {
        self.user.join(FOLDER)
    }

    pub fn project_mods(&self) -> Option<PathBuf> {
        self.project.as_ref().map(|(root, _)| root.join(FOLDER))
    }

    /// In the order of loading.
    pub fn discover(&self) -> Result<Vec<Mod>> {
        let disabled = user_list::read(&self.user.join(DISABLED_FILE))?;
        let folders: Vec<PathBuf> = [self.user_mods()].into_iter().chain(self.project_mods()).collect();
        Ok(diorama_mods::discover(&folders, |id| disabled.contains(id)))
    }

    pub fn find(&self, id: &str) -> Result<Mod> {
        let all = self.discover()?;
        let hint = || diorama_scene::suggest(id, all.iter().map(|it| it.id.as_str()));
        all.iter()
            .find(|it| it.id == id)
            .cloned()
            .ok_or_else(|| refuse(format!("there is no mod {id}{}", hint())))
    }

    pub fn set_enabled(&self, id: &str, is_enabled: bool) -> Result<()> {
        user_list::set(&self.user.join(DISABLED_FILE), &self.find(id)?.id, !is_enabled)
    }

    /// A project's trust covers the mods in it.
    pub fn trusts(&self, place: &Path) -> bool {
        self.trusts_everything
            || self.project.as_ref().is_some_and(|(root, is_trusted)| *is_trusted && place.starts_with(root))
            || place.canonicalize().is_ok_and(|place| trust::is_trusted(&self.user, &place))
    }

    pub fn set_trust(&self, place: &Path, is_trusted: bool) -> Result<()> {
        trust::set(&self.user, &place.canonicalize().map_err(refuse)?, is_trusted)
    }

    pub fn native(&self, found: &Mod, contents: &Contents, entry: &str) -> Result<Native> {
        let cache = cache_folder(&self.user).join(FOLDER).join(&found.id);
        if contents.files().contains(&prebuilt_path()) {
            // A process never loads one path twice, so each version has a name of its own.
            let bytes = contents.read(&prebuilt_path()).map_err(refuse)?;
            let name = format!("{:016x}{}", xxhash_rust::xxh3::xxh3_64(&bytes), std::env::consts::DLL_SUFFIX);
            let file = cache.join(name);
            if !file.is_file() {
                write_atomically(&file, &bytes)?;
            }
            return Ok(Native::Prebuilt(Build { file, java_home: None }));
        }
        let root = if contents.is_package() { cache.join("source") } else { found.place.clone() };
        if contents.is_package() {
            contents.extract(&root)?;
        }
        Ok(Native::Source(Source { root, path: entry.to_owned(), builds: cache.join("builds") }))
    }
}
