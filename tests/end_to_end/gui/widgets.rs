use diorama_components::{Anchor, Widget};
use diorama_tests::Gui;
use egui::vec2;

use super::new_steps;
use crate::support::Sandbox;

fn widget(gui: &Gui, name: &str) -> Widget {
    *gui.scene().get(gui.object(name)).unwrap()
}

#[test]
fn a_widget_is_added_selected_and_dragged_on_the_screen_a_step_at_a_time() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.run("Add panel");
    gui.click("Add button");
    assert_eq!(gui.scene().name_path(gui.object("Button")), "/Panel/Button");
    let (middle, before) = (gui.rect("Screen").center(), gui.steps());
    gui.click_at(middle + vec2(0.0, 38.0));
    assert_eq!(gui.selected(), ["Panel"]);

    gui.drag(middle + vec2(0.0, 38.0), middle + vec2(-60.0, 38.0));
    let moved = widget(&gui, "Panel");
    assert!(moved.offset.x < -60.0 && moved.offset.y == 0.0 && moved.anchor == Anchor::Center, "{moved:?}");
    assert_eq!(new_steps(&gui, &before).len(), 1);
    gui.press("Ctrl+Z");
    assert_eq!(widget(&gui, "Panel").offset, glam::Vec2::ZERO);

    let wide = gui.picture();
    gui.click("9:16");
    assert!(gui.picture() != wide);
    gui.click("Crate");
    assert!(!gui.shows("9:16"));
}

#[test]
fn the_profiler_lists_the_parts_of_a_frame_and_holds_one_that_is_clicked() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.run("Profiler");
    gui.press("F6");
    gui.wait_for("Frame, on the processor");
    gui.click_at(gui.rect("Frames").right_center() - vec2(8.0, 0.0));
    gui.click("Follow new frames");
    assert!(gui.shows("Click a frame"));
}
