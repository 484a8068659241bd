//! From an Animator's tracks to one pose.

use diorama_assets::rig::Pose;
use diorama_components::Animator;

use crate::cast::{BoundClip, Cast};
use crate::playback::{Motion, Playback};
use crate::sampling::Locals;

/// As it was a share `lag` of a step ago. What a clip has no channel for stays as the layers before left it.
pub(crate) fn pose(cast: &Cast, animator: &Animator, playback: &Playback, lag: f32) -> Pose {
    let (rig, mut under) = (&cast.rig, Locals::at_rest(&cast.rig));
    for (index, tracks) in playback.layers.iter().enumerate() {
        let mut mixed: Option<Locals> = None;
        for track in tracks {
            let motion = track.motion(cast, index, animator);
            let own =
                sample(cast, &under, &motion, track.phase(motion.is_looping, lag), animator.root_motion);
            match track.presence < 1.0 {
                true => mixed.get_or_insert_with(|| under.clone()).blend(rig, &own, |_| track.presence),
                false => mixed = Some(own),
            }
        }
        let layer = cast
            .machine()
            .and_then(|machine| machine.layers.get(index))
            .filter(|it| it.weight < 1.0 || !it.mask.is_empty());
        match (mixed, layer) {
            (Some(mixed), Some(layer)) => {
                under.blend(rig, &mixed, |bone| layer.weight * f32::from(cast.masks[index][bone]))
            }
            (Some(mixed), None) => under = mixed,
            (None, _) => {}
        }
    }
    rig.pose(&under.bones, under.weights)
}

fn sample(cast: &Cast, under: &Locals, motion: &Motion, phase: f32, stays_in_place: bool) -> Locals {
    let alone = |clip: &BoundClip| {
        let mut locals = under.clone();
        clip.channels
            .iter()
            .for_each(|channel| locals.set(&cast.rig, channel.bone, channel, phase * clip.duration));
        if let Some(root) = clip.root.as_ref().filter(|_| stays_in_place) {
            let way = root.model_from_parent.inverse().transform_vector3(clip.travel(phase));
            locals.bones[clip.channels[root.channel].bone].position -= way;
        }
        locals
    };
    match motion.clips[..] {
        [] => under.clone(),
        [(_, only, _)] => alone(only),
        [(_, first, _), (_, second, share), ..] => {
            let mut locals = alone(first);
            locals.blend(&cast.rig, &alone(second), |_| share);
            locals
        }
    }
}
