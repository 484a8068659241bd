//! Models that generated geometry brings, which no path names.

use std::sync::Arc;

use diorama_assets::{Assets, ModelAsset};

use super::{GpuModel, Loaded, Look, ModelId, Models};

impl Models {
    /// The model lasts until each call of this has been matched by one of [`Models::release`].
    pub fn hold(&mut self, asset: &Arc<ModelAsset>, assets: &Assets) -> ModelId {
        if let Some(&id) = self.held.get(&Arc::as_ptr(asset).addr()) {
            self.add_user(id);
            return id;
        }
        let loaded = Look::default().with_shaders(Loaded::of(asset.clone()), assets, &self.shaders);
        self.unsettled |= loaded.shaders.iter().any(Option::is_some);
        let model = GpuModel::new(&self.shaders.device, &mut self.materials, Look::default(), loaded, None);
        self.bytes_uploaded += model.mesh_bytes;
        let spare =
            std::iter::from_fn(|| self.released.pop()).find(|id| self.models[id.0 as usize].is_none());
        let id = spare.unwrap_or(ModelId(self.models.len() as u32));
        self.models.resize_with(self.models.len().max(id.0 as usize + 1), || None);
        self.models[id.0 as usize] = Some(GpuModel { users: 1, ..model });
        self.held.insert(Arc::as_ptr(asset).addr(), id);
        id
    }

    pub fn release(&mut self, id: ModelId) {
        self.get_mut(id).users -= 1;
        if let Some(unused) = self.models[id.0 as usize].take_if(|model| model.users == 0) {
            self.held.remove(&Arc::as_ptr(unused.asset()).addr());
            self.released.push(id);
            // A drag replaces a model every frame, and should not pay for a look at all the others.
            self.unsettled |=
                self.released.len() > self.held.len() || unused.loaded.shaders.iter().any(Option::is_some);
        }
    }
}
