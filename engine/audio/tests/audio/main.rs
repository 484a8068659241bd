//! Sound, checked on the mixed samples.

use std::{collections::BTreeMap, sync::Arc};

use diorama_assets::Assets;
use diorama_audio::{Audio, Cue, MEMORY_RATE};
use diorama_scene::{Scene, text};
use serde_json::{Value, json};

struct Stage {
    audio: Audio,
    scene: Scene,
    buses: BTreeMap<String, f32>,
    _folder: tempfile::TempDir,
}

/// A mono WAV file that holds one level for a fifth of a second.
fn steady(level: f32) -> Vec<u8> {
    let samples = ((level * 32768.0) as i16).to_le_bytes().repeat(MEMORY_RATE as usize / 5);
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (length, format) =
        (samples.len() as u32, words(&[16, 0x1_0001, MEMORY_RATE, 2 * MEMORY_RATE, 0x10_0002]));
    [b"RIFF", &words(&[length + 36])[..], b"WAVEfmt ", &format, b"data", &words(&[length]), &samples].concat()
}

impl Stage {
    fn new(object: Value) -> Stage {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in
            [("high.wav", steady(0.5)), ("low.wav", steady(-0.25)), ("bad.ogg", b"OggS".into())]
        {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let file = json!({ "format": text::FORMAT, "version": 1, "objects": { "it": object } });
        let scene = text::read_scene(&diorama_components::registry(), &file.to_string()).unwrap();
        let audio = Audio::in_memory(Arc::new(Assets::new(folder.path())));
        Stage { audio, scene, buses: BTreeMap::new(), _folder: folder }
    }

    /// The last frame of the next twentieth of a second, in hundredths.
    fn hear(&mut self) -> [i32; 2] {
        self.audio.mix(MEMORY_RATE as usize / 20).pop().unwrap().map(|sample| (sample * 100.0).round() as i32)
    }

    fn next(&mut self, cues: Vec<Cue>) -> [i32; 2] {
        self.audio.update(&[&self.scene], None, &self.buses, cues);
        self.hear()
    }

    fn levels<const N: usize>(&mut self) -> [i32; N] {
        [(); N].map(|()| self.next(Vec::new())[0])
    }
}

#[test]
fn volume_pitch_looping_and_buses_shape_the_mix() {
    let source = |extra: Value| Stage::new(json!({ "AudioSource": extra }));
    assert_eq!(
        source(json!({ "clip": "high.wav", "volume": 0.5, "pitch": 0.9 })).levels(),
        [25, 25, 25, 25, 0, 0]
    );
    assert_eq!(source(json!({ "clip": "high.wav", "pitch": 1.8 })).levels(), [50, 50, 0]);
    let mut looped = source(json!({ "clip": "high.wav", "looping": true }));
    assert_eq!(looped.levels(), [50; 9]);
    looped.buses.extend([("effects".into(), 0.4), ("master".into(), 0.5), ("music".into(), 0.0)]);
    assert_eq!(looped.levels(), [10]);
}

#[test]
fn a_positional_sound_comes_from_its_side_and_ends_at_its_range() {
    let at = |position: [f32; 3]| {
        let source = json!({ "clip": "high.wav", "range": 10 });
        Stage::new(json!({ "Transform": { "position": position }, "AudioSource": source })).next(Vec::new())
    };
    assert_eq!(at([0.0, 0.0, -4.0]), [18, 18]);
    assert_eq!(at([4.0, 0.0, 0.0]), [8, 24]);
    assert_eq!(at([0.0, 10.0, 0.0]), [0, 0]);
}

#[test]
fn cues_start_and_stop_a_source_and_a_pause_is_silent() {
    let mut stage =
        Stage::new(json!({ "AudioSource": { "clip": "high.wav", "autoplay": false, "looping": true } }));
    let it = "it".parse().unwrap();
    assert_eq!([stage.next(Vec::new()), stage.next(vec![Cue::Start(it)])], [[0; 2], [50; 2]]);
    stage.audio.set_paused(true);
    assert_eq!(
        [stage.hear(), stage.next(Vec::new()), stage.next(vec![Cue::Stop(it)])],
        [[0; 2], [50; 2], [0; 2]]
    );
}

#[test]
fn a_playlist_goes_round_past_a_broken_piece_which_is_reported_once() {
    let mut stage =
        Stage::new(json!({ "Music": { "playlist": ["high.wav", "bad.ogg", "low.wav"], "crossfade": 0.05 } }));
    // Another thread decodes, and until it has there is silence, so this goes by what is heard and not by when.
    let mut heard = Vec::new();
    for _ in 0..20_000 {
        heard.extend(Some(stage.next(Vec::new())[0]).filter(|level| [50, -25].contains(level)));
        heard.dedup();
        if heard.len() == 4 {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert_eq!(heard, [50, -25, 50, -25]);
    let problems = stage.audio.take_problems();
    assert!(problems.len() == 1 && problems[0].starts_with("bad.ogg cannot be played"), "{problems:?}");
}

#[test]
fn a_corpus_ogg_file_is_previewed_until_it_is_silenced() {
    let default = || std::path::PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let corpus = std::env::var_os("DIORAMA_CORPUS").map_or_else(default, Into::into);
    let mut audio = Audio::in_memory(Arc::new(Assets::new(corpus)));
    let peak =
        |audio: &mut Audio| audio.mix(2400).as_flattened().iter().fold(0.0, |peak, it| it.abs().max(peak));
    audio.preview("kit/city/sounds/placement-a.ogg");
    assert!(peak(&mut audio) > 0.01, "{:?}", audio.take_problems());
    audio.silence();
    peak(&mut audio);
    assert_eq!(peak(&mut audio), 0.0);
}

#[test]
fn mp3_and_flac_files_play_at_their_pitch_and_loudness() {
    // Each is half a second of 440 Hz at half of full scale, sampled at 16 kHz.
    for name in ["tone.mp3", "tone.flac"] {
        let mut audio =
            Audio::in_memory(Arc::new(Assets::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/audio"))));
        audio.preview(name);
        audio.mix(MEMORY_RATE as usize / 5);
        let left: Vec<f32> = audio.mix(MEMORY_RATE as usize / 5).iter().map(|frame| frame[0]).collect();
        let waves = left.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        let peak = left.iter().copied().fold(0.0, f32::max);
        assert!(waves.abs_diff(88) <= 1 && (peak - 0.5).abs() < 0.05, "{name}: {waves} waves up to {peak}");
    }
}
