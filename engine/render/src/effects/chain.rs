//! Runs a list of effects, each on what the one before it left.

use std::sync::OnceLock;

use glam::UVec2;
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BindingType, CommandEncoder, LoadOp, Queue, ShaderStages,
    TextureFormat, TextureSampleType, TextureView, TextureViewDimension,
};

use super::{Prelude, Step};
use crate::Stats;
use crate::blit::Blit;
use crate::buffer::ListBuffer;
use crate::capture::read_texture;
use crate::passes::{
    FILTERING, Frame, bind_group, blending, buffer_binding, draw_over, texture_binding, write_layer,
};
use crate::shader_manager::{Program, Recipe, Shaders};
use crate::target::{LIGHT_FORMAT, SCENE_FORMAT, texture};

const DEPTHS_FORMAT: TextureFormat = TextureFormat::R32Float;
/// Bloom halves the picture until it is about this high, so that it reaches as far at any size.
const SMALLEST_BLOOM_PX: u32 = 8;

/// A target's textures for effects.
#[derive(Default)]
pub(crate) struct Scratch {
    spare: OnceLock<TextureView>,
    bytes: OnceLock<TextureView>,
    depths: OnceLock<TextureView>,
    /// Half the size, a quarter, and so on.
    smaller: OnceLock<Vec<TextureView>>,
}

pub(crate) struct Chain {
    shaders: Shaders,
    queue: Queue,
    blit: Blit,
    frame_layout: BindGroupLayout,
    layout: BindGroupLayout,
    /// One for each step.
    parameters: Vec<ListBuffer>,
    /// Stands in for a texture that a pass does not read.
    blank: TextureView,
}

/// One frame's way through the chain.
struct Run<'a> {
    chain: &'a Chain,
    encoder: &'a mut CommandEncoder,
    frame: &'a Frame<'a>,
    frame_group: &'a BindGroup,
    stats: &'a mut Stats,
    picture: &'a TextureView,
    depths: &'a TextureView,
    parameters: &'a wgpu::Buffer,
}

impl Chain {
    pub fn new(shaders: &Shaders, queue: &Queue, frame_layout: &BindGroupLayout) -> Self {
        let image = texture_binding(TextureViewDimension::D2);
        let depths = unfiltered(TextureSampleType::Float { filterable: false }, false);
        let entries = [image, FILTERING, depths, image, buffer_binding(wgpu::BufferBindingType::Uniform)];
        Self {
            shaders: shaders.clone(),
            queue: queue.clone(),
            blit: Blit::new(shaders),
            frame_layout: frame_layout.clone(),
            layout: shaders.layout(entries.map(|binding| (ShaderStages::FRAGMENT, binding))),
            parameters: Vec::new(),
            blank: texture(&shaders.device, UVec2::ONE, LIGHT_FORMAT),
        }
    }

    /// Starts from the target's light, and returns the texture that holds the finished picture.
    pub fn run(
        &mut self,
        encoder: &mut CommandEncoder,
        frame: &Frame,
        frame_group: &BindGroup,
        stats: &mut Stats,
    ) -> TextureView {
        let device = &self.shaders.device;
        self.parameters.resize_with(self.parameters.len().max(frame.effects.len()), || {
            ListBuffer::new(device, wgpu::BufferUsages::UNIFORM)
        });
        for (buffer, step) in self.parameters.iter_mut().zip(frame.effects) {
            if let Step::Gpu { parameters, .. } = step {
                stats.frame_bytes_uploaded += buffer.set(device, &self.queue, &parameters[..]);
            }
        }
        stats.effects_run += frame.effects.len();

        let (picture, parameters) = (&frame.target.light(device).resolved, &self.parameters[0].buffer);
        let mut run =
            Run { chain: self, encoder, frame, frame_group, stats, picture, depths: &self.blank, parameters };
        if frame.effects.iter().any(|step| step.mentions("depth_at") || step.mentions("position_at")) {
            run.work_out_depths();
        }
        let on_light = frame.effects.iter().take_while(|step| step.takes_light()).count();
        (0..on_light).for_each(|index| run.step(index));
        run.replace_picture("tone_pass".into(), &self.blank);
        (on_light..frame.effects.len()).for_each(|index| run.step(index));
        run.picture.clone()
    }
}

impl<'a> Run<'a> {
    fn step(&mut self, index: usize) {
        self.parameters = &self.chain.parameters[index].buffer;
        match &self.frame.effects[index] {
            Step::Cpu { function, parameters } => self.on_cpu(|image| function(image, parameters)),
            Step::Script { effect, parameters } => {
                let seconds = self.frame.seconds;
                self.on_cpu(|image| effect.apply(image, parameters, seconds));
            }
            Step::Gpu { shader, prelude, .. } => {
                let prepared = match prelude {
                    Some(Prelude::Bloom) => self.blur_highlights(),
                    Some(Prelude::Occlusion) => self.find_creases(),
                    None => &self.chain.blank,
                };
                self.replace_picture(Program::Custom(shader.clone()), prepared);
            }
        }
    }

    fn replace_picture(&mut self, program: Program, prepared: &TextureView) {
        let light = &self.frame.target.light(&self.chain.shaders.device).resolved;
        let to = if self.picture == light {
            self.scratch(&self.frame.target.scratch.spare, LIGHT_FORMAT)
        } else {
            light
        };
        self.draw(self.recipe(program), self.picture, prepared, to);
        self.picture = to;
    }

    fn blur_highlights(&mut self) -> &'a TextureView {
        let (levels, blank) = (self.smaller(), &self.chain.blank);
        let shrink = self.recipe("bloom_blur".into());
        self.draw(shrink.clone().with(&[("FIRST", true)]), self.picture, blank, &levels[0]);
        levels.windows(2).for_each(|pair| self.draw(shrink.clone(), &pair[0], blank, &pair[1]));
        let grow = Recipe { color: Some(blending(LIGHT_FORMAT)), ..shrink }.with(&[("GROW", true)]);
        levels.windows(2).rev().for_each(|pair| self.draw(grow.clone(), &pair[1], blank, &pair[0]));
        &levels[0]
    }

    fn find_creases(&mut self) -> &'a TextureView {
        let half = &self.smaller()[0];
        self.draw(self.recipe("occlusion".into()), self.picture, &self.chain.blank, half);
        half
    }

    fn work_out_depths(&mut self) {
        let (target, shaders) = (self.frame.target, &self.chain.shaders);
        let is_multisampled = target.samples() > 1;
        let layout =
            shaders.layout([(ShaderStages::FRAGMENT, unfiltered(TextureSampleType::Depth, is_multisampled))]);
        let recipe = Recipe::fullscreen("linear_depth", &[&self.chain.frame_layout, &layout], DEPTHS_FORMAT);
        self.depths = self.scratch(&target.scratch.depths, DEPTHS_FORMAT);
        let group = bind_group(&shaders.device, &layout, [BindingResource::TextureView(&target.depth)]);
        self.cover(&recipe.with(&[("MULTISAMPLED", is_multisampled)]), &group, self.depths);
    }

    /// Waits for the GPU to get this far.
    fn on_cpu(&mut self, function: impl FnOnce(&mut image::RgbaImage)) {
        let (device, queue) = (&self.chain.shaders.device, &self.chain.queue);
        let bytes = self.scratch(&self.frame.target.scratch.bytes, SCENE_FORMAT);
        if self.picture != bytes {
            self.chain.blit.draw(self.encoder, self.picture, bytes);
        }
        queue.submit([
            std::mem::replace(self.encoder, device.create_command_encoder(&Default::default())).finish()
        ]);
        self.picture = bytes;
        // A device that fails here says so through its own callbacks.
        let Ok(mut image) = read_texture(device, queue, bytes.texture()) else { return };
        function(&mut image);
        if UVec2::from(image.dimensions()) == self.frame.target.size {
            write_layer(queue, bytes.texture(), 0, &image);
            self.stats.frame_bytes_uploaded += image.len();
        }
    }

    fn recipe(&self, program: Program) -> Recipe {
        Recipe::fullscreen(program, &[&self.chain.frame_layout, &self.chain.layout], LIGHT_FORMAT)
    }

    fn draw(&mut self, recipe: Recipe, source: &TextureView, prepared: &TextureView, to: &TextureView) {
        let resources = [
            BindingResource::TextureView(source),
            BindingResource::Sampler(&self.chain.blit.sampler),
            BindingResource::TextureView(self.depths),
            BindingResource::TextureView(prepared),
            self.parameters.as_entire_binding(),
        ];
        self.cover(&recipe, &bind_group(&self.chain.shaders.device, &self.chain.layout, resources), to);
    }

    fn cover(&mut self, recipe: &Recipe, group: &BindGroup, to: &TextureView) {
        let blends = recipe.color.as_ref().is_some_and(|color| color.blend.is_some());
        let mut pass = draw_over(
            self.encoder,
            to,
            if blends { LoadOp::Load } else { LoadOp::Clear(wgpu::Color::BLACK) },
        );
        pass.set_pipeline(&self.chain.shaders.pipeline(recipe));
        pass.set_bind_group(0, self.frame_group, &[]);
        pass.set_bind_group(1, group, &[]);
        pass.draw(0..3, 0..1);
        self.stats.draw_calls += 1;
    }

    fn scratch(&self, slot: &'a OnceLock<TextureView>, format: TextureFormat) -> &'a TextureView {
        slot.get_or_init(|| texture(&self.chain.shaders.device, self.frame.target.size, format))
    }

    fn smaller(&self) -> &'a [TextureView] {
        let target = self.frame.target;
        target.scratch.smaller.get_or_init(|| {
            let count = (target.height() / SMALLEST_BLOOM_PX).max(2).ilog2();
            let size = |level: u32| (target.size >> level).max(UVec2::ONE);
            (1..=count).map(|level| texture(&self.chain.shaders.device, size(level), LIGHT_FORMAT)).collect()
        })
    }
}

fn unfiltered(sample_type: TextureSampleType, multisampled: bool) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: TextureViewDimension::D2, multisampled }
}
