use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets the physics of the whole scene. Of several, the first active one in the tree counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PhysicsSettings {
    /// How everything falls.
    #[schemars(with = "[f32; 3]", inner(range(min = -10_000, max = 10_000)), extend("unit" = "m/s²"))]
    pub gravity: Vec3,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        PhysicsSettings { gravity: Vec3::new(0.0, -9.81, 0.0) }
    }
}
