//! Plays keyframe clips on the fields of components.

use std::sync::Arc;

use diorama_assets::data::{Data, Keyframes, Repeat, TrackName};
use diorama_assets::{Assets, Cached};
use diorama_components::Timeline;
use diorama_scene::{Handle, Scene, Transform, suggest};
use serde::{Deserialize, Serialize};

use crate::keys::{Address, value_at};
use crate::{Animation, Happening, forget_the_gone, owners, relative};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Playhead {
    /// The Timeline's `clip` when it was last looked at.
    asked: String,
    clip: String,
    time: f32,
    is_backwards: bool,
    pub is_playing: bool,
    /// It has not been stepped since it was started.
    is_fresh: bool,
    /// The pose that relative clips count from, and the one that they last left their object in.
    poses: Option<[Transform; 2]>,
}

pub fn clip_of(timeline: &Timeline, assets: &Assets, name: &str) -> Option<Arc<Cached<Data<Keyframes>>>> {
    timeline.clips.get(name).map(|path| assets.get(path.as_str()))
}

/// The object that a track of `owner`'s Timeline is for.
pub fn target_of(scene: &Scene, owner: Handle, target: &str) -> Option<Handle> {
    if target.is_empty() {
        Some(owner)
    } else {
        scene.find(scene.get::<Timeline>(owner)?.targets.get(target)?.0)
    }
}

/// Writes every track's value at `time` into a scene that has no history. It passes over what [`problems`](crate::problems) reports.
/// `home` is the pose that a relative clip counts from.
pub fn apply(scene: &mut Scene, owner: Handle, home: &Transform, clip: &Keyframes, time: f32) {
    let registry = scene.registry().clone();
    for (name, keys) in &clip.tracks {
        let TrackName { target, field } = TrackName::parse(name);
        let (Some(object), Ok(address)) = (target_of(scene, owner, target), Address::find(&registry, field))
        else {
            continue;
        };
        if let Some(value) = value_at(keys, address.field, time) {
            let moved = clip.relative.then(|| relative::from_key(home, name, &value)).flatten();
            address.write(scene, object, moved.unwrap_or(value)).ok();
        }
    }
}

impl Animation {
    /// The clip that the object's Timeline is in, and the time there.
    pub fn playhead(&self, scene: &Scene, object: Handle) -> Option<(&str, f32)> {
        self.timelines
            .get(&scene.id(object))
            .filter(|it| !it.clip.is_empty())
            .map(|it| (it.clip.as_str(), it.time))
    }

    pub(crate) fn step_timelines(
        &mut self,
        scene: &mut Scene,
        assets: &Assets,
        seconds: f32,
    ) -> Vec<Happening> {
        forget_the_gone::<Timeline, _>(&mut self.timelines, scene);
        let mut happenings = Vec::new();
        for (id, owner) in owners::<Timeline>(scene) {
            let (Some(timeline), playhead) =
                (scene.get::<Timeline>(owner), self.timelines.entry(id).or_default())
            else {
                continue;
            };
            if playhead.asked != timeline.clip {
                *playhead = playhead.at_start_of(&timeline.clip, timeline);
            }
            let clip = playhead.is_playing.then(|| clip_of(timeline, assets, &playhead.clip)).flatten();
            let Some(Ok(Data(clip))) = clip.as_ref().map(|clip| &clip.value) else {
                playhead.is_playing = false;
                continue;
            };
            if playhead.is_fresh {
                let moved = clip
                    .tracks
                    .keys()
                    .map(|name| TrackName::parse(name))
                    .filter(|it| it.field.starts_with("Transform."));
                happenings
                    .extend(moved.filter_map(|it| target_of(scene, owner, it.target)).map(Happening::Driven));
            }
            let home = playhead.home(clip, scene.transform(owner));
            playhead.advance(clip, seconds * timeline.speed.clamp(0.0, 100.0), |name| {
                happenings.push(Happening::Signal(owner, name.into()))
            });
            happenings
                .extend((!playhead.is_playing).then(|| Happening::ClipEnded(owner, playhead.clip.clone())));
            apply(scene, owner, &home, clip, playhead.time);
            playhead.poses = clip.relative.then(|| [home, *scene.transform(owner)]).or(playhead.poses);
        }
        happenings
    }

    pub(crate) fn play_keyframes(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        owner: Handle,
        name: &str,
        is_backwards: bool,
    ) -> Result<(), String> {
        let path = || scene.name_path(owner);
        let timeline =
            scene.get::<Timeline>(owner).ok_or_else(|| format!("{} has no Timeline or Animator", path()))?;
        let name =
            if name.is_empty() { timeline.clips.keys().next().map_or("", String::as_str) } else { name };
        let hint = || suggest(name, timeline.clips.keys().map(String::as_str));
        let clip = clip_of(timeline, assets, name)
            .ok_or_else(|| format!("{} has no clip \"{name}\"{}", path(), hint()))?;
        let duration = clip.value.as_ref()?.0.duration;
        let playhead = self.timelines.entry(scene.id(owner)).or_default();
        // A door that is told to open as it closes turns round where it is.
        let goes_on = playhead.clip == name && (is_backwards || playhead.is_backwards);
        let time = if goes_on {
            playhead.time
        } else if is_backwards {
            duration
        } else {
            0.0
        };
        *playhead = Playhead { time, is_backwards, ..playhead.at_start_of(name, timeline) };
        Ok(())
    }
}

impl Playhead {
    fn at_start_of(&self, clip: &str, timeline: &Timeline) -> Self {
        let is_playing = !clip.is_empty();
        Self {
            asked: timeline.clip.clone(),
            clip: clip.into(),
            time: 0.0,
            is_backwards: false,
            is_playing,
            is_fresh: true,
            poses: self.poses,
        }
    }

    /// An object that has been put elsewhere between two clips plays the next from there.
    fn home(&self, clip: &Keyframes, pose: &Transform) -> Transform {
        let is_at = |left: &Transform| {
            left.position.abs_diff_eq(pose.position, 1e-3) && left.rotation.dot(pose.rotation).abs() > 0.9999
        };
        match self.poses {
            Some([_, left]) if self.is_fresh && !is_at(&left) => relative::home_for(clip, self.time, pose),
            Some([home, _]) => home,
            None => *pose,
        }
    }

    fn advance(&mut self, clip: &Keyframes, seconds: f32, mut signal: impl FnMut(&str)) {
        let mut includes_start = std::mem::take(&mut self.is_fresh);
        // A clip that is shorter than a step comes round once in it, however short it is.
        let mut left = if seconds > 2.0 * clip.duration {
            2.0 * clip.duration + seconds % (2.0 * clip.duration)
        } else {
            seconds
        };
        loop {
            let (from, end) =
                (self.time.clamp(0.0, clip.duration), if self.is_backwards { 0.0 } else { clip.duration });
            let reaches_end = left >= (end - from).abs();
            self.time = if reaches_end { end } else { from + left.copysign(end - from) };
            let is_passed = |time: f32| {
                (from.min(self.time)..=from.max(self.time)).contains(&time)
                    && (time != from || includes_start)
            };
            clip.events.iter().filter(|cue| is_passed(cue.time)).for_each(|cue| signal(&cue.name));
            left -= (end - from).abs();
            includes_start = clip.repeat == Repeat::Loop;
            match clip.repeat {
                _ if !reaches_end => return,
                Repeat::Once => return self.is_playing = false,
                Repeat::Loop => self.time = clip.duration - end,
                Repeat::PingPong => self.is_backwards ^= true,
            }
        }
    }
}
