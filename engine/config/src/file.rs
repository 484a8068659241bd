use diorama_scene::{
    Field,
    json::{self, TextError},
    suggest,
};
use serde_json::Value;

use crate::{
    Config, Problem, key,
    reading::{self, Reading},
    rewriting,
    schema::{SCHEMA_KEY, VERSION_KEY, is_group},
    shape,
};

/// The text of a settings file, and the settings that it amounts to.
///
/// Structs and maps are laid over their defaults member by member; anything else, lists too, is one value.
#[derive(Clone, Debug)]
pub struct ConfigFile<T> {
    text: String,
    value: T,
    json: Value,
    shape: Field,
    problems: Vec<Problem>,
    unknown_keys: Vec<Problem>,
}

impl<T: Config> ConfigFile<T> {
    /// Fails only when the text as a whole cannot be read. Such a file must not be overwritten.
    pub fn parse(text: &str) -> Result<ConfigFile<T>, TextError> {
        let shape = shape::<T>();
        let Reading { value, problems, unknown_keys } = reading::read::<T>(text, &shape)?;
        Ok(ConfigFile {
            text: text.into(),
            json: json::to_value(&value),
            value,
            shape,
            problems,
            unknown_keys,
        })
    }

    /// A new file. It sets nothing, so it follows the defaults as they improve.
    pub fn starter_text(schema_path: &str) -> String {
        let mut members = json::Object::from_iter([(SCHEMA_KEY.to_owned(), schema_path.into())]);
        if let Some(version) = json::to_value(&T::default()).get(VERSION_KEY) {
            members.insert(VERSION_KEY.into(), version.clone());
        }
        json::to_text(&members)
    }

    pub fn value(&self) -> &T {
        &self.value
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// [`Self::value`] as JSON, with every field.
    pub fn json(&self) -> &Value {
        &self.json
    }

    /// Wrong values, which fell back to their defaults, and keys given twice, in the order of the text.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Keys that are misspelt or belong to a later version. They have no effect, and stay in the file.
    pub fn unknown_keys(&self) -> &[Problem] {
        &self.unknown_keys
    }

    /// The value in effect for a dotted key.
    pub fn get(&self, key: &str) -> Result<Value, String> {
        let (path, _) = key::resolve(&self.shape, key)?;
        let found = path.iter().try_fold(&self.json, |group, name| {
            group.get(name).ok_or_else(|| {
                let names = group.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
                format!("{key} is not set{}", suggest(name, names))
            })
        });
        found.cloned()
    }

    /// The text with one setting changed. Given a whole struct or map, it resets the members left out.
    pub fn with(&self, key: &str, mut value: Value) -> Result<String, String> {
        let (path, field) = self.resolve_for_change(key)?;
        field.drop_points(&mut value);
        check_whole(field, key, &value)?;
        let mut whole = self.json.clone();
        *key::entry(&mut whole, &path) = value.clone();
        let typed: T = serde_json::from_value(whole).map_err(|error| format!("{key}: {error}"))?;
        // Written as the type holds it, so that an `f32` such as 0.1 gains no digits.
        let value = json::restrict(key::entry(&mut json::to_value(&typed), &path), &value);
        let is_left_out = |other: &[String]| {
            other.strip_prefix(&*path).is_some_and(|rest| rest.iter().try_fold(&value, Value::get).is_none())
        };
        rewriting::remove(&rewriting::set(&self.text, &path, field, &value)?, &self.shape, &is_left_out)
    }

    /// The text with one setting, or all of them, back at the default. Comments and unknown keys stay.
    pub fn without(&self, key: Option<&str>) -> Result<String, String> {
        let path =
            key.map(|key| self.resolve_for_change(key)).transpose()?.map_or(Vec::new(), |(path, _)| path);
        rewriting::remove(&self.text, &self.shape, &|other| {
            other.starts_with(&path) && other != [VERSION_KEY]
        })
    }

    fn resolve_for_change(&self, key: &str) -> Result<(Vec<String>, &Field), String> {
        if key == VERSION_KEY {
            return Err(format!("{VERSION_KEY} is the format of the file, and only Diorama changes it"));
        }
        key::resolve(&self.shape, key)
    }
}

fn check_whole(field: &Field, key: &str, value: &Value) -> Result<(), String> {
    reading::check(field, key, value)?;
    for (name, value) in value.as_object().filter(|_| is_group(field)).into_iter().flatten() {
        if let Some(member) = field.member(name) {
            check_whole(member, &format!("{key}.{name}"), value)?;
        }
    }
    Ok(())
}
