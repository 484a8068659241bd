//! Steps every Animator, and gives their poses.

use diorama_assets::Assets;
use diorama_assets::rig::Pose;
use diorama_components::Animator;
use diorama_scene::{Handle, Scene, suggest};
use glam::Vec3;
use rayon::prelude::*;

use crate::cast::Cast;
use crate::playback::{Motion, Playback, Track};
use crate::{Animation, Happening, forget_the_gone, machine, mixing, owners};

type SpentTriggers = Vec<(Handle, String)>;

/// What a layer of an Animator is playing.
#[derive(Clone, Debug, PartialEq)]
pub struct Playing {
    /// Of the state or the clip.
    pub name: String,
    /// From 0 to 1.
    pub phase: f32,
}

impl Animation {
    /// Moves the Animators that `is_wanted` takes, and forgets the others. It writes nothing to the scene.
    pub fn preview_animators(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        seconds: f32,
        is_wanted: &dyn Fn(Handle) -> bool,
    ) {
        self.animators.retain(|&id, _| scene.find(id).is_some_and(is_wanted));
        self.timelines.clear();
        self.step_animators(scene, assets, seconds, is_wanted);
    }

    /// As they were a share `lag` of a step ago.
    pub fn poses(&self, scene: &Scene, lag: f32) -> Vec<(Handle, Pose)> {
        let objects: Vec<Handle> = self.animators.keys().filter_map(|&id| scene.find(id)).collect();
        let posed = objects.into_par_iter().with_min_len(8).filter(|&object| scene.is_enabled(object));
        posed.filter_map(|object| Some((object, self.pose(scene, object, lag)?))).collect()
    }

    /// `None` for an object that plays nothing.
    pub fn pose(&self, scene: &Scene, object: Handle, lag: f32) -> Option<Pose> {
        let playback = self.animators.get(&scene.id(object)).filter(|it| !it.layers.is_empty())?;
        Some(mixing::pose(self.casts.loaded(scene, object)?, scene.get(object)?, playback, lag))
    }

    pub fn playing(&self, scene: &Scene, object: Handle, layer: usize) -> Option<Playing> {
        let track = self.animators.get(&scene.id(object))?.layers.get(layer)?.last()?;
        let motion = track.motion(self.casts.loaded(scene, object)?, layer, scene.get(object)?);
        Some(Playing { name: track.name.clone(), phase: track.phase(motion.is_looping, 0.0) })
    }

    pub(crate) fn step_animators(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        seconds: f32,
        is_wanted: &dyn Fn(Handle) -> bool,
    ) -> (Vec<Happening>, SpentTriggers) {
        forget_the_gone::<Animator, _>(&mut self.animators, scene);
        let (mut happenings, mut spent) = (Vec::new(), Vec::new());
        for (id, object) in owners::<Animator>(scene).into_iter().filter(|&(_, object)| is_wanted(object)) {
            let (Some(cast), Some(animator)) =
                (self.casts.load(scene, assets, object), scene.get::<Animator>(object))
            else {
                continue;
            };
            let playback = self.animators.entry(id).or_default();
            match cast.machine() {
                Some(states) => spent
                    .extend(machine::follow(states, animator, playback).into_iter().map(|it| (object, it))),
                None => follow_clip(animator, playback),
            }
            let way = advance(&cast, (object, animator), playback, seconds, &mut happenings);
            if animator.root_motion {
                happenings.push(Happening::Walked(object, scene.world(object).transform_vector3(way)));
            }
        }
        (happenings, spent)
    }

    pub(crate) fn play_motion(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        (object, animator): (Handle, &Animator),
        name: &str,
        fade: f32,
    ) -> Result<(), String> {
        let cast = self
            .casts
            .load(scene, assets, object)
            .ok_or_else(|| format!("{} has no clips", scene.name_path(object)))?;
        let name = if name.is_empty() { cast.names.first().map_or("", String::as_str) } else { name };
        let layer = cast
            .machine()
            .and_then(|machine| machine.layers.iter().position(|it| it.states.contains_key(name)));
        if layer.is_none() && !cast.clips.contains_key(name) {
            let hint = suggest(name, cast.names.iter().map(String::as_str));
            return Err(format!("{} has no clip \"{name}\"{hint}", scene.name_path(object)));
        }
        let playback = self.animators.entry(scene.id(object)).or_default();
        playback.asked.clone_from(&animator.clip);
        playback.start(layer.unwrap_or(0), name, fade);
        Ok(())
    }
}

pub(crate) fn release(scene: &mut Scene, triggers: SpentTriggers) {
    for (object, name) in triggers {
        let Some(mut animator) = scene.get::<Animator>(object).cloned() else { continue };
        animator.parameters.insert(name, 0.0);
        scene.set_component(object, scene.registry().value(animator)).ok();
    }
}

fn follow_clip(animator: &Animator, playback: &mut Playback) {
    playback.layers.truncate(1);
    if playback.asked != animator.clip {
        playback.asked.clone_from(&animator.clip);
        playback.start(0, &animator.clip, if playback.layers.is_empty() { 0.0 } else { animator.fade });
    }
}

/// Returns how far the first layer's root has gone, in model space.
fn advance(
    cast: &Cast,
    (object, animator): (Handle, &Animator),
    playback: &mut Playback,
    seconds: f32,
    happenings: &mut Vec<Happening>,
) -> Vec3 {
    let mut way = Vec3::ZERO;
    for (layer, tracks) in playback.layers.iter_mut().enumerate() {
        let last = tracks.len().saturating_sub(1);
        for (index, track) in tracks.iter_mut().enumerate() {
            let (motion, before) = (track.motion(cast, layer, animator), track.progress);
            track.step(&motion, animator.speed, seconds);
            if layer == 0 {
                way = way.lerp(travel(&motion, before, track.progress), track.presence);
            }
            if index == last {
                report(&motion, (before, track), (object, animator), happenings);
            }
        }
        tracks.drain(..tracks.iter().rposition(|track| track.presence >= 1.0).unwrap_or(0));
    }
    way
}

fn travel(motion: &Motion, before: f64, after: f64) -> Vec3 {
    let [from, to] =
        [before, after].map(|it| if motion.is_looping { it - before.floor() } else { it.min(1.0) } as f32);
    motion.clips.iter().map(|(_, clip, share)| (clip.travel(to) - clip.travel(from)) * share).sum()
}

/// The events of the strongest clip, and its end.
fn report(
    motion: &Motion,
    (before, track): (f64, &Track),
    (object, animator): (Handle, &Animator),
    happenings: &mut Vec<Happening>,
) {
    let Some(&(name, clip, _)) = motion.clips.iter().max_by(|a, b| a.2.total_cmp(&b.2)) else { return };
    for (signal, event) in animator.events.iter().filter(|(_, event)| event.clip == name) {
        for &time in &event.times {
            let at = f64::from((time / clip.duration.max(1e-6)).clamp(0.0, 1.0));
            let next = if motion.is_looping { (before - at).ceil().max(0.0) + at } else { at };
            if (before..track.progress).contains(&next) {
                happenings.push(Happening::Signal(object, signal.clone()));
            }
        }
    }
    if !motion.is_looping && before < 1.0 && track.progress >= 1.0 {
        happenings.push(Happening::ClipEnded(object, name.to_owned()));
    }
}
