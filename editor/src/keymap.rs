//! Which keys run which action.

use std::collections::BTreeMap;

use egui::{Key, KeyboardShortcut, Modifiers};

use crate::{
    actions::{self, Action},
    language::tr,
};

pub struct Keymap {
    bindings: Vec<(KeyboardShortcut, &'static Action)>,
    /// Entries of the user's settings that have no effect, each with the reason.
    pub problems: Vec<String>,
}

/// Reads `Ctrl+Shift+Z`, in any letter case. Ctrl stands for Command on a Mac.
pub fn parse(text: &str) -> Option<KeyboardShortcut> {
    let mut names = text.split('+').map(str::trim);
    let key = names.next_back()?;
    let key = Key::ALL
        .iter()
        .copied()
        .find(|known| known.name().eq_ignore_ascii_case(key))
        .or(Key::from_name(key))?;
    let modifiers = names.try_fold(Modifiers::NONE, |all, name| match name.to_lowercase().as_str() {
        "ctrl" | "cmd" => Some(all | Modifiers::COMMAND),
        "shift" => Some(all | Modifiers::SHIFT),
        "alt" => Some(all | Modifiers::ALT),
        _ => None,
    })?;
    Some(KeyboardShortcut::new(modifiers, key))
}

/// What [`parse`] reads.
pub fn write(shortcut: KeyboardShortcut) -> String {
    let Modifiers { alt, shift, command, ctrl, .. } = shortcut.modifiers;
    let names =
        [(command || ctrl, "Ctrl+"), (alt, "Alt+"), (shift, "Shift+"), (true, shortcut.logical_key.name())];
    names.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name).collect()
}

/// The shortcut that an event is, if it is a key going down, and whether that is the key repeating.
pub fn pressed(event: &egui::Event) -> Option<(KeyboardShortcut, bool)> {
    let (modifiers, key, is_repeat) = match *event {
        egui::Event::Copy => (Modifiers::COMMAND, Key::C, false),
        egui::Event::Cut => (Modifiers::COMMAND, Key::X, false),
        egui::Event::Key { key, physical_key, pressed: true, repeat, modifiers } => {
            // Shift turns a digit into punctuation, and which depends on the layout.
            let digit = physical_key.filter(|key| key.name().parse::<u8>().is_ok() && modifiers.shift);
            (modifiers, digit.unwrap_or(key), repeat)
        }
        _ => return None,
    };
    Some((parse(&write(KeyboardShortcut::new(modifiers, key)))?, is_repeat))
}

impl Keymap {
    /// `changes` maps an action's id to its shortcuts, separated by commas.
    pub fn new(changes: &BTreeMap<String, String>) -> Keymap {
        let unknown = changes.keys().filter(|id| actions::all().all(|action| action.id != **id));
        let mut problems: Vec<String> =
            unknown.map(|id| tr!("keys: there is no action called {id}", id = id)).collect();
        let mut bindings = Vec::new();
        let read = |text: &str| -> Option<Vec<_>> {
            text.split(',').filter(|it| !it.trim().is_empty()).map(parse).collect()
        };
        for action in actions::all() {
            let chosen = changes.get(&action.id).and_then(|text| {
                let keys = read(text);
                if keys.is_none() {
                    problems.push(tr!(
                        "keys.{id}: {text} is not a shortcut such as Ctrl+Shift+Z",
                        id = &action.id,
                        text = text
                    ));
                }
                keys
            });
            bindings.extend(
                chosen.or_else(|| read(action.keys)).into_iter().flatten().map(|keys| (keys, action)),
            );
        }
        // On a clash, the key goes to the action that the user gave it to.
        bindings.sort_by_key(|(_, action)| !changes.contains_key(&action.id));
        Keymap { bindings, problems }
    }

    pub fn actions(&self, keys: KeyboardShortcut) -> impl Iterator<Item = &'static Action> {
        self.bindings.iter().filter(move |(known, _)| *known == keys).map(|(_, action)| *action)
    }

    fn shortcuts(&self, id: &str) -> impl Iterator<Item = KeyboardShortcut> {
        self.bindings.iter().filter(move |(_, action)| action.id == id).map(|(keys, _)| *keys)
    }

    /// The action's shortcuts as people write them.
    pub fn labels(&self, id: &str) -> Vec<String> {
        let symbols = [
            ("OpenBracket", "["),
            ("CloseBracket", "]"),
            ("Comma", ","),
            ("Backtick", "`"),
            ("Minus", "-"),
            ("Equals", "="),
        ];
        let plain =
            |text: String| symbols.iter().fold(text, |text, (name, symbol)| text.replace(name, symbol));
        self.shortcuts(id).map(write).map(plain).collect()
    }

    /// The action's first shortcut as menus show it; empty if it has none.
    pub fn label(&self, id: &str) -> String {
        let text = self.labels(id).into_iter().next().unwrap_or_default();
        if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd") } else { text }
    }

    /// Another action that has one of this one's shortcuts.
    pub fn clash(&self, id: &str) -> Option<&'static Action> {
        self.shortcuts(id).flat_map(|keys| self.actions(keys)).find(|other| other.id != id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_shortcuts_can_all_be_read_and_none_clash() {
        let keymap = Keymap::new(&BTreeMap::new());
        for action in actions::all() {
            assert_eq!(keymap.label(&action.id).is_empty(), action.keys.is_empty(), "{}", action.id);
            assert!(keymap.clash(&action.id).is_none(), "{}", action.id);
            assert_eq!(actions::all().filter(|other| other.id == action.id).count(), 1, "{}", action.id);
        }
    }

    #[test]
    fn a_changed_key_wins_a_clash_and_a_wrong_one_keeps_the_usual() {
        let changes = [("delete", " ctrl + s "), ("undo", "Hyper+Z"), ("redo", ""), ("dance", "D")];
        let keymap = Keymap::new(&changes.map(|(id, keys)| (id.into(), keys.into())).into());
        assert_eq!(keymap.actions(parse("Ctrl+S").unwrap()).next().unwrap().id, "delete");
        assert_eq!(keymap.clash("delete").unwrap().id, "save");
        assert_eq!((keymap.label("undo").ends_with("+Z"), keymap.label("redo")), (true, String::new()));
        assert_eq!(keymap.problems.len(), 2);
    }
}
