//! A settings file on disk. Every change starts from the file as it now is, so a broken one is never overwritten.

use std::{
    marker::PhantomData,
    path::{Path, PathBuf},
};

use diorama_commands::{Result, refuse};
use diorama_config::{Config, ConfigFile};
use diorama_project::{FileError, Project, SETTINGS_FILE, Settings, read_text_if_present, write_atomically};
use serde_json::Value;

use crate::UserSettings;

const USER_SCHEMA: &str = "settings.schema.json";

/// One change to a settings file.
#[derive(Clone, Debug)]
pub enum SettingsChange {
    /// Sets the value of a dotted key.
    Set(String, Value),
    /// Gives one key, or every key, its default.
    Reset(Option<String>),
    /// Replaces the text, unless the file no longer holds `was`.
    Replace { was: String, text: String },
}

pub struct SettingsFile<T> {
    path: PathBuf,
    /// Where to keep the schema, for a file that is made at its first change.
    schema: Option<PathBuf>,
    kind: PhantomData<T>,
}

impl SettingsFile<UserSettings> {
    pub fn of_user(folder: &Path) -> Self {
        SettingsFile {
            path: folder.join("settings.json"),
            schema: Some(folder.join(USER_SCHEMA)),
            kind: PhantomData,
        }
    }
}

impl SettingsFile<Settings> {
    pub fn of_project(project: &Project) -> Self {
        SettingsFile { path: project.root().join(SETTINGS_FILE), schema: None, kind: PhantomData }
    }
}

impl<T: Config> SettingsFile<T> {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's text, readable as settings or not.
    pub fn text(&self) -> Result<String> {
        Ok(read_text_if_present(&self.path)?.unwrap_or_else(|| ConfigFile::<T>::starter_text(USER_SCHEMA)))
    }

    pub fn read(&self) -> Result<ConfigFile<T>> {
        self.parse(&self.text()?)
    }

    fn parse(&self, text: &str) -> Result<ConfigFile<T>> {
        Ok(ConfigFile::parse(text).map_err(|error| FileError::new(&self.path, error))?)
    }

    /// The value in effect for a dotted key, or all values.
    pub fn get(&self, key: Option<&str>) -> Result<Value> {
        let file = self.read()?;
        Ok(key.map_or_else(|| Ok(file.json().clone()), |key| file.get(key))?)
    }

    /// A message for each wrong value and unknown key, which have no effect.
    pub fn warnings(&self) -> Vec<String> {
        let Ok(file) = self.read() else { return Vec::new() };
        let passed_over = file.problems().iter().chain(file.unknown_keys());
        passed_over.map(|problem| format!("{}: {problem}", self.path.display())).collect()
    }

    pub fn change(&self, change: SettingsChange) -> Result<()> {
        let text = match change {
            SettingsChange::Set(key, value) => self.read()?.with(&key, value)?,
            SettingsChange::Reset(key) => self.read()?.without(key.as_deref())?,
            SettingsChange::Replace { was, .. } if self.text()? != was => {
                return Err(refuse(format!(
                    "{} changed on disk meanwhile: reload it first",
                    self.path.display()
                )));
            }
            SettingsChange::Replace { text, .. } => self.parse(&text).map(|_| text)?,
        };
        if let Some(schema) = &self.schema {
            write_atomically(schema, diorama_config::schema_text::<T>().as_bytes())?;
        }
        Ok(write_atomically(&self.path, text.as_bytes())?)
    }
}
