//! The keys of a relative clip, which count from the pose that its object was placed in: its home.

use diorama_assets::data::{Easing, Key, Keyframes};
use diorama_scene::{Field, FieldKind, Transform, degrees_from_rotation, json, rotation_from_degrees};
use glam::{Quat, Vec3};
use serde_json::Value;

use crate::keys::{numbers, rotation, value_at};

const POSITION: &str = "Transform.position";
const ROTATION: &str = "Transform.rotation";

fn vector(value: &Value) -> Option<Vec3> {
    <[f32; 3]>::try_from(numbers(value)?).ok().map(Vec3::from)
}

pub fn has_own_pose(clip: &Keyframes) -> bool {
    clip.tracks.contains_key(POSITION) || clip.tracks.contains_key(ROTATION)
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
    if std::mem::replace(&mut clip.relative, true) {
        return;
    }
    for (track, keys) in &mut clip.tracks {
        let moved = |key: &Key| Key {
            value: to_key(home, track, &key.value).unwrap_or(key.value.clone()),
            ..key.clone()
        };
        let mut new: Vec<Key> = keys.iter().map(moved).collect();
        if track == ROTATION {
            // Angles can agree at every key and still turn about another axis between them.
            let samples = samples(keys);
            let is_kept = |sample: &Key| {
                let both = turn_at(&new, sample.time).zip(turn_at(keys, sample.time));
                both.is_none_or(|(new, old)| (home.rotation * new).dot(old).abs() > 0.9999)
            };
            if !samples.iter().all(is_kept) {
                new = samples.iter().map(moved).collect();
            }
        }
        *keys = new;
    }
}

fn turn_at(keys: &[Key], time: f32) -> Option<Quat> {
    rotation(&numbers(&value_at(keys, &Field::new(ROTATION, FieldKind::Rotation), time)?)?)
}

/// The same turns as quaternions, about 15° apart.
fn samples(keys: &[Key]) -> Vec<Key> {
    let mut samples = Vec::new();
    for (key, next) in keys.iter().zip(keys.iter().skip(1).chain(keys.last())) {
        let degrees =
            vector(&key.value).zip(vector(&next.value)).map_or(180.0, |(a, b)| (a - b).abs().max_element());
        let holds = key.easing == Easing::Step || key.time == next.time;
        let count = if holds { 1 } else { ((degrees / 15.0) as u16).clamp(4, 360) };
        for time in
            (0..count).map(|index| key.time + (next.time - key.time) * f32::from(index) / f32::from(count))
        {
            let easing = if holds { key.easing } else { Easing::Linear };
            samples.extend(turn_at(keys, time).map(|turn| Key {
                time,
                value: json::to_value(&turn),
                easing,
            }));
        }
    }
    samples
}

/// The home from which the clip puts its object at `pose`, at that time.
pub(crate) fn home_for(clip: &Keyframes, time: f32, pose: &Transform) -> Transform {
    let turn = clip.tracks.get(ROTATION).and_then(|keys| turn_at(keys, time)).unwrap_or_default();
    let offset = clip
        .tracks
        .get(POSITION)
        .and_then(|keys| value_at(keys, &Field::new(POSITION, FieldKind::Vector(3)), time));
    let rotation = pose.rotation * turn.inverse();
    let position = pose.position - rotation * offset.as_ref().and_then(vector).unwrap_or_default();
    Transform { position, rotation, ..*pose }
}
