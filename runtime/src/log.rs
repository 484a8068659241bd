//! What the game prints: to standard error, and for a game in a window also to a file that a player can send.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

/// A script that prints in every step must not fill the disk.
const MOST_BYTES: usize = 4 << 20;

static FILE: Mutex<Option<(File, usize)>> = Mutex::new(None);

/// Starts `game.log`, and keeps that of the run before as `previous.log`.
pub fn open(folder: &Path, heading: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::rename(folder.join("game.log"), folder.join("previous.log")).ok();
    let mut file = File::create(folder.join("game.log"))?;
    writeln!(file, "{heading}")?;
    *FILE.lock().unwrap_or_else(PoisonError::into_inner) = Some((file, 0));
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        keep(&format!("error: {panic}\n"), true);
        usual_hook(panic);
    }));
    Ok(())
}

fn keep(line: &str, is_vital: bool) {
    if let Some((file, written)) = &mut *FILE.lock().unwrap_or_else(PoisonError::into_inner) {
        *written += line.len();
        if *written <= MOST_BYTES || is_vital {
            file.write_all(line.as_bytes()).ok();
        }
    }
}

fn write(line: String, is_vital: bool) {
    io::stderr().write_all(line.as_bytes()).ok();
    keep(&line, is_vital);
}

pub fn print(message: impl Display) {
    write(format!("{message}\n"), false);
}

pub fn warn(message: impl Display) {
    write(format!("warning: {message}\n"), false);
}

pub fn error(message: impl Display) {
    write(format!("error: {message}\n"), true);
}
