//! How fast a flood of output drains, beside tmux with no client attached.

use std::{path::Path, process::Command, time::Duration};

use diorama_terminal::{Program, Size, Terminal};

use crate::{
    Result,
    figure::{Figure, medians, time},
};

const BYTES: usize = 50_000_000;
const SIZE: Size = Size { rows: 40, columns: 120 };

fn ours(folder: &Path) -> Result<()> {
    let mut program = Program::new("cat");
    program.arg(folder.join("output"));
    let mut terminal = Terminal::start(program, SIZE, || {})?;
    while terminal.exit_code().is_none() {
        // As a frame would.
        std::hint::black_box(terminal.emulator().screen().contents());
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}

/// Each round has a server of its own, which ends with its one window.
fn tmux(folder: &Path, round: usize) -> Result<()> {
    let (socket, columns, rows) = (format!("socket{round}"), SIZE.columns.to_string(), SIZE.rows.to_string());
    let mut tmux = Command::new("tmux");
    tmux.current_dir(folder).args([
        "-S",
        &socket,
        "-f",
        "/dev/null",
        "new-session",
        "-d",
        "-x",
        &columns,
        "-y",
        &rows,
    ]);
    tmux.arg(format!("cat output; tmux -S {socket} wait-for -S drained; sleep 1"));
    if tmux.args([";", "wait-for", "drained"]).status()?.success() {
        Ok(())
    } else {
        Err("tmux failed".into())
    }
}

pub fn measure() -> Result<Vec<Figure>> {
    let (folder, mut output) = (tempfile::tempdir()?, String::new());
    while output.len() < BYTES {
        output += &format!(
            "\x1b[32m   Compiling\x1b[0m piece {} of a long build, with a path like engine/scene/src/tree.rs\n",
            output.len()
        );
    }
    std::fs::write(folder.path().join("output"), output)?;
    let [measured] = medians(3, |_| Ok([time(|| ours(folder.path()))?]))?;
    let baseline = medians(3, |round| Ok([time(|| tmux(folder.path(), round))?])).ok().map(|[median]| median);
    Ok(vec![Figure { what: "Drain 50 MB in the terminal", measured, against: "tmux", baseline, target: 1.0 }])
}
