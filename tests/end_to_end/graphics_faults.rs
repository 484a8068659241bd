//! The real programs in real windows, over a driver that fails: see `tests/failing_vulkan`.
#![cfg(target_os = "linux")]

use std::{ffi::OsStr, os::unix::fs::symlink};

use crate::support::{Run, Sandbox, assert_mentions, program};

/// `survives FAULT` waits for a frame that is shown after the fault. The time limit only turns a hang into a failure.
const FUNCTIONS: &str = r#"
    until_so() { timeout 120 sh -c "until $1; do kill -0 $! || exit; $nudge sleep 0.1; done" || { kill $!; exit 9; }; }
    shown() { rm -f "$FAILING_VULKAN/shown"; until_so '[ -e "$FAILING_VULKAN/shown" ]'; }
    cause() { touch "$FAILING_VULKAN/$1"; until_so "[ ! -e \"\$FAILING_VULKAN/$1\" ]"; }
    survives() { cause $1; shown; shown; echo "survived $1"; }
"#;

/// Runs a shell script on a display of its own, with `program` as `$0`.
fn over_a_failing_driver(project: &Sandbox, script: &str, window: impl AsRef<OsStr>) -> Run {
    let folder = project.outside("driver");
    std::fs::create_dir(&folder).unwrap();
    let real = Run::of(project.command("cc").arg("-print-file-name=libvulkan.so.1")).succeeds().stdout;
    symlink(real.trim(), folder.join("real.so")).unwrap();
    let stand_in = program("diorama").with_file_name("examples/libfailing_vulkan.so");
    symlink(stand_in, folder.join("libvulkan.so.1")).unwrap();
    let mut command = project.command("xvfb-run");
    command.env("FAILING_VULKAN", &folder).env("LD_LIBRARY_PATH", &folder).env("WGPU_BACKEND", "vulkan");
    Run::of(command.args(["-a", "sh", "-c", &format!("{FUNCTIONS}{script}")]).arg(window)).succeeds()
}

#[test]
fn a_game_goes_on_after_a_lost_surface_or_device_and_says_so_when_none_will_work() {
    let project = Sandbox::starter();
    project.json("script new spin.luau");
    project.json("object create Top Model.source=builtin:cone");
    project.json("script attach /Top spin.luau");
    project.json("config set window.width 320");
    project.json("config set window.height 180");
    let game = project.json("game export ../game")["executable"].as_str().unwrap().to_owned();
    let script = r#"timeout 300 "$0" & shown
        survives lose_surface
        for loss in 1 2 3 4; do survives lose_device; done
        touch "$FAILING_VULKAN/lose_every_device"
        wait $!; echo "exit $?""#;
    let run = over_a_failing_driver(&project, script, game);
    assert_eq!(
        run.stdout,
        format!("survived lose_surface\n{}exit 1\n", "survived lose_device\n".repeat(4)),
        "{}",
        run.stderr
    );
    assert_mentions(&run.stderr, &["the graphics device keeps being lost"]);
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
}

#[test]
fn the_editor_goes_on_after_a_lost_surface_and_a_lost_device_loses_no_edit() {
    let project = Sandbox::starter();
    let script = r#"timeout 300 "$0" . & shown
        until_so '[ -e .diorama/socket ]'
        nudge="\"$0\" editor camera --eye 6,4,8 --target 0,0,0 >/dev/null 2>&1;"
        "$0" object create Unsaved >/dev/null
        survives lose_surface
        touch "$FAILING_VULKAN/lose_every_device"
        until_so '[ ! -e .diorama/socket ]'
        wait $!; echo "exit $?""#;
    let run = over_a_failing_driver(&project, script, program("diorama"));
    assert!(run.stdout.starts_with("survived lose_surface\n"), "{}{}", run.stdout, run.stderr);
    // One that had run for a while starts another, which the same driver then stops.
    assert!(
        run.stderr.contains("the graphics device was lost") || run.stdout.ends_with("exit 0\n"),
        "{}",
        run.stderr
    );
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
    assert_eq!(project.json("object get /Unsaved")["name"], "Unsaved");
}
