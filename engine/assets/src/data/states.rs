//! A state machine that chooses and blends a model's clips.

use std::collections::BTreeMap;

use diorama_scene::json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DataFile;

/// States that play a model's clips, and the transitions between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StateMachine {
    /// The values that transitions and blends read, by name.
    pub parameters: BTreeMap<String, Parameter>,
    /// Each plays over those before it.
    pub layers: Vec<StateLayer>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: json::Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Parameter {
    /// What values it takes.
    pub kind: ParameterKind,
    /// Its value until something sets it. On is 1, and off is 0.
    pub start: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    /// Any number.
    #[default]
    Number,
    /// On or off.
    Flag,
    /// A flag that goes off again when a transition uses it.
    Trigger,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StateLayer {
    /// What the editor calls it.
    pub name: String,
    /// The bones that it moves, each with those below it. With none listed, it moves all.
    pub mask: Vec<String>,
    /// How far it replaces the layers before it.
    #[schemars(range(min = 0, max = 1))]
    pub weight: f32,
    /// The state that it begins in.
    pub start: String,
    /// By name.
    pub states: BTreeMap<String, State>,
    /// The first that applies is taken.
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct State {
    /// The clip that it plays. With no clip and no blend, the layers before show through.
    pub clip: String,
    /// Clips to mix in place of that one, each at a value of `blend_by`. They keep in step.
    pub blend: Vec<BlendPoint>,
    /// The parameter that chooses among those.
    pub blend_by: String,
    /// 1 is as it was made.
    #[schemars(range(min = 0, max = 100))]
    pub speed: f32,
    /// Whether it starts again at its end, rather than holding the last pose.
    pub looping: bool,
    /// Where the editor draws it.
    pub position: [f32; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BlendPoint {
    /// The clip's name.
    pub clip: String,
    /// The value at which it plays alone.
    pub at: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Transition {
    /// The state that it leaves. When empty, any other than `to`.
    pub from: String,
    /// The state that it enters.
    pub to: String,
    /// All must hold.
    pub conditions: Vec<Condition>,
    /// It also waits until the state has played this many times through: 1 for its end.
    #[schemars(range(min = 0), example = 1)]
    pub exit_time: Option<f32>,
    /// How long the two states mix.
    #[schemars(range(min = 0, max = 60), extend("unit" = "s"))]
    pub blend_time: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Condition {
    /// The parameter's name.
    pub parameter: String,
    /// What must be true of it.
    pub is: Comparison,
    /// What it is compared with.
    #[schemars(extend("when" = {"is": ["above", "below"]}))]
    pub value: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    #[default]
    On,
    Off,
    Above,
    Below,
}

impl Default for StateMachine {
    fn default() -> Self {
        Self {
            parameters: BTreeMap::new(),
            layers: vec![StateLayer::default()],
            unknown: json::Object::new(),
        }
    }
}

impl Default for StateLayer {
    fn default() -> Self {
        let (mask, start, states, transitions) = Default::default();
        Self { name: "Base".into(), mask, weight: 1.0, start, states, transitions }
    }
}

impl Default for State {
    fn default() -> Self {
        let (clip, blend, blend_by, position) = Default::default();
        Self { clip, blend, blend_by, speed: 1.0, looping: true, position }
    }
}

impl Default for Transition {
    fn default() -> Self {
        let (from, to, conditions, exit_time) = Default::default();
        Self { from, to, conditions, exit_time, blend_time: 0.2 }
    }
}

impl DataFile for StateMachine {
    const SUFFIX: &'static str = ".states.json";
    const FORMAT: &'static str = "diorama-states";
    const NOUN: &'static str = "state machine";

    fn unknown(&mut self) -> &mut json::Object {
        &mut self.unknown
    }
}
