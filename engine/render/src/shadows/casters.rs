//! Draws the depth of the objects that block a light into a tile of the atlas.

use wgpu::{BindGroupLayout, BufferBindingType, CompareFunction, Face, RenderPass, ShaderStages};

use super::Map;
use super::atlas::Tile;
use crate::mirror::Mirror;
use crate::passes::{MESH_BUFFERS, bind_group, buffer_binding};
use crate::shader_manager::{Recipe, Shaders};
use crate::target::DEPTH_FORMAT;

pub(super) struct Casters {
    shaders: Shaders,
    map_layout: BindGroupLayout,
    part_layout: BindGroupLayout,
}

impl Casters {
    pub fn new(shaders: &Shaders, part_layout: &BindGroupLayout) -> Self {
        let storage = BufferBindingType::Storage { read_only: true };
        let buffers = [BufferBindingType::Uniform, storage, storage];
        let map_layout = shaders.layout(buffers.map(|ty| (ShaderStages::VERTEX, buffer_binding(ty))));
        Self { shaders: shaders.clone(), map_layout, part_layout: part_layout.clone() }
    }

    /// Returns the number of draw calls.
    pub fn draw(&self, pass: &mut RenderPass, mirror: &Mirror, tile: Tile, map: &Map) -> usize {
        let Tile { corner, side } = tile;
        pass.set_viewport(corner.x as f32, corner.y as f32, side as f32, side as f32, 0.0, 1.0);
        pass.set_scissor_rect(corner.x, corner.y, side, side);
        // A pass can only clear the whole atlas.
        let depth = Some((CompareFunction::Always, true));
        let clear =
            Recipe { fragment: None, color: None, depth, ..Recipe::fullscreen("", &[], DEPTH_FORMAT) };
        pass.set_pipeline(&self.shaders.pipeline(&clear));
        pass.draw(0..3, 0..1);

        let buffers = [&map.clip_from_world.buffer, mirror.instance_buffer(), mirror.pose_buffer()];
        let group =
            bind_group(&self.shaders.device, &self.map_layout, buffers.map(wgpu::Buffer::as_entire_binding));
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(1, map.casters.slots.buffer.slice(..));
        let mut current = None;
        for draw in &map.casters.opaque {
            let part = &mirror.models.get(draw.model).parts[draw.part];
            let features = part.material.features;
            // A one-sided roof keeps the sun out, but a bulb shines out of the model around it.
            let both_sides = features.double_sided || map.view.is_orthographic();
            let culled = (!both_sides).then_some(if draw.mirrored { Face::Front } else { Face::Back });
            if current.replace((features.masked, culled, part.can_be_posed)) != current {
                pass.set_pipeline(
                    &self.shaders.pipeline(
                        &self.recipe(features.masked, culled).with(&[("POSED", part.can_be_posed)]),
                    ),
                );
            }
            let indices = part.mesh.indices(draw.level);
            pass.set_bind_group(1, &part.material.bind_group, &[part.placement_offset]);
            pass.set_vertex_buffer(0, part.mesh.vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(
                0..(indices.size() / size_of::<u32>() as u64) as u32,
                0,
                draw.instances.clone(),
            );
        }
        map.casters.opaque.len() + 1
    }

    fn recipe(&self, masked: bool, cull_mode: Option<Face>) -> Recipe {
        Recipe {
            vertex: "caster",
            fragment: masked.then(|| "caster".into()),
            buffers: MESH_BUFFERS,
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth: Some((CompareFunction::Greater, true)),
            color: None,
            ..Recipe::fullscreen("", &[&self.map_layout, &self.part_layout], DEPTH_FORMAT)
        }
    }
}
