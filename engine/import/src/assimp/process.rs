//! The child process, from both sides. It is `diorama convert-model FORMAT OUT INPUT...`.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use diorama_assets::{AssetError, Progress, read_file};

const SUBCOMMAND: &str = "convert-model";
/// The child exits with this after writing its reason to OUT.
const REFUSED: u8 = 3;
const MIB: u64 = 1 << 20;

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

fn seconds_allowed(input_bytes: u64) -> u64 {
    10 + 2 * input_bytes / MIB
}

fn memory_allowed(input_bytes: u64) -> u64 {
    (512 * MIB + 200 * input_bytes).min(16 << 30)
}

/// A program calls this first. If it was started as the converter, this converts and gives its exit code.
/// Otherwise it notes that the program can be started as one.
pub fn serve_if_asked() -> Option<ExitCode> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match &arguments[..] {
        [subcommand, format, out, inputs @ ..] if subcommand == SUBCOMMAND => {
            Some(serve(&format.to_string_lossy(), out.as_ref(), inputs).unwrap_or(ExitCode::FAILURE))
        }
        _ => {
            PROGRAM.set(env::current_exe().ok()?).ok();
            None
        }
    }
}

fn serve(format: &str, out: &Path, inputs: &[std::ffi::OsString]) -> io::Result<ExitCode> {
    let files = inputs.iter().map(fs::read).collect::<io::Result<Vec<_>>>()?;
    restrain(files.iter().map(|file| file.len() as u64).sum());
    match super::convert_here(format, &files.iter().map(Vec::as_slice).collect::<Vec<_>>()) {
        Ok(glb) => fs::write(out, glb).map(|()| ExitCode::SUCCESS),
        Err(reason) => fs::write(out, reason).map(|()| ExitCode::from(REFUSED)),
    }
}

#[cfg(unix)]
fn restrain(input_bytes: u64) {
    use rustix::process::{Resource, getrlimit, setrlimit};
    // The limit of processor time ends a child whose parent has died.
    let seconds = seconds_allowed(input_bytes) + 5;
    for (resource, most) in
        [(Resource::Data, memory_allowed(input_bytes)), (Resource::Cpu, seconds), (Resource::Core, 0)]
    {
        let mut limit = getrlimit(resource);
        limit.current = Some(limit.current.map_or(most, |current| current.min(most)));
        setrlimit(resource, limit).ok();
    }
}

#[cfg(not(unix))]
fn restrain(_input_bytes: u64) {}

/// The running program if it serves, and otherwise the `diorama` that was built with it.
fn program() -> Option<PathBuf> {
    PROGRAM.get().cloned().or_else(|| {
        let name = format!("diorama{}", env::consts::EXE_SUFFIX);
        let own = env::current_exe().ok()?;
        own.ancestors().skip(1).take(2).map(|folder| folder.join(&name)).find(|program| program.is_file())
    })
}

pub(super) fn convert(format: &str, files: &[&[u8]], progress: &Progress) -> Result<Vec<u8>, AssetError> {
    let program = program().ok_or_else(|| failed(io::ErrorKind::NotFound.into()))?;
    run(Command::new(program), format, files, progress)
}

fn failed(error: io::Error) -> AssetError {
    AssetError::Conversion(format!("the converter cannot run: {error}"))
}

fn run(
    mut command: Command,
    format: &str,
    files: &[&[u8]],
    progress: &Progress,
) -> Result<Vec<u8>, AssetError> {
    let folder = tempfile::tempdir().map_err(failed)?;
    let out = folder.path().join("out");

    command
        .args([SUBCOMMAND, format])
        .arg(&out)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    for (number, bytes) in files.iter().enumerate() {
        let input = folder.path().join(number.to_string());
        fs::write(&input, bytes).map_err(failed)?;
        command.arg(input);
    }

    let size = files.iter().map(|file| file.len() as u64).sum();
    let (seconds, memory) = (seconds_allowed(size), memory_allowed(size) / MIB);
    let ended =
        wait(command.spawn().map_err(failed)?, Duration::from_secs(seconds), progress).map_err(failed)?;
    Err(AssetError::Conversion(match ended {
        Some(status) if status.success() => return read_file(&out),
        Some(status) if status.code() == Some(REFUSED.into()) => match fs::read_to_string(&out)
            .map_err(failed)?
        {
            reason if reason.contains("bad_alloc") => format!("it needs more than the limit of {memory} MiB"),
            reason => reason,
        },
        Some(status) => format!("the converter crashed, or passed its limit of {memory} MiB ({status})"),
        None if progress.is_cancelled() => return Err(AssetError::Cancelled),
        None => format!("it took longer than the limit of {seconds} seconds"),
    }))
}

/// `None` if the child had to be stopped.
fn wait(mut child: Child, limit: Duration, progress: &Progress) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    while started.elapsed() < limit && !progress.is_cancelled() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(
            (started.elapsed() / 20).clamp(Duration::from_micros(500), Duration::from_millis(20)),
        );
    }
    child.kill()?;
    child.wait().map(|_| None)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_child_that_crashes_is_an_error_message() {
        let mut crashing = Command::new("sh");
        crashing.args(["-c", "kill -KILL $$"]);
        let error = run(crashing, "obj", &[b"v"], &Progress::default()).unwrap_err();
        assert!(error.to_string().contains("the converter crashed"), "{error}");
    }

    #[test]
    fn a_child_that_overruns_or_is_cancelled_is_stopped() {
        let endless = || Command::new("sleep").arg("1000").spawn().unwrap();
        assert_eq!(wait(endless(), Duration::ZERO, &Progress::default()).unwrap(), None);
        let progress = Progress::default();
        progress.cancel();
        assert_eq!(wait(endless(), Duration::MAX, &progress).unwrap(), None);
    }
}
