//! One person's preferences, kept in the platform's folder for settings rather than in any project.

use std::{collections::BTreeMap, path::PathBuf};

use diorama_project::Quality;
use diorama_scene::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the user's settings and list of recent projects live.
pub fn user_folder() -> PathBuf {
    let folders = directories::ProjectDirs::from("", "", "diorama");
    folders.map_or_else(|| std::env::temp_dir().join("diorama"), |folders| folders.config_dir().to_owned())
}

/// Your preferences for the Diorama editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UserSettings {
    /// The version of this file's format.
    pub version: u64,
    /// How the editor looks.
    pub interface: Interface,
    /// What is drawn behind and under the scene.
    pub viewport: Viewport,
    /// How fast the view moves.
    pub camera: CameraSpeeds,
    /// The compilers of native scripts and mods.
    pub toolchains: Toolchains,
    /// Shortcuts that replace the usual ones, by action: "undo": "Ctrl+Z". Empty text means none.
    pub keys: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Interface {
    /// Dark or light.
    pub theme: Theme,
    /// The colour of selections, focus and main buttons.
    pub accent: Color,
    /// Greys in place of the accent and the colours of icons.
    pub monochrome: bool,
    /// The size of text and controls, on top of the system's scale.
    #[schemars(range(min = 0.5, max = 3))]
    pub scale: f32,
    /// The language of menus and panels.
    pub language: Language,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Dark,
    Light,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    English,
    Spanish,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Viewport {
    /// How much the editor asks of the graphics card. A game's own is in the project's settings.
    pub quality: Quality,
    /// Show the default sky, rather than the two colours below, in a scene that has no Environment.
    pub show_sky: bool,
    /// The colour at the top of the background.
    pub background_top: Color,
    /// The colour at the bottom of the background.
    pub background_bottom: Color,
    /// The colour of the grid's stronger lines.
    pub grid_color: Color,
    /// How far away the grid fades out.
    #[schemars(range(min = 5, max = 10000), extend("unit" = "m"))]
    pub grid_fade_radius: f32,
    /// The width of guides, light ranges, camera frames and colliders.
    #[schemars(range(min = 0.5, max = 8), extend("unit" = "px"))]
    pub line_width: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CameraSpeeds {
    /// The speed that flying starts at. The wheel changes it while you fly.
    #[schemars(range(min = 0.1, max = 1000), extend("unit" = "m/s"))]
    pub fly_speed: f32,
    /// How far the view turns as you look around or orbit.
    #[schemars(range(min = 0.1, max = 10))]
    pub turn_speed: f32,
    /// How far one notch of the wheel zooms.
    #[schemars(range(min = 0.1, max = 10))]
    pub zoom_speed: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Toolchains {
    /// The Rust compiler. When empty, RUSTC, else the one on PATH.
    pub rustc: String,
    /// The C++ compiler. When empty, CXX, else the one on PATH.
    pub cxx: String,
    /// The folder of a JDK. When empty, JAVA_HOME, else that of the javac on PATH.
    pub jdk: String,
}

impl Default for UserSettings {
    fn default() -> Self {
        UserSettings {
            version: 1,
            interface: Interface::default(),
            viewport: Viewport::default(),
            camera: CameraSpeeds::default(),
            toolchains: Toolchains::default(),
            keys: BTreeMap::new(),
        }
    }
}

impl Default for Interface {
    fn default() -> Self {
        let accent = Color([0.33, 0.56, 1.0, 1.0]);
        Interface { theme: Theme::Dark, accent, monochrome: false, scale: 1.0, language: Language::English }
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Viewport {
            quality: Quality::High,
            show_sky: false,
            background_top: Color([0.25, 0.27, 0.32, 1.0]),
            background_bottom: Color([0.15, 0.16, 0.18, 1.0]),
            grid_color: Color([0.8, 0.82, 0.87, 0.22]),
            grid_fade_radius: 150.0,
            line_width: 1.5,
        }
    }
}

impl Default for CameraSpeeds {
    fn default() -> Self {
        CameraSpeeds { fly_speed: 8.0, turn_speed: 1.0, zoom_speed: 1.0 }
    }
}
