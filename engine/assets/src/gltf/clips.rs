//! glTF's animations. A channel that cannot be used is left out with a warning, and the model still loads.

use gltf::json::Root;
use gltf::json::animation::{self, Animation};
use gltf::json::validation::Checked::Valid;
use rustc_hash::FxHashSet;

use super::accessors::Buffers;
use super::rigging::Rigging;
use crate::rig::{Channel, Clip, Interpolation, Property};

/// `warn` is given a clip's name and what is wrong with it.
pub(super) fn read(
    root: &Root,
    buffers: &Buffers,
    rigging: &Rigging,
    mut warn: impl FnMut(&str, &str),
) -> Vec<Clip> {
    let mut names = FxHashSet::default();
    let mut clip = |(index, animation): (usize, &Animation)| {
        let mut name =
            animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("clip {index}"));
        while !names.insert(name.clone()) {
            name = format!("{name} {index}");
        }
        let read =
            |own| channel(animation, own, buffers, rigging).inspect_err(|cause| warn(&name, cause)).ok();
        let channels: Vec<Channel> = animation.channels.iter().filter_map(read).collect();
        if animation.channels.is_empty() {
            warn(&name, "it has no keys");
        }
        let duration =
            channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        Clip { name, duration, channels }
    };
    root.animations.iter().enumerate().map(&mut clip).collect()
}

fn channel(
    animation: &Animation,
    own: &animation::Channel,
    buffers: &Buffers,
    rigging: &Rigging,
) -> Result<Channel, String> {
    let node = own.target.node.value();
    let bone =
        *rigging.bone_of_node.get(node).ok_or_else(|| format!("its target, node {node}, does not exist"))?;
    let sampler = animation.samplers.get(own.sampler.value()).ok_or("a channel has no sampler")?;
    let (Valid(path), Valid(interpolation)) = (own.target.path, sampler.interpolation) else {
        return Err("a channel is of an unknown kind".into());
    };
    let times =
        buffers.floats::<1>(sampler.input, 1, 0.0).map_err(|cause| cause.to_string())?.into_flattened();
    if times.is_empty() {
        return Err("a channel has no keys".into());
    }
    if !times.is_sorted() {
        return Err("the times of its keys are not in order".into());
    }
    let vectors = || buffers.floats::<3>(sampler.output, 3, 0.0).map(Vec::into_flattened);
    let (property, width, values) = match path {
        animation::Property::Translation => (Property::Position, 3, vectors()),
        animation::Property::Scale => (Property::Scale, 3, vectors()),
        animation::Property::Rotation => {
            (Property::Rotation, 4, buffers.floats::<4>(sampler.output, 4, 0.0).map(Vec::into_flattened))
        }
        animation::Property::MorphTargetWeights => {
            let count = rigging.rig.bones[bone].weights.len();
            (Property::Weights, count, buffers.floats::<1>(sampler.output, 1, 0.0).map(Vec::into_flattened))
        }
    };
    let (interpolation, values_per_key) = match interpolation {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let values = values.map_err(|cause| cause.to_string())?;
    if values.len() != times.len() * values_per_key * width || width == 0 {
        return Err("a channel's values do not match its keys".into());
    }
    Ok(Channel { bone, property, interpolation, times: times.into(), values: values.into() })
}
