use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Lets physics move the object in play. Its shape is its own collider and those of its descendants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RigidBody {
    /// What moves it.
    pub kind: BodyKind,
    /// How hard it is to push.
    #[schemars(range(min = 0.001), extend("unit" = "kg"))]
    pub mass: f32,
    /// How strongly gravity pulls it: 0 floats, and a negative value rises.
    pub gravity_scale: f32,
    /// How quickly it slows down by itself.
    #[schemars(range(min = 0))]
    pub linear_damping: f32,
    /// How quickly it stops spinning by itself.
    #[schemars(range(min = 0))]
    pub angular_damping: f32,
    /// The world's axes that it cannot move along.
    pub freeze_position: Axes,
    /// The world's axes that it cannot turn about.
    pub freeze_rotation: Axes,
    /// Keeps it from passing through moving bodies at speed. It never passes through still ones.
    pub continuous: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Axes {
    /// Left and right.
    pub x: bool,
    /// Up and down.
    pub y: bool,
    /// Forward and back.
    pub z: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// Falls, and is pushed by other bodies.
    Dynamic,
    /// Goes where its transform is set, and pushes dynamic bodies out of its way.
    Kinematic,
    /// Stays still.
    Fixed,
}

impl Default for RigidBody {
    fn default() -> Self {
        RigidBody {
            kind: BodyKind::Dynamic,
            mass: 1.0,
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.05,
            freeze_position: Axes::default(),
            freeze_rotation: Axes::default(),
            continuous: true,
        }
    }
}
