use std::collections::VecDeque;

use diorama_scene::Edit;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Changes, FileChange, Result, refuse};

/// The oldest steps of a document are forgotten past this size. The latest is kept however large it is.
pub const HISTORY_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// One undo step, kept as the text that the journal holds: so its size is exact, and reopening a long
/// history parses none of it. The text is four JSON values between tabs: label, edits, inverse, files.
#[derive(Clone)]
pub struct Step(pub(crate) Box<str>);

impl Step {
    pub fn new(changes: &Changes) -> Step {
        fn push(text: &mut Vec<u8>, value: &impl Serialize) {
            serde_json::to_writer(&mut *text, value).expect("edits are plain data");
            text.push(b'\t');
        }
        let mut text = Vec::with_capacity(512);
        push(&mut text, &changes.label);
        push(&mut text, &changes.edits);
        push(&mut text, &changes.inverses.iter().rev().collect::<Vec<_>>());
        push(&mut text, &changes.files);
        text.pop();
        Step(String::from_utf8(text).expect("JSON is UTF-8").into())
    }

    pub(crate) fn part<T: DeserializeOwned>(&self, index: usize) -> Result<T> {
        let text = self.0.split('\t').nth(index).unwrap_or_default();
        serde_json::from_str(text)
            .map_err(|error| refuse(format!("this step of the history is unreadable: {error}")))
    }

    pub fn label(&self) -> String {
        self.part(0).unwrap_or_default()
    }

    /// The edits that take the scene across this step in that direction.
    pub fn edits(&self, direction: Direction) -> Result<Vec<Edit>> {
        self.part(if direction == Direction::Redo { 1 } else { 2 })
    }

    /// The files that change across this step in that direction.
    pub fn files(&self, direction: Direction) -> Result<Vec<FileChange>> {
        let mut files: Vec<FileChange> = self.part(3)?;
        if direction == Direction::Undo {
            files.reverse();
            files.iter_mut().for_each(|file| std::mem::swap(&mut file.before, &mut file.after));
        }
        Ok(files)
    }
}

/// The steps of one document, and which of its states is the one on disk.
pub struct History {
    steps: VecDeque<Step>,
    position: usize,
    /// `None` once no state in the history equals the file.
    saved_position: Option<usize>,
    bytes: usize,
    capacity: usize,
}

impl Default for History {
    fn default() -> Self {
        History::with_capacity(HISTORY_BYTES)
    }
}

impl History {
    pub fn with_capacity(bytes: usize) -> History {
        History { steps: VecDeque::new(), position: 0, saved_position: Some(0), bytes: 0, capacity: bytes }
    }

    /// Oldest first; those from [`History::position`] on are undone.
    pub fn steps(&self) -> &VecDeque<Step> {
        &self.steps
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn saved_position(&self) -> Option<usize> {
        self.saved_position
    }

    pub fn is_saved(&self) -> bool {
        self.saved_position == Some(self.position)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Records that the file was replaced: by the current state, or by one that the history does not hold.
    pub fn set_saved(&mut self, is_current: bool) {
        self.saved_position = is_current.then_some(self.position);
    }

    /// Adds a step that has just been made, in place of any that were undone.
    pub fn push(&mut self, step: Step) {
        self.bytes -= self.steps.drain(self.position..).map(|undone| undone.0.len()).sum::<usize>();
        self.saved_position = self.saved_position.filter(|&saved| saved <= self.position);
        self.bytes += step.0.len();
        self.steps.push_back(step);
        while self.bytes > self.capacity && self.steps.len() > 1 {
            self.bytes -= self.steps.pop_front().map_or(0, |oldest| oldest.0.len());
            self.saved_position = self.saved_position.and_then(|saved| saved.checked_sub(1));
        }
        self.position = self.steps.len();
    }

    /// The step that undo or redo would cross.
    pub fn next(&self, direction: Direction) -> Option<&Step> {
        self.steps.get(if direction == Direction::Undo {
            self.position.checked_sub(1)?
        } else {
            self.position
        })
    }

    /// Records that [`History::next`] was crossed.
    pub fn cross(&mut self, direction: Direction) {
        match (direction, self.next(direction)) {
            (_, None) => {}
            (Direction::Undo, _) => self.position -= 1,
            (Direction::Redo, _) => self.position += 1,
        }
    }
}
