//! Draws lists of quads, a call for each batch.

use wgpu::{BindingResource, BlendFactor};

use super::bind_group;
use super::painter::Painter;
use crate::shader_manager::Recipe;

impl Painter<'_> {
    pub fn quads(&mut self) {
        let quads = self.frame.quads;
        for (uploaded, is_light) in [(&quads.flat, false), (&quads.glowing, true)] {
            let mut smoothness = None;
            for batch in uploaded.list.batches().iter().filter(|batch| batch.quads.start < uploaded.count) {
                let is_smooth = batch.image.as_ref().is_some_and(|image| image.is_smooth);
                if smoothness.replace(is_smooth) != Some(is_smooth) {
                    self.follow(
                        &self.quad_recipe(is_light).with(&[("SMOOTH", is_smooth), ("LIGHT", is_light)]),
                    );
                }
                let resources = [
                    uploaded.buffer.as_entire_binding(),
                    BindingResource::TextureView(quads.texture(batch.image.as_ref())),
                    BindingResource::Sampler(&quads.sampler),
                ];
                self.pass.set_bind_group(1, &bind_group(self.device, &quads.layout, resources), &[]);
                // The shader reads each quad by its vertices' numbers, which beats instances of so few vertices.
                let (first, end) = (batch.quads.start, batch.quads.end.min(uploaded.count));
                self.pass.draw(6 * first..6 * end, 0..1);
                self.stats.triangles_drawn += 2 * (end - first) as usize;
                self.stats.draw_calls += 1;
            }
        }
    }

    fn quad_recipe(&self, is_light: bool) -> Recipe {
        let mut color = self.canvas.blending(is_light);
        // With alpha multiplied in, a quad that adds is one whose alpha is 0.
        color.blend.iter_mut().for_each(|blend| blend.color.src_factor = BlendFactor::One);
        let mut recipe = Recipe { vertex: "quads", color: Some(color), ..self.canvas.backdrop("quads") };
        recipe.groups.push(self.frame.quads.layout.clone());
        recipe
    }
}
