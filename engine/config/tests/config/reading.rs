use diorama_config::{ConfigFile, schema_text};
use serde_json::{Value, json};

use crate::preferences::{Camera, Preferences, Theme, file};

#[test]
fn comments_trailing_commas_and_crlf_read_like_plain_json() {
    let plain = file(r#"{"theme": "light", "recent": ["a"]}"#);
    let loose = file("// mine\r\n{\r\n\t\"recent\": [\"a\",], /* why */\r\n\t\"theme\": \"light\",\r\n}\r\n");
    assert_eq!(plain.value().theme, Theme::Light);
    assert_eq!(loose.value(), plain.value());
    assert_eq!(loose.problems(), []);
}

#[test]
fn structs_and_maps_keep_the_defaults_of_members_left_out() {
    let read =
        file(r#"{"camera": {"invert": true}, "keys": {"undo": "U"}, "views": {"top": {}}, "font": null}"#);
    assert_eq!(read.value().camera, Camera { speed: 5, invert: true });
    assert_eq!(read.get("keys"), Ok(json!({"undo": "U", "redo": "Ctrl+Y"})));
    assert_eq!(read.json()["views"], json!({"top": {"speed": 0, "invert": false}}));
    assert_eq!(read.value().font, None);
}

#[test]
fn a_wrong_value_names_its_place_and_costs_only_itself() {
    let read = file(
        r#"{
  "theme": "pink",
  "scale": 9,
  "camera": { "speed": 99999999999, "invert": true },
  "keys": { "undo": 3, "redo": "R" },
  "recent": null
}"#,
    );
    let places: Vec<_> = read.problems().iter().map(|it| (it.key.as_str(), it.line, it.column)).collect();
    assert_eq!(
        places,
        [
            ("theme", 2, 12),
            ("scale", 3, 12),
            ("camera.speed", 4, 24),
            ("keys.undo", 5, 21),
            ("recent", 6, 13)
        ]
    );
    assert_eq!(read.problems()[0].message, r#"theme must be one of dark, light, not "pink""#);
    let mut expected = Preferences::default();
    expected.camera.invert = true;
    expected.keys.insert("redo".into(), "R".into());
    assert_eq!(*read.value(), expected);
}

#[test]
fn of_a_key_given_twice_the_later_counts() {
    let read = file("{\"scale\": 2,\n\"scale\": 3}");
    assert_eq!(read.value().scale, 3.0);
    let listed: Vec<_> = read.problems().iter().map(ToString::to_string).collect();
    assert_eq!(listed, ["line 1, column 2: scale is given twice, and only the later one counts"]);
}

#[test]
fn an_unknown_key_is_listed_apart_with_a_suggestion() {
    let read = file(r#"{"$schema": "x", "camera": {"sped": 1}}"#);
    assert_eq!(read.problems(), []);
    let [unknown] = read.unknown_keys() else { panic!("{:?}", read.unknown_keys()) };
    assert_eq!(unknown.message, r#"there is no setting "camera.sped"; did you mean "speed"?"#);
}

#[test]
fn a_broken_file_is_refused_with_the_place() {
    let deep = format!("{{\"a\":\n{}", "[".repeat(1_000_000));
    for (text, expected) in [
        ("", "line 1, column 1: the file is empty"),
        ("// nothing\n", "line 1, column 1: the file is empty"),
        ("\n[1]", "line 2, column 1: settings must be a JSON object"),
        ("{\n  \"scale\": 2", "line 2, column 13: the text ends too soon"),
        ("{\n  \"scale\": 2\n  \"theme\": \"dark\"\n}", "line 2, column 13: expected comma"),
        ("{\n  \"é\": dark\n}", "line 2, column 8: unexpected word: text needs double quotes"),
        ("{\n<<<<<<< HEAD\n\"scale\": 2\n=======\n>>>>>>> main\n}", "line 2, column 1: Merge conflict"),
        ("{\n  \"version\": 3, \"scale\": {}\n}", "line 2, column 14: a newer Diorama"),
        (&deep, "line 2, column 64: the JSON nests too deep"),
    ] {
        let error = ConfigFile::<Preferences>::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error} should start with {expected}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let text = "{ /* é */ \"recent\": [\"é\\u00e9\"], \"scale\": -1.5e0, \"camera\": {\"invert\": true} }";
    for (end, _) in text.char_indices() {
        assert!(ConfigFile::<Preferences>::parse(&text[..end]).is_err(), "{}", &text[..end]);
    }
}

#[test]
fn a_new_file_points_to_a_schema_that_holds_the_ranges() {
    let text = ConfigFile::<Preferences>::starter_text("preferences.schema.json");
    assert_eq!(text, "{\n  \"$schema\": \"preferences.schema.json\",\n  \"version\": 2\n}\n");
    assert_eq!(*file(&text).value(), Preferences::default());
    let schema: Value = serde_json::from_str(&schema_text::<Preferences>()).unwrap();
    assert_eq!(schema["properties"]["scale"]["maximum"], 3);
}
