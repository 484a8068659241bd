//! Takes the good values of a file over the defaults, and lists the others.

use std::{collections::HashMap, fmt};

use diorama_scene::{
    Field,
    json::{self, TextError},
};
use jsonc_parser::{ast, common::Ranged};
use serde_json::Value;

use crate::{
    Config, key,
    schema::{SCHEMA_KEY, VERSION_KEY, is_group},
    syntax::{self, error_at},
};

/// How many of each list are kept. Placing one counts the lines before it.
const MAX_LISTED: usize = 200;

/// Something in a file that was passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Dotted, as in `window.width`.
    pub key: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

pub(crate) struct Reading<T> {
    pub value: T,
    pub problems: Vec<Problem>,
    pub unknown_keys: Vec<Problem>,
}

pub(crate) fn read<T: Config>(text: &str, shape: &Field) -> Result<Reading<T>, TextError> {
    let root = syntax::parse(text)?.root;
    let defaults = json::to_value(&T::default());
    check_version(text, &root, &defaults)?;
    let mut reader = Reader { text, given: Vec::new(), problems: Vec::new(), unknown_keys: Vec::new() };
    reader.read_group(root, shape, &[]);
    let value = reader.build(&defaults);
    reader.problems.sort_by_key(|problem| (problem.line, problem.column));
    Ok(Reading { value, problems: reader.problems, unknown_keys: reader.unknown_keys })
}

/// Checks one setting. Unlike in a patch, null here is a value, which the setting must allow.
pub(crate) fn check(field: &Field, key: &str, value: &Value) -> Result<(), String> {
    if value.is_null() {
        return Field { required: true, ..field.clone() }.check(key, value);
    }
    field.check(key, value)
}

fn check_version(text: &str, root: &ast::Object<'_>, defaults: &Value) -> Result<(), TextError> {
    let Some(newest) = defaults[VERSION_KEY].as_f64() else { return Ok(()) };
    let versions = root.properties.iter().filter(|property| property.name.as_str() == VERSION_KEY);
    for version in versions.filter_map(|property| property.value.as_number_lit()) {
        if version.value.parse::<f64>().is_ok_and(|version| version > newest) {
            let message = format!(
                "a newer Diorama saved this file in format version {}, and this one reads up to version \
                 {newest}: update Diorama",
                version.value
            );
            return Err(error_at(text, version.start(), message));
        }
    }
    Ok(())
}

/// A value that fits its description.
struct Given {
    path: Vec<String>,
    value: Value,
    offset: usize,
}

struct Reader<'a> {
    text: &'a str,
    given: Vec<Given>,
    problems: Vec<Problem>,
    unknown_keys: Vec<Problem>,
}

impl Reader<'_> {
    fn read_group(&mut self, object: ast::Object<'_>, group: &Field, parent: &[String]) {
        let last_starts: HashMap<String, usize> = object
            .properties
            .iter()
            .map(|property| (property.name.as_str().into(), property.start()))
            .collect();
        for property in object.properties {
            let (name, start) = (property.name.as_str(), property.start());
            let path = key::joined(parent, name);
            let key = path.join(".");
            if last_starts[name] != start {
                let message = format!("{key} is given twice, and only the later one counts");
                list(&mut self.problems, self.text, start, key, message);
            } else if let Some(field) = group.member(name) {
                self.read_value(property.value, field, path);
            } else if key != SCHEMA_KEY {
                let message = format!("there is no setting \"{key}\"{}", key::hint(group, name));
                list(&mut self.unknown_keys, self.text, start, key, message);
            }
        }
    }

    fn read_value(&mut self, node: ast::Value<'_>, field: &Field, path: Vec<String>) {
        let offset = node.start();
        match node {
            ast::Value::Object(object) if is_group(field) => {
                // An empty group still turns an optional one on, or makes an entry of a map.
                self.given.push(Given { path: path.clone(), value: json::Object::new().into(), offset });
                self.read_group(object, field, &path);
            }
            node => {
                let (key, mut value) = (path.join("."), Value::from(node));
                field.drop_points(&mut value);
                match check(field, &key, &value) {
                    Ok(()) => self.given.push(Given { path, value, offset }),
                    Err(message) => list(&mut self.problems, self.text, offset, key, message),
                }
            }
        }
    }

    fn build<T: Config>(&mut self, defaults: &Value) -> T {
        if let Ok(value) = combine(defaults, &self.given) {
            return value;
        }
        // A type can refuse what its schema allows, such as a number too large for its bits.
        self.given.retain(|given| {
            let Err(error) = combine::<T>(defaults, std::slice::from_ref(given)) else { return true };
            let key = given.path.join(".");
            let message = format!("{key}: {}", json::message_of(&error));
            list(&mut self.problems, self.text, given.offset, key, message);
            false
        });
        combine(defaults, &self.given).unwrap_or_else(|error| {
            list(&mut self.problems, self.text, 0, String::new(), json::message_of(&error));
            T::default()
        })
    }
}

fn combine<T: Config>(defaults: &Value, given: &[Given]) -> serde_json::Result<T> {
    let mut whole = defaults.clone();
    for Given { path, value, .. } in given {
        json::overlay(key::entry(&mut whole, path), value);
    }
    serde_json::from_value(whole)
}

fn list(problems: &mut Vec<Problem>, text: &str, offset: usize, key: String, message: String) {
    if problems.len() < MAX_LISTED {
        let TextError { line, column, message } = error_at(text, offset, message);
        problems.push(Problem { key, line, column, message });
    }
}
