//! Settings with a field of every kind.

use std::collections::BTreeMap;

use diorama_config::ConfigFile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Preferences {
    pub version: u32,
    pub theme: Theme,
    #[schemars(range(min = 0.5, max = 3))]
    pub scale: f32,
    pub camera: Camera,
    pub keys: BTreeMap<String, String>,
    pub views: BTreeMap<String, Camera>,
    pub recent: Vec<String>,
    pub font: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Dark,
    Light,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Camera {
    pub speed: u32,
    pub invert: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Preferences {
            version: 2,
            theme: Theme::Dark,
            scale: 1.0,
            camera: Camera { speed: 5, invert: false },
            keys: [("undo".into(), "Ctrl+Z".into()), ("redo".into(), "Ctrl+Y".into())].into(),
            views: BTreeMap::new(),
            recent: Vec::new(),
            font: Some("Inter".into()),
        }
    }
}

pub fn file(text: &str) -> ConfigFile<Preferences> {
    ConfigFile::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}
