//! What the editor remembers of a project from one day to the next. Losing it loses no work.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, Instant},
};

use diorama_project::{Project, read_text, write_atomically};
use serde::{Deserialize, Serialize};

use super::view_state::{SceneView, ToolSettings};

const WRITE_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub tabs: Vec<String>,
    pub current: Option<String>,
    pub asset_folder: Option<String>,
    pub was_git_offered: bool,
    pub tools: ToolSettings,
    pub scenes: BTreeMap<String, SceneView>,
    pub layout: Option<serde_json::Value>,
    #[serde(skip)]
    written: Option<(Instant, String)>,
}

fn file(project: &Project) -> PathBuf {
    project.local_folder().join("editor.json")
}

impl Memory {
    pub fn read(project: &Project) -> Memory {
        let text = read_text(&file(project)).unwrap_or_default();
        let memory: Memory = serde_json::from_str(&text).unwrap_or_default();
        Memory { written: Some((Instant::now(), text)), ..memory }
    }

    pub fn is_due(&self) -> bool {
        self.written.as_ref().is_none_or(|(time, _)| time.elapsed() > WRITE_INTERVAL)
    }

    pub fn write(&mut self, project: &Project) {
        let text = serde_json::to_string(self).unwrap_or_default();
        if self.written.as_ref().is_none_or(|(_, written)| *written != text) {
            // A read-only project has been reported already.
            write_atomically(&file(project), text.as_bytes()).ok();
        }
        self.written = Some((Instant::now(), text));
    }
}
