//! The terminal panel, with a real shell in it.
#![cfg(target_os = "linux")]

use diorama_tests::Gui;
use egui::{Event, Modifiers, vec2};

use crate::support::{MAIN, Run, Sandbox, assert_mentions, program};

const OUTPUT: &str = "Terminal output";

fn run(gui: &mut Gui, command: &str, shown: &str) {
    gui.type_text(command);
    gui.press("Enter");
    gui.wait_until(shown, |gui| gui.value(OUTPUT).contains(shown));
}

#[test]
fn keys_belong_to_the_terminal_until_the_one_that_leaves() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.run("Add cone");
    gui.press("Ctrl+Backtick");
    run(&mut gui, "stty raw -echo; echo re''ady; head -c 9 | od -An -tx1; stty sane", "ready");
    gui.press("Ctrl+Z Ctrl+S Tab Escape H Backspace");
    let modifiers = Modifiers::CTRL;
    let v_up = Event::Key { key: egui::Key::V, physical_key: None, pressed: false, repeat: false, modifiers };
    // Ctrl+V as the window reports it with text on the clipboard, and then with none.
    gui.holding(modifiers, |gui| gui.send([Event::Paste("text".into()), v_up.clone(), v_up]));
    gui.send([Event::Copy]);
    gui.wait_until("the keys arrive", |gui| gui.value(OUTPUT).contains("1a 13 09 1b 68 7f 16 16 03"));
    assert!(gui.selected() == ["Cone"] && !project.read(MAIN).contains("Cone"));
    gui.press("Ctrl+Backtick Ctrl+Z");
    assert!(!gui.names().contains(&"Cone"));
}

#[test]
fn a_terminal_that_was_left_in_front_does_not_take_the_keyboard_when_the_project_opens() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.press("Ctrl+Backtick Ctrl+Backtick");
    gui.run("Close project");
    drop(gui);
    let mut gui = project.gui();
    assert!(gui.shows(OUTPUT));
    gui.run("Add cone");
    assert_eq!(gui.selected(), ["Cone"]);
}

#[test]
fn output_is_searched_copied_and_followed_to_its_file_and_stays_after_a_failure() {
    let project = Sandbox::starter();
    project.json("scene new scenes/cellar.scene.json");
    let mut gui = project.gui();
    gui.click("Terminal");
    run(&mut gui, "echo nee''dle; seq 500", "499\n500");
    gui.click("Search the output");
    gui.type_text("NEEDLE");
    assert!(gui.value(OUTPUT).contains("needle"));
    gui.press("Escape Ctrl+Backtick");
    let mut copied = None;
    gui.holding(Modifiers::SHIFT | Modifiers::CTRL, |gui| copied = gui.copy());
    assert_eq!(copied.as_deref(), Some("needle"));

    run(&mut gui, r"printf '\033[H\033[Jscenes/cellar.scene.json:%d\n' 2; exit 3", "json:2");
    gui.click_at(gui.rect(OUTPUT).min + vec2(40.0, 8.0));
    assert_eq!(gui.editor().workspace().unwrap().current_path(), "scenes/cellar.scene.json");
}

#[test]
fn a_long_command_counts_its_work_while_the_editor_goes_on_and_ctrl_c_cancels_it() {
    // Each takes a process to convert, so that the whole would last far longer than the test.
    const MODELS: usize = 5000;
    let project = Sandbox::starter();
    for index in 0..MODELS {
        project.write(&format!("../kit/{index}.obj"), format!("v 0 0 0\nv 1 0 0\nv 0 1 {index}\nf 1 2 3\n"));
    }
    let mut gui = project.gui();
    gui.press("Ctrl+Backtick");
    run(&mut gui, &format!("'{}' asset import ../kit", program("diorama").display()), "/5001");
    assert!(gui.value(OUTPUT).contains("asset import") && gui.shows("Importing"));
    gui.meanwhile(|| project.json("object create Meanwhile"));
    gui.wait_until("a file is in", |_| project.root.join("assets/kit").exists());
    gui.send([Event::Copy]);
    gui.wait_until("the import ends", |gui| !gui.shows("Importing"));
    assert!(project.root.join("assets/kit").read_dir().unwrap().count() < MODELS);
}

#[test]
fn a_command_typed_into_the_real_windows_terminal_makes_an_object_that_the_editor_undoes() {
    let project = Sandbox::new("Új Mappa (6)", "empty");
    // The time limits only turn a hang into a failure.
    let script = r#"timeout 240 "$0" . &
        count() { timeout 120 sh -c "until \"\$0\" --json object list | grep -q '\"total\":$1'; do sleep 0.2; done" "$0"; }
        window=$(timeout 120 xdotool search --sync --onlyvisible --name 'main .* Diorama')
        xdotool windowfocus --sync "$window" key ctrl+shift+t
        timeout 120 sh -c 'until [ -e ../started ]; do sleep 0.2; done'
        xdotool type 'cd /; diorama object create --name Crate'
        xdotool key Return
        count 1 && echo made
        xdotool key ctrl+shift+t ctrl+z
        count 0 && echo undone
        xdotool key ctrl+q
        wait $!"#;
    project.write("../.bashrc", "touch ../started\n");
    let mut command = project.command("xvfb-run");
    command
        .env("SHELL", "/bin/bash")
        .env("HOME", project.outside(""))
        .args(["-a", "sh", "-c", script])
        .arg(program("diorama"));
    assert_mentions(&Run::of(&mut command).succeeds().stdout, &["made\nundone"]);
}
