//! A bounded log of events that people should know about, kept as JSON Lines.

pub mod profile;

use std::{
    collections::VecDeque,
    fs::{self, OpenOptions},
    io::Write,
    path::PathBuf,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many different events the log keeps.
pub const CAPACITY: usize = 1000;
const MAX_MESSAGE_BYTES: usize = 4096;
/// Past this size the file is written anew from the events that are kept.
const MAX_FILE_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub level: Level,
    /// The module and what happened there, such as `assets.broken_model`. Programs may match on it.
    pub code: String,
    pub message: String,
    /// The project's file that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The id of the object that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// When it last happened.
    pub time: jiff::Timestamp,
    /// How many times it happened.
    pub count: u64,
}

impl Event {
    pub fn new(level: Level, code: &str, message: impl ToString) -> Event {
        let mut message = message.to_string();
        message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
        Event {
            level,
            code: code.into(),
            message,
            file: None,
            object: None,
            time: jiff::Timestamp::now(),
            count: 1,
        }
    }

    pub fn in_file(self, file: &str) -> Event {
        Event { file: Some(file.to_owned()), ..self }
    }

    pub fn on_object(self, id: impl ToString) -> Event {
        Event { object: Some(id.to_string()), ..self }
    }

    fn repeats(&self, other: &Event) -> bool {
        (&self.code, &self.message, &self.file, &self.object)
            == (&other.code, &other.message, &other.file, &other.object)
    }

    fn line(&self) -> String {
        serde_json::to_string(self).expect("an event is plain data") + "\n"
    }
}

/// The latest events, oldest first. A repeat moves its event to the end and counts it.
#[derive(Default)]
pub struct Log {
    events: VecDeque<Event>,
    file: Option<PathBuf>,
    unseen: usize,
}

impl Log {
    /// Continues the log in `file`. Lines that cannot be read are skipped: a log never stops the work.
    pub fn open(file: PathBuf) -> Log {
        let mut log = Log::default();
        for line in fs::read(&file).unwrap_or_default().split(|&byte| byte == b'\n') {
            if let Ok(event) = serde_json::from_slice(line) {
                log.remember(event);
            }
        }
        Log { file: Some(file), ..log }
    }

    pub fn push(&mut self, event: Event) {
        let line = event.line();
        self.remember(event);
        self.unseen = (self.unseen + 1).min(self.events.len());
        // With a full or read-only disk the event is still shown; only its record is lost.
        self.append(&line).ok();
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> + ExactSizeIterator {
        self.events.iter()
    }

    /// The events pushed since this was last called, for showing each once.
    pub fn take_unseen(&mut self) -> Vec<Event> {
        self.events.range(self.events.len() - std::mem::take(&mut self.unseen)..).cloned().collect()
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.unseen = 0;
        self.file.as_ref().map(fs::remove_file);
    }

    fn remember(&mut self, mut event: Event) {
        if let Some(index) = self.events.iter().rposition(|earlier| earlier.repeats(&event)) {
            self.unseen -= usize::from(index >= self.events.len() - self.unseen);
            event.count += self.events.remove(index).map_or(0, |earlier| earlier.count);
        } else if self.events.len() == CAPACITY {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    fn append(&self, line: &str) -> std::io::Result<()> {
        let Some(path) = &self.file else { return Ok(()) };
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        if file.metadata()?.len() < MAX_FILE_BYTES {
            return file.write_all(line.as_bytes());
        }
        fs::write(path, self.events.iter().map(Event::line).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_counted_and_survive_reopening() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("logs/events.jsonl");
        let mut log = Log::open(file.clone());
        for message in ["again", "once", "again"] {
            log.push(Event::new(Level::Warning, "test.event", message));
        }
        assert_eq!(log.take_unseen().len(), 2);
        assert!(log.take_unseen().is_empty());

        let counts: Vec<_> =
            Log::open(file).events().map(|event| (event.message.clone(), event.count)).collect();
        assert_eq!(counts, [("once".to_owned(), 1), ("again".to_owned(), 2)]);
    }

    #[test]
    fn only_the_latest_events_are_kept() {
        let mut log = Log::default();
        (0..CAPACITY + 5).for_each(|number| log.push(Event::new(Level::Info, "test.event", number)));
        assert_eq!(log.events().len(), CAPACITY);
        assert_eq!(log.events().next().unwrap().message, "5");
    }
}
