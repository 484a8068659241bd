use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::gltf::{self, Files};
use crate::images::ImageCache;
use crate::{AssetError, Folder, ModelAsset, Source, builtin, paths};

/// Something that the user should hear about an asset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Notice {
    /// True where a placeholder stands in for a whole model.
    pub is_error: bool,
    /// The file at fault.
    pub path: String,
    pub message: String,
}

/// The models of one project, each loaded on first use and then shared.
pub struct Assets {
    source: Box<dyn Source>,
    images: ImageCache,
    state: Mutex<State>,
    generation: AtomicU64,
}

#[derive(Default)]
struct State {
    models: FxHashMap<String, Arc<OnceLock<Loaded>>>,
    waiting_notices: Vec<Notice>,
    given_notices: FxHashSet<Notice>,
}

struct Loaded {
    model: Arc<ModelAsset>,
    /// Every path that loading looked at, found or not.
    tried: Vec<String>,
}

impl Assets {
    /// Reads from the project folder `root`, and from nowhere else.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self::with_source(Folder(root.into()))
    }

    pub fn with_source(source: impl Source + 'static) -> Self {
        Self {
            source: Box::new(source),
            images: ImageCache::default(),
            state: Mutex::default(),
            generation: AtomicU64::new(next_generation()),
        }
    }

    /// The model at a project path, or one of [`BUILTIN_MODELS`](crate::BUILTIN_MODELS).
    ///
    /// One that cannot be loaded gives a placeholder with its `problem` set, and a notice.
    pub fn model(&self, source: &str) -> Arc<ModelAsset> {
        if let Some(loaded) = self.state().models.get(source).and_then(|slot| slot.get()) {
            return loaded.model.clone();
        }
        let source = paths::normalize(source).unwrap_or_else(|| source.into());
        // The lock is released before loading, so only those who want this model wait for it.
        let slot = self.state().models.entry(source.clone()).or_default().clone();
        slot.get_or_init(|| self.load_or_stand_in(&source)).model.clone()
    }

    /// Loads models on all cores, and returns when they are ready.
    pub fn preload(&self, sources: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut distinct = FxHashSet::<String>::default();
        for source in sources {
            if !distinct.contains(source.as_ref()) {
                distinct.insert(source.as_ref().into());
            }
        }
        distinct.par_iter().for_each(|source| drop(self.model(source)));
    }

    /// Loads a model afresh to see whether it works, with no placeholder and no notice.
    pub fn check_model(&self, source: &str) -> Result<ModelAsset, AssetError> {
        load(source, &mut Files::new(&*self.source, &self.images))
    }

    /// The problems found since the last call, by path. Each is given once, until its file is forgotten.
    pub fn take_notices(&self) -> Vec<Notice> {
        let mut notices = std::mem::take(&mut self.state().waiting_notices);
        notices.sort_by(|a, b| a.path.cmp(&b.path));
        notices
    }

    /// Drops everything that was loaded, or failed to load, from the file at `path`.
    pub fn forget(&self, path: &str) {
        let Some(path) = paths::normalize(path) else { return };
        let mut state = self.state();
        let State { models, given_notices, .. } = &mut *state;
        // A model that is still loading may have read the old bytes.
        let stale = |_: &String, slot: &mut Arc<OnceLock<Loaded>>| {
            slot.get().is_none_or(|loaded| loaded.tried.contains(&path))
        };
        let dropped: FxHashSet<String> = models.extract_if(stale).map(|(source, _)| source).collect();
        given_notices.retain(|notice| notice.path != path && !dropped.contains(&notice.path));
        self.images.forget(&path);
        self.generation.store(next_generation(), Ordering::Release);
    }

    /// Grows whenever a model that was handed out may be stale. No two `Assets` share a value.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    fn load_or_stand_in(&self, source: &str) -> Loaded {
        let mut files = Files::new(&*self.source, &self.images);
        let model = load(source, &mut files).unwrap_or_else(|error| {
            let message = format!("Cannot load the model {source}: {error}. {}", error.advice());
            files.notices = vec![Notice { is_error: true, path: source.into(), message: message.clone() }];
            ModelAsset { files: std::mem::take(&mut files.read), ..builtin::placeholder(message) }
        });
        let mut state = self.state();
        for notice in files.notices {
            if state.given_notices.insert(notice.clone()) {
                state.waiting_notices.push(notice);
            }
        }
        Loaded { model: Arc::new(model), tried: files.tried }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn load(source: &str, files: &mut Files) -> Result<ModelAsset, AssetError> {
    match source.strip_prefix(builtin::PREFIX) {
        Some(name) => builtin::shape(name),
        None => gltf::load(&paths::normalize(source).ok_or(AssetError::Outside)?, files),
    }
}

fn next_generation() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
