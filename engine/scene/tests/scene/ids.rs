use std::collections::HashSet;

use diorama_scene::{ObjectId, ObjectPath};

use crate::support::{crowd, id};

#[test]
fn an_id_has_one_spelling() {
    for text in ["0", "a", "k3x9q2a-17", "zzzzzzz-16777215"] {
        assert_eq!(id(text).to_string(), text);
    }
    for text in
        ["", "-1", "a-", "A", "0a", "a-0", "a-01", "a-+1", "a-b", "a-1-2", "a-16777216", "zzzzzzzz", "é"]
    {
        assert!(text.parse::<ObjectId>().is_err(), "{text}");
    }
    assert!("a//b".parse::<ObjectPath>().is_err());
}

#[test]
fn the_ids_of_parts_are_part_of_the_format() {
    let parts = ["a/b", "b/a", "k3x9q2a-17/m01zz7c-2", "a/b/c"].map(|chain| id(chain).to_string());
    assert_eq!(parts, ["9lxfczds-15020869", "8rswbz0k-13698853", "7rrsoigm-734919", "ce6mhlyt-13435383"]);
}

#[test]
fn a_nested_part_keeps_its_id_when_the_outer_instance_is_unpacked() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let [a, b, c] = [(); 3].map(|()| id(&format!("{}-{}", random.u32(..9_999_999), random.u32(1..999))));
        assert_eq!(a.part(b).part(c), a.part(b.part(c)));
        assert_eq!(id(&a.part(b).to_string()), a.part(b));
    }
}

#[test]
fn ids_that_people_write_give_distinct_parts() {
    let written: Vec<_> = (0..100).flat_map(|n| [id(&n.to_string()), id(&format!("a-{}", n + 1))]).collect();
    let parts = written.iter().flat_map(|outer| written.iter().map(|&inner| outer.part(inner)));
    let distinct: HashSet<_> = parts.chain(written.iter().copied()).collect();
    assert_eq!(distinct.len(), 200 * 200 + 200);
}

#[test]
fn new_ids_count_up_under_a_prefix_of_their_own() {
    let mut scene = crowd(0);
    let [first, second, other] = [scene.new_id(), scene.new_id(), crowd(0).new_id()].map(|id| id.to_string());
    assert_eq!(second, first.replace("-1", "-2"));
    assert_ne!(first, other);
}
