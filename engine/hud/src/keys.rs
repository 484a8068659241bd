//! Keyboard and gamepad: moving the focus, and working the control that has it.

use diorama_components::{Slider, Widget};
use diorama_scene::{ObjectId, Scene};
use glam::Vec2;

use crate::{Key, Placed, Widgets, editing::Caret};

/// A key moves a slider with no step of its own by this share of its way.
const NUDGE: f32 = 0.05;

fn direction(name: &str) -> Option<Vec2> {
    match name.strip_prefix("pad_left_stick_").or(name.strip_prefix("pad_")).unwrap_or(name) {
        "up" => Some(Vec2::NEG_Y),
        "down" => Some(Vec2::Y),
        "left" => Some(Vec2::NEG_X),
        "right" => Some(Vec2::X),
        _ => None,
    }
}

impl Widgets {
    /// A text field's caret goes to its end.
    pub fn focus(&mut self, widget: Option<ObjectId>) {
        (self.attention.focused, self.caret) = (widget, Caret::AT_END);
    }

    fn controls(&self) -> impl DoubleEndedIterator<Item = &Placed> + Clone {
        self.placed.iter().filter(|it| it.is_control)
    }

    fn is_menu(&self, scene: &Scene) -> bool {
        self.controls().any(|it| scene.get::<Widget>(it.object).is_some_and(|it| it.takes_focus))
    }

    /// With nothing focused, every key but Tab is the game's.
    pub(crate) fn press_key(&mut self, scene: &Scene, key: &Key) -> bool {
        if key.name == "tab" {
            let mut order: Vec<ObjectId> = self.controls().map(|it| it.id).collect();
            if key.shift {
                order.reverse();
            }
            let next = order.iter().position(|&id| Some(id) == self.attention.focused).map_or(0, |it| it + 1);
            self.focus(order.get(next).or(order.first()).copied());
            return !order.is_empty();
        }
        let Some(focused) = self.attention.focused.and_then(|id| self.find(scene, id)).cloned() else {
            return false;
        };
        if self.edit_by_key(scene, key) {
            return true;
        }
        match (direction(key.name), scene.get::<Slider>(focused.object)) {
            (Some(way), Some(slider)) if way.y == 0.0 => {
                let span = slider.max - slider.min;
                let step = if slider.step > 0.0 { slider.step.copysign(span) } else { span * NUDGE };
                self.slide(&focused, slider, self.value_of(&focused, slider) + way.x * step);
            }
            (Some(way), _) => self.focus(Some(self.neighbour(&focused, way).unwrap_or(focused.id))),
            _ if matches!(key.name, "enter" | "space" | "pad_south") => {
                if !key.is_repeat {
                    self.click(scene, focused.id);
                }
            }
            // A menu keeps the focus, and its scripts get the key.
            _ if matches!(key.name, "escape" | "pad_east") && !self.is_menu(scene) => self.focus(None),
            _ => return false,
        }
        true
    }

    /// The nearest control that way, preferring those in line. Past the last in line it comes round to the first.
    fn neighbour(&self, from: &Placed, way: Vec2) -> Option<ObjectId> {
        let ahead = |it: &Placed| (it.rect.center() - from.rect.center()).dot(way);
        let aside = |it: &Placed| {
            let gaps = (it.rect.min - from.rect.max).max(from.rect.min - it.rect.max).max(Vec2::ZERO);
            gaps.dot(way.perp().abs())
        };
        let cost = |it: &Placed| ahead(it) + 4.0 * aside(it);
        let cheapest = |a: &&Placed, b: &&Placed| cost(a).total_cmp(&cost(b));
        let is_beyond = |it: &&Placed| ahead(it) > from.rect.size().dot(way.abs()) / 2.0;
        let onward = self.controls().filter(is_beyond).min_by(cheapest);
        let round = || self.controls().filter(|it| aside(it) == 0.0).min_by(cheapest);
        onward.or_else(round).map(|it| it.id)
    }
}
