//! Ends a terminal's program, and every process in its session.

use std::time::{Duration, Instant};

use portable_pty::Child;

/// How long processes get to obey a hang-up, and then to die.
const GRACE: Duration = Duration::from_millis(300);

fn wait_briefly(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Gives the program's exit code. It is collected last: until then, no other session can take its id.
pub(crate) fn end(child: &mut (dyn Child + Send + Sync)) -> u32 {
    signal_all(child);
    let mut status = None;
    wait_briefly(|| {
        status = child.try_wait().ok().flatten();
        status.is_some()
    });
    status.map_or(1, |status| status.exit_code())
}

#[cfg(unix)]
fn signal_all(child: &mut (dyn Child + Send + Sync)) {
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

    let Some(leader) = child.process_id().and_then(|id| Pid::from_raw(id as i32)) else { return };
    let signal = |signal| {
        kill_process_group(leader, signal).ok();
        for member in members(leader) {
            kill_process(member, signal).ok();
        }
    };
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    signal(Signal::HUP);
    // One that is stopped hears nothing until it goes on.
    signal(Signal::CONT);
    wait_briefly(|| !matches!(waitid(WaitId::Pid(leader), peek), Ok(None)) && members(leader).is_empty());
    signal(Signal::KILL);
}

/// The living processes of a session. A shell gives each job a group of its own, so its own group is not enough.
/// Without `/proc` there are none, and jobs get only the hang-up that their shell passes on.
#[cfg(unix)]
fn members(leader: rustix::process::Pid) -> Vec<rustix::process::Pid> {
    let session = leader.as_raw_nonzero().to_string();
    let member = |entry: std::fs::DirEntry| {
        let pid = rustix::process::Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = std::fs::read(entry.path().join("stat")).ok()?;
        // After the name, which may hold anything: state, parent, group, session.
        let fields: Vec<&[u8]> =
            status.rsplit(|byte| *byte == b')').next()?.trim_ascii().split(|byte| *byte == b' ').collect();
        (*fields.first()? != b"Z" && *fields.get(3)? == session.as_bytes()).then_some(pid)
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(member).collect()
}

#[cfg(not(unix))]
fn signal_all(child: &mut (dyn Child + Send + Sync)) {
    child.kill().ok();
}
