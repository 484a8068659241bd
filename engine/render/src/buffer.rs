use bytemuck::Pod;
use wgpu::util::DeviceExt;
use wgpu::{Buffer, BufferUsages, Device, Queue};

/// A GPU copy of a list that is rebuilt each frame, and uploaded only when it comes out different.
pub(crate) struct ListBuffer {
    pub buffer: Buffer,
    bytes: Vec<u8>,
}

impl ListBuffer {
    pub fn new(device: &Device, usage: BufferUsages) -> Self {
        Self { buffer: empty_buffer(device, 256, usage), bytes: Vec::new() }
    }

    /// Returns the number of bytes uploaded.
    pub fn set<T: Pod>(&mut self, device: &Device, queue: &Queue, list: &[T]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(list);
        if bytes == self.bytes {
            return 0;
        }
        if bytes.len() as u64 > self.buffer.size() {
            self.buffer = empty_buffer(device, bytes.len().next_power_of_two() as u64, self.buffer.usage());
        }
        queue.write_buffer(&self.buffer, 0, bytes);
        bytes.clone_into(&mut self.bytes);
        bytes.len()
    }
}

pub(crate) fn empty_buffer(device: &Device, size: u64, usage: BufferUsages) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

pub(crate) fn filled_buffer<T: Pod>(device: &Device, contents: &[T], usage: BufferUsages) -> Buffer {
    let contents = bytemuck::cast_slice(contents);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}
