use diorama_components::Sprite;
use diorama_tests::Gui;
use egui::{Modifiers, Pos2, vec2};
use glam::{IVec2, Vec2, Vec3};
use serde_json::{Value, json};

use super::new_steps;
use crate::support::Sandbox;

fn cell(gui: &Gui, x: i32, y: i32) -> Pos2 {
    gui.on_screen([x as f32 + 0.5, -y as f32 - 0.5, 0.0])
}

/// The numbers of the ground's tiles in a row from column 4.
fn row(gui: &Gui, y: i32) -> Vec<i32> {
    let layer = gui.scene().bulk(gui.object("Ground")).layer("tiles");
    (4..8).map(|x| layer.cell(IVec2::new(x, y)) - 1).collect()
}

/// A place in a sheet of eight tiles by four, in tiles.
fn in_sheet(gui: &Gui, name: &str, x: f32, y: f32) -> Pos2 {
    gui.rect(name).lerp_inside(vec2(x / 8.0, y / 4.0))
}

#[test]
fn tiles_are_chosen_painted_picked_and_erased_a_stroke_to_a_step() {
    let project = Sandbox::new("game", "sidescroller");
    let mut gui = project.gui();
    gui.press("Shift+U");
    let before = gui.steps();
    gui.click_at(in_sheet(&gui, "Tiles of tiles", 7.5, 0.5));
    gui.drag(cell(&gui, 4, -5), cell(&gui, 6, -5));
    assert_eq!(
        (row(&gui, -5), new_steps(&gui, &before)),
        (vec![7, 7, 7, -1], vec!["Paint Ground".to_owned()])
    );
    gui.holding(Modifiers::SHIFT, |gui| gui.click_at(cell(gui, 5, -5)));
    assert_eq!(row(&gui, -5), [7, -1, 7, -1]);
    gui.press("Ctrl+Z Ctrl+Z");
    assert_eq!(row(&gui, -5), [-1; 4]);

    gui.drag(in_sheet(&gui, "Tiles of tiles", 4.5, 0.5), in_sheet(&gui, "Tiles of tiles", 6.5, 0.5));
    gui.click_at(cell(&gui, 4, -5));
    assert_eq!(row(&gui, -5), [4, 5, 6, -1]);
    gui.holding(Modifiers::COMMAND, |gui| gui.drag(cell(gui, 5, -5), cell(gui, 6, -5)));
    gui.press("P");
    gui.drag(cell(&gui, 4, -4), cell(&gui, 7, -3));
    assert_eq!([row(&gui, -4), row(&gui, -3)], [[5, 6, 5, 6]; 2]);

    gui.click("Terrain to paint");
    gui.click("ground");
    gui.drag(cell(&gui, 4, -7), cell(&gui, 6, -7));
    assert_eq!(row(&gui, -7), [24, 25, 26, -1]);
    gui.start_drag(cell(&gui, 4, -6), cell(&gui, 7, -6));
    gui.press("Escape");
    gui.move_to(cell(&gui, 6, -6));
    gui.let_go();
    assert_eq!(row(&gui, -6), [-1; 4]);
}

#[test]
fn an_image_dragged_into_the_2d_view_is_a_sprite_that_its_rectangle_moves_resizes_and_turns() {
    let project = Sandbox::empty();
    project
        .write("assets/box.png", include_bytes!("../../../assets/templates/sidescroller/assets/tiles.png"));
    let mut gui = project.gui();
    gui.press("2");
    gui.wait_for("box.png");
    gui.drag(gui.rect("box.png").center(), gui.on_screen([1.1, 0.9, 0.0]));
    assert_eq!(gui.position("box"), Vec3::new(1.0, 1.0, 0.0));

    let before = gui.steps();
    gui.drag(gui.on_screen([0.0, 0.0, 0.0]), gui.on_screen([-2.1, 1.1, 0.0]));
    assert_eq!(gui.position("box"), Vec3::new(-1.0, 2.0, 0.0));
    gui.drag(gui.on_screen([3.0, 0.0, 0.0]), gui.on_screen([1.1, -2.2, 0.0]));
    assert_eq!(gui.scene().get::<Sprite>(gui.object("box")).unwrap().size, Some(Vec2::splat(6.0)));
    assert_eq!(gui.position("box"), Vec3::new(-2.0, 1.0, 0.0));
    gui.drag(gui.on_screen([-2.0, 4.0, 0.0]) - vec2(0.0, 26.0), gui.on_screen([-7.0, 1.0, 0.0]));
    assert!((gui.scene().transform(gui.object("box")).rotation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-4));
    assert_eq!(new_steps(&gui, &before).len(), 3);

    gui.run("Snap to pixels");
    gui.drag(gui.on_screen([-2.0, 1.0, 0.0]), gui.on_screen([-0.7, 1.0, 0.0]));
    assert_eq!(gui.position("box").x, -0.6875);
}

#[test]
fn a_sheet_is_made_sliced_marked_and_given_a_clip() {
    let project = Sandbox::empty();
    project
        .write("assets/box.png", include_bytes!("../../../assets/templates/sidescroller/assets/tiles.png"));
    let sheet = || serde_json::from_str::<Value>(&project.read("assets/box.sheet.json")).unwrap();
    let mut gui = project.gui();
    gui.wait_for("box.png");
    gui.right_click("box.png");
    gui.click("Make a sheet");
    gui.wait_for("Tiles to edit");
    gui.drag(in_sheet(&gui, "Tiles to edit", 1.5, 0.5), in_sheet(&gui, "Tiles to edit", 3.5, 0.5));
    gui.fill("New clip", "walk");
    assert_eq!(sheet()["clips"], json!({"walk": {"frames": [1, 2, 3]}}), "{:?}", gui.labels());

    gui.click("Mark solid");
    gui.drag(in_sheet(&gui, "Tiles to edit", 0.5, 1.5), in_sheet(&gui, "Tiles to edit", 1.5, 1.5));
    assert_eq!(sheet()["tiles"], json!({"8": {"collision": "solid"}, "9": {"collision": "solid"}}));
    gui.press("Ctrl+Z");
    gui.click("Mark terrain");
    gui.click_at(in_sheet(&gui, "Tiles to edit", 0.5, 0.9));
    assert_eq!(sheet()["tiles"], json!({"0": {"terrain": ["", "", "", "", "", "", "", "ground", ""]}}));
    gui.fill("Spacing", "2");
    assert_eq!(sheet()["spacing"], 2);
}
