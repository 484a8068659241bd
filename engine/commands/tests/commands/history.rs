use diorama_commands::{Direction, History, Step};

use crate::support::{add, empty_scene};

fn step(label: &str) -> Step {
    add(&mut empty_scene(), label)
}

fn labels(history: &History) -> Vec<String> {
    history.steps().iter().map(Step::label).collect()
}

fn step_bytes() -> usize {
    let mut history = History::default();
    history.push(step("a"));
    history.bytes()
}

#[test]
fn undo_and_redo_stop_at_the_ends_and_a_new_step_replaces_the_undone() {
    let mut history = History::default();
    ["a", "b", "c"].into_iter().for_each(|label| history.push(step(label)));
    history.cross(Direction::Redo);
    assert_eq!(history.position(), 3);
    (0..5).for_each(|_| history.cross(Direction::Undo));
    assert!(history.next(Direction::Undo).is_none() && history.is_saved());

    history.cross(Direction::Redo);
    assert_eq!([Direction::Undo, Direction::Redo].map(|way| history.next(way).unwrap().label()), ["a", "b"]);
    history.push(step("d"));
    assert_eq!((labels(&history), history.bytes()), (vec!["a".into(), "d".into()], 2 * step_bytes()));
}

#[test]
fn a_different_edit_after_undoing_a_saved_one_is_unsaved() {
    let mut history = History::default();
    history.push(step("a"));
    history.set_saved(true);
    history.cross(Direction::Undo);
    assert!(!history.is_saved());
    history.cross(Direction::Redo);
    assert!(history.is_saved());
    history.cross(Direction::Undo);
    history.push(step("b"));
    assert_eq!(history.saved_position(), None);
}

#[test]
fn the_oldest_steps_go_past_the_cap_and_the_saved_mark_follows() {
    let mut history = History::with_capacity(3 * step_bytes());
    history.push(step("a"));
    history.set_saved(true);
    ["b", "c", "d"].into_iter().for_each(|label| history.push(step(label)));
    assert_eq!(labels(&history), ["b", "c", "d"]);
    assert_eq!((history.position(), history.saved_position()), (3, Some(0)));
    history.push(step("e"));
    assert_eq!((history.bytes(), history.saved_position()), (3 * step_bytes(), None));
}

#[test]
fn the_latest_step_is_kept_however_large() {
    let mut history = History::with_capacity(1);
    ["a", "b"].into_iter().for_each(|label| history.push(step(label)));
    assert_eq!(labels(&history), ["b"]);
}
