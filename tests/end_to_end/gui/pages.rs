//! The preview of an HTML page, and the panel of turns.

use egui::vec2;

use crate::support::{Sandbox, assert_mentions};

#[test]
fn the_preview_runs_a_page_on_a_sample_that_can_be_edited_and_saved() {
    let project = Sandbox::empty();
    let page = "<body style='margin: 0'><button style='width: 50vw; height: 100vh' onclick=\"game.output('/got', game.get('/gold'))\"></button>";
    project.write("hud.html", page);
    project.json("object create Page WebPage.source=hud.html");
    project.json("page set-sample hud.html gold=3");
    let mut gui = project.gui();
    gui.click("Page");
    gui.click("Preview the page");
    let button = gui.rect("Page preview").left_center() + vec2(20.0, 0.0);
    gui.click_at(button);
    assert!(gui.shows("/got = 3"));

    gui.click("The state as JSON");
    gui.press("Ctrl+A");
    gui.type_text("{\"gold\": 4");
    assert!(gui.labels().iter().any(|it| it.contains("line 1")), "{:?}", gui.labels());
    gui.type_text("}");
    gui.click_at(button);
    assert!(gui.shows("/got = 4"));
    gui.click("Save the sample");
    assert_mentions(&project.read("hud.sample.json"), &["\"gold\": 4"]);

    project.write("hud.html", "<script>console.log(`Reloaded with ${game.get('/gold')}`)</script>");
    gui.wait_for("Reloaded with 4");
}

#[test]
fn the_panel_of_turns_follows_a_running_game() {
    let project = Sandbox::new("duel", "card-duel");
    let mut gui = project.gui();
    gui.click("Duel");
    gui.click("Follow the turns");
    gui.press("F6");
    gui.wait_for("Waiting for the round to start");
    assert!(gui.shows("Player one") && gui.shows("Knight"));
    gui.click_at(gui.rect("Player one").center() + vec2(0.0, 28.0));
    assert_eq!(gui.selected(), ["Knight"]);
}
