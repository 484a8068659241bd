use diorama_components::{Collider, Music, RigidBody, Scripts};
use diorama_editor::ApplicationStateMachine::{Editing, Playing};
use diorama_tests::Gui;
use egui::{Event, Key, Modifiers, vec2};
use glam::Vec3;
use serde_json::json;

use crate::support::Sandbox;

fn steps(gui: &Gui) -> u64 {
    gui.editor().workspace().unwrap().game().unwrap().steps()
}

#[test]
fn a_person_walks_the_template_scrubs_back_and_saves_the_run_as_a_test() {
    let project = Sandbox::new("game", "first-person");
    let mut gui = project.gui();
    gui.press("F5");
    assert!(gui.editor().has_captured_mouse() && !gui.shows("Outliner"));
    let key = |pressed| Event::Key {
        key: Key::W,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    gui.send([Event::MouseMoved(vec2(750.0, 0.0)), key(true)]);
    gui.wait_until("the player has walked east", |gui| gui.position("Player").x > 1.5);
    gui.send([key(false)]);
    gui.press("F7");
    assert!(!gui.editor().has_captured_mouse());

    let (last, there) = (steps(&gui), gui.position("Player"));
    let timeline = gui.rect("Timeline");
    gui.click_at(timeline.left_center() + vec2(2.0, 0.0));
    assert_eq!((steps(&gui), gui.position("Player")), (0, Vec3::Z * 8.0));
    gui.click_at(timeline.right_center() - vec2(2.0, 0.0));
    assert_eq!((steps(&gui), gui.position("Player")), (last, there));
    gui.click("Save the run as a test…");
    gui.press("Enter");
    gui.press("F9");
    assert_eq!(steps(&gui), 0);
    gui.press("Escape");
    assert_eq!(gui.editor().state(), Playing, "the game binds it");
    gui.press("Shift+Escape");
    assert_eq!(gui.editor().state(), Editing);
    drop(gui);
    assert!(project.diorama("replay").succeeds().stdout.starts_with("tests/run.replay.json: the same"));
}

#[test]
fn a_game_that_binds_escape_is_stopped_with_shift_and_play_from_here_starts_at_the_view() {
    let project = Sandbox::starter();
    project.replace_in(
        "project.json",
        "\"main_scene\"",
        "\"input\": { \"menu\": [\"escape\"] }, \"main_scene\"",
    );
    let mut gui = project.gui();
    gui.meanwhile(|| project.json("editor camera --eye 2,3,4 --target 0,0,0"));
    gui.press("Shift+F5 F7 Escape");
    assert_eq!(gui.editor().state(), Playing);
    assert!((gui.position("Eyes") - Vec3::new(2.0, 3.0, 4.0)).with_y(0.0).length() < 0.01);
    gui.press("Shift+Escape");
    assert_eq!(gui.editor().state(), Editing);
    assert!(!gui.names().contains(&"Player"));
}

#[test]
fn tuning_done_while_debugging_is_offered_and_kept() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.click("Crate");
    gui.press("F6");
    gui.wait_until("the crate falls", |gui| steps(gui) > 5);
    gui.fill("Friction", "0.9");
    gui.press("F8");
    let friction = |gui: &Gui| gui.scene().get::<Collider>(gui.object("Crate")).unwrap().friction;
    assert_eq!(friction(&gui), 0.5);
    gui.click("Keep");
    assert_eq!((friction(&gui), gui.position("Crate")), (0.9, Vec3::Y * 3.0));
    assert_eq!(gui.steps(), ["Keep edits from play"]);
    assert!(gui.scene().get::<RigidBody>(gui.object("Crate")).is_some() && !gui.shows("Keep them"));
}

#[test]
fn a_scripts_fields_show_in_the_inspector_and_follow_its_file() {
    let project = Sandbox::empty();
    project.json("object create Fan Scripts={}");
    let mut gui = project.gui();
    gui.click("Fan");
    gui.click("Attach a script");
    gui.click("New script…");
    gui.press("Enter");
    gui.fill("Speed", "2");
    let fields =
        |gui: &Gui| gui.scene().get::<Scripts>(gui.object("Fan")).unwrap().attached["script"].fields.clone();
    assert_eq!(fields(&gui)["speed"].as_f64(), Some(2.0));

    project.replace_in("scripts/script.luau", "speed = ", "aim = field.object() speed = ");
    gui.wait_for("script.luau:5");
    project.replace_in("scripts/script.luau", "object() ", "object(), ");
    gui.wait_for("Aim");
    gui.click("Aim");
    gui.type_text("Fan");
    gui.press("Enter");
    assert_eq!(fields(&gui)["aim"], json!({ "$object": gui.scene().id(gui.object("Fan")) }));
    assert_eq!(fields(&gui)["speed"].as_f64(), Some(2.0));
}

#[test]
fn dragging_a_face_of_a_collider_leaves_the_opposite_face() {
    let project = Sandbox::empty();
    project.json("object create Box Model={} Collider={}");
    let mut gui = project.gui();
    gui.click("Box");
    gui.run("Edit the collider");
    gui.drag(gui.on_screen([0.5, 0.0, 0.0]), gui.on_screen([1.5, 0.0, 0.0]));
    let collider = gui.scene().get::<Collider>(gui.object("Box")).unwrap();
    assert!(collider.size.unwrap().abs_diff_eq(Vec3::new(2.0, 1.0, 1.0), 0.02), "{collider:?}");
    assert!(collider.offset.abs_diff_eq(Vec3::X * 0.5, 0.01), "{collider:?}");
    assert_eq!(gui.steps().last().unwrap(), "Set Collider of Box");
}

#[test]
fn a_playlist_offers_only_sounds_and_a_broken_one_says_so_when_it_is_heard() {
    let project = Sandbox::empty();
    project.write("assets/theme.ogg", "not sound");
    project.write("assets/a-theme.txt", "");
    project.json("object create Radio Music={}");
    let mut gui = project.gui();
    gui.click("Radio");
    gui.click("Add to Playlist");
    gui.type_text("theme");
    gui.press("Enter");
    assert_eq!(gui.scene().get::<Music>(gui.object("Radio")).unwrap().playlist, ["assets/theme.ogg".into()]);
    gui.double_click("theme.ogg");
    gui.wait_for("assets/theme.ogg cannot be played");
}
