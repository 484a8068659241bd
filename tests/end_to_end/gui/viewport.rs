//! Selecting, moving and looking around in the viewport.

use egui::{Event, Modifiers, PointerButton, vec2};
use glam::Vec3;
use serde_json::json;

use super::new_steps;
use crate::support::{Client, Sandbox, assert_near};

fn two_cubes() -> Sandbox {
    Sandbox::of_cubes(&[("/Near", [0.0; 3]), ("/Far", [-5.0, 0.0, 0.0])])
}

#[test]
fn clicks_and_marquees_select_and_modifiers_extend() {
    let project = two_cubes();
    let mut gui = project.gui();
    let (near, far) = (gui.on_screen(Vec3::ZERO), gui.on_screen([-5.0, 0.0, 0.0]));
    gui.click_at(near);
    gui.holding(Modifiers::SHIFT, |gui| gui.click_at(far));
    assert_eq!(gui.selected(), ["Near", "Far"]);
    gui.holding(Modifiers::COMMAND, |gui| gui.click_at(near));
    assert_eq!(gui.selected(), ["Far"]);
    gui.click_at(near + vec2(0.0, 120.0));
    assert!(gui.selected().is_empty());
    gui.drag(near - vec2(40.0, 40.0), near + vec2(40.0, 40.0));
    assert_eq!(gui.selected(), ["Near"]);
}

#[test]
fn a_second_click_goes_behind_and_a_locked_or_hidden_ceiling_is_clicked_through() {
    let project = Sandbox::of_cubes(&[("/Ceiling", [0.0, 3.0, 0.0]), ("/Crate", [0.0; 3])]);
    let mut gui = project.gui();
    gui.click("Top");
    let above = gui.on_screen([0.2, 0.0, 0.2]);
    for expected in ["Ceiling", "Crate", "Ceiling"] {
        gui.click_at(above);
        assert_eq!(gui.selected(), [expected]);
    }
    for (conceal, bring_back) in [("L", "Alt+L"), ("H", "Alt+H")] {
        gui.click("Ceiling");
        gui.press(conceal);
        gui.click_at(above);
        assert_eq!(gui.selected(), ["Crate"], "{conceal}");
        gui.press(bring_back);
    }
}

#[test]
fn a_drag_is_one_step_and_escape_or_undo_cancels_it_and_nothing_else() {
    let project = two_cubes();
    let mut gui = project.gui();
    gui.click("Near");
    let before = gui.steps();
    gui.drag(gui.on_screen([2.0, 0.0, 0.0]), gui.on_screen([4.1, 0.0, 0.3]));
    assert_eq!((gui.position("Near"), new_steps(&gui, &before)), (Vec3::X * 2.0, vec!["Move Near".into()]));

    for cancel in ["Escape", "Ctrl+Z"] {
        gui.start_drag(gui.on_screen([2.0, 2.0, 0.0]), gui.on_screen([2.0, 4.0, 0.0]));
        assert_near(gui.position("Near"), [2.0, 2.0, 0.0]);
        gui.press(cancel);
        gui.move_to(gui.on_screen([2.0, 5.0, 0.0]));
        gui.let_go();
        assert_eq!((gui.position("Near"), new_steps(&gui, &before).len()), (Vec3::X * 2.0, 1), "{cancel}");
        assert_eq!(gui.selected(), ["Near"]);
    }
}

#[test]
fn keys_move_a_parent_and_its_selected_child_once_and_turn_and_scale_exactly() {
    let project = Sandbox::of_cubes(&[("/Parent", [0.0; 3]), ("/Parent/Child", [0.0, 0.0, 2.0])]);
    let mut gui = project.gui();
    gui.click_at(gui.on_screen([0.0, 0.0, 2.0]));
    gui.holding(Modifiers::COMMAND, |gui| gui.click("Parent"));
    gui.press("G X 1 Enter");
    assert_eq!((gui.position("Parent"), gui.position("Child")), (Vec3::X, Vec3::new(1.0, 0.0, 2.0)));
    gui.press("T 9 0 Enter S 2 Enter");
    assert_near(gui.position("Child"), [5.0, 0.0, 0.0]);
    gui.press("G Y 7 Escape");
    assert_eq!((gui.position("Parent"), gui.selected().len()), (Vec3::X, 2));
}

#[test]
fn an_alt_drag_copies_and_the_copy_can_be_repeated() {
    let project = two_cubes();
    let mut gui = project.gui();
    gui.click("Near");
    gui.holding(Modifiers::ALT, |gui| {
        gui.drag(gui.on_screen([2.0, 0.0, 0.0]), gui.on_screen([5.0, 0.0, 0.0]))
    });
    gui.press("Ctrl+R");
    assert_eq!(["Near", "Near 2", "Near 3"].map(|name| gui.position(name).x), [0.0, 3.0, 6.0]);
    gui.press("Ctrl+Z Ctrl+Z");
    assert_eq!(gui.names(), ["Near", "Far"]);
}

#[test]
fn an_array_shows_as_it_is_set_up_and_leaves_nothing_when_cancelled() {
    let project = two_cubes();
    let mut gui = project.gui();
    gui.click("Near");
    let before = gui.steps();
    for (answer, objects, steps) in [("Cancel", 2, 0), ("Create", 13, 1)] {
        gui.run("Array");
        gui.click("Grid");
        gui.fill("Count", "3");
        assert_eq!(gui.scene().len(), 13);
        gui.click(answer);
        assert_eq!((gui.scene().len(), new_steps(&gui, &before).len()), (objects, steps));
    }
}

#[test]
fn a_drag_snaps_to_a_vertex_or_a_surface() {
    let project = Sandbox::of_cubes(&[("/Block", [0.0; 3]), ("/Goal", [4.3, 0.2, 0.1])]);
    let mut gui = project.gui();
    gui.click("Block");
    gui.press("V");
    gui.drag(gui.on_screen([-0.5, 0.5, 0.5]), gui.on_screen([4.8, 0.7, -0.4]));
    assert_near(gui.position("Block"), [5.3, 0.2, -0.9]);
    gui.press("Ctrl+Z V B");
    gui.drag(gui.on_screen(Vec3::ZERO), gui.on_screen([4.2, 0.7, 0.1]));
    assert_near(gui.position("Block"), [4.0, 1.2, 0.0]);
}

#[test]
fn a_model_far_above_its_origin_drops_until_it_touches_the_floor() {
    let project = Sandbox::starter();
    project.write_triangle("assets/high.gltf", [[3.0, 5.0, 0.0], [4.0, 5.0, 0.0], [3.0, 6.0, 1.0]]);
    project.json("asset place assets/high.gltf");
    let mut gui = project.gui();
    gui.click("high");
    gui.press("End");
    assert_near(gui.position("high"), [0.0, -5.0, 0.0]);
}

#[test]
fn objects_go_from_one_editor_to_another_through_the_clipboard() {
    let (first, second) = (two_cubes(), Sandbox::empty());
    let (mut from, mut to) = (first.gui(), second.gui());
    from.click("Far");
    to.send([Event::Paste(from.copy().unwrap())]);
    assert_eq!((to.selected(), to.position("Far").x), (vec!["Far"], -5.0));
    to.send([Event::Paste("a shopping list".into())]);
    assert!(to.shows("not Diorama objects") && to.scene().len() == 1);
}

#[test]
fn the_wheel_zooms_to_the_pointer_and_an_orbit_keeps_the_selection_in_place() {
    let project = two_cubes();
    let mut gui = project.gui();
    let corner = Vec3::new(-5.0, 0.5, 0.0);
    let (at, other) = (gui.on_screen(corner), gui.on_screen(Vec3::ZERO));
    gui.press("Ctrl+Shift+1");
    gui.move_to(at);
    gui.scroll(3.0);
    assert!(gui.on_screen(corner).distance(at) < 1.0 && gui.on_screen(Vec3::ZERO).distance(other) > 20.0);
    gui.press("Ctrl+1");
    assert_eq!(gui.on_screen(Vec3::ZERO), other);

    gui.click("Near");
    gui.move_to(at);
    gui.button(PointerButton::Middle, true);
    gui.move_to(at + vec2(150.0, 30.0));
    gui.button(PointerButton::Middle, false);
    assert!(gui.on_screen(Vec3::ZERO).distance(other) < 1.0 && gui.on_screen(corner).distance(at) > 20.0);
}

#[test]
fn flying_while_looking_through_a_camera_moves_it_in_one_step_and_fires_no_shortcut() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.click("Camera");
    assert!(gui.shows("Preview of Camera"));
    let (start, before) = (gui.position("Camera"), gui.steps());
    gui.press("0");
    gui.move_to(gui.rect("Pane 1").center());
    gui.button(PointerButton::Secondary, true);
    let key = |pressed| Event::Key {
        key: egui::Key::S,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    gui.send([key(true)]);
    gui.send([key(false)]);
    gui.button(PointerButton::Secondary, false);
    assert!(gui.position("Camera").z > start.z + 1.0);
    assert_eq!(new_steps(&gui, &before), ["Set Transform of Camera"]);
    assert!(!gui.shows("Frame selection"), "flying opens no menu");
}

#[test]
fn the_picture_follows_the_scene_and_an_idle_editor_asks_for_no_frames() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch
        .create("/Block", json!({"Model": {}, "Material": {"base_color": [1, 0, 0], "emissive": [1, 0, 0]}}));
    batch.ask("scene.save");
    batch.finish().succeeds();
    let mut gui = project.gui();
    let at = gui.on_screen([0.2, 0.5, 0.3]);
    let is_red = |gui: &mut diorama_tests::Gui| {
        let [red, green, ..] = gui.picture().get_pixel(at.x as u32, at.y as u32).0;
        red > green.saturating_add(60)
    };
    assert!(is_red(&mut gui));
    gui.click("Block");
    gui.move_to(at);
    gui.wait_until("it is idle", |gui| gui.is_idle());
    for _ in 0..20 {
        gui.harness.step();
        assert!(gui.is_idle(), "{:?}", gui.harness.ctx.repaint_causes());
    }
    gui.press("Delete");
    assert!(!is_red(&mut gui));
}
