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
                EventType::ButtonChanged(button, value, _) => press(button, value, input),
                EventType::AxisChanged(axis, value, _) => tilt(axis, value, input),
                EventType::Disconnected => unplug(input),
                _ => {}
            }
        }
    }
}

fn press(button: Button, value: f32, input: &mut Input) {
    BUTTONS.iter().filter(|it| it.0 == button).for_each(|(_, name)| input.set(name, value));
}

fn tilt(axis: Axis, value: f32, input: &mut Input) {
    for (_, [negative, positive]) in AXES.iter().filter(|it| it.0 == axis) {
        input.set(negative, -value);
        input.set(positive, value);
    }
}

fn unplug(input: &mut Input) {
    names().for_each(|name| input.set(name, 0.0));
}

fn names() -> impl Iterator<Item = &'static str> {
    BUTTONS.iter().map(|it| it.1).chain(AXES.iter().flat_map(|it| it.1))
}

#[cfg(test)]
mod tests {
    use diorama_project::{Control, with_built_in_actions};

    use super::*;

    #[test]
    fn buttons_and_sticks_drive_their_actions_until_the_pad_is_unplugged() {
        assert!(names().all(|name| Control::named(name).is_some()));
        let mut input = Input::new(with_built_in_actions(&Default::default()));
        let state = |input: &mut Input| {
            for raw in std::mem::take(&mut input.unrouted) {
                if let crate::input::Raw::Control(control, value) = raw {
                    input.pass(control, value, false);
                }
            }
            ["jump", "move_left", "move_right", "move_forward"].map(|it| input.action(it))
        };
        press(Button::South, 1.0, &mut input);
        tilt(Axis::LeftStickX, -0.75, &mut input);
        tilt(Axis::LeftStickY, 0.25, &mut input);
        assert_eq!(state(&mut input), [1.0, 0.75, 0.0, 0.25]);

        tilt(Axis::LeftStickX, 0.5, &mut input);
        input.release_keys();
        assert_eq!(state(&mut input), [1.0, 0.0, 0.5, 0.25]);
        input.set("w", 1.0);
        unplug(&mut input);
        assert_eq!(state(&mut input), [0.0, 0.0, 0.0, 1.0]);
    }
}
