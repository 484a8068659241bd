//! Plays the exported game whose data lies beside this program, in a window or without one.

mod controls;
mod error;
mod headless;
mod log;
mod screen;
mod window;

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::SystemTime,
};

use clap::{CommandFactory, FromArgMatches, Parser};
use diorama_diagnostics::Level;
use diorama_game::{
    Game,
    pack::{self, Manifest},
    saved::{self, SaveFile},
};
use diorama_pages::Engine;
use diorama_project::FileError;

use crate::{error::Error, log::warn};

/// Export copies it out of the binary, up to the zero.
static NOTICES: &str = concat!(include_str!(concat!(env!("OUT_DIR"), "/notices.txt")), "\0");

/// Plays the game in a window, or for a number of steps without one.
#[derive(Parser)]
struct Arguments {
    /// Play without a window, and exit
    #[arg(long, requires = "length")]
    headless: bool,
    /// How many steps of 1/60 s to play
    #[arg(long, value_name = "N", requires = "headless", group = "length")]
    steps: Option<u64>,
    /// Save a picture of the last step
    #[arg(long, value_name = "OUT.png", requires = "headless")]
    screenshot: Option<PathBuf>,
    /// Save every object as it is after the last step
    #[arg(long, value_name = "OUT.json", requires = "headless")]
    dump: Option<PathBuf>,
    /// When the game ends, save the run, so that the editor can play it again
    #[arg(long, value_name = "OUT.replay.json")]
    record: Option<PathBuf>,
    /// Take the input of a recording, and exit 1 where the run differs from it
    #[arg(long, value_name = "FILE", requires = "headless", group = "length", conflicts_with = "record")]
    replay: Option<PathBuf>,
    /// Start over the whole screen
    #[arg(long, conflicts_with_all = ["headless", "windowed"])]
    fullscreen: bool,
    /// Start in a window
    #[arg(long, conflicts_with = "headless")]
    windowed: bool,
    /// Print the licences of the software that the game is built from
    #[arg(long, exclusive = true)]
    licences: bool,
}

/// All of either program. `pages` runs HTML pages, and only the one that hands it in has its size.
pub fn main(pages: Option<Engine>) -> ExitCode {
    // Export searches this binary for the stamp, so the optimiser must leave it in one piece.
    let version = format!("{} {}", env!("CARGO_PKG_VERSION"), std::hint::black_box(pack::RUNTIME_STAMP));
    let matches = Arguments::command().version(version).get_matches();
    match run(Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()), pages) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error(error);
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments, pages: Option<Engine>) -> Result<(), Error> {
    if arguments.licences {
        io::stdout().write_all(std::hint::black_box(NOTICES).trim_end_matches('\0').as_bytes()).ok();
        return Ok(());
    }
    let program = env::current_exe().and_then(|path| path.canonicalize());
    let mut folder = program.map_err(|error| FileError::io("the game's folder", "find it", &error))?;
    folder.pop();
    let mut manifest = Manifest::read(&folder)?;
    manifest.window.fullscreen = arguments.fullscreen || manifest.window.fullscreen && !arguments.windowed;
    // A headless run is the same every time, so it has no seed of its own and no saved data.
    let user_folder = user_folder(&manifest).filter(|_| !arguments.headless);
    if let Some(folder) = &user_folder {
        let heading = format!(
            "{}, on Diorama {}",
            [&*manifest.name, &manifest.game_version].join(" ").trim(),
            env!("CARGO_PKG_VERSION")
        );
        log::open(folder, &heading)
            .unwrap_or_else(|error| warn(FileError::io(folder, "keep a log in it", &error)));
    }
    // A damaged file is left as it is, and the game then saves nothing.
    let mut save_file = user_folder
        .as_ref()
        .and_then(|folder| SaveFile::open(&folder.join(saved::FILE_NAME)).map_err(warn).ok());
    let saved = save_file.as_ref().map(|file| file.data().clone()).unwrap_or_default();
    let seed = SystemTime::UNIX_EPOCH
        .elapsed()
        .ok()
        .filter(|_| !arguments.headless)
        .unwrap_or_default()
        .subsec_nanos();
    let mut game = pack::start(&folder, &manifest, seed, saved, user_folder.as_deref(), pages)?;
    if let Some(path) = &arguments.replay {
        game = headless::replay(&game, path)?;
    }
    let outcome = match arguments.headless {
        true => {
            let steps = arguments.steps.unwrap_or_default();
            let (dump, screenshot) = (arguments.dump.as_deref(), arguments.screenshot.as_deref());
            headless::play(&mut game, steps, dump, screenshot, manifest.window.quality)
        }
        false => window::play(&mut game, manifest, pack::icon(&folder), save_file.as_mut()),
    };
    // A run that ended badly is the one most worth keeping.
    let recorded = arguments.record.map_or(Ok(()), |path| {
        headless::save(
            &path,
            game.record().map_err(|cause| FileError::new(&path, cause))?.to_text().as_bytes(),
        )
    });
    game.stop();
    report_problems(&mut game);
    save_file.iter_mut().filter_map(|file| file.keep(game.saved_data()).err()).for_each(warn);
    outcome.and(recorded.map_err(Error::from))
}

/// For saves and logs, since the game's own folder may be read-only.
fn user_folder(manifest: &Manifest) -> Option<PathBuf> {
    let name = manifest.executable.strip_suffix(".exe").unwrap_or(&manifest.executable);
    let name = std::path::Path::new(name).file_name()?;
    Some(directories::BaseDirs::new()?.data_dir().join("diorama-games").join(name))
}

/// Prints what scripts have printed, and what has gone wrong without stopping the game, since the last call.
fn report_problems(game: &mut Game) {
    let notices = game.assets().take_notices().into_iter().map(|notice| notice.message);
    notices.chain(game.take_problems()).for_each(warn);
    for event in game.take_events() {
        match event.level {
            Level::Info => log::print(event.message),
            Level::Warning | Level::Error => warn(event.message),
        }
    }
}
