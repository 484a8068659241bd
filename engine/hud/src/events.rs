//! What goes into an interface, and what comes out of it.

use diorama_scene::ObjectId;
use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// In pixels from the top left. `None` while the mouse is captured, or over something in front.
    Pointer(Option<Vec2>),
    /// A notch of the wheel is a press and a release.
    Press(Key),
    Release(&'static str),
    Text(String),
}

/// A key, a button or a direction of a stick, by the name that `project.json` has for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Key {
    pub name: &'static str,
    /// It was already down.
    pub is_repeat: bool,
    pub shift: bool,
    pub control: bool,
}

impl Key {
    pub fn is_of_mouse(&self) -> bool {
        self.name.starts_with("mouse_") || self.name.starts_with("wheel_")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attention {
    /// The control under the mouse, or else the widget.
    pub hovered: Option<ObjectId>,
    /// The control on which the held mouse button went down.
    pub pressed: Option<ObjectId>,
    pub focused: Option<ObjectId>,
}

/// Recordings hold these, so a replay needs no layout and survives a change of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Hover(Option<ObjectId>),
    Press(Option<ObjectId>),
    Focus(Option<ObjectId>),
    Click(ObjectId),
    /// A slider's new value.
    Slide(ObjectId, f32),
    /// A text field's new text.
    Type(ObjectId, String),
    /// Enter, in a text field.
    Submit(ObjectId),
}

impl Attention {
    /// What turns `known` into this.
    pub fn since(self, known: Attention) -> impl Iterator<Item = Happening> {
        [
            (self.hovered != known.hovered).then_some(Happening::Hover(self.hovered)),
            (self.pressed != known.pressed).then_some(Happening::Press(self.pressed)),
            (self.focused != known.focused).then_some(Happening::Focus(self.focused)),
        ]
        .into_iter()
        .flatten()
    }

    pub fn follow(&mut self, happening: &Happening) {
        match *happening {
            Happening::Hover(widget) => self.hovered = widget,
            Happening::Press(widget) => self.pressed = widget,
            Happening::Focus(widget) => self.focused = widget,
            _ => {}
        }
    }
}
