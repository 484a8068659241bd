//! Plays models' clips, state machines and keyframe clips. Knows no GPU and no physics.
//!
//! [`Animation::step`] only moves clocks, and writes what keyframes and bones drive into the scene. Poses are worked
//! out when someone asks for them, on all cores.

mod animators;
mod attachments;
mod cast;
pub mod keys;
mod machine;
mod mixing;
mod playback;
mod problems;
pub mod relative;
mod sampling;
pub mod timelines;

use std::collections::BTreeMap;

pub use animators::Playing;
use cast::Casts;
pub use cast::clip_names;
use diorama_assets::Assets;
use diorama_scene::{Component, Handle, ObjectId, Scene};
use glam::Vec3;
use playback::Playback;
pub use problems::problems;
use serde::{Deserialize, Serialize};

/// The clocks of one scene. A recording holds them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Animation {
    animators: BTreeMap<ObjectId, Playback>,
    timelines: BTreeMap<ObjectId, timelines::Playhead>,
    attachments: BTreeMap<ObjectId, attachments::Grip>,
    #[serde(skip)]
    casts: Casts,
}

/// What a step tells the rest of the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// A clip has passed an event.
    Signal(Handle, String),
    /// A clip that does not repeat has reached its end.
    ClipEnded(Handle, String),
    /// A clip's root has gone this far across the ground, in the world.
    Walked(Handle, Vec3),
    /// A keyframe clip that moves this object has started.
    Driven(Handle),
}

impl PartialEq for Animation {
    fn eq(&self, other: &Self) -> bool {
        (&self.animators, &self.timelines, &self.attachments)
            == (&other.animators, &other.timelines, &other.attachments)
    }
}

impl std::fmt::Debug for Animation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (&self.animators, &self.timelines, &self.attachments).fmt(formatter)
    }
}

impl Animation {
    /// Moves every Timeline, Animator and BoneAttachment on by `seconds`.
    pub fn step(&mut self, scene: &mut Scene, assets: &Assets, seconds: f32) -> Vec<Happening> {
        let mut happenings = self.step_timelines(scene, assets, seconds);
        let (more, spent_triggers) = self.step_animators(scene, assets, seconds, &|_| true);
        animators::release(scene, spent_triggers);
        happenings.extend(more);
        self.attach(scene);
        happenings
    }

    /// Plays a clip of the object's Timeline, or else a state or a clip of its Animator. With no name, the first.
    pub fn play(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        object: Handle,
        name: &str,
        how: Manner,
    ) -> Result<(), String> {
        let keyframed = self.play_keyframes(scene, assets, object, name, how.is_backwards);
        match scene.get::<diorama_components::Animator>(object) {
            Some(animator) if keyframed.is_err() && !how.is_backwards => {
                self.play_motion(scene, assets, (object, animator), name, how.fade.unwrap_or(animator.fade))
            }
            _ => keyframed,
        }
    }

    /// Whether the next step can change anything.
    pub fn is_moving(&self) -> bool {
        self.animators.values().any(Playback::is_moving) || self.timelines.values().any(|it| it.is_playing)
    }
}

/// How to play a clip.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// In seconds; the Animator's own if not given.
    pub fade: Option<f32>,
    /// For a keyframe clip, from where it has got to.
    pub is_backwards: bool,
}

/// The enabled owners of a component, in the order of their ids, which is the same in every run.
fn owners<T: Component>(scene: &Scene) -> Vec<(ObjectId, Handle)> {
    let enabled = scene.iter::<T>().filter(|&(object, _)| scene.is_enabled(object));
    let mut owners: Vec<_> = enabled.map(|(object, _)| (scene.id(object), object)).collect();
    owners.sort_unstable();
    owners
}

/// Drops the state of those who have lost the component.
fn forget_the_gone<T: Component, S>(states: &mut BTreeMap<ObjectId, S>, scene: &Scene) {
    states.retain(|&id, _| scene.find(id).is_some_and(|object| scene.get::<T>(object).is_some()));
}
