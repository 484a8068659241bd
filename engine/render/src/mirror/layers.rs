//! Render layers, numbered as they are met.

use diorama_components::RenderLayer;
use diorama_scene::{Handle, Scene};
use rustc_hash::FxHashMap;

use crate::LayerMask;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Layer(u32);

/// Those other than the default one.
#[derive(Default)]
pub(crate) struct Layers(FxHashMap<String, Layer>);

impl Layers {
    pub fn of(&mut self, scene: &Scene, handle: Handle) -> Layer {
        let Some(RenderLayer { name }) = scene.get(handle) else { return Layer::default() };
        let next = Layer(self.0.len() as u32 + 1);
        self.0.get(name).copied().unwrap_or_else(|| *self.0.entry(name.clone()).or_insert(next))
    }

    pub fn shown_by(&self, mask: &LayerMask) -> impl Fn(Layer) -> bool + use<> {
        let mut shown = vec![mask.shows(RenderLayer::DEFAULT); self.0.len() + 1];
        self.0.iter().for_each(|(name, layer)| shown[layer.0 as usize] = mask.shows(name));
        move |layer| shown[layer.0 as usize]
    }
}
