//! Copies of models drawn in a colour, with instances of their own: marks and ghosts.

use diorama_scene::Handle;
use wgpu::{BufferUsages, Device, Queue};

use crate::buffer::ListBuffer;
use crate::draw_list::{Draw, Sight};
use crate::gpu_assets::{ModelId, Models};
use crate::mirror::{Frustum, Instance, Mirror, max_instances};
use crate::{Overlays, Shading};

pub(crate) struct Tints {
    pub marks: Vec<Draw>,
    pub ghosts: Vec<Draw>,
    pub instances: ListBuffer,
    /// The numbers from zero up, as the instances are in the order of the draws.
    pub slots: ListBuffer,
}

struct Tinted {
    model: ModelId,
    mirrored: bool,
    level: u8,
    instance: Instance,
}

impl Tints {
    pub fn new(device: &Device) -> Self {
        Self {
            marks: Vec::new(),
            ghosts: Vec::new(),
            instances: ListBuffer::new(device, BufferUsages::STORAGE),
            slots: ListBuffer::new(device, BufferUsages::VERTEX),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.ghosts.is_empty()
    }

    /// Lists those that are in view. Returns the number of bytes uploaded.
    pub fn rebuild(
        &mut self,
        device: &Device,
        queue: &Queue,
        mirror: &mut Mirror,
        (frustum, sight): (&Frustum, &Sight),
        overlays: &Overlays,
    ) -> usize {
        let room = max_instances(device) as usize;
        // With no surfaces to show it by, a selection's edges take its colour.
        let selection = if overlays.shading == Shading::Wireframe { overlays.selection } else { &[] };
        let selection = selection.iter().map(|&handle| (handle, overlays.selection_color));
        let marks = overlays.marks.iter().copied().chain(selection);
        let marks: Vec<_> = marks.flat_map(|mark| marked(mirror, frustum, sight, mark)).take(room).collect();

        mirror.models.age_guests();
        let ghosts = overlays.ghosts.iter().filter_map(|ghost| {
            let model = mirror.models.load_guest(&ghost.model);
            let bounds = ghost.model.bounds.transformed(&ghost.world_from_model);
            (bounds.is_finite() && frustum.touches(&bounds)).then(|| Tinted {
                model,
                mirrored: ghost.world_from_model.matrix3.determinant() < 0.0,
                level: 0,
                instance: Instance::tinted(&ghost.world_from_model, ghost.color),
            })
        });
        let ghosts: Vec<_> = ghosts.take(room - marks.len()).collect();

        let mut instances = Vec::new();
        self.marks = batch(marks, &mirror.models, &mut instances);
        self.ghosts = batch(ghosts, &mirror.models, &mut instances);
        let slots: Vec<_> = (0..instances.len() as u32).collect();
        self.instances.set(device, queue, &instances) + self.slots.set(device, queue, &slots)
    }
}

fn marked(
    mirror: &Mirror,
    frustum: &Frustum,
    sight: &Sight,
    (handle, color): (Handle, [f32; 4]),
) -> impl Iterator<Item = Tinted> {
    mirror.drawn(handle).filter(|(_, bounds)| frustum.touches(bounds)).flat_map(move |(object, _)| {
        let (model, mirrored, level) = (object.model, object.mirrored, sight.level(mirror, object));
        mirror.poses(object).map(move |pose| Tinted {
            model,
            mirrored,
            level,
            instance: Instance::tinted(&pose, color).posed(mirror.first_row_of(object.handle, object.model)),
        })
    })
}

fn batch(mut copies: Vec<Tinted>, models: &Models, instances: &mut Vec<Instance>) -> Vec<Draw> {
    let key = |copy: &Tinted| (copy.model, copy.mirrored, copy.level);
    copies.sort_by_key(key);
    let mut draws = Vec::new();
    for members in copies.chunk_by(|a, b| key(a) == key(b)) {
        let (Tinted { model, mirrored, level, .. }, first) = (&members[0], instances.len() as u32);
        instances.extend(members.iter().map(|member| member.instance));
        draws.extend(models.get(*model).parts.iter().enumerate().map(|(index, part)| Draw {
            model: *model,
            part: index,
            mirrored: *mirrored != part.mirrored,
            level: *level,
            instances: first..instances.len() as u32,
        }));
    }
    draws
}
