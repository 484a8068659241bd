use serde_json::Value;

use super::prelude::*;
use crate::{SettingsChange, SettingsFile, user_folder};

pub(super) fn register(table: &mut Table) {
    table.add::<Get>().add::<Set>().add::<Reset>().add::<Write>();
}

#[derive(Serialize)]
pub struct Setting {
    value: Value,
}

/// Runs a `config.*` request for the user's settings, which needs no project. `None` for any other request.
pub fn run_without_project(name: &str, parameters: &Value) -> Option<Result<Value>> {
    fn parse<T: serde::de::DeserializeOwned>(parameters: &Value) -> Result<T> {
        serde_json::from_value(parameters.clone()).map_err(refuse)
    }
    let file = SettingsFile::of_user(&user_folder());
    let change = match name {
        _ if parameters["user"] != true => return None,
        Get::NAME => {
            return Some(
                parse::<Get>(parameters)
                    .and_then(|get| file.get(get.key.as_deref()))
                    .map(|value| serde_json::json!({ "value": value })),
            );
        }
        Set::NAME => parse::<Set>(parameters).map(|set| SettingsChange::Set(set.key, set.value)),
        Reset::NAME => parse::<Reset>(parameters).map(|reset| SettingsChange::Reset(reset.key)),
        _ => return None,
    };
    Some(change.and_then(|change| file.change(change)).map(|()| serde_json::json!({})))
}

fn change(workspace: &mut Workspace, user: bool, change: SettingsChange) -> Result<Done> {
    if user {
        SettingsFile::of_user(&user_folder()).change(change)?;
    } else {
        SettingsFile::of_project(&workspace.project).change(change)?;
        workspace.reload_settings();
    }
    Ok(Done {})
}

/// Show a setting's value in effect.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    /// Its key, with dots: window.width. Without one, all settings.
    pub key: Option<String>,
    /// Your own settings rather than the project's.
    #[serde(default)]
    pub user: bool,
}

impl Command<Workspace> for Get {
    const NAME: &'static str = "config.get";
    const ACCESS: Access = Access::Read;
    type Output = Setting;

    fn run(self, workspace: &mut Workspace) -> Result<Setting> {
        let key = self.key.as_deref();
        let value = if self.user {
            SettingsFile::of_user(&user_folder()).get(key)
        } else {
            SettingsFile::of_project(&workspace.project).get(key)
        };
        value.map(|value| Setting { value })
    }
}

/// Change a setting. The file keeps its comments and layout.
#[derive(Deserialize, JsonSchema)]
pub struct Set {
    /// Its key, with dots: window.width.
    pub key: String,
    /// Its new value.
    pub value: Value,
    /// Your own settings rather than the project's.
    #[serde(default)]
    pub user: bool,
}

// Settings are not documents: a change goes straight to the file, which an open editor watches.
impl Command<Workspace> for Set {
    const NAME: &'static str = "config.set";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        change(workspace, self.user, SettingsChange::Set(self.key, self.value))
    }
}

/// Give a setting its default.
#[derive(Deserialize, JsonSchema)]
pub struct Reset {
    /// Its key, with dots: window.width. Without one, all settings.
    pub key: Option<String>,
    /// Your own settings rather than the project's.
    #[serde(default)]
    pub user: bool,
}

impl Command<Workspace> for Reset {
    const NAME: &'static str = "config.reset";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        change(workspace, self.user, SettingsChange::Reset(self.key))
    }
}

/// Replace the text of project.json, if the new text can be read and the file still holds the old.
#[derive(Deserialize, JsonSchema)]
pub struct Write {
    /// The text that the file is expected to hold now.
    pub was: String,
    /// Its new text.
    pub text: String,
}

impl Command<Workspace> for Write {
    const NAME: &'static str = "config.write";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        change(workspace, false, SettingsChange::Replace { was: self.was, text: self.text })
    }
}
