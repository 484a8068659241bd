use diorama_mods::{Contents, Manifest};
use serde_json::json;

use crate::manifest;

#[test]
fn a_fault_names_its_key_and_what_would_be_right() {
    for (more, expected) in [
        (json!({"schema": 2}), "\"schema\": 2 needs a newer Diorama"),
        (json!({"id": "Fences"}), "\"id\": \"Fences\" is not an id such as Author.Name"),
        (json!({"id": "../x.y"}), "is not an id"),
        (json!({"version": "1.0"}), "three numbers"),
        (json!({"version": 1.5}), "\"version\": it must be text in quotes"),
        (json!({"engine": null}), "\"engine\": it is missing"),
        (json!({"dependancies": {}}), "dependencies"),
        (json!({"dependencies": ["A.B"]}), "a range for each id"),
        (json!({"conflicts": {"A.B": "any"}}), "\"conflicts\": \"any\" is not a range"),
        (json!({"editor": "../main.luau"}), "leads out"),
        (json!({"editor": "Main.java"}), "must end with .luau or .rs or .cpp"),
        (json!({"game_scripts": ["a.cpp"]}), "must end with .luau"),
    ] {
        let error = Manifest::parse(&manifest("Ada.Fences", more)).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
    assert!(Manifest::parse("{\n\"schema\": 1\n\"id\"").unwrap_err().contains("line "));
}

#[test]
fn a_manifest_from_notepad_with_comments_is_read() {
    let text = "\u{feff}{\r\n// Mine\r\n\"schema\": 1, \"id\": \"Ada.Fences\", \"name\": \"Vallas ñ\",\r\n\
        \"version\": \"1.0.0 \", \"engine\": \"*\", \"editor\": \".\\\\src\\\\main.luau\",\r\n}";
    let folder = tempfile::tempdir().unwrap();
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(folder.path().join("mod.json"), bytes).unwrap();
        let read = Contents::open(folder.path()).unwrap().manifest().unwrap();
        assert_eq!((&*read.name, read.editor.as_deref()), ("Vallas ñ", Some("src/main.luau")));
    }
}
