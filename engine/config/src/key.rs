//! Dotted keys, such as `window.width`.

use diorama_scene::{Field, FieldKind, suggest};
use serde_json::Value;

use crate::schema::is_group;

/// The names along a dotted key, and the description of what it reaches.
pub(crate) fn resolve<'a>(shape: &'a Field, key: &str) -> Result<(Vec<String>, &'a Field), String> {
    let (mut path, mut field, mut rest) = (Vec::new(), shape, Some(key));
    while let Some(remaining) = rest {
        let name;
        (name, rest) = match (&field.kind, remaining.split_once('.')) {
            // An entry without members may have dots in its own name.
            (FieldKind::Map(entry), _) if !is_group(entry) => (remaining, None),
            (_, Some((name, rest))) => (name, Some(rest)),
            (_, None) => (remaining, None),
        };
        path.push(name.to_owned());
        field = match field.member(name) {
            Some(member) if !name.is_empty() && is_group(field) => member,
            _ => return Err(format!("there is no setting \"{key}\"{}", hint(field, name))),
        };
    }
    Ok((path, field))
}

pub(crate) fn hint(group: &Field, wrong: &str) -> String {
    suggest(wrong, group.fields().iter().map(|field| field.name.as_str()))
}

/// The place at `path`, with objects made along the way.
pub(crate) fn entry<'a>(root: &'a mut Value, path: &[String]) -> &'a mut Value {
    path.iter().fold(root, |place, name| {
        if !place.is_object() {
            *place = Value::Null;
        }
        &mut place[name]
    })
}

pub(crate) fn joined(path: &[String], name: &str) -> Vec<String> {
    path.iter().cloned().chain([name.to_owned()]).collect()
}
