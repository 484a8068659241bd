//! Merge patches (RFC 7386): objects combine by key, null removes, and anything else replaces.

use serde_json::Value;

use super::Object;

pub fn apply_patch(target: &mut Value, patch: &Value) {
    let Value::Object(patch) = patch else {
        return target.clone_from(patch);
    };
    if !target.is_object() {
        *target = Object::new().into();
    }
    let Value::Object(members) = target else { return };
    for (key, value) in patch {
        if value.is_null() {
            members.shift_remove(key);
        } else {
            apply_patch(members.entry(key).or_insert(Value::Null), value);
        }
    }
}

/// Like [`apply_patch`], but nulls are kept: this combines two patches into one.
pub fn overlay(under: &mut Value, over: &Value) {
    match (under, over) {
        (Value::Object(under), Value::Object(over)) => {
            for (key, value) in over {
                overlay(under.entry(key).or_insert(Value::Null), value);
            }
        }
        (under, over) => under.clone_from(over),
    }
}

/// The parts of `whole` that `patch` names.
pub fn restrict(whole: &Value, patch: &Value) -> Value {
    match patch {
        Value::Object(members) if whole.is_object() => members
            .iter()
            .map(|(key, value)| (key.clone(), restrict(&whole[key], value)))
            .collect::<Object>()
            .into(),
        _ => whole.clone(),
    }
}

/// The patch that turns `old` into `new`.
pub fn difference(old: &Object, new: &Object) -> Object {
    let mut patch = Object::new();
    for (key, value) in new {
        match (old.get(key), value) {
            (Some(before), after) if before == after => {}
            (Some(Value::Object(before)), Value::Object(after)) => {
                patch.insert(key.clone(), difference(before, after).into());
            }
            _ => {
                patch.insert(key.clone(), value.clone());
            }
        }
    }
    patch.extend(old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null)));
    patch
}
