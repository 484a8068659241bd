//! Running a workload as another program, and reading the numbers that it prints.

use std::{
    env,
    ffi::OsStr,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use crate::Result;

pub const WITH_WINDOW: &[&str] = &["xvfb-run", "--auto-servernum"];

pub struct Report {
    text: String,
    /// From its start to its exit.
    pub whole: Duration,
}

impl Report {
    pub fn of(command: &mut Command) -> Result<Report> {
        let (started, output) = (Instant::now(), command.output()?);
        let (whole, text) = (
            started.elapsed(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        );
        if output.status.success() {
            Ok(Report { text, whole })
        } else {
            Err(format!("{command:?} failed:\n{text}").into())
        }
    }

    pub fn number(&self, label: &str) -> Result<f64> {
        let number = self.text.lines().find_map(|line| line.strip_prefix(label)?.trim().parse().ok());
        Ok(number.ok_or_else(|| format!("no {label} was printed:\n{}", self.text))?)
    }

    pub fn time(&self, label: &str) -> Result<Duration> {
        Ok(Duration::from_secs_f64(self.number(label)? / 1000.0))
    }

    pub fn peak_bytes(&self) -> Option<usize> {
        self.number("peak_kb").ok().map(|kb| kb as usize * 1024)
    }
}

/// Runs `program` behind the words `before`, and under GNU time for its peak memory.
pub fn measured(before: &[&str], program: impl AsRef<OsStr>) -> Command {
    let words = [before, &["time", "--format", "peak_kb %M"]].concat();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).arg(program);
    command
}

pub fn is_installed(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

pub fn bevy(cubes: usize, picture: &Path) -> Result<Option<Report>> {
    let mut bevy = measured(WITH_WINDOW, "grid-bevy");
    is_installed("grid-bevy")
        .then(|| Report::of(bevy.args([&cubes.to_string(), "moving"]).env("SHOT", picture)))
        .transpose()
}

/// Its times to save and to load.
pub fn fyrox(cubes: usize) -> Result<[Option<Duration>; 2]> {
    if !is_installed("grid-fyrox") {
        return Ok([None; 2]);
    }
    let folder = tempfile::tempdir()?;
    let report = Report::of(Command::new("grid-fyrox").arg(cubes.to_string()).current_dir(&folder))?;
    Ok([Some(report.time("save_ms")?), Some(report.time("load_ms")?)])
}
