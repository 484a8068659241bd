use diorama_scene::ObjectRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const WHOLE_WINDOW: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// A point of view for the game. It looks along the object's −Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// Whether distant things look smaller.
    pub projection: ProjectionKind,
    /// The vertical field of view.
    #[schemars(range(min = 1, max = 179), extend("unit" = "°", "when" = {"projection": ["perspective"]}))]
    pub fov_degrees: f32,
    /// The height of an orthographic picture.
    #[schemars(range(min = 0.001), extend("unit" = "m", "when" = {"projection": ["orthographic"]}))]
    pub height: f32,
    /// Anything closer is not drawn.
    #[schemars(range(min = 0.0001), extend("unit" = "m"))]
    pub near: f32,
    /// Anything farther is not drawn.
    #[schemars(range(min = 0.001), extend("unit" = "m"))]
    pub far: f32,
    /// Of the cameras in one part of the window, the game uses the one with the highest priority, and among
    /// equals the first in the tree.
    pub priority: i32,
    /// An object to keep in the middle of the view, whatever the camera's own rotation.
    pub look_at: Option<ObjectRef>,
    /// Where its picture goes: left, top, width and height, as shares of the window.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub viewport: [f32; 4],
    /// The part of the window that it may draw in, given as `viewport` is. It cuts the picture and does not move it.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub clip: [f32; 4],
    /// The picture's width over its height, kept with black bars. When not set, it fills the viewport.
    #[schemars(range(min = 0.05, max = 20), example = 1.7778)]
    pub aspect: Option<f32>,
    /// The render layers that it shows. With none listed, it shows all.
    pub layers: Vec<String>,
    /// The render layers that it leaves out.
    pub ignores: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProjectionKind {
    /// As an eye sees.
    Perspective,
    /// Everything keeps its size, as on a map.
    Orthographic,
}

impl Default for Camera {
    fn default() -> Self {
        Camera {
            projection: ProjectionKind::Perspective,
            fov_degrees: 60.0,
            height: 10.0,
            near: 0.1,
            far: 1000.0,
            priority: 0,
            look_at: None,
            viewport: WHOLE_WINDOW,
            clip: WHOLE_WINDOW,
            aspect: None,
            layers: Vec::new(),
            ignores: Vec::new(),
        }
    }
}

/// Lets cameras show or leave out this object. Without it, an object is on the layer `default`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RenderLayer {
    /// The name that cameras list.
    pub name: String,
}

impl RenderLayer {
    pub const DEFAULT: &str = "default";
}

impl Default for RenderLayer {
    fn default() -> Self {
        RenderLayer { name: Self::DEFAULT.into() }
    }
}
