//! Opening, leaving and coming back to a project.

use diorama_editor::ApplicationStateMachine::{Editing, Exiting, MainMenu};

use crate::support::{MAIN, Sandbox, assert_mentions};

#[test]
fn leaving_with_unsaved_edits_offers_cancel_discard_and_save() {
    let project = Sandbox::starter();
    let (saved, mut gui) = (project.read(MAIN), project.gui());
    gui.run("Add cone");
    gui.press("Ctrl+Q");
    gui.click("Cancel");
    assert_eq!((gui.editor().state(), gui.selected()), (Editing, vec!["Cone"]));

    gui.run("Close project");
    gui.click("Discard");
    assert_eq!((gui.editor().state(), project.read(MAIN)), (MainMenu, saved));
    gui.click("game");
    assert!(!gui.names().contains(&"Cone"));

    gui.run("Add sphere");
    gui.press("Ctrl+Q");
    gui.click("Save");
    assert_eq!(gui.editor().state(), Exiting);
    assert_mentions(&project.read(MAIN), &["Sphere"]);
}

#[test]
fn an_editor_that_died_comes_back_with_its_edits_and_their_undo_and_says_so() {
    let project = Sandbox::starter();
    project.gui().run("Add cone");
    let mut gui = project.gui();
    assert!(gui.shows("Recovered 1 unsaved edit") && gui.names().contains(&"Cone"));
    gui.press("Ctrl+Z");
    assert!(!gui.names().contains(&"Cone"));
}

#[test]
fn the_layout_tabs_and_view_are_remembered() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.press("Ctrl+Shift+S");
    gui.type_text("cellar");
    gui.press("Enter 7");
    gui.run("Two panes");
    gui.run("Changes");
    let seen = gui.on_screen([1.0, 2.0, 3.0]);
    gui.run("Close project");
    gui.click("game");
    assert_eq!(gui.editor().workspace().unwrap().current_path(), "scenes/cellar.scene.json");
    assert!(gui.shows("Pane 2") && gui.shows("See what has changed"));
    assert_eq!(gui.on_screen([1.0, 2.0, 3.0]), seen);

    gui.press("Ctrl+Space");
    assert!(!gui.shows("Search objects"));
    gui.run("Reset layout");
    assert!(gui.shows("Search objects") && !gui.shows("See what has changed"));
}

#[test]
fn the_start_menu_renames_and_forgets_a_project_and_names_one_that_cannot_open() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.run("Close project");
    gui.click("game menu");
    gui.click("Rename…");
    gui.type_text("Keep");
    gui.press("Enter");
    assert_mentions(&project.read("project.json"), &["\"Keep\""]);

    project.write("project.json", "{");
    gui.click("Keep");
    assert!(gui.editor().state() == MainMenu && gui.shows("project.json"));
    gui.right_click("Keep");
    gui.click("Remove from the list");
    assert!(gui.shows("Make a new project") && project.root.exists());
}

#[test]
fn a_scene_that_cannot_be_read_is_named_and_left_alone() {
    let project = Sandbox::starter();
    project.write(MAIN, "<<<<<<< ours\n");
    let mut gui = project.gui();
    gui.press("Ctrl+S Ctrl+A Delete F5");
    assert!(gui.shows(MAIN) && gui.editor().state() == Editing);
    assert_eq!(project.read(MAIN), "<<<<<<< ours\n");
}
