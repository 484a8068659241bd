use diorama_commands::{Direction, FileChange, Step, Transaction};
use diorama_scene::{Edit, Transform};

use crate::support::{add, apply_all, empty_scene, ids, insert};

#[test]
fn a_transaction_refused_partway_leaves_nothing() {
    let mut scene = empty_scene();
    let mut transaction = Transaction::new(&mut scene);
    let edits = [insert("a", None), insert("b", Some("a")), insert("c", Some("gone"))];
    assert!(transaction.apply_all(edits).is_err());
    assert_eq!(ids(transaction.scene()), ["a", "b"]);
    drop(transaction);
    assert!(scene.is_empty());

    let step = add(&mut scene, "a");
    apply_all(&mut scene, &step.edits(Direction::Undo).unwrap());
    assert!(scene.is_empty());
}

#[test]
fn edits_that_change_nothing_make_no_step() {
    let mut scene = empty_scene();
    add(&mut scene, "a");
    let mut transaction = Transaction::new(&mut scene);
    let idle = [
        Edit::Place { object: "a".parse().unwrap(), transform: Transform::default() },
        Edit::Remove { objects: Vec::new() },
        Edit::Insert { objects: "{}".into() },
        Edit::Setting { key: "sky".into(), value: None },
    ];
    transaction.apply_all(idle).unwrap();
    assert!(transaction.finish().is_empty());
}

#[test]
fn appended_changes_undo_as_one_step_in_reverse_order() {
    let mut scene = empty_scene();
    let file = |before: Option<&str>, after: Option<&str>| FileChange {
        path: "a.json".into(),
        before: before.map(Into::into),
        after: after.map(Into::into),
    };
    let [mut changes, later] = [("a", None), ("b", Some("a"))].map(|(id, parent)| {
        let mut transaction = Transaction::new(&mut scene);
        transaction.label(format!("Add\t{id}"));
        transaction.apply(insert(id, parent)).unwrap();
        transaction.change_file(file(parent, Some(id)));
        transaction.finish()
    });
    changes.append(later);
    let step = Step::new(&changes);
    assert_eq!(step.label(), "Add\ta");
    assert_eq!(step.files(Direction::Undo).unwrap(), [file(Some("b"), None)]);

    apply_all(&mut scene, &step.edits(Direction::Undo).unwrap());
    assert!(scene.is_empty());
    apply_all(&mut scene, &step.edits(Direction::Redo).unwrap());
    assert_eq!(ids(&scene), ["a", "b"]);
    changes.roll_back(&mut scene);
    assert!(scene.is_empty());
}
