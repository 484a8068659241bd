//! `mod.json`

use std::collections::BTreeMap;

use diorama_scene::suggest;
use semver::{Version, VersionReq};
use serde_json::Value;

use crate::package::inner_path;

pub const MANIFEST_FILE: &str = "mod.json";
const SCHEMA: u64 = 1;
const ENTRY_SUFFIXES: [&str; 3] = [".luau", ".rs", ".cpp"];
const KEYS: [&str; 11] = [
    "$schema",
    "schema",
    "id",
    "name",
    "description",
    "version",
    "engine",
    "dependencies",
    "conflicts",
    "editor",
    "game_scripts",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    /// `Author.Name`
    pub id: String,
    /// For people. The id, if it has none.
    pub name: String,
    pub description: String,
    pub version: Version,
    /// The versions of Diorama that it works with.
    pub engine: VersionReq,
    pub dependencies: BTreeMap<String, VersionReq>,
    pub conflicts: BTreeMap<String, VersionReq>,
    /// The file that the editor runs.
    pub editor: Option<String>,
    /// The Luau scripts that a game starts with, by their paths in the game.
    pub game_scripts: Vec<String>,
}

/// An id also names the mod's folder, so it holds nothing that a path could trip on.
pub fn check_id(id: &str) -> Result<(), String> {
    let is_word = |word: &str| {
        word.starts_with(|it: char| it.is_ascii_alphabetic())
            && word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_' || it == '-')
    };
    match id.len() <= 100 && id.contains('.') && id.split('.').all(is_word) {
        true => Ok(()),
        false => Err(format!("\"{id}\" is not an id such as Author.Name, of ASCII letters, digits, _ and -")),
    }
}

fn text(value: &Value) -> Result<&str, String> {
    match value {
        Value::String(text) => Ok(text.trim()),
        Value::Null => Err("it is missing".into()),
        other => Err(format!("it must be text in quotes, not {other}")),
    }
}

fn optional_text(value: &Value) -> Result<Option<&str>, String> {
    if value.is_null() { Ok(None) } else { text(value).map(|text| Some(text).filter(|it| !it.is_empty())) }
}

fn id(text: &str) -> Result<String, String> {
    check_id(text).map(|()| text.to_owned())
}

fn range(value: &Value) -> Result<VersionReq, String> {
    let text = text(value)?;
    text.parse()
        .map_err(|_| format!("\"{text}\" is not a range of versions such as \"^1.2\", \">=1, <3\" or \"*\""))
}

fn ranges(value: &Value) -> Result<BTreeMap<String, VersionReq>, String> {
    match value {
        Value::Null => Ok(BTreeMap::new()),
        Value::Object(members) => members.iter().map(|(key, value)| Ok((id(key)?, range(value)?))).collect(),
        _ => Err(r#"it must give a range for each id, as in { "Author.Name": "^1.2" }"#.into()),
    }
}

fn file(text: &str, suffixes: &[&str]) -> Result<String, String> {
    let path = inner_path(text).map_err(|cause| format!("{text} {cause}"))?;
    match suffixes.iter().any(|suffix| path.ends_with(suffix)) {
        true => Ok(path),
        false => Err(format!("{text} must end with {}", suffixes.join(" or "))),
    }
}

impl Manifest {
    /// The error names the key or the line.
    pub fn parse(source: &str) -> Result<Manifest, String> {
        fn read<'a, T>(
            root: &'a Value,
            key: &str,
            parse: impl Fn(&'a Value) -> Result<T, String>,
        ) -> Result<T, String> {
            parse(&root[key]).map_err(|cause| format!("\"{key}\": {cause}"))
        }
        let root = &diorama_config::parse_object(source).map_err(|error| error.to_string())?;
        read(root, "schema", |value| match value.as_f64() {
            Some(schema) if schema == SCHEMA as f64 => Ok(()),
            Some(schema) if schema > SCHEMA as f64 => {
                Err(format!("{schema} needs a newer Diorama, since this one reads {SCHEMA}"))
            }
            _ => Err(format!("it must be the number {SCHEMA}")),
        })?;
        // A misspelt "dependencies" would otherwise load the mod without them.
        if let Some(key) = root.as_object().and_then(|it| it.keys().find(|key| !KEYS.contains(&key.as_str())))
        {
            return Err(format!("there is no key \"{key}\"{}", suggest(key, KEYS.into_iter())));
        }
        let own_id = read(root, "id", |value| id(text(value)?))?;
        Ok(Manifest {
            name: read(root, "name", optional_text)?.unwrap_or(&own_id).to_owned(),
            id: own_id,
            description: read(root, "description", optional_text)?.unwrap_or_default().to_owned(),
            version: read(root, "version", |value| {
                let text = text(value)?;
                text.parse()
                    .map_err(|_| format!("\"{text}\" is not a version of three numbers such as \"1.0.0\""))
            })?,
            engine: read(root, "engine", range)?,
            dependencies: read(root, "dependencies", ranges)?,
            conflicts: read(root, "conflicts", ranges)?,
            editor: read(root, "editor", |value| {
                optional_text(value)?.map(|it| file(it, &ENTRY_SUFFIXES)).transpose()
            })?,
            game_scripts: read(root, "game_scripts", |value| match value {
                Value::Null => Ok(Vec::new()),
                Value::Array(items) => {
                    items.iter().map(|item| file(text(item)?, &ENTRY_SUFFIXES[..1])).collect()
                }
                _ => Err("it must be a list of paths".into()),
            })?,
        })
    }

    /// Whether the editor would run it outside any sandbox.
    pub fn is_native(&self) -> bool {
        self.editor.as_ref().is_some_and(|entry| !entry.ends_with(ENTRY_SUFFIXES[0]))
    }
}
