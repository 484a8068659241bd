use diorama_scene::text::read_scene;

use crate::support::{Handy, REGISTRY, room};

fn assert_refused(text: &str, place: (usize, usize), reason: &str) {
    let Err(error) = read_scene(&REGISTRY, text) else { panic!("{text} was read") };
    assert!(
        (error.line, error.column) == place && error.message.contains(reason),
        "{error}; expected {place:?} {reason}"
    );
}

/// A file whose objects start on line 2.
fn with_objects(objects: &str) -> String {
    format!("{{\"format\": \"diorama-scene\", \"version\": 1, \"objects\": {{\n{objects}\n}}}}")
}

#[test]
fn a_file_that_is_no_scene_of_this_version_is_refused_with_the_place() {
    let headed = |rest: &str| format!("{{\"format\": \"diorama-scene\",\n{rest}");
    assert_refused("", (1, 1), "the file is empty");
    assert_refused(" \r\n", (1, 1), "the file is empty");
    assert_refused("[]", (1, 1), "expected a JSON object");
    assert_refused("{\"objects\": {}}", (1, 1), "this is not a scene");
    assert_refused(&headed("\"version\": 1}"), (1, 1), "no \"objects\"");
    assert_refused(&headed("\"version\": 1, \"obj"), (2, 18), "cut short");
    assert_refused(&headed("\"version\": 2, \"objects\": {}}"), (2, 12), "a newer Diorama");
    assert_refused(&headed("\"version\": 2, \"objects\": []}"), (2, 12), "a newer Diorama");
    assert_refused(&headed("\"version\": \"1\", \"objects\": {}}"), (2, 12), "a whole number");
    assert_refused(
        &headed("\"version\": 1, \"objects\": {},\n\"sky\": 1, \"sky\": 2}"),
        (3, 18),
        "given twice",
    );
}

#[test]
fn a_broken_tree_is_refused_with_the_place() {
    for (objects, place, reason) in [
        ("\"a\": {},\n<<<<<<< HEAD\n\"b\": {}\n=======\n>>>>>>> theirs", (3, 1), "Merge conflict"),
        ("\"a\": {},\n\"b\": {\"parent\": \"gone\"}", (3, 6), "no object has that id"),
        (
            "\"a\": {\"parent\": \"b\"},\n\"b\": {\"parent\": \"c\"},\n\"c\": {\"parent\": \"b\"}",
            (3, 6),
            "circular",
        ),
        ("\"a\": {\"parent\": \"a/b\", \"prefab\": \"p\"}", (2, 6), "circular"),
        ("\"a\": {},\n\"a\": {}", (3, 6), "two objects have the id a"),
        ("\"Crate\": {}", (2, 10), "not an object id"),
        ("\"a\": 5", (2, 6), "expected a JSON object"),
    ] {
        assert_refused(&with_objects(objects), place, reason);
    }
}

#[test]
fn a_wrong_value_is_refused_with_its_line() {
    for (member, reason) in [
        (r#""name": 5"#, "name: invalid type"),
        (r#""order": "first""#, "not an order key"),
        (r#""tag": "a", "tag": "b""#, "given twice"),
        (r#""Lamp": []"#, "Lamp must be a JSON object"),
        (r#""Lamp": {"power": "é"}"#, "Lamp.power must be a finite number"),
        (r#""Lamp": {"power": 1e39}"#, "Lamp.power must be a finite number"),
        (r#""Lamp": {"power": 1e999}"#, "out of range"),
        (r#""Lamp": {"power": NaN}"#, "numbers must be finite"),
        (r#""Lamp": {"power": 1, "power": 2}"#, "duplicate field"),
        (r#""Door": {"opens": "Gate"}"#, "not an object id"),
        (r#""Transform": {"position": [1, 2]}"#, "must be 3 finite numbers"),
        (r#""Transform": {"scale": [1, 1, 1000000000000000000000000000000000000000]}"#, "3 finite numbers"),
        (r#""Transform": {"rotation": [0, 0, 0, 0]}"#, "cannot be all zeros"),
        (r#""prefab": "p", "Lamp": {"power": 1e39}"#, "Lamp.power must be"),
        (r#""prefab": "p", "overrides": {"b": {"active": 1}}"#, "must be true or false"),
        (r#""prefab": "p", "overrides": {"b": {"tag": "a", "tag": "b"}}"#, "given twice"),
    ] {
        let Err(error) = read_scene(&REGISTRY, &with_objects(&format!("\"a\": {{\n{member}\n}}"))) else {
            panic!("{member} was read")
        };
        assert!(error.line == 3 && error.message.contains(reason), "{member}: {error}");
    }
    assert_refused(
        &with_objects(r#""a": {"Transform": {"position": [1e20, 0, 0]}}"#),
        (2, 6),
        "out of range",
    );
}

#[test]
fn json_that_nests_too_deep_is_refused_without_a_deep_stack() {
    for depth in [65, 200_000] {
        let deep = "[".repeat(depth) + &"]".repeat(depth);
        for object in
            [format!("\"a\": {{\"Later\": {deep}}}"), format!("\"a\": {{\"Lamp\": {{\"later\": {deep}}}}}")]
        {
            let error = read_scene(&REGISTRY, &with_objects(&object)).err().unwrap();
            assert!(error.line == 2 && error.message.contains("nests too deep"), "{error}");
        }
    }
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let text = room().text();
    for end in 1..text.trim_end().len() {
        let error = read_scene(&REGISTRY, &text[..end]).err().unwrap();
        assert!(error.message.contains("cut short"), "{error} at {end}");
    }
}
