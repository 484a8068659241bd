//! Draws a game's interface over its finished picture.

use diorama_draw::Patches;
use wgpu::{BindingResource, BufferBindingType, ShaderStages, util::DeviceExt};

use crate::passes::{bind_group, blending, buffer_binding, draw_over};
use crate::shader_manager::Recipe;
use crate::target::COLOR_FORMAT;
use crate::{Renderer, Target};

impl Renderer {
    /// What [`Renderer::render_game`] draws over this scene from now on. The same list again uploads nothing.
    pub fn set_interface(&mut self, patches: &Patches) {
        if self.quads.patches.list != *patches {
            self.quads.patches.list.clone_from(patches);
            self.stats.instance_bytes_uploaded += self.quads.patches.upload(&self.device, &self.queue);
            self.stats.asset_bytes_uploaded += self.quads.upload_images(&self.device, &self.queue);
        }
    }

    pub(crate) fn draw_patches(&mut self, target: &Target) {
        let Self { device, quads, shaders, stats, .. } = self;
        if quads.patches.count == 0 {
            return;
        }
        let window = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&target.size.as_vec2().extend(0.0).extend(0.0)),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let window_layout =
            shaders.layout([(ShaderStages::VERTEX, buffer_binding(BufferBindingType::Uniform))]);
        let over = Recipe::fullscreen("patches", &[&quads.layout, &window_layout], blending(COLOR_FORMAT));
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = draw_over(&mut encoder, target.color_view(), wgpu::LoadOp::Load);
        pass.set_bind_group(1, &bind_group(device, &window_layout, [window.as_entire_binding()]), &[]);
        for batch in quads.patches.list.batches() {
            let is_smooth = batch.image.as_ref().is_some_and(|image| image.is_smooth);
            let recipe = Recipe { vertex: "patches", ..over.clone() }.with(&[("SMOOTH", is_smooth)]);
            pass.set_pipeline(&shaders.pipeline(&recipe));
            let resources = [
                quads.patches.buffer.as_entire_binding(),
                BindingResource::TextureView(quads.texture(batch.image.as_ref())),
                BindingResource::Sampler(&quads.sampler),
            ];
            pass.set_bind_group(0, &bind_group(device, &quads.layout, resources), &[]);
            let [first, end] = [batch.quads.start, batch.quads.end].map(|it| it.min(quads.patches.count));
            pass.draw(6 * first..6 * end, 0..1);
            stats.draw_calls += 1;
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}
