use std::collections::HashSet;

use diorama_diagnostics::{Event, Level};

/// Between two readings.
const MAX_WAITING: usize = 200;
const MAX_REMEMBERED: usize = 1000;

/// A page's console and its errors, on their way to the diagnostics.
#[derive(Default)]
pub(crate) struct Messages {
    waiting: Vec<Event>,
    errors: HashSet<String>,
}

impl Messages {
    pub fn print(&mut self, level: Level, text: &str, page: &str) {
        if self.waiting.len() < MAX_WAITING {
            self.waiting.push(Event::new(level, "page.console", text).in_file(page));
        }
    }

    /// Each is told once, though an animation frame may repeat it sixty times a second.
    pub fn error(&mut self, file: &str, line: Option<u32>, text: &str) {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let event = Event::new(Level::Error, "page.error", format!("{file}{line}: {text}")).in_file(file);
        if self.errors.len() < MAX_REMEMBERED && self.errors.insert(event.message.clone()) {
            self.waiting.push(event);
        }
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.waiting)
    }
}
