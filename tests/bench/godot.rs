//! The workloads in Godot 3, which the project does not hold: they are run where they are found.

use std::{env, fs, path::Path, process::Command, time::Duration};

use crate::{Result, figure::medians, grid::LARGE};

const PROGRAMS: [&str; 3] = ["godot3", "godot3-server", "xvfb-run"];
const WITH_WINDOW: &[&str] = &["xvfb-run", "--auto-servernum", "godot3", "--audio-driver", "Dummy"];

/// Godot's times to save and to load the large grid.
pub fn save_and_load() -> Result<Option<[Duration; 2]>> {
    run(&["godot3-server"], "io", 3, ["save_ms", "load_ms"])
}

/// Godot's mean time for a frame of the large grid.
pub fn frame() -> Result<Option<Duration>> {
    Ok(run(WITH_WINDOW, "moving", 1, ["frame_ms"])?.map(|[frame]| frame))
}

/// Godot's mean time for a frame of 10,000 scripted objects.
pub fn scripts() -> Result<Option<Duration>> {
    Ok(run(&["godot3-server", "--fixed-fps", "60"], "scripts", 3, ["frame_ms"])?.map(|[frame]| frame))
}

/// Godot's mean time for a frame of 10,000 moving sprites.
pub fn sprites() -> Result<Option<Duration>> {
    Ok(run(WITH_WINDOW, "sprites", 1, ["frame_ms"])?.map(|[frame]| frame))
}

/// The medians of the times printed under `labels`, or `None` with a note if something is not installed.
fn run<const N: usize>(
    command: &[&str],
    mode: &str,
    rounds: usize,
    labels: [&str; N],
) -> Result<Option<[Duration; N]>> {
    let mut programs = PROGRAMS.iter().filter(|program| command.contains(program));
    if let Some(missing) = programs.find(|program| !is_installed(program)) {
        eprintln!("note: Godot is not run, as {missing} is not installed");
        return Ok(None);
    }
    let peers = env::var_os("DIORAMA_PEERS").unwrap_or("../shared/peers".into());
    let workload = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(peers).join("godot");
    let Ok(files) = fs::read_dir(&workload) else {
        eprintln!("note: Godot is not run, as there is no {}: set DIORAMA_PEERS", workload.display());
        return Ok(None);
    };
    let copy = tempfile::tempdir()?;
    for file in files.flatten().filter(|file| file.path().is_file()) {
        fs::copy(file.path(), copy.path().join(file.file_name()))?;
    }

    let mut godot = Command::new(command[0]);
    godot
        .args(&command[1..])
        .args(["-s", if matches!(mode, "scripts" | "sprites") { "crowd.gd" } else { "grid.gd" }])
        .current_dir(copy.path());
    godot.env("OBJECTS", LARGE.to_string()).env("MODE", mode);
    godot.envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, copy.path())));
    let times = medians(rounds, |_| {
        let output = String::from_utf8(godot.output()?.stdout)?;
        let mut times = [Duration::ZERO; N];
        for (time, label) in times.iter_mut().zip(labels) {
            let millis = output.lines().find_map(|line| line.strip_prefix(label)?.trim().parse::<f64>().ok());
            let millis = millis.ok_or_else(|| format!("Godot printed no {label}:\n{output}"))?;
            *time = Duration::from_secs_f64(millis / 1000.0);
        }
        Ok(times)
    });
    times.map(Some)
}

fn is_installed(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}
