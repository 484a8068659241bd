use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Makes the object solid. It scales with the object, and stays still unless there is a rigid body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Collider {
    /// The shape that other bodies meet.
    pub shape: ColliderShape,
    /// The box that the shape fills. When not set, the shape fits the object's model or sprite, or else is 1 m across.
    #[schemars(with = "Option<[f32; 3]>", inner(range(min = 0)), example = [1, 1, 1], extend("unit" = "m"))]
    pub size: Option<Vec3>,
    /// Moves the shape from the middle of the model, or from the object's origin when it has a size.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub offset: Vec3,
    /// 0 slides like ice; 1 grips like rubber.
    #[schemars(range(min = 0))]
    pub friction: f32,
    /// The share of its speed that a body keeps when it bounces.
    #[schemars(range(min = 0, max = 1))]
    pub bounce: f32,
    /// A trigger stops nothing, and tells scripts what enters and leaves it.
    pub trigger: bool,
    /// Stops only what comes down on its top, as a platform that can be jumped through.
    pub one_way: bool,
    /// The collision layer that it is on. A scene can use 32 names.
    pub layer: String,
    /// The layers that it passes through.
    pub ignores: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ColliderShape {
    /// A box along the object's axes.
    Box,
    /// A ball as wide as the longest side.
    Sphere,
    /// An upright cylinder with round ends.
    Capsule,
    /// The model as if shrink-wrapped, without its hollows.
    Convex,
    /// The model's own triangles. Best for scenery that does not move.
    Mesh,
}

impl Default for Collider {
    fn default() -> Self {
        Collider {
            shape: ColliderShape::Box,
            size: None,
            offset: Vec3::ZERO,
            friction: 0.5,
            bounce: 0.0,
            trigger: false,
            one_way: false,
            layer: "default".into(),
            ignores: Vec::new(),
        }
    }
}
