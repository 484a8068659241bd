//! What a form shows of one or many values, and what it asks to change in each.

use diorama_scene::{Field, FieldKind, degrees_from_rotation, json};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

/// Stands where values differ. No file can hold it unescaped, so nobody types it.
const MIXED: &str = "\0mixed";

pub struct Shown {
    pub first: Value,
    /// What all the values share, with rotations in degrees.
    pub(super) common: Value,
}

#[derive(Clone, PartialEq)]
pub enum FieldChange {
    Set(Value),
    /// One number of a vector.
    Lane(usize, f64),
    /// One angle of a rotation.
    Degrees(usize, f64),
    /// To its default; out of its list or map.
    Reset,
}

#[derive(Clone)]
pub struct FieldEdit {
    /// Keys, and indices of lists.
    pub path: Vec<String>,
    pub change: FieldChange,
    /// Part of a drag that is still held.
    pub is_live: bool,
}

impl Shown {
    /// `None` for no values.
    pub fn of(shape: &Field, mut values: impl Iterator<Item = Value>) -> Option<Shown> {
        let first = values.next()?;
        let mut common = in_degrees(shape, first.clone());
        values.for_each(|value| keep_common(&mut common, &in_degrees(shape, value)));
        Some(Shown { first, common })
    }

    pub fn one(value: Value) -> Shown {
        Shown { common: value.clone(), first: value }
    }
}

fn in_degrees(shape: &Field, mut value: Value) -> Value {
    for field in shape.fields().iter().filter(|field| matches!(field.kind, FieldKind::Rotation)) {
        if let Some(rotation) = value.get_mut(&field.name) {
            *rotation = json!(degrees(rotation));
        }
    }
    value
}

/// Rounded, so that the noise of a quaternion does not show.
pub(super) fn degrees(rotation: &Value) -> [f64; 3] {
    let quaternion = serde_json::from_value::<Quat>(rotation.clone()).map(degrees_from_rotation);
    let degrees =
        quaternion.or_else(|_| serde_json::from_value::<Vec3>(rotation.clone())).unwrap_or_default();
    degrees.to_array().map(|angle| (f64::from(angle) * 1e3).round() / 1e3 + 0.0)
}

fn keep_common(common: &mut Value, other: &Value) {
    match (&mut *common, other) {
        (Value::Object(members), Value::Object(others)) if members.keys().eq(others.keys()) => {
            members.values_mut().zip(others.values()).for_each(|(member, other)| keep_common(member, other));
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter_mut().zip(others).for_each(|(item, other)| keep_common(item, other));
        }
        (same, _) if same == other => {}
        _ => *common = MIXED.into(),
    }
}

pub(super) fn is_mixed(common: &Value) -> bool {
    common == MIXED
}

pub(super) fn holds_mixed(common: &Value) -> bool {
    match common {
        Value::Array(items) => items.iter().any(holds_mixed),
        Value::Object(members) => members.values().any(holds_mixed),
        other => is_mixed(other),
    }
}

/// 1 and 1.0 are the same here.
pub(super) fn is_same(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().map(|it| it as f32) == b.as_f64().map(|it| it as f32)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| is_same(a, &second[key]))
        }
        _ => first == second,
    }
}

pub(super) fn member<'a>(value: &'a Value, key: &str) -> &'a Value {
    key.parse::<usize>().ok().filter(|_| value.is_array()).map_or(&value[key], |index| &value[index])
}

impl FieldEdit {
    /// The keys of the field to replace in `whole`, and its new value; null for its default.
    /// A list is one value, so the keys stop there.
    pub fn resolve(&self, whole: &Value) -> (&[String], Value) {
        let (mut value, mut depth) = (whole, 0);
        while depth < self.path.len() && !value.is_array() {
            (value, depth) = (&value[&self.path[depth]], depth + 1);
        }
        (&self.path[..depth], self.changed(value.clone(), &self.path[depth..]))
    }

    /// As a merge patch on `whole`.
    pub fn patch(&self, whole: &Value) -> json::Object {
        let (keys, value) = self.resolve(whole);
        let nested = keys.iter().rev().fold(value, |inner, key| json!({ key: inner }));
        nested.as_object().cloned().unwrap_or_default()
    }

    fn changed(&self, mut value: Value, path: &[String]) -> Value {
        let Some((key, rest)) = path.split_first() else {
            return match self.change {
                FieldChange::Set(ref new) => new.clone(),
                FieldChange::Reset => Value::Null,
                FieldChange::Lane(lane, number) => {
                    value.get_mut(lane).into_iter().for_each(|old| *old = number.into());
                    value
                }
                FieldChange::Degrees(lane, angle) => {
                    let mut angles = degrees(&value);
                    angles[lane] = angle;
                    json!(angles)
                }
            };
        };
        let inner = self.changed(member(&value, key).clone(), rest);
        match (&mut value, key.parse::<usize>()) {
            (Value::Array(items), Ok(index)) if index < items.len() => {
                items.splice(index..=index, (!inner.is_null()).then_some(inner));
            }
            (Value::Object(members), _) if inner.is_null() => drop(members.shift_remove(key)),
            (Value::Object(members), _) => drop(members.insert(key.clone(), inner)),
            _ => {}
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patch(path: &[&str], change: FieldChange) -> Value {
        let whole =
            json!({ "size": [1, 2, 3], "window": { "width": 4 }, "stops": [{ "at": 1 }, { "at": 2 }] });
        let path = path.iter().map(|key| key.to_string()).collect();
        FieldEdit { path, change, is_live: false }.patch(&whole).into()
    }

    #[test]
    fn an_edit_touches_one_field_and_a_list_is_one_field() {
        assert_eq!(patch(&["size"], FieldChange::Lane(1, 9.5)), json!({ "size": [1, 9.5, 3] }));
        assert_eq!(patch(&["window", "width"], FieldChange::Reset), json!({ "window": { "width": null } }));
        assert_eq!(patch(&["stops", "0"], FieldChange::Reset), json!({ "stops": [{ "at": 2 }] }));
        assert_eq!(
            patch(&["stops", "1", "at"], FieldChange::Set(7.into())),
            json!({ "stops": [{ "at": 1 }, { "at": 7 }] })
        );
    }
}
