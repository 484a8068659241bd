use std::collections::BTreeMap;

use diorama_scene::{AssetRef, ObjectRef};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::CopyCollider;

/// A smooth curve through points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Spline {
    /// Whether the last point leads back to the first.
    pub closed: bool,
    /// It passes through them in the order of their names.
    pub points: BTreeMap<String, SplinePoint>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SplinePoint {
    /// Relative to the object.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub position: Vec3,
    /// From the point to its forward handle; zero makes a corner. When not set, it follows the neighbours.
    #[schemars(with = "Option<[f32; 3]>", example = [0, 0, 0], extend("unit" = "m"))]
    pub handle: Option<Vec3>,
}

/// Draws a profile along the object's spline, as for a road, a wall or a pipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SplineSweep {
    /// The cross-section from left to right, each point as how far right and how far up. Its upper side is drawn.
    pub profile: Vec<[f32; 2]>,
    /// An image or a material. When not set, a grid of metres.
    pub material: Option<AssetRef>,
    /// The size of one repeat of the material.
    #[schemars(range(min = 0.01), extend("unit" = "m"))]
    pub tile_size: f32,
    /// Whether bodies meet it.
    pub solid: bool,
}

/// Repeats a model along the object's spline, as for a fence. The model's +X points along it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SplineRepeat {
    /// What is repeated. When not set, a length of fence.
    pub model: Option<AssetRef>,
    /// From one copy to the next. When not set, copies are stretched a little to meet end to end.
    #[schemars(range(min = 0.01), example = 3, extend("unit" = "m"))]
    pub spacing: Option<f32>,
    /// Turns the model about its upright first.
    #[schemars(extend("unit" = "°"))]
    pub turn_degrees: f32,
    /// What other bodies meet at each copy.
    pub collider: CopyCollider,
}

/// Moves the object along a spline during play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SplineFollower {
    /// The object with the spline. When not set, the nearest ancestor that has one.
    pub spline: Option<ObjectRef>,
    /// Below zero, it goes backwards.
    #[schemars(extend("unit" = "m/s"))]
    pub speed: f32,
    /// How far along the spline it is.
    #[schemars(extend("unit" = "m"))]
    pub distance: f32,
    /// What it does at an end.
    pub at_end: SplineEnd,
    /// Whether it turns to point its −Z along the spline.
    pub faces_forward: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SplineEnd {
    /// Goes on from the other end.
    Restart,
    /// Comes back.
    Reverse,
    /// Stays there.
    Stay,
}

impl Default for SplineSweep {
    fn default() -> Self {
        SplineSweep {
            profile: vec![[-2.5, -0.4], [-2.0, 0.1], [2.0, 0.1], [2.5, -0.4]],
            material: None,
            tile_size: 1.0,
            solid: true,
        }
    }
}

impl Default for SplineRepeat {
    fn default() -> Self {
        SplineRepeat { model: None, spacing: None, turn_degrees: 0.0, collider: CopyCollider::Box }
    }
}

impl Default for SplineFollower {
    fn default() -> Self {
        SplineFollower {
            spline: None,
            speed: 2.0,
            distance: 0.0,
            at_end: SplineEnd::Restart,
            faces_forward: true,
        }
    }
}
