//! Pictures of rooms from their middles, which then light them and show in their reflections.

use std::hash::{Hash, Hasher};

use diorama_camera::facing;
use diorama_geometry::Aabb;
use glam::Vec3;
use rustc_hash::FxHasher;

use crate::blit::slice;
use crate::passes::Purpose;
use crate::renderer::Take;
use crate::target::LIGHT_FORMAT;
use crate::{Overlays, Projection, Renderer, Target, View};

const SIDE: u32 = 128;
/// Which way each layer of a cube looks, and what is at its top.
const FACES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::Z),
    (Vec3::NEG_Y, Vec3::NEG_Z),
    (Vec3::NEG_Z, Vec3::Y),
    (Vec3::Z, Vec3::Y),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// A hash of the box, the lights and the sky that it was taken with; `None` until it has been.
    pub taken_with: Option<u64>,
    /// Something has moved in the box since.
    pub is_disturbed: bool,
}

impl Renderer {
    /// Takes the probes that are missing, and unless they are held, those that are out of date.
    pub(crate) fn update_probes(&mut self) {
        self.surroundings.note(self.mirror.disturbed(), &self.mirror);
        for (index, bounds) in self.mirror.probe_boxes().collect::<Vec<_>>().into_iter().enumerate() {
            let probe = self.surroundings.probes[index];
            if self.surroundings.holds_probes && probe.taken_with.is_some() {
                continue;
            }
            let taken_with = Some(self.conditions_in(&bounds));
            if probe.is_disturbed || probe.taken_with != taken_with {
                self.take_probe(bounds.center(), index as u32 + 1);
                self.surroundings.probes[index] = Probe { taken_with, is_disturbed: false };
            }
        }
    }

    fn conditions_in(&self, bounds: &Aabb) -> u64 {
        let mut hasher = FxHasher::default();
        for lamp in self.mirror.lights.reaching_box(|reach| reach.intersects(bounds)) {
            (bytemuck::bytes_of(&lamp.light), lamp.shadow.strength.to_bits()).hash(&mut hasher);
        }
        bytemuck::bytes_of(&self.mirror.atmosphere.as_probes_see_it()).hash(&mut hasher);
        bytemuck::cast_slice::<_, u8>(&self.mirror.interiors).hash(&mut hasher);
        self.surroundings.sky.as_ref().map(|sky| std::sync::Arc::as_ptr(sky).addr()).hash(&mut hasher);
        hasher.finish()
    }

    fn take_probe(&mut self, eye: Vec3, index: u32) {
        let (target, sharp) =
            (Target::new(&self.device, SIDE, SIDE, 1), self.surroundings.cubes.sharp(SIDE, LIGHT_FORMAT));
        for (face, (forward, up)) in (0..).zip(FACES) {
            let projection = Projection::Perspective { fov_degrees: 90.0 };
            let view =
                View { world_from_view: facing(eye, forward, up), projection, near: 0.05, far: 1000.0 };
            self.draw(&target, &Take { purpose: Purpose::Probe, ..Take::of(&view, &Overlays::default()) });
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.surroundings.cubes.blit.draw(
                &mut encoder,
                &target.light(&self.device).resolved,
                &slice(&sharp, face, 0),
            );
            self.queue.submit([encoder.finish()]);
        }
        let (cubes, mut encoder) =
            (&self.surroundings.cubes, self.device.create_command_encoder(&Default::default()));
        cubes.blit.fill_levels(&mut encoder, &sharp);
        cubes.blur(&mut encoder, &sharp, self.surroundings.blurred.texture(), index);
        self.queue.submit([encoder.finish()]);
        self.stats.probes_taken += 1;
    }
}
