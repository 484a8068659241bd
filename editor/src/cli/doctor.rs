//! `diorama doctor`: the compilers, and whether the project's native scripts can run.

use clap::Command;
use diorama_commands::Result;
use diorama_scene::json;
use diorama_workspace::commands::toolchain::Report;
use serde_json::Value;

use super::{print, target::Wanted};

pub(super) fn command() -> Command {
    Command::new("doctor")
        .about(
            "Show the compilers, what to install, and each native script's state; exit 1 if one cannot run",
        )
        .after_help("Example:\n  diorama -C cave doctor")
}

pub(super) fn run(wanted: &Wanted, as_json: bool) -> Result<bool> {
    let report = match wanted.folder {
        Some(_) => wanted.request("toolchain.list", Value::Null)?,
        None => json::to_value(&Report::of_user()),
    };
    let all = |key: &str| report[key].as_array().into_iter().flatten();
    let word = |entry: &Value, key: &str| entry[key].as_str().unwrap_or_default().to_owned();
    let mut text = String::new();
    for toolchain in all("toolchains") {
        let [language, version, program, origin, problem] =
            ["language", "version", "program", "found_by", "problem"].map(|key| word(toolchain, key));
        let found =
            if problem.is_empty() { format!("{version}\n      {program}, from {origin}") } else { problem };
        text += &format!("{language:5} {found}\n");
    }
    for (index, script) in all("scripts").enumerate() {
        let line = script["problem"].as_str().map_or_else(|| word(script, "path"), str::to_owned);
        text += &format!("{}{:10} {line}\n", if index == 0 { "\n" } else { "" }, word(script, "state"));
    }
    if as_json {
        print::result(&report, true)
    } else {
        print::to_stdout(&text)
    }
    Ok(all("scripts").all(|script| script["problem"].is_null()))
}
