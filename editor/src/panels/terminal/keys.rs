//! Gives the keyboard to the program, all but the one shortcut that leaves it.

use diorama_terminal::input::{self, Held, Key};
use egui::{Event, Modifiers, Response, Ui};

use super::tab::Tab;
use crate::{keymap, session::Context};

pub fn held(modifiers: Modifiers) -> Held {
    Held { shift: modifiers.shift, alt: modifiers.alt, ctrl: modifiers.ctrl }
}

/// Letters arrive as text, unless Ctrl is held.
fn key_of(key: egui::Key, modifiers: Modifiers) -> Option<Key> {
    use egui::Key as Named;
    Some(match key {
        Named::Enter => Key::Enter,
        Named::Tab => Key::Tab,
        Named::Backspace => Key::Backspace,
        Named::Escape => Key::Escape,
        Named::ArrowUp => Key::Up,
        Named::ArrowDown => Key::Down,
        Named::ArrowRight => Key::Right,
        Named::ArrowLeft => Key::Left,
        Named::Home => Key::Home,
        Named::End => Key::End,
        Named::Insert => Key::Insert,
        Named::Delete => Key::Delete,
        Named::PageUp => Key::PageUp,
        Named::PageDown => Key::PageDown,
        Named::Space if modifiers.ctrl => Key::Letter(' '),
        Named::Minus if modifiers.ctrl => Key::Letter('-'),
        _ => match key.name().strip_prefix('F').and_then(|number| number.parse().ok()) {
            Some(number) => Key::Function(number),
            None => Key::Letter(key.symbol_or_name().parse().ok().filter(|_| modifiers.ctrl)?),
        },
    })
}

pub fn take(ui: &Ui, cx: &Context<'_>, tab: &mut Tab, area: &Response) {
    let is_keyboard = |event: &mut Event| {
        matches!(
            event,
            Event::Key { .. } | Event::Text(_) | Event::Ime(_) | Event::Copy | Event::Cut | Event::Paste(_)
        )
    };
    let (events, now) =
        ui.input_mut(|input| (input.events.extract_if(.., is_keyboard).collect::<Vec<_>>(), input.modifiers));
    let (mut bytes, ctrl) = (Vec::new(), Held { ctrl: true, ..Held::default() });
    for event in events {
        let action = keymap::pressed(&event).and_then(|(keys, _)| cx.preferences.keymap.actions(keys).next());
        if action.is_some_and(|action| action.id == "terminal") {
            area.surrender_focus();
            break;
        }
        // egui reports Ctrl+C and Ctrl+Shift+C alike, so Shift as it is now tells them apart.
        if event == Event::Copy && (now.shift || now.mac_cmd) {
            tab.selected_text().into_iter().for_each(|text| ui.copy_text(text));
            continue;
        }
        // With no text to paste, egui keeps quiet about Ctrl+V until the V comes up.
        let is_lost_ctrl_v = match event {
            Event::Paste(_) | Event::Key { key: egui::Key::V, pressed: true, .. } => {
                tab.is_v_down = true;
                false
            }
            Event::Key { key: egui::Key::V, modifiers, .. } => {
                !std::mem::take(&mut tab.is_v_down) && !modifiers.shift && !cfg!(target_os = "macos")
            }
            _ => false,
        };
        let mut emulator = tab.terminal.emulator();
        let (screen, page) = (emulator.screen(), usize::from(emulator.size().rows));
        bytes.extend(match event {
            _ if is_lost_ctrl_v => input::key(screen, Key::Letter('v'), ctrl),
            Event::Key {
                key: key @ (egui::Key::PageUp | egui::Key::PageDown),
                pressed: true,
                modifiers,
                ..
            } if modifiers.shift_only() => {
                let top = emulator.top_line();
                emulator.scroll_to(if key == egui::Key::PageUp {
                    top.saturating_sub(page)
                } else {
                    top + page
                });
                continue;
            }
            Event::Key { key, pressed: true, modifiers, .. } => {
                key_of(key, modifiers).map(|key| input::key(screen, key, held(modifiers))).unwrap_or_default()
            }
            Event::Text(text) | Event::Ime(egui::ImeEvent::Commit(text)) => {
                let alt = Held { alt: now.alt && text.is_ascii(), ..Held::default() };
                text.chars().flat_map(|letter| input::key(screen, Key::Letter(letter), alt)).collect()
            }
            Event::Copy => input::key(screen, Key::Letter('c'), ctrl),
            Event::Cut => input::key(screen, Key::Letter('x'), ctrl),
            Event::Paste(_) if now.ctrl && !now.shift => input::key(screen, Key::Letter('v'), ctrl),
            Event::Paste(text) => input::paste(screen, &text),
            _ => continue,
        });
    }
    if !bytes.is_empty() {
        tab.terminal.emulator().scroll_to(usize::MAX);
        tab.terminal.send(bytes);
        (tab.selection, tab.has_been_typed_in) = (None, true);
    }
}
