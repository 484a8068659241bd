//! Turns keys, buttons and sticks, which change at any moment, into what enters each step.

use std::collections::{BTreeMap, VecDeque};

use diorama_hud::{Event, Happening, Key};
use diorama_project::{Bindings, Control};
use diorama_scene::{Edit, ObjectId};
use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::world::Progress;

/// More presses than this between two steps are a stalled game, and not worth acting out later.
const MAX_EDGES: usize = 8;
/// Input piles up only while a game is paused. Past this, presses and text are dropped.
const MAX_UNROUTED: usize = 1024;

/// All that enters one step from outside, and so all that a recording has to hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StepInput {
    /// The actions that changed, each from 0 to 1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub actions: BTreeMap<String, f32>,
    /// How far the look direction turned, in degrees to the left and up.
    #[serde(skip_serializing_if = "is_zero")]
    pub turn: Vec2,
    #[serde(skip_serializing_if = "is_zero")]
    pub mouse: Vec2,
    /// The window's size in pixels, if that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screen: Option<UVec2>,
    /// Where the mouse is, in pixels from the window's top left, if that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<Vec2>,
    /// What the player did to the widgets of each scene, by its height in the stack.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub interface: BTreeMap<usize, Vec<Happening>>,
    /// The mouse and keys that each of their HTML pages was given.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub pages: BTreeMap<usize, Vec<(ObjectId, diorama_pages::Input)>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// The objects that the editor holds still, if that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<Vec<ObjectId>>,
}

fn is_zero(vector: &Vec2) -> bool {
    *vector == Vec2::ZERO
}

pub(crate) fn is_held(value: f32) -> bool {
    value >= 0.5
}

/// What has come from the window, before the interface has seen it.
pub(crate) enum Raw {
    Pointer(Vec2),
    Control(Control, f32),
    Text(String),
}

#[derive(Default)]
pub struct Input {
    bindings: Bindings,
    pub(crate) unrouted: Vec<Raw>,
    /// Each control as it was last set.
    latest: BTreeMap<Control, f32>,
    /// The controls that are held, and whether the interface took the press.
    down: BTreeMap<&'static str, bool>,
    /// Each control as the actions see it.
    controls: BTreeMap<Control, f32>,
    /// The values that each action has had since the last step, one for each press or release. The last is current.
    waiting: BTreeMap<String, VecDeque<f32>>,
    pub(crate) turn: Vec2,
    mouse: Vec2,
    pub(crate) screen: Option<UVec2>,
    pub(crate) pointer: Option<Vec2>,
    /// The mouse movement that has not yet become a turn.
    pub(crate) unturned: Vec2,
}

impl Input {
    pub(crate) fn new(bindings: Bindings) -> Input {
        let waiting = bindings.keys().map(|action| (action.clone(), [0.0].into())).collect();
        Input { bindings, waiting, ..Input::default() }
    }

    /// Whether some action uses the key or button of this name.
    pub fn binds(&self, control: &str) -> bool {
        Control::named(control)
            .is_some_and(|control| self.bindings.values().flatten().any(|it| *it == control))
    }

    /// Sets how far a key, button or stick is pressed, from 0 to 1. A name that no control has is passed over.
    pub fn set(&mut self, control: &str, value: f32) {
        let Some(control) = Control::named(control) else { return };
        let old = self.latest.get(&control).copied().unwrap_or_default();
        let can_repeat = value > 0.0 && !matches!(control.name(), "shift" | "control" | "alt");
        if (value != old || can_repeat) && (value <= 0.0 || self.unrouted.len() < MAX_UNROUTED) {
            self.latest.insert(control, value);
            self.unrouted.push(Raw::Control(control, value));
        }
    }

    /// What the keyboard has typed, or the clipboard has given.
    pub fn type_text(&mut self, text: &str) {
        self.unrouted.extend((self.unrouted.len() < MAX_UNROUTED).then(|| Raw::Text(text.into())));
    }

    /// What the interface hears of a control's new value. A stick that stays tilted does not repeat.
    pub(crate) fn event_of(&self, control: Control, value: f32) -> Option<Event> {
        let (name, is_down) = (control.name(), |name| self.down.contains_key(name));
        let key =
            Key { name, is_repeat: is_down(name), shift: is_down("shift"), control: is_down("control") };
        match (key.is_repeat, is_held(value)) {
            (true, true) if name.starts_with("pad_") => None,
            (_, true) => Some(Event::Press(key)),
            (true, false) => Some(Event::Release(name)),
            (false, false) => None,
        }
    }

    /// Gives the value to the actions. A control whose press the interface took is nothing to them until released.
    pub(crate) fn pass(&mut self, control: Control, mut value: f32, is_taken: bool) {
        if is_held(value) {
            let was_taken = self.down.entry(control.name()).or_default();
            *was_taken |= is_taken;
            value = if *was_taken { 0.0 } else { value };
        } else {
            self.down.remove(control.name());
        }
        self.controls.insert(control, value);
        let bound = self.bindings.iter().filter(|(_, controls)| controls.contains(&control));
        let strongest = |controls: &[Control]| {
            controls.iter().filter_map(|it| self.controls.get(it).copied()).fold(0.0, f32::max)
        };
        let values: Vec<_> = bound.map(|(action, controls)| (action.clone(), strongest(controls))).collect();
        values.iter().for_each(|(action, value)| _ = self.set_action(action, *value));
    }

    /// A press and its release, as for a notch of the wheel.
    pub fn tap(&mut self, control: &str) {
        self.set(control, 1.0);
        self.set(control, 0.0);
    }

    /// Sets an action as its controls would. Says whether there is such an action.
    pub fn set_action(&mut self, action: &str, value: f32) -> bool {
        let Some(values) = self.waiting.get_mut(action) else { return false };
        let value = if value > 0.0 { value.min(1.0) } else { 0.0 };
        match values.back_mut() {
            Some(last) if is_held(*last) == is_held(value) => *last = value,
            _ => values.push_back(value),
        }
        if values.len() > MAX_EDGES {
            values.drain(1..3);
        }
        true
    }

    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.bindings.keys().map(String::as_str)
    }

    pub(crate) fn action(&self, action: &str) -> f32 {
        self.waiting.get(action).and_then(VecDeque::back).copied().unwrap_or_default()
    }

    /// In points, to the right and down.
    pub fn move_mouse(&mut self, movement: [f32; 2]) {
        let movement = Some(Vec2::from(movement)).filter(|it| it.is_finite()).unwrap_or_default();
        self.mouse += movement;
        self.unturned += movement;
    }

    /// The size of the game's picture, in pixels.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.screen = Some(UVec2::from(size).max(UVec2::ONE));
    }

    /// Puts the mouse this many pixels to the right and down from the picture's top left.
    pub fn point_at(&mut self, pixels: [f32; 2]) {
        let Some(place) = Some(Vec2::from(pixels)).filter(|it| it.is_finite()) else { return };
        self.unrouted.pop_if(|last| matches!(last, Raw::Pointer(_)));
        self.unrouted.push(Raw::Pointer(place));
    }

    /// Turns the look direction, in degrees to the left and up.
    pub fn turn(&mut self, degrees: [f32; 2]) {
        self.turn += Some(Vec2::from(degrees)).filter(|it| it.is_finite()).unwrap_or_default();
    }

    /// For when the game loses the keyboard, and would never hear of the releases.
    pub fn release_keys(&mut self) {
        let held = self
            .latest
            .iter()
            .filter(|(control, value)| **value > 0.0 && !control.name().starts_with("pad_"));
        held.map(|(control, _)| control.name())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|name| self.set(name, 0.0));
    }

    /// One press or release of each action at most, so that a tap within a frame is held for a step.
    /// `known` is what the last step had.
    pub(crate) fn take_step(&mut self, known: &Progress) -> StepInput {
        let mut actions = BTreeMap::new();
        for (action, values) in &mut self.waiting {
            // The first is the value that the last step took.
            if values.len() > 1 {
                values.pop_front();
            }
            if values[0] != known.actions.get(action).copied().unwrap_or_default() {
                actions.insert(action.clone(), values[0]);
            }
        }
        let (turn, mouse) = (std::mem::take(&mut self.turn), std::mem::take(&mut self.mouse));
        let screen = self.screen.filter(|&size| known.screen != Some(size));
        let pointer = self.pointer.filter(|&place| known.pointer != place);
        StepInput { actions, turn, mouse, screen, pointer, ..StepInput::default() }
    }
}
