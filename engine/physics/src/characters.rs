//! Capsules that walk. They move after the bodies, so they meet platforms where those are now.

use diorama_components::CharacterController;
use diorama_scene::{Handle, ObjectId, Scene};
use glam::Vec3;
use rapier3d::prelude::{ActiveEvents, ColliderBuilder, ColliderHandle, Pose, QueryFilter, RigidBodyHandle};

use crate::{
    Physics, Touch, bodies::is_in_range, colliders::owner_id, frame, problems::Problem, walker::Walker,
};

const TOP_SPEED: f32 = 400.0;

pub(crate) struct Character {
    object: Handle,
    settings: CharacterController,
    body: RigidBodyHandle,
    capsule: ColliderHandle,
    /// Sideways as it wants to go, and up or down as it falls.
    pub velocity: Vec3,
    /// What it stands on, and where that was.
    ground: Option<(ColliderHandle, Pose)>,
    touches: Vec<Touch>,
}

impl Character {
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }
}

impl Physics {
    /// Sets how a character goes sideways from now on. Says whether the object is one.
    pub fn walk(&mut self, object: Handle, velocity: Vec3) -> bool {
        self.steer(object, |old| velocity.with_y(old.y))
    }

    /// Sends a character up at this speed, whether or not it stands on anything.
    pub fn jump(&mut self, object: Handle, speed: f32) -> bool {
        self.steer(object, |old| old.with_y(speed))
    }

    fn steer(&mut self, object: Handle, change: impl FnOnce(Vec3) -> Vec3) -> bool {
        let Some(character) = self.bodies.get(&object).and_then(|body| self.characters.get_mut(&body.id))
        else {
            return false;
        };
        let velocity = change(character.velocity);
        if velocity.is_finite() {
            character.velocity = velocity.clamp(Vec3::splat(-TOP_SPEED), Vec3::splat(TOP_SPEED));
        }
        true
    }

    pub(crate) fn update_character(&mut self, scene: &Scene, id: ObjectId) {
        let wanted = scene.find(id).and_then(|object| {
            Some((object, scene.get::<CharacterController>(object)?, self.bodies.get(&object)?.simulated))
        });
        if self.characters.get(&id).map(|it| (it.object, &it.settings, it.body)) == wanted {
            return;
        }
        let mut velocity = Vec3::ZERO;
        if let Some(old) = self.characters.remove(&id) {
            self.world.remove_collider(old.capsule);
            old.touches.into_iter().for_each(|touch| self.contacts.end(touch));
            velocity = old.velocity;
        }
        let Some((object, settings, body)) = wanted else { return };
        let Walker { shape, center, .. } = Walker::new(settings);
        let builder = ColliderBuilder::new(shape)
            .translation(center)
            .collision_groups(self.groups(scene, object, &settings.layer, &[]))
            .active_events(ActiveEvents::COLLISION_EVENTS)
            .user_data(id.bits().into());
        let capsule = self.world.insert_collider(builder, Some(body));
        self.unindexed.push(capsule);
        let (settings, touches) = (settings.clone(), Vec::new());
        self.characters
            .insert(id, Character { object, settings, body, capsule, velocity, ground: None, touches });
    }

    pub(crate) fn move_characters(&mut self, scene: &mut Scene, seconds: f32) {
        let mut characters = std::mem::take(&mut self.characters);
        for character in characters.values_mut() {
            let object = character.object;
            if self.held.contains(&object) || !self.world.bodies[character.body].is_enabled() {
                (character.velocity.y, character.ground) = (0.0, None);
                continue;
            }
            let mut pose = frame::pose_of(scene, object);
            let shift = self.advance(character, pose.translation, seconds);
            // Rounding would otherwise keep a standing character, and all that follows it, busy.
            if shift.length_squared() < 1e-8 {
                continue;
            }
            pose.translation += shift;
            let moved = frame::transform_for(scene, object, &pose).filter(|_| is_in_range(pose.translation));
            let moved = moved
                .map(|it| diorama_scene::Transform { position: it.position, ..*scene.transform(object) });
            if moved.is_none_or(|transform| scene.set_transform(object, transform).is_err()) {
                self.stop(scene, object, Problem::OutOfRange);
            }
            self.outdated.extend(scene.subtree(object));
        }
        self.characters = characters;
    }

    /// How far the character gets in this step.
    fn advance(&mut self, character: &mut Character, feet: Vec3, seconds: f32) -> Vec3 {
        let groups = self.world.colliders[character.capsule].collision_groups();
        let stood_on = character.ground.map(|(collider, _)| collider);
        let stops = |handle, collider: &_| {
            crate::one_way::stops_character(collider, feet.y, stood_on == Some(handle))
        };
        let filter = QueryFilter::default()
            .exclude_sensors()
            .exclude_rigid_body(character.body)
            .groups(groups)
            .predicate(&stops);
        let (walker, queries) =
            (Walker::new(&character.settings), self.world.query_pipeline_with_filter(filter));
        let (mut at, mut collisions) = (feet, Vec::new());

        if let Some((ground, before)) = character.ground
            && let Some(now) =
                self.world.colliders.get(ground).map(|it| *it.position()).filter(|now| *now != before)
        {
            let others = queries.with_filter(filter.exclude_collider(ground));
            at = walker.slide(&others, at, now * (before.inverse() * feet) - feet, &mut Vec::new());
        }
        // Only a move of zero frees it from what has moved into it.
        at = walker.slide(&queries, at, Vec3::ZERO, &mut Vec::new());

        let (wanted, fall) = (character.velocity * seconds, self.world.gravity.y * seconds);
        let is_walking = character.ground.is_some() && character.velocity.y <= 0.0;
        at = match is_walking {
            true => walker.walk(&queries, at, wanted.with_y(0.0), &mut collisions),
            false => walker.slide(&queries, at, wanted + Vec3::Y * fall * seconds / 2.0, &mut collisions),
        };

        let rising = &mut character.velocity.y;
        *rising = (*rising + fall).max(-TOP_SPEED);
        if *rising > 0.0 && collisions.iter().any(|it| it.hit.normal1.y < -0.5) {
            *rising = 0.0;
        }
        let ground = walker.find_ground(&queries, at, is_walking).filter(|_| *rising <= 0.0);
        if let Some(ground) = ground {
            (*rising, at.y) = (0.0, ground.height);
        }
        character.ground = ground.map(|it| (it.collider, *self.world.colliders[it.collider].position()));

        let own = owner_id(&self.world.colliders[character.capsule]);
        let met = collisions.iter().map(|it| it.handle).chain(ground.map(|it| it.collider));
        let touches: Vec<Touch> =
            met.map(|it| Touch::new(own, owner_id(&self.world.colliders[it]), false)).collect();
        touches.iter().for_each(|&touch| self.contacts.begin(touch));
        std::mem::replace(&mut character.touches, touches)
            .into_iter()
            .for_each(|touch| self.contacts.end(touch));

        let world = &mut self.world;
        let dispatcher = world.narrow_phase.query_dispatcher();
        let mut queries = world.broad_phase.as_query_pipeline_mut(
            dispatcher,
            &mut world.bodies,
            &mut world.colliders,
            filter,
        );
        let mass = character.settings.mass.clamp(0.0, 1e9);
        walker.controller.solve_character_collision_impulses(
            seconds,
            &mut queries,
            &*walker.shape,
            mass,
            &collisions,
        );
        (at - feet) * if character.settings.planar { Vec3::new(1.0, 1.0, 0.0) } else { Vec3::ONE }
    }
}
