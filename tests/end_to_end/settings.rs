//! Settings, changed by command in files that people also edit by hand.

use serde_json::json;

use crate::support::{Client, Sandbox, assert_mentions};

const SETTINGS: &str = "project.json";

#[test]
fn changing_a_setting_keeps_comments_and_layout() {
    let project = Sandbox::empty();
    let text = "{\n\t// Ask before renaming.\n\t\"name\": \"Old\", // really\n\t\"version\": 1\n}\n";
    project.write(SETTINGS, text);
    project.json("config set name New");
    assert_eq!(project.read(SETTINGS), text.replace("Old", "New"));

    project.json("config set window.width 800");
    let window = project.json("config get window")["value"].take();
    assert_eq!([&window["width"], &window["height"]], [800, 720]);
    project.json("config reset window.width");
    assert_eq!(project.diorama("config get window.width").stdout, "1280\n");
    assert_mentions(&project.read(SETTINGS), &["// Ask before renaming.", "// really"]);
}

#[test]
fn a_wrong_key_or_value_or_a_stale_text_changes_nothing() {
    let project = Sandbox::empty();
    let (mut batch, before) = (project.batch(), project.read(SETTINGS));
    batch.refuses("config.set", json!({"key": "window.widht", "value": 1}), &["width"]);
    batch.refuses("config.set", json!({"key": "window.width", "value": 1}), &["160"]);
    batch.refuses("config.write", json!({"was": "{}", "text": "{}"}), &["changed on disk"]);
    batch.refuses("config.write", json!({"was": before, "text": "{"}), &[SETTINGS]);
    assert_eq!(project.read(SETTINGS), before);
    batch.call("config.write", json!({"was": before, "text": "{\"name\": \"Written\"}"}));
    assert_eq!(batch.call("config.get", json!({"key": "name"})), json!({"value": "Written"}));
}

#[test]
fn an_invalid_value_falls_back_to_its_default_and_is_reported() {
    let project = Sandbox::empty();
    project.write(SETTINGS, "{\n\"window\": {\"width\": \"wide\"}\n}");
    assert_eq!(project.diorama("config get window.width").exits(0, &["line 2"]).stdout, "1280\n");
    assert_mentions(&project.diorama("check").exits(1, &[]).stdout, &[SETTINGS, "line 2"]);
}

#[test]
#[cfg(target_os = "linux")]
fn user_settings_need_no_project() {
    let project = Sandbox::empty();
    std::fs::remove_dir_all(&project.root).unwrap();
    project.json("config set --user interface.theme light");
    assert_eq!(project.json("config get interface.theme --user"), json!({"value": "light"}));
    let file = std::fs::read_to_string(project.outside("config/diorama/settings.json")).unwrap();
    assert_mentions(&file, &["\"theme\": \"light\""]);

    std::fs::write(project.outside("config/diorama/settings.json"), file.replace("light", "Light")).unwrap();
    let read = project.diorama("config get --user interface.theme").exits(0, &["warning", "dark, light"]);
    assert_eq!(read.stdout, "dark\n");
}

#[test]
fn check_warns_of_a_misspelt_key() {
    let project = Sandbox::empty();
    project.write(SETTINGS, r#"{"window": {"widht": 800}}"#);
    assert_mentions(&project.diorama("check").succeeds().stdout, &["did you mean \"width\"", "1 warning"]);
}
