//! Which objects touch, and the moments when that starts and ends.

use std::{collections::BTreeSet, sync::Mutex};

use diorama_scene::{Handle, ObjectId};
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent,
};
use rustc_hash::FxHashMap;

use crate::{Physics, colliders::owner_id};

/// Two objects whose colliders meet, the lower id first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Touch {
    pub objects: [ObjectId; 2],
    /// Whether either is a trigger.
    pub is_trigger: bool,
}

impl Touch {
    pub fn new(a: ObjectId, b: ObjectId, is_trigger: bool) -> Touch {
        Touch { objects: [a.min(b), a.max(b)], is_trigger }
    }
}

/// Counts the reasons why each pair touches, so that a collider that is replaced in place makes no events.
#[derive(Default)]
pub(crate) struct Contacts {
    by_colliders: FxHashMap<[(u32, u32); 2], Touch>,
    counts: FxHashMap<Touch, u32>,
    reported: BTreeSet<Touch>,
    unsettled: Vec<Touch>,
    events: Vec<(Touch, bool)>,
}

impl Contacts {
    pub fn begin(&mut self, touch: Touch) {
        *self.counts.entry(touch).or_default() += 1;
        self.unsettled.push(touch);
    }

    pub fn end(&mut self, touch: Touch) {
        match self.counts.get_mut(&touch) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(self.counts.remove(&touch)),
        }
        self.unsettled.push(touch);
    }

    /// Turns what differs from the last step into events.
    pub fn settle(&mut self) {
        self.events.clear();
        self.unsettled.sort_unstable();
        for touch in self.unsettled.drain(..) {
            let touches = self.counts.contains_key(&touch);
            if if touches { self.reported.insert(touch) } else { self.reported.remove(&touch) } {
                self.events.push((touch, touches));
            }
        }
    }
}

pub(crate) struct Listener<'a>(pub Mutex<&'a mut Contacts>);

impl EventHandler for Listener<'_> {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        let Ok(mut contacts) = self.0.lock() else { return };
        let pair = [event.collider1(), event.collider2()];
        let mut key = pair.map(ColliderHandle::into_raw_parts);
        key.sort_unstable();
        if let Some(touch) = contacts.by_colliders.remove(&key) {
            contacts.end(touch);
        }
        if let (true, [Some(a), Some(b)]) = (event.started(), pair.map(|it| colliders.get(it))) {
            let touch = Touch::new(owner_id(a), owner_id(b), event.sensor());
            contacts.by_colliders.insert(key, touch);
            contacts.begin(touch);
        }
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

impl Physics {
    /// What started (true) or stopped touching in the last step, in order of ids. An object may be gone by now.
    pub fn contact_events(&self) -> &[(Touch, bool)] {
        &self.contacts.events
    }

    /// All that touches now.
    pub fn touches(&self) -> impl Iterator<Item = Touch> + '_ {
        self.contacts.reported.iter().copied()
    }

    /// Takes these as touching already, for a simulation that goes on from another.
    pub fn assume_touches(&mut self, touches: &[Touch]) {
        self.contacts.reported.extend(touches);
        self.contacts.unsettled.extend(touches);
    }

    /// Whether a character or a body stands on something no steeper than about 45°.
    pub fn is_grounded(&self, object: Handle) -> bool {
        let Some(body) = self.bodies.get(&object) else { return false };
        if let Some(character) = self.characters.get(&body.id) {
            return character.is_grounded();
        }
        let up = -self.world.gravity.try_normalize().unwrap_or(glam::Vec3::NEG_Y);
        self.world.bodies[body.simulated].colliders().iter().any(|&own| {
            self.world.contact_pairs_with(own).any(|pair| {
                // A contact's normal points from its first collider to its second.
                let sign = if pair.collider2 == own { 1.0 } else { -1.0 };
                pair.manifolds().iter().any(|manifold| {
                    sign * manifold.data.normal.dot(up) > 0.7
                        && manifold.points.iter().any(|it| it.dist < 0.01)
                })
            })
        })
    }
}
