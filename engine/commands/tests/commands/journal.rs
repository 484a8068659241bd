use std::{fs, path::PathBuf};

use diorama_commands::{Direction, Entry, FileChange, History, Journal, Replay, Step, Transaction};
use tempfile::TempDir;

use crate::support::{add, apply_all, empty_scene, ids, insert};

const EMPTY: u64 = 1;
const SAVED: u64 = 2;

/// A journal that starts from an empty scene.
struct Fixture {
    journal: Journal,
    path: PathBuf,
    _folder: TempDir,
}

impl Fixture {
    fn new() -> Fixture {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("journals/main");
        let journal = Journal::create(&path, &History::default(), &Entry::Base(EMPTY, &[])).unwrap();
        Fixture { journal, path, _folder: folder }
    }

    /// Returns the journal's size afterwards.
    fn record(&mut self, what: &str) -> usize {
        let appended = match what {
            "undo" => self.journal.append(&Entry::Cross(Direction::Undo)),
            "redo" => self.journal.append(&Entry::Cross(Direction::Redo)),
            "save" => self.journal.append(&Entry::Saving(SAVED)),
            id => self.journal.append(&Entry::Step(&add(&mut empty_scene(), id))),
        };
        appended.unwrap();
        self.journal.size() as usize
    }

    fn replay(&self, on_disk: u64) -> Replay {
        Replay::read(&self.path, Some(on_disk)).unwrap().unwrap()
    }
}

/// The ids of the objects that the unsaved edits add, run together.
fn recovered(replay: &Replay) -> String {
    let mut scene = empty_scene();
    apply_all(&mut scene, replay.unsaved.iter().flatten());
    ids(&scene).concat()
}

/// Records a few entries. Gives where each ends, with the objects that the scene then holds.
fn record_some(fixture: &mut Fixture) -> Vec<(usize, &'static str)> {
    let start = (fixture.journal.size() as usize, "");
    let entries = [("a", "a"), ("b", "ab"), ("undo", "a"), ("redo", "ab"), ("undo", "a"), ("c", "ac")];
    [start].into_iter().chain(entries.map(|(what, objects)| (fixture.record(what), objects))).collect()
}

#[test]
fn a_journal_cut_at_any_byte_gives_every_whole_entry() {
    let mut fixture = Fixture::new();
    let ends = record_some(&mut fixture);
    let bytes = fs::read(&fixture.path).unwrap();
    for cut in 0..=bytes.len() {
        fs::write(&fixture.path, &bytes[..cut]).unwrap();
        let Some((_, expected)) = ends.iter().rfind(|(end, _)| *end <= cut) else {
            assert!(Replay::read(&fixture.path, Some(EMPTY)).is_err(), "cut at {cut}");
            continue;
        };
        let replay = fixture.replay(EMPTY);
        assert_eq!((&*recovered(&replay), replay.is_damaged), (*expected, false), "cut at {cut}");
    }
}

#[test]
fn damage_to_any_byte_is_reported_and_nothing_after_it_is_applied() {
    let mut fixture = Fixture::new();
    let ends = record_some(&mut fixture);
    let bytes = fs::read(&fixture.path).unwrap();
    // Without its very last byte, the line end, an entry cannot be told from a torn one.
    for place in ends[0].0..bytes.len() - 1 {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 5);
        fs::write(&fixture.path, damaged).unwrap();
        let (replay, (_, expected)) =
            (fixture.replay(EMPTY), ends.iter().rfind(|(end, _)| *end <= place).unwrap());
        assert_eq!((&*recovered(&replay), replay.is_damaged), (*expected, true), "byte {place}");
    }
}

#[test]
fn resuming_writes_over_a_torn_entry() {
    let mut fixture = Fixture::new();
    fixture.record("a");
    let end = fixture.record("longer");
    fs::write(&fixture.path, &fs::read(&fixture.path).unwrap()[..end - 1]).unwrap();
    fixture.journal = Journal::resume(&fixture.path, &fixture.replay(EMPTY)).unwrap();
    let end = fixture.record("b");
    assert_eq!(
        (recovered(&fixture.replay(EMPTY)), fs::read(&fixture.path).unwrap().len()),
        ("ab".into(), end)
    );
}

#[test]
fn the_file_on_disk_tells_whether_a_save_took_place() {
    let mut fixture = Fixture::new();
    for what in ["a", "save", "b"] {
        fixture.record(what);
    }
    for (on_disk, unsaved, saved_position) in [(SAVED, "b", 1), (EMPTY, "ab", 0)] {
        let replay = fixture.replay(on_disk);
        assert_eq!((replay.base, &*recovered(&replay)), (on_disk, unsaved));
        assert_eq!((replay.history.position(), replay.history.saved_position()), (2, Some(saved_position)));
    }
    assert_eq!(fixture.replay(99).base, EMPTY, "a file changed by something else matches no base");
}

#[test]
fn a_rewritten_journal_keeps_what_can_be_undone_and_redone() {
    let mut fixture = Fixture::new();
    for what in ["a", "b", "c", "undo"] {
        fixture.record(what);
    }
    let history = fixture.replay(EMPTY).history;
    fixture.journal =
        Journal::create(&fixture.path, &history, &Entry::Base(SAVED, &[insert("x", None)])).unwrap();
    fixture.record("redo");
    let replay = fixture.replay(SAVED);
    assert_eq!(replay.history.steps().iter().map(Step::label).collect::<String>(), "abc");
    assert_eq!(
        (&*recovered(&replay), replay.history.position(), replay.history.saved_position()),
        ("cx", 3, None)
    );
}

#[test]
fn an_entry_taken_back_is_gone() {
    let mut fixture = Fixture::new();
    let size = fixture.record("a");
    fixture.record("b");
    fixture.journal.take_back(size as u64);
    assert_eq!(recovered(&fixture.replay(EMPTY)), "a");
    fixture.record("c");
    assert_eq!(recovered(&fixture.replay(EMPTY)), "ac");
}

#[test]
fn a_steps_files_are_owed_until_they_are_marked_written() {
    let (mut fixture, mut scene) = (Fixture::new(), empty_scene());
    let file = FileChange { path: "a.json".into(), before: None, after: Some("{\n}\n".into()) };
    let mut transaction = Transaction::new(&mut scene);
    transaction.change_file(file.clone());
    fixture.journal.append(&Entry::Step(&Step::new(&transaction.finish()))).unwrap();
    assert_eq!(fixture.replay(EMPTY).unwritten, std::slice::from_ref(&file));
    fixture.journal.append(&Entry::FilesWritten).unwrap();
    assert_eq!(fixture.replay(EMPTY).unwritten, []);
    fixture.record("undo");
    assert_eq!(
        fixture.replay(EMPTY).unwritten,
        [FileChange { before: file.after, after: None, path: file.path }]
    );
}

#[test]
fn no_journal_is_no_error_and_a_newer_one_is() {
    let fixture = Fixture::new();
    assert!(Replay::read(&fixture.path.with_file_name("other"), None).unwrap().is_none());
    fs::write(&fixture.path, "diorama-journal 2\n").unwrap();
    assert!(Replay::read(&fixture.path, None).err().unwrap().message.contains("a newer Diorama"));
}
