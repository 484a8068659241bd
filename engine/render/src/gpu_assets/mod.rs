//! The GPU's copies of the models in use: each is uploaded once, and freed with its last object.

mod edges;
mod held;
mod look;
mod material;
mod model;
mod rigging;
mod textures;

use std::collections::BTreeMap;
use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset, Notice, paths};
use rustc_hash::FxHashMap;

use look::Loaded;
pub(crate) use look::Look;
use material::Materials;
pub(crate) use material::{Features, GpuMaterial, PLAIN_SURFACE};
pub(crate) use model::{GpuModel, VERTEX_LAYOUT};

use crate::shader_manager::Shaders;

/// Several views may be drawn between two that show the same ghost.
const GUEST_LIFE_IN_PICTURES: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ModelId(u32);

pub(crate) struct Models {
    shaders: Shaders,
    materials: Materials,
    /// By id.
    models: Vec<Option<GpuModel>>,
    by_look: BTreeMap<Look, ModelId>,
    by_rank: Vec<ModelId>,
    /// Models that no object names, by the address of their asset, each with the pictures since it was used.
    guests: FxHashMap<usize, (ModelId, u32)>,
    /// Those of generated geometry, by the address of their asset, and the ids that such have given up.
    held: FxHashMap<usize, ModelId>,
    released: Vec<ModelId>,
    /// Set when a model has come, or may have lost its last user.
    unsettled: bool,
    /// The generation and the arrivals of the assets, when they were last looked at.
    assets_seen: (u64, u64),
    /// Whether loading blocks, rather than leaving a model empty until it arrives.
    pub waits: bool,
    reads_time: bool,
    bytes_uploaded: usize,
}

impl Models {
    pub fn new(shaders: &Shaders, queue: &wgpu::Queue) -> Self {
        Self {
            shaders: shaders.clone(),
            materials: Materials::new(shaders, queue),
            models: Vec::new(),
            by_look: BTreeMap::new(),
            by_rank: Vec::new(),
            guests: FxHashMap::default(),
            held: FxHashMap::default(),
            released: Vec::new(),
            unsettled: false,
            assets_seen: (0, 0),
            waits: true,
            reads_time: false,
            bytes_uploaded: 0,
        }
    }

    /// The layout of a part's bind group.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.materials.layout
    }

    pub fn get(&self, id: ModelId) -> &GpuModel {
        self.models[id.0 as usize].as_ref().expect("a model outlives its users")
    }

    fn get_mut(&mut self, id: ModelId) -> &mut GpuModel {
        self.models[id.0 as usize].as_mut().expect("a model outlives its users")
    }

    pub fn with_rank(&self, rank: u32) -> ModelId {
        self.by_rank[rank as usize]
    }

    /// The model lasts until [`Models::settle`] finds it without users.
    pub fn load(&mut self, look: Look, assets: &Assets) -> ModelId {
        if let Some(&id) = self.by_look.get(&look) {
            return id;
        }
        let loaded = look.load(assets, &self.shaders, self.waits).unwrap_or_default();
        self.report_large_images(&look, &loaded, assets);
        let model = self.upload(look.clone(), loaded);
        let id = self.store(model);
        self.by_look.insert(look, id);
        id
    }

    /// The model lasts for as long as pictures keep asking for it.
    pub fn load_guest(&mut self, asset: &Arc<ModelAsset>) -> ModelId {
        let address = Arc::as_ptr(asset).addr();
        let id = self.guests.get(&address).map(|&(id, _)| id).unwrap_or_else(|| {
            let model = GpuModel { users: 1, ..self.upload(Look::default(), Loaded::of(asset.clone())) };
            self.store(model)
        });
        self.guests.insert(address, (id, 0));
        id
    }

    /// Counts a picture, and frees the guests that have gone unused.
    pub fn age_guests(&mut self) {
        self.guests.retain(|_, (id, age)| {
            *age += 1;
            let stays = *age <= GUEST_LIFE_IN_PICTURES;
            if !stays {
                self.models[id.0 as usize] = None;
                self.unsettled = true;
            }
            stays
        });
    }

    fn store(&mut self, model: GpuModel) -> ModelId {
        let index = self.models.iter().position(Option::is_none).unwrap_or_else(|| {
            self.models.push(None);
            self.models.len() - 1
        });
        self.models[index] = Some(model);
        ModelId(index as u32)
    }

    pub fn add_user(&mut self, id: ModelId) {
        self.get_mut(id).users += 1;
    }

    pub fn remove_user(&mut self, id: ModelId) {
        let model = self.get_mut(id);
        model.users -= 1;
        self.unsettled |= model.users == 0;
    }

    /// Frees what is unused and replaces what `assets` has reloaded. Returns the models replaced.
    pub fn settle(&mut self, assets: &Assets) -> Vec<ModelId> {
        let seen = (assets.generation(), if self.waits { 0 } else { assets.arrivals() });
        let may_be_stale = std::mem::replace(&mut self.assets_seen, seen) != seen;
        if !self.unsettled && !may_be_stale {
            return Vec::new();
        }
        let count = self.by_look.len();
        for slot in &mut self.models {
            if let Some(unused) = slot.take_if(|model| model.users == 0) {
                self.by_look.remove(&unused.look);
            }
        }
        self.by_rank = self.by_look.values().copied().collect();
        let mut replaced = Vec::new();
        for (rank, id) in (0..).zip(self.by_rank.clone()) {
            let model = self.get(id);
            let loaded = may_be_stale.then(|| model.look.load(assets, &self.shaders, self.waits)).flatten();
            if let Some(loaded) = loaded.filter(|loaded| !loaded.is_same(&model.loaded)) {
                let (look, users) = (model.look.clone(), model.users);
                self.report_large_images(&look, &loaded, assets);
                *self.get_mut(id) = GpuModel { users, ..self.upload(look, loaded) };
                replaced.push(id);
            }
            self.get_mut(id).rank = rank;
        }
        let mut shaders =
            self.models.iter().flatten().flat_map(|model| model.loaded.shaders.iter().flatten());
        self.reads_time = shaders.any(|(shader, _)| shader.mentions("time"));
        self.materials.textures.free_unused();
        if self.by_look.len() < count {
            assets.free_unused();
        }
        self.unsettled = false;
        replaced
    }

    /// Whether a surface shader in use does.
    pub fn reads_time(&self) -> bool {
        self.reads_time
    }

    pub fn take_bytes_uploaded(&mut self) -> usize {
        std::mem::take(&mut self.bytes_uploaded) + std::mem::take(&mut self.materials.textures.bytes_uploaded)
    }

    fn upload(&mut self, look: Look, loaded: Loaded) -> GpuModel {
        let others = self.by_look.range(look.bare()..).take_while(|(other, _)| other.source == look.source);
        let mut others = others.filter_map(|(_, id)| self.models[id.0 as usize].as_ref());
        let twin = others.find(|other| Arc::ptr_eq(other.asset(), &loaded.model));
        let model = GpuModel::new(&self.shaders.device, &mut self.materials, look, loaded, twin);
        self.bytes_uploaded += model.mesh_bytes;
        self.unsettled = true;
        model
    }

    fn report_large_images(&self, look: &Look, loaded: &Loaded, assets: &Assets) {
        let max_side = self.materials.textures.max_side();
        let sizes = loaded.materials().flat_map(|material| material.maps()).map(|map| map.image.dimensions());
        for (width, height) in sizes.filter(|&(width, height)| width.max(height) > max_side) {
            let path = paths::file_of(look.source.as_str());
            let message = format!(
                "An image on {path} is {width}×{height} pixels, and is drawn scaled down to the {max_side} a side \
                 that this graphics adapter allows."
            );
            assets.notify(Notice { is_error: false, path: path.into(), message });
        }
    }
}
