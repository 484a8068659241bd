//! The pictures of the templates.

use diorama_tests::Gui;

use crate::{Result, Shoot};

pub fn shoot_all(shoot: Shoot<'_>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = diorama_workspace::create_project(&folder.path().join("Sky Islands"), "platformer")?;
    let camera = serde_json::json!({"target": [0, 1, -7], "yaw": 0.95, "pitch": -0.36, "distance": 21, "is_orthographic": false});
    let view = serde_json::json!({"cameras": [camera, camera, camera, camera]});
    let memory =
        serde_json::json!({"tools": {"shows_grid": false}, "scenes": {"scenes/main.scene.json": view}});
    std::fs::write(project.local_folder().join("editor.json"), memory.to_string())?;
    let mut gui = Gui::open(project.root(), &folder.path().join("user"));
    gui.click_at(gui.on_screen([0.0, 0.8, 2.5]));
    gui.wait_for_loading();
    gui.harness.run_steps(60);
    shoot(&mut gui, "platformer")?;

    gui.press("Ctrl+O");
    gui.type_text("pause");
    gui.press("Enter");
    gui.click("Expand all");
    gui.click("Start again");
    shoot(&mut gui, "widgets")?;
    shoot_card_duel(folder.path(), shoot)
}

fn shoot_card_duel(folder: &std::path::Path, shoot: Shoot<'_>) -> Result<()> {
    let project = diorama_workspace::create_project(&folder.join("Card Duel"), "card-duel")?;
    let mut gui = Gui::open(project.root(), &folder.join("other user"));
    gui.click("ui");
    gui.double_click("hud.html");
    let page = gui.rect("Page preview");
    gui.click_at(page.lerp_inside([0.57, 0.575]));
    gui.harness.run_steps(30);
    shoot(&mut gui, "page")?;

    gui.press("F5");
    gui.harness.run_steps(10);
    // The game against the boss, filling the slots, and the fight.
    for place in [[0.6, 0.6], [0.45, 0.59], [0.56, 0.59]] {
        gui.click_at(gui.harness.ctx.content_rect().lerp_inside(place));
        gui.harness.run_steps(10);
    }
    gui.harness.run_steps(100);
    shoot(&mut gui, "card-duel")
}
