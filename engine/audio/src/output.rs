//! Where the mix goes: to the sound device, or into memory.

use std::time::Duration;

use kira::{
    AudioManager, AudioManagerSettings, Decibels, Tween,
    backend::{Backend, Renderer, cpal::CpalBackend},
    track::MainTrackBuilder,
};

/// Frames a second of a mix in memory.
pub const MEMORY_RATE: u32 = 48_000;
const MAX_VOICES: usize = 256;

pub(crate) enum Output {
    Device(Box<CpalBackend>),
    Memory(Option<Box<Renderer>>),
}

impl Backend for Output {
    /// Whether to mix into memory.
    type Settings = bool;
    type Error = String;

    fn setup(is_in_memory: bool, buffer_size: usize) -> Result<(Self, u32), String> {
        if is_in_memory {
            return Ok((Output::Memory(None), MEMORY_RATE));
        }
        let (device, rate) =
            CpalBackend::setup(Default::default(), buffer_size).map_err(|error| error.to_string())?;
        Ok((Output::Device(Box::new(device)), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), String> {
        match self {
            Output::Device(device) => return device.start(renderer).map_err(|error| error.to_string()),
            Output::Memory(slot) => *slot = Some(Box::new(renderer)),
        }
        Ok(())
    }
}

pub(crate) fn open(is_in_memory: bool) -> Result<AudioManager<Output>, String> {
    AudioManager::new(AudioManagerSettings {
        main_track_builder: MainTrackBuilder::new().sound_capacity(MAX_VOICES),
        backend_settings: is_in_memory,
        ..AudioManagerSettings::default()
    })
}

pub(crate) fn decibels(gain: f32) -> Decibels {
    if gain > 1e-3 { Decibels(20.0 * gain.min(16.0).log10()) } else { Decibels::SILENCE }
}

pub(crate) fn over(seconds: f32) -> Tween {
    Tween { duration: Duration::try_from_secs_f32(seconds).unwrap_or_default(), ..Tween::default() }
}
