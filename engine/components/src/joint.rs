use diorama_scene::ObjectRef;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ties the object's body to another body or to the world, as the two stand when play starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Joint {
    /// How it may still move.
    pub kind: JointKind,
    /// The body that it is tied to. When not set, the world.
    pub other: Option<ObjectRef>,
    /// The point that is held, in the object's own space.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub anchor: Vec3,
    /// What a hinge turns about and a slider moves along, in the object's own space.
    #[schemars(with = "[f32; 3]")]
    pub axis: Vec3,
    /// The least and the most that it may move: degrees for a hinge, metres for a slider.
    #[schemars(example = [-90, 90])]
    pub limits: Option<[f32; 2]>,
    /// Drives a hinge in degrees a second, or a slider in metres a second.
    #[schemars(example = 90)]
    pub motor_speed: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// It turns about the axis, like a door.
    Hinge,
    /// It moves along the axis, like a drawer.
    Slider,
    /// It turns every way about the anchor, like a pendulum.
    Ball,
}

impl Default for Joint {
    fn default() -> Self {
        Joint {
            kind: JointKind::Fixed,
            other: None,
            anchor: Vec3::ZERO,
            axis: Vec3::Y,
            limits: None,
            motor_speed: None,
        }
    }
}
