//! The value of a model's channel at a time, as the glTF specification defines it.

use diorama_assets::rig::{Channel, Interpolation, Property, Rig};
use diorama_scene::Transform;
use glam::{Quat, Vec3, Vec4};

/// Each bone relative to its parent, and each morph weight.
#[derive(Clone)]
pub(crate) struct Locals {
    pub bones: Vec<Transform>,
    pub weights: Vec<f32>,
}

impl Locals {
    pub fn at_rest(rig: &Rig) -> Self {
        Self { bones: rig.bones.iter().map(|bone| bone.rest).collect(), weights: rig.rest_weights.clone() }
    }

    /// `bone` is of `rig`, which need not be the channel's own.
    pub fn set(&mut self, rig: &Rig, bone: usize, channel: &Channel, time: f32) {
        let (moment, own) = (Moment::of(channel, time), &mut self.bones[bone]);
        match channel.property {
            Property::Position => own.position = moment.vector(),
            Property::Scale => own.scale = moment.vector(),
            Property::Rotation => own.rotation = moment.rotation(),
            Property::Weights => {
                let weights = self.weights[rig.bones[bone].weights.clone()].iter_mut().take(moment.width);
                weights.enumerate().for_each(|(lane, weight)| *weight = moment.number(lane));
            }
        }
    }

    /// Moves each bone towards `other` by its share.
    pub fn blend(&mut self, rig: &Rig, other: &Self, share_of: impl Fn(usize) -> f32) {
        for (index, (own, wanted)) in self.bones.iter_mut().zip(&other.bones).enumerate() {
            let share = share_of(index);
            *own = Transform {
                position: own.position.lerp(wanted.position, share),
                rotation: own.rotation.lerp(wanted.rotation, share),
                scale: own.scale.lerp(wanted.scale, share),
            };
            for weight in rig.bones[index].weights.clone() {
                self.weights[weight] += (other.weights[weight] - self.weights[weight]) * share;
            }
        }
    }
}

/// A time between two keys of a channel.
pub(crate) struct Moment<'a> {
    channel: &'a Channel,
    width: usize,
    keys: [usize; 2],
    share: f32,
    span: f32,
}

impl<'a> Moment<'a> {
    pub fn of(channel: &'a Channel, time: f32) -> Self {
        let times = &channel.times;
        let next = times.partition_point(|&key| key <= time);
        let keys = [next.saturating_sub(1), next.min(times.len() - 1)];
        let span = times[keys[1]] - times[keys[0]];
        let is_held = span <= 0.0 || channel.interpolation == Interpolation::Step;
        let values_per_key = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = channel.values.len() / times.len() / values_per_key;
        Self { channel, width, keys, span, share: if is_held { 0.0 } else { (time - times[keys[0]]) / span } }
    }

    pub fn vector(&self) -> Vec3 {
        Vec3::new(self.number(0), self.number(1), self.number(2))
    }

    fn rotation(&self) -> Quat {
        let unit = |numbers: Vec4| Quat::from_vec4(numbers.normalize_or(Vec4::W));
        if self.channel.interpolation == Interpolation::Cubic {
            return unit([0, 1, 2, 3].map(|lane| self.number(lane)).into());
        }
        let [from, to] = self.keys.map(|key| unit(Vec4::from_slice(&self.channel.values[key * 4..])));
        from.slerp(to, self.share)
    }

    fn number(&self, lane: usize) -> f32 {
        let (value, [from, to], t) =
            (|index: usize| self.channel.values[index * self.width + lane], self.keys, self.share);
        if self.channel.interpolation != Interpolation::Cubic {
            return value(from) + (value(to) - value(from)) * t;
        }
        let (start, leaving, arriving, end) =
            (value(from * 3 + 1), value(from * 3 + 2), value(to * 3), value(to * 3 + 1));
        let rest = 1.0 - t;
        rest * rest * ((1.0 + 2.0 * t) * start + t * self.span * leaving)
            + t * t * ((3.0 - 2.0 * t) * end - rest * self.span * arriving)
    }
}
