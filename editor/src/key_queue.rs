//! Hands keys to the editor one a frame, so that a quick hand on a slow frame loses none: each key may change
//! what the next one means, as G does for the X and the digits after it.

use egui::{Event, RawInput};

#[derive(Default)]
pub struct KeyQueue(Vec<Event>);

impl KeyQueue {
    /// Text fields take any number of keys at once.
    pub fn pace(&mut self, egui: &egui::Context, input: &mut RawInput) {
        input.events.splice(..0, self.0.drain(..));
        let presses = input.events.iter().enumerate().filter_map(|(index, event)| match event {
            Event::Key { pressed: true, repeat: false, modifiers, .. } => Some((index, *modifiers)),
            Event::Copy | Event::Cut | Event::Paste(_) => Some((index, input.modifiers)),
            _ => None,
        });
        if let ([(_, modifiers), (second, _)], false) = (&presses.take(2).collect::<Vec<_>>()[..], egui.text_edit_focused()) {
            (self.0, input.modifiers) = (input.events.split_off(*second), *modifiers);
            egui.request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{Key, Modifiers};

    use super::*;

    #[test]
    fn keys_of_one_frame_arrive_in_order_each_with_its_text() {
        let typed = |key: Key| {
            let press = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
            vec![press, Event::Text(key.name().into())]
        };
        let (mut queue, keys) = (KeyQueue::default(), [Key::G, Key::X, Key::Num4]);
        let mut input = RawInput { events: keys.map(typed).concat(), ..Default::default() };
        for key in keys {
            queue.pace(&egui::Context::default(), &mut input);
            assert_eq!(std::mem::take(&mut input.events), typed(key));
        }
    }
}
