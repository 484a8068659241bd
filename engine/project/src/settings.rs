use std::path::Path;

use diorama_scene::{Field, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{FileError, read_text};

pub const SETTINGS_FILE: &str = "project.json";
pub(crate) const SCHEMA_FILE: &str = ".diorama/project.schema.json";
const VERSION: u64 = 1;

/// The settings of a Diorama project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// The version of this file's format.
    pub version: u64,
    /// The name of the game: its window's title and its executable. The folder's name when empty.
    pub name: String,
    /// The scene that opens first and that the exported game plays.
    pub main_scene: String,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { version: VERSION, name: String::new(), main_scene: "scenes/main.scene.json".into() }
    }
}

impl Settings {
    /// Keys that this version does not know are ignored, and stay in the file.
    pub fn read(path: &Path) -> Result<Settings, FileError> {
        let text = read_text(path)?;
        let in_file = |error| FileError::new(path, error);
        let members: json::Object = json::parse(&text).map_err(in_file)?;
        if let Some(newer) =
            members.get("version").and_then(|it| it.as_u64()).filter(|&version| version > VERSION)
        {
            let place = text.find("\"version\"").map_or(&*text, |start| &text[start..]);
            let message = format!(
                "a newer Diorama saved this project in format version {newer}, and this one reads up to version \
                 {VERSION}: update Diorama"
            );
            return Err(in_file(json::TextError::at(&text, place, message)));
        }
        json::parse(&text).map_err(|mut error| {
            let shape = Field::of::<Settings>("");
            let wrong = members.iter().find_map(|(key, value)| shape.member(key)?.check(key, value).err());
            error.message = wrong.unwrap_or(error.message);
            in_file(error)
        })
    }

    pub(crate) fn to_text(&self) -> String {
        let mut members = json::Object::from_iter([("$schema".to_owned(), SCHEMA_FILE.into())]);
        members.extend(json::to_value(self).as_object().cloned().unwrap_or_default());
        json::to_text(&members)
    }

    pub(crate) fn schema_text() -> String {
        json::to_text(&schemars::schema_for!(Settings))
    }
}
