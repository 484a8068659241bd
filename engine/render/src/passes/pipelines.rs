//! Every pipeline that draws in the scene's space, each compiled when it is first needed.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;
use wgpu::CompareFunction::{Always, GreaterEqual, Less};
use wgpu::{BindGroupLayout, Device, RenderPipeline, ShaderModule};

use super::inputs::LINE_LAYOUT;
use super::plumbing::{Recipe, blending, shader};
use crate::gpu_assets::{Features, VERTEX_LAYOUT};
use crate::target::{DEPTH_FORMAT, MASK_FORMAT, SCENE_FORMAT};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pipeline {
    Surface {
        features: Features,
        look: Look,
        mirrored: bool,
    },
    /// Marks the selection: everywhere, or only where nothing hides it.
    Mask {
        only_visible: bool,
    },
    Wire {
        tinted: bool,
    },
    Sky,
    Grid {
        on_surfaces: bool,
    },
    Lines(LinePart),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Look {
    Opaque,
    Blended,
    /// Blended, in the instance's colour and a light of its own.
    Tinted,
    DepthOnly,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum LinePart {
    Hidden,
    Halo,
    Core,
}

pub(crate) const MESH_BUFFERS: [wgpu::VertexBufferLayout; 2] = [
    VERTEX_LAYOUT,
    wgpu::VertexBufferLayout {
        array_stride: size_of::<u32>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Uint32],
    },
];

pub(super) struct Pipelines {
    device: Device,
    frame_layout: wgpu::PipelineLayout,
    mesh_layout: wgpu::PipelineLayout,
    modules: FxHashMap<Discriminant<Pipeline>, ShaderModule>,
    /// By pipeline and sample count.
    built: FxHashMap<(Pipeline, u32), RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &Device, frame: &BindGroupLayout, part: &BindGroupLayout) -> Self {
        let layout = |bind_group_layouts: &[Option<&BindGroupLayout>]| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            })
        };
        Self {
            device: device.clone(),
            frame_layout: layout(&[Some(frame)]),
            mesh_layout: layout(&[Some(frame), Some(part)]),
            modules: FxHashMap::default(),
            built: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, pipeline: Pipeline, samples: u32) -> &RenderPipeline {
        if !self.built.contains_key(&(pipeline, samples)) {
            let module = self
                .modules
                .entry(discriminant(&pipeline))
                .or_insert_with(|| module(&self.device, pipeline))
                .clone();
            self.built.insert((pipeline, samples), self.build(pipeline, &module, samples));
        }
        &self.built[&(pipeline, samples)]
    }

    fn build(&self, pipeline: Pipeline, module: &ShaderModule, samples: u32) -> RenderPipeline {
        // Depth is reversed, so greater is nearer.
        let depth = |compare, write| {
            Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            })
        };
        let overlay = Recipe {
            layout: Some(&self.frame_layout),
            depth: depth(GreaterEqual, false),
            samples,
            ..Recipe::new(module, blending(SCENE_FORMAT))
        };
        let (mesh_layout, device) = (Some(&self.mesh_layout), &self.device);
        match pipeline {
            Pipeline::Surface { features, look, mirrored } => Recipe {
                layout: mesh_layout,
                buffers: &MESH_BUFFERS,
                switches: &[
                    ("BASE_COLOR_MAP", features.base_color_map),
                    ("DETAIL_MAPS", features.detail_maps),
                    ("MASKED", features.masked),
                    ("UNLIT", features.unlit),
                    ("TINTED", matches!(look, Look::Tinted | Look::DepthOnly)),
                ],
                primitive: wgpu::PrimitiveState {
                    front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                    cull_mode: (!features.double_sided).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth: depth(GreaterEqual, matches!(look, Look::Opaque | Look::DepthOnly)),
                color: match look {
                    Look::Opaque => SCENE_FORMAT.into(),
                    Look::Blended | Look::Tinted => blending(SCENE_FORMAT),
                    Look::DepthOnly => wgpu::ColorTargetState {
                        write_mask: wgpu::ColorWrites::empty(),
                        ..SCENE_FORMAT.into()
                    },
                },
                ..overlay
            }
            .build(device),
            Pipeline::Mask { only_visible } => {
                let (compare, write_mask) = if only_visible {
                    (GreaterEqual, wgpu::ColorWrites::GREEN)
                } else {
                    (Always, wgpu::ColorWrites::RED)
                };
                let color = wgpu::ColorTargetState { write_mask, ..MASK_FORMAT.into() };
                Recipe {
                    layout: mesh_layout,
                    buffers: &MESH_BUFFERS,
                    depth: depth(compare, false),
                    color,
                    ..overlay
                }
                .build(device)
            }
            Pipeline::Wire { tinted } => Recipe {
                layout: mesh_layout,
                buffers: &MESH_BUFFERS,
                switches: &[("TINTED", tinted)],
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::LineList,
                    ..Default::default()
                },
                ..overlay
            }
            .build(device),
            Pipeline::Sky => Recipe { color: SCENE_FORMAT.into(), ..overlay }.build(device),
            Pipeline::Grid { on_surfaces } => {
                Recipe { switches: &[("ON_SURFACES", on_surfaces)], ..overlay }.build(device)
            }
            Pipeline::Lines(part) => Recipe {
                buffers: &[LINE_LAYOUT],
                switches: &[("HIDDEN", part == LinePart::Hidden), ("HALO", part == LinePart::Halo)],
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth: depth(if part == LinePart::Hidden { Less } else { GreaterEqual }, false),
                ..overlay
            }
            .build(device),
        }
    }
}

fn module(device: &Device, pipeline: Pipeline) -> ShaderModule {
    match pipeline {
        Pipeline::Surface { .. } => {
            shader!(
                device,
                "common",
                "frame",
                "atmosphere",
                "lighting",
                "shadows",
                "tone",
                "mesh",
                "material",
                "surface"
            )
        }
        Pipeline::Mask { .. } => shader!(device, "common", "frame", "mesh", "mask"),
        Pipeline::Wire { .. } => shader!(device, "common", "frame", "mesh", "wire"),
        Pipeline::Sky => shader!(device, "common", "frame", "fullscreen", "atmosphere", "sky"),
        Pipeline::Grid { .. } => shader!(device, "common", "frame", "fullscreen", "grid"),
        Pipeline::Lines(_) => shader!(device, "common", "frame", "lines"),
    }
}
