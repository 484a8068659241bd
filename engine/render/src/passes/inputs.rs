//! What shaders are told about each frame.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wgpu::{BufferBindingType, BufferUsages, Device, Queue, ShaderStages};

use super::{FILTERING, Frame, Purpose, bind_group, buffer_binding, texture_binding};
use crate::GridPlane;
use crate::buffer::ListBuffer;
use crate::clusters::clusters;
use crate::shader_manager::Shaders;

const MIN_GRID_STEP: f32 = 1e-4;

/// `Frame` in `frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameUniform {
    clip_from_world: [f32; 16],
    eye: Vec3,
    is_orthographic: u32,
    forward: Vec3,
    seconds: f32,
    half_right: Vec3,
    near: f32,
    half_up: Vec3,
    far: f32,
    size_px: Vec2,
    grid_axes: [u32; 2],
    grid_color: [f32; 4],
    background: [[f32; 4]; 2],
    grid_step: f32,
    grid_fade_radius: f32,
    has_background: u32,
    keeps_light: u32,
}

/// `Line` in `lines.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuLine {
    from: Vec3,
    to: Vec3,
    color: [f32; 4],
    width_px: f32,
    halo_px: f32,
    on_top: u32,
}

pub(super) const LINE_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<GpuLine>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32, 4 => Float32, 5 => Uint32
    ],
};

pub(super) struct Inputs {
    pub layout: wgpu::BindGroupLayout,
    /// Those on top come last.
    pub lines: ListBuffer,
    uniform: ListBuffer,
    lights: ListBuffer,
    atmosphere: ListBuffer,
    interiors: ListBuffer,
    clusters: ListBuffer,
}

impl Inputs {
    pub fn new(shaders: &Shaders) -> Self {
        let device = &shaders.device;
        let storage = buffer_binding(BufferBindingType::Storage { read_only: true });
        let shadow_atlas = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entries = [
            (ShaderStages::VERTEX_FRAGMENT, buffer_binding(BufferBindingType::Uniform)),
            (ShaderStages::VERTEX, storage),
            (ShaderStages::VERTEX, storage),
            (ShaderStages::FRAGMENT, storage),
            (ShaderStages::FRAGMENT, shadow_atlas),
            (ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)),
            (ShaderStages::VERTEX_FRAGMENT, buffer_binding(BufferBindingType::Uniform)),
            (ShaderStages::FRAGMENT, storage),
            (ShaderStages::FRAGMENT, storage),
            (ShaderStages::FRAGMENT, texture_binding(wgpu::TextureViewDimension::Cube)),
            (ShaderStages::FRAGMENT, texture_binding(wgpu::TextureViewDimension::CubeArray)),
            (ShaderStages::FRAGMENT, FILTERING),
            (ShaderStages::FRAGMENT, storage),
        ];
        Self {
            layout: shaders.layout(entries),
            lines: ListBuffer::new(device, BufferUsages::VERTEX),
            uniform: ListBuffer::new(device, BufferUsages::UNIFORM),
            lights: ListBuffer::new(device, BufferUsages::STORAGE),
            atmosphere: ListBuffer::new(device, BufferUsages::UNIFORM),
            clusters: ListBuffer::new(device, BufferUsages::STORAGE),
            interiors: ListBuffer::new(device, BufferUsages::STORAGE),
        }
    }

    /// Returns the number of bytes uploaded.
    pub fn upload(&mut self, device: &Device, queue: &Queue, frame: &Frame) -> usize {
        let Frame { view, target, overlays, .. } = frame;
        let grid = overlays.grid.unwrap_or_default();
        let (half, (near, far)) = (view.half_size(target.aspect()), view.depth_range());
        let uniform = FrameUniform {
            clip_from_world: view.clip_from_world(target.aspect()).to_cols_array(),
            eye: view.eye(),
            is_orthographic: view.is_orthographic().into(),
            forward: view.forward(),
            seconds: frame.seconds,
            half_right: view.world_from_view.transform_vector3(Vec3::X * half.x),
            near,
            half_up: view.world_from_view.transform_vector3(Vec3::Y * half.y),
            far,
            size_px: Vec2::new(target.width() as f32, target.height() as f32),
            grid_axes: match grid.plane {
                GridPlane::XZ => [0, 2],
                GridPlane::XY => [0, 1],
                GridPlane::YZ => [1, 2],
            },
            grid_color: grid.color,
            background: overlays.background.unwrap_or_default(),
            grid_step: grid.step.max(MIN_GRID_STEP),
            grid_fade_radius: grid.fade_radius.max(MIN_GRID_STEP),
            has_background: overlays.background.is_some().into(),
            keeps_light: frame.keeps_light().into(),
        };
        let layer = |on_top| overlays.lines.iter().filter(move |line| line.on_top == on_top);
        let lines = layer(false).chain(layer(true)).map(|line| GpuLine {
            from: line.from,
            to: line.to,
            color: line.color,
            width_px: line.width_px,
            halo_px: line.halo.into(),
            on_top: line.on_top.into(),
        });
        let (mut atmosphere, mut interiors) = (frame.mirror.atmosphere, frame.mirror.interiors.clone());
        atmosphere.sky_kind = frame.surroundings.sky_kind();
        if frame.purpose == Purpose::Probe {
            atmosphere = atmosphere.as_probes_see_it();
            interiors.iter_mut().for_each(|interior| interior.probe = 0);
        } else if !overlays.shading.is_lit() {
            atmosphere = atmosphere.without_fog();
        }
        self.uniform.set(device, queue, &[uniform])
            + self.atmosphere.set(device, queue, &[atmosphere])
            + self.interiors.set(device, queue, &interiors)
            + self.lights.set(device, queue, frame.lights)
            + self.clusters.set(device, queue, &clusters(frame.lights, view, target.aspect()))
            + self.lines.set(device, queue, &lines.collect::<Vec<_>>())
    }

    pub fn bind_group(&self, device: &Device, instances: &wgpu::Buffer, frame: &Frame) -> wgpu::BindGroup {
        let buffers = [&self.uniform.buffer, instances, frame.mirror.pose_buffer()];
        let resources =
            buffers.map(wgpu::Buffer::as_entire_binding).into_iter().chain(frame.shadows.resources());
        let after =
            [&self.atmosphere, &self.interiors, &self.clusters].map(|list| list.buffer.as_entire_binding());
        bind_group(
            device,
            &self.layout,
            resources
                .chain(after)
                .chain(frame.surroundings.resources())
                .chain([self.lights.buffer.as_entire_binding()]),
        )
    }
}
