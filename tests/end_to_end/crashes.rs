//! No answered edit is lost: to a kill at any moment, or to any call to the disk that fails.

use std::{fs, time::Duration};

use serde_json::{Value, json};

use crate::support::{Batch, Client, MAIN, Sandbox, files_under, program};

fn leftovers(project: &Sandbox) -> Vec<String> {
    files_under(&project.root).into_iter().filter(|file| file.ends_with(".tmp")).collect()
}

/// The names that the scene should hold after each request of a random series, with that request.
fn series(
    random: &mut fastrand::Rng,
    mut names: Vec<String>,
    round: usize,
) -> Vec<(&'static str, Value, Vec<String>)> {
    let mut requests = Vec::new();
    for turn in 0..40 {
        let name = format!("{round}.{turn}");
        let (method, parameters) = match random.u8(..6) {
            0 | 1 => ("scene.save", json!({})),
            2 if !names.is_empty() => {
                names.pop();
                ("history.undo", json!({}))
            }
            _ => {
                names.push(name.clone());
                ("object.create", json!({"name": name}))
            }
        };
        requests.push((method, parameters, names.clone()));
    }
    requests
}

/// Kills batches in one project, and gives the method that each was in or about to start.
fn kill_repeatedly(seed: u64, rounds: usize) -> Vec<&'static str> {
    let (project, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(seed));
    let empty = project.read(MAIN);
    let (mut possible, mut interrupted) = (vec![Vec::new()], Vec::new());
    for round in 0..rounds {
        // Some die while they are still recovering from the last death.
        if random.u8(..4) == 0 {
            let _early = project.batch();
            std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        }
        let mut batch = project.batch();
        let names = batch.names();
        assert!(possible.contains(&names), "seed {seed}, round {round}: {names:?} is none of {possible:?}");

        let requests = series(&mut random, names.clone(), round);
        requests.iter().for_each(|(method, parameters, _)| batch.send(method, parameters.clone()));
        let mut replies: Vec<Value> = (0..random.usize(..6)).filter_map(|_| batch.reply()).collect();
        std::thread::sleep(Duration::from_micros(random.u64(..3_000)));
        batch.kill();
        replies.extend(std::iter::from_fn(|| batch.reply()));
        assert!(replies.iter().all(|reply| reply.get("result").is_some()), "{replies:?}");

        // The one request that was under way may have happened or not.
        let states = std::iter::once(names).chain(requests.iter().map(|(.., names)| names.clone()));
        possible = states.skip(replies.len()).take(2).collect();
        interrupted.extend(requests.get(replies.len()).map(|(method, ..)| *method));
        diorama_scene::text::read_scene(&diorama_components::registry(), &project.read(MAIN)).unwrap();
    }

    let mut batch = project.batch();
    let names = batch.names();
    assert!(possible.contains(&names));
    for name in names.iter().rev() {
        assert_eq!(batch.ask("history.undo")["label"], format!("Create {name}"));
    }
    batch.ask("scene.save");
    batch.finish().succeeds();
    assert_eq!((project.read(MAIN), leftovers(&project)), (empty, Vec::new()));
    interrupted
}

#[test]
fn two_hundred_kills_in_edits_and_saves_lose_no_answered_edit_and_no_undo_step() {
    let interrupted: Vec<_> = (0..8).flat_map(|seed| kill_repeatedly(seed, 25)).collect();
    assert!(interrupted.contains(&"scene.save") && interrupted.contains(&"object.create"));
}

/// Runs `scenario` once for each call to the disk that it makes, with `fault` injected into that call.
fn at_each_call(fault: &str, scenario: fn(&Sandbox, Batch)) {
    for calls in ["write", "fsync", "rename,renameat,renameat2", "ftruncate", "unlink,unlinkat"] {
        let is_injected_at = |&number: &usize| {
            let project = Sandbox::empty();
            project.json("object create Old");
            let (trace, mut strace) = (project.outside("trace"), project.command("strace"));
            // A name with ? is one that this processor may lack.
            let calls = format!("?{}", calls.replace(',', ",?"));
            strace
                .arg("-o")
                .arg(&trace)
                .args([format!("--trace={calls}"), format!("--inject={calls}:{fault}:when={number}")]);
            println!("{strace:?}");
            scenario(&project, Batch::start(strace.arg(program("diorama")).arg("batch")));
            let trace = fs::read_to_string(trace).unwrap();
            trace.contains("INJECTED") || trace.contains("killed by SIGKILL")
        };
        assert!((1..).take_while(is_injected_at).count() > 0, "no call to {calls} was made");
    }
}

/// Edits, saves, and makes a prefab, then checks that what was answered has happened and what was refused has not.
fn edit_and_save(project: &Sandbox, mut batch: Batch) {
    let requests = [
        ("object.create", json!({"name": "First"}), Some("Create First")),
        ("scene.save", json!({}), None),
        (
            "prefab.create",
            json!({"object": "/Old", "path": "old.prefab.json"}),
            Some("Create prefab from Old"),
        ),
        ("object.create", json!({"name": "Second"}), Some("Create Second")),
    ];
    requests.iter().for_each(|(method, parameters, _)| batch.send(method, parameters.clone()));
    let run = batch.finish();
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
    let replies: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    if run.code == Some(1) {
        assert!((run.stdout + &run.stderr).contains("No space left"), "the error was not shown");
    }
    let saved =
        diorama_scene::text::read_scene(&diorama_components::registry(), &project.read(MAIN)).unwrap();
    assert!(run.code != Some(0) || saved.len() == 3);

    let mut next = project.batch();
    let steps: Vec<String> = serde_json::from_value(next.ask("history.list")["steps"].take()).unwrap();
    let has_step = |label: &str| steps.iter().any(|step| step == label);
    for ((.., label), reply) in requests.iter().zip(&replies) {
        assert!(
            label.is_none_or(|label| has_step(label) == reply.get("result").is_some()),
            "{reply}, {steps:?}"
        );
    }
    let is_instance = has_step("Create prefab from Old");
    assert_eq!(next.names().len(), steps.len() - usize::from(is_instance));
    assert_eq!(next.get("/Old").get("prefab").is_some(), is_instance);
    assert_eq!(project.root.join("old.prefab.json").exists(), is_instance);
    next.call("history.goto", json!({"position": 1}));
    assert_eq!(next.names(), ["Old"]);
    assert_eq!(leftovers(project), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn each_write_sync_and_rename_can_fail_and_nothing_answered_is_lost() {
    at_each_call("error=ENOSPC", edit_and_save);
}

#[test]
#[cfg(target_os = "linux")]
fn the_process_can_die_at_each_write_sync_and_rename_and_nothing_answered_is_lost() {
    at_each_call("signal=KILL", edit_and_save);
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_to_a_full_disk_leaves_the_old_file_shows_the_error_and_keeps_the_edits() {
    let project = Sandbox::starter();
    let before = project.read(MAIN);
    let mut batch = project.batch();
    batch.create("/Mine", json!({}));
    batch.kill();

    let mut strace = project.command("strace");
    strace.args(["-o", "../trace", "--inject=fsync:error=ENOSPC"]).arg(program("diorama")).arg("batch");
    let mut batch = Batch::start(&mut strace);
    batch.refuses("scene.save", json!({}), &[MAIN, "No space left"]);
    assert_eq!(batch.names()[4], "Mine");
    batch.finish().exits(1, &["edits are kept"]);
    assert_eq!((project.read(MAIN), leftovers(&project)), (before, Vec::new()));

    project.json("scene stats");
    assert!(project.read(MAIN).contains("Mine"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_to_a_read_only_folder_leaves_the_old_file_shows_the_error_and_keeps_the_edits() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let project = Sandbox::starter();
    let (before, scenes) = (project.read(MAIN), project.root.join("scenes"));
    fs::set_permissions(&scenes, fs::Permissions::from_mode(0o555)).unwrap();
    let mut command = project.command("setpriv");
    // Root writes anywhere, unless it gives that up.
    if scenes.metadata().unwrap().uid() == 0 {
        command.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override"]);
    }
    let mut batch = Batch::start(command.arg(program("diorama")).arg("batch"));
    batch.create("/Mine", json!({}));
    batch.refuses("scene.save", json!({}), &[MAIN, "Permission denied"]);
    assert_eq!((project.read(MAIN), &*batch.names()[4]), (before, "Mine"));

    fs::set_permissions(&scenes, fs::Permissions::from_mode(0o755)).unwrap();
    batch.ask("scene.save");
    assert!(project.read(MAIN).contains("Mine"));
}
