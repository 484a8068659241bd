//! Moves the objects whose bodies moved.

use diorama_components::BodyKind;
use diorama_scene::{Handle, Scene};
use rapier3d::math::Pose;

use crate::{Physics, bodies::is_in_range, frame, problems::Problem};

impl Physics {
    pub(crate) fn write_back(&mut self, scene: &mut Scene) {
        let object_of = |body: &rapier3d::prelude::RigidBody| scene.handle_at(body.user_data as usize);
        let bodies = &self.world.bodies;
        let overflowed: Vec<Handle> = self
            .world
            .quarantine()
            .bodies()
            .iter()
            .filter_map(|&body| object_of(bodies.get(body)?))
            .collect();
        // Rapier's bodies are large and far apart, so each is read once.
        let mut awake: Vec<(usize, Handle, Pose)> = (self.world.islands.active_bodies())
            .filter_map(|body| bodies.get(body).filter(|body| body.is_dynamic()))
            .filter_map(|body| Some((0, object_of(body)?, *body.position())))
            .collect();
        overflowed.into_iter().for_each(|object| self.stop(scene, object, Problem::Unstable));

        // A transform is relative to its parent, so parents go first.
        for (depth, object, _) in awake.iter_mut().filter(|(_, object, _)| scene.parent(*object).is_some()) {
            *depth = self.bodies[object].depth;
        }
        awake.sort_by_key(|(depth, ..)| *depth);
        for (_, object, pose) in awake {
            if !self.write_pose(scene, object, Some(pose)) || scene.child_count(Some(object)) == 0 {
                continue;
            }
            let nested: Vec<Handle> = scene.subtree(object).skip(1).collect();
            for descendant in nested {
                match self.bodies.get(&descendant).map(|body| body.settings.kind) {
                    // Even asleep, it has to be put back where its parent's move took it from.
                    Some(BodyKind::Dynamic) => _ = self.write_pose(scene, descendant, None),
                    Some(BodyKind::Kinematic | BodyKind::Fixed) => self.outdated.push(descendant),
                    None => {}
                }
            }
        }
    }

    /// A `known` pose is left out if the body has been written in this step. Says whether it was not.
    fn write_pose(&mut self, scene: &mut Scene, object: Handle, known: Option<Pose>) -> bool {
        let is_due = |body: &&mut crate::bodies::Body| known.is_none() || body.written_at_step != self.steps;
        let Some(body) = self.bodies.get_mut(&object).filter(is_due) else { return false };
        let pose = known.as_ref().unwrap_or_else(|| self.world.bodies[body.simulated].position());
        let written = match frame::transform_for(scene, object, pose) {
            None => Err(Problem::FlatParent),
            Some(_) if !is_in_range(pose.translation) => Err(Problem::OutOfRange),
            Some(transform) => scene.set_transform(object, transform).map_err(|_| Problem::OutOfRange),
        };
        (body.agreed, body.written_at_step) = (scene.world(object), self.steps);
        if let Err(problem) = written {
            self.stop(scene, object, problem);
        }
        true
    }
}
