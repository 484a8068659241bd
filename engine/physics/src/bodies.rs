//! Keeps a simulated body for each enabled `RigidBody`.

use diorama_components::{Axes, BodyKind, CharacterController, RigidBody};
use diorama_scene::{Handle, ObjectId, Scene};
use glam::{Affine3A, Vec3};
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use crate::{Physics, RANGE, frame, problems::Problem};

pub(crate) struct Body {
    pub id: ObjectId,
    pub simulated: RigidBodyHandle,
    pub settings: RigidBody,
    /// The object's world matrix when the scene and the simulation last agreed. Any other is an edit.
    pub agreed: Affine3A,
    /// How many ancestors it has.
    pub depth: usize,
    /// Whether it is not dynamic but goes along with an ancestor that is.
    pub is_carried: bool,
    pub written_at_step: u64,
}

impl Physics {
    pub(crate) fn update_body(&mut self, scene: &Scene, object: Handle) {
        let walker = (scene.get::<CharacterController>(object))
            .map(|_| RigidBody { kind: BodyKind::Kinematic, ..RigidBody::default() });
        let Some(settings) = walker.as_ref().or(scene.get(object)).filter(|_| scene.is_enabled(object))
        else {
            if let Some(body) = self.bodies.remove(&object) {
                self.world.remove_body(body.simulated);
            }
            return;
        };
        let (pose, world) = (frame::pose_of(scene, object), scene.world(object));
        let is_new = !self.bodies.contains_key(&object);
        let body = self.bodies.entry(object).or_insert_with(|| {
            let builder = RigidBodyBuilder::new(body_type(settings.kind)).pose(pose);
            Body {
                id: scene.id(object),
                simulated: self.world.insert_body(builder.user_data(object.index() as u128)),
                settings: settings.clone(),
                agreed: world,
                depth: 0,
                is_carried: false,
                written_at_step: 0,
            }
        });
        let is_dynamic =
            |object| scene.get::<RigidBody>(object).is_some_and(|it| it.kind == BodyKind::Dynamic);
        body.depth = scene.ancestors(object).count();
        body.is_carried = settings.kind != BodyKind::Dynamic && scene.ancestors(object).any(is_dynamic);

        let simulated = &mut self.world.bodies[body.simulated];
        if is_new || body.settings != *settings {
            configure(simulated, settings);
            body.settings = settings.clone();
        }
        let in_range = is_in_range(pose.translation);
        if std::mem::replace(&mut body.agreed, world) != world && in_range {
            if simulated.is_kinematic() && simulated.is_enabled() {
                simulated.set_next_kinematic_position(pose);
            } else {
                simulated.set_position(pose, true);
            }
            simulated.set_enabled(true);
        }
        if !in_range {
            self.stop(scene, object, Problem::OutOfRange);
        }
    }

    /// Takes a body out of the simulation until an edit moves its object.
    pub(crate) fn stop(&mut self, scene: &Scene, object: Handle, problem: Problem) {
        let simulated = &mut self.world.bodies[self.bodies[&object].simulated];
        simulated.set_linvel(Vec3::ZERO, false);
        simulated.set_angvel(Vec3::ZERO, false);
        simulated.set_enabled(false);
        self.problems.report(scene, object, problem);
    }
}

pub(crate) fn is_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(RANGE)).all()
}

/// Files are not checked against the fields' ranges, so values are clamped here.
fn configure(simulated: &mut rapier3d::prelude::RigidBody, settings: &RigidBody) {
    simulated.set_body_type(body_type(settings.kind), true);
    // Colliders have no density, so this is the whole mass, and rapier spreads it over their shapes.
    simulated.set_additional_mass(settings.mass.clamp(0.001, 1e9), true);
    simulated.set_gravity_scale(settings.gravity_scale.clamp(-1e4, 1e4), true);
    simulated.set_linear_damping(settings.linear_damping.clamp(0.0, 1e6));
    simulated.set_angular_damping(settings.angular_damping.clamp(0.0, 1e6));
    let is_free = |frozen: Axes| (!frozen.x, !frozen.y, !frozen.z);
    let (x, y, z) = is_free(settings.freeze_position);
    simulated.set_enabled_translations(x, y, z, true);
    let (x, y, z) = is_free(settings.freeze_rotation);
    simulated.set_enabled_rotations(x, y, z, true);
    simulated.enable_ccd(settings.continuous);
    simulated.wake_up(true);
}

pub(crate) fn body_type(kind: BodyKind) -> RigidBodyType {
    match kind {
        BodyKind::Dynamic => RigidBodyType::Dynamic,
        BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyKind::Fixed => RigidBodyType::Fixed,
    }
}
