//! The recipe of every pipeline that draws in the scene's space.

use wgpu::CompareFunction::{Always, GreaterEqual, Less};
use wgpu::{
    BindGroupLayout, BlendComponent, BlendFactor, ColorTargetState, ColorWrites, PrimitiveTopology,
    TextureFormat,
};

use super::inputs::LINE_LAYOUT;
use super::plumbing::blending;
use crate::gpu_assets::{Features, VERTEX_LAYOUT};
use crate::shader_manager::{Program, Recipe, Switch};
use crate::target::LIGHT_FORMAT;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Pipeline {
    Surface {
        program: Program,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Opaque,
    Blended,
    /// Blended, in the instance's colour and a light of its own.
    Tinted,
    DepthOnly,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LinePart {
    Hidden,
    Halo,
    Core,
}

pub(crate) const MESH_BUFFERS: &[wgpu::VertexBufferLayout] = &[
    VERTEX_LAYOUT,
    wgpu::VertexBufferLayout {
        array_stride: size_of::<u32>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Uint32],
    },
];

pub(super) struct Layouts {
    pub frame: BindGroupLayout,
    pub part: BindGroupLayout,
}

/// What a pass draws into.
#[derive(Clone, Copy)]
pub(super) struct Canvas<'a> {
    pub layouts: &'a Layouts,
    pub format: TextureFormat,
    pub samples: u32,
    pub has_cube_maps: bool,
    /// What the whole scene lacks, so that shaders can leave it out and the view never changes a pipeline.
    pub lacks: [Switch; 4],
}

impl Canvas<'_> {
    /// Alpha blending. Where light is kept, it also notes whether what it lays down is to be tone mapped.
    pub fn blending(self, is_light: bool) -> ColorTargetState {
        if self.format != LIGHT_FORMAT {
            return blending(self.format);
        }
        let src_factor = if is_light { BlendFactor::One } else { BlendFactor::Zero };
        let alpha = BlendComponent { src_factor, ..BlendComponent::OVER };
        ColorTargetState {
            blend: Some(wgpu::BlendState { alpha, ..wgpu::BlendState::ALPHA_BLENDING }),
            ..self.format.into()
        }
    }

    /// Covers the picture behind all that has been drawn, blended, with the frame's bindings.
    pub fn backdrop(self, program: impl Into<Program>) -> Recipe {
        Recipe {
            depth: Some((GreaterEqual, false)),
            samples: self.samples,
            ..Recipe::fullscreen(program, &[&self.layouts.frame], self.blending(false))
        }
    }

    pub fn recipe(self, pipeline: &Pipeline) -> Recipe {
        let mesh = |program: Program| Recipe {
            vertex: "mesh_vertex",
            groups: [&self.layouts.frame, &self.layouts.part].into_iter().cloned().collect(),
            buffers: MESH_BUFFERS,
            ..self.backdrop(program)
        };
        let of_topology = |topology| wgpu::PrimitiveState { topology, ..Default::default() };
        let writing = |write_mask| Some(ColorTargetState { write_mask, ..self.format.into() });
        match *pipeline {
            Pipeline::Surface { ref program, features, look, mirrored } => Recipe {
                primitive: wgpu::PrimitiveState {
                    front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                    cull_mode: (!features.double_sided).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth: Some((GreaterEqual, matches!(look, Look::Opaque | Look::DepthOnly))),
                color: match look {
                    Look::Opaque => writing(ColorWrites::ALL),
                    Look::Blended | Look::Tinted => Some(self.blending(!features.unlit)),
                    Look::DepthOnly => writing(ColorWrites::empty()),
                },
                ..mesh(program.clone())
            }
            .with(&[
                ("BASE_COLOR_MAP", features.base_color_map),
                ("DETAIL_MAPS", features.detail_maps),
                ("MASKED", features.masked),
                ("UNLIT", features.unlit),
                ("BLENDED", look == Look::Blended),
                ("TINTED", matches!(look, Look::Tinted | Look::DepthOnly)),
                ("CUBE_MAPS", self.has_cube_maps && !features.unlit),
            ])
            .with(if features.unlit || matches!(look, Look::Tinted | Look::DepthOnly) {
                &[]
            } else {
                &self.lacks
            }),
            Pipeline::Mask { only_visible } => Recipe {
                depth: Some((if only_visible { GreaterEqual } else { Always }, false)),
                color: writing(if only_visible { ColorWrites::GREEN } else { ColorWrites::RED }),
                ..mesh("mask".into())
            },
            Pipeline::Wire { tinted } => {
                Recipe { primitive: of_topology(PrimitiveTopology::LineList), ..mesh("wire".into()) }
                    .with(&[("TINTED", tinted)])
            }
            Pipeline::Sky => Recipe { color: writing(ColorWrites::ALL), ..self.backdrop("sky") }
                .with(&[("CUBE_MAPS", self.has_cube_maps), self.lacks[0]]),
            Pipeline::Grid { on_surfaces } => self.backdrop("grid").with(&[("ON_SURFACES", on_surfaces)]),
            Pipeline::Lines(part) => Recipe {
                vertex: "lines",
                buffers: &[LINE_LAYOUT],
                primitive: of_topology(PrimitiveTopology::TriangleStrip),
                depth: Some((if part == LinePart::Hidden { Less } else { GreaterEqual }, false)),
                ..self.backdrop("lines")
            }
            .with(&[("HIDDEN", part == LinePart::Hidden), ("HALO", part == LinePart::Halo)]),
        }
    }
}
