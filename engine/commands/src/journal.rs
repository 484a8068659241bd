//! The append-only record of one document's history, from which a dead process's edits come back.
//!
//! After a header line, each line is a CRC-32, a word and its text. `docs/formats.md` lists them.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::mpsc::{SyncSender, sync_channel},
    time::Duration,
};

use diorama_project::{FileError, write_atomically};
use diorama_scene::Edit;

use crate::{Direction, FileChange, History, Result, Step, refuse};

const HEADER: &[u8] = b"diorama-journal 1\n";
/// An entry reaches the system before its edit is answered, and the disk about this much later.
const SYNC_DELAY: Duration = Duration::from_secs(1);

pub enum Entry<'a> {
    Step(&'a Step),
    Cross(Direction),
    /// The files of the step just made or crossed have all been written.
    FilesWritten,
    /// The scene is about to be saved as the text with this hash.
    Saving(u64),
    /// The scene now equals the text with this hash, plus these edits.
    Base(u64, &'a [Edit]),
}

impl Entry<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(b"00000000 ");
        let written = match self {
            Entry::Step(step) => write!(out, "step {}", step.0),
            Entry::Cross(Direction::Undo) => write!(out, "undo "),
            Entry::Cross(Direction::Redo) => write!(out, "redo "),
            Entry::FilesWritten => write!(out, "written "),
            Entry::Saving(hash) => write!(out, "saving {hash:016x}"),
            Entry::Base(hash, edits) => {
                write!(out, "base {hash:016x}").and_then(|()| Ok(serde_json::to_writer(&mut *out, edits)?))
            }
        };
        let checksum = crc32fast::hash(&out[start + 9..]);
        written
            .and(write!(&mut out[start..start + 8], "{checksum:08x}"))
            .expect("writing to memory succeeds");
        out.push(b'\n');
    }
}

/// What a journal says of its document.
pub struct Replay {
    pub history: History,
    /// The hash of the text that `unsaved` applies to.
    pub base: u64,
    /// The edits of each step, undo and redo since then.
    pub unsaved: Vec<Vec<Edit>>,
    /// Files that the last step may not have got to write.
    pub unwritten: Vec<FileChange>,
    /// Whether entries were dropped other than a torn last one, which lacks its line end.
    pub is_damaged: bool,
    length: u64,
}

impl Replay {
    /// Reads the journal at `path`, if there is one. `on_disk` is the hash of the document's file, which
    /// tells whether a save that was under way took place.
    pub fn read(path: &Path, on_disk: Option<u64>) -> Result<Option<Replay>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| FileError::io(path, "read it", &error))?,
        };
        if !bytes.starts_with(HEADER) {
            return Err(refuse("it is damaged, or a newer Diorama wrote it"));
        }
        let (entries, length) = whole_entries(&bytes);
        let hash_in = |text: &str| u64::from_str_radix(text.get(..16)?, 16).ok();
        let is_base =
            |&(word, text): &(&str, &str)| word == "base" || word == "saving" && hash_in(text) == on_disk;
        let base_index = entries.iter().rposition(is_base).ok_or_else(|| refuse("it is damaged"))?;

        let mut replay = Replay {
            history: History::default(),
            base: hash_in(entries[base_index].1).unwrap_or_default(),
            unsaved: Vec::new(),
            unwritten: Vec::new(),
            is_damaged: bytes[length..].contains(&b'\n'),
            length: length as u64,
        };
        for (index, &(word, text)) in entries.iter().enumerate() {
            if index == base_index {
                let edits = if word == "base" { text.get(16..).unwrap_or_default() } else { "[]" };
                let edits: Vec<Edit> = serde_json::from_str(edits).map_err(refuse)?;
                replay.history.set_saved(edits.is_empty());
                replay.unsaved.extend(Some(edits).filter(|edits| !edits.is_empty()));
            } else if matches!(word, "step" | "undo" | "redo") {
                replay.follow(word, text, index > base_index, index + 1 == entries.len())?;
            }
        }
        Ok(Some(replay))
    }

    fn follow(&mut self, word: &str, text: &str, is_unsaved: bool, is_last: bool) -> Result<()> {
        let direction = if word == "undo" { Direction::Undo } else { Direction::Redo };
        let made = (word == "step").then(|| Step(text.into()));
        let step = made.as_ref().or(self.history.next(direction)).ok_or_else(|| refuse("it is damaged"))?;
        if is_unsaved {
            self.unsaved.push(step.edits(direction)?);
        }
        if is_last {
            self.unwritten = step.files(direction)?;
        }
        match made {
            Some(step) => self.history.push(step),
            None => self.history.cross(direction),
        }
        Ok(())
    }
}

/// Each entry's word and text up to the first that is torn or damaged, and the offset of that one.
fn whole_entries(bytes: &[u8]) -> (Vec<(&str, &str)>, usize) {
    fn parse(line: &[u8]) -> Option<(&str, &str)> {
        let (checksum, entry) = str::from_utf8(line).ok()?.split_once(' ')?;
        entry
            .split_once(' ')
            .filter(|_| u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(entry.as_bytes())))
    }
    let (mut entries, mut start) = (Vec::new(), HEADER.len());
    while let Some(length) = memchr::memchr(b'\n', &bytes[start..]) {
        let Some(entry) = parse(&bytes[start..start + length]) else { break };
        entries.push(entry);
        start += length + 1;
    }
    (entries, start)
}

/// A journal open for appending. Only the holder of the project's lock may have one.
pub struct Journal {
    path: PathBuf,
    file: File,
    length: u64,
    /// Whether bytes past `length` still have to be cut off.
    has_tail: bool,
    sync_soon: SyncSender<()>,
}

impl Journal {
    /// Replaces any journal at `path` by one that holds `history`, and `base` as the current state.
    pub fn create(path: &Path, history: &History, base: &Entry<'_>) -> Result<Journal> {
        let bytes = Self::bytes(history, base);
        write_atomically(path, &bytes)?;
        Self::open(path, bytes.len() as u64)
    }

    /// The file that [`Journal::create`] writes.
    pub fn bytes(history: &History, base: &Entry<'_>) -> Vec<u8> {
        let mut bytes = HEADER.to_vec();
        history.steps().iter().for_each(|step| Entry::Step(step).write(&mut bytes));
        (history.position()..history.steps().len())
            .for_each(|_| Entry::Cross(Direction::Undo).write(&mut bytes));
        base.write(&mut bytes);
        bytes
    }

    /// Continues after the last whole entry that `replay` found.
    pub fn resume(path: &Path, replay: &Replay) -> Result<Journal> {
        Self::open(path, replay.length)
    }

    fn open(path: &Path, length: u64) -> Result<Journal> {
        let failed = |error| FileError::io(path, "open the journal", &error);
        let file = OpenOptions::new().write(true).open(path).map_err(failed)?;
        let (sync_soon, requests) = sync_channel(1);
        let to_sync = file.try_clone().map_err(failed)?;
        std::thread::spawn(move || {
            for () in requests {
                std::thread::sleep(SYNC_DELAY);
                to_sync.sync_data().ok();
            }
        });
        Ok(Journal { path: path.to_owned(), file, length, has_tail: true, sync_soon })
    }

    pub fn size(&self) -> u64 {
        self.length
    }

    /// Once this returns, the entry survives the death of the process. After an error it is not in the journal.
    pub fn append(&mut self, entry: &Entry<'_>) -> Result<()> {
        let mut bytes = Vec::with_capacity(1024);
        entry.write(&mut bytes);
        if let Err(error) = self.cut_tail().and_then(|()| self.file.write_all(&bytes)) {
            self.take_back(self.length);
            return Err(FileError::io(&self.path, "record the edit", &error).into());
        }
        self.length += bytes.len() as u64;
        self.sync_soon.try_send(()).ok();
        Ok(())
    }

    /// Drops what was appended since [`Journal::size`] was `size`.
    pub fn take_back(&mut self, size: u64) {
        (self.length, self.has_tail) = (size, true);
        // If this fails, the next append tries again.
        self.cut_tail().ok();
    }

    fn cut_tail(&mut self) -> io::Result<()> {
        if self.has_tail {
            self.file.set_len(self.length)?;
            self.file.seek(SeekFrom::Start(self.length))?;
            self.has_tail = false;
        }
        Ok(())
    }
}
