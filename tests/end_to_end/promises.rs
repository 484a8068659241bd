//! What users have stored, and the programs that they have written, keep working.
//!
//! `tests/fixtures/first` is a project in the first version of every format. Add to the fixtures; never change them.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
};

use diorama_workspace::{DEFAULT_WAIT, Role, Workspace};
use serde_json::{Value, json};

use crate::support::{Client, MAIN, Sandbox, files_under, repository};

const UPDATE: &str = "DIORAMA_UPDATE_DOCS";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository().join("tests/fixtures").join(name)).unwrap()
}

fn first_project() -> (Sandbox, Vec<String>) {
    let (project, files) = (Sandbox::empty(), files_under(&repository().join("tests/fixtures/first")));
    files.iter().for_each(|file| {
        project.write(&file.replace("local/", ".diorama/"), fixture(&format!("first/{file}")))
    });
    (project, files)
}

/// The places where `new` has lost or changed something of `old`.
fn losses(old: &Value, new: &Value, place: &str) -> Vec<String> {
    let name = |item: &Value| item.get("name").or(item.get("id")).or(item.get("const")).cloned();
    match (old, new) {
        (Value::Object(old), Value::Object(members)) => {
            let count = |list: Option<&Value>| list.and_then(Value::as_array).map_or(0, Vec::len);
            let demands_more = count(members.get("required")) > count(old.get("required"));
            let lost = old.iter().flat_map(|(key, old)| losses(old, &new[key], &format!("{place}/{key}")));
            lost.chain(demands_more.then(|| format!("{place} requires more"))).collect()
        }
        (Value::Array(old), Value::Array(new)) if !old.first().is_some_and(Value::is_number) => {
            let lost = |old: &Value| {
                let place = format!("{place}/{}", name(old).unwrap_or_default());
                let tries =
                    new.iter().filter(|new| name(new) == name(old)).map(|new| losses(old, new, &place));
                tries.min_by_key(Vec::len).unwrap_or_else(|| vec![format!("{place} is gone")])
            };
            old.iter().flat_map(lost).collect()
        }
        _ if old == new => Vec::new(),
        _ => vec![format!("{place} was {old}, and is {new}")],
    }
}

fn without_descriptions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(without_descriptions),
        Value::Object(members) => {
            members.retain(|key, value| !(matches!(&**key, "description" | "title") && value.is_string()));
            members.values_mut().for_each(without_descriptions);
        }
        _ => {}
    }
}

#[test]
fn the_schema_only_grows() {
    let mut schema = Sandbox::empty().diorama("schema").succeeds().json();
    without_descriptions(&mut schema);
    let kept: Value = serde_json::from_slice(&fixture("schema.json")).unwrap();
    assert_eq!(losses(&kept, &schema, ""), [""; 0]);
    if std::env::var_os(UPDATE).is_some() {
        return fs::write(
            repository().join("tests/fixtures/schema.json"),
            diorama_scene::json::to_text(&schema),
        )
        .unwrap();
    }
    assert!(kept == schema, "the schema has grown: keep that with {UPDATE}=1 ./dev test promises");

    let old = json!({ "commands": [{ "name": "a", "enum": ["x"], "required": [] }] });
    let with = |command: Value| losses(&old, &json!({ "commands": [{ "name": "b" }, command] }), "").len();
    assert_eq!(with(json!({ "name": "a", "enum": ["y", "x"], "required": [], "more": 1 })), 0);
    assert_eq!(with(json!({ "name": "a", "enum": ["y"], "required": ["z"] })), 2);
    assert_eq!(with(json!({ "name": "c" })), 1);
}

#[test]
fn a_project_in_the_first_version_of_every_format_opens_whole() {
    let (project, _) = first_project();
    let stored: Value = serde_json::from_str(&project.read(MAIN)).unwrap();
    let answers: Vec<(String, Value, Value)> =
        serde_json::from_slice(&fixture("first-answers.json")).unwrap();
    // The first time, the last edit comes from the journal. The second time, all has been saved again.
    for _ in 0..2 {
        let mut editor = project.editor();
        for (method, parameters, answer) in &answers {
            assert_eq!(losses(answer, &editor.call(method, parameters.clone()), method), [""; 0]);
        }
        editor.ask("scene.save");
    }
    assert_eq!(losses(&stored, &serde_json::from_str(&project.read(MAIN)).unwrap(), MAIN), [""; 0]);
    project.diorama("replay").succeeds();
}

/// Cuts, repeats and overwrites parts of a file, often at a number.
fn damaged(mut bytes: Vec<u8>, random: &mut fastrand::Rng) -> Vec<u8> {
    let odd: [&[u8]; 12] = [
        b"",
        b"-1",
        b"0",
        b"1e39",
        b"4294967295",
        b"99999999",
        b"0.0000001",
        b"null",
        b"\"\"",
        b"\xff\xff\xff\x7f",
        b"{",
        b"\n",
    ];
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let number = bytes[start..].iter().position(u8::is_ascii_digit).filter(|_| random.u8(..4) > 0);
        let range = match number.map(|offset| start + offset) {
            Some(start) => {
                start
                    ..start
                        + bytes[start..].iter().take_while(|it| it.is_ascii_digit() || **it == b'.').count()
            }
            None => start..bytes.len().min(start + [0, 1, 4, 40, usize::MAX / 2][random.usize(..5)]),
        };
        let new = if random.u8(..8) == 0 {
            bytes[range.clone()].repeat(2)
        } else {
            odd[random.usize(..odd.len())].to_vec()
        };
        bytes.splice(range, new);
    }
    bytes
}

#[test]
fn no_damage_to_any_file_of_a_project_makes_the_editor_panic() {
    let (mut noticed, mut harmless, mut panics) = (0, 0, Vec::new());
    for seed in 0..crate::support::seeds(120) {
        let ((project, files), mut random) = (first_project(), fastrand::Rng::with_seed(seed));
        let file = &files[seed as usize % files.len()];
        project.write(
            &file.replace("local/", ".diorama/"),
            damaged(fixture(&format!("first/{file}")), &mut random),
        );
        let uses = [
            ("asset.info", json!({ "path": file })),
            ("map.place", json!({ "path": file })),
            ("asset.place", json!({ "path": file })),
            ("scene.stats", json!({})),
            ("play.start", json!({})),
            ("play.step", json!({ "steps": 3 })),
            ("play.stop", json!({})),
            ("recording.check", json!({})),
        ];
        let is_clean = catch_unwind(AssertUnwindSafe(|| {
            let Ok(mut editor) = Workspace::open(&project.root, Role::Editor, DEFAULT_WAIT) else {
                return false;
            };
            let is_clean = editor
                .request("project.check", json!({}))
                .is_ok_and(|report| report["problems"] == json!([]));
            uses.into_iter().for_each(|(method, parameters)| drop(editor.request(method, parameters)));
            is_clean
        }));
        match is_clean {
            Ok(true) => harmless += 1,
            Ok(false) => noticed += 1,
            Err(_) => panics.push(format!("{file} with seed {seed}")),
        }
    }
    assert_eq!(panics, [""; 0]);
    assert!(noticed > 20 && harmless > 20, "{noticed} and {harmless}");
}

#[test]
fn data_files_may_write_whole_numbers_with_a_point() {
    let (project, _) = first_project();
    for (file, number) in [("assets/coin.sheet.json", "[0"), ("assets/embers.particles.json", "36")] {
        let expected = project.json(&format!("asset info {file}"))["settings"].take();
        project.replace_in(file, number, &format!("{number}.0"));
        project.replace_in(file, "\"version\": 1", "\"version\": 1.0");
        assert_eq!(project.json(&format!("asset info {file}"))["settings"], expected);
    }
}
