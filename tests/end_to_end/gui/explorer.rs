use diorama_components::{Material, Model};
use diorama_tests::Gui;
use egui::{Event, Modifiers};

use crate::support::{Sandbox, assert_mentions, assert_near};

fn project_with_a_sail() -> Sandbox {
    let project = Sandbox::empty();
    project.write_triangle("assets/sail.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    project.json("asset place assets/sail.gltf");
    project
}

fn source(gui: &Gui, name: &str) -> String {
    gui.scene().get::<Model>(gui.object(name)).unwrap().source.as_str().to_owned()
}

#[test]
fn a_file_is_renamed_and_dragged_into_a_new_folder_and_the_scene_follows() {
    let project = project_with_a_sail();
    let mut gui = project.gui();
    gui.click("New file or folder");
    gui.click("New folder…");
    gui.type_text("boats");
    gui.press("Enter");
    gui.click("sail.gltf");
    gui.press("F2");
    gui.type_text("jib");
    gui.press("Enter");
    assert_eq!(source(&gui, "sail"), "assets/jib.gltf");

    gui.holding(Modifiers::COMMAND, |gui| {
        gui.drag(gui.rect("jib.gltf").center(), gui.rect("scenes").center())
    });
    assert!(project.root.join("scenes/jib.gltf").is_file() && project.root.join("assets/jib.gltf").is_file());
    gui.drag(gui.rect("jib.gltf").center(), gui.rect("boats").center());
    assert_eq!(source(&gui, "sail"), "assets/boats/jib.gltf");
    gui.press("Ctrl+Z");
    assert!(source(&gui, "sail") == "assets/jib.gltf" && project.root.join("assets/jib.gltf").is_file());
}

#[test]
fn delete_among_the_files_warns_of_their_users_and_spares_the_selected_objects() {
    let project = project_with_a_sail();
    let mut gui = project.gui();
    gui.press("Ctrl+A");
    gui.click("sail.gltf");
    gui.press("Delete");
    gui.wait_for("Move sail.gltf to the trash?");
    assert!(gui.shows("This breaks 1 reference"));
    gui.click("Cancel");
    assert!(gui.names() == ["sail"] && project.root.join("assets/sail.gltf").is_file());
}

#[test]
fn a_model_is_stamped_turned_and_replaces_a_grey_box() {
    let project = project_with_a_sail();
    let mut gui = project.gui();
    gui.double_click("sail.gltf");
    gui.click_at(gui.on_screen([3.2, 0.0, 1.1]));
    gui.press("R");
    gui.click_at(gui.on_screen([-3.0, 0.0, 2.0]));
    gui.press("Escape");
    assert_eq!(gui.names(), ["sail", "sail 2", "sail 3"]);
    assert_near(gui.position("sail 2"), [3.0, 0.0, 1.0]);
    assert_near(gui.scene().world(gui.object("sail 3")).transform_vector3(glam::Vec3::X), [0.0, 0.0, -1.0]);

    gui.run("Add cube");
    let (cube, place) = (gui.scene().id(gui.object("Cube")), gui.position("Cube"));
    gui.right_click("sail.gltf");
    gui.click("Replace the selection with this");
    let name = gui.scene().name(gui.scene().find(cube).unwrap());
    assert_eq!((source(&gui, name).as_str(), gui.position(name)), ("assets/sail.gltf", place));
}

#[test]
fn a_pasted_image_is_imported_and_dragged_onto_an_object() {
    let project = Sandbox::of_cubes(&[("/Wall", [0.0; 3])]);
    image::RgbImage::from_pixel(4, 4, [200, 30, 30].into()).save(project.outside("red brick.png")).unwrap();
    let mut gui = project.gui();
    gui.click("Deselect files");
    gui.send([Event::Paste(format!("file://{}\r\n", project.outside("red%20brick.png").display()))]);
    gui.wait_for("4 × 4");
    gui.drag(gui.rect("red brick.png").center(), gui.on_screen([0.0, 0.5, 0.0]));
    let look = gui.scene().get::<Material>(gui.object("Wall")).unwrap().source.clone().unwrap();
    assert_eq!(look.as_str(), "assets/red brick.png");
}

#[test]
fn a_new_scene_and_a_dropped_folder_are_undone_and_redone() {
    let project = Sandbox::empty();
    project.write_triangle("../kit/boats/sail.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let mut gui = project.gui();
    gui.click("New file or folder");
    gui.click("New scene…");
    gui.type_text("cellar");
    gui.press("Enter");
    gui.drop_files(&[&project.outside("kit")]);
    gui.wait_for("Imported");
    assert_eq!(gui.steps(), ["Create cellar.scene.json", "Import kit"]);
    let exist = || ["assets/cellar.scene.json", "assets/kit"].map(|path| project.root.join(path).exists());
    for (key, left) in [("Ctrl+Z", [true, false]), ("Ctrl+Z", [false; 2]), ("Ctrl+Y Ctrl+Y", [true; 2])] {
        gui.press(key);
        assert_eq!(exist(), left);
    }
    assert!(project.root.join("assets/kit/boats/sail.gltf").is_file());
}

#[test]
fn an_import_that_ends_during_a_drag_waits_for_its_end() {
    let project = Sandbox::of_cubes(&[("/Near", [0.0; 3])]);
    image::RgbImage::new(4, 4).save(project.outside("brick.png")).unwrap();
    let mut gui = project.gui();
    gui.click("Near");
    gui.start_drag(gui.on_screen([2.0, 0.0, 0.0]), gui.on_screen([4.0, 0.0, 0.0]));
    gui.drop_files(&[&project.outside("brick.png")]);
    gui.wait_until("the file is in", |_| project.root.join("assets/brick.png").exists());
    (0..20).for_each(|_| gui.settle());
    assert!(gui.position("Near").x > 1.0);
    gui.press("Escape");
    gui.let_go();
    gui.wait_for("Imported");
    assert_near(gui.position("Near"), [0.0; 3]);
    assert_eq!(gui.steps().last().unwrap(), "Import brick.png");
}

#[test]
fn import_settings_are_edited_beside_the_file() {
    let project = project_with_a_sail();
    let mut gui = project.gui();
    gui.click("sail.gltf");
    gui.wait_for("1 × 1 × 0 m");
    gui.fill("Scale", "3");
    gui.wait_for("3 × 3 × 0 m");
    assert_mentions(&project.read("assets/sail.gltf.import.json"), &["\"scale\": 3"]);
}

#[test]
fn a_file_that_moved_while_the_editor_was_closed_is_found_with_a_notice_and_undo() {
    let project = project_with_a_sail();
    std::fs::rename(project.root.join("assets"), project.root.join("art")).unwrap();
    let mut gui = project.gui();
    gui.wait_until("it is repaired", |gui| source(gui, "sail") == "art/sail.gltf");
    assert!(gui.shows("art/sail.gltf"));
    gui.press("Ctrl+Z");
    gui.wait_for_loading();
    assert_eq!(source(&gui, "sail"), "assets/sail.gltf");
}

#[test]
fn a_missing_file_with_two_namesakes_is_asked_about() {
    let project = project_with_a_sail();
    for folder in ["old", "new"] {
        project.write_triangle(
            &format!("assets/{folder}/sail.gltf"),
            [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
        );
    }
    std::fs::remove_file(project.root.join("assets/sail.gltf")).unwrap();
    let mut gui = project.gui();
    gui.run("Repair references");
    gui.wait_for("These files are missing");
    assert_eq!(source(&gui, "sail"), "assets/sail.gltf");
    gui.click("assets/new/sail.gltf");
    gui.wait_for("No reference is broken");
    assert_eq!(source(&gui, "sail"), "assets/new/sail.gltf");
}

#[test]
fn a_large_folder_builds_only_the_files_in_view() {
    let project = Sandbox::empty();
    (0..2000).for_each(|number| project.write(&format!("assets/note {number}.txt"), ""));
    let mut gui = project.gui();
    assert!((5..60).contains(&gui.labels().iter().filter(|label| label.starts_with("note")).count()));
    gui.fill("Search files", "1999");
    assert!(gui.shows("note 1999.txt") && !gui.shows("note 1.txt"));
}

#[test]
fn a_pasted_sound_is_imported_and_dragged_into_the_scene() {
    let project = Sandbox::empty();
    let coin = crate::support::repository().join("assets/templates/platformer/assets/coin.wav");
    let mut gui = project.gui();
    gui.click("Deselect files");
    gui.send([Event::Paste(format!("file://{}", coin.display()))]);
    gui.wait_for("coin.wav");
    gui.drag(gui.rect("coin.wav").center(), gui.on_screen([1.0, 0.0, 0.0]));
    let source = gui.scene().get::<diorama_components::AudioSource>(gui.object("coin")).unwrap();
    assert_eq!(source.clip.as_ref().unwrap().as_str(), "assets/coin.wav");
}
