//! A model together with what is laid on it, which is what objects must share to share their draws.

use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset, SurfaceMaterial};
use diorama_components::{Material, Model};
use diorama_scene::{AssetRef, json};

use crate::ShaderRole;
use crate::effects::Parameters;
use crate::shader_manager::{CheckedShader, Shaders};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Look {
    pub source: AssetRef,
    surface: Option<AssetRef>,
    regions: Vec<(String, AssetRef)>,
    shader: Option<AssetRef>,
    /// As JSON; empty for none.
    parameters: String,
}

/// The assets of a look.
#[derive(Default)]
pub(crate) struct Loaded {
    pub model: Arc<ModelAsset>,
    /// For each region of the model, what replaces its material. Empty if nothing does.
    pub surfaces: Vec<Option<Arc<ModelAsset>>>,
    /// For each region, its surface shader with the values of its parameters.
    pub shaders: Vec<Option<(Arc<CheckedShader>, Parameters)>>,
}

impl Look {
    pub fn of(model: &Model, material: Option<&Material>) -> Self {
        let regions = material.into_iter().flat_map(|material| material.regions.clone());
        let surface = material.and_then(|material| material.source.clone());
        let (shader, parameters) = (material.and_then(|it| it.shader.clone()), parameters_of(material));
        Self { source: model.source.clone(), surface, regions: regions.collect(), shader, parameters }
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
            && self.shader.as_ref() == material.and_then(|material| material.shader.as_ref())
            && self.parameters == parameters_of(material)
    }

    /// Unless it `waits`, `None` while any of them is being loaded.
    pub fn load(&self, assets: &Assets, shaders: &Shaders, waits: bool) -> Option<Loaded> {
        Some(self.with_shaders(self.load_surfaces(assets, waits)?, assets, shaders))
    }

    pub fn with_shaders(&self, loaded: Loaded, assets: &Assets, shaders: &Shaders) -> Loaded {
        let own: json::Object = json::parse(&self.parameters).unwrap_or_default();
        let shader = |material: &SurfaceMaterial| {
            let source = self.shader.as_ref().or(material.shader.as_ref().map(|shader| &shader.source))?;
            let shared = material.shader.iter().filter(|shader| shader.source == *source);
            let values = shared.flat_map(|shader| shader.parameters.clone()).chain(own.clone()).collect();
            let shader = shaders.custom(assets, ShaderRole::Surface, source.as_str())?;
            Some((shader.clone(), shader.file.packed(&values)))
        };
        Loaded { shaders: loaded.materials().map(shader).collect(), ..loaded }
    }

    fn load_surfaces(&self, assets: &Assets, waits: bool) -> Option<Loaded> {
        let source = self.source.as_str();
        let model = if waits { assets.model(source) } else { assets.try_model(source)? };
        if self.surface.is_none() && self.regions.is_empty() || model.problem.is_some() {
            return Some(Loaded::of(model));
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
        Some(Loaded { surfaces: surfaces.into_iter().collect::<Option<_>>()?, ..Loaded::of(model) })
    }
}

fn parameters_of(material: Option<&Material>) -> String {
    material
        .filter(|it| !it.parameters.is_empty())
        .map(|it| json::to_line(&it.parameters))
        .unwrap_or_default()
}

impl Loaded {
    pub fn of(model: Arc<ModelAsset>) -> Self {
        Self { model, surfaces: Vec::new(), shaders: Vec::new() }
    }

    pub fn is_same(&self, other: &Loaded) -> bool {
        let address = |surface: &Option<Arc<ModelAsset>>| surface.as_ref().map(Arc::as_ptr);
        let shader =
            |it: &Option<(Arc<CheckedShader>, _)>| it.as_ref().map(|(shader, _)| Arc::as_ptr(shader));
        Arc::ptr_eq(&self.model, &other.model)
            && self.shaders.iter().map(shader).eq(other.shaders.iter().map(shader))
            && self.surfaces.iter().map(address).eq(other.surfaces.iter().map(address))
    }

    pub fn materials(&self) -> impl Iterator<Item = &SurfaceMaterial> {
        self.model.regions.iter().enumerate().map(|(index, region)| match self.surfaces.get(index) {
            Some(Some(surface)) => &surface.regions[0].material,
            _ => &region.material,
        })
    }
}
