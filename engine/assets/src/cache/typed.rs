//! Assets other than models, each type with its own loader.

use std::any::{Any, TypeId};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Assets, Notice, Shared};
use crate::{AssetError, Source, paths};

/// What [`Assets::get`] can load.
pub trait Asset: Any + Send + Sync + Sized {
    /// `key` is usually a path. The error is a whole message that names the file.
    fn load(key: &str, reader: &mut Reader) -> Result<Self, String>;
}

/// The outcome of loading an asset. It is replaced when one of its files is forgotten.
pub struct Cached<T> {
    pub value: Result<T, String>,
    /// Every path that loading looked at, found or not.
    pub files: Vec<String>,
}

/// Reads the files of one asset, and keeps the record of which they are.
pub struct Reader<'a> {
    source: &'a dyn Source,
    files: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, files: Vec::new() }
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, AssetError> {
        let path = paths::normalize(path).ok_or(AssetError::Outside)?;
        let bytes = self.source.read(&path);
        self.files.push(path);
        bytes
    }

    /// UTF-8, or UTF-16 with a byte order mark.
    pub fn read_text(&mut self, path: &str) -> Result<String, AssetError> {
        Ok(encoding_rs::UTF_8.decode(&self.read(path)?).0.into_owned())
    }
}

struct Entry {
    cached: Arc<dyn Any + Send + Sync>,
    files: Vec<String>,
}

#[derive(Default)]
pub(super) struct Typed(FxHashMap<(TypeId, String), Arc<OnceLock<Entry>>>);

impl Typed {
    pub fn forget(&mut self, is_stale: impl Fn(&str) -> bool) {
        self.0.retain(|_, slot| slot.get().is_some_and(|entry| !entry.files.iter().any(|it| is_stale(it))));
    }

    pub fn free_unused(&mut self) {
        self.0.retain(|_, slot| slot.get().is_none_or(|entry| Arc::strong_count(&entry.cached) > 1));
    }
}

impl Assets {
    /// One shared copy of an asset, loaded on first use. A failure also gives a notice.
    pub fn get<T: Asset>(&self, key: &str) -> Arc<Cached<T>> {
        let slot = self.0.state().typed.0.entry((TypeId::of::<T>(), key.into())).or_default().clone();
        self.0.fill::<T>(key, &slot)
    }

    /// [`Assets::get`] without waiting: `None` while a worker thread loads it.
    pub fn try_get<T: Asset>(&self, key: &str) -> Option<Arc<Cached<T>>> {
        let (mut state, key) = (self.0.state(), (TypeId::of::<T>(), key.to_owned()));
        if let Some(slot) = state.typed.0.get(&key) {
            return slot.get().map(Entry::cached);
        }
        let (slot, shared) = (state.typed.0.entry(key.clone()).or_default().clone(), self.0.clone());
        std::thread::spawn(move || {
            shared.fill::<T>(&key.1, &slot);
            shared.announce_arrival();
        });
        None
    }
}

impl Shared {
    fn fill<T: Asset>(&self, key: &str, slot: &OnceLock<Entry>) -> Arc<Cached<T>> {
        let load = || {
            let mut reader = Reader::new(&*self.source);
            let cached = Cached { value: T::load(key, &mut reader), files: reader.files };
            if let Err(message) = &cached.value {
                let path = cached.files.last().map_or(key, String::as_str).into();
                self.notify(vec![Notice { is_error: false, path, message: message.clone() }]);
            }
            Entry { files: cached.files.clone(), cached: Arc::new(cached) }
        };
        slot.get_or_init(load).cached()
    }
}

impl Entry {
    fn cached<T: Asset>(&self) -> Arc<Cached<T>> {
        self.cached.clone().downcast().expect("an entry is filed under its type")
    }
}
