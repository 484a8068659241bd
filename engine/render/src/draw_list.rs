//! Turns a set of objects into as few instanced draws as their order allows.

use std::ops::Range;

use diorama_scene::ObjectId;
use wgpu::{Device, Queue};

use crate::View;
use crate::buffer::ListBuffer;
use crate::gpu_assets::ModelId;
use crate::mirror::{Mirror, Object};

/// The order of the draws follows from what the scene holds, never from its slot numbers or its past,
/// so that coincident surfaces always resolve the same way.
pub(crate) struct DrawList {
    pub opaque: Vec<Draw>,
    /// Farthest first.
    pub blended: Vec<Draw>,
    pub object_count: usize,
    /// The slot of each instance, which the draws' ranges index.
    pub slots: ListBuffer,
    /// The mirror's arrangement and the slots, if the draws depend on nothing else.
    settled_for: Option<(u64, Vec<u32>)>,
}

/// One part of one model, for a run of objects.
pub(crate) struct Draw {
    pub model: ModelId,
    pub part: usize,
    pub mirrored: bool,
    /// Of detail; 0 is the full one.
    pub level: u8,
    pub instances: Range<u32>,
}

/// A view, and how fine a detail it shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sight {
    view: View,
    /// The error that passes unseen, in metres; in perspective, one metre from the eye.
    tolerance: f32,
}

impl Sight {
    pub fn new(view: &View, height_px: u32, error_px: f32) -> Self {
        Self { view: *view, tolerance: error_px * 2.0 * view.half_size(1.0).y / height_px as f32 }
    }

    /// The coarsest level of detail that looks the same from here.
    pub fn level(&self, mirror: &Mirror, object: &Object) -> u8 {
        let errors = &mirror.models.get(object.model).asset().detail.errors;
        let Some(bounds) = (!errors.is_empty()).then(|| mirror.slot_bounds(object.slot)).flatten() else {
            return 0;
        };
        let axes = mirror.world_from_model(object.slot).matrix3;
        let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        let eye = self.view.eye();
        let distance =
            if self.view.is_orthographic() { 1.0 } else { eye.distance(eye.clamp(bounds.min, bounds.max)) };
        errors.iter().take_while(|&&error| error * scale <= self.tolerance * distance).count() as u8
    }
}

/// Objects that can share their draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    model_rank: u32,
    mirrored: bool,
    see_through: bool,
    level: u8,
}

struct BlendedPart {
    distance: f32,
    slot: u32,
    draw: Draw,
}

impl DrawList {
    pub fn new(device: &Device) -> Self {
        let slots = ListBuffer::new(device, wgpu::BufferUsages::VERTEX);
        Self { opaque: Vec::new(), blended: Vec::new(), object_count: 0, slots, settled_for: None }
    }

    /// Lists the objects in `slots`. Returns the number of bytes uploaded.
    pub fn rebuild(
        &mut self,
        device: &Device,
        queue: &Queue,
        mirror: &Mirror,
        sight: &Sight,
        slots: &[u32],
    ) -> usize {
        if self
            .settled_for
            .as_ref()
            .is_some_and(|(known, listed)| (*known, &**listed) == (mirror.arrangement, slots))
        {
            return 0;
        }
        let view = &sight.view;
        let sort_key = |&slot: &u32| {
            let object = mirror.object(slot).filter(|_| mirror.piece(slot).is_none())?;
            let (mirrored, see_through, level) =
                (object.mirrored, object.see_through, sight.level(mirror, object));
            Some((
                Batch { model_rank: mirror.models.get(object.model).rank, mirrored, see_through, level },
                object.id,
                slot,
            ))
        };
        let mut sorted: Vec<(Batch, ObjectId, u32)> = slots.iter().filter_map(sort_key).collect();
        sorted.sort_unstable();
        self.object_count = sorted.len();
        self.opaque.clear();

        let mut listed = Vec::with_capacity(sorted.len());
        let (mut blended, mut has_levels) = (Vec::new(), false);
        for members in sorted.chunk_by(|a, b| a.0 == b.0) {
            let batch = members[0].0;
            let instances = listed.len() as u32..(listed.len() + members.len()) as u32;
            listed.extend(members.iter().map(|&(_, _, slot)| slot));
            let model = mirror.models.with_rank(batch.model_rank);
            has_levels |= !mirror.models.get(model).asset().detail.errors.is_empty();
            for (index, part) in mirror.models.get(model).parts.iter().enumerate() {
                let draw = || Draw {
                    model,
                    part: index,
                    mirrored: batch.mirrored != part.mirrored,
                    level: batch.level,
                    instances: instances.clone(),
                };
                if !(batch.see_through || part.material.blended) {
                    self.opaque.push(draw());
                    continue;
                }
                blended.extend(members.iter().map(|&(_, _, slot)| (slot, draw())));
            }
        }
        let is_settled = !has_levels && blended.is_empty() && sorted.len() == slots.len();
        self.settled_for = is_settled.then(|| (mirror.arrangement, slots.to_vec()));
        let (coats, transparent) = self.list_pieces(mirror, sight, slots, &mut listed);
        let with_distance = |(slot, draw): (u32, Draw)| {
            let center = mirror.models.get(draw.model).parts[draw.part].center;
            let offset = mirror.world_from_model(slot).transform_point3(center) - view.eye();
            let distance = if view.is_orthographic() { offset.dot(view.forward()) } else { offset.length() };
            BlendedPart { distance, slot, draw }
        };
        self.list_blended(blended.into_iter().chain(transparent).map(with_distance).collect(), &mut listed);
        self.blended.splice(..0, coats);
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
                    if (last.model, last.part, last.mirrored, last.level)
                        == (draw.model, draw.part, draw.mirrored, draw.level) =>
                {
                    last.instances.end += 1;
                }
                _ => self.blended.push(Draw { instances: next..next + 1, ..draw }),
            }
        }
    }
}
