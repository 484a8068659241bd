//! Saved-game data: what scripts keep from one run to the next.

use std::{collections::BTreeMap, path::Path};

use diorama_project::{FileError, read_text_if_present, write_atomically};
use diorama_scene::json;
use diorama_script::Data;

pub type SavedData = BTreeMap<String, Data>;

pub const FILE_NAME: &str = "saved-game.json";

/// The file that holds a player's saved data.
pub struct SaveFile {
    path: Box<Path>,
    on_disk: SavedData,
}

impl SaveFile {
    /// With no file there, the data is empty.
    pub fn open(path: &Path) -> Result<SaveFile, FileError> {
        let parse = |text: String| {
            json::parse(&text).map_err(|error| FileError::new(path, format!("{error}. Mend or delete it")))
        };
        Ok(SaveFile {
            path: path.into(),
            on_disk: read_text_if_present(path)?.map(parse).transpose()?.unwrap_or_default(),
        })
    }

    pub fn data(&self) -> &SavedData {
        &self.on_disk
    }

    /// Writes the data if it has changed. A failure is not tried again until it changes once more.
    pub fn keep(&mut self, data: &SavedData) -> Result<(), FileError> {
        // As text, since NaN is not equal to itself.
        if self.on_disk == *data || json::to_line(&self.on_disk) == json::to_line(data) {
            return Ok(());
        }
        self.on_disk = data.clone();
        write_atomically(&self.path, json::to_text(data).as_bytes())
    }
}
