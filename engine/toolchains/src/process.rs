//! Runs a tool, with no shell in between.

use std::{
    io::Read,
    process::{Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const GLANCE: Duration = Duration::from_millis(40);
const MAX_OUTPUT: u64 = 1 << 20;

pub(crate) struct Ran {
    pub is_success: bool,
    /// Both of its streams.
    pub output: String,
    pub time: Duration,
}

/// The tool is killed once `is_unwanted` says so.
pub(crate) fn run(mut command: Command, is_unwanted: &dyn Fn() -> bool) -> Result<Ran, String> {
    let name = command.get_program().display().to_string();
    let failed = |error| format!("{name} cannot be run: {error}");
    let (mut reader, writer) = std::io::pipe().map_err(failed)?;
    command.stdin(Stdio::null()).stdout(writer.try_clone().map_err(failed)?).stderr(writer);
    // Messages are read in English, and javac reads file names in the locale's encoding.
    command.env("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" });
    command.env("VSLANG", "1033");
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // CREATE_NO_WINDOW
    let (start, mut child) = (Instant::now(), command.spawn().map_err(failed)?);
    // It holds the pipe's other end open.
    drop(command);

    let (sender, printed) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        reader.by_ref().take(MAX_OUTPUT).read_to_end(&mut bytes).ok();
        std::io::copy(&mut reader, &mut std::io::sink()).ok();
        sender.send(bytes).ok();
    });
    loop {
        let cause = match printed.recv_timeout(GLANCE) {
            Err(RecvTimeoutError::Timeout) if is_unwanted() => "was stopped".into(),
            Err(RecvTimeoutError::Timeout) if start.elapsed() > TIME_LIMIT => {
                format!("took more than {} s", TIME_LIMIT.as_secs())
            }
            Err(RecvTimeoutError::Timeout) => continue,
            bytes => {
                let output = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
                return Ok(Ran {
                    is_success: child.wait().map_err(failed)?.success(),
                    output,
                    time: start.elapsed(),
                });
            }
        };
        child.kill().and_then(|()| child.wait()).ok();
        return Err(format!("{name} {cause}"));
    }
}

/// What a tool prints, if it succeeds.
pub(crate) fn output(command: Command) -> Result<String, String> {
    let name = command.get_program().display().to_string();
    let ran = run(command, &|| false)?;
    if ran.is_success { Ok(ran.output) } else { Err(format!("{name} failed: {}", ran.output.trim())) }
}
