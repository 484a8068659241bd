//! A fixed number of steps with no window, for tests and build servers.

use std::{fs, path::Path};

use diorama_game::{Game, Recording};
use diorama_project::{FileError, read_text, write_atomically};
use diorama_render::{Gpu, Quality, Studio, encode_png};
use diorama_scene::json;

use crate::{error::Error, report_problems};

const SCREENSHOT_SIZE: [u32; 2] = [1280, 720];

pub fn play(
    game: &mut Game,
    steps: u64,
    dump: Option<&Path>,
    screenshot: Option<&Path>,
    quality: Quality,
) -> Result<(), Error> {
    (0..steps).for_each(|_| game.step());
    report_problems(game);
    if let Some(path) = dump {
        save(path, json::to_text(&game.dump()).as_bytes())?;
    }
    if let Some(path) = screenshot {
        let picture = Studio::new(Gpu::headless()?).picture(SCREENSHOT_SIZE, quality, |renderer, target| {
            game.show_still_to(renderer, SCREENSHOT_SIZE);
            renderer.render_game(target);
        });
        save(path, &encode_png(&picture?)?)?;
        report_problems(game);
    }
    Ok(())
}

/// The game at the end of the recording at `path`, if it got there as recorded.
pub fn replay(game: &Game, path: &Path) -> Result<Game, FileError> {
    let fault = |cause: String| FileError::new(path, cause);
    let recording = Recording::parse(&read_text(path)?).map_err(fault)?;
    let mut replayed = recording.open_in(game).map_err(fault)?;
    let difference = recording.check(&mut replayed);
    report_problems(&mut replayed);
    difference.map_or(Ok(replayed), |difference| Err(fault(difference.to_string())))
}

/// A pipe or a device, such as standard output, is written to rather than replaced.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes).map_err(|error| FileError::io(path, "write it", &error));
    }
    write_atomically(path, bytes)
}
