use egui::{Modifiers, vec2};
use serde_json::json;

use crate::support::{Client, Sandbox};

fn three_cubes() -> Sandbox {
    Sandbox::of_cubes(&[("/A", [1.0, 0.0, 0.0]), ("/B", [2.0, 0.0, 0.0]), ("/C", [3.0, 0.0, 0.0])])
}

#[test]
fn rows_are_dragged_to_reorder_and_to_reparent() {
    let project = three_cubes();
    let mut gui = project.gui();
    gui.drag(gui.rect("A").center(), gui.rect("C").center_top() + vec2(0.0, 2.0));
    assert_eq!(gui.names(), ["B", "A", "C"]);
    gui.drag(gui.rect("C").center(), gui.rect("B").center());
    assert_eq!((gui.scene().name_path(gui.object("C")), gui.position("C").x), ("/B/C".into(), 3.0));

    gui.click("Expand B");
    let steps = gui.steps();
    gui.drag(gui.rect("B").center(), gui.rect("C").center());
    assert_eq!(gui.steps(), steps, "nothing goes inside itself");
    gui.drag(gui.rect("C").center(), gui.rect("A").center() + vec2(0.0, 100.0));
    assert_eq!(gui.scene().name_path(gui.object("C")), "/C");
}

#[test]
fn keys_walk_the_rows_and_rename_in_place() {
    let project = three_cubes();
    let mut gui = project.gui();
    gui.click("A");
    gui.press("Down F2");
    gui.type_text("Door");
    gui.press("Enter F2");
    gui.type_text("Never mind");
    gui.press("Escape");
    assert_eq!((gui.names(), gui.position("A").x), (vec!["A", "Door", "C"], 1.0));
    gui.click("A");
    gui.holding(Modifiers::SHIFT, |gui| gui.click("C"));
    gui.right_click("Door");
    gui.click("Delete");
    assert!(gui.names().is_empty());
}

#[test]
fn a_search_finds_names_tags_and_components() {
    let project = Sandbox::starter();
    project.json("object set /Floor --tag walkable");
    let mut gui = project.gui();
    for (words, found) in [("cra", "Crate"), ("tag:walk", "Floor"), ("has:rigid", "Crate"), ("light", "Sun")]
    {
        gui.fill("Search objects", words);
        let listed: Vec<_> = ["Sun", "Camera", "Floor", "Crate"]
            .into_iter()
            .filter(|name| gui.labels().iter().any(|it| it == name))
            .collect();
        assert_eq!(listed, [found], "{words}");
    }
}

#[test]
fn a_long_tree_builds_only_the_rows_in_view_and_follows_the_selection() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.create("/Group", json!({}));
    batch.create("/Group/Spot", json!({}));
    batch.call("object.array", json!({"objects": ["/Group/Spot"], "count": 3000, "offset": [1, 0, 0]}));
    batch.ask("scene.save");
    batch.finish().succeeds();
    let mut gui = project.gui();
    assert!(!gui.shows("Spot"));
    gui.run("Spot 2500");
    assert_eq!(gui.selected(), ["Spot 2500"]);
    assert!(gui.shows("Spot 2499"));
    assert!(gui.labels().iter().filter(|label| label.starts_with("Spot")).count() < 40);
}

#[test]
fn a_broken_reference_shows_on_its_row_and_in_the_log_where_a_click_finds_the_object() {
    let project = three_cubes();
    project.json("component set /B Model source=assets/gone.glb");
    let mut gui = project.gui();
    gui.wait_for("assets/gone.glb is missing");
    gui.run("Check project");
    gui.fill("Search the log", "check.missing");
    let entry = gui.rect("Search the log").center() + vec2(0.0, 26.0);
    gui.click_at(entry);
    assert_eq!(gui.selected(), ["B"]);
}

#[test]
fn a_click_in_the_history_goes_to_that_step() {
    let project = three_cubes();
    let mut gui = project.gui();
    gui.click("History");
    gui.click("Create A");
    assert_eq!(gui.names(), ["A"]);
    gui.click("Create C");
    assert_eq!(gui.names(), ["A", "B", "C"]);
}
