//! The projects that the user has opened, the latest first.

use std::path::{Path, PathBuf};

use diorama_project::{read_text, write_atomically};
use serde::{Deserialize, Serialize};

const KEPT: usize = 24;

#[derive(Default, Serialize, Deserialize)]
struct Recents {
    projects: Vec<PathBuf>,
}

fn file(user_folder: &Path) -> PathBuf {
    user_folder.join("recent.json")
}

pub fn read(user_folder: &Path) -> Vec<PathBuf> {
    let text = read_text(&file(user_folder)).unwrap_or_default();
    serde_json::from_str::<Recents>(&text).unwrap_or_default().projects
}

/// The list is a convenience: a folder that cannot be written loses only that.
fn write(user_folder: &Path, projects: Vec<PathBuf>) {
    if let Ok(text) = serde_json::to_string_pretty(&Recents { projects }) {
        write_atomically(&file(user_folder), text.as_bytes()).ok();
    }
}

pub fn note_opened(user_folder: &Path, project: &Path) {
    let others = read(user_folder).into_iter().filter(|known| known != project);
    write(user_folder, [project.to_owned()].into_iter().chain(others).take(KEPT).collect());
}

pub fn forget(user_folder: &Path, project: &Path) {
    write(user_folder, read(user_folder).into_iter().filter(|known| known != project).collect());
}
