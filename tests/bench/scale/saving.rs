//! Loading and saving the grid.

use std::{
    fs::{self, File},
    io::Write,
    process::Command,
    sync::mpsc::channel,
    time::Duration,
};

use diorama_workspace::Workspace;

use super::{FRAME, SIZES, Timing, child};
use crate::{
    Result,
    figure::{Figure, NO_TARGET, report_size, time},
    godot,
    grid::{Grid, MAIN},
    peers,
};

pub fn measure() -> Result<Vec<Figure>> {
    let (mut figures, mut smaller) = (Vec::new(), None);
    for (cubes, size) in SIZES {
        let (grid, mut peak) = (Grid::new(cubes)?, 0);
        let file = grid.root().join(MAIN);
        let [load, read, save, again, held_up, write, godot_save, godot_load, fyrox_save, fyrox_load] =
            Timing::of(5, |turn| {
                fs::remove_dir_all(grid.root().join(".diorama")).ok();
                let loaded = child::report_of(&["load", &grid.root().to_string_lossy()])?;
                peak = loaded.peak_bytes().unwrap_or_default();
                let read = time(|| Ok(fs::read(&file)?))?;
                let ([save, again, held_up], write) = (save_twice(&grid, turn)?, write_plainly(&grid)?);
                // Past these sizes the peers take minutes.
                let [godot_save, godot_load] =
                    if cubes <= 100_000 { godot::save_and_load(cubes)? } else { [None; 2] };
                let [fyrox_save, fyrox_load] = if cubes <= 10_000 { peers::fyrox(cubes)? } else { [None; 2] };
                let [load, read, save, again, held_up, write] =
                    [loaded.whole, read, save, again, held_up, write].map(Some);
                Ok([load, read, save, again, held_up, write, godot_save, godot_load, fyrox_save, fyrox_load])
            })?;
        let (loading, saving) = (&format!("Load {size}"), &format!("Save {size}"));
        let target = |at: usize, target: f64| if cubes == at { target } else { NO_TARGET };
        let beside = [
            load.against(loading, "reading the bytes", &read, NO_TARGET),
            load.against(loading, "Godot 3", &godot_load, target(100_000, 0.1)),
            load.against(loading, "Fyrox", &fyrox_load, NO_TARGET),
            save.against(saving, "a write and sync", &write, NO_TARGET),
            save.against(saving, "Godot 3", &godot_save, target(100_000, 0.1)),
            save.against(saving, "Fyrox", &fyrox_save, NO_TARGET),
            again.against("  again, after one edit", "a write and sync", &write, target(1_000_000, 3.0)),
        ];
        figures.extend(beside.into_iter().filter(|it| it.baseline.is_some()));
        figures.push(held_up.against(
            "  of which in a frame",
            "a 60th of a second",
            &Timing(vec![FRAME]),
            1.0,
        ));
        if let Some((small_load, small_save, small_peak)) = smaller.filter(|_| cubes == 1_000_000) {
            figures.push(load.against(loading, "100,000", &small_load, 11.0));
            figures.push(save.against(saving, "100,000", &small_save, 11.0));
            report_size("Peak memory of loading 1,000,000", peak, "100,000", small_peak, 11.0);
        }
        smaller = Some((load, save, peak));
    }
    Ok(figures)
}

/// The first save writes every object, and the second copies most. Also gives the longest hold-up in either.
fn save_twice(grid: &Grid, turn: usize) -> Result<[Duration; 3]> {
    let mut workspace = grid.open()?;
    let mut save = |cube| -> Result<_> {
        grid.move_cube(&mut workspace, cube)?;
        // What was written before would otherwise go to the disk with the save.
        Command::new("sync").status()?;
        save_as_the_editor(&mut workspace)
    };
    let (first, second) = (save(2 * turn)?, save(2 * turn + 1)?);
    Ok([first[0], second[0], first[1].max(second[1])])
}

/// Gives the whole time, and the longest that the editor's own thread was held up.
fn save_as_the_editor(workspace: &mut Workspace) -> Result<[Duration; 2]> {
    let (wake, woken) = channel();
    let mut held_up = Duration::ZERO;
    let whole = time(|| {
        held_up = time(|| Ok(workspace.start_save(move || _ = wake.send(()))?))?;
        woken.recv()?;
        held_up = held_up.max(time(|| Ok(workspace.poll_save()?))?);
        Ok(())
    })?;
    if workspace.document().is_some_and(|it| it.is_saved()) {
        Ok([whole, held_up])
    } else {
        Err("it was not saved".into())
    }
}

fn write_plainly(grid: &Grid) -> Result<Duration> {
    let (bytes, copy) = (fs::read(grid.root().join(MAIN))?, grid.root().join(".copy"));
    Command::new("sync").status()?;
    let taken =
        time(|| Ok(File::create(&copy).and_then(|mut file| file.write_all(&bytes).and(file.sync_all()))?));
    fs::remove_file(copy)?;
    taken
}
