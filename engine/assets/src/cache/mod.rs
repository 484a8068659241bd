//! One shared copy of each model.

mod background;
mod typed;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
pub use typed::{Asset, Cached, Reader};

use crate::gltf::Files;
use crate::images::ImageCache;
use crate::links::{self, Link};
use crate::settings::ImportSettings;
use crate::{
    AssetError, Converter, Folder, ModelAsset, Progress, Source, builtin, gltf, loading, paths, surface,
};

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
pub struct Assets(Arc<Shared>);

struct Shared {
    source: Box<dyn Source>,
    converter: Option<Arc<dyn Converter>>,
    images: ImageCache,
    state: Mutex<State>,
    generation: AtomicU64,
    /// The bits of an `f32`.
    pixels_per_unit: AtomicU32,
}

#[derive(Default)]
struct State {
    models: FxHashMap<String, Arc<OnceLock<Option<Loaded>>>>,
    waiting_notices: Vec<Notice>,
    given_notices: FxHashSet<Notice>,
    background: background::Queue,
    typed: typed::Typed,
}

struct Loaded {
    model: Arc<ModelAsset>,
    /// Every path that loading looked at, found or not.
    tried: Arc<[String]>,
    /// For one node, the whole model, which stays loaded for the sake of its other nodes.
    _whole: Option<Arc<ModelAsset>>,
    is_recent: AtomicBool,
}

impl Loaded {
    fn hand_out(&self) -> Arc<ModelAsset> {
        self.is_recent.store(true, Ordering::Relaxed);
        self.model.clone()
    }
}

impl State {
    fn ready(&self, source: &str) -> Option<Arc<ModelAsset>> {
        self.models.get(source)?.get()?.as_ref().map(Loaded::hand_out)
    }
}

impl Assets {
    /// Reads from the project folder `root`, and from nowhere else.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self::with_source(Folder(root.into()))
    }

    pub fn with_source(source: impl Source + 'static) -> Self {
        Self::converting(source, None)
    }

    /// With a converter, it also reads formats other than glTF, and Draco.
    pub fn converting(source: impl Source + 'static, converter: Option<Arc<dyn Converter>>) -> Self {
        Self(Arc::new(Shared {
            source: Box::new(source),
            converter,
            images: ImageCache::default(),
            state: Mutex::default(),
            generation: AtomicU64::new(next_generation()),
            pixels_per_unit: AtomicU32::new(16_f32.to_bits()),
        }))
    }

    /// Another handle on the same assets.
    pub fn share(&self) -> Assets {
        Assets(self.0.clone())
    }

    /// How many pixels of a sprite, a text or a tile make a metre. The project's settings say.
    pub fn pixels_per_unit(&self) -> f32 {
        f32::from_bits(self.0.pixels_per_unit.load(Ordering::Relaxed))
    }

    pub fn set_pixels_per_unit(&self, pixels: u32) {
        let bits = (pixels.max(1) as f32).to_bits();
        if self.0.pixels_per_unit.swap(bits, Ordering::Relaxed) != bits {
            self.0.generation.store(next_generation(), Ordering::Release);
        }
    }

    pub fn source(&self) -> &dyn Source {
        &*self.0.source
    }

    pub fn converter(&self) -> Option<&Arc<dyn Converter>> {
        self.0.converter.as_ref()
    }

    /// The model at a project path, one node of it as `path#node`, or one of
    /// [`BUILTIN_MODELS`](crate::BUILTIN_MODELS).
    ///
    /// One that cannot be loaded gives a placeholder with its `problem` set, and a notice.
    pub fn model(&self, source: &str) -> Arc<ModelAsset> {
        if let Some(model) = self.0.state().ready(source) {
            return model;
        }
        let source = canonical(source);
        loop {
            // Nothing comes only if this waited for a load in the background, and that was cancelled.
            if let Some((model, _)) = self.0.obtain(&source, &Progress::default()) {
                return model;
            }
        }
    }

    /// The image or material file at a project path, as the only region of a model with no parts.
    ///
    /// One that cannot be loaded is chequered, and gives a notice.
    pub fn surface(&self, path: &str) -> Arc<ModelAsset> {
        self.model(&format!("{}{path}", surface::PREFIX))
    }

    /// [`Assets::surface`] without waiting: `None` while a worker thread loads it.
    pub fn try_surface(&self, path: &str) -> Option<Arc<ModelAsset>> {
        self.try_model(&format!("{}{path}", surface::PREFIX))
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
        self.check_model_until(source, &Progress::default())
    }

    /// [`Assets::check_model`], which gives up if `progress` is cancelled.
    pub fn check_model_until(&self, source: &str, progress: &Progress) -> Result<ModelAsset, AssetError> {
        let (file, node) = paths::split_node(source);
        let whole = load_file(file, &mut self.0.files(progress))?;
        match node {
            Some(node) => whole.only_node(node),
            None => Ok(whole),
        }
    }

    /// The model at a project path as glTF that loads with no converter.
    pub fn converted(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        Ok(loading::read_as_gltf(&inside(path)?, &mut self.0.files(&Progress::default()))?.0)
    }

    /// The files that the model or material library at a project path names.
    pub fn links(&self, path: &str) -> Result<Vec<Link>, AssetError> {
        let (source, path) = (self.source(), inside(path)?);
        let settings = ImportSettings::read(source, &path).unwrap_or_default();
        let bytes = gltf::read_glb_json(source, &path).map_or_else(|| source.read(&path), Ok)?;
        let names = links::names(&path, &bytes, self.0.converter.as_deref(), &Progress::default())?;
        Ok(names
            .iter()
            .map(|name| links::resolve(&path, &settings, &name.uri, |file| source.exists(file)))
            .collect())
    }

    /// Adds a notice, unless it has been given already.
    pub fn notify(&self, notice: Notice) {
        self.0.notify(vec![notice]);
    }

    /// The problems found since the last call, by path. Each is given once, until its file is forgotten.
    pub fn take_notices(&self) -> Vec<Notice> {
        let mut notices = std::mem::take(&mut self.0.state().waiting_notices);
        notices.sort_by(|a, b| a.path.cmp(&b.path));
        notices
    }

    /// Drops everything that was loaded, or failed to load, from the file at `path`.
    pub fn forget(&self, path: &str) {
        if let Some(path) = paths::normalize(path) {
            self.forget_where(|file| file == path);
        }
    }

    /// [`Assets::forget`] for every project path that `is_stale` accepts, in one pass.
    pub fn forget_where(&self, is_stale: impl Fn(&str) -> bool) {
        let mut state = self.0.state();
        let State { models, given_notices, background, typed, .. } = &mut *state;
        typed.forget(&is_stale);
        let dropped = models.extract_if(|_, slot| match slot.get() {
            Some(Some(loaded)) => loaded.tried.iter().any(|file| is_stale(file)),
            // A model that is still loading may have read the old bytes.
            _ => true,
        });
        let dropped: FxHashSet<String> = dropped.map(|(source, _)| source).collect();
        given_notices.retain(|notice| !is_stale(&notice.path) && !dropped.contains(&notice.path));
        background
            .cancelled
            .retain(|source, _| !is_stale(paths::file_of(source.trim_start_matches(surface::PREFIX))));
        self.0.images.forget(is_stale);
        self.0.generation.store(next_generation(), Ordering::Release);
    }

    /// Frees the models that nothing holds and that have not been asked for since the last call, with their
    /// images. Returns how many.
    pub fn free_unused(&self) -> usize {
        let is_unused = |loaded: &Loaded| {
            !loaded.is_recent.swap(false, Ordering::Relaxed) && Arc::strong_count(&loaded.model) == 1
        };
        let mut state = self.0.state();
        let freed =
            state.models.extract_if(|_, slot| slot.get().and_then(Option::as_ref).is_some_and(is_unused));
        let count = freed.count();
        state.typed.free_unused();
        self.0.images.forget(|_| false);
        count
    }

    /// Grows whenever a model that was handed out may be stale. No two `Assets` share a value.
    pub fn generation(&self) -> u64 {
        self.0.generation.load(Ordering::Acquire)
    }
}

impl Shared {
    /// The model and the paths that it depends on; `None` if loading it was cancelled.
    fn obtain(&self, source: &str, progress: &Progress) -> Option<(Arc<ModelAsset>, Arc<[String]>)> {
        // The lock is released before loading, so only those who want this model wait for it.
        let slot = self.state().models.entry(source.into()).or_default().clone();
        let loaded = slot.get_or_init(|| self.load_or_stand_in(source, progress));
        let mut state = self.state();
        if loaded.is_none() && state.models.get(source).is_some_and(|current| Arc::ptr_eq(current, &slot)) {
            state.models.remove(source);
        }
        if loaded.is_some() && state.background.cancelled.remove(source).is_some() {
            state.background.arrivals += 1;
        }
        loaded.as_ref().map(|loaded| (loaded.hand_out(), loaded.tried.clone()))
    }

    fn load_or_stand_in(&self, source: &str, progress: &Progress) -> Option<Loaded> {
        let mut files = self.files(progress);
        let (model, tried, whole) = match paths::split_node(source) {
            (file, Some(node)) => {
                let (whole, tried) = self.obtain(file, progress)?;
                let stand_in = whole.problem.clone().map(|problem| Ok(builtin::placeholder(problem)));
                (stand_in.unwrap_or_else(|| whole.only_node(node)), tried, Some(whole))
            }
            (file, None) => (load_file(file, &mut files), std::mem::take(&mut files.tried).into(), None),
        };
        let model = match model {
            Ok(model) => model,
            Err(AssetError::Cancelled) => return None,
            Err(error) => {
                let message = format!("Cannot load the model {source}: {error}. {}", error.advice());
                let path = paths::file_of(source).into();
                files.notices = vec![Notice { is_error: true, path, message: message.clone() }];
                ModelAsset { files: std::mem::take(&mut files.read), ..builtin::placeholder(message) }
            }
        };
        self.notify(files.notices);
        Some(Loaded { model: Arc::new(model), tried, _whole: whole, is_recent: AtomicBool::new(true) })
    }

    fn notify(&self, notices: Vec<Notice>) {
        let mut state = self.state();
        for notice in notices {
            if state.given_notices.insert(notice.clone()) {
                state.waiting_notices.push(notice);
            }
        }
    }

    fn files<'a>(&'a self, progress: &'a Progress) -> Files<'a> {
        Files::new(&*self.source, &self.images, self.converter.as_deref(), progress)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn canonical(source: &str) -> String {
    paths::normalize(source).unwrap_or_else(|| source.into())
}

fn inside(path: &str) -> Result<String, AssetError> {
    paths::normalize(path).ok_or(AssetError::Outside)
}

fn load_file(source: &str, files: &mut Files) -> Result<ModelAsset, AssetError> {
    if let Some(path) = source.strip_prefix(surface::PREFIX) {
        return Ok(surface::load(path, files));
    }
    match source.strip_prefix(builtin::PREFIX) {
        Some(name) => builtin::shape(name),
        None => loading::load(&inside(source)?, files),
    }
}

fn next_generation() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
