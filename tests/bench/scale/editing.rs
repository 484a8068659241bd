//! Edits in the editor's window, from the input until the viewport is drawn.

use std::time::Duration;

use diorama_tests::Gui;
use serde_json::json;

use super::{FRAME, Timing};
use crate::{
    Result,
    figure::{Figure, time},
    grid::{Grid, LARGE, MAIN},
};

const EDITS: [&str; 8] = ["Pick", "Move", "Undo", "Rename", "Create", "Delete", "Reorder", "Reparent"];

/// Looking down on the first group, which shows the same cubes at any size.
fn open(grid: &Grid) -> Result<Gui> {
    let camera =
        json!({"target": [9, 0, 5], "yaw": 0, "pitch": -1.5, "distance": 28, "is_orthographic": false});
    let memory =
        json!({"was_git_offered": true, "scenes": {MAIN: {"cameras": [camera, camera, camera, camera]}}});
    diorama_project::write_atomically(
        &grid.root().join(".diorama/editor.json"),
        memory.to_string().as_bytes(),
    )?;
    let gui = grid.gui();
    gui.finish_drawing();
    Ok(gui)
}

/// Fails unless it adds that many undo steps.
fn timed(gui: &mut Gui, steps: isize, act: impl FnOnce(&mut Gui)) -> Result<Option<Duration>> {
    gui.finish_drawing();
    let before = gui.steps();
    let taken = time(|| {
        act(gui);
        gui.finish_drawing();
        Ok(())
    })?;
    match gui.steps() {
        after if after.len() == before.len().wrapping_add_signed(steps) => Ok(Some(taken)),
        after => Err(format!("the steps went from {before:?} to {after:?}").into()),
    }
}

/// In the order of [`EDITS`], and then a letter of a search. It leaves the scene as it was.
fn round(gui: &mut Gui) -> Result<[Option<Duration>; 9]> {
    let cube = gui.on_screen([2.0, 0.5, 0.0]);
    let pick = timed(gui, 0, |gui| gui.click_at(cube))?;
    let (moved, undo) =
        (timed(gui, 1, |gui| gui.press("PageUp"))?, timed(gui, -1, |gui| gui.press("Ctrl+Z"))?);
    let mut drag = |share: f32| {
        let (from, to) = (gui.rect("Cube3"), gui.rect("Cube6"));
        gui.start_drag(from.center(), to.lerp_inside([0.5, share]));
        let taken = timed(gui, 1, Gui::let_go);
        gui.press("Ctrl+Z");
        taken
    };
    let (reorder, reparent) = (drag(0.05)?, drag(0.5)?);
    gui.press("F2");
    gui.type_text("Box");
    let rename = timed(gui, 1, |gui| gui.press("Enter"))?;
    let (create, delete) =
        (timed(gui, 1, |gui| gui.press("Ctrl+D"))?, timed(gui, 1, |gui| gui.press("Delete"))?);
    gui.press("Ctrl+Z Ctrl+Z Ctrl+Z Escape");
    gui.click("Search objects");
    let search = timed(gui, 0, |gui| gui.type_text("q"))?;
    gui.press("Backspace Escape");
    Ok([pick, moved, undo, rename, create, delete, reorder, reparent, search])
}

pub fn one_object() -> Result<Vec<Figure>> {
    let grids = [Grid::new(1_000_000)?, Grid::new(10_000)?];
    let (mut large, mut small) = (open(&grids[0])?, open(&grids[1])?);
    let timings = Timing::of::<18>(9, |_| {
        let both = [round(&mut large)?, round(&mut small)?];
        Ok(std::array::from_fn(|index| both.as_flattened()[index]))
    })?;
    let figure = |(index, edit): (usize, &str)| {
        timings[index].against(&format!("{edit} at 1,000,000"), "at 10,000", &timings[index + 9], 2.0)
    };
    let search =
        timings[8].against("Type a search at 1,000,000", "a 60th of a second", &Timing(vec![FRAME]), 1.0);
    Ok(EDITS.into_iter().enumerate().map(figure).chain([search]).collect())
}

pub fn every_object() -> Result<Vec<Figure>> {
    let (grid, empty) = (Grid::new(LARGE)?, Grid::new(0)?);
    let [load, timings @ ..] = Timing::of(5, |_| {
        std::fs::remove_dir_all(grid.root().join(".diorama")).ok();
        let mut opened = None;
        let load = time(|| open(&grid).map(|gui| opened = Some(gui)))?.saturating_sub(time(|| open(&empty))?);
        let gui = opened.as_mut().ok_or("it did not open")?;
        let mut press = |steps, keys| timed(gui, steps, |gui| gui.press(keys));
        Ok([
            Some(load),
            press(0, "Ctrl+A")?,
            press(1, "PageUp")?,
            press(-1, "Ctrl+Z")?,
            press(1, "Delete")?,
            press(-1, "Ctrl+Z")?,
        ])
    })?;
    let names = ["Select all 100,000", "Move all", "Undo that", "Delete all", "Undo that"];
    Ok(timings
        .iter()
        .zip(names)
        .map(|(timing, what)| timing.against(what, "opening the scene", &load, 1.0))
        .collect())
}
