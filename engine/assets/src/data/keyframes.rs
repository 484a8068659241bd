//! A clip of keys for the fields of components.

use std::collections::BTreeMap;
use std::fmt;

use diorama_scene::json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::DataFile;

/// Keys for the fields of components, which a Timeline plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Keyframes {
    /// How long it lasts.
    #[schemars(range(min = 0.01, max = 86_400), extend("unit" = "s"))]
    pub duration: f32,
    /// What happens at its end.
    pub repeat: Repeat,
    /// Whether the keys for its own object's position and rotation count from where that stands, so that it
    /// plays right anywhere.
    pub relative: bool,
    /// The keys of each field, under `Component.field`, or `target/Component.field` for one of the Timeline's targets.
    pub tracks: BTreeMap<String, Vec<Key>>,
    /// Signals that the object sends as the clip passes them.
    pub events: Vec<Cue>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: json::Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    /// It stops there.
    #[default]
    Once,
    /// It starts again.
    Loop,
    /// It plays backwards, and then forwards again.
    PingPong,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Key {
    /// From the start of the clip.
    #[schemars(range(min = 0), extend("unit" = "s"))]
    pub time: f32,
    /// As the field takes it. A rotation of three angles turns through them all; a quaternion takes the short way.
    pub value: Value,
    /// How the value goes from this key to the next.
    pub easing: Easing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Easing {
    /// It starts and ends gently.
    #[default]
    Smooth,
    /// At a steady rate.
    Linear,
    /// It starts gently.
    EaseIn,
    /// It ends gently.
    EaseOut,
    /// It waits, and jumps.
    Step,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cue {
    /// From the start of the clip.
    #[schemars(range(min = 0), extend("unit" = "s"))]
    pub time: f32,
    /// The signal's name.
    pub name: String,
}

impl Default for Keyframes {
    fn default() -> Self {
        let (repeat, tracks, events, unknown) = Default::default();
        Self { duration: 2.0, repeat, relative: false, tracks, events, unknown }
    }
}

impl DataFile for Keyframes {
    const SUFFIX: &'static str = ".clip.json";
    const FORMAT: &'static str = "diorama-clip";
    const NOUN: &'static str = "clip";

    fn unknown(&mut self) -> &mut json::Object {
        &mut self.unknown
    }
}

/// The name of a track, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrackName<'a> {
    /// Empty for the Timeline's own object.
    pub target: &'a str,
    /// `Component.field`, with more dots for a field inside another; or `active`.
    pub field: &'a str,
}

impl<'a> TrackName<'a> {
    pub fn parse(name: &'a str) -> Self {
        let (target, field) = name.split_once('/').unwrap_or(("", name));
        Self { target, field }
    }
}

impl fmt::Display for TrackName<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}{}", self.target, if self.target.is_empty() { "" } else { "/" }, self.field)
    }
}
