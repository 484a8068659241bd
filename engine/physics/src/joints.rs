//! Keeps a simulated joint for each enabled `Joint` whose bodies exist.

use diorama_components::{Joint, JointKind};
use diorama_scene::{Handle, ObjectId, Scene};
use glam::{Quat, Vec3};
use rapier3d::prelude::{
    GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, Pose, RigidBodyBuilder,
    RigidBodyHandle,
};

use crate::{Physics, bodies::is_in_range, frame, problems::Problem};

/// How quickly a motor reaches its speed, per second.
const MOTOR_GRIP: f32 = 200.0;

pub(crate) struct Tie {
    settings: Joint,
    /// The other body, then its own.
    bodies: [RigidBodyHandle; 2],
    /// Where the joint is on each.
    frames: [Pose; 2],
    simulated: ImpulseJointHandle,
}

impl Physics {
    /// Runs only when a joint changed or a body came or went.
    pub(crate) fn update_joints(&mut self, scene: &Scene) {
        let mut ids: Vec<ObjectId> = scene.iter::<Joint>().map(|(object, _)| scene.id(object)).collect();
        ids.extend(self.ties.keys());
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let object = scene.find(id).filter(|&object| scene.is_enabled(object));
            let wanted = object.and_then(|object| {
                let settings = scene.get::<Joint>(object)?;
                let bodies = self.bodies_of(scene, object, settings);
                if bodies.is_none() {
                    self.problems.report(scene, object, Problem::LooseJoint);
                }
                Some((object, settings, bodies?))
            });
            let old = self.ties.get(&id);
            if old.map(|tie| (&tie.settings, tie.bodies))
                == wanted.map(|(_, settings, bodies)| (settings, bodies))
            {
                continue;
            }
            let old = self.ties.remove(&id).inspect(|tie| _ = self.world.remove_impulse_joint(tie.simulated));
            let Some((object, settings, bodies)) = wanted else { continue };
            // A new limit or speed must not make the present pose the joint's zero.
            let place = |joint: &Joint| (joint.kind, joint.anchor, joint.axis);
            let kept = old.filter(|tie| tie.bodies == bodies && place(&tie.settings) == place(settings));
            let frames = kept.map_or_else(|| self.frames(scene, object, settings, bodies), |tie| tie.frames);
            let joint = builder(settings).local_frame1(frames[0]).local_frame2(frames[1]);
            let simulated = self.world.insert_impulse_joint(bodies[0], bodies[1], joint);
            self.ties.insert(id, Tie { settings: settings.clone(), bodies, frames, simulated });
        }
    }

    fn bodies_of(&mut self, scene: &Scene, object: Handle, joint: &Joint) -> Option<[RigidBodyHandle; 2]> {
        let own = self.bodies.get(&object)?.simulated;
        let other = match joint.other {
            Some(other) => Some(scene.find(other.0)?),
            None => None,
        };
        // An object with no body at or above it is part of the world.
        let other = match other.and_then(|other| self.body_of(scene, other)) {
            Some(other) => self.bodies[&other].simulated,
            None => *self.ground.get_or_insert_with(|| {
                self.world.insert_body(RigidBodyBuilder::fixed().user_data(u32::MAX.into()))
            }),
        };
        (own != other && is_in_range(scene.world(object).transform_point3(joint.anchor)))
            .then_some([other, own])
    }

    fn frames(
        &self,
        scene: &Scene,
        object: Handle,
        joint: &Joint,
        bodies: [RigidBodyHandle; 2],
    ) -> [Pose; 2] {
        let axis = frame::pose_of(scene, object).rotation * joint.axis.try_normalize().unwrap_or(Vec3::Y);
        let anchor = scene.world(object).transform_point3(joint.anchor);
        let in_world = Pose::from_parts(anchor, Quat::from_rotation_arc(Vec3::X, axis));
        bodies.map(|body| self.world.bodies[body].position().inverse() * in_world)
    }
}

fn builder(joint: &Joint) -> GenericJointBuilder {
    let (locked, free) = match joint.kind {
        JointKind::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, None),
        JointKind::Ball => (JointAxesMask::LOCKED_SPHERICAL_AXES, None),
        JointKind::Hinge => (JointAxesMask::LOCKED_REVOLUTE_AXES, Some((JointAxis::AngX, 1f32.to_radians()))),
        JointKind::Slider => (JointAxesMask::LOCKED_PRISMATIC_AXES, Some((JointAxis::LinX, 1.0))),
    };
    let mut builder = GenericJointBuilder::new(locked).contacts_enabled(false);
    let Some((axis, unit)) = free else { return builder };
    if let Some([a, b]) = joint.limits {
        builder = builder.limits(axis, [a.min(b) * unit, a.max(b) * unit]);
    }
    if let Some(speed) = joint.motor_speed {
        builder = builder.motor_velocity(axis, speed.clamp(-1e6, 1e6) * unit, MOTOR_GRIP);
    }
    builder
}
