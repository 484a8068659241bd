use diorama_scene::ObjectRef;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where agents can walk, baked from the colliders that stay still.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NavMesh {
    /// How far paths keep from walls and edges.
    #[schemars(range(min = 0.05, max = 20), extend("unit" = "m"))]
    pub agent_radius: f32,
    /// The lowest ceiling that an agent fits under.
    #[schemars(range(min = 0.1, max = 50), extend("unit" = "m"))]
    pub agent_height: f32,
    /// The steepest slope that an agent walks up.
    #[schemars(range(min = 0, max = 85), extend("unit" = "°"))]
    pub max_slope_degrees: f32,
    /// The highest step that an agent walks up.
    #[schemars(range(min = 0, max = 20), extend("unit" = "m"))]
    pub step_height: f32,
    /// Only a box of this size around the object is baked. When not set, the whole scene.
    #[schemars(with = "Option<[f32; 3]>", inner(range(min = 0)), example = [100, 50, 100], extend("unit" = "m"))]
    pub size: Option<Vec3>,
}

/// Walks the object over the navigation mesh during play, around other agents. Its feet are at its origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NavAgent {
    /// The object that it walks to, wherever that goes.
    pub target: Option<ObjectRef>,
    /// The place in the world that it walks to while it has no target.
    #[schemars(with = "Option<[f32; 3]>", example = [0, 0, 0], extend("unit" = "m"))]
    pub destination: Option<Vec3>,
    /// How fast it walks.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m/s"))]
    pub speed: f32,
    /// How much room it keeps from other agents.
    #[schemars(range(min = 0.01, max = 20), extend("unit" = "m"))]
    pub radius: f32,
    /// It has arrived once it is this near.
    #[schemars(range(min = 0), extend("unit" = "m"))]
    pub stop_distance: f32,
}

impl Default for NavMesh {
    fn default() -> Self {
        NavMesh {
            agent_radius: 0.35,
            agent_height: 1.8,
            max_slope_degrees: 45.0,
            step_height: 0.35,
            size: None,
        }
    }
}

impl Default for NavAgent {
    fn default() -> Self {
        NavAgent { target: None, destination: None, speed: 3.0, radius: 0.35, stop_distance: 0.2 }
    }
}
