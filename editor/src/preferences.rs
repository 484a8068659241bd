//! The user's settings as they are in effect, following their file.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use diorama_commands::Result;
use diorama_diagnostics::{Event, Level};
use diorama_workspace::{SettingsChange, SettingsFile, UserSettings};
use notify::Watcher;

use crate::{design::theme, keymap::Keymap, language};

pub struct Preferences {
    pub settings: UserSettings,
    pub keymap: Keymap,
    /// The file as it was last read, readable as settings or not.
    pub text: String,
    pub folder: PathBuf,
    file: SettingsFile<UserSettings>,
    unreported: Vec<Event>,
    is_stale: Arc<AtomicBool>,
    _watcher: Option<notify::RecommendedWatcher>,
}

impl Preferences {
    pub fn load(folder: &Path, egui: &egui::Context) -> Preferences {
        let (file, is_stale) = (SettingsFile::of_user(folder), Arc::new(AtomicBool::new(false)));
        let (flag, waker) = (is_stale.clone(), egui.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access()) {
                flag.store(true, Ordering::Relaxed);
                waker.request_repaint();
            }
        });
        // The folder is watched, since text editors replace a file rather than write to it.
        std::fs::create_dir_all(folder).ok();
        let watcher =
            watcher.and_then(|mut it| it.watch(folder, notify::RecursiveMode::NonRecursive).map(|()| it));
        let settings = UserSettings::default();
        let mut preferences = Preferences {
            keymap: Keymap::new(&settings.keys),
            settings,
            text: String::new(),
            folder: folder.to_owned(),
            file,
            unreported: Vec::new(),
            is_stale,
            _watcher: watcher.ok(),
        };
        preferences.reload(egui);
        preferences
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn follow_file(&mut self, egui: &egui::Context) {
        if self.is_stale.swap(false, Ordering::Relaxed)
            && self.file.text().is_ok_and(|text| text != self.text)
        {
            self.reload(egui);
        }
    }

    pub fn change(&mut self, egui: &egui::Context, change: SettingsChange) -> Result<()> {
        let outcome = self.file.change(change);
        self.reload(egui);
        outcome
    }

    /// What was wrong with the file since this was last called.
    pub fn take_problems(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.unreported)
    }

    /// A broken file leaves the settings as they were.
    fn reload(&mut self, egui: &egui::Context) {
        self.text = self.file.text().unwrap_or_default();
        self.unreported = match self.file.read() {
            Ok(file) => {
                self.settings = file.value().clone();
                self.keymap = Keymap::new(&self.settings.keys);
                let problems =
                    file.problems().iter().map(ToString::to_string).chain(self.keymap.problems.clone());
                let located = problems.map(|problem| format!("{}: {problem}", self.path().display()));
                located.map(|message| Event::new(Level::Warning, "settings.invalid_value", message)).collect()
            }
            Err(error) => vec![Event::new(Level::Error, "settings.unreadable", error)],
        };
        language::choose(self.settings.interface.language);
        theme::apply(egui, &self.settings);
    }
}
