//! Native scripts and mods in the window.

use diorama_tests::Gui;

use super::new_steps;
use crate::support::{Sandbox, assert_mentions};

fn has_control(gui: &Gui, name: &str) -> bool {
    gui.labels().iter().any(|label| label == name)
}

#[test]
fn a_native_script_waits_for_trust_shows_its_fields_and_reloads_when_it_is_saved() {
    let project = Sandbox::of_cubes(&[("/Lift", [0.0; 3])]);
    project.diorama("script new spin.cpp").succeeds();
    project.diorama("script attach /Lift spin.cpp").succeeds();
    let mut gui = project.gui();
    gui.click("Lift");
    gui.run("Toolchains");
    assert!(gui.shows("This project has native code") && !project.root.join(".diorama/native").exists());
    gui.click("Trust");
    gui.wait_until("the field shows", |gui| has_control(gui, "Speed"));
    gui.wait_for("C++: ");
    assert!(!gui.shows("This project has native code"));
    assert_mentions(
        &std::fs::read_to_string(project.outside("config/diorama/trusted.json")).unwrap(),
        &["game"],
    );

    gui.press("F6");
    project.replace_in("spin.cpp", "object.rotate({0, speed", "object.translate({0, sped");
    gui.wait_for("spin.cpp:16: ");
    project.replace_in("spin.cpp", "sped", "speed");
    gui.wait_until("it rises", |gui| gui.position("Lift").y > 1.0);
}

#[test]
fn a_mods_menu_item_and_panel_edit_with_undo_go_with_it_and_come_back() {
    let project = Sandbox::of_cubes(&[("/Box", [0.0; 3])]);
    project.copy_in("examples/mods/Diorama.Renamer", "mods/renamer");
    let mut gui = project.gui();
    let before = gui.steps();
    gui.click("Box");
    gui.click("Mods");
    gui.click("Number the selection");
    assert_eq!(gui.names(), ["Prop 1"]);

    gui.run("Renamer");
    gui.fill("Stem", "Crate");
    assert!(gui.shows("Prop 1 becomes Crate 1"));
    gui.click("Rename them");
    assert_eq!(new_steps(&gui, &before), ["Number the selection", "Renamer: Rename them"]);
    gui.press("Ctrl+Z");
    assert!(gui.shows("Prop 1 becomes Crate 1"));
    gui.move_to(egui::Pos2::ZERO);
    gui.wait_until("the editor rests", Gui::is_idle);

    gui.run("Manage mods");
    gui.click("Enable Renamer");
    gui.press("Ctrl+K");
    gui.type_text("Number the selection");
    assert!(!has_control(&gui, "Stem") && gui.shows("Nothing matches"));
    gui.press("Escape");
    gui.run("Save");
    gui.run("Close project");
    drop(gui);

    let mut gui = project.gui();
    assert!(!has_control(&gui, "Stem"));
    gui.click("Enable Renamer");
    assert!(has_control(&gui, "Stem"));
    project.replace_in("mods/renamer/main.luau", "\"Stem\"", "\"Word\"");
    gui.wait_until("the mod is reloaded", |gui| has_control(gui, "Word"));
}

#[test]
fn a_new_script_takes_the_language_that_is_chosen_or_typed() {
    let project = Sandbox::empty();
    let mut gui = project.gui();
    for (language, name, path) in
        [("Java", "door", "assets/door.java"), ("Rust", "lift.cpp", "assets/lift.cpp")]
    {
        gui.click("New file or folder");
        gui.click("New script…");
        gui.click(language);
        gui.fill("Name", name);
        assert_mentions(&project.read(path), &["class Spin"]);
    }
}
