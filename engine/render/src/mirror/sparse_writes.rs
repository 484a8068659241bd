//! Writes to many scattered slots in one dispatch, where a copy for each would cost a microsecond of the CPU.

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages, ComputePipeline, Device, Queue};

use crate::buffer::filled_buffer;

const GROUP_SIZE: u32 = 64;

pub(super) struct SparseWrites(ComputePipeline);

impl SparseWrites {
    pub fn new(device: &Device) -> Self {
        Self(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("sparse writes"),
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("sparse_writes.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        }))
    }

    /// Copies those `slots` of `all` to `target`.
    pub fn write<T: Pod>(&self, device: &Device, queue: &Queue, slots: &[u32], all: &[T], target: &Buffer) {
        let values: Vec<T> = slots.iter().map(|&slot| all[slot as usize]).collect();
        let (listed, values) = (
            filled_buffer(device, slots, BufferUsages::STORAGE),
            filled_buffer(device, &values, BufferUsages::STORAGE),
        );
        let entries = [(0, &listed), (1, &values), (2, target)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let layout = &self.0.get_bind_group_layout(0);
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups((slots.len() as u32).div_ceil(GROUP_SIZE), 1, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}
