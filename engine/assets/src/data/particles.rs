//! How a kind of particle is made, moves and looks.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use diorama_scene::{AssetRef, Color, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DataFile;

/// An effect that emitters share. Where a field is two numbers, each particle takes a value between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ParticleProfile {
    /// Particles a second.
    #[schemars(range(min = 0, max = 10_000_000))]
    pub rate: f32,
    /// Many at once, at set times.
    pub bursts: Vec<Burst>,
    /// How long it emits.
    #[schemars(range(min = 0.02, max = 86_400), extend("unit" = "s"))]
    pub duration: f32,
    /// Whether it then starts again.
    pub looping: bool,
    /// Where particles start, and which way they go.
    pub shape: EmitterShape,
    /// Of the sphere, or of the cone's base.
    #[schemars(range(min = 0, max = 10_000), extend("unit" = "m", "when" = {"shape": ["cone", "sphere"]}))]
    pub radius: f32,
    /// The full width of the cone.
    #[schemars(range(min = 0, max = 360), extend("unit" = "°", "when" = {"shape": ["cone"]}))]
    pub cone_degrees: f32,
    /// The size of the box.
    #[schemars(inner(range(min = 0, max = 10_000)), extend("unit" = "m", "when" = {"shape": ["box"]}))]
    pub box_size: [f32; 3],
    /// How long a particle lasts.
    #[schemars(inner(range(min = 0.01, max = 3600)), extend("unit" = "s"))]
    pub life: [f32; 2],
    /// How fast it starts.
    #[schemars(inner(range(min = -10_000, max = 10_000)), extend("unit" = "m/s"))]
    pub speed: [f32; 2],
    /// Its width.
    #[schemars(inner(range(min = 0, max = 1000)), extend("unit" = "m"))]
    pub size: [f32; 2],
    /// How far it starts turned.
    #[schemars(inner(range(min = -360, max = 360)), extend("unit" = "°"))]
    pub angle: [f32; 2],
    /// How fast it turns.
    #[schemars(inner(range(min = -10_000, max = 10_000)), extend("unit" = "°/s"))]
    pub spin: [f32; 2],
    /// What pulls it.
    #[schemars(inner(range(min = -10_000, max = 10_000)), extend("unit" = "m/s²"))]
    pub gravity: [f32; 3],
    /// How quickly it slows down.
    #[schemars(range(min = 0, max = 100))]
    pub drag: f32,
    /// Whether particles move with their emitter.
    pub space: ParticleSpace,
    /// The built-in picture, for when there is no texture.
    pub look: ParticleLook,
    /// An image of a particle, or a flip-book of them.
    pub texture: Option<AssetRef>,
    /// How many pictures the texture has across. A particle goes through them all in its life.
    #[schemars(range(min = 1, max = 64))]
    pub columns: u32,
    /// How many it has down.
    #[schemars(range(min = 1, max = 64))]
    pub rows: u32,
    /// How it meets what is behind it.
    pub blending: ParticleBlending,
    /// Multiplies its colour. Above 1, it feeds the bloom effect.
    #[schemars(range(min = 0, max = 100))]
    pub brightness: f32,
    /// Above 0, it points along its way, and is longer by what it covers in this time.
    #[schemars(range(min = 0, max = 10), extend("unit" = "s"))]
    pub stretch: f32,
    /// Multiplies its size as it ages.
    pub size_over_life: Vec<SizeStop>,
    /// Its colour and opacity as it ages.
    pub color_over_life: Vec<ColorStop>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: json::Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Burst {
    /// From the start of the duration.
    #[schemars(range(min = 0), extend("unit" = "s"))]
    pub time: f32,
    /// How many.
    #[schemars(range(max = 10_000_000))]
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SizeStop {
    /// From 0 at its birth to 1 at its end.
    #[schemars(range(min = 0, max = 1))]
    pub at: f32,
    /// What its size is multiplied by.
    #[schemars(range(min = 0, max = 100))]
    pub scale: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ColorStop {
    /// From 0 at its birth to 1 at its end.
    #[schemars(range(min = 0, max = 1))]
    pub at: f32,
    /// Its colour and opacity then.
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EmitterShape {
    /// From one point, every way.
    Point,
    /// From a disc, around the object's Y.
    Cone,
    /// From inside a ball, outwards.
    Sphere,
    /// From inside a box, along the object's Y.
    Box,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParticleSpace {
    /// They are left behind.
    World,
    /// They go where it goes.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParticleLook {
    /// A dot that fades to its edge.
    Glow,
    /// A ragged cloud.
    Puff,
    /// A circle with a sharp edge.
    Disc,
    /// A plain square.
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParticleBlending {
    /// It covers it, as smoke does.
    Alpha,
    /// It adds light, as fire does.
    Additive,
}

impl Default for Burst {
    fn default() -> Self {
        Self { time: 0.0, count: 20 }
    }
}

impl Default for SizeStop {
    fn default() -> Self {
        Self { at: 1.0, scale: 1.0 }
    }
}

impl Default for ColorStop {
    fn default() -> Self {
        Self { at: 1.0, color: Color::WHITE }
    }
}

impl Default for ParticleProfile {
    fn default() -> Self {
        Self {
            rate: 20.0,
            bursts: Vec::new(),
            duration: 1.0,
            looping: true,
            shape: EmitterShape::Cone,
            radius: 0.1,
            cone_degrees: 30.0,
            box_size: [1.0; 3],
            life: [1.0, 1.5],
            speed: [1.0, 2.0],
            size: [0.2, 0.3],
            angle: [0.0; 2],
            spin: [0.0; 2],
            gravity: [0.0; 3],
            drag: 0.0,
            space: ParticleSpace::World,
            look: ParticleLook::Glow,
            texture: None,
            columns: 1,
            rows: 1,
            blending: ParticleBlending::Alpha,
            brightness: 1.0,
            stretch: 0.0,
            size_over_life: Vec::new(),
            color_over_life: Vec::new(),
            unknown: json::Object::new(),
        }
    }
}

impl DataFile for ParticleProfile {
    const SUFFIX: &'static str = ".particles.json";
    const FORMAT: &'static str = "diorama-particles";
    const NOUN: &'static str = "particle profile";

    fn unknown(&mut self) -> &mut json::Object {
        &mut self.unknown
    }

    fn builtin(name: &str) -> Option<Self> {
        particle_presets().get(name).cloned()
    }
}

/// The profiles that need no file, by their `builtin:` names.
pub fn particle_presets() -> &'static BTreeMap<String, ParticleProfile> {
    static PRESETS: LazyLock<BTreeMap<String, ParticleProfile>> =
        LazyLock::new(|| json::parse(include_str!("particle_presets.json")).expect("the presets are valid"));
    &PRESETS
}
