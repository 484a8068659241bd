//! What shaders are told about each frame.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wgpu::{BufferBindingType, BufferUsages, Device, Queue, ShaderStages};

use super::{Frame, bind_group, bind_group_layout, buffer_binding};
use crate::buffer::ListBuffer;

/// `Frame` in `frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameUniform {
    clip_from_world: [f32; 16],
    eye: Vec3,
    is_orthographic: u32,
    forward: Vec3,
    light_count: u32,
    half_right: Vec3,
    near: f32,
    half_up: Vec3,
    far: f32,
    size_px: Vec2,
    padding: Vec2,
}

/// `Line` in `lines.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuLine {
    from: Vec3,
    to: Vec3,
    color: [f32; 4],
    width_px: f32,
}

pub(super) const LINE_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<GpuLine>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32],
};

pub(super) struct Inputs {
    pub layout: wgpu::BindGroupLayout,
    pub lines: ListBuffer,
    uniform: ListBuffer,
    lights: ListBuffer,
}

impl Inputs {
    pub fn new(device: &Device) -> Self {
        let storage = buffer_binding(BufferBindingType::Storage { read_only: true });
        let entries = [
            (ShaderStages::VERTEX_FRAGMENT, buffer_binding(BufferBindingType::Uniform)),
            (ShaderStages::VERTEX, storage),
            (ShaderStages::FRAGMENT, storage),
        ];
        Self {
            layout: bind_group_layout(device, entries),
            lines: ListBuffer::new(device, BufferUsages::VERTEX),
            uniform: ListBuffer::new(device, BufferUsages::UNIFORM),
            lights: ListBuffer::new(device, BufferUsages::STORAGE),
        }
    }

    /// Returns the number of bytes uploaded.
    pub fn upload(&mut self, device: &Device, queue: &Queue, frame: &Frame) -> usize {
        let Frame { view, target, .. } = frame;
        let (half, (near, far)) = (view.half_size(target.aspect()), view.depth_range());
        let uniform = FrameUniform {
            clip_from_world: view.clip_from_world(target.aspect()).to_cols_array(),
            eye: view.eye(),
            is_orthographic: view.is_orthographic().into(),
            forward: view.forward(),
            light_count: frame.lights.len() as u32,
            half_right: view.world_from_view.transform_vector3(Vec3::X * half.x),
            near,
            half_up: view.world_from_view.transform_vector3(Vec3::Y * half.y),
            far,
            size_px: Vec2::new(target.width() as f32, target.height() as f32),
            padding: Vec2::ZERO,
        };
        let lines = frame.overlays.lines.iter();
        let lines = lines.map(|line| GpuLine {
            from: line.from,
            to: line.to,
            color: line.color,
            width_px: line.width_px,
        });
        self.uniform.set(device, queue, &[uniform])
            + self.lights.set(device, queue, frame.lights)
            + self.lines.set(device, queue, &lines.collect::<Vec<_>>())
    }

    pub fn bind_group(&self, device: &Device, instances: &wgpu::Buffer) -> wgpu::BindGroup {
        let buffers = [&self.uniform.buffer, instances, &self.lights.buffer];
        bind_group(device, &self.layout, buffers.map(wgpu::Buffer::as_entire_binding))
    }
}
