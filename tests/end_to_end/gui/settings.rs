use std::fs;

use crate::support::{Sandbox, assert_mentions};

const USER_FILE: &str = "../config/diorama/settings.json";

#[test]
fn a_change_in_the_form_applies_at_once_and_keeps_the_users_comments() {
    let project = Sandbox::starter();
    project.write(USER_FILE, "{\n  // Mine\n  \"camera\": { \"fly_speed\": 3, },\n}\n");
    let mut gui = project.gui();
    let is_light = |gui: &mut diorama_tests::Gui| gui.picture().get_pixel(900, 4).0[0] > 200;
    assert!(!is_light(&mut gui));
    gui.press("Ctrl+Comma");
    gui.click("Theme");
    gui.click("Light");
    assert!(is_light(&mut gui));
    assert_mentions(&project.read(USER_FILE), &["// Mine", "\"light\"", "\"fly_speed\": 3"]);
    gui.click("Reset Theme");
    assert!(!is_light(&mut gui));

    gui.click("Project");
    gui.click("Add to Tags");
    gui.fill("1", "door");
    gui.fill("Width", "800/2");
    assert_mentions(&project.read("project.json"), &["door", "400"]);
}

#[test]
fn an_edit_in_a_text_editor_applies_live_and_a_broken_file_is_never_overwritten() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    project.write(USER_FILE, r#"{ "interface": { "language": "spanish" } }"#);
    gui.wait_for("Archivo");

    project.write(USER_FILE, "{ \"interface\": ");
    gui.wait_for("settings.json");
    gui.press("Ctrl+Comma");
    gui.click("Monocromo");
    assert_eq!(project.read(USER_FILE), "{ \"interface\": ");
}

#[test]
fn the_json_view_marks_a_fault_as_it_is_typed_and_applies_a_good_text() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.run("Project settings");
    gui.click("Edit as JSON");
    let before = project.read("project.json");
    gui.fill("Settings as JSON", "{\n\"name\": \"Keep\",\n\"window\": ");
    gui.click("Apply");
    assert_eq!(project.read("project.json"), before);
    gui.fill("Settings as JSON", "{\n\"name\": \"Keep\",\n\"window\": {\"width\": \"wide\"} }");
    assert!(
        gui.labels().iter().any(|text| text.contains("line 3") && text.contains("width")),
        "{:?}",
        gui.labels()
    );
    gui.click("Apply");
    assert_eq!(gui.editor().workspace().unwrap().project().settings.name, "Keep");
}

#[test]
fn a_key_is_rebound_with_a_warning_when_it_clashes() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.press("Ctrl+Comma");
    gui.click("Keys");
    gui.fill("Search actions and keys", "add cone");
    gui.click("Key for Add cone");
    gui.press("Ctrl+D");
    assert!(gui.shows("Duplicate has the same key") && !gui.names().contains(&"Cone"));
    gui.press("Ctrl+D");
    assert_eq!(gui.selected(), ["Cone"]);
    assert_mentions(
        &fs::read_to_string(project.root.join(USER_FILE)).unwrap(),
        &["\"add_cone\": \"Ctrl+D\""],
    );
}
