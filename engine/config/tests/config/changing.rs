use serde_json::{Value, json};

use crate::preferences::{Preferences, file};

const BY_HAND: &str = r#"// Mine.
{
    "$schema": "x.json",
    "scale": 2, // small screen
    "plugin": [1, 2],
    "camera": {
        // Slow on purpose.
        "speed": 1,
        "later": true
    },
    "version": 2,
    "keys": { "undo": "U" }
}
"#;

#[test]
fn a_change_touches_only_its_value() {
    let by_hand = file(BY_HAND);
    assert_eq!(by_hand.with("scale", json!(1.1_f32)).unwrap(), BY_HAND.replace(": 2, //", ": 1.1, //"));
    assert_eq!(by_hand.with("camera.speed", json!(7)).unwrap(), BY_HAND.replace(": 1,", ": 7,"));
}

#[test]
fn a_new_key_follows_the_indentation_and_line_ends() {
    let text = file("{\r\n\t\"scale\": 2,\r\n}\r\n").with("camera.invert", json!(true)).unwrap();
    assert_eq!(text, "{\r\n\t\"scale\": 2,\r\n\t\"camera\": {\r\n\t\t\"invert\": true\r\n\t},\r\n}\r\n");
}

#[test]
fn what_is_set_reads_back() {
    let changes = [
        ("keys.object.delete", json!("Delete")),
        ("keys.a\"b\\", json!("C:\\\"é\"\n")),
        ("views.top.speed", json!(3)),
        ("recent", json!(["a", "b"])),
        ("font", Value::Null),
        ("camera", json!({"speed": 2, "invert": true})),
        ("scale", json!(3)),
    ];
    for start in ["{}", BY_HAND, r#"{"camera": 4, "keys": [], "scale": 1, "scale": 2}"#] {
        for (key, value) in &changes {
            let changed = file(&file(start).with(key, value.clone()).unwrap());
            assert_eq!(changed.get(key).as_ref(), Ok(value), "{}", changed.text());
        }
    }
}

#[test]
fn a_whole_group_resets_the_members_left_out_and_keeps_unknown_ones() {
    let changed = file(&file(BY_HAND).with("camera", json!({"invert": true})).unwrap());
    assert_eq!(changed.get("camera"), Ok(json!({"speed": 5, "invert": true})));
    assert!(changed.text().contains("// Slow on purpose.\n        \"later\": true,"), "{}", changed.text());
}

#[test]
fn a_wrong_change_is_refused_with_the_reason() {
    for (key, value, expected) in [
        ("camera.sped", json!(1), r#"there is no setting "camera.sped"; did you mean "speed"?"#),
        ("scale.x", json!(1), r#"there is no setting "scale.x""#),
        ("keys.", json!("K"), r#"there is no setting "keys.""#),
        ("scale", json!(4), "scale must be a finite number from 0.5 to 3, not 4"),
        ("camera", json!({"invert": null}), "camera.invert must be true or false, not null"),
        ("camera.speed", json!(1_u64 << 40), "camera.speed: invalid value"),
        ("version", json!(1), "version is the format of the file"),
    ] {
        let error = file("{}").with(key, value).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(file("{}").get("keys.und").unwrap_err(), r#"keys.und is not set; did you mean "undo"?"#);
}

#[test]
fn resetting_one_value_keeps_the_comment_on_its_line() {
    let by_hand = file(BY_HAND);
    assert_eq!(by_hand.without(Some("scale")).unwrap(), BY_HAND.replace("\"scale\": 2, ", ""));
    assert_eq!(by_hand.without(Some("theme")).unwrap(), BY_HAND);
    let without_keys = BY_HAND.replace(",\n    \"keys\": { \"undo\": \"U\" }", "");
    assert_eq!(by_hand.without(Some("keys.undo")).unwrap(), without_keys);
}

#[test]
fn resetting_removes_every_copy_of_a_key() {
    let text = file(r#"{ "scale": 2, "theme": "light", "scale": 3 }"#).without(Some("scale")).unwrap();
    assert_eq!(text, r#"{ "theme": "light" }"#);
}

#[test]
fn resetting_everything_keeps_what_is_not_a_setting() {
    let expected = r#"// Mine.
{
    "$schema": "x.json",
    // small screen
    "plugin": [1, 2],
    "camera": {
        // Slow on purpose.
        "later": true
    },
    "version": 2
}
"#;
    for line_end in ["\n", "\r\n"] {
        let text = file(&BY_HAND.replace('\n', line_end)).without(None).unwrap();
        assert_eq!(text, expected.replace('\n', line_end));
        assert_eq!(*file(&text).value(), Preferences::default());
    }
}
