//! Prefab instances. A file holds only an instance's [`Link`]; its contents, called parts, are derived from
//! the prefab and the link's overrides, and follow when either changes.

mod amend;
mod expand;
mod link;
mod unpack;

use std::{collections::BTreeMap, sync::Arc};

pub use link::{Link, Override};
use rustc_hash::FxHashSet;
pub use unpack::Extract;

use crate::{AssetRef, Handle, MAX_OBJECTS, ObjectId, ObjectPath, Scene};

/// The setting that holds the id of a prefab's root: the object that an instance itself stands for.
pub const ROOT_SETTING: &str = "root";

/// A prefab with its own instances already expanded, or the reason that it cannot be had.
pub type PrefabSource = Result<Arc<Scene>, Arc<str>>;

/// Where a part comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The outermost instance, which holds the part's overrides.
    pub instance: Handle,
    /// Its id in that instance's prefab.
    pub source: ObjectId,
}

/// The prefabs that a scene has been given, and its instances of each.
#[derive(Clone, Default)]
pub(crate) struct Prefabs(Arc<BTreeMap<AssetRef, Uses>>);

#[derive(Clone, Default)]
struct Uses {
    source: Option<PrefabSource>,
    instances: Arc<FxHashSet<Handle>>,
}

impl Prefabs {
    fn uses(&mut self, path: &AssetRef) -> &mut Uses {
        Arc::make_mut(&mut self.0).entry(path.clone()).or_default()
    }

    pub fn relink(&mut self, instance: Handle, old: Option<&Link>, new: Option<&Link>) {
        let (old, new) = (old.map(|link| &link.prefab), new.map(|link| &link.prefab));
        if old == new {
            return;
        }
        if let Some(path) = old {
            Arc::make_mut(&mut self.uses(path).instances).remove(&instance);
        }
        if let Some(path) = new {
            Arc::make_mut(&mut self.uses(path).instances).insert(instance);
        }
    }
}

impl Scene {
    /// The prefabs that the scene has instances of.
    pub fn prefab_paths(&self) -> impl Iterator<Item = &AssetRef> {
        self.prefabs.0.iter().filter(|(_, uses)| !uses.instances.is_empty()).map(|(path, _)| path)
    }

    /// Every prefab instance that the scene itself holds, in no particular order.
    pub fn instances(&self) -> impl Iterator<Item = Handle> + '_ {
        self.prefabs.0.values().flat_map(|uses| uses.instances.iter().copied())
    }

    /// What [`Scene::set_prefab`] was last given for that path.
    pub fn prefab(&self, path: &AssetRef) -> Option<&PrefabSource> {
        self.prefabs.0.get(path)?.source.as_ref()
    }

    /// Supplies or replaces a prefab, and updates its instances. Without one they are placeholders that keep
    /// their overrides. Giving the same source again does nothing.
    pub fn set_prefab(&mut self, path: &AssetRef, mut source: PrefabSource) {
        let uses = self.prefabs.0.get(path).cloned().unwrap_or_default();
        let size =
            |source: &PrefabSource| source.as_ref().map_or(0, |prefab| prefab.len()) * uses.instances.len();
        if self.len() + size(&source) > MAX_OBJECTS + uses.source.as_ref().map_or(0, size) {
            source = Err(format!("its instances would take the scene past {MAX_OBJECTS} objects").into());
        }
        match (&uses.source, &source) {
            (Some(Ok(old)), Ok(new)) if Arc::ptr_eq(old, new) => return,
            (Some(Err(old)), Err(new)) if old == new => return,
            _ => self.prefabs.uses(path).source = Some(source),
        }
        let mut instances: Vec<Handle> = uses.instances.iter().copied().collect();
        instances.sort();
        for instance in instances {
            self.expand(instance);
            self.note(instance, crate::ChangeKind::Labelled);
        }
        self.overflow = None;
    }

    /// Supplies the prefabs that `other` uses and this scene has not been given.
    pub fn share_prefabs_of(&mut self, other: &Scene) {
        for path in other.prefab_paths() {
            if let (None, Some(source)) = (self.prefab(path), other.prefab(path)) {
                self.set_prefab(path, source.clone());
            }
        }
    }

    /// The prefab of an instance, if it could be had.
    pub fn template(&self, instance: Handle) -> Option<&Arc<Scene>> {
        self.prefab(&self.link(instance)?.prefab)?.as_ref().ok()
    }

    /// In a prefab, the object that its instances stand for: the one named in its settings, else its only
    /// top-level object. Without one, an instance is an empty parent of everything.
    pub fn prefab_root(&self) -> Option<Handle> {
        let named = self.settings().get(ROOT_SETTING).and_then(|id| self.find(id.as_str()?.parse().ok()?));
        let only = || self.child_at(None, 0).filter(|_| self.child_at(None, 1).is_none());
        named.filter(|&root| self.parent(root).is_none()).or_else(only)
    }

    /// For an instance or a part, its instance's prefab and the object there that it shows.
    pub fn source_of(&self, handle: Handle) -> Option<(&Arc<Scene>, Handle)> {
        let origin = self.origin(handle);
        let prefab = self.template(origin.map_or(handle, |origin| origin.instance))?;
        Some((prefab, origin.map_or_else(|| prefab.prefab_root(), |origin| prefab.find(origin.source))?))
    }

    /// The instance that the object is, or is part of.
    pub fn instance_of(&self, handle: Handle) -> Option<Handle> {
        self.origin(handle).map(|origin| origin.instance).or_else(|| self.link(handle).map(|_| handle))
    }

    /// How files name the object.
    pub fn path(&self, handle: Handle) -> ObjectPath {
        match (self.origin(handle), self.origin(handle).and_then(|_| self.source_of(handle))) {
            (Some(origin), Some((prefab, source))) => prefab.path(source).inside(self.id(origin.instance)),
            _ => self.id(handle).into(),
        }
    }
}
