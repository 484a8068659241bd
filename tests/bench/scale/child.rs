//! Work that is measured in a process of its own, for its whole time or its memory.

use std::{io::Write, path::Path, process::Command, time::Duration};

use diorama_tests::Gui;
use serde_json::json;

use super::{Timing, frames};
use crate::{
    Result,
    figure::{Figure, NO_TARGET, report_size},
    grid::{self, Grid, run},
    peers::{self, Report},
};

pub const FLAG: &str = "--child";
/// Ten edits a second, and five seconds of play in each minute.
const EDITS_A_MINUTE: usize = 600;
const STEPS_A_MINUTE: usize = 300;

pub fn report_of(arguments: &[&str]) -> Result<Report> {
    let mut command: Command = peers::measured(&[], std::env::current_exe()?);
    Report::of(command.arg(FLAG).args(arguments))
}

pub fn serve(arguments: &[String]) -> Result<()> {
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // The editor does not free a scene on its way out either.
        ["load", root] => std::mem::forget(grid::open(Path::new(root))?),
        ["frames", cubes, picture] => frames::report(cubes.parse()?, Path::new(picture))?,
        ["editor", root] => {
            std::mem::forget(Gui::open(Path::new(root), &Path::new(root).join(".diorama/user")).picture())
        }
        ["window"] => drop(
            egui_kittest::Harness::builder().with_size([1280.0, 800.0]).wgpu().build_ui(|_| ()).render()?,
        ),
        ["hour"] => work_for_an_hour()?,
        _ => return Err(format!("{FLAG} takes no {arguments:?}").into()),
    }
    Ok(std::io::stdout().flush()?)
}

pub fn starting() -> Result<Vec<Figure>> {
    let project = Grid::new(0)?;
    let root = project.root().to_string_lossy();
    let whole = |arguments: &[&str]| report_of(arguments).map(|it| Some(it.whole));
    let [editor, window] = Timing::of(7, |_| Ok([whole(&["editor", &root])?, whole(&["window"])?]))?;
    Ok(vec![editor.against("Start to the first picture", "egui alone", &window, 1.5)])
}

fn resident_kb() -> Result<String> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
    Ok(size.ok_or("the system does not tell its memory")?.to_owned())
}

fn work_for_an_hour() -> Result<()> {
    let grid = Grid::new(10_000)?;
    let mut workspace = grid.open()?;
    let gpu = diorama_render::Gpu::headless()?;
    let mut renderer = diorama_render::Renderer::new(&gpu.device, &gpu.queue);
    for minute in 1..=60 {
        for turn in (0..EDITS_A_MINUTE).map(|edit| minute * EDITS_A_MINUTE + edit) {
            if turn % 10 == 0 {
                let copies = run(&mut workspace, "object.duplicate", json!({"objects": ["/Group0"]}))?;
                run(&mut workspace, "object.delete", json!({"objects": copies["ids"]}))?;
            }
            grid.move_cube(&mut workspace, turn)?;
            renderer.sync(workspace.shown_scene().ok_or("no scene is open")?, workspace.assets());
        }
        run(&mut workspace, "play.start", json!({}))?;
        (0..STEPS_A_MINUTE).try_for_each(|_| run(&mut workspace, "play.step", json!({})).map(drop))?;
        run(&mut workspace, "play.stop", json!({}))?;
        run(&mut workspace, "scene.save", json!({}))?;
        println!("minute_{minute}_kb {}", resident_kb()?);
    }
    let kept = workspace.shown_history().map_or(0, |history| history.bytes());
    if kept < diorama_commands::HISTORY_BYTES * 9 / 10 {
        Err("the history never filled".into())
    } else {
        Ok(())
    }
}

pub fn endurance() -> Result<Vec<Figure>> {
    let report = report_of(&["hour"])?;
    let bytes = |minute: u32| report.number(&format!("minute_{minute}_kb")).map(|kb| kb as usize * 1024);
    report_size("Memory after an hour's edits and play", bytes(60)?, "after half of them", bytes(30)?, 1.1);
    let baseline = Some(Duration::from_secs(3600));
    Ok(vec![Figure {
        what: "Making them",
        measured: report.whole,
        against: "an hour",
        baseline,
        target: NO_TARGET,
    }])
}
