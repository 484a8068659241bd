use diorama_scene::AssetRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Plays a sound during play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AudioSource {
    /// A WAV, Ogg Vorbis, MP3 or FLAC file.
    pub clip: Option<AssetRef>,
    /// Whether it starts as soon as the object is active. Otherwise a script starts it.
    pub autoplay: bool,
    /// 1 is as recorded, and 0 is silent.
    #[schemars(range(min = 0, max = 4))]
    pub volume: f32,
    /// 2 plays twice as fast, and an octave higher.
    #[schemars(range(min = 0.05, max = 8))]
    pub pitch: f32,
    /// Whether it starts again when it ends.
    pub looping: bool,
    /// Whether it comes from the object's side, and fades with distance.
    pub positional: bool,
    /// The distance at which a positional sound has faded out.
    #[schemars(range(min = 0.01), extend("unit" = "m"))]
    pub range: f32,
    /// The group of sounds whose volume it shares.
    pub bus: String,
}

impl Default for AudioSource {
    fn default() -> Self {
        AudioSource {
            clip: None,
            autoplay: true,
            volume: 1.0,
            pitch: 1.0,
            looping: false,
            positional: true,
            range: 30.0,
            bus: "effects".into(),
        }
    }
}

/// Where positional sounds are heard from. With none in the scene, that is the active camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AudioListener {
    /// Scales all that is heard.
    #[schemars(range(min = 0, max = 4))]
    pub volume: f32,
}

impl Default for AudioListener {
    fn default() -> Self {
        AudioListener { volume: 1.0 }
    }
}

/// Plays long sounds one after another, decoding them as they play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Music {
    /// The sound files, in order.
    pub playlist: Vec<AssetRef>,
    /// 1 is as recorded, and 0 is silent.
    #[schemars(range(min = 0, max = 4))]
    pub volume: f32,
    /// How long one piece overlaps the next.
    #[schemars(range(min = 0, max = 60), extend("unit" = "s"))]
    pub crossfade: f32,
    /// Whether the first piece follows the last.
    pub repeats: bool,
    /// The group of sounds whose volume it shares.
    pub bus: String,
}

impl Default for Music {
    fn default() -> Self {
        Music { playlist: Vec::new(), volume: 1.0, crossfade: 2.0, repeats: true, bus: "music".into() }
    }
}
