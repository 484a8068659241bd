//! Commands through an open editor's socket.

use std::{io, time::Duration};

use diorama_project::Project;
use diorama_tests::Gui;
use diorama_workspace::{rpc, socket::Client};
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, medians, time},
    grid::{Grid, LARGE, SMALL},
};

const EDITS: usize = 50_000;

fn connect(grid: &Grid) -> Result<Client> {
    Ok(Client::connect(&Project::open(grid.root())?, None)?.ok_or("the editor is not listening")?)
}

/// Runs `work` on another thread, and `turn` on this one until it ends.
fn beside(
    gui: &mut Gui,
    turn: fn(&mut Gui),
    work: impl FnOnce() -> Result<Duration> + Send,
) -> Result<Duration> {
    std::thread::scope(|scope| {
        let work = scope.spawn(|| work().map_err(|error| error.to_string()));
        while !work.is_finished() {
            turn(gui);
        }
        Ok(work.join().map_err(|_| "the client panicked")??)
    })
}

/// Connecting, one edit and its answer, as `diorama GROUP VERB` does them. The window is hidden.
fn one_command(cubes: usize) -> Result<Duration> {
    let grid = Grid::new(cubes)?;
    let mut gui = grid.gui();
    gui.picture();
    let edit = |turn| {
        Ok(connect(&grid)?
            .request("object.transform", json!({"objects": [grid.cube(turn)], "translate": [0, 1, 0]}))?)
    };
    beside(
        &mut gui,
        |gui| gui.harness.state_mut().serve(),
        || Ok(medians(300, |turn| Ok([time(|| edit(turn))?]))?[0]),
    )
}

/// As standard output is to the program that runs a batch.
fn read_pipe() -> io::Result<io::PipeWriter> {
    let (mut reader, writer) = io::pipe()?;
    std::thread::spawn(move || io::copy(&mut reader, &mut io::sink()));
    Ok(writer)
}

/// The editor draws its frames meanwhile.
fn batch() -> Result<[Duration; 2]> {
    let grid = Grid::new(SMALL)?;
    let request = |turn| json!({"id": turn, "method": "object.transform", "params": {"objects": [grid.cube(turn)], "translate": [0, 0.01, 0]}});
    let requests: String = (0..EDITS).map(|turn| format!("{}\n", request(turn))).collect();
    medians(3, |_| {
        let mut workspace = grid.open()?;
        let headless = time(|| Ok(rpc::serve(&mut workspace, requests.as_bytes(), read_pipe()?, |_| {})?))?;
        workspace.save_changed()?;
        drop(workspace);
        let (mut gui, input) = (grid.gui(), io::Cursor::new(requests.clone()));
        gui.picture();
        let live = beside(
            &mut gui,
            |gui| gui.harness.step(),
            || time(|| Ok(connect(&grid)?.relay(input, io::BufWriter::new(read_pipe()?))?)),
        )?;
        gui.press("Ctrl+S");
        Ok([live, headless])
    })
}

pub fn measure() -> Result<Vec<Figure>> {
    let ([live, headless], large, small) = (batch()?, one_command(LARGE)?, one_command(100)?);
    Ok(vec![
        Figure::under_twice("50,000 edits through the socket", live, "with no editor", headless),
        Figure::under_twice("A live command at 100,000", large, "at 100 objects", small),
    ])
}
