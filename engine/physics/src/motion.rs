//! Velocities and pushes, for scripts and for the editor's hand.

use diorama_scene::Handle;
use glam::Vec3;
use rapier3d::prelude::{RigidBody, RigidBodyType};

use crate::{Physics, bodies::body_type};

/// Past this, in any unit, a push overflows the solver.
const STRONGEST: f32 = 1e12;

fn sane(vector: Vec3) -> Vec3 {
    if vector.is_finite() {
        vector.clamp(Vec3::splat(-STRONGEST), Vec3::splat(STRONGEST))
    } else {
        Vec3::ZERO
    }
}

impl Physics {
    /// The velocity of an object's body or character, in metres a second.
    pub fn velocity(&self, object: Handle) -> Option<Vec3> {
        let body = self.bodies.get(&object)?;
        Some(
            self.characters
                .get(&body.id)
                .map_or_else(|| self.world.bodies[body.simulated].linvel(), |it| it.velocity),
        )
    }

    /// About each of the world's axes, in radians a second.
    pub fn spin(&self, object: Handle) -> Option<Vec3> {
        Some(self.world.bodies[self.bodies.get(&object)?.simulated].angvel())
    }

    /// Says whether the object is a dynamic body or a character. A character keeps walking at this velocity.
    pub fn set_velocity(&mut self, object: Handle, velocity: Vec3) -> bool {
        if self.walk(object, velocity) {
            return self.jump(object, velocity.y);
        }
        self.change_dynamic(object, |body| body.set_linvel(sane(velocity), true))
    }

    /// Says whether the object is a dynamic body, as the others here do.
    pub fn set_spin(&mut self, object: Handle, spin: Vec3) -> bool {
        self.change_dynamic(object, |body| body.set_angvel(sane(spin), true))
    }

    /// In newton-seconds, at a point of the world or else at the centre of mass.
    pub fn push(&mut self, object: Handle, impulse: Vec3, point: Option<Vec3>) -> bool {
        // A new body gets its mass only at the next step, and would ignore the push.
        if let Some(body) = self.bodies.get(&object) {
            self.world.bodies[body.simulated].recompute_mass_properties_from_colliders(&self.world.colliders);
        }
        self.change_dynamic(object, |body| match point {
            Some(point) => body.apply_impulse_at_point(sane(impulse), sane(point), true),
            None => body.apply_impulse(sane(impulse), true),
        })
    }

    fn change_dynamic(&mut self, object: Handle, change: impl FnOnce(&mut RigidBody)) -> bool {
        let body = self.bodies.get(&object).filter(|body| body_type(body.settings.kind).is_dynamic());
        body.map(|body| change(&mut self.world.bodies[body.simulated])).is_some()
    }

    /// Keeps these objects where their transforms are set, and lets go of the others at rest.
    pub fn hold(&mut self, objects: Vec<Handle>) {
        if self.held == objects {
            return;
        }
        for object in std::mem::replace(&mut self.held, objects).into_iter().chain(self.held.clone()) {
            let Some(body) = self.bodies.get(&object) else { continue };
            let is_held = self.held.contains(&object);
            let kind =
                if is_held { RigidBodyType::KinematicPositionBased } else { body_type(body.settings.kind) };
            let simulated = &mut self.world.bodies[body.simulated];
            simulated.set_body_type(kind, true);
            simulated.set_linvel(Vec3::ZERO, true);
            simulated.set_angvel(Vec3::ZERO, true);
        }
    }
}
