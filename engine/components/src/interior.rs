use diorama_scene::Color;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A box around the object in which its own colour, or a probe, replaces the sky's light and reflection. Where boxes
/// overlap, the smaller counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Interior {
    /// The size of the box, before the object's scale.
    #[schemars(with = "[f32; 3]", inner(range(min = 0)), extend("unit" = "m"))]
    pub size: Vec3,
    /// How a white surface inside looks where no light reaches it.
    pub color: Color,
    /// How far outside the box the sky's light takes to return.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m"))]
    pub blend: f32,
    /// Whether it takes a picture of the room from the object's position, and uses that for light and reflections.
    pub probe: bool,
}

impl Default for Interior {
    fn default() -> Self {
        let color = Color([0.25, 0.25, 0.25, 1.0]);
        Interior { size: Vec3::new(8.0, 4.0, 8.0), color, blend: 0.5, probe: false }
    }
}
