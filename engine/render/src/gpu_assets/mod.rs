//! The GPU's copies of the models in use: each is uploaded once, and freed with its last object.

mod edges;
mod material;
mod model;
mod textures;

use std::collections::BTreeMap;
use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset};
use rustc_hash::FxHashMap;

pub(crate) use material::Features;
use material::Materials;
pub(crate) use model::{GpuModel, VERTEX_LAYOUT};

/// Several views may be drawn between two that show the same ghost.
const GUEST_LIFE_IN_PICTURES: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ModelId(u32);

pub(crate) struct Models {
    device: wgpu::Device,
    materials: Materials,
    /// By id.
    models: Vec<Option<GpuModel>>,
    by_source: BTreeMap<String, ModelId>,
    by_rank: Vec<ModelId>,
    /// Models that no object names, by the address of their asset, each with the pictures since it was used.
    guests: FxHashMap<usize, (ModelId, u32)>,
    /// Set when a model has come, or may have lost its last user.
    unsettled: bool,
    assets_generation: u64,
    bytes_uploaded: usize,
}

impl Models {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            materials: Materials::new(device, queue),
            models: Vec::new(),
            by_source: BTreeMap::new(),
            by_rank: Vec::new(),
            guests: FxHashMap::default(),
            unsettled: false,
            assets_generation: 0,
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
    pub fn load(&mut self, source: &str, assets: &Assets) -> ModelId {
        if let Some(&id) = self.by_source.get(source) {
            return id;
        }
        let model = self.upload(source, assets.model(source));
        let id = self.store(model);
        self.by_source.insert(source.into(), id);
        id
    }

    /// The model lasts for as long as pictures keep asking for it.
    pub fn load_guest(&mut self, asset: &Arc<ModelAsset>) -> ModelId {
        let address = Arc::as_ptr(asset).addr();
        let id = self.guests.get(&address).map(|&(id, _)| id).unwrap_or_else(|| {
            let model = GpuModel { users: 1, ..self.upload("", asset.clone()) };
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
        let generation = assets.generation();
        let may_be_stale = std::mem::replace(&mut self.assets_generation, generation) != generation;
        if !self.unsettled && !may_be_stale {
            return Vec::new();
        }
        for slot in &mut self.models {
            if let Some(unused) = slot.take_if(|model| model.users == 0) {
                self.by_source.remove(&unused.source);
            }
        }
        self.by_rank = self.by_source.values().copied().collect();
        let mut replaced = Vec::new();
        for (rank, id) in (0..).zip(self.by_rank.clone()) {
            let model = self.get(id);
            if may_be_stale && !Arc::ptr_eq(&model.asset, &assets.model(&model.source)) {
                let (source, users) = (model.source.clone(), model.users);
                *self.get_mut(id) = GpuModel { users, ..self.upload(&source, assets.model(&source)) };
                replaced.push(id);
            }
            self.get_mut(id).rank = rank;
        }
        self.materials.textures.free_unused();
        self.unsettled = false;
        replaced
    }

    pub fn take_bytes_uploaded(&mut self) -> usize {
        std::mem::take(&mut self.bytes_uploaded) + std::mem::take(&mut self.materials.textures.bytes_uploaded)
    }

    fn upload(&mut self, source: &str, asset: Arc<ModelAsset>) -> GpuModel {
        let model = GpuModel::new(&self.device, &mut self.materials, source, asset);
        self.bytes_uploaded += model.mesh_bytes;
        self.unsettled = true;
        model
    }
}
