//! Hands keys to the editor one a frame, so that a quick hand on a slow frame loses none: each key may change
//! what the next one means, as G does for the X and the digits after it.

use egui::{Event, Key, RawInput};

#[derive(Default)]
pub struct KeyQueue(Vec<Event>);

impl KeyQueue {
    /// A text field takes any number at once, up to one that may end its turn.
    pub fn pace(&mut self, egui: &egui::Context, input: &mut RawInput) {
        input.events.splice(..0, self.0.drain(..));
        let is_typing = egui.text_edit_focused();
        let presses = input.events.iter().enumerate().filter_map(|(index, event)| match event {
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                let is_text = !modifiers.command && !matches!(key, Key::Enter | Key::Escape | Key::Tab);
                Some((index, *modifiers, is_text))
            }
            Event::Copy | Event::Cut | Event::Paste(_) => Some((index, input.modifiers, true)),
            _ => None,
        });
        let next_two: Vec<_> = presses.skip_while(|(.., is_text)| is_typing && *is_text).take(2).collect();
        if let [(_, modifiers, _), (second, ..)] = next_two[..] {
            (self.0, input.modifiers) = (input.events.split_off(second), modifiers);
            egui.request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::Modifiers;

    use super::*;

    #[test]
    fn keys_of_one_frame_arrive_in_order_each_with_its_text() {
        let typed = |key: Key| {
            let press = Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers: Modifiers::NONE,
            };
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
