//! What the GPU knows of each object: its pose and its material overrides.

use bytemuck::{Pod, Zeroable};
use diorama_components::Material;
use diorama_scene::Color;
use glam::{Affine3A, Mat4};
use half::f16;
use wgpu::{Buffer, BufferUsages, Device, Queue};

use super::sparse_writes::SparseWrites;
use crate::buffer::empty_buffer;

/// `Instance` in `mesh.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    world_from_model_rows: [[f32; 4]; 3],
    /// Linear.
    base_color: [u16; 4],
    metallic: u16,
    roughness: u16,
    /// sRGB.
    emissive: [u8; 3],
    /// A bit for each field above that replaces the model's own value, from `base_color` up, and then
    /// [`IGNORES_SHADOWS`].
    overridden: u8,
    /// Half floats.
    tiling: [u16; 2],
    /// Fractions of 2, after which even a mirrored image repeats.
    offset: [i16; 2],
    glow: f32,
    /// The first row of its pose, or zero at rest.
    pose: u32,
}

const IGNORES_SHADOWS: u8 = 1 << 4;
const INSTANCE_BYTES: u64 = size_of::<Instance>() as u64;
/// Runs this close together are uploaded as one, as a copy costs more than a few spare bytes.
const LONGEST_BRIDGED_GAP: u32 = 4;
/// More runs than this, each shorter than this, are written by a shader.
const FEW: usize = 32;
/// A larger upload waits for each part, so that it needs no second copy of the whole buffer.
const MOST_AT_ONCE: usize = 1 << 17;

impl Instance {
    pub fn new(world_from_model: &Affine3A, material: Option<&Material>) -> Self {
        let (base_color, metallic, roughness, emissive) =
            material.map(|it| (it.base_color, it.metallic, it.roughness, it.emissive)).unwrap_or_default();
        let (tiling, offset, glow) =
            material.map(|it| (it.tiling, it.offset, it.emissive_strength)).unwrap_or_default();
        // Casts saturate, which clamps values that are out of range.
        let fraction = |value: f32| (value * f32::from(u16::MAX)).round() as u16;
        let is_set = [base_color.is_some(), metallic.is_some(), roughness.is_some(), emissive.is_some()];
        Self {
            world_from_model_rows: rows(world_from_model),
            base_color: base_color.map_or([u16::MAX; 4], |color| color.to_linear().map(fraction)),
            metallic: metallic.map_or(0, fraction),
            roughness: roughness.map_or(0, fraction),
            emissive: emissive.map_or([0; 3], |color| [0, 1, 2].map(|i| (color.0[i] * 255.0).round() as u8)),
            overridden: is_set.into_iter().rev().fold(0, |bits, is_set| bits << 1 | u8::from(is_set)),
            tiling: tiling
                .map_or([f16::ONE.to_bits(); 2], |it| it.map(|times| f16::from_f32(times).to_bits())),
            offset: offset
                .unwrap_or_default()
                .map(|offset| (offset % 2.0 / 2.0 * f32::from(i16::MAX)).round() as i16),
            glow: glow.map_or(1.0, |glow| glow.clamp(0.0, 1e4)),
            pose: 0,
        }
    }

    pub fn tinted(world_from_model: &Affine3A, color: [f32; 4]) -> Self {
        Self::new(world_from_model, Some(&Material { base_color: Some(Color(color)), ..Material::default() }))
    }

    pub fn receiving_shadows(self, receives: bool) -> Self {
        Self { overridden: self.overridden | if receives { 0 } else { IGNORES_SHADOWS }, ..self }
    }

    pub fn posed(self, pose: u32) -> Self {
        Self { pose, ..self }
    }

    pub fn is_see_through(&self) -> bool {
        self.base_color[3] < u16::MAX
    }
}

/// How many fit in one of the device's buffers.
pub(crate) fn max_instances(device: &Device) -> u64 {
    let limits = device.limits();
    limits.max_buffer_size.min(limits.max_storage_buffer_binding_size) / INSTANCE_BYTES
}

/// The top three rows, which shaders read as a `mat3x4f` and multiply from the left.
pub(crate) fn rows(transform: &Affine3A) -> [[f32; 4]; 3] {
    let [x, y, z, _] = Mat4::from(*transform).transpose().to_cols_array_2d();
    [x, y, z]
}

pub(super) fn from_rows([x, y, z]: [[f32; 4]; 3]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose())
}

/// One instance for each slot, and the buffer that holds the same.
pub(super) struct Instances {
    device: Device,
    queue: Queue,
    values: Vec<Instance>,
    dirty: Vec<u32>,
    buffer: Buffer,
    max_slots: u64,
    sparse_writes: Option<SparseWrites>,
}

impl Instances {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            values: Vec::new(),
            dirty: Vec::new(),
            buffer: empty_buffer(device, INSTANCE_BYTES, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
            max_slots: max_instances(device),
            sparse_writes: None,
        }
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    pub fn has_room_for(&self, slot: u32) -> bool {
        u64::from(slot) < self.max_slots
    }

    pub fn world_from_model(&self, slot: u32) -> Affine3A {
        from_rows(self.values[slot as usize].world_from_model_rows)
    }

    /// Returns whether it differs from what the slot held.
    pub fn set(&mut self, slot: u32, instance: Instance) -> bool {
        self.values.resize(self.values.len().max(slot as usize + 1), Instance::zeroed());
        let differs = std::mem::replace(&mut self.values[slot as usize], instance) != instance;
        if differs {
            self.dirty.push(slot);
        }
        differs
    }

    pub fn set_pose(&mut self, slot: u32, pose: u32) {
        self.set(slot, self.values[slot as usize].posed(pose));
    }

    /// Returns whether it differs from what the slot held.
    pub fn set_world(&mut self, slot: u32, world: &Affine3A) -> bool {
        let rows = rows(world);
        let differs = std::mem::replace(&mut self.values[slot as usize].world_from_model_rows, rows) != rows;
        if differs {
            self.dirty.push(slot);
        }
        differs
    }

    /// Sends what has changed. Returns the number of bytes.
    pub fn upload(&mut self) -> usize {
        if self.dirty.is_empty() {
            return 0;
        }
        self.make_room();
        self.dirty.sort_unstable();
        self.dirty.dedup();
        let Self { device, queue, values, dirty, buffer, sparse_writes, .. } = self;
        let runs = dirty.chunk_by(|a, b| b - a <= LONGEST_BRIDGED_GAP);
        let (has_few, mut sparse, mut sent) = (runs.clone().nth(FEW).is_none(), Vec::new(), 0);
        for run in runs {
            if run.len() < FEW && !has_few {
                sparse.extend_from_slice(run);
                continue;
            }
            let (first, last) = (run[0] as usize, run[run.len() - 1] as usize);
            for (index, part) in values[first..=last].chunks(MOST_AT_ONCE).enumerate() {
                if index > 0 {
                    queue.submit([]);
                    device.poll(wgpu::PollType::wait_indefinitely()).ok();
                }
                let start = (first + index * MOST_AT_ONCE) as u64 * INSTANCE_BYTES;
                queue.write_buffer(buffer, start, bytemuck::cast_slice(part));
                sent += part.len();
            }
        }
        for slots in sparse.chunks(MOST_AT_ONCE) {
            sparse_writes
                .get_or_insert_with(|| SparseWrites::new(device))
                .write(device, queue, slots, values, buffer);
        }
        queue.submit([]);
        dirty.clear();
        dirty.shrink_to(MOST_AT_ONCE);
        (sent + sparse.len()) * INSTANCE_BYTES as usize
    }

    fn make_room(&mut self) {
        let slots = self.values.len() as u64;
        if slots * INSTANCE_BYTES > self.buffer.size() {
            let size = (slots + slots / 16 + 256).min(self.max_slots) * INSTANCE_BYTES;
            let larger = empty_buffer(&self.device, size, self.buffer.usage());
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&self.buffer, 0, &larger, 0, self.buffer.size());
            self.queue.submit([encoder.finish()]);
            self.buffer = larger;
        }
    }
}
