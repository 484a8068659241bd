//! Plays the exported game whose data lies beside this program, in a window or without one.

mod error;
mod headless;
mod screen;
mod window;

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{CommandFactory, FromArgMatches, Parser};
use diorama_game::{Game, pack};
use diorama_project::FileError;

use crate::error::Error;

/// Plays the game in a window, or for a number of steps without one.
#[derive(Parser)]
struct Arguments {
    /// Play without a window, and exit
    #[arg(long, requires = "steps")]
    headless: bool,
    /// How many steps of 1/60 s to play
    #[arg(long, value_name = "N", requires = "headless")]
    steps: Option<u64>,
    /// Save a picture of the last step
    #[arg(long, value_name = "OUT.png", requires = "headless")]
    screenshot: Option<PathBuf>,
    /// Save every object as it is after the last step
    #[arg(long, value_name = "OUT.json", requires = "headless")]
    dump: Option<PathBuf>,
}

fn main() -> ExitCode {
    // Export searches this binary for the stamp, so the optimiser must leave it in one piece.
    let version = format!("{} {}", env!("CARGO_PKG_VERSION"), std::hint::black_box(pack::RUNTIME_STAMP));
    let matches = Arguments::command().version(version).get_matches();
    match run(Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(io::stderr(), "error: {error}").ok();
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Error> {
    let program = env::current_exe().and_then(|path| path.canonicalize());
    let mut folder = program.map_err(|error| FileError::io("the game's folder", "find it", &error))?;
    folder.pop();
    let (manifest, game) = pack::open(&folder)?;
    match arguments.steps {
        Some(steps) => {
            headless::play(game, steps, arguments.dump.as_deref(), arguments.screenshot.as_deref())
        }
        None => window::play(game, manifest),
    }
}

/// Prints what has gone wrong since the last call without stopping the game.
fn report_problems(game: &mut Game) {
    let notices = game.assets().take_notices().into_iter().map(|notice| notice.message);
    for message in notices.chain(game.take_problems()) {
        writeln!(io::stderr(), "warning: {message}").ok();
    }
}
