//! Named actions, and the keys and buttons that they can be bound to.

use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

/// Keys are named by their place on a US keyboard, so that WASD is the same four keys on every layout.
const CONTROLS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 \
    up down left right space enter escape tab backspace delete insert home end page_up page_down \
    shift control alt minus equals comma period slash semicolon \
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 mouse_left mouse_right mouse_middle wheel_up wheel_down \
    pad_south pad_east pad_west pad_north pad_up pad_down pad_left pad_right pad_start pad_select \
    pad_left_bumper pad_right_bumper pad_left_trigger pad_right_trigger pad_left_stick pad_right_stick \
    pad_left_stick_up pad_left_stick_down pad_left_stick_left pad_left_stick_right \
    pad_right_stick_up pad_right_stick_down pad_right_stick_left pad_right_stick_right";

/// The actions that the ready players use, which every project has unless it binds them otherwise.
const BUILT_IN: [(&str, &str); 12] = [
    ("move_forward", "w up pad_left_stick_up"),
    ("move_back", "s down pad_left_stick_down"),
    ("move_left", "a left pad_left_stick_left"),
    ("move_right", "d right pad_left_stick_right"),
    ("jump", "space pad_south"),
    ("run", "shift pad_left_stick"),
    ("look_up", "pad_right_stick_up"),
    ("look_down", "pad_right_stick_down"),
    ("look_left", "pad_right_stick_left"),
    ("look_right", "pad_right_stick_right"),
    ("zoom_in", "wheel_up pad_right_bumper"),
    ("zoom_out", "wheel_down pad_left_bumper"),
];

/// A key, a button, or one direction of a stick or the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Control(&'static str);

/// The controls of each action.
pub type Bindings = BTreeMap<String, Vec<Control>>;

impl Control {
    pub fn named(name: &str) -> Option<Control> {
        CONTROLS.split(' ').find(|known| *known == name).map(Control)
    }

    pub fn name(self) -> &'static str {
        self.0
    }
}

/// A project's own actions over the built-in ones.
pub fn with_built_in_actions(own: &Bindings) -> Bindings {
    let controls = |names: &str| names.split(' ').filter_map(Control::named).collect();
    BUILT_IN
        .into_iter()
        .map(|(action, names)| (action.to_owned(), controls(names)))
        .chain(own.clone())
        .collect()
}

impl<'de> Deserialize<'de> for Control {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Control::named(&name)
            .ok_or_else(|| serde::de::Error::custom(format!("there is no key or button \"{name}\"")))
    }
}

impl JsonSchema for Control {
    fn schema_name() -> Cow<'static, str> {
        "Control".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": CONTROLS.split(' ').collect::<Vec<_>>() })
    }
}
