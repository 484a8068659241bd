//! Moves the objects whose bodies moved.

use diorama_components::BodyKind;
use diorama_scene::{Handle, Scene};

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
        let mut awake: Vec<(usize, Handle)> = (self.world.islands.active_bodies())
            .filter_map(|body| object_of(bodies.get(body).filter(|body| body.is_dynamic())?))
            .map(|object| (self.bodies[&object].depth, object))
            .collect();
        overflowed.into_iter().for_each(|object| self.stop(scene, object, Problem::Unstable));

        // A transform is relative to its parent, so parents go first.
        awake.sort_by_key(|(depth, _)| *depth);
        for (_, object) in awake {
            if self.bodies[&object].written_at_step == self.steps {
                continue;
            }
            self.write_pose(scene, object);
            let nested: Vec<Handle> = scene.subtree(object).skip(1).collect();
            for descendant in nested {
                match self.bodies.get(&descendant).map(|body| body.settings.kind) {
                    // Even asleep, it has to be put back where its parent's move took it from.
                    Some(BodyKind::Dynamic) => self.write_pose(scene, descendant),
                    Some(BodyKind::Kinematic | BodyKind::Fixed) => self.outdated.push(descendant),
                    None => {}
                }
            }
        }
    }

    fn write_pose(&mut self, scene: &mut Scene, object: Handle) {
        let Some(body) = self.bodies.get_mut(&object) else { return };
        let pose = self.world.bodies[body.simulated].position();
        let written = match frame::transform_for(scene, object, pose) {
            None => Err(Problem::FlatParent),
            Some(_) if !is_in_range(pose.translation) => Err(Problem::OutOfRange),
            Some(transform) => scene.set_transform(object, transform).map_err(|_| Problem::OutOfRange),
        };
        (body.agreed, body.written_at_step) = (scene.world(object), self.steps);
        if let Err(problem) = written {
            self.stop(scene, object, problem);
        }
    }
}
