//! Takes a state machine's transitions.

use diorama_assets::data::{Comparison, Condition, ParameterKind, StateMachine, Transition};
use diorama_components::Animator;

use crate::playback::Playback;

pub(crate) fn value_of(parameter: &str, machine: &StateMachine, animator: &Animator) -> f32 {
    let start = || machine.parameters.get(parameter).map_or(0.0, |it| it.start);
    animator.parameters.get(parameter).copied().unwrap_or_else(start)
}

/// Takes at most one transition in each layer. Returns the triggers that those used.
pub(crate) fn follow(machine: &StateMachine, animator: &Animator, playback: &mut Playback) -> Vec<String> {
    let holds = |Condition { parameter, is, value }: &Condition| {
        let own = value_of(parameter, machine, animator);
        match is {
            Comparison::On => own != 0.0,
            Comparison::Off => own == 0.0,
            Comparison::Above => own > *value,
            Comparison::Below => own < *value,
        }
    };
    let mut spent = Vec::new();
    playback.layers.truncate(machine.layers.len().max(1));
    for (index, layer) in machine.layers.iter().enumerate() {
        if playback.layers.get(index).is_none_or(Vec::is_empty) {
            let first = layer.states.get_key_value(&layer.start).or(layer.states.first_key_value());
            playback.start(index, first.map_or("", |(name, _)| name), 0.0);
        }
        let Some(present) = playback.layers[index].last() else { continue };
        let applies = |it: &&Transition| {
            (if it.from.is_empty() { it.to != present.name } else { it.from == present.name })
                && layer.states.contains_key(&it.to)
                && it.exit_time.is_none_or(|time| present.progress >= f64::from(time))
                && it.conditions.iter().all(holds)
        };
        if let Some(taken) = layer.transitions.iter().find(applies) {
            playback.start(index, &taken.to, taken.blend_time);
            let is_trigger = |name: &&String| {
                machine.parameters.get(*name).is_some_and(|it| it.kind == ParameterKind::Trigger)
            };
            spent.extend(taken.conditions.iter().map(|it| &it.parameter).filter(is_trigger).cloned());
        }
    }
    spent
}
