use std::{
    fs,
    io::{Cursor, Write},
    path::PathBuf,
    process::{Command, Output},
};

use diorama_game::pack::{self, DATA_FOLDER, MANIFEST_FILE, Manifest, PACK_FILE, SCENE_FILE};
use diorama_project::write_atomically;
use diorama_scene::{json::to_text, text};
use serde_json::{Value, json};
use tempfile::TempDir;

const RUNTIME: &str = env!("CARGO_BIN_EXE_diorama-runtime");

/// A game in which a red crate falls onto a floor, in front of a camera.
struct Installed(TempDir);

impl Installed {
    fn new() -> Installed {
        let installed = Installed(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        let scene = to_text(&json!({ "format": text::FORMAT, "version": 1, "objects": {
            "crate": {
                "order": "a0", "Transform": { "position": [0, 5, 0] },
                "Model": {}, "Material": { "base_color": [1, 0, 0, 1] }, "Collider": {}, "RigidBody": {},
            },
            "floor": { "order": "a1", "Transform": { "scale": [9, 1, 9] }, "Model": { "source": "builtin:plane" }, "Collider": {} },
            "camera": { "order": "a2", "Transform": { "position": [0, 0.5, 4] }, "Camera": {} },
        } }));
        let mut manifest = Manifest::new("Drop", "Drop.exe");
        let mut pack = zip::ZipWriter::new(Cursor::new(Vec::new()));
        pack.start_file(SCENE_FILE, zip::write::SimpleFileOptions::default()).unwrap();
        pack.write_all(scene.as_bytes()).unwrap();
        let pack = pack.finish().unwrap().into_inner();
        manifest.add_file(PACK_FILE, &pack);
        for (name, bytes) in [(PACK_FILE, pack), (MANIFEST_FILE, to_text(&manifest).into_bytes())] {
            write_atomically(&installed.path("game").join(DATA_FOLDER).join(name), &bytes).unwrap();
        }
        fs::hard_link(RUNTIME, installed.path("game/Drop.exe")).unwrap();
        installed
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Runs it with no display, from outside its folder.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.path("game/Drop.exe"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn run_without_adapter(&self, arguments: &str) -> Output {
        self.command(arguments).env("WGPU_BACKEND", "noop").output().unwrap()
    }
}

#[track_caller]
fn assert_exit(output: &Output, code: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && message.contains(words), "{}: {message}", output.status);
}

#[test]
fn a_dump_needs_no_adapter_and_equals_the_same_steps_in_process() {
    let game = Installed::new();
    assert_exit(&game.run_without_adapter("--headless --steps 240 --dump out/dump.json"), 0, "");
    let dump: Value = serde_json::from_slice(&fs::read(game.path("out/dump.json")).unwrap()).unwrap();

    let (_, mut expected) = pack::open(&game.path("game")).unwrap();
    assert_ne!(dump, expected.dump());
    (0..240).for_each(|_| expected.step());
    assert_eq!(dump, expected.dump());
    assert!((dump["objects"][0]["world_matrix"][13].as_f64().unwrap() - 0.5).abs() < 0.01);
}

#[test]
fn a_screenshot_shows_the_last_step_through_the_camera() {
    let game = Installed::new();
    let is_red_in_the_middle = |steps: u32| {
        assert_exit(&game.run(&format!("--headless --steps {steps} --screenshot shot.png")), 0, "");
        let picture = image::open(game.path("shot.png")).unwrap().into_rgb8();
        let [red, green, _] = picture.get_pixel(picture.width() / 2, picture.height() / 2).0;
        red / 2 > green
    };
    assert_eq!([0, 120].map(is_red_in_the_middle), [false, true]);
}

#[test]
fn what_is_missing_is_named_with_the_way_to_get_it() {
    let game = Installed::new();
    assert_exit(
        &game.run_without_adapter("--headless --steps 1 --screenshot shot.png"),
        1,
        "mesa-vulkan-drivers",
    );
    assert_exit(&game.run("--headless --steps 1 --dump game"), 1, "game: cannot write it");
    if cfg!(target_os = "linux") {
        assert_exit(&game.run(""), 1, "no display");
    }
    fs::remove_dir_all(game.path("game").join(DATA_FOLDER)).unwrap();
    assert_exit(&game.run("--headless --steps 1"), 1, "the game's data is missing");
}

#[test]
fn wrong_usage_exits_with_2() {
    let game = Installed::new();
    for arguments in ["--headless", "--steps 3", "--dump out.json", "--headless --steps -1", "--fly"] {
        assert_exit(&game.run(arguments), 2, "--help");
    }
}

#[test]
fn the_binary_holds_the_stamp_that_export_looks_for() {
    let binary = fs::read(RUNTIME).unwrap();
    assert!(String::from_utf8_lossy(&binary).contains(pack::RUNTIME_STAMP));
}
