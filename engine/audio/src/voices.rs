//! Short sounds, decoded whole and shared.

use diorama_components::AudioSource;
use diorama_scene::{ObjectId, Scene};
use glam::Vec3;
use kira::{
    Panning, PlaybackRate, Tween,
    sound::{
        PlaybackState, Region,
        static_sound::{StaticSoundData, StaticSoundHandle},
    },
};

use crate::{Audio, Cue, Ear, enabled, output::decibels};

pub(crate) struct Voice {
    playing: StaticSoundHandle,
    settings: AudioSource,
    owner: Option<ObjectId>,
    position: Option<Vec3>,
}

impl Voice {
    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused { self.playing.pause(Tween::default()) } else { self.playing.resume(Tween::default()) }
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.playing.stop(Tween::default());
    }
}

fn rate(settings: &AudioSource) -> PlaybackRate {
    PlaybackRate(settings.pitch.clamp(0.05, 8.0).into())
}

fn repeated(settings: &AudioSource) -> Option<Region> {
    settings.looping.then(|| (..).into())
}

/// The gain and the side that a sound is heard with.
fn heard(settings: &AudioSource, position: Option<Vec3>, ear: &Ear<'_>) -> (f32, Panning) {
    let gain = settings.volume * ear.gain(&settings.bus);
    let Some(position) = position.filter(|_| settings.positional) else { return (gain, Panning::CENTER) };
    let offset = position - Vec3::from(ear.world.translation);
    let nearness = (1.0 - offset.length() / settings.range.max(0.01)).max(0.0);
    // Within a metre a sound comes from all around, so it does not flip sides as it passes through the head.
    let side = offset.dot(ear.world.matrix3.x_axis.normalize_or_zero().into()) / offset.length().max(1.0);
    (gain * nearness * nearness, Panning(0.8 * side))
}

impl Audio {
    pub(crate) fn update_voices(&mut self, scenes: &[&Scene], ear: &Ear<'_>, cues: Vec<Cue>) {
        let source_of = |id: ObjectId| {
            let (scene, object) = scenes.iter().find_map(|scene| Some((scene, scene.find(id)?)))?;
            Some((
                scene.get::<AudioSource>(object).filter(|_| scene.is_enabled(object))?,
                Vec3::from(scene.world(object).translation),
            ))
        };
        self.seen.retain(|&id, _| source_of(id).is_some());
        let mut started = Vec::new();
        for (id, settings) in enabled::<AudioSource>(scenes) {
            let clip = settings.clip.as_ref().filter(|_| settings.autoplay).map(|clip| clip.as_str());
            let seen = self.seen.entry(id).or_default();
            if seen.as_deref() != clip {
                *seen = clip.map(str::to_owned);
                started.extend(clip.map(|_| Cue::Start(id)));
            }
        }
        for cue in started.into_iter().chain(cues) {
            if let Cue::Start(id) | Cue::Stop(id) = cue {
                self.voices.retain(|voice| voice.owner != Some(id));
            }
            match cue {
                Cue::Play(settings, position) => self.start(settings, None, position, ear),
                Cue::Start(id) => {
                    source_of(id)
                        .into_iter()
                        .for_each(|(it, at)| self.start(it.clone(), Some(id), Some(at), ear));
                }
                Cue::Stop(_) => {}
            }
        }

        self.voices.retain_mut(|voice| {
            if let Some(id) = voice.owner {
                let Some((settings, position)) =
                    source_of(id).filter(|(it, _)| it.clip == voice.settings.clip)
                else {
                    return false;
                };
                if voice.settings != *settings {
                    voice.playing.set_playback_rate(rate(settings), Tween::default());
                    voice.playing.set_loop_region(repeated(settings));
                    voice.settings = settings.clone();
                }
                voice.position = Some(position);
            }
            let (gain, side) = heard(&voice.settings, voice.position, ear);
            voice.playing.set_volume(decibels(gain), Tween::default());
            voice.playing.set_panning(side, Tween::default());
            voice.playing.state() != PlaybackState::Stopped
        });
    }

    pub(crate) fn start(
        &mut self,
        settings: AudioSource,
        owner: Option<ObjectId>,
        position: Option<Vec3>,
        ear: &Ear<'_>,
    ) {
        let Some(path) = settings.clip.as_ref().map(|clip| clip.as_str()) else { return };
        if !self.clips.contains_key(path) {
            // A loop over no frames would never end.
            let clip = self
                .read(path, StaticSoundData::from_cursor)
                .filter(|it| it.num_frames() > 1 && it.sample_rate > 0);
            self.clips.insert(path.to_owned(), clip);
        }
        let Some(clip) = &self.clips[path] else { return };
        let (gain, side) = heard(&settings, position, ear);
        let sound = clip
            .volume(decibels(gain))
            .panning(side)
            .playback_rate(rate(&settings))
            .loop_region(repeated(&settings));
        match self.manager().map(|manager| manager.play(sound)) {
            Some(Ok(playing)) => self.voices.push(Voice { playing, settings, owner, position }),
            Some(Err(_)) => self.report("Too many sounds play at once, so some are left out.".into()),
            None => {}
        }
    }
}
