use std::fs;

use diorama_project::{FileError, Project, SETTINGS_FILE, Settings, WindowSettings};

fn open(bytes: &[u8]) -> Result<Project, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(SETTINGS_FILE);
    fs::write(&path, bytes).unwrap();
    let opened = Project::open(folder.path());
    assert_eq!(fs::read(&path).unwrap(), bytes, "opening must not change the file");
    opened
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let text =
        "{\n  // Ours.\n  \"tags\": [\"ajtó\"],\n  \"name\": \"Új\",\n  \"window\": {\"width\": 800},\n}\n";
    let window = WindowSettings { width: 800, ..WindowSettings::default() };
    let expected = Settings { name: "Új".into(), tags: vec!["ajtó".into()], window, ..Settings::default() };
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [text.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let project = open(&bytes).unwrap();
        assert_eq!((&project.settings, &*project.settings_problems), (&expected, &[][..]));
    }
}

#[test]
fn a_wrong_value_falls_back_and_is_listed() {
    let project = open(b"{\"name\": \"Keep\",\n\"window\": {\"height\": 0}}").unwrap();
    assert_eq!((&*project.settings.name, project.settings.window.height), ("Keep", 720));
    let listed: Vec<_> =
        project.settings_problems.iter().map(|problem| (&*problem.key, problem.line)).collect();
    assert_eq!(listed, [("window.height", 2)]);
}

#[test]
fn a_broken_file_is_named_with_the_place() {
    for (bytes, expected) in [
        (&b""[..], "project.json: line 1, column 1: the file is empty"),
        (b"{\n<<<<<<< HEAD\n}", "project.json: line 2, column 1: Merge conflict"),
        (b"{\"version\": 2}", "project.json: line 1, column 13: a newer Diorama"),
        (b"{\n\"name\": \"Stra\xdfe\"}", "project.json: line 2 is not valid UTF-8"),
    ] {
        let error = open(bytes).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
