//! Follows `docs/first-level.md` in the real editor, and writes its pictures into the folder that is named.

mod templates;

use std::{error::Error, fs, path::Path};

use diorama_editor::Launch;
use diorama_tests::Gui;
use egui::{PointerButton, Pos2, vec2};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Shoot<'a> = &'a dyn Fn(&mut Gui, &str) -> Result<()>;

/// What the dialogs show as the project's place.
const PLACE: &str = "/tmp/levels";

fn main() -> Result<()> {
    let out = std::env::args_os().nth(1).ok_or("name the folder for the pictures")?;
    let (out, user) = (Path::new(&out), tempfile::tempdir()?);
    fs::create_dir_all(out)?;
    fs::create_dir(PLACE).map_err(|error| format!("{PLACE}: {error}"))?;
    let launch = Launch { user_folder: user.path().into(), project: None, scene: None, runtime: None };
    let mut gui = Gui::start(launch, vec2(1280.0, 800.0));
    let shoot: Shoot<'_> = &|gui, name| {
        gui.send([egui::Event::PointerGone]);
        Ok(image::DynamicImage::from(gui.picture()).into_rgb8().save(out.join(format!("{name}.png")))?)
    };
    let outcome = follow_tutorial(&mut gui, shoot);
    drop(gui);
    fs::remove_dir_all(PLACE)?;
    outcome.and_then(|()| templates::shoot_all(shoot))
}

fn add_at(gui: &mut Gui, point: Pos2, what: &str) {
    gui.move_to(point);
    [true, false].into_iter().for_each(|is_pressed| gui.button(PointerButton::Secondary, is_pressed));
    let menu = gui.rect("Paste").center();
    gui.click_at(menu - vec2(0.0, 57.0));
    gui.click(what);
}

fn follow_tutorial(gui: &mut Gui, shoot: Shoot<'_>) -> Result<()> {
    gui.click("New project…");
    gui.type_text("Temple");
    gui.click("Inside the folder");
    gui.type_text(PLACE);
    shoot(gui, "new-project")?;
    gui.click("Create");

    add_at(gui, gui.on_screen([4.0, 0.0, 0.0]), "Add cylinder");
    gui.press("S Y 3 Enter PageUp PageUp End F2");
    gui.type_text("Column");
    gui.press("Enter");
    gui.run("Create prefab");
    gui.press("Enter");
    gui.run("Array");
    gui.click("Circle");
    gui.fill("Count", "10");
    gui.fill("Centre X", "0");
    shoot(gui, "array")?;
    gui.click("Create");

    gui.click("Open prefab");
    gui.click("Column");
    gui.click("Add component");
    gui.type_text("Collider");
    gui.press("Enter");
    gui.click("Add component");
    gui.type_text("Material");
    gui.press("Enter");
    gui.click("Base colour");
    gui.fill("Base colour in hexadecimal", "e8d9b5");
    gui.press("Ctrl+S");
    gui.click("scenes/main.scene.json");

    gui.click("Crate");
    gui.press("Ctrl+D G Y 1 . 5 Enter Ctrl+R");
    gui.double_click("prefabs");
    gui.click("Column.prefab.json");
    gui.wait_until("the thumbnails are made", Gui::is_idle);
    shoot(gui, "editor")?;

    gui.press("Ctrl+S F5");
    gui.wait_until("the crates fall", |gui| gui.position("Crate").y < 0.8);
    shoot(gui, "playing")
}
