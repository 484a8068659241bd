//! The workloads in Godot 3, which the project does not hold: they are run where they are found.

use std::{env, fs, path::Path, time::Duration};

use crate::{
    Result,
    peers::{Report, WITH_WINDOW, is_installed, measured},
};

pub fn save_and_load(cubes: usize) -> Result<[Option<Duration>; 2]> {
    let Some(report) = run("io", cubes, Path::new(""))? else { return Ok([None; 2]) };
    Ok([Some(report.time("save_ms")?), Some(report.time("load_ms")?)])
}

pub fn frames(cubes: usize, picture: &Path) -> Result<Option<Report>> {
    run("moving", cubes, picture)
}

/// Godot's mean time for a frame of 10,000 scripted objects.
pub fn scripts() -> Result<Option<Duration>> {
    run("scripts", 10_000, Path::new(""))?.map(|report| report.time("frame_ms")).transpose()
}

/// Godot's mean time for a frame of 10,000 moving sprites.
pub fn sprites() -> Result<Option<Duration>> {
    run("sprites", 10_000, Path::new(""))?.map(|report| report.time("frame_ms")).transpose()
}

/// `None` if Godot or its scripts are not there.
fn run(mode: &str, objects: usize, picture: &Path) -> Result<Option<Report>> {
    let (before, program, options) = match mode {
        "io" | "scripts" => (&[][..], "godot3-server", ["--fixed-fps", "60"]),
        _ => (WITH_WINDOW, "godot3", ["--audio-driver", "Dummy"]),
    };
    let peers = env::var_os("DIORAMA_PEERS").unwrap_or("../shared/peers".into());
    let workload = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(peers).join("godot");
    let Some(files) = fs::read_dir(workload).ok().filter(|_| is_installed(program)) else { return Ok(None) };
    let copy = tempfile::tempdir()?;
    for file in files.flatten().filter(|file| file.path().is_file()) {
        fs::copy(file.path(), copy.path().join(file.file_name()))?;
    }

    let mut godot = measured(before, program);
    godot
        .args(options)
        .args(["-s", if matches!(mode, "scripts" | "sprites") { "crowd.gd" } else { "grid.gd" }]);
    godot.current_dir(&copy).env("OBJECTS", objects.to_string()).env("MODE", mode).env("SHOT", picture);
    godot.envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, copy.path())));
    Report::of(&mut godot).map(Some)
}
