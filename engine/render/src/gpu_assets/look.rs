//! A model together with what is laid on it, which is what objects must share to share their draws.

use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset};
use diorama_components::{Material, Model};
use diorama_scene::AssetRef;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Look {
    pub source: AssetRef,
    surface: Option<AssetRef>,
    regions: Vec<(String, AssetRef)>,
}

/// The assets of a look.
#[derive(Default)]
pub(crate) struct Loaded {
    pub model: Arc<ModelAsset>,
    /// For each region of the model, what replaces its material. Empty if nothing does.
    pub surfaces: Vec<Option<Arc<ModelAsset>>>,
}

impl Look {
    pub fn of(model: &Model, material: Option<&Material>) -> Self {
        let regions = material.into_iter().flat_map(|material| material.regions.clone());
        let surface = material.and_then(|material| material.source.clone());
        Self { source: model.source.clone(), surface, regions: regions.collect() }
    }

    /// The first of all the looks of its model.
    pub fn bare(&self) -> Self {
        Self { source: self.source.clone(), ..Self::default() }
    }

    /// Whether [`Look::of`] would give this one. It spares every moved object the copies.
    pub fn is_of(&self, model: &Model, material: Option<&Material>) -> bool {
        let regions = material.into_iter().flat_map(|material| &material.regions);
        self.source == model.source
            && self.surface.as_ref() == material.and_then(|material| material.source.as_ref())
            && self.regions.iter().map(|(name, path)| (name, path)).eq(regions)
    }

    /// Unless it `waits`, `None` while any of them is being loaded.
    pub fn load(&self, assets: &Assets, waits: bool) -> Option<Loaded> {
        let source = self.source.as_str();
        let model = if waits { assets.model(source) } else { assets.try_model(source)? };
        if self.surface.is_none() && self.regions.is_empty() || model.problem.is_some() {
            return Some(Loaded { model, surfaces: Vec::new() });
        }
        let surface = |region: &diorama_assets::Region| {
            let own = self.regions.iter().find(|(name, _)| *name == region.name).map(|(_, path)| path);
            match own.or(self.surface.as_ref()).map(AssetRef::as_str) {
                None => Some(None),
                Some(path) if waits => Some(Some(assets.surface(path))),
                Some(path) => assets.try_surface(path).map(Some),
            }
        };
        // All are asked for before any is missed, so that they load side by side.
        let surfaces: Vec<_> = model.regions.iter().map(surface).collect();
        Some(Loaded { surfaces: surfaces.into_iter().collect::<Option<_>>()?, model })
    }
}

impl Loaded {
    pub fn is_same(&self, other: &Loaded) -> bool {
        let address = |surface: &Option<Arc<ModelAsset>>| surface.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.model, &other.model)
            && self.surfaces.iter().map(address).eq(other.surfaces.iter().map(address))
    }

    pub fn materials(&self) -> impl Iterator<Item = &diorama_assets::SurfaceMaterial> {
        self.model.regions.iter().enumerate().map(|(index, region)| match self.surfaces.get(index) {
            Some(Some(surface)) => &surface.regions[0].material,
            _ => &region.material,
        })
    }
}
