//! A project in a temporary folder, and the ways in which people and programs reach it.

mod batch;
mod client;
mod sandbox;

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

pub use batch::Batch;
pub use client::{Client, assert_near};
use diorama_workspace::Workspace;
pub use sandbox::{MAIN, Run, Sandbox};

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Only tests with `corpus` in their name may use it, since that is how they are skipped without it.
pub fn corpus() -> PathBuf {
    let folder = repository().join(std::env::var_os("DIORAMA_CORPUS").unwrap_or("../shared/corpus".into()));
    assert!(folder.is_dir(), "there is no corpus at {}: set DIORAMA_CORPUS", folder.display());
    folder
}

/// `diorama` or `diorama-runtime`, as built in the same profile as this test.
pub fn program(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let program = test.ancestors().nth(2).unwrap().join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(program.is_file(), "{} is not built: run ./dev test", program.display());
    program
}

/// Every file at or below `folder`, relative to it and sorted.
pub fn files_under(folder: &Path) -> Vec<String> {
    let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => found.push(path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/")),
        }
    }
    found.sort();
    found
}

/// The project's files in the game that was exported to `folder`.
pub fn packed_files(folder: &Path) -> Vec<String> {
    diorama_game::pack::Packed::open(&folder.join("data/game.pack"))
        .unwrap()
        .assets()
        .map(Into::into)
        .collect()
}

/// How many seeds a random test tries. `DIORAMA_MORE_SEEDS=10` makes that ten times as many.
pub fn seeds(usual: u64) -> u64 {
    usual * std::env::var("DIORAMA_MORE_SEEDS").map_or(1, |times| times.parse().unwrap())
}

#[track_caller]
pub fn assert_mentions(text: &str, fragments: &[&str]) {
    for fragment in fragments {
        assert!(text.contains(fragment), "expected \"{fragment}\" in:\n{text}");
    }
}

/// Does what the editor's loop does. The time limit only turns a hang into a failure.
pub fn poll_until(
    editor: &mut Workspace,
    woken: &mpsc::Receiver<()>,
    is_done: impl Fn(&mut Workspace) -> bool,
) {
    loop {
        match editor.poll_disk() {
            Some(delay) => std::thread::sleep(delay),
            None if is_done(editor) => return,
            None => woken.recv_timeout(Duration::from_secs(60)).expect("the watcher should wake the editor"),
        }
    }
}
