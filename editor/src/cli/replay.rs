//! `diorama replay`.

use std::path::PathBuf;

use clap::{ArgMatches, Command};
use diorama_commands::Result;
use serde_json::json;

use super::{path_argument, print, target::Wanted};

pub fn command() -> Command {
    Command::new("replay")
        .about("Play a recording, else every one in the project; exit 1 on a difference, or with none")
        .arg(path_argument("FILE", "The recording, from the working directory or else from the project"))
        .after_help("Example:\n  diorama replay tests/walk.replay.json")
}

pub fn run(wanted: &Wanted, matches: &ArgMatches, as_json: bool) -> Result<bool> {
    let path =
        matches.get_one::<PathBuf>("FILE").map(|file| file.canonicalize().unwrap_or_else(|_| file.clone()));
    let report = wanted
        .request("recording.check", json!({ "path": path.as_deref().map(|it| it.to_string_lossy()) }))?;
    if as_json {
        print::result(&report, true);
    }
    for verdict in report["recordings"].as_array().into_iter().flatten() {
        let message = verdict["message"].as_str().unwrap_or_default();
        if verdict["passed"] == false {
            print::to_stderr(&format!("error: {message}"));
        } else if !as_json {
            print::to_stdout(&format!("{message}\n"));
        }
    }
    Ok(report["failed"] == 0)
}
