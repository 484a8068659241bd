//! Turns a set of objects into as few instanced draws as their order allows.

use std::ops::Range;

use diorama_scene::ObjectId;
use wgpu::{Device, Queue};

use crate::View;
use crate::buffer::ListBuffer;
use crate::gpu_assets::ModelId;
use crate::mirror::Mirror;

/// The order of the draws follows from what the scene holds, never from its slot numbers or its past,
/// so that coincident surfaces always resolve the same way.
pub(crate) struct DrawList {
    pub opaque: Vec<Draw>,
    /// Farthest first.
    pub blended: Vec<Draw>,
    pub object_count: usize,
    /// The slot of each instance, which the draws' ranges index.
    pub slots: ListBuffer,
}

/// One part of one model, for a run of objects.
pub(crate) struct Draw {
    pub model: ModelId,
    pub part: usize,
    pub mirrored: bool,
    pub instances: Range<u32>,
}

/// Objects that can share their draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    model_rank: u32,
    mirrored: bool,
    see_through: bool,
}

struct BlendedPart {
    distance: f32,
    slot: u32,
    draw: Draw,
}

impl DrawList {
    pub fn new(device: &Device) -> Self {
        let slots = ListBuffer::new(device, wgpu::BufferUsages::VERTEX);
        Self { opaque: Vec::new(), blended: Vec::new(), object_count: 0, slots }
    }

    /// Lists the objects in `slots`. Returns the number of bytes uploaded.
    pub fn rebuild(
        &mut self,
        device: &Device,
        queue: &Queue,
        mirror: &Mirror,
        view: &View,
        slots: &[u32],
    ) -> usize {
        let sort_key = |&slot: &u32| {
            let object = mirror.object(slot)?;
            let (mirrored, see_through) = (object.mirrored, object.see_through);
            Some((
                Batch { model_rank: mirror.models.get(object.model).rank, mirrored, see_through },
                object.id,
                slot,
            ))
        };
        let mut sorted: Vec<(Batch, ObjectId, u32)> = slots.iter().filter_map(sort_key).collect();
        sorted.sort_unstable();
        self.object_count = sorted.len();
        self.opaque.clear();

        let mut listed = Vec::with_capacity(sorted.len());
        let mut blended = Vec::new();
        for members in sorted.chunk_by(|a, b| a.0 == b.0) {
            let batch = members[0].0;
            let instances = listed.len() as u32..(listed.len() + members.len()) as u32;
            listed.extend(members.iter().map(|&(_, _, slot)| slot));
            let model = mirror.models.with_rank(batch.model_rank);
            for (index, part) in mirror.models.get(model).parts.iter().enumerate() {
                let draw = || Draw {
                    model,
                    part: index,
                    mirrored: batch.mirrored != part.mirrored,
                    instances: instances.clone(),
                };
                if !(batch.see_through || part.material.blended) {
                    self.opaque.push(draw());
                    continue;
                }
                blended.extend(members.iter().map(|&(_, _, slot)| {
                    let offset = mirror.world_from_model(slot).transform_point3(part.center) - view.eye();
                    let distance =
                        if view.is_orthographic() { offset.dot(view.forward()) } else { offset.length() };
                    BlendedPart { distance, slot, draw: draw() }
                }));
            }
        }
        self.list_blended(blended, &mut listed);
        self.slots.set(device, queue, &listed)
    }

    fn list_blended(&mut self, mut parts: Vec<BlendedPart>, listed: &mut Vec<u32>) {
        parts.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        self.blended.clear();
        for BlendedPart { slot, draw, .. } in parts {
            let next = listed.len() as u32;
            listed.push(slot);
            match self.blended.last_mut() {
                Some(last)
                    if (last.model, last.part, last.mirrored) == (draw.model, draw.part, draw.mirrored) =>
                {
                    last.instances.end += 1;
                }
                _ => self.blended.push(Draw { instances: next..next + 1, ..draw }),
            }
        }
    }
}
