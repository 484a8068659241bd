//! Which build each script has now. Whoever compiles fills it in, and a game reads it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::{Language, Module, crashes::Record};

/// Compiled code on disk. Other code has another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Build {
    pub file: PathBuf,
    /// For Java, the runtime that runs it.
    pub java_home: Option<PathBuf>,
}

impl Build {
    /// What a [`Crash`](crate::Crash) knows it by.
    pub fn name(&self) -> String {
        self.file.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    /// Its first build is on the way.
    Waiting,
    Built(Build),
    /// Why it cannot run.
    Refused(String),
}

#[derive(Default)]
pub struct Catalog {
    /// Where to note what is running, for [`crashes`](crate::crashes).
    records: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    offers: HashMap<String, Offer>,
    loaded: HashMap<String, (Build, Result<Arc<Module>, String>)>,
    record: Option<Arc<Record>>,
}

impl std::fmt::Debug for Catalog {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.state().offers.fmt(out)
    }
}

impl Catalog {
    /// The folder of an export's Java runtime, among its builds.
    pub const JAVA_FOLDER: &str = "java";

    pub fn noting_crashes_in(folder: PathBuf) -> Catalog {
        Catalog { records: Some(folder), ..Catalog::default() }
    }

    /// Where a script's build lies among those of an export.
    pub fn exported_path(script: &str, language: Language) -> String {
        format!("{script}{}", language.built_suffix())
    }

    /// The builds among an export's `files`, which are relative to `folder`.
    pub fn exported<'a>(folder: &Path, files: impl Iterator<Item = &'a str>) -> Catalog {
        let catalog = Catalog::default();
        for file in files {
            let script = file.rsplit_once('.').unwrap_or_default().0;
            if let Some(language) = Language::of(script) {
                let java_home = (language == Language::Java).then(|| folder.join(Catalog::JAVA_FOLDER));
                catalog.set(script, Offer::Built(Build { file: folder.join(file), java_home }));
            }
        }
        catalog
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether that is a change.
    pub fn set(&self, name: &str, offer: Offer) -> bool {
        self.state().offers.insert(name.to_owned(), offer.clone()) != Some(offer)
    }

    pub fn offer(&self, name: &str) -> Offer {
        let unknown = || Offer::Refused("it is missing, or has not been compiled".into());
        self.state().offers.get(name).cloned().unwrap_or_else(unknown)
    }

    /// The module that all users of a script share. `None` while it waits for its first build.
    pub fn load(&self, name: &str) -> Result<Option<Arc<Module>>, String> {
        let build = match self.offer(name) {
            Offer::Waiting => return Ok(None),
            Offer::Refused(reason) => return Err(reason),
            Offer::Built(build) => build,
        };
        let mut state = self.state();
        if state.loaded.get(name).is_none_or(|(loaded, _)| *loaded != build) {
            let mark = |state: &State| state.record.as_ref()?.mark(name, &build.name());
            // In a read-only project, code runs with no record.
            let mark = mark(&state).or_else(|| {
                state.record = Some(Arc::new(Record::create(self.records.as_ref()?).ok()?));
                mark(&state)
            });
            let module = Module::load(name, &build, mark.unwrap_or_default()).map(Arc::new);
            state.loaded.insert(name.to_owned(), (build, module));
        }
        state.loaded[name].1.clone().map(Some)
    }
}
