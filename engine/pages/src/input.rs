use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Recordings hold these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// The mouse is this many pixels from the page's top left, or on something else.
    Point(Option<Vec2>),
    /// 0 is the left button, 1 the middle and 2 the right.
    Button {
        button: u8,
        is_down: bool,
    },
    /// In notches, to the right and down.
    Wheel(Vec2),
    /// `name` is as in `KeyboardEvent.key`.
    Key {
        name: String,
        is_down: bool,
        shift: bool,
        control: bool,
    },
    Text(String),
    /// Something else has taken the focus.
    Blur,
}

/// The web's names for keys, where a capital letter is not enough. A gamepad stands in for the keys of a menu.
const KEYS: [(&str, &str); 19] = [
    ("up", "ArrowUp"),
    ("down", "ArrowDown"),
    ("left", "ArrowLeft"),
    ("right", "ArrowRight"),
    ("space", " "),
    ("page_up", "PageUp"),
    ("page_down", "PageDown"),
    ("minus", "-"),
    ("equals", "="),
    ("comma", ","),
    ("period", "."),
    ("slash", "/"),
    ("semicolon", ";"),
    ("pad_up", "ArrowUp"),
    ("pad_down", "ArrowDown"),
    ("pad_left", "ArrowLeft"),
    ("pad_right", "ArrowRight"),
    ("pad_south", "Enter"),
    ("pad_east", "Escape"),
];

impl Input {
    /// What a page hears of a key or a button, by the name that `project.json` has for it.
    pub fn of_control(name: &str, is_down: bool, shift: bool, control: bool) -> Option<Input> {
        let key = |name: String| Some(Input::Key { name, is_down, shift, control });
        match name {
            "mouse_left" => Some(Input::Button { button: 0, is_down }),
            "mouse_middle" => Some(Input::Button { button: 1, is_down }),
            "mouse_right" => Some(Input::Button { button: 2, is_down }),
            "wheel_up" => is_down.then_some(Input::Wheel(Vec2::NEG_Y)),
            "wheel_down" => is_down.then_some(Input::Wheel(Vec2::Y)),
            _ if let Some((_, known)) = KEYS.iter().find(|it| it.0 == name) => key((*known).into()),
            _ if name.starts_with("pad_") => None,
            _ if name.len() == 1 && !shift => key(name.into()),
            _ => key(name.get(..1)?.to_uppercase() + &name[1..]),
        }
    }

    /// Whether it works the element that has the focus, and so is nothing to the game.
    pub fn works_focus(&self, is_typing: bool) -> bool {
        match self {
            Input::Key { name, .. } if is_typing => !(name.len() > 1 && name.starts_with('F')),
            Input::Key { name, .. } => matches!(name.as_str(), "Tab" | "Enter" | " " | "Escape"),
            _ => is_typing,
        }
    }
}
