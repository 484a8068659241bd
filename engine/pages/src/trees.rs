//! The data that passes between a game and a page.

use std::{cell::RefCell, rc::Rc};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 24;
const MAX_BYTES: usize = 4 << 20;
const MAX_WRITES: usize = 1000;

pub type SharedTrees = Rc<RefCell<Trees>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trees {
    /// From the game to the page.
    pub state: Tree,
    /// From the page to the game.
    pub output: Tree,
    /// The pointers at which the state has changed since the page last heard.
    #[serde(skip)]
    changes: Vec<String>,
    /// What the page has written since the game last heard.
    #[serde(skip)]
    writes: Vec<(String, Value)>,
}

impl Trees {
    /// Writing what is there already is no change.
    pub fn set_state(&mut self, pointer: &str, value: Value) -> Result<(), String> {
        if self.state.set(pointer, value)? && !self.changes.iter().any(|it| it == pointer) {
            self.changes.push(pointer.to_owned());
            if self.changes.len() > MAX_WRITES {
                self.changes = vec![String::new()];
            }
        }
        Ok(())
    }

    /// Every write is heard, so that a button works a second time.
    pub fn set_output(&mut self, pointer: &str, value: Value) -> Result<(), String> {
        if self.writes.len() >= MAX_WRITES {
            return Err(format!("a page cannot write more than {MAX_WRITES} outputs in a step"));
        }
        self.output.set(pointer, value.clone())?;
        self.writes.push((pointer.to_owned(), value));
        Ok(())
    }

    pub fn take_changes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.changes)
    }

    pub fn take_writes(&mut self) -> Vec<(String, Value)> {
        std::mem::take(&mut self.writes)
    }
}

/// JSON that is read and written by JSON Pointer (RFC 6901).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct Tree {
    root: Value,
    /// About what its text would take.
    bytes: usize,
}

impl Default for Tree {
    fn default() -> Self {
        Value::Object(Map::new()).into()
    }
}

impl From<Value> for Tree {
    fn from(root: Value) -> Tree {
        Tree { bytes: measure(&root).0, root }
    }
}

impl From<Tree> for Value {
    fn from(tree: Tree) -> Value {
        tree.root
    }
}

/// Its bytes and its depth.
fn measure(value: &Value) -> (usize, usize) {
    let add = |(bytes, depth): (usize, usize), (key, member): (usize, &Value)| {
        let inner = measure(member);
        (bytes + key + inner.0, depth.max(inner.1 + 1))
    };
    match value {
        Value::String(text) => (8 + text.len(), 0),
        Value::Array(items) => items.iter().map(|it| (0, it)).fold((8, 0), add),
        Value::Object(members) => members.iter().map(|(key, it)| (key.len(), it)).fold((8, 0), add),
        _ => (8, 0),
    }
}

fn tokens(pointer: &str) -> Result<Vec<String>, String> {
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return Err(format!("\"{pointer}\" is not a JSON Pointer: write \"/{pointer}\""));
    }
    if pointer.split('~').skip(1).any(|rest| !rest.starts_with(['0', '1'])) {
        return Err(format!("\"{pointer}\" is not a JSON Pointer: write ~ as ~0, and / in a name as ~1"));
    }
    Ok(pointer.split('/').skip(1).map(|it| it.replace("~1", "/").replace("~0", "~")).collect())
}

impl Tree {
    pub fn root(&self) -> &Value {
        &self.root
    }

    /// Null where there is nothing.
    pub fn get(&self, pointer: &str) -> Result<&Value, String> {
        tokens(pointer).map(|_| self.root.pointer(pointer).unwrap_or(&Value::Null))
    }

    /// Makes the objects on the way, and says whether anything changed. Null removes a member or an item. In an array,
    /// `-` or its length appends.
    pub fn set(&mut self, pointer: &str, value: Value) -> Result<bool, String> {
        let tokens = tokens(pointer)?;
        let old = self.root.pointer(pointer);
        if old.unwrap_or(&Value::Null) == &value {
            return Ok(false);
        }
        if tokens.len() + measure(&value).1 > MAX_DEPTH {
            return Err(format!("{pointer}: the data is nested more than {MAX_DEPTH} deep"));
        }
        if self.bytes - old.map_or(0, |it| measure(it).0) + measure(&value).0 + pointer.len() > MAX_BYTES {
            return Err(format!("{pointer}: the data would be larger than {} MiB", MAX_BYTES >> 20));
        }
        let (before, after) =
            write(&mut self.root, &tokens, value).map_err(|cause| format!("{pointer}: {cause}"))?;
        self.bytes = self.bytes + after - before;
        Ok(true)
    }
}

/// Returns the bytes that went and those that came.
fn write(place: &mut Value, tokens: &[String], value: Value) -> Result<(usize, usize), String> {
    let Some((token, rest)) = tokens.split_first() else {
        let after = measure(&value).0;
        return Ok((measure(&std::mem::replace(place, value)).0, after));
    };
    let is_removal = rest.is_empty() && value.is_null();
    let nested = |tokens: &[String], value| {
        tokens.iter().rev().fold(value, |inner, key| Value::from_iter([(key.clone(), inner)]))
    };
    let index = token.parse::<usize>().ok().filter(|index| index.to_string() == *token);
    match place {
        Value::Object(members) if is_removal => {
            Ok((members.shift_remove(token).map_or(0, |old| token.len() + measure(&old).0), 0))
        }
        Value::Object(members) => match members.get_mut(token) {
            Some(member) => write(member, rest, value),
            None => Ok((0, token.len() + measure(members.entry(token).or_insert(nested(rest, value))).0)),
        },
        Value::Array(items) => match if token == "-" { Some(items.len()) } else { index } {
            Some(index) if index < items.len() && is_removal => Ok((measure(&items.remove(index)).0, 0)),
            Some(index) if index < items.len() => write(&mut items[index], rest, value),
            Some(index) if index == items.len() => {
                items.push(nested(rest, value));
                Ok((0, measure(&items[index]).0))
            }
            // Luau's empty table arrives as an array.
            None if items.is_empty() => write(place, &[], nested(tokens, value)),
            _ => Err(format!("an array of {} has no item \"{token}\"", items.len())),
        },
        Value::Null => write(place, &[], nested(tokens, value)),
        _ => Err(format!("\"{token}\" cannot be set inside a number, text or boolean")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pointers_make_replace_append_and_remove() {
        let steps = [
            ("/a/b", json!(1), json!({"a": {"b": 1}})),
            ("/a", json!([]), json!({"a": []})),
            ("/a/-", json!("x"), json!({"a": ["x"]})),
            ("/a/1/c", json!(2), json!({"a": ["x", {"c": 2}]})),
            ("/a/0", Value::Null, json!({"a": [{"c": 2}]})),
            ("/a", json!([]), json!({"a": []})),
            ("/a/m~1n~0", json!(true), json!({"a": {"m/n~": true}})),
            ("/a", Value::Null, json!({})),
            ("", json!({"z": 0}), json!({"z": 0})),
        ];
        let mut tree = Tree::default();
        for (pointer, value, expected) in steps {
            assert_eq!(tree.set(pointer, value), Ok(true), "{pointer}");
            assert_eq!(tree, Tree::from(expected), "{pointer}");
        }
        assert_eq!(tree.set("/z", json!(0)), Ok(false));
        assert_eq!(tree.get("/no/such"), Ok(&Value::Null));
    }

    #[test]
    fn a_refused_write_says_why_and_changes_nothing() {
        let before = Tree::from(json!({"list": [1], "number": 3}));
        let cases = [
            ("score", json!(1), "write \"/score\""),
            ("/a~b", json!(1), "write ~ as ~0"),
            ("/list/5", json!(1), "an array of 1 has no item \"5\""),
            ("/number/x", json!(1), "cannot be set inside"),
            (&"/a".repeat(30), json!(1), "nested more than 24"),
            ("/big", json!("x".repeat(MAX_BYTES)), "larger than 4 MiB"),
        ];
        for (pointer, value, expected) in cases {
            let mut tree = before.clone();
            let refusal = tree.set(pointer, value).unwrap_err();
            assert!(refusal.contains(expected), "{refusal}");
            assert_eq!(tree, before);
        }
    }
}
