//! The mouse over widgets.

use diorama_assets::Assets;
use diorama_canvas::Rect;
use diorama_components::{Button, CheckBox, Slider, TextField};
use diorama_scene::{ObjectId, Scene};
use glam::Vec2;

use crate::{Happening, Key, Placed, Widgets};

impl Placed {
    /// Whether a point of the window is on the part of it that shows.
    pub fn contains(&self, point: Vec2) -> bool {
        let Rect { min, max } = self.rect.intersection(self.clip);
        point.cmpge(min).all() && point.cmplt(max).all()
    }

    /// The left and right ends of the way of a slider's knob, and the knob's radius.
    pub(crate) fn track(&self) -> (f32, f32, f32) {
        let radius = self.rect.size().min_element() * 0.4;
        (self.rect.min.x + radius, self.rect.max.x - radius, radius)
    }
}

/// The nearest value at which a slider stops.
pub(crate) fn settled(slider: &Slider, value: f32) -> f32 {
    // In double precision, so that three steps of 0.1 are 0.3.
    let [min, step] = [slider.min, slider.step].map(|it| it.to_string().parse::<f64>().unwrap_or_default());
    let stepped =
        if step > 0.0 { (min + ((f64::from(value) - min) / step).round() * step) as f32 } else { value };
    stepped.max(slider.min.min(slider.max)).min(slider.min.max(slider.max))
}

impl Widgets {
    /// The top widget under the mouse, or the control that it is a part of.
    fn under_pointer(&self) -> Option<&Placed> {
        let pointer = self.pointer?;
        let is_hit = |it: &&Placed| it.shows_something && !it.is_click_through && it.contains(pointer);
        let top = self.placed.iter().rev().find(is_hit)?;
        let mut lineage = std::iter::successors(Some(top), |it| Some(&self.placed[it.parent?]));
        lineage.find(|it| it.is_control).or(Some(top))
    }

    pub(crate) fn follow_pointer(&mut self) {
        self.attention.hovered = self.under_pointer().map(|it| it.id);
    }

    pub(crate) fn move_pointer(&mut self, scene: &Scene, assets: &Assets, place: Option<Vec2>) -> bool {
        let before = std::mem::replace(&mut self.pointer, place);
        if before != place {
            self.follow_pointer();
            self.drag(scene, assets, true);
            // In a menu, the mouse and the keyboard point at the same button.
            // One that opens under a mouse at rest keeps its first button.
            let is_in_menu = before.is_some() && self.focused_field(scene).is_none();
            let can_focus = |it: &&Placed| it.is_control && scene.get::<TextField>(it.object).is_none();
            if let Some(id) = self.under_pointer().filter(can_focus).map(|it| it.id) {
                self.attention.focused = self.attention.focused.map(|old| if is_in_menu { id } else { old });
            }
        }
        self.attention.hovered.is_some() || self.attention.pressed.is_some()
    }

    pub(crate) fn press_pointer(&mut self, scene: &Scene, assets: &Assets, key: &Key) -> bool {
        let under = self.under_pointer().cloned();
        if key.name == "mouse_left" {
            let control = under.as_ref().filter(|it| it.is_control);
            let is_field = control.is_some_and(|it| scene.get::<TextField>(it.object).is_some());
            // A click on a HUD's button must not take the arrow keys away from the game.
            if is_field
                || self.focused_field(scene).is_some()
                || control.is_some() && self.attention.focused.is_some()
            {
                self.attention.focused = control.map(|it| it.id);
            }
            self.attention.pressed = control.map(|it| it.id);
            self.drag(scene, assets, key.shift);
        }
        under.is_some()
    }

    pub(crate) fn release_pointer(&mut self, scene: &Scene) -> bool {
        let pressed = self.attention.pressed.take();
        if let Some(id) = pressed.filter(|_| pressed == self.attention.hovered) {
            self.click(scene, id);
        }
        pressed.is_some()
    }

    pub(crate) fn click(&mut self, scene: &Scene, id: ObjectId) {
        let has_click = |it| scene.get::<Button>(it).is_some() || scene.get::<CheckBox>(it).is_some();
        self.happenings.extend(scene.find(id).is_some_and(has_click).then_some(Happening::Click(id)));
    }

    fn drag(&mut self, scene: &Scene, assets: &Assets, extends_selection: bool) -> Option<()> {
        let (held, pointer) = (self.find(scene, self.attention.pressed?)?.clone(), self.pointer?);
        if let Some(slider) = scene.get::<Slider>(held.object) {
            let (left, right, _) = held.track();
            let share = ((pointer.x - left) / (right - left).max(1.0)).clamp(0.0, 1.0);
            self.slide(&held, slider, slider.min * (1.0 - share) + slider.max * share);
        }
        self.put_caret_at(&held, scene.get(held.object)?, pointer.x, extends_selection, assets);
        Some(())
    }

    /// With what the player has done that the scene does not show yet.
    pub(crate) fn value_of(&self, placed: &Placed, slider: &Slider) -> f32 {
        let waiting = self.happenings.iter().rev().find_map(|it| match it {
            Happening::Slide(id, value) if *id == placed.id => Some(*value),
            _ => None,
        });
        waiting.unwrap_or(slider.value)
    }

    pub(crate) fn slide(&mut self, placed: &Placed, slider: &Slider, value: f32) {
        let value = settled(slider, value);
        if value != self.value_of(placed, slider) {
            self.happenings.retain(|it| !matches!(it, Happening::Slide(id, _) if *id == placed.id));
            self.happenings.push(Happening::Slide(placed.id, value));
        }
    }
}
