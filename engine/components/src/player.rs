use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Walks the object's character controller by keyboard, mouse and gamepad, with no script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Player {
    /// What looking around does.
    pub view: PlayerView,
    /// How fast it walks.
    #[schemars(range(min = 0, max = 400), extend("unit" = "m/s"))]
    pub speed: f32,
    /// How fast it goes while the action `run` is held.
    #[schemars(range(min = 0, max = 400), extend("unit" = "m/s"))]
    pub run_speed: f32,
    /// How high it jumps.
    #[schemars(range(min = 0, max = 1000), extend("unit" = "m"))]
    pub jump_height: f32,
    /// How far the view turns for each point that the mouse moves.
    #[schemars(range(min = 0, max = 10), extend("unit" = "°"))]
    pub look_sensitivity: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlayerView {
    /// It turns the object, and tilts the cameras among its children.
    FirstPerson,
    /// It swings a follow camera around the object, which faces the way it walks.
    ThirdPerson,
}

impl Default for Player {
    fn default() -> Self {
        Player {
            view: PlayerView::FirstPerson,
            speed: 4.0,
            run_speed: 7.0,
            jump_height: 1.1,
            look_sensitivity: 0.12,
        }
    }
}
