//! Playlists, decoded as they play.

use diorama_components::Music;
use diorama_scene::Scene;
use kira::{
    Easing, Tween,
    sound::{
        FromFileError, PlaybackState,
        streaming::{StreamingSoundData, StreamingSoundHandle},
    },
};

use crate::{
    Audio, Ear, enabled,
    output::{decibels, over},
};

#[derive(Default)]
pub(crate) struct Playlist {
    settings: Music,
    /// How many pieces have been started.
    started: usize,
    current: Option<Piece>,
    fading: Option<Piece>,
    has_ended: bool,
}

struct Piece {
    playing: StreamingSoundHandle<FromFileError>,
    seconds: f32,
}

impl Drop for Piece {
    fn drop(&mut self) {
        self.playing.stop(Tween::default());
    }
}

impl Playlist {
    pub fn set_paused(&mut self, is_paused: bool) {
        self.fading = None;
        if let Some(Piece { playing, .. }) = &mut self.current {
            if is_paused { playing.pause(Tween::default()) } else { playing.resume(Tween::default()) }
        }
    }
}

impl Audio {
    pub(crate) fn update_music(&mut self, scenes: &[&Scene], ear: &Ear<'_>) {
        let mut before = std::mem::take(&mut self.playlists);
        for (id, music) in enabled::<Music>(scenes) {
            let mut list = before.remove(&id).unwrap_or_default();
            let is_new = list.settings.playlist != music.playlist;
            if list.settings != *music {
                (list.settings, list.has_ended) = (music.clone(), false);
            }
            if is_new {
                list.started = 0;
            }
            let gain = music.volume * ear.gain(&music.bus);
            let is_last = !music.repeats && list.started >= music.playlist.len();
            let fade = list
                .current
                .as_ref()
                .map_or(0.0, |piece| music.crossfade.clamp(0.0, 60.0).min(piece.seconds / 2.0));
            let is_over = list.current.as_ref().is_none_or(|Piece { playing, seconds }| {
                playing.state() == PlaybackState::Stopped
                    || !is_last && playing.position() as f32 >= seconds - fade
            });
            if is_new || is_over && !list.has_ended {
                self.play_next(&mut list, gain, fade);
            }
            list.current
                .iter_mut()
                .for_each(|piece| piece.playing.set_volume(decibels(gain), Tween::default()));
            self.playlists.insert(id, list);
        }
    }

    fn play_next(&mut self, list: &mut Playlist, gain: f32, fade: f32) {
        // Fades are in decibels, so straight ones would leave a hole in the middle.
        let eased = |easing| Tween { easing, ..over(fade) };
        list.fading = list.current.take();
        list.fading.iter_mut().for_each(|piece| piece.playing.stop(eased(Easing::InPowi(4))));
        let pieces = &list.settings.playlist;
        let left =
            if list.settings.repeats { pieces.len() } else { pieces.len().saturating_sub(list.started) };
        list.current = (0..left).find_map(|_| {
            let path = pieces[list.started % pieces.len()].as_str();
            list.started += 1;
            let sound = self.read(path, StreamingSoundData::from_cursor).filter(|it| it.num_frames() > 1)?;
            let seconds = sound.duration().as_secs_f32();
            let sound =
                sound.volume(decibels(gain)).fade_in_tween((fade > 0.0).then(|| eased(Easing::OutPowi(4))));
            Some(Piece { playing: self.manager()?.play(sound).ok()?, seconds })
        });
        list.has_ended = list.current.is_none();
    }
}
