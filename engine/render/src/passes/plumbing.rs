//! Short ways to say what wgpu asks for at length.

use wgpu::{BindGroupLayout, BindingResource, BindingType, Device};

/// A shader module made of the named files in `shaders/`, in order.
macro_rules! shader {
    ($device:expr, $($file:literal),+) => {
        $device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(concat!($($file, ".wgsl "),+)),
            source: wgpu::ShaderSource::Wgsl(
                concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/shaders/", $file, ".wgsl"))),+).into(),
            ),
        })
    };
}
pub(crate) use shader;

/// A render pipeline whose module has one vertex and one fragment entry point.
pub(crate) struct Recipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    /// `None` takes the layout from the shader.
    pub layout: Option<&'a wgpu::PipelineLayout>,
    /// The fragment shader's `override` constants.
    pub switches: &'a [(&'a str, bool)],
    pub buffers: &'a [wgpu::VertexBufferLayout<'a>],
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub color: wgpu::ColorTargetState,
    pub samples: u32,
}

impl<'a> Recipe<'a> {
    pub fn new(module: &'a wgpu::ShaderModule, color: impl Into<wgpu::ColorTargetState>) -> Self {
        let primitive = wgpu::PrimitiveState::default();
        Self {
            module,
            layout: None,
            switches: &[],
            buffers: &[],
            primitive,
            depth: None,
            color: color.into(),
            samples: 1,
        }
    }

    pub fn build(self, device: &Device) -> wgpu::RenderPipeline {
        let constants: Vec<_> = self.switches.iter().map(|&(name, is_on)| (name, f64::from(is_on))).collect();
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: self.layout,
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: None,
                compilation_options: compilation_options.clone(),
                buffers: self.buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: None,
                compilation_options,
                targets: &[Some(self.color)],
            }),
            primitive: self.primitive,
            depth_stencil: self.depth,
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Lays colour over what is there by its alpha, and leaves the picture opaque.
pub(super) fn blending(format: wgpu::TextureFormat) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState {
        format,
        blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::COLOR,
    }
}

pub(crate) fn buffer_binding(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// Bindings are numbered in order.
pub(crate) fn bind_group_layout(
    device: &Device,
    entries: impl IntoIterator<Item = (wgpu::ShaderStages, BindingType)>,
) -> BindGroupLayout {
    let entry =
        |(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(entries).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// Bindings are numbered in order.
pub(crate) fn bind_group<'a>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A pass with no depth and no multisampling.
pub(crate) fn draw_over<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}
