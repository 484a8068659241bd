//! Every connected gamepad, as one.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::Input;

const BUTTONS: [(Button, &str); 16] = [
    (Button::South, "pad_south"),
    (Button::East, "pad_east"),
    (Button::West, "pad_west"),
    (Button::North, "pad_north"),
    (Button::DPadUp, "pad_up"),
    (Button::DPadDown, "pad_down"),
    (Button::DPadLeft, "pad_left"),
    (Button::DPadRight, "pad_right"),
    (Button::Start, "pad_start"),
    (Button::Select, "pad_select"),
    (Button::LeftTrigger, "pad_left_bumper"),
    (Button::RightTrigger, "pad_right_bumper"),
    (Button::LeftTrigger2, "pad_left_trigger"),
    (Button::RightTrigger2, "pad_right_trigger"),
    (Button::LeftThumb, "pad_left_stick"),
    (Button::RightThumb, "pad_right_stick"),
];

/// Each with its negative and its positive direction.
const AXES: [(Axis, [&str; 2]); 4] = [
    (Axis::LeftStickX, ["pad_left_stick_left", "pad_left_stick_right"]),
    (Axis::LeftStickY, ["pad_left_stick_down", "pad_left_stick_up"]),
    (Axis::RightStickX, ["pad_right_stick_left", "pad_right_stick_right"]),
    (Axis::RightStickY, ["pad_right_stick_down", "pad_right_stick_up"]),
];

/// Where the system offers no gamepads, it does nothing.
pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Gamepads {
        Gamepads(Gilrs::new().ok())
    }

    /// Passes on what has happened since the last call.
    pub fn poll(&mut self, input: &mut Input) {
        while let Some(event) = self.0.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonChanged(button, value, _) => {
                    BUTTONS.iter().filter(|it| it.0 == button).for_each(|(_, name)| input.set(name, value));
                }
                EventType::AxisChanged(axis, value, _) => {
                    for (_, [negative, positive]) in AXES.iter().filter(|it| it.0 == axis) {
                        input.set(negative, -value);
                        input.set(positive, value);
                    }
                }
                EventType::Disconnected => {
                    let names = BUTTONS.iter().map(|it| it.1).chain(AXES.iter().flat_map(|it| it.1));
                    names.for_each(|name| input.set(name, 0.0));
                }
                _ => {}
            }
        }
    }
}
