//! The keys of a relative clip, which count from the pose that its object was placed in: its home.

use diorama_assets::data::Keyframes;
use diorama_scene::{Transform, degrees_from_rotation, json, rotation_from_degrees};
use glam::Vec3;
use serde_json::Value;

use crate::keys::{numbers, rotation};

const POSITION: &str = "Transform.position";
const ROTATION: &str = "Transform.rotation";

fn vector(value: &Value) -> Option<Vec3> {
    <[f32; 3]>::try_from(numbers(value)?).ok().map(Vec3::from)
}

/// The field's value for a key of `track`. `None` if they are the same.
pub fn from_key(home: &Transform, track: &str, key: &Value) -> Option<Value> {
    match track {
        POSITION => Some(json::to_value(&(home.position + home.rotation * vector(key)?))),
        ROTATION => Some(json::to_value(&(home.rotation * rotation(&numbers(key)?)?))),
        _ => None,
    }
}

/// The reverse of [`from_key`]. Angles stay angles where they can, since those can make whole turns.
pub fn to_key(home: &Transform, track: &str, value: &Value) -> Option<Value> {
    let back = home.rotation.inverse();
    match track {
        POSITION => {
            Some(json::to_value(&((back * (vector(value)? - home.position) * 1e4).round() / 1e4 + 0.0)))
        }
        ROTATION => {
            let turn = back * rotation(&numbers(value)?)?;
            let angles = vector(value).map(|it| it - degrees_from_rotation(home.rotation));
            let angles = angles.filter(|&it| rotation_from_degrees(it).dot(turn).abs() > 0.999_999);
            Some(angles.map_or_else(|| json::to_value(&turn), |it| json::to_value(&it)))
        }
        _ => None,
    }
}

/// Makes a clip relative that moves an object at `home` as before.
pub fn convert(clip: &mut Keyframes, home: &Transform) {
    if !std::mem::replace(&mut clip.relative, true) {
        for (track, keys) in &mut clip.tracks {
            for key in keys {
                key.value = to_key(home, track, &key.value).unwrap_or(key.value.take());
            }
        }
    }
}
