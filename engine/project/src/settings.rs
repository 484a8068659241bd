use std::path::Path;

use diorama_config::ConfigFile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Bindings, FileError, read_text};

pub const SETTINGS_FILE: &str = "project.json";
pub(crate) const SCHEMA_FILE: &str = ".diorama/project.schema.json";

/// The settings of a Diorama project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// The version of this file's format.
    pub version: u64,
    /// The name of the game: its window's title and its executable. The folder's name when empty.
    pub name: String,
    /// The scene that opens first.
    pub main_scene: String,
    /// The window that the exported game opens.
    pub window: WindowSettings,
    /// What else an export needs to know.
    pub export: ExportSettings,
    /// How many pixels of a sprite, a text or a tile make a metre.
    #[schemars(range(min = 1, max = 4096), extend("unit" = "px"))]
    pub pixels_per_unit: u32,
    /// The tags offered for objects, besides those already in use.
    pub tags: Vec<String>,
    /// The game's actions, each with its keys and buttons. Naming a built-in action, such as jump, binds it anew.
    pub input: Bindings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExportSettings {
    /// The game's own version, such as 1.2.
    pub version: String,
    /// An image of the project, for the game's window.
    pub icon: String,
    /// The scene that the exported game starts in. The main scene when empty.
    pub start_scene: String,
    /// Whether the game loads its players' mods, which add or replace assets, scenes and Luau scripts.
    pub allow_mods: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WindowSettings {
    /// The width that the window starts with.
    #[schemars(range(min = 160, max = 8192), extend("unit" = "px"))]
    pub width: u32,
    /// The height that the window starts with.
    #[schemars(range(min = 120, max = 8192), extend("unit" = "px"))]
    pub height: u32,
    /// Whether it starts over the whole screen. F11 and Alt+Enter change that.
    pub fullscreen: bool,
    /// Whether frames wait for the display, so that they never tear.
    pub vsync: bool,
    /// The most frames a second; 0 for no limit.
    #[schemars(range(max = 1000))]
    pub frame_limit: u32,
    /// Whether the window's title shows the frames a second.
    pub show_fps: bool,
    /// How much the game asks of the graphics card.
    pub quality: Quality,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    /// No anti-aliasing or ambient occlusion, coarser models, and coarser shadows from up to 4 lights.
    Low,
    /// Anti-aliasing, slightly coarser models, and shadows from up to 8 lights.
    Medium,
    /// Everything as the scene asks, with shadows from up to 16 lights.
    #[default]
    High,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            version: 1,
            name: String::new(),
            main_scene: "scenes/main.scene.json".into(),
            window: WindowSettings::default(),
            export: ExportSettings::default(),
            pixels_per_unit: 16,
            tags: Vec::new(),
            input: Bindings::new(),
        }
    }
}

impl Default for WindowSettings {
    fn default() -> Self {
        let quality = Quality::High;
        WindowSettings {
            width: 1280,
            height: 720,
            fullscreen: false,
            vsync: true,
            frame_limit: 0,
            show_fps: false,
            quality,
        }
    }
}

impl Settings {
    pub fn read(path: &Path) -> Result<ConfigFile<Settings>, FileError> {
        ConfigFile::parse(&read_text(path)?).map_err(|error| FileError::new(path, error))
    }

    /// The `project.json` of a new project.
    pub(crate) fn starter_text(name: &str) -> Result<String, String> {
        let mut text = ConfigFile::<Settings>::starter_text(SCHEMA_FILE);
        for (key, value) in [("name", name), ("main_scene", &Settings::default().main_scene)] {
            text = ConfigFile::<Settings>::parse(&text)
                .map_err(|error| error.to_string())?
                .with(key, value.into())?;
        }
        Ok(text)
    }
}
