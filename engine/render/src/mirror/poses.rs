//! The poses of animated objects. Each is known for culling at once, and sent to the GPU only when it is drawn.

use diorama_assets::ModelAsset;
use diorama_assets::rig::Pose;
use diorama_scene::Handle;
use rustc_hash::FxHashMap;
use wgpu::{Buffer, BufferUsages, Device, Queue};

use super::{Mirror, Object, rows};
use crate::buffer::empty_buffer;

const ROW_BYTES: u64 = size_of::<[f32; 4]>() as u64;

pub(super) struct Poses {
    device: Device,
    queue: Queue,
    by_slot: FxHashMap<u32, Posed>,
    /// For each pose, three rows for each joint and then the morph weights. No pose starts at row 0.
    buffer: Buffer,
    uploaded: (usize, usize),
}

struct Posed {
    handle: Handle,
    pose: Pose,
    first_row: u32,
    is_uploaded: bool,
}

impl Poses {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let buffer = empty_buffer(device, 256, BufferUsages::STORAGE);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            by_slot: FxHashMap::default(),
            buffer,
            uploaded: (0, 0),
        }
    }

    /// With its first row, if it has one that suits this model.
    pub fn of(&self, handle: Handle, model: &ModelAsset) -> Option<(&Pose, u32)> {
        let rig = model.rig.as_ref()?;
        let posed = self
            .by_slot
            .get(&(handle.index() as u32))
            .filter(|it| it.handle == handle && rig.fits(&it.pose))?;
        Some((&posed.pose, posed.first_row))
    }
}

impl Mirror {
    /// Every other object goes back to its rest pose. Returns the number of bytes uploaded.
    pub fn set_poses(&mut self, poses: Vec<(Handle, Pose)>) -> usize {
        let (mut before, mut changed) = (std::mem::take(&mut self.poses.by_slot), Vec::new());
        let (mut next_row, most_rows) =
            (1, self.poses.device.limits().max_storage_buffer_binding_size / ROW_BYTES);
        for (handle, pose) in poses {
            let slot = handle.index() as u32;
            let object = self.object(slot).filter(|object| object.handle == handle);
            let Some(rig) = object.and_then(|object| self.models.get(object.model).asset().rig.as_ref())
            else {
                continue;
            };
            let end = next_row + (rig.joints.len() * 3 + pose.weights.len().div_ceil(4)) as u64;
            if end > most_rows {
                continue;
            }
            let first_row = std::mem::replace(&mut next_row, end) as u32;
            let same = before
                .remove(&slot)
                .filter(|old| (old.handle, old.first_row) == (handle, first_row) && old.pose == pose);
            changed.extend(same.is_none().then_some(slot));
            self.poses
                .by_slot
                .insert(slot, same.unwrap_or(Posed { handle, pose, first_row, is_uploaded: false }));
        }
        if next_row * ROW_BYTES > self.poses.buffer.size() {
            let size = next_row.next_power_of_two().min(most_rows) * ROW_BYTES;
            self.poses.buffer = empty_buffer(&self.poses.device, size, BufferUsages::STORAGE);
            changed = self
                .poses
                .by_slot
                .iter_mut()
                .map(|(&slot, posed)| (posed.is_uploaded = false, slot).1)
                .collect();
        }
        for slot in changed.into_iter().chain(before.into_keys()) {
            let Some(&Object { handle, model, .. }) = self.object(slot) else { continue };
            self.disturb(slot);
            self.instances.set_pose(slot, self.first_row_of(handle, model));
            self.index(handle, model, &self.world_from_model(slot));
            self.disturb(slot);
            self.revision += 1;
        }
        self.instances.upload()
    }

    /// Zero for an object at rest.
    pub fn first_row_of(&self, handle: Handle, model: crate::gpu_assets::ModelId) -> u32 {
        self.poses.of(handle, self.models.get(model).asset()).map_or(0, |(_, row)| row)
    }

    /// Sends the poses of those of `slots` that are about to be drawn.
    pub fn upload_poses(&mut self, slots: &[u32]) {
        let Poses { by_slot, queue, buffer, uploaded, .. } = &mut self.poses;
        for slot in slots.iter().take(if by_slot.is_empty() { 0 } else { slots.len() }) {
            let Some(posed) = by_slot.get_mut(slot).filter(|posed| !posed.is_uploaded) else { continue };
            let object = self.objects.get(*slot as usize).copied().flatten();
            let rig = object.and_then(|object| self.models.get(object.model).asset().rig.as_ref());
            let Some(rig) = rig.filter(|rig| rig.fits(&posed.pose)) else { continue };
            let mut numbers: Vec<f32> = Vec::with_capacity(rig.joints.len() * 12 + posed.pose.weights.len());
            rig.palette(&posed.pose).for_each(|joint| numbers.extend(rows(&joint).as_flattened()));
            numbers.extend(&posed.pose.weights);
            let (start, bytes) = (u64::from(posed.first_row) * ROW_BYTES, bytemuck::cast_slice(&numbers));
            // A model that has been reloaded since may have more joints.
            if start + bytes.len() as u64 <= buffer.size() {
                queue.write_buffer(buffer, start, bytes);
            }
            (posed.is_uploaded, *uploaded) = (true, (uploaded.0 + 1, uploaded.1 + bytes.len()));
        }
    }

    /// How many, and their bytes, since the last call.
    pub fn take_poses_uploaded(&mut self) -> (usize, usize) {
        std::mem::take(&mut self.poses.uploaded)
    }

    pub fn pose_buffer(&self) -> &Buffer {
        &self.poses.buffer
    }

    /// For exact queries: the object's model in its pose, if it has one.
    pub(super) fn posed_model(&self, object: &Object) -> Option<ModelAsset> {
        let model = self.models.get(object.model).asset();
        model.posed(self.poses.of(object.handle, model)?.0)
    }
}
