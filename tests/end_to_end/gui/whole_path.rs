//! From the start menu to a game that runs without its project.

use std::{fs, path::Path};

use diorama_editor::{ApplicationStateMachine, Launch};
use diorama_tests::Gui;
use glam::Vec3;
use serde_json::Value;

use crate::support::{MAIN, Run, Sandbox, assert_mentions, assert_near, corpus, program};

fn build_play_and_export(home: &Sandbox, model: &Path) {
    let runtime = Some(program("diorama-runtime"));
    let launch = Launch { user_folder: home.outside("user"), project: None, scene: None, runtime };
    let mut gui = Gui::start(launch, egui::vec2(1280.0, 800.0));
    gui.click("New project…");
    gui.type_text("Yard");
    gui.fill("Inside the folder", home.outside("").to_str().unwrap());
    assert_eq!(gui.editor().state(), ApplicationStateMachine::Editing);

    let (file, name) =
        (model.file_name().unwrap().to_str().unwrap(), model.file_stem().unwrap().to_str().unwrap());
    gui.drop_files(&[model]);
    gui.wait_for("triangle");
    gui.drag(gui.rect(file).center(), gui.on_screen([3.0, 0.0, 2.0]));
    gui.wait_for_loading();
    assert_near(gui.position(name), [3.0, 0.0, 2.0]);

    let grip = gui.on_screen([4.8, 0.0, 2.0]);
    gui.drag(grip, gui.on_screen([2.8, 0.0, 2.0]));
    assert_near(gui.position(name), [1.0, 0.0, 2.0]);
    gui.press("Ctrl+Z");
    assert_near(gui.position(name), [3.0, 0.0, 2.0]);
    gui.press("Ctrl+Shift+Z Ctrl+S");
    gui.run("Close project");
    assert_eq!(gui.editor().state(), ApplicationStateMachine::MainMenu);
    gui.click("Yard");
    assert_near(gui.position(name), [1.0, 0.0, 2.0]);

    let (root, authored) = (home.outside("Yard"), gui.position("Crate"));
    let saved = fs::read(root.join(MAIN)).unwrap();
    gui.click("Play (F5)");
    let steps = |gui: &Gui| gui.editor().workspace().unwrap().game().unwrap().steps();
    gui.wait_until("the crate falls", |gui| steps(gui) > 30);
    gui.press("F7 Ctrl+S");
    let (played, fallen) = (steps(&gui), gui.scene().world(gui.object("Crate")));
    assert!(fallen.translation.y < authored.y - 0.5);
    assert_eq!(
        fs::read(root.join(MAIN)).unwrap(),
        saved,
        "saving during play writes only the authored scene"
    );
    gui.press("F5");
    assert_eq!(gui.position("Crate"), authored);

    gui.press("Ctrl+E Enter");
    gui.wait_for("The game is ready");
    drop(gui);
    fs::remove_dir_all(root).unwrap();
    let crate_after = |steps: u64| {
        let (mut game, dump) = (home.command(home.outside("Yard-game/Yard")), home.outside("dump.json"));
        Run::of(game.args(["--headless", "--steps", &steps.to_string(), "--dump"]).arg(&dump)).succeeds();
        let dump: Value = serde_json::from_slice(&fs::read(dump).unwrap()).unwrap();
        let objects = dump["objects"].as_array().unwrap();
        assert!(objects.iter().any(|object| object["name"] == name));
        let matrix = &objects.iter().find(|object| object["name"] == "Crate").unwrap()["world_matrix"];
        Vec3::from([12, 13, 14].map(|index| matrix[index].as_f64().unwrap() as f32))
    };
    assert_eq!(crate_after(played), fallen.translation.into());
    assert_ne!(crate_after(10), fallen.translation.into());
}

#[test]
fn a_person_builds_plays_and_exports_a_level_of_a_corpus_kit() {
    build_play_and_export(&Sandbox::empty(), &corpus().join("kit/platformer/models/brick.glb"));
}

#[test]
fn a_person_builds_plays_and_exports_a_level_of_their_own_model() {
    let home = Sandbox::empty();
    home.write_triangle("../sail.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    build_play_and_export(&home, &home.outside("sail.gltf"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_real_window_takes_keys_saves_and_quits_and_says_what_to_do_without_a_display() {
    let project = Sandbox::starter();
    project.diorama(".").exits(1, &["no display"]);

    // The time limit only turns a hang into a failure.
    let script = r#"timeout 240 "$0" . &
        window=$(timeout 120 xdotool search --sync --onlyvisible --name 'main .* game .* Diorama')
        xdotool windowfocus --sync "$window" key ctrl+a ctrl+d ctrl+s ctrl+q
        wait $!"#;
    Run::of(project.command("xvfb-run").args(["-a", "sh", "-c", script]).arg(program("diorama"))).succeeds();
    assert_mentions(&project.read(MAIN), &["Crate 2"]);
    assert!(project.root.join(".diorama/cover.png").is_file());
}
