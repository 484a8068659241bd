//! Draws the depth of the objects that block a light into a tile of the atlas.

use rustc_hash::FxHashMap;
use wgpu::{BindGroupLayout, BufferBindingType, Device, Face, RenderPass, RenderPipeline, ShaderStages};

use super::Map;
use super::atlas::Tile;
use crate::mirror::Mirror;
use crate::passes::{MESH_BUFFERS, bind_group, bind_group_layout, buffer_binding, shader};
use crate::target::DEPTH_FORMAT;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pipeline {
    /// A pass can only clear the whole atlas.
    ClearTile,
    Caster {
        masked: bool,
        culled: Option<Face>,
    },
}

pub(super) struct Casters {
    device: Device,
    map_layout: BindGroupLayout,
    layout: wgpu::PipelineLayout,
    built: FxHashMap<Pipeline, RenderPipeline>,
}

impl Casters {
    pub fn new(device: &Device, part_layout: &BindGroupLayout) -> Self {
        let buffers = [BufferBindingType::Uniform, BufferBindingType::Storage { read_only: true }];
        let map_layout =
            bind_group_layout(device, buffers.map(|ty| (ShaderStages::VERTEX, buffer_binding(ty))));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&map_layout), Some(part_layout)],
            ..Default::default()
        });
        Self { device: device.clone(), map_layout, layout, built: FxHashMap::default() }
    }

    /// Returns the number of draw calls.
    pub fn draw(&mut self, pass: &mut RenderPass, mirror: &Mirror, tile: Tile, map: &Map) -> usize {
        let Tile { corner, side } = tile;
        pass.set_viewport(corner.x as f32, corner.y as f32, side as f32, side as f32, 0.0, 1.0);
        pass.set_scissor_rect(corner.x, corner.y, side, side);
        pass.set_pipeline(self.get(Pipeline::ClearTile));
        pass.draw(0..3, 0..1);

        let buffers = [&map.clip_from_world.buffer, mirror.instance_buffer()];
        let group = bind_group(&self.device, &self.map_layout, buffers.map(wgpu::Buffer::as_entire_binding));
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(1, map.casters.slots.buffer.slice(..));
        for draw in &map.casters.opaque {
            let part = &mirror.models.get(draw.model).parts[draw.part];
            let features = part.material.features;
            // A one-sided roof keeps the sun out, but a bulb shines out of the model around it.
            let both_sides = features.double_sided || map.view.is_orthographic();
            let culled = (!both_sides).then_some(if draw.mirrored { Face::Front } else { Face::Back });
            pass.set_pipeline(self.get(Pipeline::Caster { masked: features.masked, culled }));
            pass.set_bind_group(1, &part.material.bind_group, &[part.placement_offset]);
            pass.set_vertex_buffer(0, part.mesh.vertices.slice(..));
            pass.set_index_buffer(part.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..part.mesh.triangle_count() as u32 * 3, 0, draw.instances.clone());
        }
        map.casters.opaque.len() + 1
    }

    fn get(&mut self, pipeline: Pipeline) -> &RenderPipeline {
        self.built.entry(pipeline).or_insert_with(|| build(&self.device, &self.layout, pipeline))
    }
}

fn build(device: &Device, layout: &wgpu::PipelineLayout, pipeline: Pipeline) -> RenderPipeline {
    let (module, masked, cull_mode) = match pipeline {
        Pipeline::ClearTile => (shader!(device, "fullscreen"), false, None),
        Pipeline::Caster { masked, culled } => {
            (shader!(device, "common", "mesh", "material", "caster"), masked, culled)
        }
    };
    let is_caster = pipeline != Pipeline::ClearTile;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("shadow map"),
        layout: is_caster.then_some(layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: if is_caster { &MESH_BUFFERS } else { &[] },
        },
        fragment: masked.then(|| wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[],
        }),
        primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(if is_caster {
                wgpu::CompareFunction::Greater
            } else {
                wgpu::CompareFunction::Always
            }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
