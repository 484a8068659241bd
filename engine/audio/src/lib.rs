//! Plays the sounds and music of a scene. Nothing here feeds back into the game, so a run is the same without it.

mod music;
mod output;
mod voices;

use std::{collections::BTreeMap, io::Cursor, sync::Arc};

use diorama_assets::{Assets, paths};
use diorama_components::{AudioListener, AudioSource};
use diorama_scene::{Component, Handle, ObjectId, Scene};
use glam::{Affine3A, Vec3};
use kira::{
    AudioManager,
    sound::{static_sound::StaticSoundData, streaming::StreamingSoundData},
};
pub use output::MEMORY_RATE;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{music::Playlist, output::Output, voices::Voice};

/// Something that a script asks to be heard.
#[derive(Clone, Debug)]
pub enum Cue {
    /// A sound with no object. With a position, it is positional.
    Play(AudioSource, Option<Vec3>),
    /// An object's audio source, from its beginning.
    Start(ObjectId),
    Stop(ObjectId),
}

/// Dropping it silences all that it began.
pub struct Audio {
    assets: Arc<Assets>,
    /// Opened for the first sound. `Some(None)` if there is no device.
    manager: Option<Option<AudioManager<Output>>>,
    is_in_memory: bool,
    /// `None` for one that cannot be played.
    clips: FxHashMap<String, Option<StaticSoundData>>,
    voices: Vec<Voice>,
    /// The enabled sources, each with the clip that it has autoplayed.
    seen: FxHashMap<ObjectId, Option<String>>,
    playlists: FxHashMap<ObjectId, Playlist>,
    is_paused: bool,
    problems: Vec<String>,
    given_problems: FxHashSet<String>,
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.silence();
        // The mixer has to run a little longer: it fades sounds out, and only that ends the threads that decode music.
        if let Some(Some(manager)) = self.manager.take() {
            std::thread::spawn(move || {
                std::thread::sleep(std::time::Duration::from_millis(200));
                drop(manager);
            });
        }
    }
}

/// Why a file is no sound, as far as its start tells.
pub fn check_sound(bytes: Vec<u8>) -> Result<(), String> {
    StreamingSoundData::from_cursor(Cursor::new(bytes)).map(drop).map_err(advise)
}

fn advise(error: impl ToString) -> String {
    format!("{}. Use a WAV, Ogg Vorbis, MP3 or FLAC file", error.to_string())
}

/// The enabled components of a type. Of objects with one id, only that of the first scene counts.
fn enabled<'a, T: Component>(scenes: &[&'a Scene]) -> impl Iterator<Item = (ObjectId, &'a T)> {
    scenes.iter().enumerate().flat_map(move |(index, &scene)| {
        let own = scene
            .iter::<T>()
            .filter(|(object, _)| scene.is_enabled(*object))
            .map(|(object, it)| (scene.id(object), it));
        own.filter(move |(id, _)| scenes[..index].iter().all(|above| above.find(*id).is_none()))
    })
}

/// How things sound from where the listener is.
struct Ear<'a> {
    world: Affine3A,
    volume: f32,
    buses: &'a BTreeMap<String, f32>,
}

impl Ear<'_> {
    fn gain(&self, bus: &str) -> f32 {
        let of = |bus: &str| self.buses.get(bus).copied().unwrap_or(1.0);
        self.volume * of("master") * if bus == "master" { 1.0 } else { of(bus) }
    }
}

impl Audio {
    /// Plays on the sound device, or silently where there is none.
    pub fn new(assets: Arc<Assets>) -> Audio {
        Audio {
            assets,
            manager: None,
            is_in_memory: false,
            clips: FxHashMap::default(),
            voices: Vec::new(),
            seen: FxHashMap::default(),
            playlists: FxHashMap::default(),
            is_paused: false,
            problems: Vec::new(),
            given_problems: FxHashSet::default(),
        }
    }

    /// Plays into [`Audio::mix`].
    pub fn in_memory(assets: Arc<Assets>) -> Audio {
        let mut audio = Audio::new(assets);
        audio.is_in_memory = true;
        audio
    }

    /// The next frames of a mix in memory, left and right.
    pub fn mix(&mut self, frames: usize) -> Vec<[f32; 2]> {
        let mut mixed = vec![[0.0; 2]; frames];
        if let Some(Output::Memory(Some(renderer))) = self.manager().map(AudioManager::backend_mut) {
            renderer.on_start_processing();
            renderer.process(mixed.as_flattened_mut(), 2);
        }
        mixed
    }

    /// Starts, changes and stops sounds to match the scenes. The first one's listener hears them, else its `camera`.
    /// `buses` are the volumes that are not 1.
    pub fn update(
        &mut self,
        scenes: &[&Scene],
        camera: Option<Handle>,
        buses: &BTreeMap<String, f32>,
        cues: Vec<Cue>,
    ) {
        self.set_paused(false);
        let Some(scene) = scenes.first() else { return };
        let listeners = scene.iter::<AudioListener>().filter(|(object, _)| scene.is_enabled(*object));
        let listener = listeners.min_by(|a, b| scene.cmp_tree_order(a.0, b.0));
        let ear = Ear {
            world: scene.world_of_parent(listener.map(|(object, _)| object).or(camera)),
            volume: listener.map_or(1.0, |(_, listener)| listener.volume),
            buses,
        };
        self.update_voices(scenes, &ear, cues);
        self.update_music(scenes, &ear);
    }

    /// The next [`Audio::update`] resumes too.
    pub fn set_paused(&mut self, is_paused: bool) {
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            self.voices.iter_mut().for_each(|voice| voice.set_paused(is_paused));
            self.playlists.values_mut().for_each(|playlist| playlist.set_paused(is_paused));
        }
    }

    /// Stops everything. What autoplays starts again at the next update.
    pub fn silence(&mut self) {
        self.voices.clear();
        self.playlists.clear();
        self.seen.clear();
    }

    /// Plays one file by itself, in place of whatever was playing.
    pub fn preview(&mut self, path: &str) {
        self.silence();
        self.clips.clear();
        self.given_problems.clear();
        let ear = Ear { world: Affine3A::IDENTITY, volume: 1.0, buses: &BTreeMap::new() };
        self.start(AudioSource { clip: Some(path.into()), ..AudioSource::default() }, None, None, &ear);
    }

    /// What could not be played since the last call. Each problem is given once.
    pub fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.problems)
    }

    fn report(&mut self, problem: String) {
        if self.given_problems.insert(problem.clone()) {
            self.problems.push(problem);
        }
    }

    fn manager(&mut self) -> Option<&mut AudioManager<Output>> {
        if self.manager.is_none() {
            let opened = output::open(self.is_in_memory);
            self.manager =
                Some(opened.map_err(|cause| self.report(format!("Nothing can be heard: {cause}"))).ok());
        }
        self.manager.as_mut()?.as_mut()
    }

    /// Reads a sound file and hands it to `decode`. A failure is reported.
    fn read<T, E: ToString>(
        &mut self,
        path: &str,
        decode: impl FnOnce(Cursor<Vec<u8>>) -> Result<T, E>,
    ) -> Option<T> {
        let normal = paths::normalize(path).ok_or_else(|| "it is outside the project".to_owned());
        let bytes =
            normal.and_then(|path| self.assets.source().read(&path).map_err(|error| error.to_string()));
        let sound = bytes.and_then(|bytes| decode(Cursor::new(bytes)).map_err(advise));
        sound.map_err(|cause| self.report(format!("{path} cannot be played: {cause}."))).ok()
    }
}
