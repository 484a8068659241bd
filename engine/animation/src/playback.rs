//! Where one Animator has got to in its clips.

use diorama_assets::data::State;
use diorama_components::Animator;
use serde::{Deserialize, Serialize};

use crate::cast::{BoundClip, Cast};
use crate::machine;

/// More would only come from changing clips faster than they fade, and would hardly show.
const MOST_TRACKS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Playback {
    /// The Animator's `clip` when it was last looked at.
    pub asked: String,
    /// In each, the last track is the present one, and those before it are fading out.
    pub layers: Vec<Vec<Track>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Track {
    /// Of a state of the layer, or else of a clip.
    pub name: String,
    /// How many times it has played through.
    pub progress: f64,
    /// What the last step added to that.
    pub advance: f32,
    /// How far it has replaced the tracks before it.
    pub presence: f32,
    pub fade_seconds: f32,
}

/// What a track plays now.
pub(crate) struct Motion<'a> {
    /// Up to two, each with its name and its share.
    pub clips: Vec<(&'a str, &'a BoundClip, f32)>,
    pub speed: f32,
    pub is_looping: bool,
}

impl Playback {
    pub fn is_moving(&self) -> bool {
        self.layers
            .iter()
            .any(|tracks| tracks.len() > 1 || tracks.iter().any(|it| it.advance > 0.0 || it.presence < 1.0))
    }

    pub fn start(&mut self, layer: usize, name: &str, fade_seconds: f32) {
        self.layers.resize_with(self.layers.len().max(layer + 1), Vec::new);
        let tracks = &mut self.layers[layer];
        tracks.drain(..(tracks.len() + 1).saturating_sub(MOST_TRACKS));
        let presence = if fade_seconds > 0.0 { 0.0 } else { 1.0 };
        tracks.push(Track { name: name.into(), presence, fade_seconds, ..Track::default() });
    }
}

impl Track {
    pub fn motion<'a>(&self, cast: &'a Cast, layer: usize, animator: &Animator) -> Motion<'a> {
        let named = |(name, share): (&str, f32)| {
            cast.clips.get_key_value(name).map(|(name, clip)| (name.as_str(), clip, share))
        };
        let machine = cast.machine();
        let Some(state) = machine.and_then(|machine| machine.layers.get(layer)?.states.get(&self.name))
        else {
            return Motion {
                clips: named((&self.name, 1.0)).into_iter().collect(),
                speed: 1.0,
                is_looping: animator.looping,
            };
        };
        let value = machine.map_or(0.0, |machine| machine::value_of(&state.blend_by, machine, animator));
        let clips = shares(state, value).into_iter().filter(|(_, share)| *share > 0.0).filter_map(named);
        Motion { clips: clips.collect(), speed: state.speed, is_looping: state.looping }
    }

    /// Its place in its clips from 0 to 1, a share of a step ago.
    pub fn phase(&self, is_looping: bool, lag: f32) -> f32 {
        let progress = self.progress - f64::from(self.advance * lag);
        (if is_looping { progress.fract() } else { progress.min(1.0) }) as f32
    }

    pub fn step(&mut self, motion: &Motion, speed: f32, seconds: f32) {
        let duration: f32 = motion.clips.iter().map(|(_, clip, share)| clip.duration * share).sum();
        let before = self.progress;
        // With nothing to play it is over at once, so that an exit time does not hold it for ever.
        self.progress = match duration > 0.0 {
            true => before + f64::from(seconds * (speed * motion.speed).clamp(0.0, 1e4) / duration),
            false => before.max(1.0),
        };
        let is_over = duration <= 0.0 || !motion.is_looping && before >= 1.0;
        self.advance = if is_over { 0.0 } else { (self.progress - before) as f32 };
        self.presence = (self.presence + seconds / self.fade_seconds.max(1e-6)).min(1.0);
    }
}

/// The two clips of a blend that `value` lies between.
fn shares(state: &State, value: f32) -> [(&str, f32); 2] {
    let below = state.blend.iter().filter(|point| point.at <= value).max_by(|a, b| a.at.total_cmp(&b.at));
    let above = state.blend.iter().filter(|point| point.at > value).min_by(|a, b| a.at.total_cmp(&b.at));
    match (below, above) {
        (Some(below), Some(above)) => {
            let share = (value - below.at) / (above.at - below.at);
            [(&below.clip, 1.0 - share), (&above.clip, share)]
        }
        _ => [(below.or(above).map_or(&state.clip, |point| &point.clip), 1.0), ("", 0.0)],
    }
}
