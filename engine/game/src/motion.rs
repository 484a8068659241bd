//! Connects animation and particles to physics, links and scripts.

use diorama_animation::Happening;
use diorama_components::{
    Animator, BodyKind, BoneAttachment, CharacterController, LinkEvent, RigidBody, Timeline,
};
use diorama_diagnostics::{Event, Level as Severity};
use diorama_scene::{Handle, Scene, Transform};
use glam::Vec3;

use crate::{
    Game, STEP_SECONDS,
    world::{Level, World},
};

impl Game {
    /// The clocks of the top scene's Animators and Timelines.
    pub fn animation(&self) -> &diorama_animation::Animation {
        &self.world().level.animation
    }

    pub fn particles(&self) -> &diorama_particles::Particles {
        &self.world().level.particles
    }

    /// Comes before physics, which then carries and pushes whatever an animated collider meets.
    pub(crate) fn animate(&mut self) {
        let World { level, library, .. } =
            &mut **self.world.as_mut().expect("scripts have given the world back");
        if level.wiring.is_new() {
            let (scene, assets) = (&level.scene, &library.assets);
            let animators =
                scene.iter::<Animator>().map(|it| it.0).chain(scene.iter::<BoneAttachment>().map(|it| it.0));
            let owners = animators.chain(scene.iter::<Timeline>().map(|it| it.0));
            let messages: std::collections::BTreeSet<_> =
                owners.flat_map(|it| diorama_animation::problems(scene, assets, it)).collect();
            self.events.extend(
                messages
                    .into_iter()
                    .map(|message| Event::new(Severity::Warning, "animation.problem", message)),
            );
        }
        for happening in level.animation.step(&mut level.scene, &library.assets, STEP_SECONDS) {
            match happening {
                Happening::Signal(object, name) => {
                    level.wiring.note(level.scene.id(object), LinkEvent::Signal, name)
                }
                Happening::ClipEnded(object, name) => {
                    level.wiring.note(level.scene.id(object), LinkEvent::ClipEnd, name)
                }
                Happening::Walked(object, way) => walk(level, object, way),
                Happening::Driven(object) => make_kinematic(&mut level.scene, object),
            }
        }
    }
}

/// A character, which may be the model's parent, still meets walls and falls. Anything else is just moved.
fn walk(level: &mut Level, object: Handle, way: Vec3) {
    let Level { scene, physics, .. } = level;
    let mut carriers = [Some(object), scene.parent(object)].into_iter().flatten();
    if let Some(character) = carriers.find(|&it| scene.get::<CharacterController>(it).is_some()) {
        physics.catch_up(scene);
        physics.walk(character, way / STEP_SECONDS);
    } else if way != Vec3::ZERO {
        let (own, offset) = (
            *scene.transform(object),
            scene.world_of_parent(scene.parent(object)).inverse().transform_vector3(way),
        );
        scene.set_transform(object, Transform { position: own.position + offset, ..own }).ok();
    }
}

/// Without a body, its colliders would jump from place to place, and leave behind what stands on them.
pub(crate) fn make_kinematic(scene: &mut Scene, object: Handle) {
    let solids = ["Collider", "Brush", "Tilemap"]
        .into_iter()
        .filter_map(|name| Some(scene.registry().named(name)?.id));
    let is_solid = solids.into_iter().any(|kind| scene.subtree(object).any(|member| scene.has(member, kind)));
    if is_solid
        && scene.get::<RigidBody>(object).is_none()
        && scene.get::<CharacterController>(object).is_none()
    {
        let body = scene.registry().value(RigidBody { kind: BodyKind::Kinematic, ..RigidBody::default() });
        scene.set_component(object, body).ok();
    }
}
